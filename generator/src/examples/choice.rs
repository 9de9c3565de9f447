//! Works out which cluster an example is meant for, from the nearest thing that names one.

use clusterbook_core::System;
use clusterbook_core::sbatch::Submitted;

use super::clue::Clue;
use super::extract::Example;
use super::names::{Mentions, Names};
use super::outline::{Label, Outline};
use super::{Context, Own, Page, placeholders};

/// Keys of front matter whose value is the page's cluster.
const CLUSTER_KEYS: [&str; 6] = ["cluster", "clusters", "system", "systems", "machine", "machines"];
/// Keys whose values may name it among other things.
const TAG_KEYS: [&str; 3] = ["tags", "keywords", "categories"];

pub struct Choice<'a> {
    /// The example passes if one of these takes it. Empty if it is meant for `other`.
    pub clusters: Vec<&'a System>,
    /// A cluster that the site does not describe, and for which the example may be meant.
    pub other: Option<String>,
    pub clue: Clue,
}

impl Choice<'_> {
    fn elsewhere(other: &str, clue: Clue) -> Self {
        Self { clusters: Vec::new(), other: Some(other.to_owned()), clue }
    }
}

/// All that is known of the place of a block.
pub struct Place<'a, 'p> {
    pub context: &'p Context<'a>,
    pub names: Names<'a>,
    pub page: &'p Page<'a>,
    pub outline: &'p Outline,
    pub mark: Option<&'p str>,
    pub caption: Option<&'p str>,
}

impl<'a> Place<'a, '_> {
    pub fn choose(&self, example: &Example) -> Choice<'a> {
        let mut clues = self.of_example(example);
        clues.extend(self.of_labels());
        clues.extend(self.of_page());
        clues.retain(|choice| !choice.clusters.is_empty() || choice.other.is_some());
        let lead_in = found(self.names.in_text(&self.outline.lead_in), Clue::LeadIn);

        let mut clues = clues.into_iter();
        let nearest = clues.next();
        let is_vague = nearest.as_ref().is_none_or(|choice| choice.clue.is_broad());
        if is_vague && lead_in.clusters.is_empty() && lead_in.other.is_some() {
            return lead_in;
        }
        let mut choice = nearest.unwrap_or_else(|| self.any_cluster());
        for further in clues {
            let is_in_both = |one: &&System| further.clusters.iter().any(|other| other.id == one.id);
            if choice.clusters.iter().any(is_in_both) {
                choice.clusters.retain(is_in_both);
            }
        }
        if is_vague && !choice.clusters.is_empty() {
            let own = self.page.own.filter(|own| !matches!(own, Own::SiteWide(_))).map(Own::cluster);
            let mut wider = Mentions { described: choice.clusters, other: None };
            lead_in.clusters.into_iter().chain(own).for_each(|cluster| wider.add(cluster));
            (choice.clusters, choice.other) = (wider.described, choice.other.or(lead_in.other));
        }
        by_partition(choice, &example.submitted)
    }

    /// The cluster of a name that is surely a cluster's, whether the site knows it or not.
    fn named(&self, name: &str, clue: Clue) -> Choice<'a> {
        match self.names.exactly(name) {
            mentions if mentions.is_empty() => Choice::elsewhere(name, clue),
            mentions => found(mentions, clue),
        }
    }

    fn any_cluster(&self) -> Choice<'a> {
        let clusters: Vec<&System> = self.context.clusters.iter().map(AsRef::as_ref).collect();
        let clue = if clusters.len() == 1 { Clue::OnlyCluster } else { Clue::Nothing };
        Choice { clusters, other: None, clue }
    }

    fn of_example(&self, example: &Example) -> Vec<Choice<'a>> {
        let mut clues: Vec<Choice> = self.mark.map(|name| self.named(name, Clue::Mark)).into_iter().collect();
        let ids: Vec<&str> = self.context.clusters.iter().map(|cluster| cluster.id.as_str()).collect();
        if let Some(list) = placeholders::real_cluster(&example.submitted, &ids) {
            let mut each = list.split(',').map(|name| self.named(name, Clue::ClustersOption));
            clues.extend(each.next().map(|mut all| {
                for more in each {
                    all.clusters.extend(more.clusters);
                    all.other = all.other.or(more.other);
                }
                all
            }));
        }
        clues.extend(example.host.iter().map(|host| found(self.names.of_host(host), Clue::Prompt(host.clone()))));
        clues
    }

    fn of_labels(&self) -> impl Iterator<Item = Choice<'a>> {
        let caption = |text: &str| found(self.names.in_text(text), Clue::Caption(text.to_owned()));
        let labels = self.outline.labels.iter().rev().filter_map(move |label| match label {
            Label::Heading { level: 1, .. } => None,
            Label::Heading { text, .. } => Some(found(self.names.in_text(text), Clue::Heading(text.clone()))),
            Label::Callout(title) => Some(caption(title)),
            Label::Tab { text, set } => Some(self.of_tab(text, set)),
        });
        self.caption.map(caption).into_iter().chain(labels)
    }

    /// Among tabs that name clusters, one with an unknown name is for a cluster that the site does not describe.
    fn of_tab(&self, label: &str, set: &[String]) -> Choice<'a> {
        let (mentions, clue) = (self.names.in_label(label), Clue::Tab(label.to_owned()));
        let is_set_of_clusters = || set.iter().any(|other| !self.names.in_text(other).is_empty());
        if mentions.is_empty() && is_set_of_clusters() && !self.names.is_kind_of_job(label) {
            return Choice::elsewhere(label, clue);
        }
        found(mentions, clue)
    }

    fn of_page(&self) -> Vec<Choice<'a>> {
        let page = self.page;
        let in_keys = |keys: &[&str], clue| {
            let values = page.front_matter.iter().filter(|(key, _)| keys.contains(&key.as_str()));
            found(self.names.in_label(&values.map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(" ")), clue)
        };
        let own = |cluster, clue| Choice { clusters: vec![cluster], other: None, clue };
        let mut clues = Vec::new();
        if let Some(Own::FrontMatter(cluster)) = page.own {
            clues.push(own(cluster, Clue::FrontMatter));
        }
        clues.push(in_keys(&CLUSTER_KEYS, Clue::FrontMatter));
        if let [(_, name)] = page.front_matter.iter().filter(|(key, _)| key == "cluster").collect::<Vec<_>>()[..] {
            clues.push(self.named(name, Clue::FrontMatter));
        }
        let mapped = self.context.checks.paths.iter().filter(|(pattern, _)| pattern.matches(&page.path));
        if let Some((pattern, name)) = mapped.max_by_key(|(pattern, _)| pattern.as_str().len()) {
            clues.push(self.named(name, Clue::PathSetting(pattern.as_str().to_owned())));
        }
        if let Some(Own::Folder(cluster)) = page.own {
            clues.push(own(cluster, Clue::Folder));
        }
        let first_headings = self.outline.labels.iter().rev().filter_map(|label| match label {
            Label::Heading { level: 1, text } => Some(text),
            _ => None,
        });
        let titles = page.front_matter.iter().filter(|(key, _)| key == "title").map(|(_, title)| title);
        let title = |text: &String| found(self.names.in_text(text), Clue::Title(text.clone()));
        clues.extend(first_headings.chain(titles).map(title));
        let mut parts = page.path.rsplit('/');
        clues.extend(parts.next().map(|name| found(self.names.in_text(name), Clue::Path)));
        clues.extend(parts.map(|folder| found(self.names.in_text(folder), Clue::Path)));
        clues.push(in_keys(&TAG_KEYS, Clue::Tags));
        if let Some(Own::SiteWide(cluster)) = page.own {
            clues.push(own(cluster, if self.context.clusters.len() == 1 { Clue::OnlyCluster } else { Clue::SiteWide }));
        }
        clues
    }
}

fn found(mentions: Mentions, clue: Clue) -> Choice {
    Choice { clusters: mentions.described, other: mentions.other.map(str::to_owned), clue }
}

/// Keeps the clusters that have the example's partition. If none has, it may be the other cluster's.
fn by_partition<'a>(mut choice: Choice<'a>, submitted: &Submitted) -> Choice<'a> {
    let partitions = &submitted.request.partitions;
    let has_them = |cluster: &&System| partitions.iter().all(|name| cluster.partition(name).is_some());
    if partitions.is_empty() {
        return choice;
    }
    if choice.clusters.iter().any(has_them) {
        choice.clusters.retain(has_them);
        if choice.clusters.len() == 1 && choice.clue == Clue::Nothing {
            choice.clue = Clue::Partition(partitions.join(","));
        }
    } else if choice.other.is_some() && !submitted.given("partition").is_some_and(|given| given.is_placeholder) {
        choice.clusters.clear();
    }
    choice
}
