//! The guide that a cluster file gives by itself.

use super::{shipped, text};
use crate::support::{Folder, assert_contains, assert_lacks, root};

fn alone(cluster: &str) -> Folder {
    Folder::with(&[("content/oak/cluster.toml", cluster)])
}

#[test]
fn every_recorded_cluster_imports_to_a_guide_with_calculators_and_a_command_that_fits() {
    let site = Folder::site(&[]);
    let dumps = std::fs::read_dir(root().join("tests/fixtures/slurm")).unwrap().map(|entry| entry.unwrap().path());
    let mut ids = Vec::new();
    for dump in dumps.filter(|dump| dump.join("verdicts.jsonl").is_file()) {
        let id = dump.file_name().unwrap().to_str().unwrap().to_owned();
        site.run(&["import", "slurm", dump.to_str().unwrap(), "--id", &id, "--user", "nobody"]).expect_status(0);
        ids.push(id);
    }
    assert_eq!(ids.len(), 9);
    let in_pages: Vec<String> = site.findings().into_iter().filter(|found| !found.contains("cluster.toml")).collect();
    assert_eq!(in_pages, [""; 0]);
    let site = site.built();
    for id in &ids {
        for page in ["queues", "cost", "script", "pending", "efficiency"] {
            assert_contains(&site.article(&format!("{id}/{page}/")), "cb-calc");
        }
        assert_lacks(&text(&site.article(&format!("{id}/pending/"))), "No such limit is published");
        let first_job = site.read(&format!("public/{id}/first-job.md"));
        let script = first_job.split("```").find_map(|block| block.strip_prefix("bash\n#!")).unwrap();
        site.write("job.sh", format!("#!{script}"));
        site.run(&["job", id, "--script", "job.sh"]).expect_status(0);
    }
}

#[test]
fn the_barest_and_oddest_files_still_give_a_guide() {
    for cluster in [
        "",
        "[storage.home]\n",
        "[partitions.main]\n",
        "[partitions.main]\nstate = \"inactive\"\n",
        "[roles.owner]\n[partitions.main]\nroles = [\"owner\"]\n",
        "[partitions.main]\nmax_time = \"5 min\"\nminimum = { nodes = 4 }\n",
        "name = \"A \\\"b\\\": <c>\"\nlogin = [\"a\", \"b\"]\n[partitions.\"pi_<name>\"]\n[storage.\"a.b\"]\nquota_command = \"q\"\n",
    ] {
        alone(&format!("schema = 1\n{cluster}")).assert_findings(&[]);
    }
    for id in ["cml", "nexus", "ada", "chip-cpu", "chip-gpu", "zaratan"] {
        alone(&shipped(id)).assert_findings(&[]);
    }
}

#[test]
fn each_pending_reason_comes_with_the_clusters_own_limits() {
    let page = |id| text(&alone(&shipped(id)).built().article("oak/pending/"));
    let under = |page: &str, reason: &str, next: &str| crate::support::between(page, reason, next).to_owned();
    let cml = page("cml");
    assert_contains(&under(&cml, "QOSMaxJobsPerUserLimit", "QOSMaxGRESPerUser"), "QoS medium 2 running jobs per user");
    assert_contains(&under(&cml, "QOSMaxGRESPerUser", "ReqNodeNotAvail"), "QoS scavenger 36 GPUs per user");
    assert_contains(&under(&cml, "PartitionTimeLimit", "QOSMaxCpuPerJobLimit"), "QoS high 36 hours per job");
    assert_contains(&under(&cml, "QOSMaxCpuPerJobLimit", "JobHeldAdmin"), "QoS default 4 CPUs, 32 GiB, 1 GPU per job");
    let zaratan = page("zaratan");
    assert_contains(&under(&zaratan, "AssociationJobLimit", "never start"), "sbalance shows what is left");
    assert_contains(&zaratan, "No time limit is published for Zaratan.");
    assert_contains(&page("ada"), "A required option is missing");
}
