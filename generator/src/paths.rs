//! Paths inside a site: separated by `/`, with none at the start, and not percent-encoded.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b'+').remove(b'@');

pub fn encode(path: &str) -> Cow<'_, str> {
    utf8_percent_encode(path, ESCAPED).into()
}

pub fn decode(url: &str) -> Cow<'_, str> {
    percent_decode_str(url).decode_utf8_lossy()
}

/// Whether a URL names a scheme or a host.
pub fn is_external(url: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    url.starts_with("//") || url.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}

/// A link's path, and its query and fragment.
pub fn split_suffix(link: &str) -> (&str, &str) {
    link.split_at(link.find(['?', '#']).unwrap_or(link.len()))
}

/// `a/b/` for both `a/b/c.md` and `a/b/`.
pub fn folder(path: &str) -> &str {
    &path[..path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)]
}

pub fn file_name(path: &str) -> &str {
    &path[folder(path).len()..]
}

/// The path without its extension, if it is a Markdown file's.
pub fn markdown_stem(path: &str) -> Option<&str> {
    let (stem, extension) = path.rsplit_once('.')?;
    ["md", "markdown", "mdown", "mkdn", "mkd"].iter().any(|known| known.eq_ignore_ascii_case(extension)).then_some(stem)
}

pub fn is_stylesheet(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("css"))
}

/// Whether a page stands for its folder.
pub fn is_index(path: &str) -> bool {
    matches!(markdown_stem(file_name(path)), Some("index" | "README"))
}

pub fn page_url(path: &str, directory_urls: bool) -> String {
    let stem = markdown_stem(path).unwrap_or(path);
    match (is_index(path), directory_urls) {
        (true, true) => folder(path).to_owned(),
        (true, false) => format!("{}index.html", folder(path)),
        (false, true) => format!("{stem}/"),
        (false, false) => format!("{stem}.html"),
    }
}

/// The file that a web server gives for a URL.
pub fn file_at(url: &str) -> Cow<'_, str> {
    if file_name(url).is_empty() { format!("{url}index.html").into() } else { url.into() }
}

/// The way from a URL up to the site's root: `./` or `../../`.
pub fn root_from(url: &str) -> String {
    match url.matches('/').count() {
        0 => "./".to_owned(),
        depth => "../".repeat(depth),
    }
}

/// The shortest encoded link from one URL to another.
pub fn relative(from: &str, to: &str) -> String {
    let common = from.bytes().zip(to.bytes()).take_while(|(a, b)| a == b).count();
    let shared = folder(&from[..from.floor_char_boundary(common)]).len();
    let link = "../".repeat(from[shared..].matches('/').count()) + &encode(&to[shared..]);
    if link.is_empty() { "./".to_owned() } else { link }
}

/// Follows `link` from the file or folder `from`. `None` if it climbs out of the site.
pub fn resolve(from: &str, link: &str) -> Option<String> {
    let mut path = if link.starts_with('/') { String::new() } else { folder(from).to_owned() };
    for segment in link.split('/') {
        match segment {
            "" | "." => {}
            ".." => path.truncate(folder(path.strip_suffix('/')?).len()),
            name => path.extend([name, "/"]),
        }
    }
    if !matches!(file_name(link), "" | "." | "..") {
        path.pop();
    }
    Some(path)
}

/// `Getting started` for `getting-started`, as MkDocs titles a file or folder.
pub fn title_from(name: &str) -> String {
    let title = name.replace(['-', '_'], " ");
    let mut letters = title.chars();
    match letters.next() {
        Some(first) if title == title.to_lowercase() => first.to_uppercase().chain(letters).collect(),
        _ => title,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_relative_link_leads_to_its_target(from in "([aéè]{1,2}/){0,3}a?", to in "([aéè :]{1,2}/){0,3}a?") {
            let link = relative(&from, &to);
            prop_assert!(!is_external(&link));
            prop_assert_eq!(resolve(&from, &decode(&link)), Some(to));
        }
    }

    #[test]
    fn a_link_cannot_climb_out_of_the_site() {
        assert_eq!(resolve("a/b.md", "../c.md").as_deref(), Some("c.md"));
        assert_eq!(resolve("a/b.md", "../../a/c.md"), None);
    }
}
