//! `calculator`, `answer` and `has_calculator`, for pages.

use std::borrow::Cow;

use clusterbook_core::System;
use clusterbook_core::text::name_hint;
use clusterbook_wasm::{Calculator, Inputs, calculators};
use tera::{Kwargs, TeraResult};

use super::assets::Assets;
use super::inputs::check_inputs;
use super::{FOLDER, answer, element};
use crate::site::{Functions, Output, Scope, fault};

pub fn register(functions: &mut Functions) {
    functions.add("calculator", calculator);
    functions.add("answer", answer::answer);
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
        fault(format!("there is no calculator `{name}`"), name_hint(name, &names))
    })?;
    let clusters = clusters(calculator, args, page)?;
    if clusters.is_empty() {
        return Err(fault(
            format!("the data has nothing for the `{name}` calculator"),
            format!("on a shared page, put it inside {{% if has_calculator(name=\"{name}\") %}}"),
        ));
    }
    let presets = presets(args);
    check_inputs(calculator, &clusters, &presets)?;

    let assets = Assets::of(page.theme());
    page.add_stylesheet(&format!("{FOLDER}{}", assets.styles.path));
    page.add_script(&format!("{FOLDER}{}", assets.keeper.path));
    page.add_script(&format!("{FOLDER}{}", assets.bundle(calculator).path));
    Ok(Output::Html(element::html(calculator, &clusters, &page.unique_id(name), &presets)))
}

/// The clusters that a call is about, less those that the calculator cannot serve.
fn clusters<'a>(calculator: &Calculator, args: &Kwargs, page: &'a Scope) -> TeraResult<Cow<'a, [System]>> {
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
