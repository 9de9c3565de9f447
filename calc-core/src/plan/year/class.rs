//! A class's need against the usual award.

use serde::Serialize;

use super::super::{Resource, Sheet, percent};
use super::work::{self, PricedJob, Unpriced, Work};
use crate::model::{Award, Cluster, System};
use crate::text::counted;
use crate::units::Exact;

/// From best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClassVerdict {
    Usual,
    /// More than the usual award, but no more than is sometimes granted.
    Justify,
    Beyond,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Class {
    pub verdict: ClassVerdict,
    pub headline: String,
    pub students: u64,
    /// The most students that the usual award covers. `None` if they need nothing.
    pub max_students: Option<u64>,
    /// For the whole class.
    pub jobs: Vec<PricedJob>,
    pub resources: Vec<ClassNeed>,
    pub requires: Vec<String>,
    pub working: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ClassNeed {
    pub resource: String,
    pub unit: String,
    pub per_student: Exact,
    pub need: Exact,
    pub award: Exact,
}

/// `work` is one student's.
pub fn class(cluster: &Cluster, award: &Award, students: u64, work: &Work) -> Result<Class, Unpriced> {
    class_on(&cluster.into(), award, students, work)
}

/// As [`class`], with all that the cluster's file says.
pub fn class_on(cluster: &System, award: &Award, students: u64, work: &Work) -> Result<Class, Unpriced> {
    let mut need = work.need(cluster)?;
    let mut working = Vec::new();
    let mut resources = Vec::new();
    for resource in Resource::all(cluster) {
        let (per_student, usual) = (need.total(resource), resource.among(&award.compute, &award.storage));
        let total = per_student * students.into();
        if per_student > Exact::ZERO {
            working.push(format!(
                "{} × {} = {}, against the usual {}.",
                counted(students, "student"),
                resource.show(cluster, per_student),
                resource.phrase(cluster, total),
                resource.show(cluster, usual)
            ));
        }
        let (key, unit) = (resource.key().into(), resource.unit().into());
        resources.push(ClassNeed { resource: key, unit, per_student, need: total, award: usual });
    }
    let within = |times: Exact| resources.iter().all(|each| each.need <= each.award * times);
    let (verdict, headline) = match award.stretch {
        _ if within(Exact::ONE) => (ClassVerdict::Usual, "The usual award is enough"),
        Some(times) if within(times) => (ClassVerdict::Justify, "More than the usual award: it needs a good case"),
        Some(_) => (ClassVerdict::Beyond, "More than a class is likely to be given"),
        None => (ClassVerdict::Beyond, "More than the usual award"),
    };
    if let Some(times) = award.stretch.filter(|_| verdict != ClassVerdict::Usual) {
        working.push(format!("Much more than {times} times the usual award is unlikely to be granted."));
    }
    for job in &mut need.jobs {
        (job.count, job.total) = (job.count.saturating_mul(students), job.total * students.into());
    }
    let needed = resources.iter().filter(|each| each.per_student > Exact::ZERO);
    Ok(Class {
        verdict,
        headline: headline.into(),
        students,
        max_students: needed.map(|each| (each.award / each.per_student).floor()).min(),
        jobs: need.jobs,
        resources,
        requires: award.requires.clone(),
        working,
        warnings: need.warnings,
    })
}

impl Class {
    pub fn by_resource<'a>(&'a self, cluster: &'a Cluster) -> impl Iterator<Item = (Resource<'a>, &'a ClassNeed)> {
        Resource::all(cluster).into_iter().zip(&self.resources).filter(|(_, each)| each.need > Exact::ZERO)
    }

    pub fn sheets(&self, cluster: &Cluster) -> Vec<Sheet> {
        let row = |(resource, each): (Resource, &ClassNeed)| {
            let [student, need, award] =
                [each.per_student, each.need, each.award].map(|all| resource.show(cluster, all));
            let share = if each.award == Exact::ZERO { "–".into() } else { percent(each.need, each.award) };
            vec![resource.name(cluster), student, need, award, share]
        };
        let columns = ["Resource", ">A student", ">The class", ">Usual award", ">Share"];
        let need = Sheet::new("The class's need", &columns, self.by_resource(cluster).map(row));
        [Some(need), work::sheet(cluster, &self.jobs)].into_iter().flatten().filter(|it| !it.rows.is_empty()).collect()
    }
}
