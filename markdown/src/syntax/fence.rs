//! What follows an opening fence: `bash title="job.sh"`, `{.bash #id}` or `bash {.no-copy}`.

use super::attributes::Attributes;

pub struct Info {
    pub language: String,
    pub attributes: Attributes,
}

impl Info {
    pub fn parse(info: &str) -> Self {
        let (language, rest) = split_language(info);
        let braced = rest.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        let mut attributes = Attributes::parse(braced.unwrap_or(rest));
        let mut language = language.to_lowercase();
        if language.is_empty()
            && let Some(classes) = attributes.take("class")
        {
            let (first, others) = classes.split_once(' ').unwrap_or((&classes, ""));
            language = first.to_lowercase();
            if !others.is_empty() {
                attributes.set("class", others);
            }
        }
        Self { language, attributes }
    }
}

/// Splits the language, which may be empty, from the options.
pub fn split_language(info: &str) -> (&str, &str) {
    let info = info.trim();
    let (word, rest) = info.split_at(info.find([' ', '\t', '{']).unwrap_or(info.len()));
    let is_language = word.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '#' | '.' | '+' | '-'));
    if is_language { (word.strip_prefix('.').unwrap_or(word), rest.trim_start()) } else { ("", info) }
}

/// Splits a line that starts with three or more backticks or tildes into that fence and the rest.
pub fn split_fence(line: &str) -> Option<(&str, &str)> {
    let mark = *line.as_bytes().first().filter(|mark| matches!(mark, b'`' | b'~'))?;
    let length = line.bytes().take_while(|&byte| byte == mark).count();
    (length >= 3).then(|| line.split_at(length))
}
