//! The Tera step of a page, with errors at the author's line.

use std::ops::Range;
use std::rc::Rc;

use clusterbook_markdown as md;
use tera::{Context, Value};
use toml::Spanned;

use super::functions;
use super::limits::{self, Guarded};
use super::scope::Scope;
use super::template_error::{self, Fault};
use super::values::object;
use crate::diagnostic::Diagnostic;
use crate::template_limits::Refusal;

/// Each error in a page costs another run of Tera.
const MAX_ERRORS: usize = 25;

/// Expands the templates in the page (`file` 0) or in a file that it includes. `None` if errors leave no text.
pub fn markdown(scope: &Rc<Scope>, text: md::Text, file: usize, options: &md::Options) -> Option<md::Text> {
    if !scope.page.uses_templates(scope.settings()) {
        return Some(text);
    }
    let Some(template) = md::shield(&text, options) else { return Some(text) };
    let theme = &scope.project.theme;
    let mut input = template.as_str().to_owned();
    // Tera stops at the first error. Blanking that expression and running again finds the next.
    for _ in 0..MAX_ERRORS {
        let faults = match run(scope, &input, true) {
            Ok(output) => return Some(template.expanded(&output)),
            Err(faults) => faults,
        };
        let mut can_go_on = !scope.turns.are_spent();
        for fault in faults {
            if fault.template.is_some() {
                scope.report_placed(fault.in_theme(theme.templates()));
                return None;
            }
            let span = template.span(fault.span.clone().unwrap_or_default());
            let span = md::Span { file: file.max(span.file), ..span };
            scope.report(with_syntax_hint(&fault, &input, &theme.function_names), span);
            can_go_on &= fault.span.and_then(|span| blank_expression(&mut input, span)).is_some();
        }
        if !can_go_on {
            break;
        }
    }
    None
}

fn with_syntax_hint(fault: &Fault, input: &str, function_names: &[&str]) -> Diagnostic {
    let diagnostic = fault.diagnostic(function_names);
    if !fault.is_syntax {
        return diagnostic;
    }
    diagnostic.hint(match fault.span.as_ref().and_then(|span| input.get(span.start..)?.chars().next()) {
        Some('\u{a0}') => "this is a no-break space: replace it with an ordinary one",
        Some('“' | '”' | '‘' | '’') => "replace the curly quotes with straight ones: \"",
        _ => "to show braces as typed, put them in backticks or between {% raw %} and {% endraw %}",
    })
}

/// Overwrites the `{{ ... }}` around `span` with an empty expression of the same length.
fn blank_expression(input: &mut String, span: Range<usize>) -> Option<()> {
    let start = input.get(..span.start)?.rfind("{{")?;
    let end = start + input[start..].find("}}")?;
    let width = (end - start).checked_sub("{{''".len()).filter(|_| end >= span.start)?;
    input.replace_range(start..end, &format!("{{{{''{}", " ".repeat(width)));
    Some(())
}

/// Expands a title or description from the front matter.
pub fn text(scope: &Rc<Scope>, text: &Spanned<String>) -> String {
    let has_templates = text.get_ref().contains("{{") || text.get_ref().contains("{%");
    if has_templates && scope.page.uses_templates(scope.settings()) {
        run_front_matter(scope, text.get_ref(), text).unwrap_or_default()
    } else {
        text.get_ref().clone()
    }
}

/// Evaluates the `when` of a shared page.
pub fn condition(scope: &Rc<Scope>, when: &Spanned<String>) -> bool {
    let template = format!("{{% if {} %}}yes{{% endif %}}", when.get_ref());
    run_front_matter(scope, &template, when).is_some_and(|output| !output.is_empty())
}

fn run_front_matter(scope: &Rc<Scope>, template: &str, place: &Spanned<String>) -> Option<String> {
    let theme = &scope.project.theme;
    let report = |faults: Vec<Fault>| {
        for fault in faults {
            scope.report_placed(scope.page.blame(place, fault.diagnostic(&theme.function_names)));
        }
    };
    run(scope, template, false).map_err(report).ok()
}

fn run(scope: &Rc<Scope>, template: &str, escape: bool) -> Result<String, Vec<Fault>> {
    let guarded = Guarded::new(template)
        .map_err(|Refusal { message, span }| vec![Fault { message, span: Some(span), ..Fault::default() }])?;
    let (context, theme) = (context(scope, template), &scope.project.theme);
    let render = |output: &mut _| theme.page_engine().render_str_to(&guarded.text, &context, escape, output);
    functions::on_page(scope, || limits::limited(&scope.turns, render))
        .map_err(|error| template_error::faults(&error, &guarded, theme.templates()))
}

fn context(scope: &Scope, template: &str) -> Context {
    let (project, page) = (&scope.project, &scope.page);
    let own = page.cluster.as_ref().and_then(|id| project.loaded(id));
    let mut context = Context::new();
    context.insert("root", scope.root());
    context.insert_value("cluster", own.map(|own| own.value.clone()).into());
    // Given only to a page that may use it, so that `serve` knows which pages one cluster's file affects.
    if template.contains("clusters") || template.contains("include") {
        scope.reads_all_clusters.set(true);
        let all = project.cluster_files.iter().filter_map(|file| Some(file.loaded.as_ref()?.value.clone()));
        context.insert_value("clusters", all.collect::<Vec<_>>().into());
    }
    let extra = Value::from_serializable(&project.settings.extra);
    context.insert_value("site", object([("title", project.settings.title.as_str().into()), ("extra", extra)]));
    let title = page.front.title.as_ref().map(|title| title.get_ref().as_str());
    let extra = Value::from_serializable(&page.front.extra);
    context.insert_value("page", object([("title", title.into()), ("url", scope.url().into()), ("extra", extra)]));
    context
}
