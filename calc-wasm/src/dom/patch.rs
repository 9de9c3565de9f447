//! Changes a tree to match new HTML while keeping the elements that stay, and with them focus and open details.

use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, HtmlTemplateElement, Node};

use crate::Html;

#[wasm_bindgen]
extern "C" {
    /// A node whose strings are only compared and passed on. Copying each into the wasm would take longer than both.
    type Opaque;
    #[wasm_bindgen(method, getter, js_name = nodeName)]
    fn kind(this: &Opaque) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn id(this: &Opaque) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = nodeValue)]
    fn text(this: &Opaque) -> JsValue;
    #[wasm_bindgen(method, setter, js_name = nodeValue)]
    fn set_text(this: &Opaque, text: &JsValue);
    #[wasm_bindgen(method, js_name = getAttribute)]
    fn get(this: &Opaque, name: &JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = setAttribute)]
    fn set(this: &Opaque, name: &JsValue, value: &JsValue);
    #[wasm_bindgen(method, js_name = removeAttribute)]
    fn remove(this: &Opaque, name: &JsValue);
}

fn opaque(node: &Node) -> &Opaque {
    node.unchecked_ref()
}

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
    let identity = |node: &Node| (opaque(node).kind(), opaque(node).id());
    let wanted = identity(wanted);
    let reach = if wanted.1.is_falsy() { 1 } else { usize::MAX };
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
    if old.node_type() != Node::ELEMENT_NODE {
        opaque(old).set_text(&opaque(new).text());
        return Ok(());
    }
    let names = |node: &Node| node.unchecked_ref::<Element>().get_attribute_names();
    for name in names(old).concat(&names(new)).iter() {
        match opaque(new).get(&name) {
            value if value == opaque(old).get(&name) || name == "open" => {}
            value if value.is_null() => opaque(old).remove(&name),
            value => opaque(old).set(&name, &value),
        }
    }
    patch_children(old, new)
}
