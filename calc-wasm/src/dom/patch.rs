//! Changes a tree to match new HTML while keeping the elements that stay, and with them focus and open details.

use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Document, Element, HtmlTemplateElement, Node};

use crate::Html;

pub fn patch(document: &Document, target: &Element, html: &Html) -> Result<(), JsValue> {
    let template: HtmlTemplateElement = document.create_element("template")?.unchecked_into();
    template.set_inner_html(html.as_str());
    patch_children(target, &template.content())
}

fn patch_children(old: &Node, new: &Node) -> Result<(), JsValue> {
    let mut cursor = old.first_child();
    let mut next = new.first_child();
    while let Some(wanted) = next {
        next = wanted.next_sibling();
        let Some(kept) = counterpart(cursor.clone(), &wanted) else {
            old.insert_before(&wanted, cursor.as_ref())?;
            continue;
        };
        remove_until(old, cursor, Some(&kept))?;
        cursor = kept.next_sibling();
        patch_node(&kept, &wanted)?;
    }
    remove_until(old, cursor, None)
}

/// The next sibling with the same id, or for a node without one the very next, if it is of the same kind.
fn counterpart(cursor: Option<Node>, wanted: &Node) -> Option<Node> {
    let identity = |node: &Node| (node.node_name(), node.dyn_ref::<Element>().map(Element::id).unwrap_or_default());
    let wanted = identity(wanted);
    let reach = if wanted.1.is_empty() { 1 } else { usize::MAX };
    std::iter::successors(cursor, Node::next_sibling).take(reach).find(|node| identity(node) == wanted)
}

fn remove_until(parent: &Node, mut cursor: Option<Node>, end: Option<&Node>) -> Result<(), JsValue> {
    while let Some(node) = cursor.filter(|node| Some(node) != end) {
        cursor = node.next_sibling();
        parent.remove_child(&node)?;
    }
    Ok(())
}

fn patch_node(old: &Node, new: &Node) -> Result<(), JsValue> {
    if old.is_equal_node(Some(new)) {
        return Ok(());
    }
    let (Some(old), Some(new)) = (old.dyn_ref::<Element>(), new.dyn_ref::<Element>()) else {
        old.set_node_value(new.node_value().as_deref());
        return Ok(());
    };
    let names = old.get_attribute_names().concat(&new.get_attribute_names());
    for name in names.iter().filter_map(|name| name.as_string()).filter(|name| name != "open") {
        match new.get_attribute(&name) {
            value if value == old.get_attribute(&name) => {}
            Some(value) => old.set_attribute(&name, &value)?,
            None => old.remove_attribute(&name)?,
        }
    }
    patch_children(old, new)
}
