//! One entry of a sidebar.

use std::sync::Arc;

use crate::paths;
use crate::site::render::Rendered;

/// A list with more entries is split into runs, or the output would grow with the square of the pages.
const LONGEST_LIST: usize = 200;
const RUN: usize = 32;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Item {
    pub title: String,
    /// The index of its page.
    pub page: Option<usize>,
    /// An address that is not a whole page: a file, a heading, or a place outside the site.
    pub link: Option<String>,
    pub children: Vec<Item>,
    /// A heading over its children rather than a branch that opens.
    pub is_group: bool,
    /// A branch that holds a stretch of a long list.
    pub is_run: bool,
    pub entrance: Entrance,
}

/// Where a reader finds the entries of a branch that is closed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Entrance {
    /// In every sidebar that shows the branch.
    #[default]
    Inline,
    /// In the sidebar of this page.
    Page(usize),
    /// On a page made to list them, since the branch has none of its own. These are numbered.
    Listing(usize),
}

impl Item {
    /// Makes each section stand for the index page among its items.
    pub fn become_index_page(&mut self, pages: &[Arc<Rendered>]) {
        let is_index = |item: &Self| item.page.is_some_and(|page| paths::is_index(&pages[page].page.path));
        if let Some(index) = self.children.iter().position(is_index) {
            self.page = self.children.remove(index).page;
        }
        self.children.iter_mut().for_each(|child| child.become_index_page(pages));
    }

    pub fn first_page(&self) -> Option<usize> {
        self.page.or_else(|| self.children.iter().find_map(Self::first_page))
    }

    /// How many entries there are below it.
    pub fn size(&self) -> usize {
        self.children.iter().map(|child| 1 + child.size()).sum()
    }

    /// How many entries show when it is open.
    fn shown(&self) -> usize {
        self.children.iter().map(|child| 1 + if child.is_group { child.shown() } else { 0 }).sum()
    }

    /// Splits each long list below it into runs, and those into longer runs.
    pub fn shorten(&mut self) {
        if self.shown() > LONGEST_LIST {
            self.children.iter_mut().for_each(|child| child.is_group = false);
        }
        self.children.iter_mut().for_each(Self::shorten);
        if self.children.len() <= LONGEST_LIST {
            return;
        }
        while self.children.len() > RUN {
            let mut items = std::mem::take(&mut self.children).into_iter().peekable();
            while items.peek().is_some() {
                self.children.push(Self::run(items.by_ref().take(RUN).collect()));
            }
        }
    }

    fn run(mut children: Vec<Self>) -> Self {
        if children.len() == 1 {
            return children.remove(0);
        }
        let mut run = Self { children, is_run: true, ..Self::default() };
        run.title = format!("{} – {}", run.end_title(<[Self]>::first), run.end_title(<[Self]>::last));
        run
    }

    fn end_title(&self, end: fn(&[Self]) -> Option<&Self>) -> &str {
        end(&self.children).filter(|_| self.is_run).map_or(&self.title, |child| child.end_title(end))
    }
}
