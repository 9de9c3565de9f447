//! Fields and views that the planning calculators share.

use clusterbook_core::Cluster;
use clusterbook_core::plan::{Lifetime, Resource, Sheet};
use clusterbook_core::text::counted;
use clusterbook_core::units::{Exact, parse_days};

use crate::{Field, Form, Html, Quantity, parts};

/// The currency to work in, which is a field only if the cluster has several.
pub fn currency(cluster: &Cluster, form: &mut Form) -> String {
    let options: Vec<_> = cluster.currencies().into_iter().map(|currency| (currency, currency)).collect();
    match options[..] {
        [(only, _)] => only.into(),
        _ => form.field("currency", "Currency").choice(&options),
    }
}

pub fn amount(field: Field, cluster: &Cluster, resource: Resource) -> Option<Exact> {
    field.parse(|text| resource.read(cluster, text).map_err(|error| error.0))
}

pub fn rate(field: Field, cluster: &Cluster, resource: Resource) -> Option<Exact> {
    field.parse(|text| resource.read_rate(cluster, text).map_err(|error| error.0))
}

/// One day or more, typed with or without a unit.
pub struct Days(pub u64);

impl Quantity for Days {
    const KEYBOARD: &'static str = "numeric";

    fn read(text: &str) -> Result<Self, String> {
        match parse_days(text).map_err(|error| error.0)? {
            0 => Err("Enter 1 or more".into()),
            days => Ok(Self(days)),
        }
    }

    fn reading(&self) -> String {
        counted(self.0, "day")
    }
}

/// The name of an input that belongs to one key of the cluster's data. A point or a colon would split it.
pub fn input_name(prefix: &str, key: &str) -> String {
    [prefix, key].concat().replace(['.', ':'], "_")
}

/// A choice among the kinds of allocation, which starts at `neither` if there is one.
pub fn kind(cluster: &Cluster, form: &mut Form, neither: Option<&str>) -> Option<String> {
    let kinds = cluster.funding.kinds.iter().map(|(key, kind)| (key, kind.name.as_deref().unwrap_or(key)));
    let options: Vec<_> = neither.map(|label| ("", label)).into_iter().chain(kinds).collect();
    let chosen = (!cluster.funding.kinds.is_empty()).then(|| form.field("kind", "Kind").choice(&options));
    chosen.filter(|kind| !kind.is_empty())
}

/// An account's kind as it was chosen, and its dates. Each date has a field of its own, whatever the kind.
pub fn lifetime(cluster: &Cluster, form: &mut Form, account: Option<&str>) -> Lifetime {
    let funding = &cluster.funding;
    let mut lifetime = Lifetime { kind: kind(cluster, form, Some("Not set")), ..Lifetime::default() };
    let inferred = lifetime.clone().for_account(funding, account.unwrap_or_default());
    if let Some(name) = inferred.kind_name(funding).filter(|_| lifetime.kind.is_none()) {
        form.annotate("kind", format!("{name}, by its name"));
    }
    if funding.kinds.values().any(|kind| kind.term_days.is_some()) {
        // In a row of an older link, one cell holds whichever date the kind calls for.
        if inferred.kind(funding).is_none_or(|kind| kind.term_days.is_none()) {
            form.insert_cell_before_last();
        }
        lifetime.granted = form.field("granted", "Granted on").optional();
    }
    lifetime.ends = form.field("ends", "Ends on").optional();
    lifetime
}

pub fn table(sheet: Sheet) -> Html {
    let columns: Vec<&str> = sheet.columns.iter().map(String::as_str).collect();
    html!("<div class=cb-sheet>{}</div>", parts::table(&sheet.caption, &columns, sheet.rows))
}

pub fn working(sentences: &[String]) -> Html {
    if sentences.is_empty() { Html::default() } else { parts::paragraph(sentences.join(" ")) }
}
