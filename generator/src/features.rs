//! Joins the guide, the calculators and the example checker to a site's build.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use clusterbook_core::job::Request;
use clusterbook_markdown as md;

use crate::diagnostic::Diagnostic;
use crate::examples::Outline;
use crate::site::{Builder, Features, Files, Functions, Project, Scope};
use crate::{examples, guide, widgets};

/// A builder of the site in `dir`, with every feature.
pub fn builder(dir: &Path) -> Builder {
    Builder::new(dir, &All { jobs: None })
}

/// The whole jobs among the examples of a site's pages that are for the cluster `id`, in a steady order.
pub fn example_jobs(dir: &Path, id: &str) -> Vec<Request> {
    static JOBS: Mutex<Vec<(String, Request)>> = Mutex::new(Vec::new());
    static COLLECTING: All = All { jobs: Some(&JOBS) };
    Builder::new(dir, &COLLECTING).build();
    let all = std::mem::take(&mut *JOBS.lock().unwrap_or_else(PoisonError::into_inner));
    let mut jobs: Vec<Request> = all.into_iter().filter(|(own, _)| own == id).map(|(_, request)| request).collect();
    jobs.sort_by_cached_key(clusterbook_core::sbatch::write::options);
    jobs
}

/// The topic of a page whose first calculator is `script`, and so takes its inputs from a link as they are.
const SCRIPT_PAGE: &str = "calculator:script";

struct All {
    /// Where to keep each example's job with its cluster's id.
    jobs: Option<&'static Mutex<Vec<(String, Request)>>>,
}

impl Features for All {
    fn register(&self, functions: &mut Functions) {
        guide::register(functions);
        widgets::register(functions);
        widgets::software::register(functions);
    }

    fn builtin_pages(&self) -> &[(&str, &str)] {
        &guide::BUILTIN_PAGES
    }

    fn role(&self, page: &str) -> Option<&'static str> {
        let mut calls =
            page.split("{{").skip(1).filter_map(|tag| tag.trim_start_matches(['-', ' ']).strip_prefix("calculator("));
        let arguments = calls.next()?.split(')').next()?.replace([' ', '"', '\''], "");
        (arguments == "name=script").then_some(SCRIPT_PAGE)
    }

    fn code_footer(&self, page: &Scope, outline: &mut Outline, block: &md::CodeBlock) -> Option<String> {
        let checks = &page.settings().check;
        // A page that asks for all clusters is rendered again when any changes, so only one with examples does.
        let may_load_modules = || examples::mentions_modules(block) && examples::has_module_data(page.clusters());
        if !examples::may_hold_examples(checks, outline, block) && !may_load_modules() {
            return None;
        }
        let context = examples::Context {
            checks,
            clusters: page.clusters(),
            is_strict: checks.strict,
            trusts_round_minutes: false,
        };
        let checked = examples::check_block(&context, &page.about(), outline, block);
        report(page, checked.problems);
        page.count_examples(checked.records);
        if let Some(jobs) = self.jobs {
            let found = checked.jobs.iter().map(|shown| (shown.cluster.id.clone(), shown.job.request.clone()));
            jobs.lock().unwrap_or_else(PoisonError::into_inner).extend(found);
        }
        let own = page.own_cluster().map(AsRef::as_ref);
        let embedded =
            |id: &str| clusterbook_core::embed::url(&format!("{}{}", page.root(), widgets::FOLDER), id, "script", &[]);
        examples::badges(&checked.jobs, own, |id| page.link(id, SCRIPT_PAGE).unwrap_or_else(|| embedded(id)))
    }

    fn inspect(&self, page: &Scope, document: &md::Document) {
        let checks = &page.settings().check;
        let has_options = document.code_spans.iter().any(|code| code.text.contains("--"));
        // A site that describes no cluster may not be about Slurm at all.
        if checks.examples && has_options && (page.own_cluster().is_some() || !page.clusters().is_empty()) {
            report(page, examples::check_inline_code(checks, document));
        }
        if let Some(cluster) = page.own_cluster().filter(|_| checks.typed_limits) {
            report(page, examples::check_typed_limits(cluster, document));
        }
        page.count_examples(examples::raw_blocks(page.text(), document));
        if page.lacks_templates() {
            report(page, examples::untemplated_calls(page.text(), document));
        }
    }

    fn files(&self, project: &Project, files: &mut Files, diagnostics: &mut Vec<Diagnostic>) {
        widgets::publish(project, files, diagnostics);
        diagnostics.extend(widgets::software::publish(project, files).err());
    }
}

fn report(page: &Scope, problems: Vec<examples::Placed>) {
    for (diagnostic, span) in problems {
        page.report(diagnostic, span);
    }
}
