//! What shells and editors are given. `tests/browser/schema.test.js` puts the schemas through a validator.

use std::process::Command;

use crate::support::{Folder, assert_contains, root};

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert_contains(&Folder::with(&[]).run(&["completions", shell]).expect_status(0).stdout, "widgets-only");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_an_options_values() {
    let script = Folder::with(&[]).run(&["completions", "bash"]).stdout
        + "COMP_WORDS=(clusterbook embed --for m); COMP_CWORD=3; _clusterbook clusterbook m --for; echo ${COMPREPLY[@]}";
    let folder = Folder::with(&[("complete.sh", &script)]);
    let output = Command::new("bash").arg(folder.join("complete.sh")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "mediawiki mkdocs\n");
}

#[test]
fn a_new_sites_cluster_files_name_their_schema() {
    let site = Folder::with(&[]);
    site.run(&["init", "."]).expect_status(0);
    let dump = root().join("tests/fixtures/slurm/condo");
    site.run(&["import", "slurm", dump.to_str().unwrap(), "--id", "imported"]).expect_status(0);
    for id in ["example", "imported"] {
        let file = site.read(&format!("content/{id}/cluster.toml"));
        let path = file.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
        assert_eq!(site.read(&format!("content/{id}/{path}")), site.run(&["schema"]).stdout);
    }
}
