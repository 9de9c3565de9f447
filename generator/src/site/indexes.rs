//! The lists of pages that machines read: `sitemap.xml`, and `llms.txt` with each page's Markdown.

use std::sync::Arc;

use clusterbook_markdown as md;

use super::files::Files;
use super::nav::Outline;
use super::render::Rendered;
use crate::paths;
use crate::settings::Settings;

pub fn publish(settings: &Settings, pages: &[Arc<Rendered>], outline: &Outline, files: &mut Files) {
    for rendered in pages {
        files.insert(&rendered.page.path, rendered.markdown.clone());
    }
    for (path, text) in [("llms.txt", Some(llms(settings, pages, outline))), ("sitemap.xml", sitemap(settings, pages))]
    {
        if let Some(text) = text.filter(|_| !files.contains(path)) {
            files.insert(path, text);
        }
    }
}

/// A sitemap holds full addresses, so there is none unless the site knows its host.
fn sitemap(settings: &Settings, pages: &[Arc<Rendered>]) -> Option<String> {
    let mut xml = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n",
    );
    for rendered in pages {
        let url = settings.absolute_url(&paths::encode(&rendered.page.url))?;
        xml.extend(["<url><loc>", &md::escape(&url), "</loc></url>\n"]);
    }
    Some(xml + "</urlset>\n")
}

fn llms(settings: &Settings, pages: &[Arc<Rendered>], outline: &Outline) -> String {
    let mut text = format!("# {}\n", settings.title);
    text.extend(settings.description.iter().map(|description| format!("\n> {description}\n")));
    let mut order: Vec<_> = outline.places.iter().zip(pages).collect();
    order.sort_by_key(|(place, _)| (place.sidebar, place.trail.is_empty(), &place.trail));
    for guide in order.chunk_by(|a, b| a.0.sidebar == b.0.sidebar) {
        let title = &outline.sidebars[guide[0].0.sidebar].title;
        text.extend(["\n## ", if title.is_empty() { "Pages" } else { title }, "\n\n"]);
        for (_, rendered) in guide {
            let path = paths::encode(&rendered.page.path);
            let url = settings.absolute_url(&path).unwrap_or_else(|| path.into_owned());
            text.extend(["- [", &rendered.title.replace('[', "\\[").replace(']', "\\]"), "](", &url, ")"]);
            text.extend(rendered.description.iter().flat_map(|description| [": ", description]));
            text.push('\n');
        }
    }
    text
}
