//! The job that a page describes with sbatch's options.

use clusterbook_core::System;
use clusterbook_core::fit::{self, Choice};
use clusterbook_core::job::{self, Answer, Request, Verdict};
use clusterbook_core::sbatch;
use clusterbook_core::text::name_hint;
use tera::{Kwargs, TeraResult};

use super::fault;

pub fn read(options: &str) -> TeraResult<Request> {
    let words = shlex::split(options).ok_or_else(|| fault("a quote in `options` is never closed", "close it"))?;
    let reading = sbatch::read(None, &words);
    match reading.errors().first() {
        Some(error) => Err(tera::Error::message(&error.message)),
        None => Ok(reading.request),
    }
}

/// The job in the best of the queues that it names, or of all if it names none. That queue may refuse it.
pub fn in_best_queue(cluster: &System, request: &Request, args: &Kwargs) -> TeraResult<Request> {
    let role = args.get::<&str>("role")?;
    if let Some(role) = role.filter(|role| cluster.roles.get(role).is_none()) {
        return Err(fault(format!("there is no role `{role}`"), name_hint(role, &cluster.roles.names())));
    }
    let as_written = job::complete(cluster, request);
    let names_queue = !request.partitions.is_empty() && (request.qos.is_some() || cluster.qos.is_empty());
    // Trying every queue is slow on a large cluster, and needless where the author has chosen one that works.
    if request.partitions.len() > 1
        || (names_queue && job::decide(cluster, &as_written, None, None).verdict == Verdict::Fits)
    {
        return Ok(as_written);
    }
    let key = |name: Option<&String>| name.map(|name| cluster.partition(name).map(|(key, _)| key));
    let is_named = |choice: &Choice| {
        // The command leaves out a name that the centre's rules choose.
        let own_qos = choice.request.qos.as_ref().or(choice.answer.qos.as_ref());
        let same_qos = |qos: &String| own_qos.is_some_and(|own| own.eq_ignore_ascii_case(qos));
        let partition = choice.request.partitions.first().or(choice.answer.partition.as_ref());
        key(request.partitions.first()).is_none_or(|named| Some(named) == key(partition))
            && request.qos.as_ref().is_none_or(same_qos)
    };
    let best = fit::Fit::on(cluster, request, role).options.into_iter().find(is_named);
    match best {
        Some(choice) if !choice.open && request.partitions.is_empty() && request.qos.is_none() => Err(fault(
            format!("the job fits only {}, which is for {}", choice.label, choice.restricted_to.unwrap_or_default()),
            "name that queue in `options`, or give `role`",
        )),
        Some(choice) => Ok(choice.request),
        None => Ok(as_written),
    }
}

pub fn must_fit(cluster: &System, request: &Request, answer: &Answer) -> TeraResult<()> {
    if answer.verdict == Verdict::Fits {
        return Ok(());
    }
    let found = fit::Fit::on(cluster, request, None);
    let elsewhere =
        found.options.iter().find(|choice| choice.usable()).map(|choice| format!("it fits {}", choice.label));
    let hint = elsewhere.or_else(|| found.suggestions.into_iter().next().map(|suggestion| suggestion.message));
    let reasons: Vec<&str> = answer.reasons.iter().map(|reason| reason.message.as_str()).collect();
    let message = format!("this job does not fit {}. {}", cluster.name, reasons.join(" "));
    Err(hint.map_or_else(|| tera::Error::message(&message), |hint| fault(&message, hint)))
}
