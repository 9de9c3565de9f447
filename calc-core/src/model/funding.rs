table! {
    /// How allocations are granted and sold.
    pub struct Funding {
        pub description: Option<String>,
    }
}
