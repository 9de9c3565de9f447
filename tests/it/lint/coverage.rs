use super::{docs, last_line, places};
use crate::support::{Folder, assert_contains};

const PAGE: &str = "```\n#!/bin/bash\n#SBATCH -t 5\nsrun -n 1 ./a\n```\n\n```\nsalloc -t 5\nsrun -n 1 ./a\n```\n\n\
                    ```bash check=skip\nsbatch -t 5 a.sh\n```\n\n```\n#!/bin/bash\n#PBS -l walltime=1\n```\n\n\
                    ```\n#$ -l h_rt=1\n```\n\n```\n#BSUB -W 1\n```\n\n```python\nx = '''\n#SBATCH -t 5\n'''\n```\n";

#[test]
fn every_run_ends_with_its_coverage() {
    let folder = docs("", &[("content/a.md", PAGE)]);
    for command in [&["check"][..], &["build"], &["lint", "content"]] {
        assert_eq!(last_line(&folder, command), "8 examples: 2 judged, 1 spelling only, 5 skipped");
        let listed = folder.run(&[command, &["--unjudged"]].concat()).stdout;
        let expected = [
            "9: spelling only: it is a step of a job",
            "13: skipped: it is marked `check=skip`",
            "17: skipped: it is a script for PBS",
            "22: skipped: it is a script for Grid Engine",
            "26: skipped: it is a script for LSF",
            "31: skipped: its block is in `python`, which is not a shell's language",
        ];
        assert_eq!(listed.lines().filter_map(|line| line.strip_prefix("content/a.md:")).collect::<Vec<_>>(), expected);
    }
    let coverage = &folder.run(&["check", "--json"]).json()["coverage"];
    assert_eq!(
        ["examples", "judged", "spelling_only", "skipped"].map(|key| coverage[key].as_u64().unwrap()),
        [8, 2, 1, 5]
    );
    assert_eq!(coverage["details"][0]["clusters"], serde_json::json!(["alpha", "beta"]));
}

#[test]
fn what_is_not_read_is_counted() {
    let off = docs("examples = false", &[("content/a.md", "```\nsalloc -t 5\n```\n\n<pre>\n#SBATCH -t 5\n</pre>\n")]);
    assert_eq!(last_line(&off, &["check"]), "2 examples: 0 judged, 0 spelling only, 2 skipped");
    let unknown = docs("", &[("a.md", "{{< box >}}\n#SBATCH -t 5\n#SBATCH -n 1\n{{< /box >}}\n")]);
    assert_eq!(last_line(&unknown, &["lint", "a.md"]), "1 example: 0 judged, 0 spelling only, 1 skipped");
}

#[test]
fn a_shared_page_counts_once() {
    let folder = docs("", &[("content/_shared/a.md", "```\nsalloc -t 5\n```\n")]);
    assert_eq!(last_line(&folder, &["check"]), "1 example: 1 judged, 0 spelling only, 0 skipped");
}

#[test]
fn a_setting_demands_a_least_share() {
    let folder = |percent: &str, page| docs(&format!("min_coverage = {percent}"), &[("content/a.md", page)]);
    for command in [&["check"][..], &["lint", "."]] {
        folder("25", PAGE).run(command).expect_status(0);
        assert_contains(&folder("26", PAGE).run(command).expect_status(1).stderr, "25% of the examples were judged");
        folder("1", "No examples").run(command).expect_status(1);
    }
    assert_contains(&folder("0.9", PAGE).run(&["check"]).expect_status(1).stderr, "a whole percentage");
}

#[test]
fn with_no_cluster_file_lint_still_checks_options_and_values() {
    let folder = Folder::with(&[("a.md", "```\n#SBATCH --tiem=5\n#SBATCH --mem=1.5G -p any -t 99-0\n```\n")]);
    assert_eq!(places(&folder, &["lint", "."]), ["a.md:2 unknown-option", "a.md:3 invalid-value"]);
    assert_eq!(last_line(&folder, &["lint", "."]), "1 example: 0 judged, 1 spelling only, 0 skipped");
}

#[test]
fn the_uses_of_an_option_that_the_prose_explains_are_one_warning() {
    let uses = "```\nsrun --uenv=a ./a\nsrun --uenv=b --tiem=5 ./a\nsrun --frobnicate\n```\n";
    let folder = Folder::with(&[("a.md", uses), ("b.md", "Give `--uenv` and `--tiem`.\n")]);
    assert_eq!(
        places(&folder, &["lint", "."]),
        ["a.md:2 plugin-option", "a.md:3 unknown-option", "a.md:4 unknown-option"]
    );
    assert_contains(&folder.run(&["lint", "."]).stderr, "extra_options = [\"uenv\"]");
}

#[test]
fn directives_in_a_format_that_is_not_read_are_counted_as_skipped() {
    let folder = docs(
        "min_coverage = 50",
        &[
            ("a.md", "```\nsalloc -t 5\n```\n"),
            ("b.adoc", "= Jobs\n\n----\n#SBATCH -t 5\n#SBATCH -n 1\n----\n"),
            ("c.ipynb", "{\"source\": [\n\"#SBATCH -t 5\\n\"\n]}\n"),
        ],
    );
    let listed = folder.run(&["lint", ".", "--unjudged"]).expect_status(1).stdout;
    assert_contains(&listed, "b.adoc:4: skipped: its file is in a format");
    assert_contains(&listed, "3 examples: 1 judged, 0 spelling only, 2 skipped");
}

#[test]
fn a_heterogeneous_job_does_not_count_as_judged_and_its_first_part_can_still_fail() {
    let page = "```\n#!/bin/bash\n#SBATCH -t 9-0\n#SBATCH hetjob\n#SBATCH -n 2\n```\n\n```\nsalloc -n 1 : -n 2\n```\n";
    let folder = docs("", &[("a.md", page)]);
    assert_eq!(places(&folder, &["lint", "."]), ["a.md:3 over-time-limit"]);
    assert_eq!(last_line(&folder, &["lint", "."]), "2 examples: 0 judged, 2 spelling only, 0 skipped");
}
