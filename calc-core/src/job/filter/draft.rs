//! A job on its way through the rules, and what they can ask of it.

use super::amounts;
use crate::job::constraint::Constraint;
use crate::job::{Request, queue};
use crate::model::System;
use crate::model::rules::{Label, Quantity, Question, matches};

/// What rules can ask of a job besides its request.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Submitter<'a> {
    /// A key of the cluster's roles.
    pub role: Option<&'a str>,
    /// The long name and value of each option as it was typed. Empty for a job from a form.
    pub options: &'a [(&'a str, &'a str)],
    /// `None` is sbatch.
    pub command: Option<&'a str>,
}

pub(super) struct Draft<'a> {
    cluster: &'a System,
    submitter: Submitter<'a>,
    pub request: Request,
    /// The long name and value of each option given. The last of a name counts.
    pub options: Vec<(String, String)>,
}

impl<'a> Draft<'a> {
    pub fn new(cluster: &'a System, request: &Request, submitter: Submitter<'a>) -> Self {
        let mut options: Vec<(String, String)> =
            submitter.options.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect();
        let is_typed = |option: &str| submitter.options.iter().any(|(name, _)| *name == option);
        // A request writes --gpus-per-node as --gres, and has the last word on names.
        let is_implied = |name: &str| name == "gres" && is_typed("gpus-per-node");
        options.extend(
            options_of(request)
                .into_iter()
                .filter(|(name, value)| !is_implied(name) && (!value.is_empty() || !is_typed(name))),
        );
        Self { cluster, submitter, request: request.clone(), options }
    }

    pub fn value_of(&self, option: &str) -> Option<&str> {
        self.options.iter().rfind(|(name, _)| name == option).map(|(_, value)| value.as_str())
    }

    pub fn account(&self) -> Option<&str> {
        queue::account_name(self.cluster, &self.request)
    }

    /// `None` if it turns on an account that is not known.
    pub fn answer(&self, question: &Question) -> Option<bool> {
        let any = |patterns: &[String], text: &str| patterns.iter().any(|pattern| matches(pattern, text));
        Some(match question {
            Question::Gives(options) => options.iter().any(|option| self.value_of(option).is_some()),
            Question::Text(option, _)
                if option == "account" && self.request.account.is_some() && self.account().is_none() =>
            {
                return None;
            }
            Question::Text(option, patterns) => self.value_of(option).is_some_and(|value| any(patterns, value)),
            Question::Name(Label::Account, patterns) => any(patterns, &self.account()?.to_ascii_lowercase()),
            Question::Name(Label::Qos, patterns) => {
                self.names(Label::Qos).iter().any(|name| any(patterns, &name.to_ascii_lowercase()))
            }
            Question::Name(label, patterns) => self.names(*label).iter().any(|name| any(patterns, name)),
            Question::Amount(left, relation, right) => amounts::value(left, &self.request).is_some_and(|left| {
                right
                    .iter()
                    .filter_map(|right| amounts::value(right, &self.request))
                    .any(|right| relation.holds(left, right))
            }),
        })
    }

    pub fn names(&self, label: Label) -> Vec<&str> {
        let (cluster, request) = (self.cluster, &self.request);
        let one = match label {
            Label::Partition if request.partitions.is_empty() => cluster.implied_partition(),
            Label::Partition => return request.partitions.iter().map(String::as_str).collect(),
            Label::Qos => match &request.qos {
                Some(names) => return names.split(',').collect(),
                None => queue::implied_qos(cluster, request),
            },
            Label::Account => self.account(),
            Label::Role => self.submitter.role,
            Label::Command => self.submitter.command.or(Some("sbatch")),
            Label::GpuType => return request.gpus().filter_map(|gpus| gpus.kind.as_deref()).collect(),
            Label::Feature => {
                let features = request.constraint.as_deref().and_then(Constraint::parse).map(|all| all.features());
                return features.into_iter().flatten().map(|(name, _)| name).collect();
            }
        };
        one.into_iter().collect()
    }
}

/// The options of the command that is written for a request. Only names have their values.
fn options_of(request: &Request) -> Vec<(String, String)> {
    let mut options = Vec::new();
    let mut add = |name: &str, value: Option<&str>| options.extend(value.map(|value| (name.into(), value.into())));
    let flag = |is_given: bool| is_given.then_some("");
    for (quantity, name) in Quantity::OPTIONS {
        let name = if quantity == Quantity::GpusPerNode { "gres" } else { name };
        add(name, flag(amounts::given(quantity, "", request).is_some()));
    }
    add("gres", flag(!request.gres.is_empty()));
    add("licenses", flag(!request.licenses.is_empty()));
    add("exclusive", flag(request.exclusive));
    add("partition", Some(request.partitions.join(",").as_str()).filter(|names| !names.is_empty()));
    add("qos", request.qos.as_deref());
    add("account", request.account.as_deref());
    add("cluster", request.cluster.as_deref());
    add("constraint", request.constraint.as_deref());
    add("job-name", request.job_name.as_deref());
    for option in request.unmodelled.iter().filter_map(|option| option.strip_prefix("--")) {
        let (name, value) = option.split_once('=').unwrap_or((option, ""));
        add(name, Some(value));
    }
    options
}
