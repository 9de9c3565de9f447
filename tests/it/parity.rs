//! The committed wasm beside the native engine, on every job that Slurm judged:
//! `cargo test --test it parity -- --ignored --nocapture`.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

use clusterbook_core::Cluster;
use clusterbook_core::sbatch::write::quoted;
use clusterbook_wasm::{Context, Inputs, calculators};
use serde_json::{Value, json};

use crate::recordings::{self, Job};
use crate::support::{Folder, root};

const TODAY: &str = "2026-01-15";

/// A calculator's page, and what it must show for each of `inputs`.
fn page(built: &Path, cluster: &Cluster, name: &str, inputs: impl Iterator<Item = Inputs>) -> Value {
    let calculator = calculators::named(name).unwrap();
    let context = Context { id: name, ..Context::new(std::slice::from_ref(cluster), TODAY.parse().unwrap()) };
    let case = |mut inputs: Inputs| {
        // A link with no inputs would leave the last case's in place.
        inputs.set("_case", "1");
        json!({ "fragment": inputs.to_string(), "html": calculator.render(&context, &inputs).result.as_str() })
    };
    let file = built.join(format!("embed/v1/{}/{name}.html", cluster.id));
    let mut seen = HashSet::new();
    let cases: Vec<_> = inputs.filter(|inputs| seen.insert(inputs.to_string())).map(case).collect();
    json!({ "file": file, "cases": cases })
}

fn as_script(job: &Job) -> Inputs {
    let options: Vec<_> = job.args.iter().map(|word| quoted(word)).collect();
    let mut inputs = Inputs::default();
    inputs.set("script", &format!("#!/bin/bash\n#SBATCH {}\nhostname\n", options.join(" ")));
    inputs
}

/// What a job that ran was given, for the calculators of the other bundle.
fn as_form(job: &Job) -> Option<Inputs> {
    let nodes = job.nodes?;
    let [cpus, mem, gpus] = [job.cpus?, job.mem_mib?, job.gpus?].map(|total| total.div_ceil(nodes));
    let time = job.time_limit_min.unwrap_or(0);
    Some(Inputs::parse(&format!("nodes={nodes}&cpus={cpus}&mem={mem}M&gpus={gpus}&time={time}")))
}

#[test]
#[ignore = "needs Node and Chromium"]
fn the_wasm_answers_as_the_native_engine_does() {
    let (mut sites, mut pages) = (Vec::new(), Vec::new());
    for name in recordings::names() {
        let (site, cluster) = recordings::import(&name);
        site.run(&["build", "--widgets-only"]).expect_status(0);
        let (built, jobs) = (site.join("public"), recordings::jobs(&name));
        pages.push(page(&built, &cluster, "script", jobs.iter().map(as_script)));
        pages.extend(["su", "qos"].map(|form| page(&built, &cluster, form, jobs.iter().filter_map(as_form))));
        sites.push(site);
    }

    let scratch = Folder::with(&[]);
    scratch.run(&["build", root().to_str().unwrap(), "--widgets-only", "--out", "public"]).expect_status(0);
    for cluster in ["nexus", "zaratan"].map(recordings::shipped) {
        for calculator in calculators::all().filter(|each| !each.all_clusters && (each.applies)(&cluster)) {
            pages.push(page(&scratch.join("public"), &cluster, calculator.name, [Inputs::default()].into_iter()));
        }
    }

    scratch.write("cases.json", json!({ "today": TODAY, "pages": pages }).to_string());
    let mut node = Command::new("node");
    let status = node.arg(root().join("tests/browser/parity.js")).arg(scratch.join("cases.json")).status().unwrap();
    assert!(status.success(), "the wasm differs; if it is only stale, run `cargo xtask wasm`");
}
