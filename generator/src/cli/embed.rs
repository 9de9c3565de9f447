//! `clusterbook embed`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clusterbook_core::System;
use clusterbook_core::embed::{self, Host};
use clusterbook_core::text::name_hint;
use clusterbook_wasm::{Inputs, calculators};

use super::{Failure, Outcome};
use crate::diagnostic::Diagnostic;
use crate::features;
use crate::settings::BaseUrl;
use crate::widgets;

const PLACEHOLDER: &str = "https://hpc.example.edu/calculators/";

/// Print what to write in a wiki's page to show a calculator or table there
#[derive(clap::Args)]
#[command(after_help = "Examples:
  clusterbook embed zaratan su --for mediawiki --base-url https://hpc.example.edu/calculators/
  clusterbook embed zaratan su --for dokuwiki partition=gpu gpus=2 time=50h
  clusterbook embed nexus qos-table --for html")]
pub struct Args {
    /// The cluster's id, or `all` for a calculator that compares clusters
    cluster: String,
    /// A calculator, such as su, qos or storage, a table, such as rates-table, or software
    widget: String,
    /// The inputs to start with, and theme=light or theme=dark
    #[arg(value_name = "NAME=VALUE", value_parser = name_and_value)]
    inputs: Vec<(String, String)>,
    /// The software that runs the wiki
    #[arg(long = "for", value_name = "HOST", ignore_case = true, value_parser = host_parser())]
    host: Host,
    /// Where the built site is hosted [default: the site's base_url]
    #[arg(long, value_name = "URL")]
    base_url: Option<BaseUrl>,
    /// The folder with clusterbook.toml or mkdocs.yml
    #[arg(long, value_name = "DIR", default_value = ".")]
    site: PathBuf,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

fn host_parser() -> impl TypedValueParser<Value = Host> {
    PossibleValuesParser::new(Host::ALL.map(Host::name))
        .try_map(|name| Host::named(&name.to_ascii_lowercase()).ok_or("unknown host"))
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write an input as NAME=VALUE, such as gpus=2")?;
    Ok((name.to_owned(), value.to_owned()))
}

pub fn run(mut args: Args) -> Outcome {
    let mut project = features::builder(&args.site).project()?;
    let (folder, title) = find_page(&args, &project.clusters).map_err(|problem| Failure::Usage(problem.into()))?;

    project.settings.base_url = args.base_url.take().or(project.settings.base_url);
    let base = project.settings.absolute_url(widgets::FOLDER).unwrap_or_else(|| {
        let unknown = Diagnostic::warning(
            "no-base-url",
            format!("the site's address is unknown, so {PLACEHOLDER} stands for it"),
        );
        super::report(&[unknown.hint("give the whole address with --base-url, or as `base_url` in clusterbook.toml")]);
        format!("{PLACEHOLDER}{}", widgets::FOLDER)
    });

    let snippet = embed::snippet(args.host, &base, &folder, &args.widget, &title, &args.inputs);
    let setup = embed::setup(args.host, &base);
    if args.json {
        super::print_json(&serde_json::json!({
            "url": embed::url(&base, &folder, &args.widget, &args.inputs),
            "snippet": snippet,
            "setup": { "step": setup.step, "code": setup.code },
        }))?;
    } else {
        let (place, step, code) = (args.host.place(), setup.step, setup.code);
        super::print(format!("{place}\n\n{snippet}\n\nOnce, by an administrator: {step}\n\n{code}"));
    }
    Ok(ExitCode::SUCCESS)
}

/// The folder and title of the page that a build writes for this widget, if it takes these inputs.
fn find_page(args: &Args, clusters: &[Arc<System>]) -> Result<(String, String), Diagnostic> {
    if args.widget == widgets::software::PAGE_NAME {
        return software_page(args, clusters);
    }
    let comparing = calculators::named(&args.widget).filter(|calculator| calculator.all_clusters);
    let (calculator, served) = match comparing {
        Some(calculator) => (calculator, widgets::served_by(calculator, clusters)),
        None => {
            let cluster = clusters.iter().find(|cluster| cluster.id == args.cluster).ok_or_else(|| {
                let ids: Vec<&str> = clusters.iter().map(|cluster| cluster.id.as_str()).collect();
                Diagnostic::error("unknown-cluster", format!("the site has no cluster `{}`", args.cluster))
                    .hint(name_hint(&args.cluster, &ids))
            })?;
            if let Some((_, table)) = widgets::tables_of(cluster).find(|(name, _)| *name == args.widget) {
                return match own_inputs(&args.inputs)?.iter().next() {
                    Some((name, _)) => Err(Diagnostic::error("bad-input", format!("a table has no input `{name}`"))),
                    None => Ok((cluster.id.clone(), table.caption)),
                };
            }
            let calculator = widgets::calculators_of(cluster).find(|calculator| calculator.name == args.widget);
            (calculator.ok_or_else(|| no_page(&args.widget, cluster))?, vec![System::clone(cluster)])
        }
    };
    let Some(first) = served.first() else {
        return Err(Diagnostic::error("unknown-widget", format!("no cluster has the data for `{}`", args.widget)));
    };
    widgets::check_inputs(calculator, &served, &own_inputs(&args.inputs)?)?;
    Ok((calculator.folder(first).to_owned(), calculator.title.to_owned()))
}

fn software_page(args: &Args, clusters: &[Arc<System>]) -> Result<(String, String), Diagnostic> {
    let is_meant = |cluster: &System| cluster.id == args.cluster || args.cluster == "all" && clusters.len() > 1;
    if !clusters.iter().any(|cluster| is_meant(cluster) && cluster.modules.is_some()) {
        let none = Diagnostic::error("unknown-widget", format!("there is no module data for `{}`", args.cluster));
        return Err(none.hint("write it with `clusterbook import modules`"));
    }
    if let Some((name, _)) = own_inputs(&args.inputs)?.iter().find(|(name, _)| *name != args.widget) {
        let unknown = Diagnostic::error("bad-input", format!("the list of software has no input `{name}`"));
        return Err(unknown.hint("to start with a filter, write software=WORDS"));
    }
    Ok((args.cluster.clone(), "Software".to_owned()))
}

fn no_page(widget: &str, cluster: &System) -> Diagnostic {
    let tables: Vec<String> = widgets::tables_of(cluster).map(|(name, _)| name).collect();
    let mut names: Vec<&str> = widgets::calculators_of(cluster).map(|calculator| calculator.name).collect();
    names.extend(tables.iter().map(String::as_str));
    Diagnostic::error("unknown-widget", format!("{} has no calculator or table `{widget}`", cluster.id))
        .hint(name_hint(widget, &names))
}

/// The inputs less `theme`, which every page takes.
fn own_inputs(given: &[(String, String)]) -> Result<Inputs, Diagnostic> {
    let mut inputs = Inputs::default();
    for (name, value) in given {
        match (name.as_str(), value.as_str()) {
            ("theme", "light" | "dark") => {}
            ("theme", _) => {
                let unknown = Diagnostic::error("bad-input", format!("there is no theme `{value}`"));
                return Err(unknown.hint("write theme=light or theme=dark"));
            }
            _ => inputs.set(name, value),
        }
    }
    Ok(inputs)
}
