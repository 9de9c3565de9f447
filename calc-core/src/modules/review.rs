//! Takes a script's commands through a session.

use super::commands::{self, Action};
use super::outcome::{Doubt, Fault, Load, Outcome, Skip};
use super::session::Session;
use crate::model::{Modules, System};
use crate::report::{Outlook, Report};
use crate::text::counted;

/// What is known of the shell before the first line. A line that starts with `#!` starts anew, at login.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Start {
    Login,
    /// Earlier lines may have loaded any module.
    Fragment,
    /// Earlier lines have made it impossible to tell.
    Lost(Skip),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    pub loads: Vec<Load>,
    /// Why nothing could be told of a line that followed the last.
    pub lost: Option<Skip>,
}

/// The loads of a whole job script. There are none on a cluster without module data.
pub fn review(cluster: &System, script: &str) -> Review {
    let review = |modules| follow(modules, script, Start::Login, &mut |_| Some(0));
    cluster.modules.as_deref().map(review).unwrap_or_default()
}

/// `typed_from` gives the length of a line's prompt, or `None` for a line of output.
pub fn follow(
    modules: &Modules,
    text: &str,
    start: Start,
    typed_from: &mut dyn FnMut(&str) -> Option<usize>,
) -> Review {
    let mut session = Session::at_login(modules);
    if start != Start::Login {
        session.follow_other_lines();
    }
    if let Start::Lost(skip) = start {
        session.lost = Some(skip);
    }
    let (mut loads, mut branches) = (Vec::new(), 0_usize);
    for action in commands::read(text, typed_from) {
        let mut note = |span, mut outcome| {
            if let Outcome::Fails(Fault { doubt: doubt @ None, .. }) = &mut outcome {
                *doubt = (branches > 0).then_some(Doubt::Branch);
            }
            loads.push(Load { span, outcome });
        };
        match action {
            Action::Load { word, is_guarded } => match session.load(&word.text) {
                Outcome::Fails(_) if is_guarded => note(word.span, Outcome::Skipped(Skip::Guarded)),
                outcome => note(word.span, outcome),
            },
            Action::Unload(word) => session.unload(&word.text),
            Action::Swap { old, new } => {
                let namesake = modules.split(&new.text).map(|(name, _)| (name, &new.span));
                let old = old.as_ref().map(|old| (old.text.as_str(), &old.span)).or(namesake);
                if let Some((fault, span)) = old.and_then(|(name, span)| Some((session.swap_out(name)?, span))) {
                    note(span.clone(), Outcome::Fails(fault));
                }
                note(new.span, session.load(&new.text));
            }
            Action::Purge { is_forced } => session.purge(is_forced),
            Action::Reset => {
                session.purge(true);
                session.log_in();
                // The site's defaults are loaded, whether or not it has declared them.
                if modules.login.is_none() {
                    session.follow_other_lines();
                }
            }
            Action::Lose(skip) => session.lost = session.lost.take().filter(Skip::changes_path).or(Some(skip)),
            // A script that another one writes and submits inherits its modules.
            Action::NewScript if session.is_forked => session.follow_other_lines(),
            Action::NewScript => (session, branches) = (Session::at_login(modules), 0),
            Action::Fork => session.is_forked = true,
            Action::EnterBranch => branches += 1,
            Action::LeaveBranch => branches = branches.saturating_sub(1),
        }
    }
    Review { loads, lost: session.lost }
}

impl Review {
    pub fn faults(&self) -> impl Iterator<Item = (&Load, &Fault)> {
        self.loads.iter().filter_map(|load| Some((load, load.fault()?)))
    }

    /// Whether some load is certain to fail.
    pub fn fails(&self) -> bool {
        self.faults().any(|(_, fault)| fault.doubt.is_none())
    }

    /// Makes the report of a script say that a module fails, or was not checked.
    pub fn amend(&self, report: &mut Report) {
        if self.fails() && report.outlook < Outlook::Bad {
            (report.outlook, report.headline) = (Outlook::Bad, "Slurm takes it, but a module does not load".into());
        } else if self.faults().next().is_some() {
            report.outlook = report.outlook.max(Outlook::Doubtful);
            report.headline += "; check its modules";
        }
        let skips: Vec<&Skip> = self.loads.iter().filter_map(Load::skip).collect();
        let sentence = |alike: &[&Skip]| format!("{}: {}", counted(alike.len() as u64, "module load"), alike[0]);
        report.unchecked.extend(skips.chunk_by(|a, b| a == b).map(sentence));
    }
}
