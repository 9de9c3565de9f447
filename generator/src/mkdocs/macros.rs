//! The macros plugin: Jinja in pages, over the variables in `extra`. Python is not run, and a tag that needs it stays
//! as it was typed.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use clusterbook_markdown as md;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, Error, UndefinedBehavior, Value};
use serde_json::{Map, Value as Json, json};

use super::config::{Config, inside_site, variables};
use super::jinja_limits::{self, Budget};
use super::{Includes, Rewrite};
use crate::diagnostic::Diagnostic;
use crate::paths;
use crate::settings::Settings;
use crate::template_limits::Delimiters;
use crate::yaml::Node;

/// Each kind of tag that fails costs another run.
const MAX_FAILURES: usize = 50;
const MAX_TAG_BYTES: usize = 4096;
/// Printed for an undefined value, so that its tag can be put back.
const UNDEFINED: &str = "\u{fdd3}";
/// The list of tags that stay text.
const AS_TYPED: &str = "__as_typed";
const PAGE: &str = "<page>";

type Looked = Arc<Mutex<Includes>>;

#[derive(Debug, Clone, PartialEq)]
pub struct Macros {
    variables: Value,
    include_folder: String,
    by_default: bool,
    delimiters: Delimiters,
}

impl Macros {
    pub fn new(config: &mut Config, root: &Node, options: &Node, settings: &Settings) -> Self {
        let mut all = settings.extra.clone();
        for item in options.get("include_yaml").map_or(&[][..], Node::items) {
            let (key, file) = item.entries().first().map_or((None, item), |(key, file)| (Some(key), file));
            let Some(path) = file.as_str().and_then(inside_site) else { continue };
            match (config.yaml(&path), key) {
                (Ok(data), Some(key)) => drop(all.insert(key.clone(), data.to_json())),
                (Ok(data), None) => all.extend(variables(&data)),
                (Err(problem), _) => config.warn(file, Diagnostic::warning(problem.code, problem.message)),
            }
        }
        all.insert("extra".to_owned(), settings.extra.clone().into());
        all.insert("config".to_owned(), root.to_json());
        let module = config.text(options, "module_name").unwrap_or_else(|| "main".to_owned());
        if config.disk.has(&module) || config.disk.has(&format!("{module}.py")) || options.get("modules").is_some() {
            config.lacks(options, "defining macros in Python", "a tag that uses one is shown as typed");
        }
        let delimiters =
            [("variable", "{{", "}}"), ("block", "{%", "%}"), ("comment", "{#", "#}")].map(|(kind, start, end)| {
                let mut read = |side, default: &str| {
                    config.text(options, &format!("j2_{kind}_{side}_string")).unwrap_or_else(|| default.to_owned())
                };
                (read("start", start), read("end", end))
            });
        let include_folder = config.text(options, "include_dir").and_then(|folder| inside_site(&folder));
        Self {
            variables: Value::from(Serde(all)),
            include_folder: include_folder.unwrap_or_else(|| settings.content_dir.clone()) + "/",
            by_default: config.flag(options, "render_by_default").unwrap_or(true),
            delimiters,
        }
    }

    /// The tag that holds an offset; only its opening, if nothing closes it.
    fn tag_around(&self, text: &str, at: usize) -> Option<Range<usize>> {
        let reach =
            text.floor_char_boundary(at.saturating_sub(MAX_TAG_BYTES))..text.floor_char_boundary(at + MAX_TAG_BYTES);
        let openings = self.delimiters.iter().filter_map(|(opening, closing)| {
            let start = reach.start + text[reach.start..text.floor_char_boundary(at + opening.len())].rfind(opening)?;
            let inside = start + opening.len();
            Some(
                start
                    ..text
                        .get(inside..reach.end)?
                        .find(closing)
                        .map_or(inside, |length| inside + length + closing.len()),
            )
        });
        openings.max_by_key(|tag| tag.start)
    }

    /// The text with a tag, and each other that calls the same function, as an item of [`AS_TYPED`].
    fn set_aside(&self, text: &md::Text, tag: Range<usize>, kept: &mut Vec<String>) -> md::Text {
        let (source, (opening, closing)) = (text.as_str(), &self.delimiters[0]);
        let call = source[tag.clone()].split_inclusive('(').next().filter(|call| call.starts_with(opening));
        let later = call.into_iter().flat_map(|call| source[tag.end..].match_indices(call));
        let later = later.filter_map(|(at, _)| {
            Some(tag.end + at..tag.end + at + source[tag.end + at..].find(closing)? + closing.len())
        });
        let (mut changed, mut copied) = (md::Text::default(), 0);
        for tag in std::iter::once(tag.clone()).chain(later).take(md::MAX_INCLUDES) {
            if tag.start >= copied {
                changed.push_from(text, copied..tag.start);
                changed
                    .push_generated(&format!("{opening} {AS_TYPED}[{}] {closing}", kept.len()), text.span(tag.clone()));
                kept.push(source[tag.clone()].to_owned());
                copied = tag.end;
            }
        }
        changed.push_from(text, copied..source.len());
        changed
    }
}

impl Rewrite<'_> {
    pub(super) fn expand_macros(
        &mut self,
        macros: &Macros,
        text: md::Text,
        path: &str,
        meta: Map<String, Json>,
    ) -> md::Text {
        let is_wanted = meta.get("render_macros").and_then(Json::as_bool).unwrap_or(macros.by_default);
        if !is_wanted || macros.delimiters.iter().all(|(opening, _)| !text.as_str().contains(opening)) {
            return text;
        }
        let looked = Looked::default();
        let mut environment = self.environment(macros, &looked);
        let url = paths::page_url(path, self.settings.directory_urls);
        let file = json!({"src_path": path, "src_uri": path, "name": paths::markdown_stem(paths::file_name(path))});
        let page = json!({"title": meta.get("title"), "url": url, "file": file, "meta": meta});
        let own = Value::from(Serde(meta));
        environment.add_global("page", Value::from(Serde(page)));
        let context = minijinja::value::merge_maps([macros.variables.clone(), own]);
        let guarded = jinja_limits::guarded(&text, &macros.delimiters)
            .map_err(|refusal| self.report(Diagnostic::error("limit", refusal.message), text.span(refusal.span)));
        let expanded = guarded.ok().and_then(|text| self.run(macros, &mut environment, &context, text));
        self.includes.extend(looked.lock().map(|mut looked| std::mem::take(&mut *looked)).unwrap_or_default());
        expanded.unwrap_or(text)
    }

    fn environment(&self, macros: &Macros, looked: &Looked) -> Environment<'static> {
        let mut environment = Environment::new();
        let [variable, block, comment] = macros.delimiters.clone();
        let mut syntax = SyntaxConfig::builder();
        syntax.variable_delimiters(variable.0, variable.1).block_delimiters(block.0, block.1);
        environment.set_syntax(syntax.comment_delimiters(comment.0, comment.1).build().unwrap_or_default());
        jinja_limits::enforce(&mut environment);
        environment.set_undefined_behavior(UndefinedBehavior::Chainable);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.set_formatter(|output, state, value| match value.is_undefined() {
            true => Ok(output.write_str(UNDEFINED)?),
            false => minijinja::escape_formatter(output, state, value),
        });
        let (disk, folder, looked) = (self.disk.clone(), macros.include_folder.clone(), Arc::clone(looked));
        let delimiters = macros.delimiters.clone();
        environment.set_loader(move |name| {
            let Some(path) = paths::resolve(&folder, name.trim_start_matches('/')) else { return Ok(None) };
            let source = disk.read(&path).ok();
            looked.lock().iter_mut().for_each(|looked| looked.push((path.clone(), source.clone())));
            source.map(|source| jinja_limits::guarded_file(&source.text, &delimiters)).transpose()
        });
        environment
    }

    /// Runs the page, setting aside one failing tag after another. `None` if the page stays as typed.
    fn run(
        &mut self,
        macros: &Macros,
        environment: &mut Environment,
        context: &Value,
        mut text: md::Text,
    ) -> Option<md::Text> {
        let mut kept = Vec::new();
        for _ in 0..MAX_FAILURES {
            environment.add_global(AS_TYPED, Value::from(Serde(&kept)));
            let rendered = environment.template_from_named_str(PAGE, text.as_str()).and_then(|template| {
                // Only a writer can stop output that grows too long, and only the second call tells its origins.
                template.render_captured_to(context.clone(), Budget::default())?;
                template.render_with_spans(context.clone())
            });
            let error = match rendered {
                Ok((output, spans)) => return Some(self.mapped(macros, &text, &output, &spans)),
                Err(error) => error,
            };
            let place = error.range().filter(|_| error.name() == Some(PAGE));
            let tag = place.and_then(|range| macros.tag_around(text.as_str(), range.start));
            let span = text.span(tag.clone().unwrap_or_default());
            if let Some(message) = jinja_limits::exceeded(&error) {
                self.report(Diagnostic::error("limit", message), span);
                return None;
            }
            self.leave_as_typed(&cause(&error), span);
            text = macros.set_aside(&text, tag?, &mut kept);
        }
        None
    }

    /// Jinja's output, with the place in the page that each part came from.
    fn mapped(&mut self, macros: &Macros, text: &md::Text, output: &str, spans: &[minijinja::OutputSpan]) -> md::Text {
        let (source, mut mapped, mut last) = (text.as_str(), md::Text::default(), 0);
        for span in spans {
            let part = &output[span.output_range()];
            // What an included file wrote takes the place of its tag, which follows the page's last output.
            let range = if span.name() == PAGE { span.source_range() } else { last..last };
            last = range.end;
            let tag =
                (part == UNDEFINED && !range.is_empty()).then(|| macros.tag_around(source, range.start)).flatten();
            if source.get(range.clone()) == Some(part) {
                mapped.push_from(text, range);
            } else if let Some(tag) = tag.filter(|tag| !source[tag.clone()].contains(" if ")) {
                let name =
                    source[tag.clone()].split(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty());
                let cause = format!("`{}` has no such value", name.unwrap_or_default());
                self.leave_as_typed(&cause, text.span(tag.clone()));
                mapped.push_from(text, tag);
            } else {
                mapped.push_generated(&part.replace(UNDEFINED, ""), text.span(range));
            }
        }
        mapped.push_generated("\n", text.span(source.len()..source.len()));
        mapped
    }

    fn leave_as_typed(&mut self, cause: &str, span: md::Span) {
        let warning = Diagnostic::unsupported("unsupported-macro", format!("a macro is shown as typed: {cause}"));
        self.left_as_typed.push(warning.at(&self.sources[span.file], span.range()));
    }
}

/// The innermost error, without its place, so that the site reports it once.
fn cause(error: &Error) -> String {
    let inner = std::error::Error::source(error).and_then(|inner| inner.downcast_ref::<Error>());
    inner.map_or_else(|| error.detail().map_or_else(|| error.kind().to_string(), str::to_owned), cause)
}
