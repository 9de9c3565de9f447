//! What the targets in `fuzz/` run. Each function panics if its input breaks a promise of the parser that it feeds.
//! They live here so that an ordinary test can replay `fuzz/cases/`.
#![allow(clippy::unwrap_used)]

use std::fmt::Debug;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use clusterbook_core::units::{self, Date, Duration, Exact, Memory, Size, SizeTime};
use clusterbook_core::{System, fit, job, sbatch};
use clusterbook_markdown as md;
use clusterbook_wasm::{Context, Inputs, calculators};

use crate::diagnostic::{self, Baseline, Diagnostic, Source};
use crate::lint::{self, formats::Format};
use crate::{cluster, examples, import};

static CLUSTERS: LazyLock<[System; 3]> = LazyLock::new(|| {
    [
        include_str!("../../content/zaratan/cluster.toml"),
        include_str!("../../content/nexus/cluster.toml"),
        include_str!("../starter/cluster.toml"),
    ]
    .map(|text| load(text).unwrap())
});

/// One argument a line.
pub fn sbatch_options(text: &str) {
    let reading = sbatch::read(None, &text.lines().collect::<Vec<_>>());
    if reading.is_refused() {
        return;
    }
    for cluster in CLUSTERS.iter() {
        serde_json::to_string(&job::judge(cluster, &reading.request)).unwrap();
        fit::fit(cluster, &reading.request, None);
    }
    let written = sbatch::write::options(&reading.request);
    assert!(!sbatch::read(None, &written).is_refused(), "sbatch would refuse {written:?}");
}

pub fn job_script(text: &str) {
    for finding in sbatch::read(Some(text), &[""; 0]).findings {
        let spans = finding.edits.into_iter().map(|edit| edit.span).chain(finding.place.map(|place| place.span));
        spans.for_each(|span| assert!(text.get(span.clone()).is_some(), "{span:?} is not in the script"));
    }
    calculate_with("script", "script", text);
}

/// The inside of a page's code block.
pub fn shell_example(text: &str) {
    linted(Format::Markdown, &format!("```bash\n{text}\n```\n"));
}

pub fn lint_markdown(text: &str) {
    linted(Format::Markdown, text);
    linted(Format::Mdx, text);
}

pub fn lint_rst(text: &str) {
    linted(Format::Rst, text);
}

pub fn lint_wiki(text: &str) {
    linted(Format::MediaWiki, text);
    linted(Format::DokuWiki, text);
}

pub fn lint_export(text: &str) {
    linted(Format::MediaWikiExport, text);
}

pub fn lint_html(text: &str) {
    linted(Format::Html, text);
}

pub fn lint_script(text: &str) {
    linted(Format::Script, text);
}

pub fn baseline(text: &str) {
    match Baseline::parse(&Source::new("baseline.json", text)).map(|baseline| baseline.to_json().unwrap()) {
        Ok(json) => assert_eq!(Baseline::parse(&Source::new("again.json", &json)).unwrap().to_json().unwrap(), json),
        Err(problem) => show(&[problem]),
    }
}

/// A page that includes `self` gets its own text.
fn linted(format: Format, text: &str) {
    static SHARED: LazyLock<Vec<Arc<System>>> = LazyLock::new(|| CLUSTERS.iter().cloned().map(Arc::new).collect());
    let checks =
        toml::from_str("wrappers.sinteractive = { implies = ['--time=5'], options = { -g = '--gres=gpu:', -i = '' } }")
            .unwrap();
    let context = examples::Context { checks: &checks, clusters: &SHARED, is_strict: true, trusts_round_minutes: true };
    let includes = |_: &Source, name: &str| (name == "self").then(|| Source::new(name, text));
    let checked = lint::check_file(&context, format, &Source::new("page", text), "page", &includes);
    show(&checked.diagnostics);
    checked.records.into_iter().collect::<examples::Coverage>().to_json();
}

pub fn sacct(text: &str) {
    calculate_with("usage", "sacct", text);
}

/// A calculator's name, then its inputs as a link carries them: `su#cpus=4`.
pub fn form(text: &str) {
    if let Some((name, fragment)) = text.split_once('#').filter(|(name, _)| calculators::named(name).is_some()) {
        calculate(name, &*CLUSTERS, &Inputs::parse(fragment));
    }
}

pub fn units(text: &str) {
    fn survives_json<T>(text: &str)
    where
        T: FromStr + ToString + Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned,
    {
        if let Ok(value) = text.parse::<T>() {
            assert_ne!(value.to_string(), "");
            assert_eq!(serde_json::from_value::<T>(serde_json::to_value(&value).unwrap()).unwrap(), value);
        }
    }
    survives_json::<Date>(text);
    survives_json::<Duration>(text);
    survives_json::<Memory>(text);
    survives_json::<Size>(text);
    survives_json::<SizeTime>(text);
    let _ = (Duration::from_slurm(text), Memory::from_slurm(text), units::parse_count(text));
    let _ = text.parse::<Exact>().map(|number| number.to_string());
}

pub fn markdown(source: &str) {
    let mut python = md::Options::bare(md::Dialect::Python);
    python.enable(md::Extension::ALL);
    let text = md::Text::new(source, 0);
    for options in [md::Options::default(), python] {
        md::shield(&text, &options);
        let document = md::render(&text, &options, &mut ());
        let spans = (document.links.iter().map(|link| link.span))
            .chain(document.problems.iter().map(|problem| problem.span))
            .chain(document.code_blocks.iter().flat_map(|block| block.lines.iter().copied()));
        spans.for_each(|span| assert!(source.get(span.range()).is_some(), "{span:?} is not in the page"));
    }
}

pub fn yaml(text: &str) {
    match crate::yaml::parse(&Source::new("mkdocs.yml", text), 0..text.len()) {
        Ok(node) => drop(node.to_json()),
        Err(problem) => show(&[problem]),
    }
}

pub fn cluster_file(text: &str) {
    if let Some(cluster) = load(text) {
        let clusters = [cluster];
        assert_eq!(postcard::from_bytes::<[System; 1]>(&postcard::to_allocvec(&clusters).unwrap()).unwrap(), clusters);
        calculators::all().for_each(|calculator| calculate(calculator.name, &clusters, &Inputs::default()));
    }
}

/// One command's output, which replaces that file of a recorded dump. Its first word tells which.
pub fn slurm_dump(text: &str) {
    let file = match text.trim_start().split(['=', '|', ' ']).next() {
        Some("PartitionName") => "scontrol_show_partition.txt",
        Some("NodeName") => "scontrol_show_node.txt",
        Some("Name") => "sacctmgr_show_qos_P.txt",
        Some("Cluster") => "sacctmgr_show_assoc_P.txt",
        Some("User") => "sacctmgr_show_user_P.txt",
        _ => "scontrol_show_config.txt",
    };
    let folder = tempfile::tempdir().unwrap();
    for recorded in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/slurm/condo")).unwrap() {
        let recorded = recorded.unwrap();
        std::fs::copy(recorded.path(), folder.path().join(recorded.file_name())).unwrap();
    }
    std::fs::write(folder.path().join(file), text).unwrap();
    let Ok(dump) = import::Dump::from_folder(folder.path(), true) else { return };
    match import::import(&dump, None, "c", Some("nobody")) {
        Ok(first) => {
            show(&first.warnings);
            load(&first.text);
            let again = import::import(&dump, Some(&Source::new("cluster.toml", &first.text)), "c", Some("nobody"));
            assert_eq!(again.unwrap().text, first.text, "a second import changes the file");
        }
        Err(problems) => show(&problems),
    }
}

fn load(text: &str) -> Option<System> {
    let (cluster, diagnostics) = cluster::load(&Source::new("cluster.toml", text), "c");
    show(&diagnostics);
    cluster.filter(|_| !diagnostics.iter().any(Diagnostic::is_error))
}

fn show(diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(|problem| drop(diagnostic::render(problem)));
}

fn calculate_with(name: &str, input: &str, text: &str) {
    let mut inputs = Inputs::default();
    inputs.set(input, text);
    calculate(name, &*CLUSTERS, &inputs);
}

fn calculate(name: &str, clusters: &[System], inputs: &Inputs) {
    let calculator = calculators::named(name).unwrap();
    for cluster in clusters.iter().filter(|cluster| (calculator.applies)(cluster)) {
        let context = Context::new(std::slice::from_ref(&cluster.cluster), "2026-02-15".parse().unwrap());
        let screen = calculator.render_on(std::slice::from_ref(cluster), &context, inputs);
        assert!(!screen.result.as_str().contains("<script"), "an input became markup");
    }
}

#[cfg(test)]
mod tests {
    macro_rules! replay {
        ($($target:ident),*) => {$(
            #[test]
            fn $target() {
                let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/fuzz/cases/", stringify!($target));
                for case in std::fs::read_dir(cases).unwrap() {
                    let path = case.unwrap().path();
                    println!("{}", path.display());
                    super::$target(&std::fs::read_to_string(path).unwrap());
                }
            }
        )*};
    }

    replay!(baseline, lint_export, lint_html, lint_markdown, lint_rst, lint_script, lint_wiki);
    replay!(cluster_file, form, job_script, markdown, sacct, sbatch_options, shell_example, slurm_dump, units, yaml);
}
