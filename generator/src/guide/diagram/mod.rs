//! Diagrams of boxes in lanes. They are HTML, so that they wrap on a narrow screen and can be read aloud.

mod partitions;
mod storage;

use clusterbook_core::System;
use clusterbook_markdown::escape;

type Maker = fn(&System) -> Diagram;

pub const DIAGRAMS: [(&str, Maker); 2] = [("partitions", partitions::draw), ("storage", storage::draw)];

/// The least that a bar is drawn as, in percent, so that it can be seen.
const SHORTEST_BAR: f64 = 2.0;

#[derive(Default)]
pub struct Diagram {
    lanes: Vec<Lane>,
    /// How to read it.
    caption: String,
}

struct Lane {
    title: String,
    /// `ok`, `warn`, `info` or `plain`.
    tone: &'static str,
    cards: Vec<Card>,
}

#[derive(Default)]
struct Card {
    title: String,
    title_is_code: bool,
    tags: Vec<String>,
    description: Option<String>,
    /// Node groups or paths.
    chips: Vec<String>,
    bars: Vec<Bar>,
    dashed: bool,
}

struct Bar {
    label: String,
    value: String,
    /// From 0 to 1. With none, only the words are shown.
    share: Option<f64>,
}

impl Diagram {
    pub fn is_empty(&self) -> bool {
        self.lanes.is_empty()
    }

    fn add(&mut self, title: &str, tone: &'static str, card: Card) {
        match self.lanes.iter_mut().find(|lane| lane.title == title) {
            Some(lane) => lane.cards.push(card),
            None => self.lanes.push(Lane { title: title.to_owned(), tone, cards: vec![card] }),
        }
    }

    fn cards(&self) -> impl Iterator<Item = &Card> {
        self.lanes.iter().flat_map(|lane| &lane.cards)
    }

    /// Whether bars are drawn. One alone would be full whatever its value, so it is left as words.
    fn keep_comparable_bars(&mut self) -> bool {
        let bars = self.lanes.iter_mut().flat_map(|lane| &mut lane.cards).flat_map(|card| &mut card.bars);
        let mut drawn: Vec<&mut Bar> = bars.filter(|bar| bar.share.is_some()).collect();
        if let [only] = &mut drawn[..] {
            only.share = None;
        }
        drawn.len() > 1
    }

    pub fn html(&self) -> String {
        let mut html = String::from("<figure class=\"diagram not-prose\">");
        for Lane { title, tone, cards } in &self.lanes {
            let cards: String = cards.iter().map(Card::html).collect();
            html += &format!("<div class=\"lane {tone}\"><p>{}</p><ul>{cards}</ul></div>", escape(title));
        }
        html + &format!("<figcaption>{}</figcaption></figure>", escape(&self.caption))
    }
}

impl Card {
    fn html(&self) -> String {
        let class = if self.dashed { " class=\"dashed\"" } else { "" };
        let element = if self.title_is_code { "code" } else { "b" };
        let mut html = format!("<li{class}><p class=\"name\"><{element}>{}</{element}>", escape(&self.title));
        html.extend(self.tags.iter().map(|tag| format!(" <span class=\"badge\">{}</span>", escape(tag))));
        html += "</p>";
        html.extend(self.description.iter().map(|text| format!("<p>{}</p>", escape(text))));
        if !self.chips.is_empty() {
            let chips: Vec<String> = self.chips.iter().map(|chip| format!("<code>{}</code>", escape(chip))).collect();
            html += &format!("<p class=\"chips\">{}</p>", chips.join(" "));
        }
        html.extend(self.bars.iter().map(Bar::html));
        html + "</li>"
    }
}

impl Bar {
    fn html(&self) -> String {
        // An attribute sets the width, because a strict content policy forbids `style`.
        let drawn = self.share.map(|share| {
            let percent = (share * 100.0).clamp(SHORTEST_BAR, 100.0);
            format!("<svg aria-hidden=\"true\"><rect width=\"{percent:.0}%\" height=\"100%\" rx=\"3\"/></svg>")
        });
        let (label, value) = (escape(&self.label), escape(&self.value));
        format!("<p class=\"bar\"><span>{label}</span> <span>{value}</span>{}</p>", drawn.unwrap_or_default())
    }
}
