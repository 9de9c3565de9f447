//! `software`, `has_software`, `module_versions`, `module_version` and `module_load`, for pages.

use clusterbook_core::System;
use clusterbook_core::model::{Modules, Package};
use clusterbook_core::modules::Module;
use clusterbook_core::text::{listed, nearest};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tera::{Kwargs, TeraResult, Value};

use super::list::List;
use super::package::visible;
use super::publish::{SCRIPT, STYLES};
use crate::guide::{fence, only, pick};
use crate::site::{Functions, Listed, Output, Scope, fault};
use crate::widgets::FOLDER;

const IMPORT: &str = "write it with `clusterbook import modules`, or ask first: {% if has_software() %}";

pub fn register(functions: &mut Functions) {
    functions.add("software", software);
    functions.add("has_software", |args, page| {
        only(args, &["name"])?;
        let cluster = page.cluster(args)?;
        let has = args.get::<&str>("name")?.map_or(cluster.modules.is_some(), |name| visible(cluster, name).is_some());
        Ok(Output::Value(has.into()))
    });
    functions.add("module_versions", |args, page| {
        only(args, &["name"])?;
        let mut versions: Vec<&str> = package(args, page)?.2.visible().map(|entry| entry.version.as_str()).collect();
        versions.dedup();
        Ok(Output::Value(versions.into_iter().map(Value::from).collect::<Vec<_>>().into()))
    });
    functions.add("module_version", |args, page| {
        only(args, &["name", "version", "needs"])?;
        Ok(Output::Text(choose(args, page)?.0.entry.version.clone()))
    });
    functions.add("module_load", |args, page| {
        only(args, &["name", "version", "needs", "form"])?;
        let (module, route) = choose(args, page)?;
        let is_block = pick("form", args.get("form")?.unwrap_or("block"), &[("block", true), ("text", false)])?;
        let command = module.command(route);
        Ok(match is_block {
            true => Output::Markdown(fence("{ .bash check=\"computed\" }", &command)),
            false => Output::Text(command),
        })
    });
}

fn software(args: &Kwargs, page: &Scope) -> TeraResult<Output> {
    only(args, &["all"])?;
    let all: Vec<&System> = page.clusters().iter().map(AsRef::as_ref).collect();
    let list = match (args.get("all")?.unwrap_or(false), &all[..]) {
        (true, [only]) => List::of(only, &all),
        (true, _) => List::of_all(&all),
        (false, _) => List::of(page.cluster(args)?, &all),
    };
    if list.entries.is_empty() {
        return Err(fault(format!("there is no module data for {}", list.subject), IMPORT));
    }
    page.add_stylesheet(&format!("{FOLDER}{}", STYLES.path));
    page.add_script(&format!("{FOLDER}{}", SCRIPT.path));
    page.add_to_search(list.entries.iter().map(|entry| Listed {
        fragment: format!("software={}", utf8_percent_encode(entry.name, NON_ALPHANUMERIC)),
        name: entry.name.to_owned(),
        text: format!("{} {}", entry.short_description(), entry.extensions().join(", ")),
    }));
    Ok(Output::Html(list.html(&format!("{}{FOLDER}", page.root()))))
}

fn package<'a>(args: &Kwargs, page: &'a Scope) -> TeraResult<(&'a Modules, &'a str, &'a Package)> {
    let (cluster, name) = (page.cluster(args)?, args.must_get::<&str>("name")?);
    let no_data = || fault(format!("there is no module data for {}", cluster.name), IMPORT);
    let modules = cluster.modules.as_deref().ok_or_else(no_data)?;
    let found = modules.packages.get_key_value(name).filter(|_| visible(cluster, name).is_some());
    let (name, package) = found.ok_or_else(|| {
        let names: Vec<&str> = modules.packages.keys().map(String::as_str).filter(|known| *known != name).collect();
        let on_shared_page = || format!("on a shared page, ask first: {{% if has_software(name=\"{name}\") %}}");
        let hint = nearest(name, &names).map_or_else(on_shared_page, |near| format!("did you mean `{near}`?"));
        fault(format!("{} has no package `{name}`", cluster.name), hint)
    })?;
    Ok((modules, name, package))
}

/// The default or else the newest of the versions that the arguments allow, and what to load before it.
fn choose<'a>(args: &Kwargs, page: &'a Scope) -> TeraResult<(Module<'a>, &'a str)> {
    let (modules, name, _) = package(args, page)?;
    let version = args.get::<Value>("version")?.map(|version| version.to_string()).unwrap_or_default();
    let mut candidates = modules.candidates(&format!("{name}/{version}"));
    candidates.retain(|module| !module.entry.hidden);
    if candidates.is_empty() {
        let hint = format!("choose from {}", listed(&modules.nearest_versions(name, &version), "or"));
        return Err(fault(format!("there is no module `{name}/{version}`"), hint));
    }
    let has = |route: &str, wanted: &str| {
        modules.candidates(wanted).iter().any(|module| route.split(' ').any(|step| step == module.full_name()))
    };
    let wanted = args.get::<&str>("needs")?.unwrap_or_default();
    let ways = || candidates.iter().flat_map(|&module| module.routes().map(move |route| (module, route)));
    ways().find(|(_, route)| wanted.split_whitespace().all(|wanted| has(route, wanted))).ok_or_else(|| {
        let commands: Vec<String> =
            ways().take(5).map(|(module, route)| format!("`{}`", module.command(route))).collect();
        fault(format!("`{name}` is not built with `{wanted}`"), format!("it loads with {}", listed(&commands, "or")))
    })
}
