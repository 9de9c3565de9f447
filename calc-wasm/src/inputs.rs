//! What the reader has entered, and its form in the fragment of a URL.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// Leaves times and rows readable: `time=1-12:00:00`, `running=5x50x3h,1x96x2h`.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b':').remove(b',');

/// Text for one component of a URL.
pub fn url_encoded(text: &str) -> impl fmt::Display {
    utf8_percent_encode(text, ESCAPED)
}

/// Values by name, as typed and in order. A name with an empty value is a field that was cleared.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Inputs(Vec<(String, String)>);

impl Inputs {
    /// Reads `a=1&b=2`. Anything without `=`, such as a heading's anchor, is no input.
    pub fn parse(fragment: &str) -> Self {
        let decode = |text: &str| percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned();
        let mut inputs = Self::default();
        for (name, value) in fragment.trim_start_matches('#').split('&').filter_map(|pair| pair.split_once('=')) {
            inputs.set(&decode(name), &decode(value));
        }
        inputs
    }

    pub(crate) fn of<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut inputs = Self::default();
        pairs.into_iter().for_each(|(name, value)| inputs.set(name, value));
        inputs
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub fn set(&mut self, name: &str, value: &str) {
        match self.0.iter_mut().find(|(key, _)| key == name) {
            Some((_, slot)) => *slot = value.into(),
            None => self.0.push((name.into(), value.into())),
        }
    }

    /// Lays `other` over these.
    pub fn update(&mut self, other: &Self) {
        other.iter().for_each(|(name, value)| self.set(name, value));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn pairs(&self) -> &[(String, String)] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One calculator's share of a page's fragment. The first on a page has no prefix; others have `su-2.`.
    pub fn under(&self, prefix: &str) -> Self {
        let mut own = Self::default();
        for (name, value) in self.iter() {
            if let Some(name) = own_name(name, prefix) {
                own.set(name, value);
            }
        }
        own
    }

    /// Replaces one calculator's share of a page's fragment.
    pub fn replace_under(&mut self, prefix: &str, own: &Self) {
        self.0.retain(|(name, _)| own_name(name, prefix).is_none());
        own.iter().for_each(|(name, value)| self.set(&format!("{prefix}{name}"), value));
    }
}

fn own_name<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    name.strip_prefix(prefix).filter(|name| !name.contains('.') && *name != "theme")
}

impl fmt::Display for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, (name, value)) in self.iter().enumerate() {
            write!(f, "{}{}={}", if index == 0 { "" } else { "&" }, url_encoded(name), url_encoded(value))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Inputs;

    #[test]
    fn any_text_survives_the_fragment() {
        let mut inputs = Inputs::default();
        inputs.set("job_name", "a&cc=b #+%é\r\n");
        inputs.set("mem", "");
        assert_eq!(Inputs::parse(&format!("#{inputs}")), inputs);
    }

    #[test]
    fn calculators_keep_to_their_own_share_of_a_fragment() {
        let mut page = Inputs::parse("theme=dark&cpus=4&su-2.cpus=8");
        assert_eq!(page.under("").to_string(), "cpus=4");
        assert_eq!(page.under("su-2.").to_string(), "cpus=8");
        page.replace_under("", &Inputs::parse("mem=1G"));
        assert_eq!(page.to_string(), "theme=dark&su-2.cpus=8&mem=1G");
    }
}
