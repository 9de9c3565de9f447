//! `calculator` and `has_calculator`, for pages.

use std::borrow::Cow;

use clusterbook_core::Cluster;
use clusterbook_core::text::name_hint;
use clusterbook_wasm::{Calculator, Context, Inputs, calculators};
use tera::{Error, Kwargs, TeraResult};

use super::{FOLDER, element};
use crate::site::{Functions, Output, Scope};

pub fn register(functions: &mut Functions) {
    functions.add("calculator", calculator);
    functions.add("has_calculator", |args, page| {
        let calculator = calculators::named(args.must_get("name")?);
        let clusters = calculator.map(|calculator| clusters(calculator, args, page)).transpose()?;
        Ok(Output::Value(clusters.is_some_and(|clusters| !clusters.is_empty()).into()))
    });
}

fn calculator(args: &Kwargs, page: &Scope) -> TeraResult<Output> {
    let name: &str = args.must_get("name")?;
    let calculator = calculators::named(name).ok_or_else(|| {
        let names: Vec<_> = calculators::all().map(|calculator| calculator.name).collect();
        Error::message(format!("there is no calculator `{name}`\nhint: {}", name_hint(name, &names)))
    })?;
    let clusters = clusters(calculator, args, page)?;
    if clusters.is_empty() {
        return Err(Error::message(format!(
            "the data has nothing for the `{name}` calculator\n\
             hint: on a shared page, put it inside {{% if has_calculator(name=\"{name}\") %}}"
        )));
    }
    let presets = presets(args);
    check_inputs(calculator, &clusters, &presets).map_err(Error::message)?;

    let assets = page.theme().calculators();
    page.add_stylesheet(&format!("{FOLDER}{}", assets.styles.path));
    page.add_script(&format!("{FOLDER}{}", assets.bundle(calculator).path));
    Ok(Output::Html(element::html(calculator, &clusters, &page.unique_id(name), &presets)))
}

/// The clusters that a call is about, less those that the calculator cannot serve.
fn clusters<'a>(calculator: &Calculator, args: &Kwargs, page: &'a Scope) -> TeraResult<Cow<'a, [Cluster]>> {
    if calculator.all_clusters {
        return Ok(super::served_by(calculator, page.clusters()).into());
    }
    let cluster = page.cluster(args)?;
    Ok(if (calculator.applies)(cluster) { std::slice::from_ref(&**cluster) } else { &[] }.into())
}

fn presets(args: &Kwargs) -> Inputs {
    let mut presets = Inputs::default();
    for (name, value) in args.iter().map(|(name, value)| (name.to_string(), value)) {
        if name != "name" && name != "cluster" {
            presets.set(&name, &value.to_string());
        }
    }
    presets
}

/// Refuses starting inputs that the calculator lacks, or would mark as wrong. The message may end in a `hint: ` line.
pub fn check_inputs(calculator: &Calculator, clusters: &[Cluster], inputs: &Inputs) -> Result<(), String> {
    if inputs.is_empty() {
        return Ok(());
    }
    // Not the clock's date: two builds of the same sources must agree.
    let today = clusters[0].source.as_of.unwrap_or_else(|| "2000-01-01".parse().expect("a date"));
    let screen = calculator.render(&Context::new(clusters, today), inputs);
    let mut known: Vec<&str> = screen.values.iter().map(|(name, _)| name).collect();
    known.retain(|name| !name.starts_with('_') && !name.contains(':'));
    if let Some((name, _)) = inputs.iter().find(|(name, _)| !known.contains(name)) {
        return Err(format!(
            "the `{}` calculator has no input `{name}`\nhint: {}",
            calculator.name,
            name_hint(name, &known)
        ));
    }
    screen.errors.first().map_or(Ok(()), |(name, message)| Err(format!("the input `{name}` is wrong: {message}")))
}
