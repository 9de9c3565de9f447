//! What real centres' docs write, and must be read as they mean it.

use super::{docs, places};
use crate::support::assert_contains;

/// The findings of one block, as `line code`.
fn findings(command: &[&str], code: &str) -> Vec<String> {
    let folder = docs("extra_options = [\"uenv\"]", &[("content/alpha/a.md", &format!("```\n{code}\n```\n"))]);
    places(&folder, command).iter().map(|place| place.replace("content/alpha/a.md:", "")).collect()
}

const LINT: &[&str] = &["lint", "content"];
const NONE: [&str; 0] = [];

#[test]
fn the_options_of_a_command_after_a_plugins_option_are_not_sruns() {
    let commands = "srun --uenv=gnu osu_bw --validation -d cuda\nsrun --uenv gnu app -f 2\nsrun --uenv bash -c 'ls'\n\
                    srun --container-image=a.sqsh app --fast";
    assert_eq!(findings(LINT, commands), NONE);
    assert_eq!(findings(LINT, "srun --uenv gnu --tiem=5 app"), ["2 unknown-option"]);
}

#[test]
fn a_short_trial_may_give_its_time_in_minutes_and_seconds() {
    for meant in ["#SBATCH -t 5:00", "srun -p main -t 02:00 ./a", "#SBATCH -t 4:00 # four minutes"] {
        assert_eq!(findings(LINT, meant), NONE, "{meant}");
        assert_eq!(findings(&["check"], meant), NONE, "{meant}");
    }
    for slip in ["#SBATCH -t 24:00", "salloc -t 1:00", "#SBATCH -t 5:00 # 5 hours", "srun -p main -t 48:00 ./a"] {
        assert_eq!(findings(LINT, slip), ["2 minutes-not-hours"], "{slip}");
    }
    assert_eq!(findings(LINT, "#SBATCH -t 10:00"), NONE);
    assert_eq!(findings(&["check"], "#SBATCH -t 10:00"), ["2 minutes-not-hours"]);
}

#[test]
fn scripts_side_by_side_and_a_count_sign_in_a_placeholder_are_no_faults() {
    let columns = "#SBATCH -N 1   #SBATCH -N 2\n               #SBATCH -c 7\n#SBATCH -n <#sockets * s>";
    assert_eq!(findings(LINT, columns), NONE);
}

#[test]
fn one_fault_hides_no_other() {
    assert_eq!(
        findings(LINT, "#!/bin/bash\n#SBATCH -p gone\n#SBATCH -t 9-0"),
        ["3 unknown-partition", "4 over-time-limit"]
    );
    assert_eq!(
        findings(LINT, "#!/bin/bash\n#SBATCH -M --cluster x\n#SBATCH -t 9-0"),
        ["3 stray-word", "4 over-time-limit"]
    );
}

#[test]
fn a_character_that_cannot_be_seen_is_named_in_a_command() {
    let folder = docs("", &[("a.md", "```\nsalloc -n 2\u{a0}--mem=1G\n```\n")]);
    assert_contains(&folder.run(&["lint", "a.md"]).stderr, "U+00A0");
}

#[test]
fn myst_options_in_yaml_select_the_lines_of_an_include() {
    let page = "```{literalinclude} job.txt\n---\nlanguage: bash\nlines: 2\n---\n```\n";
    let folder = docs("", &[("a.md", page), ("job.txt", "salloc --tiem=5\nsalloc -t 9-0\n")]);
    assert_eq!(places(&folder, &["lint", "a.md"]), ["job.txt:2 over-time-limit"]);
}

#[test]
fn a_block_that_is_marked_as_failing_may_show_any_time_that_is_misread() {
    assert_eq!(findings(LINT, "# clusterbook: check=fails\n#SBATCH -t 5:00"), NONE);
}

#[test]
fn what_a_template_or_a_shell_takes_out_of_a_script_is_no_fault() {
    assert_eq!(findings(LINT, "#!/bin/bash\n{% if long %}\n#SBATCH -t 60\n{% endif %}\n#SBATCH -n 1"), NONE);
    assert_eq!(findings(LINT, "cat > job <<!EOF\n#!/bin/sh\n#SBATCH -o $PWD/log\n!EOF"), NONE);
}

#[test]
fn directives_are_read_whatever_language_colours_them() {
    let page = "```ini\n#SBATCH -t 9-0\n```\n\n```pbs\n#!/bin/bash\n#SBATCH -t 9-0\n```\n";
    docs("", &[("content/alpha/a.md", page)]).assert_findings(&[
        "warning content/alpha/a.md:2 over-time-limit",
        "error content/alpha/a.md:7 over-time-limit",
    ]);
}
