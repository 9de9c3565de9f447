//! The e-mail that asks for space.

use serde::Serialize;

use super::Answer;
use crate::job::Verdict;
use crate::model::{Cluster, Named, StorageRequest};
use crate::units::Date;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Draft {
    pub to: String,
    pub subject: String,
    pub body: String,
    /// What to do besides sending it.
    pub reminders: Vec<String>,
}

/// The key and label of each field that only the user can fill in.
pub fn asked_fields(request: &StorageRequest) -> impl Iterator<Item = (&str, &String)> {
    request.fields.iter().filter(|(key, _)| !matches!(*key, "size" | "days" | "start" | "end"))
}

/// Whether a field of the request takes sentences, and not a name or a figure.
pub fn is_paragraph(key: &str) -> bool {
    ["description", "justification", "purpose", "reason", "abstract", "comment", "note"]
        .iter()
        .any(|it| key.contains(it))
}

/// As [`draft_from`], with no first day.
pub fn draft(cluster: &Cluster, answer: &Answer, given: &Named<String>) -> Option<Draft> {
    draft_from(cluster, answer, None, given)
}

/// `start` is the first day, if the user chose one. `None` if the tier is not asked for by e-mail, or the answer is no.
pub fn draft_from(cluster: &Cluster, answer: &Answer, start: Option<Date>, given: &Named<String>) -> Option<Draft> {
    let request =
        cluster.storage.get(&answer.tier)?.request.as_ref().filter(|_| answer.verdict != Verdict::Rejected)?;
    let value = |key: &str| match key {
        "size" => answer.size().map(|size| size.to_string()),
        "days" => answer.days.map(|days| days.to_string()),
        "start" => Some(answer.start.to_string()),
        "end" => answer.end.map(|end| end.to_string()),
        _ => given.get(key).map(|text| {
            let lines: Vec<String> = text.trim().lines().map(|line| line.replace(char::is_control, " ")).collect();
            lines.join(if is_paragraph(key) { "\n  " } else { " " })
        }),
    };
    let tier = cluster.storage_name(&answer.tier);
    let mut body = format!("Hello,\n\nI would like to request storage on {} ({tier}).\n\n", cluster.name);
    for (key, label) in request.fields.iter() {
        body += &format!("{label}: {}\n", value(key).as_deref().unwrap_or("[fill in]"));
    }
    let first_day = start.map(|_| ("start", "First day"));
    for (key, label) in [("size", "Size"), ("days", "Length in days")].into_iter().chain(first_day) {
        if let Some(value) = value(key).filter(|_| request.fields.get(key).is_none()) {
            body += &format!("{label}: {value}\n");
        }
    }
    let name = value("name").map(|name| format!(": {name}")).unwrap_or_default();
    let mut reminders = Vec::new();
    reminders.extend(request.cc.as_ref().map(|who| format!("Send a copy to {who}.")));
    reminders.extend(request.approval.as_ref().map(|who| format!("It needs the approval of {who}.")));
    Some(Draft {
        to: request.email.as_ref().or(cluster.email.as_ref())?.clone(),
        subject: format!("Storage request for {}{name}", cluster.name),
        body: body + "\nThank you.",
        reminders,
    })
}
