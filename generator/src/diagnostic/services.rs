//! Diagnostics in the forms that code hosts show beside a change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Diagnostic;
use super::baseline::Identity;

const IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A workflow command of GitHub Actions.
pub fn github(diagnostic: &Diagnostic) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let place = diagnostic.location.as_ref().map(|place| {
        let (line, column) = place.position();
        let file = data(&path(&place.source.name)).replace(':', "%3A").replace(',', "%2C");
        format!("file={file},line={line},col={column},")
    });
    let (level, place) = (if diagnostic.is_error() { "error" } else { "warning" }, place.unwrap_or_default());
    format!("::{level} {place}title={}::{}", diagnostic.code, data(&with_hint(diagnostic)))
}

/// GitLab's Code Quality report. It demands a place, so `settings_file` stands in where there is none.
pub fn gitlab(diagnostics: &[Diagnostic], settings_file: &str) -> Value {
    let issues = diagnostics.iter().zip(fingerprints(diagnostics)).map(|(diagnostic, fingerprint)| {
        let (file, (line, _)) = place(diagnostic, settings_file);
        json!({
            "description": with_hint(diagnostic),
            "check_name": diagnostic.code,
            "fingerprint": fingerprint,
            "severity": if diagnostic.is_error() { "major" } else { "minor" },
            "location": { "path": file, "lines": { "begin": line } },
        })
    });
    issues.collect()
}

/// A SARIF 2.1.0 log. GitHub demands a place here too.
pub fn sarif(diagnostics: &[Diagnostic], settings_file: &str) -> Value {
    let codes: BTreeSet<&str> = diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    let results = diagnostics.iter().zip(fingerprints(diagnostics)).map(|(diagnostic, fingerprint)| {
        let (file, (line, column)) = place(diagnostic, settings_file);
        let scheme = if file.starts_with('/') { "file://" } else { "" };
        json!({
            "ruleId": diagnostic.code,
            "level": diagnostic.severity,
            "message": { "text": with_hint(diagnostic) },
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": format!("{scheme}{}", utf8_percent_encode(&file, IN_URI)) },
                "region": { "startLine": line, "startColumn": column },
            } }],
            "partialFingerprints": { "clusterbook/v1": fingerprint },
        })
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "clusterbook",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": codes.iter().map(|code| json!({ "id": code })).collect::<Vec<_>>(),
            } },
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Vec<_>>(),
        }],
    })
}

fn with_hint(diagnostic: &Diagnostic) -> String {
    diagnostic.hint.iter().fold(diagnostic.message.clone(), |message, hint| format!("{message}\nhelp: {hint}"))
}

fn place(diagnostic: &Diagnostic, otherwise: &str) -> (String, (usize, usize)) {
    let place = diagnostic.location.as_ref();
    place.map_or_else(|| (path(otherwise), (1, 1)), |place| (path(&place.source.name), place.position()))
}

/// The hosts know a file by its path from the checkout, which is where their jobs run.
fn path(name: &str) -> String {
    let inner = std::env::current_dir().ok().and_then(|here| Path::new(name).strip_prefix(here).ok());
    inner.unwrap_or(Path::new(name)).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// One for each diagnostic, which stays the same when its line moves.
fn fingerprints(diagnostics: &[Diagnostic]) -> impl Iterator<Item = String> {
    let checksum = |text: &str| {
        let mut crc = flate2::Crc::new();
        crc.update(text.as_bytes());
        crc.sum()
    };
    let mut seen: BTreeMap<String, usize> = BTreeMap::new();
    diagnostics.iter().map(move |diagnostic| {
        let Identity { file, code, text } = Identity::of(diagnostic, &path);
        let sums = format!("{:08x}{:08x}", checksum(&file), checksum(&format!("{code} {text}")));
        let count = seen.entry(sums.clone()).or_default();
        *count += 1;
        format!("{sums}-{count}")
    })
}
