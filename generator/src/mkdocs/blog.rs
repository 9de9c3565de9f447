//! Material's blog plugin gives a post an address made of its date and title. That address leads to the post here.

use clusterbook_markdown as md;

use crate::disk::Disk;
use crate::paths;
use crate::settings::Settings;
use crate::yaml::{self, Node};

pub fn folder_of_posts(options: &Node) -> String {
    let text = |key, default| options.get(key).and_then(Node::as_str).unwrap_or(default);
    let folder = text("post_dir", "{blog}/posts").replace("{blog}", text("blog_dir", "blog"));
    paths::resolve("", &(folder + "/")).unwrap_or_default()
}

/// The path that the plugin gives each post, with the post's own.
pub fn redirects(disk: &Disk, settings: &Settings, options: &Node, pages: &[String]) -> Vec<(String, String)> {
    let text = |key, default| options.get(key).and_then(Node::as_str).unwrap_or(default);
    let blog = text("blog_dir", "blog");
    let posts = folder_of_posts(options);
    let slugs = md::Slugs::Pymdownx { lower_case: true, percent_encode: false };
    let slug = |title: &str| md::slug(title, slugs, text("post_slugify_separator", "-"));

    let moved = |path: &String| {
        let source = disk.read(&format!("{}/{path}", settings.content_dir)).ok()?;
        let end = source.text.strip_prefix("---")?.find("\n---")? + "---".len();
        let front = yaml::parse(&source, 0..end).ok()?;
        let said = |key| front.get(key).and_then(Node::as_str);
        let date = front.get("date").and_then(|date| date.get("created").unwrap_or(date).as_str())?;
        let date = [("yyyy", date.get(..4)?), ("MM", date.get(5..7)?), ("dd", date.get(8..10)?)]
            .into_iter()
            .fold(text("post_url_date_format", "yyyy/MM/dd").to_owned(), |format, (key, value)| {
                format.replace(key, value)
            });
        let file = paths::markdown_stem(paths::file_name(path))?;
        let headings = || md::render(&md::Text::new(&source.text, end), &settings.markdown, &mut ()).headings;
        let title = said("title").map(str::to_owned).or_else(|| Some(headings().into_iter().next()?.text));
        let own_slug =
            said("slug").map_or_else(|| slug(&title.unwrap_or_else(|| paths::title_from(file))), str::to_owned);
        let category = front.get("categories").and_then(|all| all.items().first()?.as_str()).map(slug);
        let address = [
            ("{date}", &*date),
            ("{slug}", &own_slug),
            ("{file}", file),
            ("{categories}", &category.unwrap_or_default()),
        ]
        .into_iter()
        .fold(text("post_url_format", "{date}/{slug}").to_owned(), |format, (key, value)| format.replace(key, value));
        let old = paths::resolve("", &format!("{blog}/{}.md", address.trim_matches('/')))?;
        (old != *path).then(|| (old, path.clone()))
    };
    pages.iter().filter(|path| path.starts_with(&posts)).filter_map(moved).collect()
}
