//! What the reader does. One listener on the calculator serves all of its controls.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::js_sys::Uint8Array;
use web_sys::{ClipboardEvent, Element, Event, HtmlDocument, HtmlElement, HtmlInputElement, UiEvent};

use super::{HAS_TEXTAREAS, Widget, value_of};
use crate::Inputs;

/// Above 100,000 rows of `sacct`, and far below what the wasm's memory holds.
const MAX_FILE_BYTES: f64 = 100e6;

/// Chromium takes many seconds to paste thousands of lines, and far less to be handed them.
const LONG_PASTE_BYTES: usize = 50_000;

type Shared = Rc<RefCell<Widget>>;

pub fn listen(shared: &Shared) -> Result<(), JsValue> {
    let owner = Rc::clone(shared);
    let listener = Closure::<dyn Fn(Event) -> Result<(), JsValue>>::new(move |event| handle(&owner, &event));
    let listener = listener.into_js_value();
    let widget = shared.borrow();
    for kind in ["input", "click", "paste", "reopen"] {
        widget.root.add_event_listener_with_callback(kind, listener.unchecked_ref())?;
    }
    Ok(())
}

fn handle(shared: &Shared, event: &Event) -> Result<(), JsValue> {
    let (Ok(mut widget), Some(target)) = (shared.try_borrow_mut(), event.target()) else { return Ok(()) };
    let control: &HtmlInputElement = target.unchecked_ref();
    match event.type_().as_str() {
        "reopen" => widget.open(true),
        // The second click of a double click would land on the row that has moved up.
        "click" if widget.has_removed && event.unchecked_ref::<UiEvent>().detail() > 1 => Ok(()),
        "click" => widget.click(control),
        "paste" if HAS_TEXTAREAS => {
            if let Some(clipboard) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() {
                widget.pasted = clipboard.get_data("text/plain")?;
            }
            if widget.pasted.len() > LONG_PASTE_BYTES && control.tag_name() == "TEXTAREA" {
                event.prevent_default();
                // A mark finds the place, so that the textarea never has to hold text that is too long to show.
                control.set_range_text("\0")?;
                let text = control.value().replacen('\0', &std::mem::take(&mut widget.pasted), 1);
                let change = widget.screen.change(&control.get_attribute("name").unwrap_or_default(), &text);
                widget.apply(&change)?;
            }
            Ok(())
        }
        "input" => match control.get_attribute("data-for") {
            Some(name) if HAS_TEXTAREAS => open_file(shared, control, name),
            _ => widget.input(control),
        },
        _ => Ok(()),
    }
}

fn open_file(shared: &Shared, picker: &HtmlInputElement, name: String) -> Result<(), JsValue> {
    let Some(file) = picker.files().and_then(|files| files.get(0)) else { return Ok(()) };
    picker.set_value("");
    picker.set_custom_validity(if file.size() > MAX_FILE_BYTES { "This file is over 100 MB." } else { "" });
    if picker.report_validity() {
        let shared = Rc::clone(shared);
        let read = Closure::new(move |buffer: JsValue| {
            let mut change = Inputs::default();
            change.set(&name, &String::from_utf8_lossy(&Uint8Array::new(&buffer).to_vec()));
            shared.borrow_mut().apply(&change).unwrap_or_else(|error| wasm_bindgen::throw_val(error));
        });
        // `text` would drop a byte-order mark, for which sbatch refuses a script.
        let _ = file.array_buffer().then(&read);
        read.forget();
    }
    Ok(())
}

impl Widget {
    fn input(&mut self, control: &HtmlInputElement) -> Result<(), JsValue> {
        let (shown, pasted) = (value_of(control), std::mem::take(&mut self.pasted));
        let value = if pasted.replace("\r\n", "\n") == shown { pasted } else { shown };
        self.apply(&self.screen.change(&control.get_attribute("name").unwrap_or_default(), &value))
    }

    fn click(&mut self, target: &Element) -> Result<(), JsValue> {
        self.has_removed = target.closest(".cb-remove")?.is_some();
        let Some(button) = target.closest("button")? else { return Ok(()) };
        let Some(change) = button.get_attribute("data-set") else { return self.copy(&button) };
        let named = button.get_attribute("data-focus");
        self.apply(&Inputs::parse(&change))?;
        let next = match named.and_then(|id| self.document.get_element_by_id(&id)) {
            Some(next) => next,
            None if button.is_connected() => return Ok(()),
            None => self.find(".cb-live")?,
        };
        next.unchecked_ref::<HtmlElement>().focus()
    }

    /// `execCommand` needs no permission, so it works in frames and over plain HTTP, unlike the clipboard API.
    fn copy(&self, button: &Element) -> Result<(), JsValue> {
        let (Some(text), Some(selection)) = (button.next_element_sibling(), self.window.get_selection()?) else {
            return Ok(());
        };
        selection.select_all_children(&text)?;
        let copied = self.document.unchecked_ref::<HtmlDocument>().exec_command("copy").unwrap_or(false);
        let outcome = if copied { "Copied" } else { "Selected: copy it yourself" };
        button.set_text_content(Some(outcome));
        self.announce(outcome)
    }
}
