//! Which Markdown a site writes.

use std::collections::HashMap;
use std::sync::Arc;

/// The rules for lists, headings and the other blocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    CommonMark,
    /// Python-Markdown, which MkDocs uses.
    Python,
}

/// Syntax that a site can turn on. Tables and fences are always on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extension {
    /// `*[HPC]: High-performance computing`
    Abbreviations,
    /// `!!! note`
    Admonitions,
    /// `> [!NOTE]`
    Alerts,
    /// `{ .class #id key=value }`
    AttributeLists,
    /// A bare `https://` address is a link.
    BareLinks,
    /// `/// note | Title`, in Python-Markdown.
    Blocks,
    /// `^^inserted^^` and `x^2^`
    Caret,
    /// `{++added++}` and `{--removed--}`, in Python-Markdown.
    Critic,
    DefinitionLists,
    /// `??? note`
    Details,
    /// `:warning:` and `:material-check:`
    Emoji,
    /// A backslash escapes any punctuation, as in CommonMark.
    EscapeAll,
    Footnotes,
    /// Every line break is kept.
    HardBreaks,
    /// `` `#!python print()` ``
    InlineHighlighting,
    /// `++ctrl+c++`
    Keys,
    /// Python-Markdown takes `:::bash` in the first line of indented code for its language.
    LanguageLines,
    /// `==marked==`
    Mark,
    /// `<div markdown>`
    MarkdownInHtml,
    /// Python-Markdown keeps TeX between `$`, `$$`, `\(` or `\[` for a script to typeset.
    Math,
    /// Python-Markdown takes indented fences, and options after a language.
    NestedFences,
    /// Python-Markdown takes a fence whatever follows its language.
    RelaxedFences,
    /// Python-Markdown needs a space after a heading's `#`.
    SaneHeadings,
    /// Python-Markdown keeps bullets and numbers in separate lists, and a list's first number.
    SaneLists,
    /// Python-Markdown makes ids as if `--` were a dash. The text stays as typed, since it is usually an option.
    SmartDashes,
    /// `(c)` and `-->` are single characters.
    SmartSymbols,
    /// `--8<-- "file"`
    Snippets,
    /// `~~deleted~~`
    Strikethrough,
    /// `H~2~O`
    Subscript,
    /// `=== "Tab"`
    Tabs,
    /// `- [x] done`
    TaskLists,
    /// Python-Markdown nests lists by two spaces.
    TwoSpaceLists,
}

impl Extension {
    #[rustfmt::skip]
    pub const ALL: &[Self] = {
        use Extension::*;
        &[
            Abbreviations, Admonitions, Alerts, AttributeLists, BareLinks, Blocks, Caret, Critic, DefinitionLists,
            Details, Emoji, EscapeAll, Footnotes, HardBreaks, InlineHighlighting, Keys, LanguageLines, Mark,
            MarkdownInHtml, Math, NestedFences, RelaxedFences, SaneHeadings, SaneLists, SmartDashes, SmartSymbols,
            Snippets, Strikethrough, Subscript, Tabs, TaskLists, TwoSpaceLists,
        ]
    };
}

/// How a heading's text becomes its id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slugs {
    /// Python-Markdown's default: accents are dropped, and so is the rest of Unicode.
    Ascii,
    /// The same, keeping the letters of every script.
    Unicode,
    /// `pymdownx.slugs`: each space becomes a separator.
    Pymdownx { lower_case: bool, percent_encode: bool },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Options {
    pub dialect: Dialect,
    extensions: u64,
    pub slugs: Slugs,
    pub slug_separator: String,
    /// How a tab's label becomes its id, if tabs are not just numbered.
    pub tab_slugs: Option<Slugs>,
    /// Whether a tab's id starts with that of the heading above it.
    pub tab_slugs_follow_headings: bool,
    /// The names of `///` blocks that fold.
    pub details_blocks: Vec<String>,
    /// The URL for `[text][id]`, by each id that the site's pages have.
    pub site_anchors: Arc<HashMap<String, String>>,
    /// The level that `#` stands for.
    pub base_heading_level: u8,
    /// The levels of the headings that a table of contents lists.
    pub contents_levels: std::ops::RangeInclusive<u8>,
    /// Snippets added to the end of every page.
    pub appended_snippets: Vec<String>,
    /// Whether a missing snippet is an error and not a warning.
    pub snippets_must_exist: bool,
    /// Whether to remove the indentation of a snippet's section or lines.
    pub dedent_snippets: bool,
    /// Fence languages that a script is meant to draw, such as `mermaid`.
    pub diagram_fences: Vec<String>,
    /// Whether to number the lines of every code block.
    pub line_numbers: bool,
    /// Whether to fill [`Document::prose`](crate::Document::prose).
    pub collect_prose: bool,
}

impl Options {
    /// A dialect with no extension.
    pub fn bare(dialect: Dialect) -> Self {
        Self {
            dialect,
            extensions: 0,
            slugs: if dialect == Dialect::Python { Slugs::Ascii } else { Slugs::Unicode },
            slug_separator: "-".to_owned(),
            tab_slugs: None,
            tab_slugs_follow_headings: false,
            details_blocks: Vec::new(),
            site_anchors: Arc::default(),
            base_heading_level: 1,
            contents_levels: 1..=6,
            appended_snippets: Vec::new(),
            snippets_must_exist: dialect == Dialect::CommonMark,
            dedent_snippets: false,
            diagram_fences: Vec::new(),
            line_numbers: false,
            collect_prose: true,
        }
    }

    pub fn enable(&mut self, extensions: &[Extension]) {
        for &extension in extensions {
            self.extensions |= 1 << extension as u32;
        }
    }

    pub fn has(&self, extension: Extension) -> bool {
        self.extensions & (1 << extension as u32) != 0
    }

    /// Whether Python-Markdown drops a backslash before a character.
    pub(crate) fn can_escape(&self, character: char) -> bool {
        let with = |extension| self.has(extension) || self.has(Extension::EscapeAll);
        match character {
            '\\' | '`' | '*' | '_' | '{' | '}' | '[' | ']' | '(' | ')' | '>' | '#' | '+' | '-' | '.' | '!' | '|' => {
                true
            }
            ' ' => with(Extension::Caret) || with(Extension::Subscript),
            '=' => with(Extension::Mark),
            '^' => with(Extension::Caret),
            '~' => with(Extension::Strikethrough),
            ':' => with(Extension::Emoji),
            '$' => with(Extension::Math),
            '/' => with(Extension::Blocks),
            '"' | '\'' => with(Extension::SmartDashes),
            _ => self.has(Extension::EscapeAll) && character.is_ascii_punctuation(),
        }
    }

    pub(crate) fn is_python(&self) -> bool {
        self.dialect == Dialect::Python
    }
}

impl Default for Options {
    /// CommonMark, with every extension that leaves `$HOME`, `~/a:~/b` and `2^10` as they are typed.
    fn default() -> Self {
        use Extension::*;
        let mut options = Self::bare(Dialect::CommonMark);
        options.enable(&[Abbreviations, Admonitions, Alerts, AttributeLists, BareLinks, DefinitionLists, Details]);
        options.enable(&[Emoji, EscapeAll, Footnotes, InlineHighlighting, Keys, Mark, MarkdownInHtml, Snippets]);
        options.enable(&[Strikethrough, Tabs, TaskLists]);
        options
    }
}
