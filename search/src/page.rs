//! Indexes one page. Nothing here depends on another page, so `serve` keeps the result until the page changes.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};

use super::push_number;
use super::words::words;

/// The length in words at which a section is neither favoured for being short nor held back for being long.
const TYPICAL_SECTION: f32 = 120.0;

pub struct Page<'a> {
    /// From the site's root.
    pub url: &'a str,
    pub title: &'a str,
    /// The cluster's id and name.
    pub cluster: Option<(&'a str, &'a str)>,
    pub sections: Vec<Section<'a>>,
}

pub struct Section<'a> {
    /// The heading's id and text. The top of a page has none.
    pub heading: Option<(&'a str, &'a str)>,
    pub text: &'a str,
}

#[derive(Debug, Default)]
pub struct PageIndex {
    pub(super) cluster: String,
    /// What a result shows of each section, as JSON.
    pub(super) records: Vec<String>,
    entries: Vec<Entry>,
    /// The text that `entries` point into; one allocation instead of two for each word.
    buffer: String,
}

#[derive(Debug)]
struct Entry {
    word: Range<usize>,
    numbers: Range<usize>,
    sections: (usize, usize),
}

/// Where a page holds one word.
pub(super) struct Postings<'a> {
    pub word: &'a str,
    /// Ready for the index, but for the number of the first section, which depends on the pages before.
    pub numbers: &'a str,
    pub first_section: usize,
    pub last_section: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    PageTitle,
    Heading,
    Text,
}

struct Occurrence {
    section: usize,
    position: usize,
    punctuation: u8,
    place: Place,
    /// The word's next occurrence. Chaining them in one list needs neither a sort nor a list for each word.
    next: Option<usize>,
}

/// A section's length in words.
#[derive(Default)]
struct Size {
    heading: usize,
    text: usize,
}

impl PageIndex {
    pub fn new(page: &Page) -> Self {
        let heading = |section: &Section| section.heading.map_or(page.title, |(_, text)| text).to_lowercase();
        let lowered: Vec<_> =
            page.sections.iter().map(|section| (heading(section), section.text.to_lowercase())).collect();
        // With the cluster's name, "nexus quota" finds a section of that guide which never names it.
        let title = format!("{} {}", page.cluster.map_or("", |(_, name)| name), page.title).to_lowercase();

        let bytes: usize = lowered.iter().map(|(_, text)| text.len()).sum();
        let mut occurrences: Vec<Occurrence> = Vec::with_capacity(bytes / 6);
        // The number of different words grows about as the square root of the text.
        let mut last_seen: HashMap<&str, usize> = HashMap::with_capacity(8 * bytes.isqrt());
        let mut first_seen = Vec::new();
        let mut sizes = Vec::new();
        for (section, (heading, text)) in lowered.iter().enumerate() {
            let mut read = |text, place, start: usize| {
                let mut count = 0;
                for word in words(text) {
                    count += 1;
                    if !word.is_indexed() {
                        continue;
                    }
                    let this = occurrences.len();
                    match last_seen.insert(word.text, this) {
                        Some(last) => occurrences[last].next = Some(this),
                        None => first_seen.push((word.text, this)),
                    }
                    let punctuation = word.lead << 1 | u8::from(word.continues);
                    occurrences.push(Occurrence { section, position: start + count, punctuation, place, next: None });
                }
                count
            };
            read(&title, Place::PageTitle, 0);
            let heading = read(heading, Place::Heading, 0);
            // The gap keeps a phrase from running out of the heading into the text.
            sizes.push(Size { heading, text: read(text, Place::Text, heading + 2) });
        }

        let mut index = Self {
            cluster: page.cluster.map(|(id, _)| id.to_owned()).unwrap_or_default(),
            records: page.sections.iter().map(|section| record(page, section)).collect(),
            entries: Vec::with_capacity(first_seen.len()),
            buffer: String::with_capacity(bytes * 3 / 2),
        };
        let mut chain = Vec::new();
        for (word, first) in first_seen {
            chain.clear();
            chain.extend(std::iter::successors(Some(&occurrences[first]), |at| Some(&occurrences[at.next?])));
            index.add(word, &chain, &sizes);
        }
        index
    }

    fn add(&mut self, word: &str, occurrences: &[&Occurrence], sizes: &[Size]) {
        let buffer = &mut self.buffer;
        let start = buffer.len();
        buffer.push_str(word);
        let mut sections = None;
        for group in occurrences.chunk_by(|a, b| a.section == b.section) {
            let section = group[0].section;
            if let Some((_, last)) = sections {
                push_number(buffer, section - last);
            }
            sections = Some((sections.map_or(section, |(first, _)| first), section));
            push_number(buffer, weight(group, &sizes[section]));
            let placed = group.iter().filter(|occurrence| occurrence.place != Place::PageTitle);
            push_number(buffer, placed.clone().count());
            let mut position = 0;
            for occurrence in placed {
                push_number(buffer, (occurrence.position - position) << 4 | usize::from(occurrence.punctuation));
                position = occurrence.position;
            }
        }
        let middle = start + word.len();
        let sections = sections.unwrap_or_default();
        self.entries.push(Entry { word: start..middle, numbers: middle..buffer.len(), sections });
    }

    pub(super) fn postings(&self) -> impl Iterator<Item = Postings<'_>> {
        self.entries.iter().map(|entry| Postings {
            word: &self.buffer[entry.word.clone()],
            numbers: &self.buffer[entry.numbers.clone()],
            first_section: entry.sections.0,
            last_section: entry.sections.1,
        })
    }
}

/// How much a section is about a word, in tenths: BM25's term frequency, plus bonuses for the heading and the title.
fn weight(occurrences: &[&Occurrence], size: &Size) -> usize {
    let count = |place| occurrences.iter().filter(|occurrence| occurrence.place == place).count() as f32;
    let in_text = count(Place::Text);
    let mut weight = in_text * 2.2 / (in_text + 0.7 + 0.5 * size.text as f32 / TYPICAL_SECTION);
    if count(Place::Heading) > 0.0 {
        // One word of two says more about a section than one of ten.
        weight += 0.6 + 3.6 / (size.heading as f32).sqrt();
    }
    if count(Place::PageTitle) > 0.0 {
        weight += if occurrences[0].section == 0 { 1.6 } else { 0.6 };
    }
    (weight * 10.0).ceil() as usize
}

/// `[url, [cluster, page], heading, text]`
fn record(page: &Page, section: &Section) -> String {
    let mut place: Vec<&str> = page.cluster.iter().map(|&(_, name)| name).collect();
    let (url, heading) = match section.heading {
        Some((id, heading)) => {
            place.push(page.title);
            (format!("{}#{id}", page.url), heading)
        }
        None => (page.url.to_owned(), page.title),
    };
    let record = (url, place, heading, with_single_spaces(section.text));
    let mut json = Vec::with_capacity(section.text.len() + 256);
    serde_json::to_writer(&mut json, &record).expect("strings always serialise");
    String::from_utf8(json).expect("JSON is UTF-8")
}

fn with_single_spaces(text: &str) -> String {
    // Word lengths are too irregular for a branch on each byte, so every byte is written and a spare one overwritten.
    let mut bytes = vec![0; text.len()];
    let (mut length, mut after_space) = (0, true);
    for byte in text.bytes() {
        let is_space = byte <= b' ';
        bytes[length] = byte.max(b' ');
        length += usize::from(!(is_space && after_space));
        after_space = is_space;
    }
    bytes.truncate(length);
    String::from_utf8(bytes).expect("only ASCII bytes were changed")
}
