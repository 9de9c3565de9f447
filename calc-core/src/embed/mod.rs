//! What to write in another site's page to embed a calculator there.
//!
//! `base` is always the absolute address of `embed/v1/`, with its last slash. A snippet is a plain link, which
//! every host allows and which `loader.js` turns into a frame.

mod host;

pub use host::Host;

/// What a host's administrator does once.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setup {
    /// A sentence that says where `code` goes.
    pub step: &'static str,
    pub code: String,
}

/// The address of a calculator's or table's own page.
pub fn url(base: &str, cluster: &str, widget: &str, inputs: &[(String, String)]) -> String {
    let mut url = format!("{}{}/{}.html", address(base), component(cluster), component(widget));
    for (index, (name, value)) in inputs.iter().enumerate() {
        url.extend([if index == 0 { "#" } else { "&" }, &component(name), "=", &component(value)]);
    }
    url
}

/// One line of the host's markup. [`Host::place`] says where it goes.
pub fn snippet(
    host: Host,
    base: &str,
    cluster: &str,
    widget: &str,
    title: &str,
    inputs: &[(String, String)],
) -> String {
    let url = url(base, cluster, widget, inputs);
    let title = link_text(title);
    match host {
        Host::MediaWiki => format!("[{url} {title}]"),
        Host::DokuWiki => format!("[[{url}|{title}]]"),
        Host::Confluence => url,
        Host::MkDocs => format!("[{title}]({url})"),
        Host::Sphinx => format!("`{title} <{url}>`__"),
        Host::Html => format!("<p><a href=\"{}\">{}</a></p>", url.replace('&', "&amp;"), title.replace('&', "&amp;")),
    }
}

pub fn setup(host: Host, base: &str) -> Setup {
    let (step, before, after) = match host {
        Host::MediaWiki => ("Add this to the page `MediaWiki:Common.js`.", "mw.loader.load('", "');"),
        Host::DokuWiki => (
            "Add this to the file `conf/userscript.js`, then touch `conf/local.php`.",
            "document.head.appendChild(document.createElement('script')).src = '",
            "';",
        ),
        Host::Confluence => (
            "Cloud needs nothing. On Data Center, add this under Custom HTML, at the end of the HEAD.",
            "<script defer src=\"",
            "\"></script>",
        ),
        Host::MkDocs => ("Add this to `mkdocs.yml`.", "extra_javascript:\n  - ", ""),
        Host::Sphinx => ("Add this to `conf.py`.", "html_js_files = [\"", "\"]"),
        Host::Html => ("Add this to each page's `<head>`.", "<script defer src=\"", "\"></script>"),
    };
    Setup { step, code: format!("{before}{}loader.js{after}", address(base)) }
}

/// Text that no host reads as markup inside a link.
fn link_text(title: &str) -> String {
    let plain = |c| match c {
        '\'' => '’',
        '[' | '{' | '<' => '(',
        ']' | '}' | '>' => ')',
        '\0'..' ' | '|' | '`' | '\\' | '*' | '_' | '~' | ';' => ' ',
        _ => c,
    };
    title.chars().map(plain).collect()
}

fn address(base: &str) -> String {
    percent_encoded(base, b"-._~:/%@+=,[]")
}

fn component(text: &str) -> String {
    percent_encoded(text, b"-._:,")
}

fn percent_encoded(text: &str, kept: &[u8]) -> String {
    let mut encoded = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || kept.contains(&byte) {
            encoded.push(byte.into());
        } else {
            encoded.push_str(&format!("%{byte:02X}"));
        }
    }
    encoded
}

#[cfg(test)]
mod tests {
    use super::*;

    const BASE: &str = "https://example.edu/~hpc/embed/v1/";

    #[test]
    fn inputs_go_in_the_fragment() {
        let inputs = [("time".into(), "1-12:00:00".into()), ("job_name".into(), "a&b é".into())];
        assert_eq!(url(BASE, "c", "su", &inputs), format!("{BASE}c/su.html#time=1-12:00:00&job_name=a%26b%20%C3%A9"));
        assert_eq!(url(BASE, "c", "su", &[]), format!("{BASE}c/su.html"));
    }

    #[test]
    fn no_value_or_title_can_close_a_link() {
        let hostile = "]]|)>`\"''\n<b>{{x}}";
        let markup = |text: &str| text.matches(['[', ']', '|', '<', '>', '`', '\'', '\n', '{']).count();
        for host in Host::ALL {
            let plain = snippet(host, BASE, "c", "su", "t", &[]);
            let attacked = snippet(host, BASE, "c", "su", hostile, &[(hostile.into(), hostile.into())]);
            assert_eq!(markup(&attacked), markup(&plain), "{attacked}");
        }
    }

    #[test]
    fn an_address_cannot_end_the_string_that_holds_it() {
        let code = setup(Host::MediaWiki, "https://example.edu/it's/embed/v1/").code;
        assert_eq!(code, "mw.loader.load('https://example.edu/it%27s/embed/v1/loader.js');");
    }
}
