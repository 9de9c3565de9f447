//! `--8<--`, and its limits.

use clusterbook_markdown::{Document, Hooks, Included, ProblemKind, Text, render};

use crate::{material, visible};

struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Hooks for Files<'_> {
    fn include(&mut self, path: &str) -> Result<Included, String> {
        let index = self.0.iter().position(|(name, _)| *name == path).ok_or("no such file")?;
        Ok(Included { file: index + 1, text: self.0[index].1.to_owned() })
    }
}

fn with(files: &[(&str, &str)], page: &str) -> Document {
    render(&Text::new(page, 0), &material(), &mut Files(files))
}

#[test]
fn lines_and_sections_can_be_chosen() {
    let files = [("a", "one\n# --8<-- [start:s]\ntwo\n# --8<-- [end:s]\nthree\n")];
    for (target, expected) in [("a", "one\ntwo\nthree"), ("a:s", "two"), ("a:1:1", "one"), ("a:5", "three")] {
        assert_eq!(visible(&with(&files, &format!("```\n--8<-- \"{target}\"\n```\n"))), expected);
    }
    assert_eq!(visible(&with(&files, "```\n;--8<-- \"a\"\n```\n")), "--8<-- \"a\"");
}

#[test]
fn included_code_points_into_its_own_file() {
    let script = "#!/bin/bash\r\nsrun x\r\n";
    let document = with(&[("job.sh", script)], "- a\n\n    ```\n    --8<-- \"job.sh\"\n    ```\n");
    let line = document.code_blocks[0].lines[1];
    assert_eq!((line.file, &script[line.range()]), (1, "srun x"));
}

#[test]
fn a_missing_file_a_circle_and_an_address_are_each_reported() {
    let files = [("a", "text\n--8<-- \"a\"\n")];
    for (target, cause) in
        [("b", "no such file"), ("a", "includes itself"), ("https://example.org/a", "fetches nothing")]
    {
        let problems = with(&files, &format!("--8<-- \"{target}\"\n")).problems;
        assert!(problems.len() == 1 && problems[0].message.contains(cause), "{problems:?}");
    }
}

#[test]
fn files_that_multiply_are_stopped() {
    let texts: Vec<(String, String)> =
        (0..12).map(|n| (n.to_string(), format!("--8<-- \"{}\"\n", n + 1).repeat(9))).collect();
    let mut files: Vec<(&str, &str)> = texts.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    files.push(("12", "text\n"));
    let problems = with(&files, "--8<-- \"0\"\n").problems;
    assert_eq!(problems.iter().map(|problem| problem.kind).collect::<Vec<_>>(), [ProblemKind::Limit]);
}
