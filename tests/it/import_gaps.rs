//! What an import cannot carry over reaches the reader, on just the answers that it could change.

use serde_json::{Value, json};

use crate::support::{Folder, Run, assert_contains, assert_lacks, root};

const FILE: &str = "content/hpc/cluster.toml";
const PARTITIONS: &str = "scontrol_show_partition.txt";
const NODES: &str = "scontrol_show_node.txt";
const CONFIG: &str = "scontrol_show_config.txt";
const QOS: &str = "sacctmgr_show_qos_P.txt";
const ASSOCIATIONS: &str = "sacctmgr_show_assoc_P.txt";

/// A site with the output of `campus` on Slurm 26.05 in `dump/`.
pub struct Campus(pub Folder);

impl Campus {
    pub fn new() -> Self {
        let folder = Folder::site(&[]);
        for entry in std::fs::read_dir(root().join("tests/fixtures/slurm-26.05/campus")).unwrap().map(Result::unwrap) {
            folder.write(&format!("dump/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap());
        }
        Self(folder)
    }

    fn dump(&self, name: &str) -> String {
        self.0.read(&format!("dump/{name}"))
    }

    /// Replaces the first occurrence.
    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) {
        assert_contains(&self.dump(name), old);
        self.0.write(&format!("dump/{name}"), self.dump(name).replacen(old, new, 1));
    }

    #[track_caller]
    pub fn set(&self, key: &str, value: &str) {
        let config = self.dump(CONFIG);
        let line = config.lines().find(|line| line.split(' ').next() == Some(key)).unwrap();
        self.edit(CONFIG, line, &format!("{key} = {value}"));
    }

    #[track_caller]
    pub fn import(&self) -> Run {
        self.0.run(&["import", "slurm", "dump", "--id", "hpc", "--user", "daemon"]).expect_status(0)
    }

    pub fn answer(&self, options: &str) -> Value {
        let args: Vec<&str> = ["job", "hpc", "--json", "--"].into_iter().chain(options.split(' ')).collect();
        self.0.run(&args).json()
    }

    pub fn verdict(&self, options: &str) -> Value {
        self.answer(options)["verdict"].clone()
    }

    fn unchecked(&self, options: &str) -> String {
        self.answer(options)["unchecked"].to_string()
    }

    pub fn append(&self, text: &str) {
        self.0.write(FILE, self.0.read(FILE) + text);
    }
}

#[test]
fn a_whole_dump_leaves_nothing_unchecked_and_a_second_import_changes_nothing() {
    let site = Campus::new();
    assert_lacks(&site.import().stderr, "missing-dump");
    assert_eq!(site.unchecked("-p gpu -N 2 --gres=gpu:1 -w g01"), "[]");
    assert_contains(&site.import().stdout, "0 changes");
}

#[test]
fn a_setting_with_no_key_is_named_where_it_could_matter_until_slurm_drops_it() {
    type Edit = fn(&Campus);
    let cases: [(Edit, &str, &str, &str); 6] = [
        (|site| site.set("TopologyPlugin", "topology/tree"), "network", "-N 2", "-N 1"),
        (
            |site| site.set("SelectTypeParameters", "CR_CORE_MEMORY,ENFORCE_BINDING_GRES"),
            "sockets of",
            "-p gpu -G 1",
            "-p gpu",
        ),
        (|site| site.set("AccountingStorageEnforce", "associations,limits,qos,wckeys"), "--wckey", "-c 1", "-c 999"),
        (
            |site| site.edit(NODES, "Gres=gpu:a100:4", "Gres=gpu:a100:4 RestrictedCoresPerGPU=2(0-7)"),
            "each GPU",
            "-p gpu",
            "-p flat",
        ),
        (|site| site.edit(PARTITIONS, "AllocNodes=ALL", "AllocNodes=portal"), "host", "-p smt", "-p flat"),
        (|site| site.set("CliFilterPlugins", "lua"), "filter in sbatch", "-c 999", "--mem=1.5G"),
    ];
    for (edit, words, concerned, other) in cases {
        let site = Campus::new();
        edit(&site);
        assert_contains(&site.import().stderr, "is not imported");
        assert_contains(&site.unchecked(concerned), words);
        assert_lacks(&site.unchecked(other), words);

        let mended = Campus::new();
        mended.0.write(FILE, site.0.read(FILE));
        mended.import();
        assert_lacks(&mended.unchecked(concerned), words);
    }
}

/// Slurm refused 200 CPUs under `half`, which allows 40% of 536, because it had not restarted since that was set.
#[test]
fn a_relative_qos_is_a_share_of_the_cluster_once_the_author_confirms_a_restart() {
    let site = Campus::new();
    assert_contains(&site.import().stderr, "[overrides.not_checked.slurm-relative-half]");
    let verdicts = || [40, 214, 215].map(|tasks| site.verdict(&format!("-q half -n {tasks}")));
    assert_eq!(verdicts(), ["fits", "depends", "rejected"]);
    site.append("[overrides.not_checked.slurm-relative-half]\neffect = \"nothing\"\n");
    assert_eq!(verdicts(), ["fits", "fits", "rejected"]);
}

#[test]
fn a_relative_qos_without_the_nodes_is_not_checked() {
    let site = Campus::new();
    std::fs::remove_file(site.0.join("dump").join(NODES)).unwrap();
    site.import();
    assert_contains(&site.unchecked("-q half -n 50"), "limits of QoS half");
    assert_lacks(&site.unchecked("-q normal -n 50"), "limits of QoS half");
}

#[test]
fn the_plain_commands_output_imports_with_a_warning_of_what_it_lacks() {
    let site = Campus::new();
    site.0.write(&format!("dump/{ASSOCIATIONS}"), site.dump("default_columns_assoc.txt"));
    site.0.write(&format!("dump/{QOS}"), site.dump("default_columns_qos.txt"));
    let warnings = site.import().stderr;
    assert_contains(&warnings, "ParentName");
    assert_contains(&warnings, "LimitFactor");
    assert_contains(&site.unchecked("-A lab -n 97"), "accounts over yours");
    // `spill` admits `science`, which is over `lab`.
    assert_eq!(site.verdict("-p spill -A lab"), "depends");
    assert_eq!(site.verdict("-p flat -A lab"), "fits");
}

#[test]
fn accounts_that_private_data_hides_are_not_taken_to_have_no_limits() {
    let site = Campus::new();
    let table = site.dump(ASSOCIATIONS);
    let own = table.lines().enumerate().filter(|(index, row)| *index == 0 || row.contains("|daemon|"));
    site.0.write(&format!("dump/{ASSOCIATIONS}"), own.map(|(_, row)| format!("{row}\n")).collect::<String>());
    assert_contains(&site.import().stderr, "PrivateData=users");
    assert_contains(&site.unchecked("-A lab -n 97"), "your account shares");
    assert_eq!(site.verdict("-p spill -A lab"), "depends");
}

#[test]
fn a_table_with_fewer_columns_is_warned_of_and_not_checked() {
    for (table, column, words) in
        [(ASSOCIATIONS, "|GrpTRES|", "limits of your account"), (QOS, "|MaxTRESPA|", "limits of the QoS")]
    {
        let site = Campus::new();
        site.edit(table, column, "|Other|");
        assert_contains(&site.import().stderr, &format!("lacks columns: {}", column.trim_matches('|')));
        assert_contains(&site.unchecked("-c 1"), words);
    }
}

#[test]
fn licences_of_the_database_count_if_they_were_saved_and_are_not_checked_otherwise() {
    let site = Campus::new();
    site.import();
    assert_contains(&site.unchecked("-L comsol@db:2"), "comsol@db");
    site.0.write("dump/scontrol_show_licenses.txt", "LicenseName=comsol@db\n    Total=2 Used=0 Free=2 Remote=yes\n");
    site.import();
    assert_eq!(
        ["comsol@db:2", "comsol@db:3", "other@db"].map(|asked| site.verdict(&format!("-L {asked}"))),
        ["fits", "rejected", "rejected"]
    );
}

#[test]
fn a_cluster_without_cons_tres_refuses_gpus_that_are_not_counted_on_each_node() {
    let site = Campus::new();
    site.set("SelectType", "select/linear");
    site.import();
    assert_eq!(["-p gpu --gpus=1", "-p gpu --gres=gpu:1"].map(|job| site.verdict(job)), ["rejected", "fits"]);
}

#[test]
fn whole_nodes_are_billed_for_every_resource_that_is_used_up() {
    for (gres, rate) in [("nvme:10", 1000), ("nvme:no_consume:10", 64)] {
        let site = Campus::new();
        site.0.write(&format!("dump/{NODES}"), site.dump(NODES).replace("Gres=(null)", &format!("Gres={gres}")));
        site.edit(PARTITIONS, "TRESBillingWeights=CPU=1.0\n", "TRESBillingWeights=CPU=1.0,GRES/nvme=100\n");
        site.import();
        assert_eq!(site.answer("-p whole --gres=nvme:1")["rate"], json!({ "min": rate, "max": rate }));
    }
}

#[test]
fn a_condition_that_names_nothing_is_an_error() {
    let site = Campus::new();
    site.import();
    site.append("[not_checked.own]\nwhat = \"the moon\"\npartitions = [\"gpus\"]\nabove = { node = 1 }\n");
    let errors = site.0.run(&["check"]).expect_status(1).stderr;
    assert_contains(&errors, "`gpus`");
    assert_contains(&errors, "`node`");
}
