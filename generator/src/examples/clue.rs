//! Why an example is taken to be for a cluster.

use std::fmt;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Clue {
    Mark,
    ClustersOption,
    Prompt(String),
    Tab(String),
    Caption(String),
    Heading(String),
    FrontMatter,
    PathSetting(String),
    Folder,
    Title(String),
    Path,
    Tags,
    LeadIn,
    Partition(String),
    /// The page names it somewhere, and no described cluster has the example's partition.
    Mention,
    SiteWide,
    OnlyCluster,
    Nothing,
}

impl Clue {
    /// Whether the cluster was taken for lack of any word on it.
    pub fn is_default(&self) -> bool {
        matches!(self, Self::SiteWide | Self::OnlyCluster | Self::Nothing)
    }

    /// Whether it speaks of a whole section or page, in which one example may still be for another cluster.
    pub fn is_broad(&self) -> bool {
        matches!(self, Self::Heading(_) | Self::Title(_) | Self::Path | Self::Tags | Self::SiteWide)
    }
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mark => f.write_str("the block's mark names it"),
            Self::ClustersOption => f.write_str("`--clusters` names it"),
            Self::Prompt(host) => write!(f, "the prompt has the host `{host}`"),
            Self::Tab(label) => write!(f, "the tab is labelled \"{label}\""),
            Self::Caption(text) => write!(f, "the caption is \"{text}\""),
            Self::Heading(text) => write!(f, "the heading is \"{text}\""),
            Self::FrontMatter => f.write_str("the front matter names it"),
            Self::PathSetting(path) => write!(f, "`check.paths` maps `{path}` to it"),
            Self::Folder => f.write_str("the page is in its folder"),
            Self::Title(text) => write!(f, "the page's title is \"{text}\""),
            Self::Path => f.write_str("the page's path names it"),
            Self::Tags => f.write_str("the tags in the front matter name it"),
            Self::LeadIn => f.write_str("the paragraph before the block names it"),
            Self::Partition(name) => write!(f, "no other cluster has the partition `{name}`"),
            Self::Mention => f.write_str("the page mentions it, and no described cluster has the partition"),
            Self::SiteWide => f.write_str("its file governs the whole site"),
            Self::OnlyCluster => f.write_str("it is the site's only cluster"),
            Self::Nothing => f.write_str("nothing in the page names a cluster"),
        }
    }
}
