//! The readers. Each is tolerant: it looks for code and for what stands around it, and passes over the rest.

mod directives;
mod export;
mod front_matter;
mod html;
mod line;
mod markdown;
mod markdown_lines;
mod reader;
mod rst;
mod shortcodes;
mod wiki;

use std::sync::Arc;

use clusterbook_markdown as md;

use self::reader::Reader;
use super::events::{Event, Includes, Parsed};
use crate::diagnostic::{Diagnostic, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// With the syntax that MkDocs, MyST, Docusaurus, Hugo and Jekyll add.
    Markdown,
    /// The same, but indented text is not code.
    Mdx,
    Rst,
    MediaWiki,
    DokuWiki,
    MediaWikiExport,
    Html,
    Script,
    /// One of the others, under a name that does not say which.
    Text,
}

impl Format {
    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "md" | "markdown" | "mdown" | "mkd" | "myst" | "qmd" | "rmd" => Self::Markdown,
            "mdx" => Self::Mdx,
            "rst" | "rest" => Self::Rst,
            "wiki" | "mediawiki" | "wikitext" | "mw" => Self::MediaWiki,
            "dokuwiki" | "doku" | "dw" => Self::DokuWiki,
            "html" | "htm" | "xhtml" => Self::Html,
            "sh" | "bash" | "slurm" | "sbatch" | "slrm" | "sl" | "pbs" => Self::Script,
            "txt" => Self::Text,
            _ => return None,
        })
    }

    /// The format that a file's first bytes show.
    pub fn of_head(extension: &str, head: &str) -> Option<Self> {
        let head = head.trim_start_matches('\u{feff}').trim_start();
        let has_directive =
            || head.lines().any(|line| ["#SBATCH", "#PBS ", "#BSUB ", "#$ -"].iter().any(|it| line.starts_with(it)));
        match extension {
            "xml" => head.contains("<mediawiki").then_some(Self::MediaWikiExport),
            _ => (head.starts_with('#') && has_directive() && !head.contains('\0')).then_some(Self::Script),
        }
    }

    /// DokuWiki names its pages `.txt`, and so do some users of the other formats.
    fn of_text(text: &str) -> Self {
        let has = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
        match () {
            () if text.starts_with("#!") || text.starts_with("#SBATCH") => Self::Script,
            () if has(&["<syntaxhighlight", "<source ", "<pre", "'''", "[[Category:", "\n #!/", "\n #SBATCH"])
                && !has(&["<file", "<code ", "======"]) =>
            {
                Self::MediaWiki
            }
            () if has(&["</code>", "</file>"]) => Self::DokuWiki,
            () if has(&["\n.. ", "::\n", "::\r"]) || text.starts_with(".. ") => Self::Rst,
            () if has(&["```"]) => Self::Markdown,
            () => Self::DokuWiki,
        }
    }
}

/// The pages in a file: one, unless it is an export.
pub fn read(format: Format, source: &Arc<Source>, includes: Includes) -> Result<Vec<Parsed>, Diagnostic> {
    let mut reader = Reader::new(source, includes);
    let text = |start| md::Text::new(&source.text, start);
    match format {
        Format::Text => return read(Format::of_text(&source.text), source, includes),
        Format::MediaWikiExport => return export::read(source, includes),
        Format::Script => reader.push(Event::Code(whole_file(&source.text))),
        Format::Rst => {
            reader.parsed.front_matter = front_matter::fields(&source.text);
            rst::read(&mut reader, &line::all(&text(0)));
        }
        Format::MediaWiki => wiki::read(&mut reader, &text(0), wiki::Engine::MediaWiki),
        Format::DokuWiki => wiki::read(&mut reader, &text(0), wiki::Engine::DokuWiki),
        Format::Markdown | Format::Mdx | Format::Html => {
            let body_start;
            (reader.parsed.front_matter, body_start) = front_matter::read(source);
            match format {
                Format::Html => html::read(&mut reader, &text(body_start)),
                Format::Mdx => markdown::read_mdx(&mut reader, &line::all(&text(body_start))),
                _ => markdown::read(&mut reader, &line::all(&text(body_start))),
            }
        }
    }
    Ok(vec![reader.finish()])
}

/// A script keeps its own line ends, since sbatch refuses Windows's.
fn whole_file(script: &str) -> md::CodeBlock {
    let mut block = md::CodeBlock {
        language: String::new(),
        attributes: Vec::new(),
        text: String::new(),
        lines: Vec::new(),
        span: md::Span::default(),
    };
    for line in script.split_terminator('\n') {
        block.lines.push(md::Span { file: 0, start: block.text.len(), end: block.text.len() + line.len() });
        block.text.extend([line, "\n"]);
    }
    block
}
