//! The pieces that views are made of. Their styles are in `static/calculators/`.

use std::fmt::Display;

use clusterbook_core::units::{Exact, unit_after};

use crate::inputs::url_encoded;
use crate::{Html, Inputs};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Ok,
    Warn,
    Bad,
    Info,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Ok => "cb-ok",
            Self::Warn => "cb-warn",
            Self::Bad => "cb-bad",
            Self::Info => "cb-info",
        }
    }
}

/// A message, with what stands between backticks as code.
pub fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => html!("{}", part),
        _ => html!("<code>{}</code>", part),
    };
    text.split('`').enumerate().map(part).collect()
}

/// The engine's messages are clauses; this starts one with a capital.
pub fn sentence(text: &str) -> String {
    let mut sentence = String::from(text);
    if let Some(first) = sentence.get_mut(..1).filter(|_| !text.starts_with("sbatch")) {
        first.make_ascii_uppercase();
    }
    sentence
}

/// As `sentence`, with a full stop unless it has ended already.
pub fn full_sentence(text: &str) -> String {
    sentence(text) + if text.ends_with(['.', '?', '!', ':']) { "" } else { "." }
}

pub fn paragraph(text: impl AsRef<str>) -> Html {
    html!("<p>{}</p>", prose(text.as_ref()))
}

/// Not an `h3`: a calculator does not know how deep in a page's outline it stands.
pub fn heading(text: impl AsRef<str>) -> Html {
    html!("<p class=cb-heading>{}</p>", text.as_ref())
}

pub fn badge(tone: Tone, text: impl AsRef<str>) -> Html {
    html!("<span class=\"cb-badge {}\">{}</span>", tone.class(), text.as_ref())
}

pub fn banner(tone: Tone, headline: impl AsRef<str>, detail: impl AsRef<str>) -> Html {
    html!(
        "<p class=\"cb-banner {}\"><strong>{}</strong> <span>{}</span></p>",
        tone.class(),
        headline.as_ref(),
        prose(detail.as_ref())
    )
}

/// A list of messages, or nothing if there are none.
pub fn notes(tone: Tone, messages: impl IntoIterator<Item = impl AsRef<str>>) -> Html {
    let items: Html = messages.into_iter().map(|message| note(message.as_ref())).collect();
    if items.is_empty() { items } else { html!("<ul class=\"cb-notes {}\">{}</ul>", tone.class(), items) }
}

fn note(message: &str) -> Html {
    html!("<li>{}</li>", prose(&full_sentence(message)))
}

/// A number that the reader came for.
pub struct Figure {
    label: String,
    value: String,
    unit: String,
    note: String,
}

impl Figure {
    pub fn new(label: impl Into<String>, value: impl Display) -> Self {
        Self { label: label.into(), value: value.to_string(), unit: String::new(), note: String::new() }
    }

    #[must_use]
    pub fn unit(self, unit: impl Into<String>) -> Self {
        Self { unit: unit.into(), ..self }
    }

    #[must_use]
    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }
}

pub fn figures(figures: &[Figure]) -> Html {
    let mut list = Html::default();
    for Figure { label, value, unit, note } in figures {
        let unit = unit_after(value, unit);
        put!(list, "<div><dt>{}</dt><dd><b>{}</b> {}<small> {}</small></dd></div>", label, value, unit, note);
    }
    html!("<dl class=cb-figures>{}</dl>", list)
}

pub struct Bar {
    pub label: String,
    pub value: Exact,
    /// The value in words.
    pub text: String,
    pub strong: bool,
}

/// Bars drawn to the scale of the longest.
pub fn bars(bars: &[Bar]) -> Html {
    let longest = bars.iter().map(|bar| bar.value).max().unwrap_or_default();
    let mut list = Html::default();
    for bar in bars {
        put!(
            list,
            "<li class=\"{}\"><span>{}</span> <svg aria-hidden=true><rect width=\"{}%\" height=\"100%\" rx=\"4\"/></svg>\
             <span>{}</span></li>",
            if bar.strong { "cb-strong" } else { "" },
            bar.label,
            (bar.value / longest * Exact::from(100)).ceil(),
            bar.text
        );
    }
    html!("<ul class=cb-bars>{}</ul>", list)
}

/// A column whose title starts with `>` holds numbers. The first cell of each row is its header.
pub fn table(caption: impl AsRef<str>, columns: &[&str], rows: Vec<Vec<String>>) -> Html {
    let class =
        |column: usize| if columns.get(column).is_some_and(|title| title.starts_with('>')) { "cb-num" } else { "" };
    let title = |column: usize| columns.get(column).map_or("", |title| title.trim_start_matches('>'));
    let mut table = html!("<caption>{}</caption><thead><tr>", caption.as_ref());
    for column in 0..columns.len() {
        put!(table, "<th scope=col class=\"{}\">{}</th>", class(column), title(column));
    }
    put!(table, "</tr></thead><tbody>");
    for row in rows {
        put!(table, "<tr>");
        for (column, cell) in row.iter().enumerate() {
            match column {
                0 => put!(table, "<th scope=row>{}</th>", cell),
                _ => put!(table, "<td class=\"{}\" data-label=\"{}\">{}</td>", class(column), title(column), cell),
            }
        }
        put!(table, "</tr>");
    }
    html!(
        "<div class=cb-scroll tabindex=0 role=group aria-label=\"{}\"><table class=cb-table>{}</tbody></table></div>",
        caption.as_ref(),
        table
    )
}

/// It stays as the reader left it, open or closed, while the answer changes.
pub fn details(summary: impl AsRef<str>, body: Html) -> Html {
    html!("<details class=cb-details><summary>{}</summary>{}</details>", summary.as_ref(), body)
}

/// Text with a button that copies it, or selects it where copying is blocked.
pub fn copyable(label: impl AsRef<str>, text: impl AsRef<str>) -> Html {
    copy_box(label.as_ref(), text.as_ref())
}

fn copy_box(label: &str, text: &str) -> Html {
    let mut code = Html::default();
    for (index, part) in text.split(" --").enumerate() {
        // A line may break between options, but not at the hyphens in one.
        match index {
            0 => put!(code, "{}", part),
            _ if part.contains('\n') => put!(code, " --{}", part),
            _ => put!(code, " <span>--{}</span>", part),
        }
    }
    html!(
        "<div class=cb-copy><span>{0}</span><button type=button class=cb-button data-copy aria-label=\"Copy: {0}\">\
         Copy</button><pre><code>{1}</code></pre></div>",
        label,
        code
    )
}

/// A link that saves `text`. A host's sandbox may block it, so also show the text with `copyable`.
pub fn download(label: &str, file_name: &str, mime: &str, text: impl AsRef<str>) -> Html {
    let text = url_encoded(text.as_ref());
    html!("<a class=cb-button download=\"{}\" href=\"data:{};charset=utf-8,{}\">{}</a>", file_name, mime, text, label)
}

/// A link that opens a draft. A host's sandbox may block it, so also show the text with `copyable`.
pub fn mailto(label: &str, to: &str, cc: &str, subject: impl AsRef<str>, body: impl AsRef<str>) -> Html {
    let address = |address| url_encoded(address).to_string().replace("%40", "@");
    html!(
        "<a class=cb-button target=_blank href=\"mailto:{}?{}subject={}&amp;body={}\">{}</a>",
        address(to),
        if cc.is_empty() { String::new() } else { format!("cc={}&", address(cc)) },
        url_encoded(subject.as_ref()),
        url_encoded(&body.as_ref().replace('\n', "\r\n")),
        label
    )
}

/// A button that changes inputs.
pub fn set_button(label: impl AsRef<str>, changes: &[(&str, &str)]) -> Html {
    let change = Inputs::of(changes.iter().copied());
    html!("<button type=button class=cb-button data-set=\"{}\">{}</button>", change, label.as_ref())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_cannot_add_a_header_to_an_email() {
        let link = super::mailto("Send", "help@example.org", "", "a&cc=b", "one\ntwo");
        assert!(link.as_str().contains("mailto:help@example.org?subject=a%26cc%3Db&amp;body=one%0D%0Atwo\""));
    }
}
