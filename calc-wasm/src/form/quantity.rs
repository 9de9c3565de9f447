use clusterbook_core::text::grouped;
use clusterbook_core::units::{Date, Duration, Exact, Memory, Size, parse_count};

/// What a text field can hold.
pub trait Quantity: Sized {
    /// The `inputmode` that chooses a phone's keyboard, or `date` for a picker.
    const KEYBOARD: &'static str = "text";

    fn read(text: &str) -> Result<Self, String>;

    /// The value in words, shown under the field if it differs from what was typed.
    fn reading(&self) -> String;
}

impl Quantity for u32 {
    const KEYBOARD: &'static str = "numeric";

    fn read(text: &str) -> Result<Self, String> {
        parse_count(text).map_err(|error| error.0)
    }

    fn reading(&self) -> String {
        grouped(self)
    }
}

impl Quantity for u64 {
    const KEYBOARD: &'static str = "numeric";

    fn read(text: &str) -> Result<Self, String> {
        u32::read(text).map(Self::from)
    }

    fn reading(&self) -> String {
        grouped(self)
    }
}

impl Quantity for String {
    fn read(text: &str) -> Result<Self, String> {
        Ok(text.into())
    }

    fn reading(&self) -> String {
        self.clone()
    }
}

macro_rules! units {
    ($($type:ty: $keyboard:literal),*) => {$(
        impl Quantity for $type {
            const KEYBOARD: &'static str = $keyboard;

            fn read(text: &str) -> Result<Self, String> {
                text.parse::<Self>().map_err(|error| error.0)
            }

            fn reading(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

units!(Exact: "decimal", Memory: "text", Size: "text", Duration: "text", Date: "date");
