//! Inline syntax that is all in one run of text: keys, emoji, icons, superscripts and bare addresses.

use std::borrow::Cow;

use crate::syntax::attributes::Attributes;
use crate::syntax::content::Token;
use crate::syntax::{Line, near};

/// Where a piece of syntax starts and ends in its text, and its tokens.
pub type Found = (usize, usize, Vec<Token>);

/// `H~2~O` or `x^2^`.
pub fn script(text: Line, at: usize, name: &'static str) -> Option<Found> {
    let mark = char::from(text.text.as_bytes()[at]);
    let rest = &text.text[at + 1..];
    let length = rest.find([mark, ' ', '\n']).filter(|&length| length > 0 && rest[length..].starts_with(mark))?;
    let inside = Token::Text(text.slice(at + 1..at + 1 + length).range());
    Some((at, at + length + 2, vec![Token::open(name, Attributes::default()), inside, Token::Close(name)]))
}

/// An address whose `://`, or whose dot after `www`, is at `at`.
pub fn bare_link(text: Line, at: usize) -> Option<Found> {
    let (schemes, added) =
        if text.text[at..].starts_with('.') { (&["www"][..], "http://") } else { (&["https", "http", "ftp"][..], "") };
    let before = schemes.iter().find_map(|scheme| text.text[..at].strip_suffix(scheme))?;
    let start = (!before.ends_with(|c: char| c.is_alphanumeric() || "/.@-".contains(c))).then_some(before.len())?;
    let rest = near(&text.text[start..]);
    let word = &rest[..rest.find(|c: char| c.is_whitespace() || "<>\"[]{}".contains(c)).unwrap_or(rest.len())];
    let url = word.trim_end_matches(|c| ".,:;!?'".contains(c) || (c == ')' && !word.contains('(')));
    let has_host = url.get(at - start..)?.trim_start_matches([':', '/', '.']).starts_with(char::is_alphanumeric);
    let range = text.slice(start..start + url.len()).range();
    let open =
        Token::Open { name: "a", attributes: Attributes::with("href", format!("{added}{url}")), range: range.clone() };
    has_host.then(|| (start, start + url.len(), vec![open, Token::Text(range), Token::Close("a")]))
}

/// `help@example.org`.
pub fn bare_address(text: Line, at_sign: usize) -> Option<Found> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.' | '+');
    let before = text.text[..at_sign].trim_end_matches(is_part);
    let rest = &text.text[at_sign + 1..];
    let host = rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())].trim_end_matches('.');
    let is_host = host.contains('.') && host.ends_with(char::is_alphabetic) && !rest[host.len()..].starts_with('@');
    let address = text.slice(before.len()..at_sign + 1 + host.len());
    (is_host && before.len() < at_sign && !before.ends_with(['/', '@'])).then(|| {
        let attributes = Attributes::with("href", format!("mailto:{}", address.text));
        let open = Token::Open { name: "a", attributes, range: address.range() };
        (before.len(), at_sign + 1 + host.len(), vec![open, Token::Text(address.range()), Token::Close("a")])
    })
}

/// Text with `(c)`, `-->` and their like as one character.
pub fn symbols(text: &str) -> Cow<'_, str> {
    const SYMBOLS: [(&str, &str); 8] = [
        ("(tm)", "™"),
        ("(c)", "©"),
        ("(r)", "®"),
        ("+/-", "±"),
        ("=/=", "≠"),
        ("<-->", "↔"),
        ("-->", "→"),
        ("<--", "←"),
    ];
    let replace = |text: Cow<'_, str>, (typed, symbol)| text.contains(typed).then(|| text.replace(typed, symbol));
    SYMBOLS.into_iter().fold(text.into(), |text, pair| replace(Cow::Borrowed(&text), pair).map_or(text, Cow::Owned))
}

/// `:warning:` or `:material-check:`.
pub fn shortcode(text: Line, at: usize) -> Option<Found> {
    let rest = &text.text[at + 1..];
    let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-' | '+'))?;
    let name = rest[length..].starts_with(':').then(|| text.slice(at + 1..at + 1 + length))?;
    let token = if is_icon(name.text) { Token::Icon(name.range()) } else { Token::Emoji(emoji(name.text)?.as_str()) };
    Some((at, at + length + 2, vec![token]))
}

/// Whether a name between colons stands for an emoji or an icon.
pub fn is_shortcode(name: &str) -> bool {
    is_icon(name) || emoji(name).is_some()
}

fn is_icon(name: &str) -> bool {
    ["material-", "fontawesome-", "octicons-", "simple-"].iter().any(|set| name.starts_with(set))
}

/// Material knows an emoji by GitHub's name or by one of its own.
fn emoji(name: &str) -> Option<&'static emojis::Emoji> {
    const OWN: &str = "slight_smile=🙂 slight_frown=🙁 upside_down=🙃 nerd=🤓 hugging=🤗 rolling_eyes=🙄 tools=🛠️ \
        desktop=🖥️ map=🗺️ fingers_crossed=🤞 partying_face=🥳 notepad_spiral=🗒️ calendar_spiral=🗓️ timer=⏲️ \
        clock=🕰️ dividers=🗂️ card_box=🗃️ cowboy=🤠 paperclips=🖇️ speech_left=🗨️ person_raising_hand=🙋";
    if let Some(emoji) = emojis::get_by_shortcode(name) {
        return Some(emoji);
    }
    if let Some(country) = name.strip_prefix("flag_") {
        let letter = |byte: u8| char::from_u32(u32::from('🇦') + u32::from(byte.checked_sub(b'a')?));
        return emojis::get(&country.bytes().map(letter).collect::<Option<String>>()?);
    }
    emojis::get(OWN.split(' ').find_map(|entry| entry.strip_prefix(name)?.strip_prefix('='))?)
}

/// `++ctrl+alt+del++` or `++"My key"++`.
pub fn keys(text: Line, at: usize) -> Option<Found> {
    let (names, _) = near(&text.text[at + 2..]).split_once("++")?;
    let mut tokens = vec![Token::open("span", Attributes::with("class", "keys"))];
    for name in names.split('+') {
        if tokens.len() > 1 {
            tokens.extend(element("span", "+".to_owned()));
        }
        let quoted = ['"', '\''].into_iter().find_map(|quote| name.strip_prefix(quote)?.strip_suffix(quote));
        tokens.extend(element("kbd", quoted.map(str::to_owned).or_else(|| key_label(name))?));
    }
    tokens.push(Token::Close("span"));
    Some((at, at + names.len() + 4, tokens))
}

fn element(name: &'static str, text: String) -> [Token; 3] {
    [Token::open(name, Attributes::default()), Token::Literal(text), Token::Close(name)]
}

fn key_label(name: &str) -> Option<String> {
    const LABELS: [(&str, &str); 22] = [
        ("control", "Ctrl"),
        ("command", "Cmd"),
        ("escape", "Esc"),
        ("delete", "Del"),
        ("return", "Enter"),
        ("windows", "Win"),
        ("arrow-up", "Up"),
        ("arrow-down", "Down"),
        ("arrow-left", "Left"),
        ("arrow-right", "Right"),
        ("plus", "+"),
        ("minus", "-"),
        ("equal", "="),
        ("comma", ","),
        ("period", "."),
        ("slash", "/"),
        ("backslash", "\\"),
        ("colon", ":"),
        ("semicolon", ";"),
        ("tilde", "~"),
        ("bracket-left", "["),
        ("bracket-right", "]"),
    ];
    if let Some((_, label)) = LABELS.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)) {
        return Some((*label).to_owned());
    }
    let capitalised = |word: &str| {
        let is_word = word.bytes().all(|byte| byte.is_ascii_alphanumeric());
        word.split_at_checked(1).filter(|_| is_word).map(|(first, rest)| first.to_ascii_uppercase() + rest)
    };
    Some(name.split('-').map(capitalised).collect::<Option<Vec<_>>>()?.join(" "))
}
