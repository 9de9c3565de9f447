//! `clusterbook import slurm`.

use serde_json::{Value, json};

use crate::support::{Folder, Run, assert_contains, assert_lacks, root};

const FILE: &str = "content/hpc/cluster.toml";
const PARTITIONS: &str = "scontrol_show_partition.txt";
const NODES: &str = "scontrol_show_node.txt";
const CONFIG: &str = "scontrol_show_config.txt";
const QOS: &str = "sacctmgr_show_qos_P.txt";
const ASSOCIATIONS: &str = "sacctmgr_show_assoc_P.txt";

/// A site with a copy of a recorded cluster's output in `dump/`.
struct Site(Folder);

impl Site {
    fn of(cluster: &str) -> Self {
        let folder = Folder::site(&[]);
        for entry in std::fs::read_dir(root().join("tests/fixtures/slurm").join(cluster)).unwrap().map(Result::unwrap) {
            folder.write(&format!("dump/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap());
        }
        Self(folder)
    }

    fn run(&self, more: &[&str]) -> Run {
        self.0.run(&[&["import", "slurm", "dump", "--id", "hpc"], more].concat())
    }

    #[track_caller]
    fn import(&self) -> Run {
        self.run(&["--user", "nobody"]).expect_status(0)
    }

    fn check(&self) -> Run {
        self.run(&["--user", "nobody", "--check"])
    }

    fn text(&self) -> String {
        self.0.read(FILE)
    }

    #[track_caller]
    fn imported(&self) -> Value {
        self.import();
        toml::from_str(&self.text()).unwrap()
    }

    /// Replaces the first occurrence.
    #[track_caller]
    fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.0.read(path);
        assert_contains(&text, old);
        self.0.write(path, text.replacen(old, new, 1));
    }

    #[track_caller]
    fn edit_dump(&self, name: &str, old: &str, new: &str) {
        self.edit(&format!("dump/{name}"), old, new);
    }

    fn remove(&self, names: &[&str]) {
        names.iter().for_each(|name| std::fs::remove_file(self.0.join("dump").join(name)).unwrap());
    }

    fn verdict(&self, options: &str) -> Value {
        let args: Vec<&str> = ["job", "hpc", "--json", "--"].into_iter().chain(options.split(' ')).collect();
        self.0.run(&args).json()["verdict"].clone()
    }
}

#[test]
fn every_recorded_cluster_imports_whole_the_same_from_either_form_and_names_no_user() {
    for cluster in ["budget", "cml", "cml_nodeny", "condo", "nexus", "qoslab", "qoslab_lax", "sumlab", "zaratan"] {
        let site = Site::of(cluster);
        assert_eq!(site.imported()["complete"], true, "{cluster}");
        let text = site.text();
        assert_lacks(&text, "nobody");
        site.check().expect_status(0);

        site.remove(&[PARTITIONS]);
        let nodes = site.0.read(&format!("dump/{NODES}"));
        site.0.write(&format!("dump/{NODES}"), nodes.replace("\n   ", " "));
        std::fs::remove_file(site.0.join(FILE)).unwrap();
        site.import();
        assert_eq!(site.text(), text, "{cluster}");
    }
}

#[test]
fn an_import_alone_gives_a_guide_with_calculators() {
    let site = Site::of("zaratan");
    site.import();
    site.0.run(&["check", "--deny", "warnings"]).expect_status(0);
    let site = site.0.built();
    assert_contains(&site.article("hpc/queues/"), "bigmem");
    assert!(site.join("public/embed/v1/hpc/su.html").exists());
}

#[test]
fn preemption_and_who_may_use_a_partition_are_carried_over() {
    let data = Site::of("condo").imported();
    let partitions = &data["partitions"];
    let rule = json!({ "by": "jobs in the pi_owner partition", "grace": "00:10:00", "outcome": "cancel" });
    assert_eq!(partitions["borrow"]["preemption"], json!([rule]));
    assert_eq!(partitions["open"]["preemption"], Value::Null);
    assert_eq!(partitions["pi_owner"]["allow_accounts"], json!(["pi_owner"]));
    assert_eq!(partitions["staff"]["roles"], json!(["slurm-administrators"]));
    assert_eq!(partitions["viewonly"]["state"], "inactive");
    assert_eq!(data["default_account"], "guest");
}

#[test]
fn a_partition_with_no_nodes_takes_no_jobs() {
    let site = Site::of("condo");
    site.edit_dump(PARTITIONS, "Nodes=pub[1-2]", "Nodes=(null)");
    site.import();
    assert_eq!(site.verdict("-p open"), "rejected");
}

#[test]
fn preemption_by_qos_is_carried_over() {
    let site = Site::of("qoslab");
    site.edit_dump(CONFIG, "preempt/none", "preempt/qos");
    site.edit_dump(QOS, "big|0|00:00:00||", "big|0|00:00:00|small|");
    site.edit_dump(QOS, "small|0|00:00:00|||cluster", "small|0|00:02:00||01:00:00|requeue");
    let rule = json!({ "by": "jobs with the big QoS", "after": "01:00:00", "grace": "00:02:00", "outcome": "requeue" });
    assert_eq!(site.imported()["qos"]["small"]["preemption"], json!([rule]));
}

#[test]
fn only_partitions_are_required_and_what_is_missing_is_said() {
    let site = Site::of("qoslab");
    site.remove(&[NODES, CONFIG, QOS, "sacctmgr_show_qos.txt", ASSOCIATIONS]);
    let run = site.import();
    for part in ["node sizes", "QoS limits", "account limits", "`scontrol show config > scontrol_show_config.txt`"] {
        assert_contains(&run.stderr, part);
    }
    assert_lacks(&site.text(), "complete");
    assert_eq!(site.verdict("-p wide -q normal -N 9"), "rejected");

    site.remove(&[PARTITIONS, "scontrol_show_partition_o.txt"]);
    assert_contains(&site.run(&[]).expect_status(1).stderr, "`scontrol show partition > scontrol_show_partition.txt`");
}

#[test]
fn a_truncated_column_is_refused_with_the_command_to_use() {
    let site = Site::of("cml");
    site.remove(&[QOS]);
    let run = site.run(&[]).expect_status(1);
    assert_contains(&run.stderr, "gres/g+");
    assert_contains(&run.stderr, "sacctmgr show qos -P");
    assert!(!site.0.join(FILE).exists());
}

#[test]
fn columns_that_are_whole_are_read() {
    let site = Site::of("budget");
    let between_bars = site.imported()["qos"].clone();
    site.remove(&[QOS]);
    std::fs::remove_file(site.0.join(FILE)).unwrap();
    assert_eq!(site.imported()["qos"], between_bars);
}

#[test]
fn bad_output_is_refused_at_its_place_and_nothing_is_written() {
    for (file, old, new, message) in [
        (PARTITIONS, "MaxTime=1-00:00:00", "MaxTime=soon", "scontrol_show_partition.txt:5"),
        (PARTITIONS, "MaxTime=", "", "cut short"),
        (PARTITIONS, "pub[1-2]", "pub[1-99999999999]", "a list of nodes"),
        (NODES, "RealMemory=250000", "RealMemory=-1", "not a whole number"),
        (QOS, "Name|", "", "heading"),
        (QOS, "\nnormal|", "\n|", "the name of a QoS"),
        (QOS, "\nnormal|", "\rnormal|", "it has no rows"),
        (QOS, "1.000000||", "1.000000", "columns"),
        (CONFIG, "ClusterName", "x", "not the output of `scontrol show config`"),
    ] {
        let site = Site::of("condo");
        site.edit_dump(file, old, new);
        assert_contains(&site.run(&[]).expect_status(1).stderr, message);
        assert!(!site.0.join(FILE).exists());
    }
    let site = Site::of("condo");
    assert_contains(&site.run(&["--user", "alice"]).expect_status(1).stderr, "`alice` has no account");
    site.0.run(&["import", "slurm", "dump", "--id", "../x"]).expect_status(2);
}

#[test]
fn output_of_newer_versions_and_real_nodes_is_read() {
    let site = Site::of("condo");
    site.edit_dump(PARTITIONS, "Hidden=NO", "ExclusiveTopo=NO Hidden=NO MaxCPUsPerSocket=UNLIMITED\n   NodeSets=all");
    site.edit_dump(PARTITIONS, "TRES=cpu", "TRESBillingWeights=GRES/gpu=8,cpu=1,mem=0.001 TRES=cpu");
    site.edit_dump(CONFIG, "MaxArraySize", "Licenses = ansys:10,matlab\nMaxArraySize");
    let flags = site.0.read(&format!("dump/{CONFIG}")).replace("PriorityFlags", "PriorityFlags = MAX_TRES_GRES\nOld");
    site.0.write(&format!("dump/{CONFIG}"), flags.replace('\n', "\r\n"));
    site.edit_dump(
        NODES,
        "Gres=gpu:l40s:4",
        "Gres=gpu:l40s:2(S:0,1),gpu:l40s:2(S:1),nvme:no_consume:2K MemSpecLimit=10000",
    );
    site.edit_dump(NODES, "CapWatts=n/a", "Reason=was Weight=9 NodeName=x [root@2026-01-01]");
    site.edit_dump(QOS, "MinTRES", "MinTRES|MaxTRESRunMinsPU|LimitFactor");
    site.edit_dump(QOS, "||||\n", "|||||cpu=5|2.000000\n");
    let data = site.imported();
    let node = &data["nodes"]["own"];
    assert_eq!(json!([node["gpus"], node["gres"], node["mem"]]), json!([{ "l40s": 4 }, { "nvme": 2048 }, "240000M"]));
    let tariff = &data["tariffs"]["open"];
    assert_eq!(tariff["largest_of"], json!([{ "resource": "cpus", "rate": 1 }, { "resource": "mem", "rate": 1.024 }]));
    assert_eq!(tariff["sum_of"], json!([{ "resource": "gpus", "rate": 8 }]));
    assert_eq!(data["scheduler"]["licenses"], json!({ "ansys": 10, "matlab": 1 }));
    assert_eq!(data["qos"]["normal"]["limit_factor"], 2);
    assert_eq!(data["qos"]["normal"]["running_minutes_per_user"], json!({ "cpus": 5 }));
    assert_eq!(json!([node["not_consumed"], node["reserved_mem"]]), json!([["nvme"], "10000M"]));
}

#[test]
fn accounts_take_their_parents_budgets_and_never_a_persons_name() {
    let site = Site::of("condo");
    let rows = [
        "Cluster|Account|User|Partition|ParentName|GrpTRESMins|MaxWall|QOS",
        "condo|root||||||normal",
        "condo|school|||root|cpu=600||normal",
        "condo|guest|||school|cpu=900||normal",
        "condo|guest|nobody|||||normal",
        "condo|nobody|nobody|borrow|||02:00:00|normal",
        "condo|pi_owner|pi_owner|||||normal",
        "other|elsewhere|nobody|||||normal",
    ];
    site.0.write(&format!("dump/{ASSOCIATIONS}"), rows.join("\n"));
    let data = site.imported();
    assert_eq!(data["accounts"]["guest"]["budget_minutes"], json!({ "cpus": 600 }));
    assert_eq!(data["accounts"]["<username>"]["only_listed_partitions"], true);
    assert_eq!(data["accounts"]["<username>"]["partitions"]["borrow"]["max_time"], "02:00:00");
    assert_eq!(data["partitions"]["pi_owner"]["allow_accounts"], json!(["<owner>"]));
    assert_lacks(&site.text(), "nobody");
    assert_lacks(&site.text(), "elsewhere");
}

#[test]
fn a_personal_group_is_not_named_and_a_queue_named_after_a_user_is_pointed_out() {
    let site = Site::of("condo");
    site.edit_dump(PARTITIONS, "AllowGroups=ALL", "AllowGroups=nobody,carol,physics");
    site.edit_dump("sacctmgr_show_user_P.txt", "root|root|", "carol|guest|None\ndave|guest|None\nroot|root|");
    site.edit_dump(PARTITIONS, "PartitionName=borrow", "PartitionName=lab_dave");
    assert_contains(&site.import().stderr, "named after users: lab_dave\n");
    assert_eq!(site.imported()["partitions"]["open"]["roles"], json!(["group-of-owner", "group-physics"]));
    assert_lacks(&site.text(), "nobody");
    assert_lacks(&site.text(), "carol");
}

#[test]
fn a_deleted_qos_that_a_partition_still_lists_takes_no_jobs() {
    let site = Site::of("condo");
    site.edit_dump(PARTITIONS, "AllowQos=ALL", "AllowQos=normal,retired");
    assert_contains(&site.run(&[]).expect_status(0).stderr, "the QoS `retired`");
    assert_lacks(&site.text(), "retired");
    assert_eq!(site.verdict("--qos=retired"), "rejected");
}

#[test]
fn a_partition_that_takes_jobs_from_some_hosts_only_is_pointed_out() {
    let site = Site::of("condo");
    assert_lacks(&site.import().stderr, "AllocNodes");
    site.edit_dump(PARTITIONS, "AllocNodes=ALL", "AllocNodes=portal[1-2]");
    assert_contains(&site.import().stderr, "`AllocNodes` is not imported");
}

#[test]
fn output_copied_from_a_terminal_with_its_prompts_reads_the_same() {
    let site = Site::of("condo");
    site.import();
    for name in [PARTITIONS, NODES, CONFIG, QOS, ASSOCIATIONS].map(|name| format!("dump/{name}")) {
        site.0.write(&name, format!("[me@login ~]$ the command\n{}[me@login ~]$ \n", site.0.read(&name)));
    }
    site.check().expect_status(0);
}

#[test]
fn output_that_a_terminal_wrapped_is_refused_or_reads_the_same() {
    let site = Site::of("sumlab");
    site.import();
    let mut refused = 0;
    for name in [PARTITIONS, NODES, CONFIG, QOS, ASSOCIATIONS].map(|name| format!("dump/{name}")) {
        let whole = site.0.read(&name);
        for width in [60, 80, 100] {
            let rows =
                whole.lines().flat_map(|line| line.as_bytes().chunks(width).chain(line.is_empty().then_some(&[][..])));
            site.0.write(&name, rows.collect::<Vec<_>>().join(&b'\n'));
            let run = site.check();
            assert!(run.stderr.contains("wrapped") || run.stdout.contains("agrees"), "{name}, {width}: {}", run.stderr);
            refused += usize::from(run.stderr.contains("wrapped"));
        }
        site.0.write(&name, whole);
    }
    assert!(refused >= 10, "{refused}");
}

#[test]
fn a_partitions_name_may_hold_spaces() {
    let site = Site::of("condo");
    site.edit_dump(PARTITIONS, "PartitionName=open", "PartitionName=long jobs");
    site.edit_dump(PARTITIONS, "PartitionName=borrow", "PartitionName=long runs");
    let data = site.imported();
    assert!(data["partitions"]["long jobs"].is_object() && data["partitions"]["long runs"].is_object());
}

#[test]
fn partitions_alone_give_a_site_that_builds() {
    for cluster in ["budget", "sumlab", "zaratan"] {
        for kept in [&[][..], &[QOS]] {
            let site = Site::of(cluster);
            site.remove(&[NODES, CONFIG, ASSOCIATIONS, "sacctmgr_show_qos.txt"]);
            site.remove(if kept.is_empty() { &[QOS] } else { &[] });
            site.run(&[]).expect_status(0);
            site.0.run(&["check"]).expect_status(0);
        }
    }
}

#[test]
fn weights_are_read_as_slurm_reads_them() {
    let site = Site::of("condo");
    site.edit_dump(PARTITIONS, "TRES=cpu", "TRESBillingWeights=CPU=2.5e-4,Mem=0.25GB TRES=cpu");
    let terms = json!([{ "resource": "cpus", "rate": 0.00025 }, { "resource": "mem", "rate": 0.25 }]);
    assert_eq!(site.imported()["tariffs"]["open"]["sum_of"], terms);
}

#[test]
fn nodes_that_differ_by_a_little_memory_are_one_group_at_the_least_size() {
    let site = Site::of("zaratan");
    let groups = site.imported()["nodes"].as_object().unwrap().len();
    site.edit_dump(NODES, "RealMemory=512000", "RealMemory=511993");
    let data = site.imported();
    assert_eq!(data["nodes"].as_object().unwrap().len(), groups);
    assert!(data["nodes"].as_object().unwrap().values().any(|group| group["mem"] == "511993M"));
}

#[test]
fn a_comment_that_goes_with_its_table_is_printed() {
    let site = Site::of("condo");
    site.import();
    site.edit(FILE, "[partitions.borrow]", "# Ask Bob first.\n\n[partitions.borrow] # and \"Ann\"");
    site.edit_dump(PARTITIONS, "PartitionName=borrow", "PartitionName=lend");
    let run = site.import();
    assert_contains(&run.stdout, "# Ask Bob first.");
    assert_contains(&run.stdout, "# and \"Ann\"");
}

#[test]
fn an_import_outside_a_site_says_so() {
    let site = Site::of("condo");
    assert_lacks(&site.import().stderr, "not a site");
    assert_contains(&site.run(&["--site", "dump"]).stderr, "not a site");
}

#[test]
fn a_mkdocs_sites_cluster_file_is_updated_where_it_lies() {
    for path in ["cluster.toml", "docs/hpc/cluster.toml"] {
        let site = Site::of("condo");
        site.0.write("mkdocs.yml", "site_name: Docs\n");
        site.0.write("docs/index.md", "# Home\n");
        site.0.write(path, "schema = 1\nname = \"HPC\"\n");
        site.import();
        assert_contains(&site.0.read(path), "[partitions.borrow]");
        assert!(!site.0.join(FILE).exists());
        site.check().expect_status(0);
    }
}

#[test]
fn a_new_import_changes_only_what_slurm_changed() {
    let site = Site::of("zaratan");
    site.import();
    site.edit(
        FILE,
        "[partitions.gpu]\n",
        "# Ask Sam first.\n[partitions.gpu]\ndescription = 'For training.'  # short\n",
    );
    site.edit(FILE, "[nodes.compute]\n", "[nodes.compute]\ndescription = \"Milan\"\n");
    site.edit(FILE, "max_time = \"14-00:00:00\"", "max_time = \"2 weeks\"");
    site.edit(FILE, "max_time = \"7-00:00:00\"", "max_time = \"7-00:00:00\" # agreed in May");
    site.edit(FILE, "currency = \"SU\"", "currency = \"credits\"");
    let edited = site.text();
    site.check().expect_status(0);
    site.edit_dump(PARTITIONS, "MaxTime=7-00:00:00", "MaxTime=5-00:00:00");
    let run = site.import();
    assert_contains(&run.stdout, "partitions.standard.max_time: the file has \"7-00:00:00\", Slurm has \"5-00:00:00\"");
    assert_eq!(site.text(), edited.replace("\"7-00:00:00\" # agreed", "\"5-00:00:00\" # agreed"));
}

#[test]
fn an_override_for_a_submit_filter_binds_and_survives_a_new_import() {
    let site = Site::of("qoslab");
    site.import();
    assert_eq!(site.verdict("-p owner -A owner -q normal -t 48:00:00"), "fits");
    site.0.write(FILE, site.text() + "\n[overrides.partitions.owner]\nmax_time = \"24:00:00\"\n");
    for _ in 0..2 {
        assert_eq!(site.verdict("-p owner -A owner -q normal -t 48:00:00"), "rejected");
        site.check().expect_status(0);
        site.import();
    }
    site.edit_dump(PARTITIONS, "PartitionName=owner", "PartitionName=main");
    assert_contains(&site.import().stderr, "remove `[overrides.partitions.owner]`");
    assert_lacks(&site.text(), "\n[partitions.owner]");
}

#[test]
fn check_lists_each_difference_with_both_values_and_writes_nothing() {
    let site = Site::of("zaratan");
    site.import();
    let before = site.text();
    site.edit_dump(NODES, "State=IDLE", "State=DOWN+DRAIN+NOT_RESPONDING");
    site.check().expect_status(0);

    site.edit_dump(PARTITIONS, "gpu:a100=48", "gpu:a100=60");
    site.edit_dump(PARTITIONS, "MaxTime=14-00:00:00", "MaxTime=UNLIMITED");
    let run = site.check().expect_status(1);
    assert_contains(&run.stdout, "tariffs.gpu.largest_of, gpu:a100: the file has 48, Slurm has 60");
    assert_contains(&run.stdout, "scavenger.max_time: the file has \"14-00:00:00\", Slurm has \"unlimited\"");
    assert_contains(&run.stdout, "2 differences");
    assert_eq!(site.text(), before);
    site.import();
    site.check().expect_status(0);
}

#[test]
fn a_file_written_by_hand_is_updated_in_place() {
    let site = Site::of("nexus");
    site.0.write(FILE, std::fs::read(root().join("content/nexus/cluster.toml")).unwrap());
    site.import();
    assert_contains(&site.text(), "# Qualities of service");
    assert_contains(&site.text(), "[storage.");
    site.check().expect_status(0);
}

#[cfg(unix)]
#[test]
fn with_no_folder_slurm_itself_is_asked() {
    use std::os::unix::fs::PermissionsExt;

    let site = Site::of("condo");
    let from_folder = site.imported();
    std::fs::remove_file(site.0.join(FILE)).unwrap();
    let live = || {
        let mut command = crate::support::clusterbook(site.0.path());
        command
            .args(["import", "slurm", "--id", "hpc", "--user", "nobody"])
            .env("PATH", site.0.join("bin"))
            .output()
            .unwrap()
    };
    assert_contains(&String::from_utf8_lossy(&live().stderr), "run the import on a login node");
    for (program, suffix) in [("scontrol", ""), ("sacctmgr", "_P")] {
        let path = format!("bin/{program}");
        site.0.write(&path, format!("#!/bin/sh\nexec /bin/cat dump/{program}_$1_$2{suffix}.txt\n"));
        std::fs::set_permissions(site.0.join(&path), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    assert!(live().status.success());
    assert_eq!(toml::from_str::<Value>(&site.text()).unwrap(), from_folder);
}
