//! Quantities as people type them.

use clusterbook_core::units::{Duration, Exact, Memory, parse_count};

#[test]
fn times_are_read_in_slurms_spellings_and_in_words() {
    for (text, minutes) in [
        ("4:00", 4),
        ("90", 90),
        ("2-12", 60 * 60),
        ("3-00:00", 72 * 60),
        ("1:00:01", 61),
        ("12h", 720),
        (" 1.5 days ", 36 * 60),
        ("1 day, 12 hours", 36 * 60),
    ] {
        assert_eq!(text.parse::<Duration>().unwrap().minutes(), minutes, "{text}");
    }
}

#[test]
fn memory_is_always_binary() {
    for (text, mib) in
        [("64G", 65_536), ("64 GB", 65_536), ("64GiB", 65_536), ("1.5 GB", 1536), ("100", 100), ("1025K", 2)]
    {
        assert_eq!(text.parse::<Memory>().unwrap().mib(), mib, "{text}");
    }
    assert_eq!(Memory::from_mib(382_000).whole_gib().to_string(), "373 GiB");
}

#[test]
fn a_decimal_comma_is_refused_as_ambiguous() {
    assert!("1,5 GB".parse::<Memory>().unwrap_err().0.contains("ambiguous"));
    assert_eq!(parse_count("1,500"), Ok(1500));
}

#[test]
fn nonsense_and_overflow_are_errors() {
    for text in ["", "-1", "soon", "1e9", "NaN", "1:00:00:00", "99999999999999999999999 days", "١٢"] {
        assert!(text.parse::<Duration>().is_err(), "{text}");
        assert!(text.parse::<Memory>().is_err(), "{text}");
        assert!(parse_count(text).is_err(), "{text}");
    }
}

#[test]
fn rates_are_exact() {
    let number = |text: &str| text.parse::<Exact>().unwrap();
    assert_eq!(number("0.1") + number("0.2"), number("0.3"));
    assert_eq!(number("48/382") * number("382"), number("48"));
    assert!("1/0".parse::<Exact>().is_err());
}
