//! Mermaid, for the pages that have a diagram. A site with none gets none of its files.

use std::io::Read;
use std::sync::LazyLock;

use super::files::Files;
use super::theme::Theme;

/// Draws a page's diagrams.
pub const SCRIPT: &str = "mermaid/draw.js";

static LIBRARY: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let packed = include_bytes!("../../vendor/mermaid/mermaid.tiny.js.gz");
    let mut script = Vec::new();
    flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut script).expect("the vendored file is gzip");
    script
});

pub fn is_used_in(html: &str) -> bool {
    html.contains(" class=\"mermaid\"")
}

/// A site's own `static/mermaid/mermaid.js` wins.
pub fn publish(theme: &Theme, files: &mut Files) {
    files.insert(SCRIPT, theme.asset(SCRIPT).unwrap_or_default().to_vec());
    if !files.contains("mermaid/mermaid.js") {
        files.insert("mermaid/mermaid.js", &LIBRARY[..]);
        files.insert("mermaid/LICENSE.txt", include_str!("../../vendor/mermaid/LICENSE"));
    }
}
