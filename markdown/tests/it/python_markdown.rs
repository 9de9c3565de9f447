//! The Python dialect against what Python-Markdown made of the same text. `tests/mkdocs/record.py` records that.

use std::path::Path;
use std::sync::LazyLock;

use clusterbook_markdown::{Dialect, Extension::*, Options, Text, plain_text, render};
use regex_lite::{Captures, Regex};

/// The extensions that the recorder turns on for a file.
fn options(file: &str) -> Options {
    let mut options = if file == "bare" { Options::bare(Dialect::Python) } else { crate::material() };
    match file {
        "blocks" => options.enable(&[Blocks]),
        "rare" => options.enable(&[BareLinks, HardBreaks, LanguageLines, SaneHeadings, SaneLists, SmartSymbols]),
        _ => {}
    }
    options
}

/// HTML without the differences that are our theme's: wrappers, highlighting, labels and white space.
pub fn essence(html: &str) -> String {
    static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let rules = [
            (r#"(&#160;)?<a class="(headerlink|footnote-backref)"[^>]*>[^<]*</a>"#, ""),
            (
                r#"(?s)<div class="(?:highlight|codehilite)[^>]*>(<span class="filename">.*?</span>)?(<pre.*?</pre>)</div>"#,
                "$1$2",
            ),
            (r#"(?s)<div [^>]*class="[^"]*highlight[^>]*>(<pre.*?</pre>)</div>"#, "$1"),
            (r#"(?s)<div class="md-typeset__table"[^>]*>(.*?</table>)</div>"#, "$1"),
            (r#"style="text-align: (\w+);""#, r#"class="align-$1""#),
            (r#"<tbody>\s*<tr>(\s*<td></td>)*\s*</tr>\s*</tbody>"#, "<tbody></tbody>"),
            (r#"</?span( class="([a-z0-9]{1,3}( [^"]*)?|caption-prefix)")?>|<p>\s*</p>|\x{fe0f}"#, ""),
            // Python-Markdown leaves a paragraph around an indented block of HTML, which is not valid.
            (r"<p>(<div[^<]*</div>)</p>", "$1"),
            (r"<figcaption>\s*<p>(Figure[^<]*)</p>", "<figcaption>$1"),
            (r#" class="(task-list|key-[^"]*|language-[^"]*|highlight|)""#, ""),
        ];
        rules.into_iter().map(|(pattern, with)| (Regex::new(pattern).unwrap(), with)).collect()
    });
    static PARTS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        let blocks =
            "p|div|li|[uod]l|d[td]|t[rdh]|table|thead|tbody|h\\d|hr|br|pre|blockquote|details|summary|fig\\w+|input";
        [
            r"<(\w+)((?:\s[^>]*)?)>|<[^>]*>|[^<]+",
            r#"\b(id|class|href|src|alt|title|start|for|width|target)="([^"]*)"|\b(checked|open)\b(?:="\w*")?"#,
            &format!(r"\s*(</?(?:{blocks})\b[^>]*>)\s*"),
            r"\s+",
        ]
        .map(|pattern| Regex::new(pattern).unwrap())
    });
    let [part, attribute, block, space] = &*PARTS;
    let html = RULES.iter().fold(html.to_owned(), |html, (rule, with)| rule.replace_all(&html, *with).into_owned());
    let decoded = |text: &str| plain_text(&format!("|{text}|")).replace('<', "&lt;");
    let html = part.replace_all(&html, |found: &Captures| match found.get(1) {
        Some(name) => {
            let attributes = attribute.captures_iter(&found[2]).map(|pair| match pair.get(3) {
                Some(flag) => format!(" {}", flag.as_str()),
                None => format!(" {}={}", &pair[1], decoded(&pair[2]).replace("%20", " ")),
            });
            let mut attributes: Vec<String> = attributes.collect();
            attributes.sort();
            format!("<{}{}>", name.as_str(), attributes.concat())
        }
        None if found[0].starts_with('<') => found[0].to_owned(),
        None => decoded(&found[0]).strip_prefix('|').unwrap().strip_suffix('|').unwrap().to_owned(),
    });
    let html = space.replace_all(&html, " ").replace(" </code></pre>", "</code></pre>");
    block.replace_all(&html, "$1").trim().to_owned()
}

pub fn cases(path: &Path) -> Vec<(String, String)> {
    let text = format!("\n{}", std::fs::read_to_string(path).unwrap());
    let cases = text.split("\n%% ").skip(1).map(|case| case.split_once('\n').unwrap_or((case, "")));
    cases.map(|(title, text)| (title.to_owned(), format!("{text}\n"))).collect()
}

#[test]
fn every_recorded_case_comes_out_as_in_python_markdown() {
    let (mut count, mut differences) = (0, Vec::new());
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap() {
        let path = entry.unwrap().path();
        let Some(file) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".txt") else { continue };
        let (inputs, recorded) = (cases(&path), cases(&path.with_extension("expected")));
        assert_eq!(inputs.len(), recorded.len(), "{file} has cases that are not recorded");
        for ((title, text), (_, html)) in inputs.iter().zip(recorded) {
            let ours = render(&Text::new(text, 0), &options(file), &mut ()).html;
            let (ours, theirs) = (essence(&ours), essence(&html));
            count += 1;
            if ours != theirs {
                differences.push(format!("{file}: {title}\n{text}  theirs: {theirs}\n  ours:   {ours}\n"));
            }
        }
    }
    assert!(count > 100, "only {count} cases were found");
    assert!(differences.is_empty(), "{} of {count} cases differ:\n\n{}", differences.len(), differences.join("\n"));
}
