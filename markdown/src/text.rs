//! Text that remembers where each of its bytes came from.

use std::ops::Range;

/// A range of bytes in a file as its author saved it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// 0 for the page; other numbers are the caller's, from [`Text::in_file`] or [`Included`](crate::Included).
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// Markdown, with line feeds for line ends, mapped to the files that it was made from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Text {
    text: String,
    pieces: Vec<Piece>,
}

/// A run of text that lasts until the next piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Piece {
    at: usize,
    origin: Span,
    /// Whether it is a copy of its origin, and not something that the origin generated.
    typed: bool,
}

impl Text {
    /// The part of a page from `body_start` on, which is where its front matter ends.
    pub fn new(whole_file: &str, body_start: usize) -> Self {
        Self::in_file(0, whole_file, body_start)
    }

    /// The same for another file than the page.
    pub fn in_file(file: usize, whole_file: &str, body_start: usize) -> Self {
        let mut text = Self::default();
        let mut start = whole_file.ceil_char_boundary(body_start);
        for part in whole_file[start..].split('\r') {
            if !text.pieces.is_empty() && !part.starts_with('\n') {
                text.push_typed("\n", file, start - 1);
            }
            text.push_typed(part, file, start);
            start += part.len() + 1;
        }
        text
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Where a range of [`as_str`](Self::as_str) came from.
    pub fn span(&self, range: Range<usize>) -> Span {
        let Some(first) = self.pieces.get(self.piece_at(range.start)) else { return Span::default() };
        let head = first.span(range.clone());
        if range.is_empty() {
            return head;
        }
        let tail = self.pieces[self.piece_at(range.end - 1)].span(range);
        if tail.file == head.file && tail.end >= head.start { Span { end: tail.end, ..head } } else { head }
    }

    /// The parts of a range that the author typed.
    pub(crate) fn typed(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.parts(range).filter(|(piece, _)| piece.typed).map(|(_, part)| part)
    }

    /// A range in parts, each with whether the author typed it.
    pub(crate) fn runs(&self, range: Range<usize>) -> impl Iterator<Item = (Range<usize>, bool)> {
        self.parts(range).map(|(piece, part)| (part, piece.typed))
    }

    pub(crate) fn push_typed(&mut self, text: &str, file: usize, start: usize) {
        match self.pieces.last_mut() {
            Some(last) if last.typed && last.origin.file == file && last.origin.end == start => {
                last.origin.end += text.len();
                self.text.push_str(text);
            }
            _ => self.push(text, Span { file, start, end: start + text.len() }, true),
        }
    }

    /// Appends text that stands for what the author typed at `origin`.
    pub fn push_generated(&mut self, text: &str, origin: Span) {
        if !text.is_empty() {
            self.push(text, origin, false);
        }
    }

    /// Appends part of another text, which keeps its origins.
    pub fn push_from(&mut self, other: &Self, range: Range<usize>) {
        for (piece, part) in other.parts(range) {
            let origin = piece.span(part.clone());
            if piece.typed {
                self.push_typed(&other.text[part], origin.file, origin.start);
            } else {
                self.push_generated(&other.text[part], origin);
            }
        }
    }

    fn push(&mut self, text: &str, origin: Span, typed: bool) {
        self.pieces.push(Piece { at: self.text.len(), origin, typed });
        self.text.push_str(text);
    }

    fn piece_at(&self, offset: usize) -> usize {
        self.pieces.partition_point(|piece| piece.at <= offset).saturating_sub(1)
    }

    /// A range, cut where its pieces meet.
    fn parts(&self, range: Range<usize>) -> impl Iterator<Item = (Piece, Range<usize>)> {
        (self.piece_at(range.start)..self.pieces.len())
            .take_while(move |&index| self.pieces[index].at < range.end)
            .map(move |index| {
                let piece = self.pieces[index];
                let end = self.pieces.get(index + 1).map_or(self.text.len(), |next| next.at);
                (piece, piece.at.max(range.start)..end.min(range.end))
            })
            .filter(|(_, part)| !part.is_empty())
    }
}

impl Piece {
    /// The origin of as much of a range as lies in this piece.
    fn span(&self, range: Range<usize>) -> Span {
        if !self.typed {
            return self.origin;
        }
        let place = |offset: usize| (self.origin.start + offset.saturating_sub(self.at)).min(self.origin.end);
        Span { file: self.origin.file, start: place(range.start), end: place(range.end) }
    }
}
