//! Writes each page's sidebar.
//!
//! Only the branch that leads to the page is open, or the output would grow with the square of the pages.
//! All other entries look the same from every page at one depth, so each is rendered once for that depth.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tera::{Context, Value};

use super::nav::{Entrance, Item, Outline, Place};
use super::render::Rendered;
use super::theme::Theme;
use super::values::{href, object};
use crate::diagnostic::Diagnostic;
use crate::paths;

const TEMPLATE: &str = "partials/navigation.html";

type Html = Result<String, Diagnostic>;

/// A list of entries as seen from one depth: its sidebar, the steps down to it, and the page's `root`.
type List<'a> = (usize, &'a [usize], String);

pub struct Sidebars<'a> {
    theme: &'a Theme,
    pages: &'a [Arc<Rendered>],
    outline: &'a Outline,
    unvisited: Mutex<HashMap<List<'a>, Arc<[OnceLock<Html>]>>>,
}

impl<'a> Sidebars<'a> {
    pub fn new(theme: &'a Theme, pages: &'a [Arc<Rendered>], outline: &'a Outline) -> Self {
        Self { theme, pages, outline, unvisited: Default::default() }
    }

    /// The entries of the top list.
    pub fn html(&self, root: &str, place: &'a Place) -> Html {
        self.along_trail(root, place, 0, &self.outline.sidebars[place.sidebar].children)
    }

    /// The list that is `level` steps along the page's trail.
    fn along_trail(&self, root: &str, place: &'a Place, level: usize, items: &[Item]) -> Html {
        let unvisited = {
            let mut lists = self.unvisited.lock().unwrap_or_else(PoisonError::into_inner);
            let list = lists.entry((place.sidebar, &place.trail[..level], root.to_owned()));
            Arc::clone(list.or_insert_with(|| items.iter().map(|_| OnceLock::new()).collect()))
        };
        let mut html = String::new();
        for (index, (item, kept)) in items.iter().zip(&*unvisited).enumerate() {
            if place.trail.get(level) == Some(&index) {
                let children = self.along_trail(root, place, level + 1, &item.children)?;
                let state = if place.trail.len() == level + 1 { State::Active } else { State::OnTrail };
                html += &self.entry(root, item, &children, state)?;
            } else {
                html += kept.get_or_init(|| self.off_trail(root, item)).as_ref().map_err(Clone::clone)?;
            }
        }
        Ok(html)
    }

    fn off_trail(&self, root: &str, item: &Item) -> Html {
        let shown = item.children.iter().filter(|_| item.entrance == Entrance::Inline);
        self.entry(root, item, &shown.map(|child| self.off_trail(root, child)).collect::<Html>()?, State::Closed)
    }

    /// Where an entry leads. A branch that is closed leads to a page that shows it open.
    pub fn href(&self, root: &str, item: &Item, is_open: bool) -> Option<String> {
        let to_page = |page: usize| format!("{root}{}", paths::encode(&self.pages[page].page.url));
        match item.entrance {
            Entrance::Page(page) if !is_open => Some(to_page(page)),
            Entrance::Listing(number) if !is_open => Some(format!("{root}{}", listing_path(number))),
            _ => item.page.map(to_page).or_else(|| Some(href(root, item.link.as_ref()?))),
        }
    }

    fn entry(&self, root: &str, item: &Item, children: &str, state: State) -> Html {
        let is_open = !children.is_empty() && (item.is_group || state != State::Closed);
        let fields = object([
            ("title", item.title.as_str().into()),
            ("href", self.href(root, item, is_open).into()),
            ("active", (state == State::Active).into()),
            ("open", is_open.into()),
            ("section", (!item.children.is_empty()).into()),
            ("group", item.is_group.into()),
            ("children", Value::safe_string(children)),
        ]);
        let mut context = Context::new();
        context.insert_value("item", fields);
        self.theme.render(TEMPLATE, &context)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Closed,
    OnTrail,
    Active,
}

/// The page that lists the entries of a branch with no page of its own.
pub fn listing_path(number: usize) -> String {
    format!("theme/sections/{}.html", number + 1)
}
