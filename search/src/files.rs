//! Joins the pages' indexes and cuts the result into files small enough to fetch for one query.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;
use serde_json::json;

use super::key::Key;
use super::page::PageIndex;
use super::push_number;
use super::stemmer::stemmer;
use super::words::STOP_WORDS;

/// A query fetches a file of words for each of its words, and a file of text for each result in view.
const WORDS_FILE_BYTES: usize = 7_000;
const TEXT_FILE_BYTES: usize = 12_000;

/// Room for the version at the end of a file.
const VERSION_BYTES: usize = 20;

/// Every section that holds one word.
struct Term {
    numbers: Vec<u8>,
    last_section: u32,
}

/// The index's files by their path in the site. `language` is a tag such as `en-GB`, and picks the stemmer.
pub fn files(pages: &[&PageIndex], language: &str) -> Vec<(String, String)> {
    let records: Vec<&str> = pages.iter().flat_map(|page| &page.records).map(String::as_str).collect();
    let (terms, texts) = rayon::join(|| merge(pages), || texts(&records));
    let (shards, spellings) = rayon::join(|| shards(&terms, language), || spellings(&terms));

    let mut manifest = json!({
        "sections": records.len(),
        "stopWords": STOP_WORDS,
        "shards": shards.iter().map(|(first, _)| terms[*first].0).collect::<Vec<_>>(),
        "texts": texts.iter().map(|(first, _)| first).collect::<Vec<_>>(),
        "initials": spellings.keys().collect::<String>(),
        "clusters": runs(pages, |page| page.cluster.as_str()),
        "boosts": runs(pages, |page| page.boost.unwrap_or(1.0)),
        "names": pages.iter().map(|page| (&page.cluster, &page.cluster_name)).collect::<BTreeMap<_, _>>(),
        "language": language,
    });

    let mut files = Vec::new();
    for (kind, packed) in [("words", shards), ("text", texts)] {
        files.extend(packed.into_iter().enumerate().map(|(n, (_, file))| (format!("search/{kind}-{n}.json"), file)));
    }
    for (initial, words) in spellings {
        files.push((format!("search/spelling-{}.json", u32::from(initial)), json!(words).to_string()));
    }
    // Readers ask for each file by this version and find it at the file's end, so they never mix two builds.
    let hashes: Vec<u64> = files.par_iter().map(hash).collect();
    let version = format!("{:x}", hash(&hashes));
    for (_, array) in &mut files {
        array.pop();
        array.extend([",\"", &version, "\"]"]);
    }
    manifest["version"] = version.into();
    files.push(("search/index.json".to_owned(), manifest.to_string()));
    files
}

fn hash(value: &impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// The site's words, in the order in which JavaScript compares strings.
fn merge<'a>(pages: &[&'a PageIndex]) -> Vec<(&'a str, Term)> {
    let mut terms: HashMap<Key, Term> = HashMap::with_capacity(8192);
    let mut sections_before = 0;
    for page in pages {
        for postings in page.postings() {
            let new = || Term { numbers: Vec::with_capacity(48), last_section: 0 };
            let term = terms.entry(postings.word).or_insert_with(new);
            push_number(&mut term.numbers, sections_before + postings.first_section - term.last_section);
            term.numbers.extend_from_slice(postings.numbers);
            term.last_section = sections_before + postings.last_section;
        }
        sections_before += page.records.len() as u32;
    }
    let mut terms: Vec<_> = terms.into_iter().map(|(Key { word, .. }, term)| (opening(word), word, term)).collect();
    terms.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| a.1.encode_utf16().cmp(b.1.encode_utf16())));
    terms.into_iter().map(|(_, word, term)| (word, term)).collect()
}

/// A word's first eight UTF-16 units as a number, which settles most comparisons.
fn opening(word: &str) -> u128 {
    word.encode_utf16().chain([0; 8]).take(8).fold(0, |number, unit| number << 16 | u128::from(unit))
}

/// `[word, [others of its stem], [postings]]` for each word. Naming the others spares the browser a stemmer.
fn shards(terms: &[(&str, Term)], language: &str) -> Vec<(usize, String)> {
    let stemmer = stemmer(language);
    let stem = |word| Some(stemmer.as_ref().filter(|_| is_prose(word))?.stem(word));
    let stems: Vec<Option<Cow<str>>> = terms.par_iter().map(|(word, _)| stem(word)).collect();
    let mut families: HashMap<&str, Vec<&str>> = HashMap::with_capacity(terms.len());
    for ((word, _), stem) in terms.iter().zip(&stems) {
        if let Some(stem) = stem {
            families.entry(stem).or_default().push(word);
        }
    }
    let opening = |((word, _), stem): (&(&str, Term), &Option<Cow<str>>)| {
        // Words hold only letters and digits, so they need no escaping.
        let mut entry = String::with_capacity(64);
        entry.extend(["[\"", word, "\",["]);
        let others = stem.iter().flat_map(|stem| &families[stem.as_ref()]).filter(|other| *other != word);
        for (position, other) in others.enumerate() {
            entry.extend([if position == 0 { "\"" } else { ",\"" }, other, "\""]);
        }
        entry + "],["
    };
    let openings: Vec<String> = terms.par_iter().zip(&stems).map(opening).collect();
    let entries =
        openings.iter().zip(terms).map(|(opening, (_, term))| [opening.as_bytes(), &term.numbers[1..], b"]]"]);
    pack(&entries.collect::<Vec<_>>(), WORDS_FILE_BYTES)
}

fn texts(records: &[&str]) -> Vec<(usize, String)> {
    pack(&records.iter().map(|record| [record.as_bytes()]).collect::<Vec<_>>(), TEXT_FILE_BYTES)
}

fn is_prose(word: &str) -> bool {
    word.len() >= 3 && word.chars().all(char::is_alphabetic)
}

/// The words that a typing mistake may have meant, by their first letter, the commonest first.
fn spellings<'a>(terms: &[(&'a str, Term)]) -> BTreeMap<char, Vec<&'a str>> {
    let mut prose: Vec<_> = terms.iter().filter(|(word, _)| word.len() >= 4 && is_prose(word)).collect();
    prose.sort_by_cached_key(|(_, term)| Reverse(term.numbers.len()));
    let mut spellings: BTreeMap<char, Vec<&str>> = BTreeMap::new();
    for (word, _) in prose {
        if let Some(initial) = word.chars().next() {
            spellings.entry(initial).or_default().push(word);
        }
    }
    spellings
}

/// Packs JSON values, each given in pieces, into arrays, each with the position of its first value.
///
/// A file takes `base_size` bytes for up to a megabyte of values. Past that, its size and the number of files both
/// grow with the square root.
fn pack<const N: usize>(values: &[[&[u8]; N]], base_size: usize) -> Vec<(usize, String)> {
    let length = |value: &[&[u8]; N]| value.iter().map(|piece| piece.len()).sum::<usize>();
    let size = base_size * values.iter().map(length).sum::<usize>().isqrt().max(1000) / 1000;
    // Each file's values, and its length without the closing bracket.
    let mut plan: Vec<(Range<usize>, usize)> = Vec::new();
    for (position, bytes) in values.iter().map(length).enumerate() {
        match plan.last_mut() {
            Some((held, total)) if *total + bytes < size => (held.end, *total) = (position + 1, *total + 1 + bytes),
            _ => plan.push((position..position + 1, 1 + bytes)),
        }
    }
    let write = |(held, total): (Range<usize>, usize)| {
        let mut file = Vec::with_capacity(total + VERSION_BYTES);
        for value in &values[held.clone()] {
            file.push(if file.is_empty() { b'[' } else { b',' });
            value.iter().for_each(|piece| file.extend_from_slice(piece));
        }
        file.push(b']');
        (held.start, String::from_utf8(file).expect("the pieces are whole characters"))
    };
    plan.into_par_iter().map(write).collect()
}

/// The first section of each run of pages that have the same `value`, and that value.
fn runs<'a, T: PartialEq>(pages: &[&'a PageIndex], value: impl Fn(&'a PageIndex) -> T) -> Vec<(usize, T)> {
    let mut section = 0;
    let mut runs = Vec::new();
    for run in pages.chunk_by(|a, b| value(a) == value(b)) {
        runs.push((section, value(run[0])));
        section += run.iter().map(|page| page.records.len()).sum::<usize>();
    }
    runs
}
