//! The scripts and styles that calculators share. Each is named after its content, so a cache can keep it for ever.

use std::sync::Mutex;

use bytes::Bytes;
use clusterbook_wasm::{Calculator, calculators};

use super::publish::Folder;
use crate::site::Theme;

pub struct Asset {
    /// From `embed/v1/`.
    pub path: String,
    pub bytes: Bytes,
}

impl Asset {
    fn new(stem: &str, extension: &str, bytes: Vec<u8>) -> Self {
        let mut checksum = flate2::Crc::new();
        checksum.update(&bytes);
        Self { path: format!("assets/{stem}.{:08x}.{extension}", checksum.sum()), bytes: bytes.into() }
    }
}

pub struct Assets {
    pub styles: Asset,
    /// With these three, a page under `embed/v1/` needs nothing outside that folder.
    pub frame_styles: Asset,
    pub frame_script: Asset,
    pub icon: Asset,
    core: Asset,
    extra: Asset,
    /// What the last build with this theme wrote.
    pub(super) published: Mutex<Vec<Folder>>,
}

impl Assets {
    pub fn new(theme: &Theme) -> Self {
        let read = |path: &str| theme.asset(path).unwrap_or_default().to_vec();
        let frame_styles = [read("css/tokens.css"), include_bytes!("frame.css").into()].concat();
        Self {
            styles: Asset::new("calculators", "css", theme.joined("calculators/", ".css")),
            frame_styles: Asset::new("frame", "css", frame_styles),
            frame_script: Asset::new("frame", "js", include_bytes!("frame.js").into()),
            icon: Asset::new("icon", "svg", read("theme/favicon.svg")),
            core: Asset::new("core", "js", read("wasm/core.js")),
            extra: Asset::new("extra", "js", read("wasm/extra.js")),
            published: Mutex::default(),
        }
    }

    pub fn bundle(&self, calculator: &Calculator) -> &Asset {
        if calculators::bundle_of(calculator) == "core" { &self.core } else { &self.extra }
    }

    pub fn all(&self) -> [&Asset; 6] {
        [&self.styles, &self.frame_styles, &self.frame_script, &self.icon, &self.core, &self.extra]
    }
}
