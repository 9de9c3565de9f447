//! Indexes one page. Nothing here depends on another page, so `serve` keeps the result until the page changes.

use foldhash::{HashMap, HashMapExt};

use super::key::Key;
use super::push_number;
use super::words::{LONGEST, each_word, is_stop_word};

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
    pub(super) cluster_name: String,
    pub(super) boost: Option<f64>,
    /// What a result shows of each section, as JSON.
    pub(super) records: Vec<String>,
    entries: Vec<Entry>,
    /// The entries' words end to end, and their numbers likewise: two allocations instead of two for each word.
    words: String,
    numbers: Vec<u8>,
}

#[derive(Debug)]
struct Entry {
    word_end: u32,
    numbers_end: u32,
    first_section: u32,
    last_section: u32,
}

/// Where a page holds one word.
pub(super) struct Postings<'a> {
    pub word: Key<'a>,
    /// Ready for the index, but for the number of the first section, which depends on the pages before.
    pub numbers: &'a [u8],
    pub first_section: u32,
    pub last_section: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    PageTitle,
    Heading,
    #[default]
    Text,
}

#[derive(Clone, Copy, Default)]
struct Occurrence {
    /// Counts the page's different words in the order of their first use.
    word: u32,
    section: u32,
    position: u32,
    punctuation: u8,
    place: Place,
}

/// A section's length in words.
struct Size {
    heading: u32,
    text: u32,
}

/// Collects the words of a page that are worth indexing.
struct Reader<'a> {
    /// Each word's number, and whether it is a stop word.
    known: HashMap<Key<'a>, (u32, bool)>,
    /// By number, each with how many occurrences it has.
    words: Vec<(&'a str, u32)>,
    occurrences: Vec<Occurrence>,
}

impl<'a> Reader<'a> {
    fn new(bytes: usize) -> Self {
        // The number of different words grows about as the square root of the text.
        let words = 8 * bytes.isqrt();
        let occurrences = Vec::with_capacity(bytes / 6);
        Self { known: HashMap::with_capacity(words), words: Vec::with_capacity(words), occurrences }
    }

    /// Gives the length of `text` in words.
    fn read(&mut self, text: &'a str, section: u32, place: Place, start: u32) -> u32 {
        let mut position = start;
        each_word(text, |word| {
            position += 1;
            if word.key.word.len() > LONGEST {
                return;
            }
            let (number, is_stop) = *self.known.entry(word.key).or_insert_with(|| {
                self.words.push((word.key.word, 0));
                (self.words.len() as u32 - 1, is_stop_word(word.key.word))
            });
            let punctuation = word.lead << 1 | u8::from(word.continues);
            // Taking a stop word off again costs less than a branch that cannot be predicted.
            let is_kept = !is_stop | (word.lead != 0);
            self.occurrences.push(Occurrence { word: number, section, position, punctuation, place });
            self.occurrences.truncate(self.occurrences.len() - usize::from(!is_kept));
            self.words[number as usize].1 += u32::from(is_kept);
        });
        position - start
    }

    /// The occurrences by word, and otherwise as they were read: a counting sort.
    fn sorted(&self) -> Vec<Occurrence> {
        let starts = self.words.iter().scan(0, |total, (_, count)| Some(std::mem::replace(total, *total + count)));
        let mut next: Vec<u32> = starts.collect();
        let mut sorted = vec![Occurrence::default(); self.occurrences.len()];
        for occurrence in &self.occurrences {
            let slot = &mut next[occurrence.word as usize];
            sorted[*slot as usize] = *occurrence;
            *slot += 1;
        }
        sorted
    }
}

impl PageIndex {
    pub fn new(page: &Page) -> Self {
        let heading = |section: &Section| section.heading.map_or(page.title, |(_, text)| text).to_lowercase();
        let lowered: Vec<_> =
            page.sections.iter().map(|section| (heading(section), section.text.to_lowercase())).collect();
        // With the cluster's name, "nexus quota" finds a section of that guide which never names it.
        // The file's name is often the plain word for a title such as "Where to keep data".
        let file =
            page.url.trim_end_matches(".html").trim_end_matches("index").trim_end_matches('/').rsplit('/').next();
        let file = file.filter(|name| !name.contains('%')).unwrap_or_default().replace(['-', '_'], " ");
        let title = format!("{} {} {file}", page.cluster.map_or("", |(_, name)| name), page.title).to_lowercase();

        let mut reader = Reader::new(lowered.iter().map(|(_, text)| text.len()).sum());
        let sizes = (0..).zip(&lowered).map(|(section, (heading, text))| {
            reader.read(&title, section, Place::PageTitle, 0);
            let heading = reader.read(heading, section, Place::Heading, 0);
            // The gap keeps a phrase from running out of the heading into the text.
            Size { heading, text: reader.read(text, section, Place::Text, heading + 2) }
        });
        let sizes: Vec<Size> = sizes.collect();

        let mut index = Self {
            cluster: page.cluster.map(|(id, _)| id.to_owned()).unwrap_or_default(),
            cluster_name: page.cluster.map(|(_, name)| name.to_owned()).unwrap_or_default(),
            boost: None,
            records: page.sections.iter().map(|section| record(page, section)).collect(),
            entries: Vec::with_capacity(reader.words.len()),
            words: String::with_capacity(reader.words.iter().map(|(word, _)| word.len()).sum()),
            numbers: Vec::with_capacity(reader.occurrences.len() * 10),
        };
        let sorted = reader.sorted();
        let mut rest = &sorted[..];
        for &(word, count) in reader.words.iter().filter(|(_, count)| *count > 0) {
            let (occurrences, others) = rest.split_at(count as usize);
            index.add(word, occurrences, &sizes);
            rest = others;
        }
        index
    }

    /// Multiplies the scores of the page's sections.
    #[must_use]
    pub fn boosted(self, factor: f64) -> Self {
        Self { boost: Some(factor), ..self }
    }

    fn add(&mut self, word: &str, occurrences: &[Occurrence], sizes: &[Size]) {
        let numbers = &mut self.numbers;
        let first_section = occurrences[0].section;
        let mut last_section = first_section;
        for group in occurrences.chunk_by(|a, b| a.section == b.section) {
            let section = group[0].section;
            if section != last_section {
                push_number(numbers, section - last_section);
            }
            last_section = section;
            // A section's words were read in the order of `Place`.
            let leading = |group: &[Occurrence], place| group.iter().take_while(|at| at.place == place).count();
            let placed = &group[leading(group, Place::PageTitle)..];
            let in_heading = leading(placed, Place::Heading);
            let counts = [group.len() - placed.len(), in_heading, placed.len() - in_heading];
            push_number(numbers, weight(counts, section, &sizes[section as usize]));
            push_number(numbers, placed.len() as u32);
            let mut position = 0;
            for occurrence in placed {
                push_number(numbers, (occurrence.position - position) << 4 | u32::from(occurrence.punctuation));
                position = occurrence.position;
            }
        }
        self.words.push_str(word);
        let (word_end, numbers_end) = (self.words.len() as u32, numbers.len() as u32);
        self.entries.push(Entry { word_end, numbers_end, first_section, last_section });
    }

    pub(super) fn postings(&self) -> impl Iterator<Item = Postings<'_>> {
        let (mut word, mut numbers) = (0..0, 0..0);
        self.entries.iter().map(move |&Entry { word_end, numbers_end, first_section, last_section }| {
            (word, numbers) = (word.end..word_end as usize, numbers.end..numbers_end as usize);
            let (word, numbers) = (Key::new(&self.words, word.clone()), &self.numbers[numbers.clone()]);
            Postings { word, numbers, first_section, last_section }
        })
    }
}

/// How much a section is about a word, in tenths: BM25's term frequency, plus bonuses for the heading and the title.
fn weight([in_title, in_heading, in_text]: [usize; 3], section: u32, size: &Size) -> u32 {
    let in_text = in_text as f32;
    let mut weight = in_text * 2.2 / (in_text + 0.7 + 0.5 * size.text as f32 / TYPICAL_SECTION);
    if in_heading > 0 {
        // One word of two says more about a section than one of ten.
        weight += 0.6 + 3.6 / (size.heading as f32).sqrt();
    }
    if in_title > 0 {
        weight += if section == 0 { 1.6 } else { 0.6 };
    }
    (weight * 10.0).ceil() as u32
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
    let mut json = Vec::with_capacity(section.text.len() + 128);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_word_is_kept_as_part_of_a_flag() {
        let sections = vec![Section { heading: None, text: "go to ls -a" }];
        let index = PageIndex::new(&Page { url: "", title: "", cluster: None, sections });
        assert_eq!(index.postings().map(|postings| postings.word.word).collect::<Vec<_>>(), ["go", "ls", "a"]);
    }
}
