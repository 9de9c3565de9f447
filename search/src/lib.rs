//! Builds the search index that `static/search` reads. `docs/search.md` describes its files.

mod files;
mod key;
mod page;
mod stemmer;
mod words;

pub use files::files;
pub use page::{Page, PageIndex, Section};

/// Appends `,number` to the inside of a JSON array.
#[inline]
fn push_number(json: &mut Vec<u8>, number: u32) {
    if number >= 10_000 {
        json.push(b',');
        return json.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
    // Lengths vary too much for a branch on each, so four digits are written and the leading zeros shifted out.
    let digits = u32::from_le_bytes([number / 1000, number / 100 % 10, number / 10 % 10, number % 10].map(|d| d as u8));
    let zeros = (digits.trailing_zeros() / 8).min(3);
    let text = u64::from((digits | u32::from_le_bytes(*b"0000")) >> (8 * zeros)) << 8 | u64::from(b',');
    let end = json.len() + 5 - zeros as usize;
    json.extend_from_slice(&text.to_le_bytes());
    json.truncate(end);
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_written_in_decimal() {
        for number in (0..10_100).chain([u32::MAX]) {
            let mut json = b"7".to_vec();
            super::push_number(&mut json, number);
            assert_eq!(json, format!("7,{number}").as_bytes());
        }
    }
}
