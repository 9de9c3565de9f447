/// The software that runs the site in which a calculator is embedded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Host {
    MediaWiki,
    Confluence,
    DokuWiki,
    MkDocs,
    Sphinx,
    Html,
}

impl Host {
    pub const ALL: [Self; 6] =
        [Self::MediaWiki, Self::Confluence, Self::DokuWiki, Self::MkDocs, Self::Sphinx, Self::Html];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|host| host.name() == name)
    }

    /// As typed after `--for`.
    pub fn name(self) -> &'static str {
        match self {
            Self::MediaWiki => "mediawiki",
            Self::Confluence => "confluence",
            Self::DokuWiki => "dokuwiki",
            Self::MkDocs => "mkdocs",
            Self::Sphinx => "sphinx",
            Self::Html => "html",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::MediaWiki => "MediaWiki",
            Self::Confluence => "Confluence",
            Self::DokuWiki => "DokuWiki",
            Self::MkDocs => "MkDocs",
            Self::Sphinx => "Sphinx",
            Self::Html => "HTML",
        }
    }

    /// A sentence that says where a snippet goes.
    pub fn place(self) -> &'static str {
        match self {
            Self::Confluence => "Give this to the iFrame macro (Cloud), or link to it in a paragraph of its own.",
            _ => "Put this in the page, as a paragraph of its own.",
        }
    }
}
