//! A page's table of contents.

use clusterbook_markdown as md;
use tera::Value;

use super::values::object;

/// The headings down to the fourth level, nested. The page's title is not among them.
pub fn toc(headings: &[md::Heading], options: &md::Options) -> Value {
    let title = headings.iter().position(|heading| heading.level == 1);
    let listed = headings.iter().enumerate().filter(|&(at, heading)| {
        heading.level <= 4 && options.contents_levels.contains(&heading.level) && Some(at) != title
    });
    nested(&listed.map(|(_, heading)| heading).collect::<Vec<_>>())
}

fn nested(mut headings: &[&md::Heading]) -> Value {
    let mut entries = Vec::new();
    while let [heading, rest @ ..] = headings {
        let (children, after) = rest.split_at(rest.iter().take_while(|next| next.level > heading.level).count());
        entries.push(object([
            ("id", heading.id.as_str().into()),
            ("title", heading.text.as_str().into()),
            ("children", nested(children)),
        ]));
        headings = after;
    }
    entries.into()
}
