//! Slurm's reason codes for a job that waits, by family.

use clusterbook_core::pending::{self, Family, Outlook};
use tera::{Kwargs, TeraResult};

use super::{only, pick};
use crate::site::{Output, Scope};

const OUTLOOKS: [(&str, Outlook); 7] = [
    ("clears", Outlook::Clears),
    ("shared", Outlook::ClearsUnlessTooLarge),
    ("uncertain", Outlook::Uncertain),
    ("allocation", Outlook::NeedsAllocation),
    ("change", Outlook::NeedsChange),
    ("administrator", Outlook::NeedsAdministrator),
    ("ended", Outlook::NotWaiting),
];

/// A list, because on a phone the long codes would leave a table no room for their meaning.
pub fn reasons(args: &Kwargs, page: &Scope) -> TeraResult<Output> {
    only(args, &["kind"])?;
    let outlook = pick("kind of reason", args.must_get::<&str>("kind")?, &OUTLOOKS)?;
    let item = |family: Family| format!("- `{}`: {} {}\n", family.codes.join("`, `"), family.meaning, family.remedy);
    let families = pending::families(page.cluster(args)?).into_iter();
    Ok(Output::Markdown(families.filter(|family| family.outlook == outlook).map(item).collect()))
}
