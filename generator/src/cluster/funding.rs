//! Mistakes in the storage and funding tables.

use clusterbook_core::Cluster;
use clusterbook_core::model::{Award, Named, StorageTier};
use clusterbook_core::units::{Exact, Size};

use super::Findings;
use crate::diagnostic::Diagnostic;

pub fn check(cluster: &Cluster, findings: &mut Findings) {
    for (name, tier) in cluster.storage.iter() {
        storage(cluster, name, tier, findings);
    }
    let funding = &cluster.funding;
    if funding.first_month.is_some_and(|month| !(1..=12).contains(&month)) {
        findings
            .add(&["funding", "first_month"], bad("there is no such month", "give 1 for January to 12 for December"));
    }
    for currency in funding.thousands.names() {
        findings.reference(&["funding", "thousands", currency], "currency", Some(currency), &cluster.currencies());
    }
    for (name, tier) in funding.tiers.iter() {
        award(cluster, &["funding", "tiers", name], tier, findings);
    }
    for ((_, before), (name, tier)) in funding.tiers.iter().zip(funding.tiers.iter().skip(1)) {
        let shrinks = |(currency, most): (&str, &Exact)| before.compute.get(currency).is_some_and(|less| most < less);
        if tier.compute.iter().any(shrinks) {
            let hint = "list the smallest first, and include its amounts in the next";
            findings.add(&["funding", "tiers", name], bad("this tier gives less than the one before", hint));
        }
    }
    if let Some(class) = &funding.class {
        award(cluster, &["funding", "class"], class, findings);
    }
    let pool_kind = funding.pools.as_ref().and_then(|pools| pools.kind.as_deref());
    findings.reference(&["funding", "pools", "kind"], "kind of allocation", pool_kind, &funding.kinds.names());
    products(cluster, findings);
}

fn bad(message: &str, hint: &str) -> Diagnostic {
    Diagnostic::error("bad-value", message).hint(hint)
}

fn storage(cluster: &Cluster, name: &str, tier: &StorageTier, findings: &mut Findings) {
    if tier.quota.value().zip(tier.max_size.value()).is_some_and(|(quota, most)| most < quota) {
        let hint = "`max_size` is the most that can be asked for, the quota included";
        findings.add(&["storage", name, "max_size"], bad("`max_size` is less than `quota`", hint));
    }
    if tier.request.as_ref().is_some_and(|request| request.email.is_none() && cluster.email.is_none()) {
        let missing = Diagnostic::error("missing-key", "there is no address to send the request to");
        findings.add(&["storage", name, "request"], missing.hint("add `email` here or at the top of the file"));
    }
}

fn award(cluster: &Cluster, path: &[&str], award: &Award, findings: &mut Findings) {
    let kinds = cluster.funding.kinds.names();
    findings.reference(&[path, &["kind"]].concat(), "kind of allocation", award.kind.as_deref(), &kinds);
    amounts(cluster, path, &award.compute, &award.storage, findings);
}

fn amounts(cluster: &Cluster, path: &[&str], compute: &Named<Exact>, storage: &Named<Size>, findings: &mut Findings) {
    for currency in compute.names() {
        findings.reference(&[path, &["compute", currency]].concat(), "currency", Some(currency), &cluster.currencies());
    }
    for tier in storage.names() {
        findings.reference(&[path, &["storage", tier]].concat(), "storage tier", Some(tier), &cluster.storage.names());
    }
}

fn products(cluster: &Cluster, findings: &mut Findings) {
    let funding = &cluster.funding;
    if !funding.products.is_empty() && funding.money.is_none() {
        let missing = Diagnostic::error("missing-key", "the prices are in no currency");
        findings.add(&["funding", "products"], missing.hint("add `money = \"$\"` to `[funding]`"));
    }
    for (name, product) in funding.products.iter() {
        let path = ["funding", "products", name];
        amounts(cluster, &path, &product.compute, &product.storage, findings);
        let gives = product.compute.values().copied().chain(product.storage.values().map(|size| size.bytes().into()));
        if gives.min().is_none_or(|least| least == Exact::ZERO) {
            let hint = "list what one unit gives under `compute` or `storage`, and leave out the rest";
            findings.add(&path, bad("a product must give more than 0 of something", hint));
        }
        if product.step() == Exact::ZERO {
            findings.add(&[&path[..], &["step"]].concat(), bad("a step cannot be 0", "leave it out for whole units"));
        }
    }
}
