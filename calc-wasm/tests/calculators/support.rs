use clusterbook_core::Cluster;
use clusterbook_wasm::{Context, Html, Inputs, Screen, calculators};

pub const EXAMPLES: [&str; 6] = ["cml", "nexus", "ada", "chip-cpu", "chip-gpu", "zaratan"];

pub fn parse(id: &str, text: &str) -> Cluster {
    let mut cluster: Cluster = toml::from_str(text).unwrap();
    cluster.apply_defaults(id);
    cluster
}

/// A cluster of the example site, or one of the engine's fixtures of other centres' charging.
pub fn cluster(id: &str) -> Cluster {
    let path = match EXAMPLES.contains(&id) {
        true => format!("../content/{id}/cluster.toml"),
        false => format!("../calc-core/tests/fixtures/charging/{id}.toml"),
    };
    parse(id, &std::fs::read_to_string(path).unwrap())
}

pub fn render(name: &str, clusters: &[Cluster], inputs: &Inputs) -> Screen {
    calculators::named(name).unwrap().render(&Context::new(clusters, "2026-01-15".parse().unwrap()), inputs)
}

pub fn show(name: &str, id: &str, fragment: &str) -> Screen {
    render(name, &[cluster(id)], &Inputs::parse(fragment))
}

/// The words of some HTML, with single spaces between its elements.
pub fn words(html: &Html) -> String {
    let pieces = html.as_str().split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    let text = pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&#39;", "'").replace("&amp;", "&")
}

#[track_caller]
pub fn assert_says(screen: &Screen, parts: &[&str]) {
    let text = words(&screen.result);
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}\n{:?}", screen.errors);
    }
}

/// `fragment` after each of the result's buttons has been pressed, one at a time.
pub fn after_each_button(screen: &Screen, fragment: &str) -> Vec<String> {
    let changes = screen.result.as_str().split("data-set=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    changes.map(|change| format!("{fragment}&{}", change.replace("&amp;", "&"))).collect()
}

#[track_caller]
pub fn assert_lacks(screen: &Screen, part: &str) {
    let text = words(&screen.result);
    assert!(!text.contains(part), "did not expect {part:?} in:\n{text}");
}
