//! HTML in which text stays text.

use std::fmt::{self, Display, Write};

/// Builds `Html` from a literal. Each argument is escaped unless it is `Html` already.
#[macro_export]
macro_rules! html {
    ($($template:tt)*) => {{
        let mut out = $crate::Html::default();
        $crate::put!(out, $($template)*);
        out
    }};
}

/// Appends to an `Html`, as `html!` builds one.
#[macro_export]
macro_rules! put {
    // `concat!` stops the literal from capturing variables, which would pass unescaped.
    ($out:expr, $template:literal $(, $argument:expr)* $(,)?) => {
        $out.push_markup(format_args!(concat!($template) $(, $crate::Escaped(&$argument))*))
    };
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Html(String);

impl Html {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, more: Self) {
        self.0.push_str(&more.0);
    }

    #[doc(hidden)]
    pub fn push_markup(&mut self, markup: fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = self.0.write_fmt(markup);
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut whole = Self::default();
        parts.into_iter().for_each(|part| whole.push(part));
        whole
    }
}

/// What can stand in an element or in a quoted attribute.
pub trait Markup {
    fn write_markup(&self, f: &mut fmt::Formatter) -> fmt::Result;
}

impl Markup for Html {
    fn write_markup(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Markup for &Html {
    fn write_markup(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl<T: Display> Markup for T {
    fn write_markup(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(Escaper(f), "{self}")
    }
}

#[doc(hidden)]
pub struct Escaped<'a>(pub &'a dyn Markup);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.write_markup(f)
    }
}

struct Escaper<'a, 'b>(&'a mut fmt::Formatter<'b>);

impl Write for Escaper<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|character| match character {
            '&' => self.0.write_str("&amp;"),
            '<' => self.0.write_str("&lt;"),
            '>' => self.0.write_str("&gt;"),
            '"' => self.0.write_str("&quot;"),
            '\'' => self.0.write_str("&#39;"),
            _ => self.0.write_char(character),
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_is_escaped_and_html_is_not() {
        let inner = html!("<b>{}</b>", "<img src=x> & \"a\"");
        assert_eq!(html!("<p>{}</p>", inner).as_str(), "<p><b>&lt;img src=x&gt; &amp; &quot;a&quot;</b></p>");
    }
}
