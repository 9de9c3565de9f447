//! Builds the search index that `static/search` reads. `docs/search.md` describes its files.

mod files;
mod page;
mod stemmer;
mod words;

pub use files::files;
pub use page::{Page, PageIndex, Section};

/// Appends `,number` to the inside of a JSON array.
fn push_number(json: &mut String, number: usize) {
    json.push(',');
    match u8::try_from(number) {
        Ok(digit @ 0..10) => json.push(char::from(b'0' + digit)),
        _ => json.push_str(itoa::Buffer::new().format(number)),
    }
}
