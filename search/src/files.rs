//! Joins the pages' indexes and cuts the result into files small enough to fetch for one query.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;
use serde_json::json;

use super::page::PageIndex;
use super::push_number;
use super::stemmer::stemmer;
use super::words::STOP_WORDS;

/// A query fetches a file of words for each of its words, and a file of text for each result in view.
const WORDS_FILE_BYTES: usize = 7_000;
const TEXT_FILE_BYTES: usize = 12_000;

/// Every section that holds one word.
struct Term {
    numbers: String,
    last_section: usize,
}

/// The index's files by their path in the site. `language` is a tag such as `en-GB`, and picks the stemmer.
pub fn files(pages: &[&PageIndex], language: &str) -> Vec<(String, String)> {
    let records: Vec<&str> = pages.iter().flat_map(|page| &page.records).map(String::as_str).collect();
    let (terms, texts) = rayon::join(|| merge(pages), || pack(&records, TEXT_FILE_BYTES));
    let entries = entries(&terms, language);
    let shards = pack(&entries, WORDS_FILE_BYTES);
    let spellings = spellings(&terms);

    let mut manifest = json!({
        "sections": records.len(),
        "stopWords": STOP_WORDS,
        "shards": shards.iter().map(|(first, _)| terms[*first].0).collect::<Vec<_>>(),
        "texts": texts.iter().map(|(first, _)| first).collect::<Vec<_>>(),
        "initials": spellings.keys().collect::<String>(),
        "clusters": cluster_runs(pages),
    });

    let mut files = Vec::new();
    for (kind, packed) in [("words", shards), ("text", texts)] {
        files.extend(packed.into_iter().enumerate().map(|(n, (_, file))| (format!("search/{kind}-{n}.json"), file)));
    }
    for (initial, words) in spellings {
        files.push((format!("search/spelling-{}.json", u32::from(initial)), json!(words).to_string()));
    }
    // Readers ask for each file by this version, so that a cache never mixes two builds.
    let hashes: Vec<u64> = files.par_iter().map(hash).collect();
    manifest["version"] = format!("{:x}", hash(&hashes)).into();
    files.push(("search/index.json".to_owned(), manifest.to_string()));
    files
}

fn hash(value: &impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// The site's words, in the order in which JavaScript compares strings.
fn merge<'a>(pages: &[&'a PageIndex]) -> Vec<(&'a str, Term)> {
    let mut terms: HashMap<&str, Term> = HashMap::with_capacity(8192);
    let mut sections_before = 0;
    for page in pages {
        for postings in page.postings() {
            let new = || Term { numbers: String::with_capacity(48), last_section: 0 };
            let term = terms.entry(postings.word).or_insert_with(new);
            push_number(&mut term.numbers, sections_before + postings.first_section - term.last_section);
            term.numbers.push_str(postings.numbers);
            term.last_section = sections_before + postings.last_section;
        }
        sections_before += page.records.len();
    }
    let mut terms: Vec<_> = terms.into_iter().map(|(word, term)| (opening(word), word, term)).collect();
    terms.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| a.1.encode_utf16().cmp(b.1.encode_utf16())));
    terms.into_iter().map(|(_, word, term)| (word, term)).collect()
}

/// A word's first eight UTF-16 units as a number, which settles most comparisons.
fn opening(word: &str) -> u128 {
    word.encode_utf16().chain([0; 8]).take(8).fold(0, |number, unit| number << 16 | u128::from(unit))
}

/// `[word, [others of its stem], [postings]]` for each word. Naming the others spares the browser a stemmer.
fn entries(terms: &[(&str, Term)], language: &str) -> Vec<String> {
    let stemmer = stemmer(language);
    let stem = |word| Some(stemmer.as_ref().filter(|_| is_prose(word))?.stem(word));
    let stems: Vec<Option<Cow<str>>> = terms.par_iter().map(|(word, _)| stem(word)).collect();
    let mut families: HashMap<&str, Vec<&str>> = HashMap::with_capacity(terms.len());
    for ((word, _), stem) in terms.iter().zip(&stems) {
        if let Some(stem) = stem {
            families.entry(stem).or_default().push(word);
        }
    }
    let entry = |((word, term), stem): (&(&str, Term), &Option<Cow<str>>)| {
        // Words hold only letters and digits, so they need no escaping.
        let mut entry = String::with_capacity(term.numbers.len() + 64);
        entry.extend(["[\"", word, "\",["]);
        let others = stem.iter().flat_map(|stem| &families[stem.as_ref()]).filter(|other| *other != word);
        for (position, other) in others.enumerate() {
            entry.extend([if position == 0 { "\"" } else { ",\"" }, other, "\""]);
        }
        entry.extend(["],[", term.numbers.trim_start_matches(','), "]]"]);
        entry
    };
    terms.par_iter().zip(&stems).map(entry).collect()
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

/// Packs JSON values into arrays, each with the position of its first value.
///
/// A file takes `base_size` bytes for up to a megabyte of values. Past that, its size and the number of files both
/// grow with the square root.
fn pack(values: &[impl AsRef<str>], base_size: usize) -> Vec<(usize, String)> {
    let total: usize = values.iter().map(|value| value.as_ref().len()).sum();
    let size = base_size * total.isqrt().max(1000) / 1000;
    let mut files: Vec<(usize, String)> = Vec::new();
    for (position, value) in values.iter().map(AsRef::as_ref).enumerate() {
        match files.last_mut() {
            Some((_, file)) if file.len() + value.len() < size => file.extend([",", value]),
            _ => {
                let mut file = String::with_capacity(size.max(value.len()) + 2);
                file.extend(["[", value]);
                files.push((position, file));
            }
        }
    }
    for (_, file) in &mut files {
        file.push(']');
    }
    files
}

/// The first section of each run of pages that belong to one cluster.
fn cluster_runs<'a>(pages: &[&'a PageIndex]) -> Vec<(usize, &'a str)> {
    let mut section = 0;
    let mut runs = Vec::new();
    for run in pages.chunk_by(|a, b| a.cluster == b.cluster) {
        runs.push((section, run[0].cluster.as_str()));
        section += run.iter().map(|page| page.records.len()).sum::<usize>();
    }
    runs
}
