use clusterbook_core::Cluster;
use clusterbook_core::units::Date;

/// All that a calculator knows besides its inputs.
pub struct Context<'a> {
    /// Never empty.
    pub clusters: &'a [Cluster],
    pub today: Date,
    /// Starts each element's id, so that several calculators can share a page.
    pub id: &'a str,
    /// The address of `embed/v1/`, for links to other calculators.
    pub base: &'a str,
}

impl<'a> Context<'a> {
    pub fn new(clusters: &'a [Cluster], today: Date) -> Self {
        Self { clusters, today, id: "calculator", base: "" }
    }

    pub fn cluster(&self) -> &'a Cluster {
        &self.clusters[0]
    }
}
