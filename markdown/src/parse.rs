//! Finds a page's blocks with the parser of its dialect.

use crate::tree::Tree;
use crate::{Dialect, Options, commonmark, python};

pub fn blocks<'a>(source: &'a str, options: &'a Options) -> Tree<'a> {
    let mut tree = Tree::empty(source, options);
    match options.dialect {
        Dialect::CommonMark => commonmark::parse(&mut tree),
        Dialect::Python => python::parse(&mut tree),
    }
    tree
}
