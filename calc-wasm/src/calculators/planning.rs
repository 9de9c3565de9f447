//! Fields and views that the planning calculators share.

use clusterbook_core::Cluster;
use clusterbook_core::plan::{Lifetime, Resource, Sheet};
use clusterbook_core::units::Exact;

use crate::{Field, Form, Html, parts};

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

/// A choice among the kinds of allocation, which starts at `neither` if there is one.
pub fn kind(cluster: &Cluster, form: &mut Form, neither: Option<&str>) -> Option<String> {
    let kinds = cluster.funding.kinds.iter().map(|(key, kind)| (key, kind.name.as_deref().unwrap_or(key)));
    let options: Vec<_> = neither.map(|label| ("", label)).into_iter().chain(kinds).collect();
    let chosen = (!cluster.funding.kinds.is_empty()).then(|| form.field("kind", "Kind").choice(&options));
    chosen.filter(|kind| !kind.is_empty())
}

/// The kind of an account, and the one date that tells when it ends.
pub fn lifetime(cluster: &Cluster, form: &mut Form, account: Option<&str>) -> Lifetime {
    let lifetime = Lifetime { kind: kind(cluster, form, Some("Not set")), ..Lifetime::default() };
    let lifetime = lifetime.for_account(&cluster.funding, account.unwrap_or_default());
    match lifetime.kind(&cluster.funding).and_then(|kind| kind.term_days) {
        Some(_) => Lifetime { granted: form.field("granted", "Granted on").optional(), ..lifetime },
        None => Lifetime { ends: form.field("ends", "Ends on").optional(), ..lifetime },
    }
}

pub fn table(sheet: Sheet) -> Html {
    let columns: Vec<&str> = sheet.columns.iter().map(String::as_str).collect();
    html!("<div class=cb-sheet>{}</div>", parts::table(&sheet.caption, &columns, sheet.rows))
}

pub fn working(sentences: &[String]) -> Html {
    if sentences.is_empty() { Html::default() } else { parts::paragraph(sentences.join(" ")) }
}
