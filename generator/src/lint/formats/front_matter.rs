//! The keys at the top of a page. They are another generator's, so a mistake in them is not ours to report.

use std::sync::Arc;

use crate::diagnostic::Source;
use crate::examples::front_matter_texts;
use crate::yaml;

/// The texts of YAML or TOML front matter, and where the page starts after it.
pub fn read(source: &Arc<Source>) -> (Vec<(String, String)>, usize) {
    let read = || {
        let mut lines = source.text.split_inclusive('\n');
        let opening = lines.next().filter(|line| matches!(line.trim_end(), "---" | "+++"))?;
        let (mut end, mut closing) = (opening.len(), None);
        for line in lines {
            if line.trim_end() == opening.trim_end() {
                closing = Some(line);
                break;
            }
            end += line.len();
        }
        let (inside, body_start) = (opening.len()..end, end + closing?.len());
        let keys = match opening.starts_with('+') {
            true => serde_json::to_value(source.text[inside].parse::<toml::Table>().ok()?).ok()?,
            false => yaml::parse(source, inside).ok()?.to_json(),
        };
        Some((front_matter_texts(keys.as_object()?), body_start))
    };
    read().unwrap_or_default()
}

/// The field list that starts a page of reStructuredText: `:cluster: alpha`.
pub fn fields(text: &str) -> Vec<(String, String)> {
    let fields = text.trim_start().lines().map_while(|line| line.strip_prefix(':')?.split_once(':'));
    fields.map(|(key, value)| (key.to_lowercase(), value.trim().to_owned())).collect()
}
