//! `sacctmgr show assoc` and `show user`: one user's accounts, taken as those of the typical user.

use std::collections::HashSet;

use clusterbook_core::System;
use clusterbook_core::model::{Account, Change, Effect, Named};

use super::records::Record;
use super::{Dump, LeftOut, Part};
use crate::diagnostic::Diagnostic;

/// Stands for an account that bears its owner's name.
const PERSONAL_ACCOUNT: &str = "<username>";
const PARENT: &str = "ParentName|Par Name";
const DEFAULT_QOS: &str = "Def QOS|DefaultQOS";

const LIMIT_COLUMNS: [&str; 12] = [
    "GrpTRES",
    "GrpTRESMins",
    "GrpTRESRunMins|GrpTRESRunMin",
    "GrpJobs",
    "GrpSubmit",
    "GrpWall",
    "MaxJobs",
    "MaxSubmit",
    "MaxTRES",
    "MaxTRESMins",
    "MaxWall",
    "QOS",
];

pub struct Associations<'a> {
    /// This cluster's rows, if the table could be had.
    rows: Option<Vec<Record<'a>>>,
    users: Vec<Record<'a>>,
}

impl<'a> Associations<'a> {
    pub fn read(dump: &'a Dump, cluster: &System, id: &str) -> Result<Self, Diagnostic> {
        let mut rows = dump.table(Part::Associations, &["Account", "User"])?;
        // One database may serve several clusters.
        if let Some(rows) = &mut rows
            && rows.windows(2).any(|pair| pair[0].text("Cluster") != pair[1].text("Cluster"))
        {
            let name = cluster.scheduler.cluster_name.as_deref().unwrap_or(id);
            rows.retain(|row| row.text("Cluster").eq_ignore_ascii_case(name));
            if rows.is_empty() {
                let message = format!("the associations are of several clusters, and none is named `{name}`");
                let hint = format!("Slurm's configuration names the cluster: {}", Part::Config.how_to_save());
                return Err(Diagnostic::error("bad-dump", message).hint(hint));
            }
        }
        Ok(Self { rows, users: dump.table(Part::Users, &["User"])?.unwrap_or_default() })
    }

    fn rows(&self) -> impl Iterator<Item = &Record<'a>> + Clone {
        self.rows.iter().flatten()
    }

    /// The names of the cluster's users.
    pub fn people(&self) -> HashSet<&'a str> {
        self.rows().chain(&self.users).map(|row| row.text("User")).filter(|name| !["", "root"].contains(name)).collect()
    }

    pub fn update(
        &self,
        cluster: &mut System,
        user: Option<&str>,
        warnings: &mut Vec<Diagnostic>,
        left_out: &mut LeftOut,
    ) -> Result<(), Diagnostic> {
        match user {
            _ if self.rows.is_none() => {}
            Some(user) => {
                self.take_user(cluster, user, warnings)?;
                self.note_gaps(cluster, user, warnings, left_out);
            }
            None if cluster.accounts.is_empty() => {
                let none = Diagnostic::warning("no-user", "no user was named; not imported: account limits");
                warnings.push(none.hint("add `--user NAME` for someone with a typical user's accounts"));
                cluster.default_qos = self.commonest_default_qos().map(String::from).or(cluster.default_qos.take());
            }
            None => {}
        }
        if cluster.default_qos.is_none() && cluster.qos.get("normal").is_some() {
            cluster.default_qos = Some("normal".into());
        }
        self.adjust_account_lists(cluster, user);
        Ok(())
    }

    fn take_user(&self, cluster: &mut System, user: &str, warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
        let own: Vec<&Record> = self.rows().filter(|row| !user.is_empty() && row.text("User") == user).collect();
        if own.is_empty() {
            let unknown =
                Diagnostic::error("unknown-user", format!("the user `{user}` has no account on this cluster"));
            return Err(unknown.hint(format!("name one from the User column of `{}`", Part::Associations.command())));
        }
        let public = |account: &'a str| if account == user { PERSONAL_ACCOUNT } else { account };
        let mut accounts: Named<Account> = Named::default();
        for row in &own {
            let name = public(row.text("Account"));
            let old = cluster.accounts.get(name);
            let mut account = accounts.get(name).cloned().unwrap_or_else(|| Account {
                partitions: Named::default(),
                only_listed_partitions: true,
                ..old.cloned().unwrap_or_default()
            });
            match row.text("Partition") {
                "" => {
                    self.fill(&mut account, row)?;
                    account.only_listed_partitions = false;
                }
                partition if cluster.partitions.get(partition).is_some() => {
                    let mut inner = old.and_then(|old| old.partitions.get(partition)).cloned().unwrap_or_default();
                    self.fill(&mut inner, row)?;
                    account.partitions.insert(partition, inner);
                }
                _ => {}
            }
            accounts.insert(name, account);
        }
        let stated = self.users.iter().find(|row| row.text("User") == user);
        let stated = stated.map(|row| public(row.text("Def Acct|DefaultAccount")));
        let only = accounts.names().pop().filter(|_| accounts.len() == 1);
        let default = stated.or(only).or(cluster.default_account.as_deref());
        let default = default.filter(|name| accounts.get(name).is_some()).map(String::from);
        if default.is_none() {
            let unknown = Diagnostic::warning("missing-dump", "the user's default account is not known");
            warnings.push(unknown.hint(Part::Users.how_to_save()));
        }
        let typical = default.as_deref().and_then(|name| accounts.get(name)?.default_qos.clone());
        // Slurm falls back on `normal` for an account with no default of its own.
        let all_have_one = accounts.values().all(|account| account.default_qos.is_some());
        cluster.default_qos = typical.filter(|_| all_have_one);
        (cluster.default_account, cluster.accounts) = (default, accounts);
        Ok(())
    }

    /// What the table does not show of the user's accounts.
    fn note_gaps(&self, cluster: &System, user: &str, warnings: &mut Vec<Diagnostic>, left_out: &mut LeftOut) {
        let mut warn =
            |message: String, hint: String| warnings.push(Diagnostic::warning("missing-dump", message).hint(hint));
        let own: Vec<&Record> = self.rows().filter(|row| row.text("User") == user).collect();
        let missing = LIMIT_COLUMNS.into_iter().filter(|column| own.iter().any(|row| row.raw(column).is_none()));
        let missing: Vec<&str> = missing.filter_map(|column| column.split('|').next()).collect();
        if !missing.is_empty() {
            warn(
                format!("the table of associations lacks columns: {}", missing.join(", ")),
                Part::Associations.how_to_save(),
            );
            left_out.add("account-columns", "some limits of your account", None, |_| {});
        }

        let accounts = || self.rows().filter(|row| row.text("User").is_empty());
        let is_hidden = |row: &&Record| !accounts().any(|account| account.text("Account") == row.text("Account"));
        if own.iter().any(is_hidden) {
            // as_mysql_assoc.c.
            let message = "the user's accounts have no rows of their own, as under PrivateData=users; not imported: the limits that an account's users share";
            warn(message.into(), "import as an operator or administrator of Slurm".into());
            left_out.add("account-limits", "the limits that your account shares with others", None, |_| {});
        } else if own.iter().any(|row| row.raw(PARENT).is_none()) {
            let message =
                "the table of associations lacks the column ParentName; not imported: which account is over which";
            warn(message.into(), Part::Associations.how_to_save());
        } else {
            return;
        }
        self.note_unknown_parents(cluster, &own, left_out);
    }

    /// Any account with no users of its own may be over the user's, with its limits and its place in partitions' lists.
    fn note_unknown_parents(&self, cluster: &System, own: &[&Record], left_out: &mut LeftOut) {
        let is_others = |name: &str| name != "root" && !own.iter().any(|row| row.text("Account") == name);
        let has_users = |name: &str| self.rows().any(|row| row.text("Account") == name && !row.text("User").is_empty());
        let may_be_parent = |name: &str| is_others(name) && !has_users(name);
        let has_limits =
            |row: &Record| LIMIT_COLUMNS.iter().any(|column| column.starts_with("Grp") && row.get(column).is_some());
        if self.rows().any(|row| may_be_parent(row.text("Account")) && has_limits(row)) {
            left_out.add("parent-limits", "the limits of the accounts over yours", None, |_| {});
        }
        for (name, partition) in cluster.partitions.iter().filter(|_| covers_descendants(cluster)) {
            if partition
                .allow_accounts
                .as_ref()
                .unwrap_or(&partition.deny_accounts)
                .iter()
                .any(|name| may_be_parent(name))
            {
                left_out.add(
                    "account-tree",
                    "whether your account is under one that the partition lists",
                    None,
                    |entry| {
                        entry.partitions.push(name.into());
                        entry.effect = Effect::CoversAccounts;
                    },
                );
            }
        }
    }

    fn fill(&self, account: &mut Account, row: &Record<'a>) -> Result<(), Diagnostic> {
        let above = self.lineage(row.text("Account"));
        account.qos = row.raw("QOS").map(|field| field.items().map(String::from).collect());
        account.default_qos = default_qos(row).map(String::from);
        set_limits!(account, row, &above[..]);
        Ok(())
    }

    /// The rows of an account and of those over it. Without a column of parents, only the root is known to be.
    fn lineage(&self, account: &str) -> Vec<&Record<'a>> {
        let find = |name: &str| self.rows().find(|row| row.text("Account") == name && row.text("User").is_empty());
        let mut lineage: Vec<&Record> = Vec::new();
        let mut next = find(account).or_else(|| find("root"));
        while let Some(row) = next.filter(|row| !lineage.iter().any(|seen| std::ptr::eq(*seen, *row))) {
            lineage.push(row);
            next = find(row.get(PARENT).map_or("root", |parent| parent.text));
        }
        lineage
    }

    fn commonest_default_qos(&self) -> Option<&'a str> {
        let people = self.rows().filter(|row| !["", "root"].contains(&row.text("User")));
        let mut defaults: Vec<&str> = people.filter_map(default_qos).collect();
        defaults.sort_unstable();
        defaults.chunk_by(|a, b| a == b).max_by_key(|alike| alike.len()).map(|alike| alike[0])
    }

    /// Takes people's names out of the partitions' lists of accounts, and adds the sub-accounts that a list covers.
    fn adjust_account_lists(&self, cluster: &mut System, user: Option<&str>) {
        let people = self.people();
        let covers_descendants = covers_descendants(cluster);
        let cluster = &mut cluster.cluster;
        let lineages: Vec<_> = cluster.accounts.iter().map(|(name, _)| (name, self.lineage(name))).collect();
        for partition in cluster.partitions.values_mut() {
            for list in partition.allow_accounts.iter_mut().chain([&mut partition.deny_accounts]) {
                for (name, lineage) in lineages.iter().filter(|_| covers_descendants) {
                    let listed = |name: &str| list.iter().any(|listed| listed == name);
                    if !listed(name) && lineage.iter().any(|row| listed(row.text("Account"))) {
                        list.push((*name).into());
                    }
                }
                let is_imported = |name: &str| cluster.accounts.get(name).is_some();
                for name in list.iter_mut().filter(|name| people.contains(name.as_str()) && !is_imported(name)) {
                    *name = if user == Some(name) { PERSONAL_ACCOUNT } else { "<owner>" }.into();
                }
                list.dedup();
            }
        }
    }
}

fn covers_descendants(cluster: &System) -> bool {
    cluster.release().is_some_and(|release| release.has(Change::AccountListsUseAssociations))
}

/// Jobs must spell a partition, QoS or account as Slurm does, so one named after a user is only pointed out.
pub fn named_after_people(cluster: &System, people: &HashSet<&str>) -> Option<Diagnostic> {
    let in_partitions = cluster.partitions.values().flat_map(|partition| {
        partition.allow_accounts.iter().flatten().chain(&partition.deny_accounts).map(String::as_str)
    });
    let mut names = [cluster.partitions.names(), cluster.qos.names(), cluster.accounts.names()].concat();
    names.extend(in_partitions);
    names.retain(|name| people.contains(name) || name.split(['_', '-', '.']).any(|part| people.contains(part)));
    names.sort_unstable();
    names.dedup();
    let message = format!("partitions, QoS or accounts are named after users: {}", names.join(", "));
    (!names.is_empty()).then(|| Diagnostic::warning("user-name", message).hint("the guide will show these names"))
}

/// An association with one QoS and no default uses that one.
fn default_qos<'a>(row: &Record<'a>) -> Option<&'a str> {
    let allowed = row.list("QOS");
    row.get(DEFAULT_QOS).map(|field| field.text).or(allowed.first().copied().filter(|_| allowed.len() == 1))
}
