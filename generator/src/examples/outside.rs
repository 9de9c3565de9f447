//! What a Markdown page holds outside its code, where its author may think that it has an effect.

use clusterbook_markdown as md;

use super::Placed;
use super::coverage::{Kind, Outcome, Record};
use crate::diagnostic::Diagnostic;

/// How a call of each function starts. A site's own macro may be named `table`, but hardly with our argument.
const CALLS: [(&str, &str); 3] = [("calculator", "("), ("fact", "(of="), ("table", "(name=")];

/// The calls of template functions in `source`, the file of a page that does not use templates.
pub fn untemplated_calls(source: &str, document: &md::Document) -> Vec<Placed> {
    let call = |(at, braces): (usize, &str)| {
        let rest = source[at + braces.len()..].trim_start_matches(['-', ' ']);
        let is_called = |(name, start): &(&str, &str)| rest.strip_prefix(name).is_some_and(|it| it.starts_with(start));
        let (name, _) = CALLS.into_iter().find(is_called).filter(|_| is_prose(source, document, at))?;
        let message = format!("`{name}(…)` is shown as text, because this page does not use templates");
        let warning = Diagnostic::warning("templates-off", message).hint("put `templates: true` in its front matter");
        Some((warning, md::Span { file: 0, start: at, end: source.len() - rest.len() + name.len() }))
    };
    source.match_indices("{{").filter_map(call).collect()
}

/// The raw `<pre>` elements that hold directives, which a build passes on without reading them.
pub fn raw_blocks(source: &str, document: &md::Document) -> Vec<Record<md::Span>> {
    let block = |(at, tag): (usize, &str)| {
        let inside = source[at + tag.len()..].split("pre>").next()?;
        let place = md::Span { file: 0, start: at, end: at + tag.len() };
        (inside.contains("#SBATCH") && is_prose(source, document, at)).then_some(Record::new(
            Kind::Unknown,
            Outcome::OutsideBlock,
            place,
        ))
    };
    source.match_indices("<pre").filter_map(block).collect()
}

fn is_prose(source: &str, document: &md::Document, at: usize) -> bool {
    let in_blocks = document.code_blocks.iter().flat_map(|block| &block.lines);
    let mut code = in_blocks.chain(document.code_spans.iter().map(|code| &code.span));
    !code.any(|span| span.file == 0 && span.range().contains(&at))
        && source[..at].rfind("<!--") <= source[..at].rfind("-->")
}
