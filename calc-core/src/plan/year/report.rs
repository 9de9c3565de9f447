//! A plan in sentences and tables.

use super::super::{Resource, Sheet};
use super::{Coverage, Held, Plan, Purchase, Slot, is_had, slot_period, work};
use crate::model::Cluster;
use crate::text::listed;
use crate::units::Exact;

impl Plan {
    pub(super) fn explain(&mut self, cluster: &Cluster, held: &[Held], metered: Exact) {
        let funding = &cluster.funding;
        let list = |part: fn(&Coverage) -> Exact| {
            let some = self.by_resource(cluster).filter(|(_, coverage)| part(coverage) > Exact::ZERO);
            let phrases: Vec<_> = some.map(|(resource, coverage)| resource.phrase(cluster, part(coverage))).collect();
            (!phrases.is_empty()).then(|| listed(&phrases, "and"))
        };
        let mut working = Vec::from_iter(list(|each| each.need).map(|need| format!("The year needs {need}.")));
        for (resource, coverage) in self.by_resource(cluster) {
            let jobs = self.jobs.iter().filter(|job| resource == Resource::Compute(&job.unit));
            let jobs: Exact = jobs.map(|job| job.total).sum();
            if jobs > Exact::ZERO && jobs < coverage.need {
                let [jobs, rest] = [jobs, coverage.need - jobs].map(|part| resource.show(cluster, part));
                working.push(format!("That is {jobs} for the jobs listed, and {rest} besides."));
            }
        }
        working.extend(held.iter().filter_map(|held| refills(cluster, held)));
        working.extend(list(|each| each.held).map(|held| format!("What you hold covers {held}.")));
        if self.resources.iter().any(|each| each.held < each.need) {
            for (key, tier) in funding.tiers.iter().filter(|(key, _)| is_had(cluster, key, held)) {
                let name = tier.name.as_deref().unwrap_or(key);
                working.push(format!("What you hold counts as this year's {name} award, so no second one is planned."));
            }
        }
        let mut steps = Vec::new();
        if let Some((key, amounts)) = self.tier.as_deref().zip(list(|each| each.apply)) {
            let award = funding.tiers.get(key);
            let name = award.and_then(|award| award.name.as_deref()).unwrap_or(key);
            let from = award.and_then(|award| award.granted_by.as_ref()).map(|who| format!(" from {who}"));
            working.push(format!("Request {amounts}{}, in the {name} tier.", from.unwrap_or_default()));
            steps.push(format!("apply for {amounts}"));
        }
        if let Some(amounts) = list(|each| each.buy) {
            let price = funding.price(self.price - metered);
            working.push(format!("That leaves {amounts} to buy; the cheapest mix costs {price} for the year."));
        }
        if metered > Exact::ZERO {
            working.push(format!("Metered storage costs {} for the year.", funding.price(metered)));
        }
        if self.price > Exact::ZERO {
            steps.push(format!("pay {} a year", funding.price(self.price)));
        }
        let uncovered = list(|each| each.uncovered);
        let lost =
            list(|each| if each.periods.is_empty() || each.held == each.need { Exact::ZERO } else { each.unused });
        working.extend(lost.map(|lost| format!("{lost} of what you hold goes unused: it comes when no jobs need it.")));
        let mut headline = match uncovered {
            Some(amounts) => format!("nothing that is published covers the last {amounts}"),
            None if working.is_empty() => "there is nothing to pay or apply for".into(),
            None if steps.is_empty() => "what you hold is enough".into(),
            None => steps.join(", and "),
        };
        headline[..1].make_ascii_uppercase();
        (self.headline, self.working) = (headline, working);
        let is_held = |key| held.iter().any(|held| held.kind.as_deref() == Some(key));
        for (key, kind) in funding.kinds.iter().filter(|(key, kind)| kind.restricted && is_held(*key)) {
            self.warnings.push(format!(
                "The {} allocation may pay only for the work that it was granted for. Leave it out unless this is that work.",
                kind.name.as_deref().unwrap_or(key)
            ));
        }
        if self.purchases.iter().any(|purchase| !purchase.proven_cheapest) {
            self.warnings.push("Too many mixes cost nearly the same to try all: one may be slightly cheaper.".into());
        }
    }

    pub fn by_resource<'a>(&'a self, cluster: &'a Cluster) -> impl Iterator<Item = (Resource<'a>, &'a Coverage)> {
        Resource::all(cluster).into_iter().zip(&self.resources).filter(|(_, coverage)| coverage.need > Exact::ZERO)
    }

    /// The need and its cover, the purchases and the jobs, leaving out what is empty.
    pub fn sheets(&self, cluster: &Cluster) -> Vec<Sheet> {
        let mut columns = vec!["Resource", ">Need", ">Held", ">Apply for", ">Buy"];
        columns.extend((!self.is_covered()).then_some(">Not covered"));
        let row = |(resource, each): (Resource, &Coverage)| {
            let amounts = [each.need, each.held, each.apply, each.buy, each.uncovered];
            amounts_row(cluster, resource, resource.name(cluster), &amounts[..columns.len() - 1])
        };
        let need = Sheet::new("The year's need", &columns, self.by_resource(cluster).map(row));
        let sheets = [Some(need), Some(self.purchase_sheet(cluster)), work::sheet(cluster, &self.jobs)];
        sheets.into_iter().flatten().filter(|sheet| !sheet.rows.is_empty()).collect()
    }

    fn purchase_sheet(&self, cluster: &Cluster) -> Sheet {
        let (funding, period) = (&cluster.funding, cluster.funding.sale_period());
        let row = |when: String, purchase: &Purchase| {
            let items: Vec<_> = purchase.items.iter().map(|item| format!("{} × {}", item.units, item.name)).collect();
            vec![when, items.join(", "), funding.price(purchase.price)]
        };
        let alike = self.purchases.len() as u64 == period.in_a_year()
            && self.purchases.windows(2).all(|pair| pair[0].items == pair[1].items);
        let rows = match alike {
            true => vec![row(format!("Each {}", period.name()), &self.purchases[0])],
            false => self.purchases.iter().map(|purchase| row(purchase.months.clone(), purchase)).collect(),
        };
        Sheet::new("The cheapest purchase", &["When", "Units", ">Price"], rows)
    }

    /// Each currency's need and cover through the year.
    pub fn period_sheets(&self, cluster: &Cluster) -> Vec<Sheet> {
        let compute = self.by_resource(cluster).filter(|(_, coverage)| !coverage.periods.is_empty());
        compute.map(|(resource, coverage)| coverage.sheet(cluster, resource)).collect()
    }
}

impl Coverage {
    pub fn sheet(&self, cluster: &Cluster, resource: Resource) -> Sheet {
        let row = |slot: &Slot| {
            amounts_row(cluster, resource, slot.months.clone(), &[slot.need, slot.held, slot.apply, slot.rest])
        };
        let rest = if self.uncovered > Exact::ZERO { ">Not covered" } else { ">Buy" };
        let caption = format!("{} by {}", resource.name(cluster), slot_period(cluster).name());
        Sheet::new(caption, &["Months", ">Need", ">Held", ">Apply for", rest], self.periods.iter().map(row))
    }
}

fn amounts_row(cluster: &Cluster, resource: Resource, label: String, amounts: &[Exact]) -> Vec<String> {
    let cell = |amount: &Exact| if *amount == Exact::ZERO { "–".into() } else { resource.show(cluster, *amount) };
    std::iter::once(label).chain(amounts.iter().map(cell)).collect()
}

/// "Departmental: 800 kSU a year is 200 kSU a quarter, and does not roll over."
fn refills(cluster: &Cluster, held: &Held) -> Option<String> {
    let key = held.kind.as_deref()?;
    let kind = cluster.funding.kinds.get(key)?;
    let (refill, resource) = (kind.refill?, Resource::Compute(held.compute.iter().next()?.0));
    let yearly = held.yearly(resource);
    Some(format!(
        "{}: {} a year is {} a {}, and {}.",
        kind.name.as_deref().unwrap_or(key),
        resource.show(cluster, yearly),
        resource.show(cluster, yearly / refill.in_a_year().into()),
        refill.name(),
        if kind.rolls_over { "rolls over" } else { "does not roll over" }
    ))
}
