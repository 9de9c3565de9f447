//! The job that a page describes with sbatch's options.

use clusterbook_core::System;
use clusterbook_core::fit::{self, Choice, Interactive};
use clusterbook_core::job::{self, Judgement, Request, Verdict};
use clusterbook_core::sbatch::{self, Program};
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

pub fn role<'a>(cluster: &System, args: &'a Kwargs) -> TeraResult<Option<&'a str>> {
    match args.get::<&str>("role")? {
        Some(role) if cluster.roles.get(role).is_none() => {
            Err(fault(format!("there is no role `{role}`"), name_hint(role, &cluster.roles.names())))
        }
        role => Ok(role),
    }
}

/// The job in the best of the queues that it names, or of all if it names none. That queue may refuse it.
pub fn in_best_queue(cluster: &System, request: &Request, role: Option<&str>, program: Program) -> TeraResult<Request> {
    let as_written = job::complete(cluster, request);
    let names_queue = !request.partitions.is_empty() && (request.qos.is_some() || cluster.qos.is_empty());
    // Trying every queue is slow on a large cluster, and needless where the author has chosen one that works.
    if request.partitions.len() > 1
        || (names_queue && job::decide(cluster, &as_written, role, None).verdict == Verdict::Fits)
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
    let mut named: Vec<Choice> = fit::Fit::on(cluster, request, role).options.into_iter().filter(is_named).collect();
    let is_accepted = |choice: &Choice| {
        choice.usable() && !Interactive::of(cluster, &choice.request, role, program.name()).is_refused()
    };
    let best = named.drain(named.iter().position(is_accepted).unwrap_or(0)..).next();
    match best {
        Some(choice) if !choice.open && request.partitions.is_empty() && request.qos.is_none() => Err(fault(
            format!("the job fits only {}, which is for {}", choice.label, choice.restricted_to.unwrap_or_default()),
            "name that queue in `options`, or give `role`",
        )),
        Some(choice) => Ok(choice.request),
        None => Ok(as_written),
    }
}

pub fn must_fit(cluster: &System, request: &Request, role: Option<&str>, judgement: &Judgement) -> TeraResult<()> {
    if judgement.is_granted() {
        return Ok(());
    }
    let found = fit::Fit::on(cluster, request, role);
    let elsewhere =
        found.options.iter().find(|choice| choice.usable()).map(|choice| format!("it fits {}", choice.label));
    let hint = elsewhere.or_else(|| found.suggestions.into_iter().next().map(|suggestion| suggestion.message));
    let reasons = judgement.reasons.iter().map(ToString::to_string);
    let reasons: Vec<String> = reasons.chain(judgement.cut().map(|cut| cut.to_string())).collect();
    let message = format!("this job does not fit {}. {}", cluster.name, reasons.join(" "));
    Err(hint.map_or_else(|| tera::Error::message(&message), |hint| fault(&message, hint)))
}
