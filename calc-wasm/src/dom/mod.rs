//! The browser's side of every calculator: draws it, and keeps its inputs in the URL.

mod events;
mod patch;

use std::cell::RefCell;
use std::rc::Rc;

use clusterbook_core::Cluster;
use clusterbook_core::model::Unpack;
use clusterbook_core::units::Date;
use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, HtmlInputElement, Window};

use crate::{Calculator, Context, Inputs, Screen, calculators};

/// Smaller and faster than the standard allocator.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

const EXTRA: bool = cfg!(feature = "extra");
const BUNDLE: &[Calculator] = if EXTRA { calculators::EXTRA } else { calculators::CORE };

struct Widget {
    window: Window,
    document: Document,
    root: Element,
    calculator: &'static Calculator,
    clusters: Vec<Cluster>,
    today: Date,
    base: String,
    /// What this calculator's names start with in the page's fragment.
    prefix: String,
    presets: Inputs,
    inputs: Inputs,
    screen: Screen,
    /// The latest paste, whose carriage returns a textarea drops.
    pasted: String,
}

/// Brings one calculator to life. `data` is its clusters in compiled form, and `base` the address of `embed/v1/`.
#[wasm_bindgen]
pub fn mount(root: Element, data: &[u8], prefix: String, base: String, today: &str) -> Result<(), JsValue> {
    let attribute = |name| root.get_attribute(name).unwrap_or_default();
    let (wanted, presets) = (attribute("data-calculator"), Inputs::parse(&attribute("data-presets")));
    let calculator = BUNDLE.iter().find(|calculator| calculator.name == wanted).ok_or(MISMATCH)?;
    let window = web_sys::window().ok_or("there is no window")?;
    let mut widget = Widget {
        document: window.document().ok_or("there is no document")?,
        clusters: clusters(data)?,
        today: today.parse::<Date>().map_err(|error| error.0)?,
        inputs: presets.clone(),
        screen: Screen::default(),
        pasted: String::new(),
        window,
        root,
        calculator,
        base,
        prefix,
        presets,
    };
    widget.inputs.update(&widget.fragment()?.under(&widget.prefix));
    widget.draw(false)?;
    events::listen(&Rc::new(RefCell::new(widget)))
}

const MISMATCH: &str = "this page and its calculators come from different versions of clusterbook";

fn clusters(mut data: &[u8]) -> Result<Vec<Cluster>, &'static str> {
    let clusters = Vec::unpack(&mut data);
    if data.is_empty() { Ok(clusters) } else { Err(MISMATCH) }
}

impl Widget {
    fn fragment(&self) -> Result<Inputs, JsValue> {
        Ok(Inputs::parse(&self.window.location().hash()?))
    }

    fn find(&self, selector: &str) -> Result<Element, JsValue> {
        Ok(self.root.query_selector(selector)?.ok_or(MISMATCH)?)
    }

    fn apply(&mut self, change: &Inputs) -> Result<(), JsValue> {
        self.inputs.update(change);
        self.draw(true)?;
        let mut fragment = self.fragment()?;
        fragment.replace_under(&self.prefix, &self.screen.shared);
        // Some browsers refuse a burst of these. The next keystroke catches up.
        let url = format!("#{fragment}");
        let _ = self.window.history()?.replace_state_with_url(&JsValue::TRUE, "", Some(&url));
        Ok(())
    }

    /// Follows a link or the Back button. A heading's anchor holds no inputs, and changes nothing.
    fn follow_fragment(&mut self) -> Result<(), JsValue> {
        let fragment = self.fragment()?;
        let own = fragment.under(&self.prefix);
        if own.is_empty() || own == self.screen.shared {
            return Ok(());
        }
        self.inputs = self.presets.clone();
        self.inputs.update(&own);
        self.draw(true)
    }

    fn draw(&mut self, announce: bool) -> Result<(), JsValue> {
        let id = self.root.id();
        let context = Context { clusters: &self.clusters, today: self.today, id: &id, base: &self.base };
        // Should the engine trap, the reader gets the table back, not the answer to an earlier job.
        self.root.remove_attribute("data-ready")?;
        let screen = self.calculator.render(&context, &self.inputs);
        self.root.set_attribute("data-ready", "")?;
        let html = html!(
            "<div class=cb-form>{}</div><div class=cb-result>{}</div>{}",
            screen.form,
            screen.result,
            screen.footer
        );
        patch::patch(&self.document, &self.find(".cb-live")?, &html)?;
        for (control, value) in screen.values.iter() {
            if let Some(element) = self.document.get_element_by_id(&format!("{id}-{control}")) {
                show_value(element.unchecked_ref(), value);
            }
        }
        if announce && screen.summary != self.screen.summary {
            self.announce(&screen.summary)?;
        }
        self.screen = screen;
        Ok(())
    }

    fn announce(&self, text: &str) -> Result<(), JsValue> {
        self.find(".cb-status")?.set_text_content(Some(text));
        Ok(())
    }
}

/// A select and a textarea have the same `value` property as an input, so one binding serves all three.
fn show_value(control: &HtmlInputElement, value: &str) {
    if control.get_attribute("type").as_deref() == Some("checkbox") {
        control.set_checked(!value.is_empty());
    } else if control.has_attribute("name") && control.value() != value.replace("\r\n", "\n") {
        control.set_value(value);
    }
}
