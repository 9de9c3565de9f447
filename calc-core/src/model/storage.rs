table! {
    /// A place to keep data.
    pub struct StorageTier {
        pub description: Option<String>,
    }
}
