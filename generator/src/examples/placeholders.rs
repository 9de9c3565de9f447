//! Values that a page leaves for its reader to fill in, beyond those that sbatch's reader knows by their brackets.

use clusterbook_core::System;
use clusterbook_core::model::Named;
use clusterbook_core::sbatch::{Given, Submitted};

/// `N`, `HH:MM:SS`, `1-N` or `begin|end`, in an option that could not be read.
pub fn stands_for_a_value(given: &Given) -> bool {
    let value = given.value.as_deref().unwrap_or_default();
    match given.name {
        _ if value.contains('|') => true,
        "mail-type" | "hint" | "distribution" => value.to_ascii_lowercase().contains("type"),
        "array" | "nodes" => value.contains(char::is_alphabetic),
        // `gpu:v100:N`, but not `gpu:2:volta`, which has its parts in the wrong order.
        name if name == "gres" || name.starts_with("gpus") => value.split(',').any(|item| {
            let count = item.rsplit(':').next().unwrap_or(item);
            !count.is_empty()
                && !count.contains(char::is_numeric)
                && item.split(':').all(|part| part.parse::<u64>().is_err())
        }),
        _ => !value.is_empty() && !value.contains(|c: char| c.is_ascii_digit()),
    }
}

/// `YYYY-MM-DD`, `B:SIGNAL@TIME`, `type:job_id` or `yes|no`, in an option that does not bear on the job's size.
pub fn stands_for_a_setting(option: &str, value: &str) -> bool {
    const NAMES: &str = "type mode time date signal sig num number value adjustment frequency count id jobid";
    let is_name = |word: &str| {
        let is_capitals = word.chars().all(|c| c.is_ascii_uppercase()) && option != "signal";
        is_capitals || word == option || NAMES.split(' ').any(|name| name.eq_ignore_ascii_case(word))
    };
    value.contains(['|', '['])
        || value.split(|c: char| !c.is_alphanumeric()).next().is_some_and(is_name)
        || option == "signal" && value.split([':', '@', '_']).any(|word| !word.is_empty() && is_name(word))
}

/// A page that explains the syntax writes `#SBATCH --option=value`.
pub fn stands_for_an_option(name: &str) -> bool {
    name.starts_with(['<', '['])
        || name.contains("option")
        || name.contains("flag") && !name.contains('-')
        || name.starts_with("param")
}

/// The same without hyphens, or with a blank for the name: `option_name argument`, `-<letter> value`.
pub fn stands_for_a_directive(text: &str) -> bool {
    let first = text.split([' ', '=']).next().unwrap_or(text).to_ascii_lowercase();
    first.starts_with("-<")
        || !first.starts_with(['-', '<', '[']) && (stands_for_an_option(&first) || first.starts_with("directive"))
}

/// `PARTITION`, `my_qos`, `partition-name` or `small|large`, for a name that the cluster does not have.
pub fn stands_for_a_name(name: &str, known: &[&str]) -> bool {
    if name.contains(['|', '/']) {
        return name.split(['|', '/']).all(|choice| known.contains(&choice) || stands_for_a_name(choice, known));
    }
    let lower = name.to_ascii_lowercase();
    let is_capitals = !name.contains(|c: char| c.is_ascii_lowercase());
    let says_so = ["name", "partition", "queue", "qos", "type", "feature", "example", "count", "number"]
        .iter()
        .any(|word| lower.contains(word));
    let is_slip = known.iter().any(|known| strsim::osa_distance(&known.to_ascii_lowercase(), &lower) <= 1);
    // Where its value was left out, an option takes the next option for one.
    name.starts_with('-') || !is_slip && (is_capitals || says_so || name.len() == 1 || lower.starts_with("my"))
}

/// The value of `--clusters`, if it is meant as it stands.
pub fn real_cluster<'a>(submitted: &'a Submitted, known: &[&str]) -> Option<&'a str> {
    let is_marked =
        ["cluster", "clusters"].iter().any(|name| submitted.given(name).is_some_and(|it| it.is_placeholder));
    submitted.request.cluster.as_deref().filter(|name| !is_marked && *name != "all" && !stands_for_a_name(name, known))
}

/// Takes the names that stand for something out of the request, and says whether there were any.
pub fn remove_names(cluster: &System, submitted: &mut Submitted) -> bool {
    let is_marked = |option| submitted.given(option).is_some_and(|given| given.is_placeholder);
    let (marked_partition, marked_qos) = (is_marked("partition"), is_marked("qos"));
    let marked_cluster = is_marked("cluster") || is_marked("clusters");
    let request = &mut submitted.request;
    request.cluster.take_if(|name| marked_cluster || stands_for_a_name(name, &[&cluster.id]));
    let before = (request.partitions.len(), request.qos.is_some());
    request.partitions.retain(|name| {
        cluster.partition(name).is_some() || !marked_partition && !stands_for_a_name(name, &cluster.partitions.names())
    });
    request.qos.take_if(|name| {
        cluster.qos.get_ignoring_case(name).is_none() && (marked_qos || stands_for_a_name(name, &cluster.qos.names()))
    });
    let mut removed = before != (request.partitions.len(), request.qos.is_some());
    for gpus in request.gpus_per_node.iter_mut().chain(&mut request.gpus_per_job).chain(&mut request.gpus_per_task) {
        let types = cluster.gpu_types();
        removed |= gpus
            .kind
            .take_if(|kind| {
                // The range in `gpu:1-4` is read as a type.
                let is_range = kind.contains('-') && !kind.contains(char::is_alphabetic);
                let is_name =
                    stands_for_a_name(kind, &types) && (kind.contains(['|', '/']) || !kind.contains(char::is_numeric));
                !types.contains(&kind.as_str()) && (is_range || is_name)
            })
            .is_some();
    }
    // `gpu[:type]:2`, as the manual writes it.
    if request.gres.names().iter().any(|name| name.contains('[')) {
        request.gres = Named::default();
        removed = true;
    }
    let features: Vec<&str> =
        cluster.nodes.values().flat_map(|group| group.features.iter().flatten()).map(String::as_str).collect();
    let is_stand_in = |name: &mut String| !name.contains(['&', '|', ',']) && stands_for_a_name(name, &features);
    removed | request.constraint.take_if(is_stand_in).is_some()
}

/// The accounts to try for an example. One that the data does not list stands for the reader's own.
pub fn accounts<'a>(cluster: &'a System, submitted: &'a Submitted) -> Vec<Option<&'a str>> {
    let Some(typed) = submitted.request.account.as_deref() else { return vec![None] };
    let allowed = cluster.partitions.values().flat_map(|partition| partition.allow_accounts.iter().flatten());
    let mut known: Vec<&str> = cluster.default_account.as_deref().into_iter().collect();
    known.extend(cluster.accounts.names());
    known.extend(allowed.map(String::as_str).filter(|_| cluster.accounts.is_empty()));
    let is_slip =
        |name: &&str| name.len() > 4 && !name.contains(char::is_numeric) && strsim::osa_distance(name, typed) == 1;
    if known.iter().any(|name| name.eq_ignore_ascii_case(typed) || is_slip(name)) {
        return vec![Some(typed)];
    }
    cluster.accounts.is_empty().then_some(typed).into_iter().chain(known).map(Some).collect()
}
