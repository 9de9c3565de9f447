//! A pool divided among projects, and a project's storage when an allocation expires.

use clusterbook_core::Cluster;
use clusterbook_core::plan::Resource;
use clusterbook_core::plan::pool::{self, Grant, Share};
use clusterbook_core::units::Size;

use super::planning;
use crate::parts::{self, Figure, Tone};
use crate::{Calculator, Context, Field, Form, View};

pub const CALCULATOR: Calculator = Calculator {
    name: "pool",
    title: "How does my pool divide?",
    all_clusters: false,
    applies: |cluster| cluster.funding.pools.is_some() && !cluster.currencies().is_empty(),
    tables: &["allocations"],
    run,
};

fn run(context: &Context, form: &mut Form) -> Option<View> {
    let questions =
        [("shares", "What can each share of the pool still use?"), ("expiry", "What if an allocation expires?")];
    match form.field("view", "Question").wide().choice(&questions).as_str() {
        "expiry" => expiry(context.cluster(), form),
        _ => shares(context.cluster(), form),
    }
}

fn shares(cluster: &Cluster, form: &mut Form) -> Option<View> {
    let resources = Resource::all(cluster);
    let options: Vec<_> = resources.iter().map(|resource| (resource.key(), resource.name(cluster))).collect();
    let key = form.field("resource", "Resource").choice(&options);
    let resource = resources.into_iter().find(|resource| resource.key() == key)?;
    let (stems, [size, limit], rows) = match resource {
        Resource::Compute(_) => (["pool", "shares"], ["100k", "25k"], "Ax75kx75k,Bx75kx0"),
        Resource::Storage(_) => (["space", "quotas"], ["10 TB", "1 TB"], "Ax6 TBx5 TB,Bx6 TBx2 TB"),
    };
    // Each resource has inputs of its own. Older links have only the stems, which then give the first values.
    let is_only_currency = cluster.currencies() == [key.as_str()];
    let names =
        stems.map(|stem| if is_only_currency { stem.into() } else { planning::input_name(stem, &format!("_{key}")) });
    let (size, rows) = (form.given(stems[0]).unwrap_or(size), form.given(stems[1]).unwrap_or(rows));
    let period = pool::period(cluster).filter(|_| matches!(resource, Resource::Compute(_)));
    let hint = period.map(|period| format!("{key} a {}", period.name())).unwrap_or_default();
    let amount = |field: Field| field.parse(|text| pool::read(cluster, resource, text).map_err(|error| error.0));
    let size = amount(form.field(&names[0], "Pool").initial(size).hint(&hint).needed());
    let mut number = 0;
    let shares = form.rows(&names[1], "Shares", "share", rows, |row| {
        number += 1;
        let name = row.field("project", "Project").optional().unwrap_or_else(|| format!("Project {number}"));
        let limit = amount(row.field("share", "Share").initial(limit).needed());
        let used = planning::amount(row.field("spent", "Used").placeholder("0"), cluster, resource);
        Some(Share { name, limit: limit?, used: used.unwrap_or_default() })
    });
    let division = pool::divide(cluster, resource, size?, shares);
    let tone = match division.ok {
        true if division.covers_every_share() => Tone::Ok,
        true => Tone::Warn,
        false => Tone::Bad,
    };
    let figure = |label, amount| Figure::new(label, resource.show(cluster, amount));
    let figures = [
        figure("Left in the pool", division.left),
        figure("Given out", division.allocated),
        figure("Used", division.used),
    ];
    let mut body = parts::banner(tone, &division.headline, division.working.join(" "));
    body.push(parts::figures(&figures));
    body.push(planning::table(division.sheet(cluster, resource)));
    Some(View { summary: division.headline, body })
}

fn expiry(cluster: &Cluster, form: &mut Form) -> Option<View> {
    let used = form.field("stored", "The project stores").initial("2.9 TB").required();
    let mut number = 0;
    let initial = "Grantx1 TBx1,Poolx1 TBx,Purchasex1 TBx";
    let grants = form.rows("allocations", "The project's allocations", "allocation", initial, |row| {
        number += 1;
        let name = row.field("allocation", "Name").optional().unwrap_or_else(|| format!("Allocation {number}"));
        let size = row.field("gives", "Gives").initial("1 TB").required::<Size>();
        let expires = row.field("expires", "Expires").checkbox();
        Some(Grant { name, bytes: size?.bytes(), expires })
    });
    let quota = pool::attribute(cluster, used?, grants);
    let tone = if quota.over_bytes == 0 { Tone::Ok } else { Tone::Bad };
    let before = format!("{} before", Size::from_bytes(quota.quota_before_bytes));
    let mut body = parts::banner(tone, &quota.headline, quota.working.join(" "));
    body.push(parts::figures(&[
        Figure::new("Quota", Size::from_bytes(quota.quota_bytes)).note(before),
        Figure::new("In use", Size::from_bytes(quota.used_bytes)),
    ]));
    body.push(planning::table(quota.sheet()));
    Some(View { summary: quota.headline, body })
}
