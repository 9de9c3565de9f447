//! Values as templates see them.

use tera::value::Key;
use tera::{Map, Value};

use crate::paths;

pub fn object<const N: usize>(fields: [(&'static str, Value); N]) -> Value {
    fields.into_iter().map(|(key, value)| (Key::Str(key), value)).collect::<Map>().into()
}

pub fn href(root: &str, url: &str) -> String {
    if paths::is_external(url) || url.starts_with('/') { url.to_owned() } else { format!("{root}{url}") }
}
