//! Finds the clusters that a label, a path or a host name speaks of.

use std::sync::Arc;

use clusterbook_core::System;

use super::settings::Checks;

/// A cluster may be called one of these, but a heading that has the word seldom means it.
const ORDINARY: &str = "a batch cluster compute cpu cpus default example examples gpu gpus hpc interactive job jobs \
    login main new node nodes old research slurm system test the";

/// Words in the label of a tab that shows a kind of job, and not a cluster.
const KINDS_OF_JOB: &str = "array batch command cpu cpus example gpu gpus hybrid interactive job jobs mpi multi node \
    nodes openmp parallel script serial single";

/// A name after one of these is what the text is not about: "Moving from Alpha".
const CONTRASTS: &str = "except from not than unlike versus vs";

/// No name has more words than this.
const MOST_WORDS: usize = 6;

#[derive(Default)]
pub struct Mentions<'a> {
    pub described: Vec<&'a System>,
    /// One of the settings' `other_clusters`.
    pub other: Option<&'a str>,
}

impl<'a> Mentions<'a> {
    pub fn is_empty(&self) -> bool {
        self.described.is_empty() && self.other.is_none()
    }

    pub fn has(&self, cluster: &System) -> bool {
        self.described.iter().any(|one| one.id == cluster.id)
    }

    pub fn add(&mut self, cluster: &'a System) {
        if !self.has(cluster) {
            self.described.push(cluster);
        }
    }

    fn add_named(&mut self, name: &Name<'a>) {
        match name.bearer {
            Bearer::Described(cluster) => self.add(cluster),
            Bearer::Other(other) => self.other = Some(other),
        }
    }
}

#[derive(Clone, Copy)]
enum Bearer<'a> {
    Described(&'a System),
    Other(&'a str),
}

struct Name<'a> {
    /// Its letters and digits in lower case, so that `ARCHER 2` is `archer2`.
    key: String,
    bearer: Bearer<'a>,
}

pub struct Names<'a> {
    clusters: &'a [Arc<System>],
    all: Vec<Name<'a>>,
}

impl<'a> Names<'a> {
    pub fn new(clusters: &'a [Arc<System>], checks: &'a Checks) -> Self {
        let name = |text: &str, bearer| Name { key: words(text).concat(), bearer };
        let mut all: Vec<Name> = checks.other_clusters.iter().map(|other| name(other, Bearer::Other(other))).collect();
        for cluster in clusters {
            let own = [&cluster.id, &cluster.name].into_iter().chain(&cluster.scheduler.cluster_name);
            let aliases = checks.aliases.get(&cluster.id).into_iter().flatten();
            all.extend(own.chain(aliases).map(|text| name(text, Bearer::Described(cluster))));
        }
        // `chip` stands for `chip-cpu` and `chip-gpu`, unless it is a name itself.
        let family = |cluster: &'a System| cluster.id.split_once('-').map(|(family, _)| family);
        let families = clusters.iter().filter_map(|cluster| {
            let own = family(cluster)?;
            let has_kin = clusters.iter().filter(|other| family(other) == Some(own)).count() > 1;
            Some(name(own, Bearer::Described(cluster)))
                .filter(|name| has_kin && all.iter().all(|it| it.key != name.key))
        });
        let families: Vec<Name> = families.collect();
        all.extend(families);
        Self { clusters, all }
    }

    /// The clusters that have just this name.
    pub fn exactly(&self, text: &str) -> Mentions<'a> {
        let mut mentions = Mentions::default();
        match self.clusters.iter().find(|cluster| cluster.id == text) {
            Some(cluster) => mentions.add(cluster),
            None => self.with_key(&words(text).concat()).for_each(|name| mentions.add_named(name)),
        }
        mentions
    }

    /// The clusters that some words name. Of two names that overlap, the longer counts.
    pub fn in_text(&self, text: &str) -> Mentions<'a> {
        let words = words(text);
        let mut mentions = Mentions::default();
        let mut at = 0;
        while at < words.len() {
            let mut runs = (at + 1..=words.len().min(at + MOST_WORDS)).rev().map(|end| (end, words[at..end].concat()));
            let Some((end, key)) = runs.find(|(_, key)| self.with_key(key).next().is_some()) else {
                at += 1;
                continue;
            };
            if !is_among(&key, ORDINARY) && (at == 0 || !is_among(&words[at - 1], CONTRASTS)) {
                self.with_key(&key).for_each(|name| mentions.add_named(name));
            }
            at = end;
        }
        mentions
    }

    /// The same for a tab's label or a folder's name, which may be nothing but a name.
    pub fn in_label(&self, label: &str) -> Mentions<'a> {
        Some(self.exactly(label)).filter(|mentions| !mentions.is_empty()).unwrap_or_else(|| self.in_text(label))
    }

    /// The cluster of a host such as `alpha-login2`, `alpha01` or one of a cluster's `login` hosts.
    pub fn of_host(&self, host: &str) -> Mentions<'a> {
        let stem = |host: &str| {
            let first = host.split('.').next().unwrap_or(host);
            first.trim_end_matches(|c: char| !c.is_alphabetic()).to_lowercase()
        };
        let own = stem(host);
        let is_it =
            |login: &String| login.eq_ignore_ascii_case(host) || stem(login) == own && !is_among(&own, ORDINARY);
        let mut by_login = Mentions::default();
        self.clusters
            .iter()
            .filter(|cluster| cluster.login.iter().any(is_it))
            .for_each(|cluster| by_login.add(cluster));
        let without_digits = host.replace(|c: char| c.is_ascii_digit(), " ");
        [self.in_text(host), by_login, self.in_text(&without_digits)]
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// Whether a label names a kind of job, or hardware that the described clusters have.
    pub fn is_kind_of_job(&self, label: &str) -> bool {
        let is_known = |word: &String, cluster: &System| {
            let features = cluster.nodes.values().flat_map(|group| group.features.iter().flatten()).map(String::as_str);
            let names = [cluster.partitions.names(), cluster.nodes.names(), cluster.gpu_types()].concat();
            names.into_iter().chain(features).any(|name| name.eq_ignore_ascii_case(word))
        };
        // Only the first word tells: `Gamma (GPU)` is a cluster.
        words(label).first().is_some_and(|word| {
            is_among(word, KINDS_OF_JOB) || self.clusters.iter().any(|cluster| is_known(word, cluster))
        })
    }

    fn with_key(&self, key: &str) -> impl Iterator<Item = &Name<'a>> {
        self.all.iter().filter(move |name| name.key == key && !key.is_empty())
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}
