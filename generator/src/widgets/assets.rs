//! The scripts and styles that calculators share. Each is named after its content, so a cache can keep it for ever.

use std::sync::Arc;

use bytes::Bytes;
use clusterbook_wasm::{Calculator, calculators};

use crate::site::Theme;

pub struct Asset {
    /// From `embed/v1/`.
    pub path: String,
    pub bytes: Bytes,
}

impl Asset {
    pub fn new(stem: &str, extension: &str, bytes: Vec<u8>) -> Self {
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
    /// Runs before the bundles in a page of the site. `frame_script` holds the same.
    pub keeper: Asset,
    bundles: Vec<(&'static str, Asset)>,
}

impl Assets {
    pub fn of(theme: &Theme) -> Arc<Self> {
        theme.derived(Self::new)
    }

    fn new(theme: &Theme) -> Self {
        let read = |path: &str| theme.asset(path).unwrap_or_default().to_vec();
        let frame_styles = [read("css/tokens.css"), include_bytes!("frame.css").into()].concat();
        let keeper = ["(() => {\n", include_str!("keeper.js"), include_str!("prepare.js"), "})();\n"].concat();
        let bundle = |(name, _): &(&'static str, _)| (*name, Asset::new(name, "js", read(&format!("wasm/{name}.js"))));
        Self {
            styles: Asset::new("calculators", "css", theme.joined("calculators/", ".css")),
            frame_styles: Asset::new("frame", "css", frame_styles),
            frame_script: Asset::new("frame", "js", [include_str!("frame.js"), &keeper].concat().into()),
            icon: Asset::new("icon", "svg", read("theme/favicon.svg")),
            keeper: Asset::new("keeper", "js", keeper.into()),
            bundles: calculators::BUNDLES.iter().map(bundle).collect(),
        }
    }

    pub fn bundle(&self, calculator: &Calculator) -> &Asset {
        let wanted = calculators::bundle_of(calculator);
        self.bundles.iter().find(|(name, _)| *name == wanted).map(|(_, asset)| asset).expect("every bundle is listed")
    }

    pub fn all(&self) -> impl Iterator<Item = &Asset> {
        let shared = [&self.styles, &self.frame_styles, &self.frame_script, &self.icon, &self.keeper];
        shared.into_iter().chain(self.bundles.iter().map(|(_, asset)| asset))
    }
}
