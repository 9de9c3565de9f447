//! Sphinx's directives, which reStructuredText and MyST spell differently and mean alike.

use clusterbook_markdown as md;

use super::line::{self, Line};
use super::reader::{Opening, Reader, words_of};
use crate::examples::Outcome;
use crate::lint::events::Event;

/// The endings and languages of files that are likely to be job scripts.
const SCRIPTS: [&str; 9] = ["sh", "bash", "slurm", "sbatch", "slrm", "sl", "job", "batch", "sub"];

/// A directive whose content is not text of the page.
#[derive(Clone, Copy)]
pub enum Leaf {
    Code,
    /// A tab with nothing but code. Its argument is the language, then the label.
    CodeTab,
    IncludedCode,
    IncludedPage,
    Hidden,
}

impl Leaf {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "code" | "code-block" | "sourcecode" | "parsed-literal" | "prompt" | "code-cell" => Self::Code,
            "code-tab" => Self::CodeTab,
            "literalinclude" => Self::IncludedCode,
            "include" => Self::IncludedPage,
            "math" | "toctree" | "mermaid" | "graphviz" => Self::Hidden,
            _ => return None,
        })
    }
}

/// The event that opens any other directive.
pub fn container(name: &str, argument: &str) -> Event {
    match name {
        "tab" | "tab-item" | "group-tab" | "tabbed" => Event::Tab(words_of(argument)),
        // Their argument is a title. That of a note is its first sentence.
        "admonition" | "dropdown" | "collapse" | "card" | "topic" | "details" => Event::Callout(words_of(argument)),
        _ => Event::Callout(String::new()),
    }
}

/// `read_page` reads an included file in the format of the page.
pub fn read(
    reader: &mut Reader,
    leaf: Leaf,
    argument: &str,
    span: md::Span,
    body: &[Line],
    read_page: fn(&mut Reader, &[Line]),
) {
    let (first, rest) = argument.split_once(' ').unwrap_or((argument, ""));
    let mut opening = Opening::at(span, first);
    let (options, content) = options(body);
    let name = |key: &str| if key == "caption" { "title" } else { key }.to_owned();
    opening.attributes.extend(options.into_iter().map(|(key, value)| (name(key), value.trim().to_owned())));
    match leaf {
        Leaf::Hidden => {}
        Leaf::Code => reader.code(opening, content),
        Leaf::CodeTab => {
            reader.push(Event::Tab(words_of(if rest.is_empty() { first } else { rest })));
            reader.code(opening, content);
            reader.push(Event::End);
        }
        Leaf::IncludedPage if opening.get("literal").or(opening.get("code")).is_none() => {
            let read = |reader: &mut Reader, text: &md::Text| {
                let all = line::all(text);
                let lines = selected(&all, &opening);
                read_page(reader, &lines);
                lines.len() == all.len()
            };
            // A name in angle brackets is one of docutils's own files.
            if !argument.starts_with('<') && !reader.include(argument, read) {
                reader.unread(Outcome::MissingFile(argument.to_owned()), span);
            }
        }
        Leaf::IncludedCode | Leaf::IncludedPage => {
            opening.language = opening.get("language").or(opening.get("code")).unwrap_or_default().to_lowercase();
            include_code(reader, argument, opening);
        }
    }
}

/// A directive's options and the content after them. MyST also writes them as YAML between two `---`.
fn options<'a, 'b>(body: &'b [Line<'a>]) -> (Vec<(&'a str, &'a str)>, &'b [Line<'a>]) {
    let is_rule = |line: &Line| line.text.trim() == "---";
    if let Some((first, rest)) = body.split_first()
        && is_rule(first)
        && let Some(end) = rest.iter().position(is_rule)
    {
        return (rest[..end].iter().filter_map(|line| line.text.trim().split_once(':')).collect(), &rest[end + 1..]);
    }
    let options: Vec<_> = body.iter().map_while(|line| line.text.trim().strip_prefix(':')?.split_once(':')).collect();
    let content = &body[options.len()..];
    (options, content)
}

/// Shows a file, or the part of it that the opening's attributes select, as a code block.
pub fn include_code(reader: &mut Reader, target: &str, mut opening: Opening) {
    let (span, ending) = (opening.span, target.rsplit_once('.').map_or("", |(_, ending)| ending));
    let is_script = SCRIPTS.contains(&ending) || SCRIPTS.contains(&opening.language.as_str());
    if opening.language.is_empty() && !is_script && ending != "txt" {
        opening.language = ending.to_lowercase();
    }
    let read = |reader: &mut Reader, text: &md::Text| {
        let all = line::all(text);
        let mut lines = selected(&all, &opening);
        let directives = |lines: &[Line]| lines.iter().filter(|line| line.text.starts_with("#SBATCH")).count();
        let is_one_script = all.iter().filter(|line| line.text.starts_with("#!")).count() == 1;
        let is_whole = lines.len() == all.len();
        // Some of a script's directives are not a whole job, even with its first line.
        if is_one_script && directives(&lines) < directives(&all) {
            lines.retain(|line| !line.text.starts_with("#!"));
        }
        reader.code(opening, &lines);
        is_whole
    };
    if !reader.include(target, read) && is_script {
        reader.unread(Outcome::MissingFile(target.to_owned()), span);
    }
}

fn selected<'a>(mut lines: &[Line<'a>], options: &Opening) -> Vec<Line<'a>> {
    let number = |key| options.get(key)?.parse::<usize>().ok();
    let end = number("end-line").map_or(lines.len(), |end| end.min(lines.len()));
    lines = &lines[number("start-line").unwrap_or(0).min(end)..end];
    let find = |lines: &[Line], key| {
        let text = options.get(key)?.trim_matches('"');
        lines.iter().position(|line| line.text.contains(text))
    };
    lines = &lines[find(lines, "start-after").map(|at| at + 1).or_else(|| find(lines, "start-at")).unwrap_or(0)..];
    lines =
        &lines[..find(lines, "end-at").map(|at| at + 1).or_else(|| find(lines, "end-before")).unwrap_or(lines.len())];
    let Some(list) = options.get("lines") else { return lines.to_vec() };
    let range = |item: &str| {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        first.trim().parse().unwrap_or(1)..=last.trim().parse().unwrap_or(usize::MAX)
    };
    let ranges: Vec<_> = list.split(',').map(range).collect();
    (1..).zip(lines).filter(|(number, _)| ranges.iter().any(|it| it.contains(number))).map(|(_, line)| *line).collect()
}
