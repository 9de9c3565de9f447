//! Stale Slurm examples fail the build, and sound ones raise no alarm.

use crate::support::{Folder, archer2_corpus, assert_contains, assert_lacks, root};

const CLUSTER: &str = r#"
schema = 1
name = "Alpha"
complete = true
default_partition = "small"
default_qos = "normal"
default_account = "lab"
scheduler = { defaults = { time = "10", mem_per_cpu = "1G" }, enforce_partition_limits = "all" }
nodes.cpu = { count = 4, cpus = 32, mem = "128G", features = ["fast"] }
nodes.gpu = { count = 1, cpus = 32, mem = "128G", gpus = { v100 = 4 }, features = [] }
partitions.small = { nodes = ["cpu"], allow_qos = ["normal", "long"], tariff = "cpu" }
partitions.gpu-v100-32g = { nodes = ["gpu"], allow_qos = ["gpu"], required = ["account"] }
qos.normal = { max_time = "4h", flags = ["DenyOnLimit"] }
qos.long = { max_time = "2 days", per_job = { cpus = 8 }, flags = [] }
qos.gpu = { max_time = "4h", flags = ["DenyOnLimit"] }
accounts = { lab = { qos = ["normal", "long"] }, vision = { qos = ["gpu"] } }
tariffs.cpu = { currency = "SU", sum_of = [{ resource = "cpus", rate = 1 }] }
"#;

fn site(page: &str) -> Folder {
    Folder::site(&[
        ("content/index.md", "# Home\n"),
        ("content/alpha/cluster.toml", CLUSTER),
        ("content/alpha/index.md", page),
    ])
}

/// Checks many blocks in one run. Each comes with its finding as `line code … text`, counting from its first line.
#[track_caller]
fn assert_blocks(cases: &[(&str, &str)]) {
    let (mut page, mut expected) = (String::new(), Vec::new());
    for (code, finding) in cases {
        page += "```bash\n";
        if let Some((line, rest)) = finding.split_once(' ') {
            expected.push(format!("index.md:{} {rest}", page.lines().count() + line.parse::<usize>().unwrap()));
        }
        page += &format!("{code}\n```\n\n");
    }
    let site = site(&page);
    let mut findings = site.findings();
    findings.sort_by_key(|finding| finding.split([':', ' ']).nth(2).unwrap().parse::<usize>().unwrap());
    assert_eq!(findings.len(), expected.len(), "{findings:#?}\n{expected:#?}");
    for (finding, parts) in findings.iter().zip(&expected) {
        parts.split(" … ").for_each(|part| assert_contains(finding, part));
    }
}

#[test]
fn a_lower_limit_changes_the_prose_tables_and_calculators_and_fails_the_example() {
    let facts = "Up to {{ fact(of=\"qos.normal.max_time\") }}.\n\n{{ table(name=\"qos\") }}\n";
    let site = site(&format!("```bash\n#!/bin/bash\n#SBATCH --time=2:00:00\n```\n\n{facts}")).built();
    let limit = |site: &Folder| {
        let data: serde_json::Value = serde_json::from_str(&site.read("public/embed/v1/alpha/cluster.json")).unwrap();
        data["qos"]["normal"]["max_time"].clone()
    };
    assert_contains(&site.article("alpha/"), "Up to 4 hours.");
    assert_eq!(limit(&site), "04:00:00");

    site.write(
        "content/alpha/cluster.toml",
        CLUSTER.replace("normal = { max_time = \"4h\"", "normal = { max_time = \"1h\""),
    );
    site.assert_findings(&["error content/alpha/index.md:3 over-time-limit … allows 1 hour … qos.normal.max_time"]);
    site.run(&["build"]).expect_status(1);

    site.write("content/alpha/index.md", facts);
    let site = site.built();
    assert_contains(&site.article("alpha/"), "Up to 1 hour.");
    assert_eq!(site.article("alpha/").matches("1 hour").count(), 2);
    assert_eq!(limit(&site), "01:00:00");
}

#[test]
fn a_mistyped_name_is_an_error_at_its_line_with_the_nearest_name() {
    assert_blocks(&[
        ("#!/bin/bash\n#SBATCH -t 5\n#SBATCH --partition=smalll", "3 unknown-partition … did you mean `small`?"),
        ("#SBATCH --partition=gpu-v100-32GB", "1 unknown-partition … did you mean `gpu-v100-32g`?"),
        ("#SBATCH -t 5\n#SBATCH --nprocs=4", "2 unknown-option … did you mean `--ntasks`?"),
        ("#SBATCH --partition=SMALL", "1 unknown-partition"),
        ("#SBATCH --account=vison", "1 unknown-account"),
        ("sbatch --qos=lnog job.sh", "1 unknown-qos … `long`"),
        ("srun --gres=gpu:a100:1 nvidia-smi", "1 unknown-gpu"),
    ]);
}

#[test]
fn what_slurm_misreads_or_ignores_is_flagged_at_its_line() {
    assert_blocks(&[
        ("#!/bin/bash\n#SBATCH\u{a0}--time=5", "2 no-break-space"),
        ("#!/bin/bash\n#SBATCH –time=5", "2 typeset-dash"),
        ("#!/bin/bash\nmodule load gcc\n#SBATCH --time=5", "3 late-directive"),
        ("#!/bin/bash\n#SBATCH --time=4:00", "2 minutes-not-hours"),
        ("#!/bin/bash\n#SBATCH --mem=1.5G", "2 invalid-value … --mem=1536M"),
        ("srun –pty bash", "1 typeset-dash"),
    ]);
}

#[test]
fn placeholders_are_accepted_and_do_not_hide_a_fault() {
    let gpu_job = |account| format!("#!/bin/bash\n#SBATCH --account={account}\n#SBATCH -p gpu-v100-32g -q gpu -G 1");
    let jobs = ["<project>", "[budget code]", "$ACCOUNT", "<<your account>>", "t01", "YOUR_ACCOUNT"].map(gpu_job);
    assert_blocks(&jobs.iter().map(|job| (job.as_str(), "")).collect::<Vec<_>>());
    assert_blocks(&[
        ("#!/bin/bash\n#SBATCH --partition=<partition>\n#SBATCH --gres=gpu:1", ""),
        ("#!/bin/bash\n#SBATCH -p PARTITION -q qos_name -t HH:MM:SS -N N --mem=<size>G --gres=gpu:TYPE:1", ""),
        ("salloc -A [budget code] -n $((2 * N)) --time=${TIME} -C my_feature", ""),
        ("sbatch --gres=gpu:n --array=1-N --mail-type=TYPE x.sh\nsbatch -N # x.sh", ""),
        ("#SBATCH --option=value\n#SBATCH --mail-type=begin|end\n#SBATCH --time=<time>   Wall time", ""),
        ("srun [options] <command>\nsbatch --array=<range> job.sh\nsbatch --help", ""),
        ("#!/bin/bash\n#SBATCH --account=<project>\n#SBATCH --time=5:00:00", "3 over-time-limit"),
    ]);
}

#[test]
fn a_line_that_explains_the_syntax_is_no_fault() {
    assert_blocks(&[
        ("#SBATCH option_name argument", ""),
        ("#SBATCH directive\n#SBATCH -<letter> value", ""),
        ("#SBATCH --time", ""),
        ("salloc -M <cluster>\nsalloc --clusters=cluster_name", ""),
        ("#!/bin/bash\n#SBATCH --nodes=#\n#SBATCH --gres=gpu:#", ""),
        ("#SBATCH --partition=small|gpu-v100-32g\n#SBATCH --qos=normal/long", ""),
        ("sbatch --gres=gpu:v100:N a.sh\nsbatch --gpus=v100:n a.sh", ""),
        ("sbatch --gres=gpu:1-4 a.sh\nsbatch --gres=gpu:[1-4] a.sh\nsbatch --gres=gpu[:type]:2 a.sh", ""),
        ("#SBATCH time=5", "1 stray-word"),
        ("#!/bin/bash\n#SBATCH --time", "2 missing-value"),
        ("#SBATCH --partition=small|retired", "1 unknown-partition"),
        ("sbatch --gres=gpu:2:volta a.sh", "1 invalid-value"),
    ]);
}

#[test]
fn an_account_that_is_not_in_the_data_may_have_access_that_the_typical_user_lacks() {
    let jobs = ["-A smith -p owned", "-A <account> -p owned", "-A <account> -q paid"];
    let faults = ["-A lab -p owned", "-q paid", "-A smith -p owned -t 5:00:00"];
    let site = site(&format!("```\nsalloc {}\n```\n", [jobs, faults].concat().join("\nsalloc ")));
    let more = "partitions.owned = { nodes = [\"cpu\"], allow_accounts = [\"smith\"] }\nqos.paid = {}\n";
    let data = CLUSTER.replace("[\"normal\", \"long\"], tariff", "[\"normal\", \"long\", \"paid\"], tariff");
    site.write("content/alpha/cluster.toml", data + more);
    let mut findings = site.findings();
    findings.retain(|finding| finding.contains("index.md"));
    assert_eq!(findings.len(), 3, "{findings:#?}");
    for part in [":5 account-not-allowed", ":6 qos-not-allowed", ":7 over-time-limit"] {
        assert_contains(&findings.concat(), part);
    }
}

#[test]
fn a_job_sent_to_another_cluster_is_not_held_to_this_ones_limits() {
    let site = site("```\nsalloc -M beta -p main\nsalloc -M beta -p small\nsalloc -M gamma -p huge\n```\n");
    site.write("content/beta/cluster.toml", crate::support::cluster_file("Beta"));
    site.assert_findings(&[
        "warning content/alpha/index.md:4 other-cluster",
        "error content/alpha/index.md:3 unknown-partition",
    ]);
}

#[test]
fn every_usual_name_for_shell_text_is_checked() {
    let blocks =
        ["sh-session", "shell-script", "none", "python"].map(|name| format!("```{name}\nsalloc -p nosuch\n```\n"));
    site(&blocks.concat()).assert_findings(&[
        "md:2 unknown-partition",
        "md:5 unknown-partition",
        "md:8 unknown-partition",
    ]);
}

#[test]
fn commands_are_found_behind_prompts_and_across_lines() {
    assert_blocks(&[
        ("$ salloc --time=5:00:00\nsalloc: error: no", "1 over-time-limit"),
        ("me@login:~> srun --pty \\\n>   --time=5:00:00 bash", "2 over-time-limit"),
        ("(env) [me@login ~]$ srun -p small \\\n  -c 64 ./app > out.txt", "2 node-too-small"),
        ("id=$(sbatch --parsable -p smalll a.sh) && echo $id", "1 unknown-partition"),
        ("cd run; OMP=1 sbatch --wrap='sleep 1' -t 5:00:00 # too long", "1 over-time-limit"),
        ("salloc --qos=long -c 9", "1 over-limit"),
        ("$salloc -t 5:00:00", "1 over-time-limit"),
        ("[me@login ~]$salloc -t 5:00:00", "1 over-time-limit"),
        ("echo srun --bogus\n# srun --bogus\nman sbatch\nsrun: error: --bogus\nsrun ./app --bogus", ""),
    ]);
}

#[test]
fn part_of_a_job_fails_only_if_no_queue_could_take_it() {
    assert_blocks(&[
        ("#SBATCH --gres=gpu:2", ""),
        ("#SBATCH --time=1-0", ""),
        ("#SBATCH --partition=gpu-v100-32g", ""),
        ("#SBATCH --mem=4G\n#SBATCH --mem-per-cpu=1G", ""),
        ("#!/bin/bash\n#SBATCH --gres=gpu:2\n...\n./run", ""),
        ("sbatch --gres=gpu:2 job.sh", ""),
        ("#SBATCH --time=3-0", "1 over-time-limit"),
        ("#SBATCH --qos=normal\n#SBATCH --time=5:00:00", "2 over-time-limit"),
        ("#SBATCH --gres=gpu:5", "1 node-too-small"),
        ("#SBATCH -p small -q gpu", "1 qos-not-allowed"),
        ("sbatch -p small -t 5:00:00 job.sh", "1 over-time-limit"),
    ]);
}

#[test]
fn a_step_is_held_to_its_job_and_not_judged_as_one() {
    assert_blocks(&[
        ("#!/bin/bash\n#SBATCH -A vision -p gpu-v100-32g -q gpu -G 2\nsrun --gpus=1 --time=5 ./app", ""),
        ("$ salloc -q long -t 1-0\n$ srun -t 1-0 -p small ./app", ""),
        ("#!/bin/bash\n#SBATCH -N 2\nsrun --nodes=3 ./app", "3 step-too-large"),
        ("#!/bin/bash\n#SBATCH -N 2\nsrun --nprocs=3 ./app", "3 unknown-option"),
    ]);
}

#[test]
fn a_script_is_read_whole() {
    let script = |rest: &str| format!("#!/bin/bash\n#SBATCH {rest}");
    let cases = [
        (script("-N 1 -n 1\nsrun -n 4 ./model"), "3 step-too-large … 4 CPUs"),
        (script("--mem=1G\nsrun --mem=2G ./model"), "3 step-too-large"),
        (script("-n 4\nsrun -n 2 ./a\nsrun -n 4 ./b"), ""),
        (script("-N 1 --exclusive\nsrun -n 32 ./model"), ""),
        (script("-n <tasks>\nsrun -n 4 ./model"), ""),
        (script("-N 2 -t <time>\nsrun -N 3 ./model"), "3 step-too-large … 3 nodes"),
        (script("--requeue=0"), "2 invalid-value"),
        (script("--signal=USR@60"), "2 invalid-value"),
        (script("--kill-on-invalid-dep=true"), "2 invalid-value"),
        (script("--mem-bind=near"), "2 invalid-value"),
        (script("--begin=YYYY-MM-DD --dependency=type:job_id --signal=B:SIGNAL@60 --nice=N"), ""),
        (script("--output=$HOME/job.log"), "2 placeholder … does not expand"),
        (format!("sbatch <<EOF\n{}\nEOF", script("--output=$HOME/job.log")), ""),
        (format!("sbatch <<'EOF'\n{}\nEOF", script("--output=$HOME/job.log")), "3 placeholder"),
    ];
    assert_blocks(&cases.iter().map(|(code, finding)| (code.as_str(), *finding)).collect::<Vec<_>>());
}

#[test]
fn a_file_that_is_not_complete_may_leave_out_that_jobs_get_whole_nodes() {
    let site = site("```\n#!/bin/bash\n#SBATCH -N 1\nsrun -n 4 a\n#!/bin/bash\n#SBATCH -n 1\nsrun -n 4 a\n```\n");
    site.assert_findings(&["md:4 step-too-large", "md:7 step-too-large"]);
    site.write("content/alpha/cluster.toml", CLUSTER.replace("complete = true", ""));
    site.assert_findings(&["md:7 step-too-large"]);
}

#[test]
fn a_kind_of_fault_that_the_first_release_lacked_fails_only_a_strict_site() {
    let faults = ["--requeue=0", "-n $SLURM_NTASKS", "-n 1\nsrun -n 4 a", "-n 2\nsrun -N 3 a", "-t 5\u{202a}"];
    let site = site(&faults.map(|rest| format!("```\n#!/bin/bash\n#SBATCH {rest}\n```\n")).concat());
    let count = |severity| site.findings().iter().filter(|finding| finding.starts_with(severity)).count();
    assert_eq!((count("error"), count("warning")), (0, faults.len()));
    site.write("clusterbook.toml", "schema = 1\n[check]\nstrict = true\n");
    assert_eq!((count("error"), count("warning")), (faults.len(), 0));
}

#[test]
fn an_example_is_held_to_its_clusters_release() {
    let site = site("```\n#!/bin/bash\n#SBATCH --oom-kill-step=1\nsrun --tres-per-task=cpu=1 a\n```\n");
    site.assert_findings(&[]);
    let set_release = |release| {
        let data = CLUSTER.replace("scheduler = { ", &format!("scheduler = {{ version = \"{release}\", "));
        site.write("content/alpha/cluster.toml", data);
    };
    set_release("24.11.5");
    site.assert_findings(&[]);
    set_release("22.05.8");
    site.assert_findings(&["warning content/alpha/index.md:3 … 24.11", "warning content/alpha/index.md:4 … 23.02"]);
    site.run(&["lint", "content"]).expect_status(1);
}

#[test]
fn a_hint_that_sbatch_passes_over_is_still_spelled() {
    let page = "```\n#!/bin/bash\n#SBATCH --ntasks-per-core=1 --hint=exclusive\n```\n";
    site(page).assert_findings(&["warning content/alpha/index.md:3 invalid-value"]);
}

#[test]
fn a_new_kind_of_fault_hides_no_error() {
    let site = site("```\n#!/bin/bash\n#SBATCH --requeue=0\n#SBATCH -t 5:00:00\n```\n");
    site.assert_findings(&[
        "warning content/alpha/index.md:3 invalid-value",
        "error content/alpha/index.md:4 over-time",
    ]);
}

#[test]
fn a_qos_that_an_unnamed_partition_forbids_is_rejected_as_job_rejects_it() {
    let site = site("```\nsbatch -p main --qos=high job.sh\nsbatch -p main --qos=normal job.sh\n```\n");
    let data = "schema = 1\ndefault_qos = \"normal\"\nscheduler.enforce_partition_limits = \"all\"\n\
                partitions.main = { unnamed = true, allow_qos = [\"normal\"] }\nqos = { normal = {}, high = {} }\n";
    site.write("content/alpha/cluster.toml", data);
    assert_contains(&site.findings().concat(), "error content/alpha/index.md:2 qos-not-allowed");
    assert_lacks(&site.findings().concat(), "index.md:3");
    site.run(&["job", "alpha", "--", "-p", "main", "--qos=high"]).expect_status(1);
}

#[test]
fn scripts_are_found_inside_sessions() {
    assert_blocks(&[
        ("$ cat job.sh\n#!/bin/bash\n#SBATCH -t 5:00:00\n./run\n$ sbatch job.sh", "3 over-time-limit"),
        ("cat > a.sh <<'EOF'\n#!/bin/bash\n#SBATCH -t 5\nEOF\nsalloc -t 5:00:00", "5 over-time-limit"),
        ("  #!/bin/bash\n  #SBATCH -t 5\n  #SBATCH -c 33", "3 node-too-small"),
        ("#!/bin/bash\n#SBATCH -t 5\n./a\n\n#!/bin/bash\n#SBATCH -t 6\n##SBATCH --mem=1T\n./b", ""),
    ]);
}

#[test]
fn a_block_can_be_skipped_meant_to_fail_or_about_another_cluster() {
    let block = |marks, code| format!("```bash {marks}\n{code}\n```\n\n");
    let blocks = [
        block("check=skip", "salloc -p nosuch"),
        block("check=fails", "salloc -p nosuch"),
        block("cluster=beta", "salloc -p main"),
        block("check=fails", "salloc -p small"),
        block("cluster=beat", "salloc -p main"),
        block("check=no", "salloc -p small"),
    ];
    let site = site(&blocks.concat());
    site.write("content/beta/cluster.toml", crate::support::cluster_file("Beta"));
    site.assert_findings(&["index.md:13 example-passes", "index.md:17 unknown-name … `beta`", "index.md:21 bad-value"]);
}

#[test]
fn a_mkdocs_site_marks_blocks_in_braces() {
    let page = "``` { .bash check=skip }\nsalloc -p nosuch\n```\n\n```bash\nsalloc -p nosuch\n```\n";
    let site = Folder::with(&[("mkdocs.yml", "site_name: T\n"), ("cluster.toml", CLUSTER), ("docs/index.md", page)]);
    site.assert_findings(&["error docs/index.md:6 unknown-partition"]);
}

#[test]
fn a_shared_page_is_judged_against_each_cluster() {
    let site = site("# Alpha\n");
    site.write("content/beta/cluster.toml", crate::support::cluster_file("Beta"));
    site.write("content/_shared/jobs.md", "!!! tip\n    ```console\n    $ salloc --time=5:00:00\n    ```\n");
    site.assert_findings(&["error content/_shared/jobs.md:3 over-time-limit … alpha"]);
    assert_lacks(&site.findings()[0], "beta");
}

#[test]
fn a_badge_gives_the_verdict_and_cost_and_fills_in_the_calculator() {
    let site = site("```bash\nsalloc -c 4 -t 2:00:00 -J '\"><b>'\n```\n\n```bash\nls\n```\n").built();
    let html = site.article("alpha/");
    assert_eq!(html.matches("example-checks").count(), 1);
    assert_contains(&html, ">Fits · 8 SU</a>");
    assert_contains(&html, "href=\"script/#share=1&amp;script=%23%21%2Fbin%2Fbash%0A");
    assert_contains(&html, "--cpus-per-task%3D4");
    assert_lacks(&html, "<b>");
    assert!(site.join("public/embed/v1/alpha/script.html").exists());
}

#[test]
fn badges_name_their_lines_only_if_a_block_has_several() {
    let site =
        site("```\n#!/bin/bash\n#SBATCH -t 60\nsrun -n 1 ./a\n```\n\n```\nsalloc -t 60\nsalloc -t 120\n```\n").built();
    for badge in [">Fits · 1 SU<", ">Line 1: Fits · 1 SU<", ">Line 2: Fits · 2 SU<"] {
        assert_contains(&site.article("alpha/"), badge);
    }
}

#[test]
fn an_option_in_inline_code_is_flagged_only_if_it_is_presented_as_slurms() {
    let paragraphs = [
        "Ask for CPUs (`--nprocs`), memory (`--mem`) and GPUs (`--gres=gpu`).",
        "Run `srun --walltime=10 hostname`.",
        "Add `#SBATCH --queue=small`.",
        "Give sbatch the `--frobnicate` option.",
        "sbatch has no `--nprocs`.",
        "Use `--format` with `sacct`, and `--mem` with sbatch.",
        "With `srun`, pass `--nv` to the container.",
        "Build with `--prefix`, then use `--verbose`.",
        "Directives look like `#SBATCH --option=value`, and `srun --pty bash` opens a shell.",
        "`launch --mpiopts` passes options on to `srun`: see `--mpiopts`.",
    ];
    let findings = site(&paragraphs.join("\n\n")).findings();
    assert_eq!(findings.len(), 4, "{findings:#?}");
    for part in [":1 unknown-option: sbatch has no option `--nprocs` (did you mean `--ntasks`?)", ":3 ", ":5 ", ":7 "] {
        assert_contains(&findings.concat(), part);
    }
}

#[test]
fn a_site_can_declare_its_plugins_options_or_switch_the_check_off() {
    let site = site("```bash\nsalloc --uenv=gnu -t 5\n```\n\nGive sbatch `--uenv`.\n");
    assert_eq!(site.findings().len(), 2);
    assert_contains(&site.findings().concat(), "`check.extra_options`");
    for setting in ["extra_options = [\"--uenv\"]", "examples = false"] {
        site.write("clusterbook.toml", format!("schema = 1\ntitle = \"T\"\n[check]\n{setting}\n"));
        site.assert_findings(&[]);
    }
}

#[test]
fn a_site_with_no_cluster_is_left_alone() {
    Folder::site(&[("content/index.md", "`srun --bogus`\n\n```\nsrun --bogus\n```\n")]).assert_findings(&[]);
}

#[test]
fn limits_typed_in_prose_are_flagged_on_request() {
    let page = "The limit in `long` is 2 days.\n\nThe `long` QoS allows 16 cores.\n\nA build takes 4 hours.\n\n\
                The limit is {{ fact(of=\"qos.long.max_time\") }}.\n";
    let site = site(page);
    site.assert_findings(&[]);
    site.write("clusterbook.toml", "schema = 1\ntitle = \"T\"\n[check]\ntyped_limits = true\n");
    site.assert_findings(&[
        "warning content/alpha/index.md:1 typed-limit: `2 days` … fact(of=\"qos.long.max_time\")",
        "index.md:3 typed-limit: `16 cores` … is not what `qos.long.per_job.cpus` says",
    ]);
}

fn copy(from: &std::path::Path, to: &Folder, under: &str) {
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        let name = entry.path().strip_prefix(from).unwrap().display();
        to.write(&format!("{under}{name}"), std::fs::read(entry.path()).unwrap());
    }
}

#[test]
fn lowering_nexuss_wall_times_names_each_example_that_no_longer_fits() {
    let site = Folder::with(&[("clusterbook.toml", include_str!("../../clusterbook.toml"))]);
    copy(&root().join("content"), &site, "content/");
    let typed = "# Typed\n\n```bash\nsalloc --time=12:00:00\nsalloc --time=2-0\n```\n\n```bash\n#!/bin/bash\n#SBATCH -t 13:00:00\n```\n";
    site.write("content/nexus/typed.md", typed);
    site.assert_findings(&[]);

    let data = site.read("content/nexus/cluster.toml");
    let lowered = data.lines().map(|line| if line.starts_with("max_time") { "max_time = \"12:00:00\"" } else { line });
    site.write("content/nexus/cluster.toml", lowered.collect::<Vec<_>>().join("\n"));
    let mut expected = vec!["typed.md:5".to_owned(), "typed.md:10".to_owned()];
    for (name, text) in site.files_in("content/nexus") {
        let asks_for_days = |line: &str| line.split("--time=").skip(1).any(|time| time.get(1..2) == Some("-"));
        let text = String::from_utf8(text).unwrap();
        let lines = text.lines().enumerate().filter(|(_, line)| line.contains("{{") && asks_for_days(line));
        expected.extend(lines.map(|(index, _)| format!("{name}:{}", index + 1)));
    }
    let place = |finding: &String| Some(finding.strip_prefix("error content/nexus/")?.split(' ').next()?.to_owned());
    let mut named: Vec<String> = site.findings().iter().filter_map(place).collect();
    expected.sort();
    named.sort();
    assert!(expected.len() > 2, "the example site has no long job for Nexus");
    assert_eq!(named, expected);
}

/// The findings were read one by one against the site's own scheduler page: docs/measurements.md lists them.
#[test]
fn only_true_faults_are_found_in_a_real_centres_guide() {
    let Some(corpus) = archer2_corpus() else { return };
    let site = Folder::with(&[]);
    copy(&corpus, &site, "");
    let without_cluster = site.findings();
    site.write("cluster.toml", include_str!("../fixtures/archer2/cluster.toml"));
    let findings = site.findings().into_iter().filter(|finding| !without_cluster.contains(finding));
    let mut places: Vec<String> = findings.map(|finding| finding.split(": ").next().unwrap().to_owned()).collect();
    places.sort();
    assert_eq!(places, include_str!("../fixtures/archer2/findings.txt").lines().collect::<Vec<_>>());
}
