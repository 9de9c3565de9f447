//! The browser's side of every calculator: draws it, and hands its inputs to the keeper.

mod events;
mod keeper;
mod patch;

use std::cell::RefCell;
use std::rc::Rc;

use clusterbook_core::units::Date;
use clusterbook_core::{Cluster, System};
use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, HtmlInputElement, Window};

use self::keeper::Keeper;
use crate::{Calculator, Context, Inputs, Screen, calculators};

/// Smaller and faster than the standard allocator.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

const BUNDLE: &[Calculator] = match (cfg!(feature = "script"), cfg!(feature = "extra")) {
    (true, _) => calculators::SCRIPT,
    (_, true) => calculators::PLANNING,
    _ => calculators::CORE,
};
/// The first bundle has no field of several lines, and so no use for pastes and files.
const HAS_TEXTAREAS: bool = cfg!(any(feature = "script", feature = "extra"));

struct Widget {
    window: Window,
    document: Document,
    root: Element,
    calculator: &'static Calculator,
    clusters: Vec<Cluster>,
    systems: Vec<System>,
    today: Date,
    base: String,
    keeper: Keeper,
    presets: Inputs,
    inputs: Inputs,
    screen: Screen,
    /// The latest paste, whose carriage returns a textarea drops.
    pasted: String,
    /// True if the latest click removed a row.
    has_removed: bool,
}

/// Brings one calculator to life. `data` is its clusters in compiled form, and `base` the address of `embed/v1/`.
#[wasm_bindgen]
pub fn mount(root: Element, data: &[u8], base: String, today: &str) -> Result<(), JsValue> {
    let attribute = |name| root.get_attribute(name).unwrap_or_default();
    let (wanted, presets) = (attribute("data-calculator"), Inputs::parse(&attribute("data-presets")));
    let calculator = BUNDLE.iter().find(|calculator| calculator.name == wanted).ok_or(MISMATCH)?;
    let window = web_sys::window().ok_or("there is no window")?;
    let unpack = || postcard::take_from_bytes::<Vec<System>>(data).map_err(|_| MISMATCH);
    let (mut systems, rest) = unpack()?;
    // The first cluster's modules follow the clusters, for a calculator that reads them.
    if cfg!(feature = "script") && !rest.is_empty() {
        let modules = postcard::from_bytes(rest).map_err(|_| MISMATCH)?;
        systems.first_mut().ok_or(MISMATCH)?.modules = Some(std::sync::Arc::new(modules));
    }
    let mut widget = Widget {
        document: window.document().ok_or("there is no document")?,
        // Unpacked twice, since the code that copies a cluster would swell the wasm.
        clusters: unpack()?.0.into_iter().map(|system| system.cluster).collect(),
        systems,
        keeper: Keeper::of(&root).ok_or(MISMATCH)?,
        has_removed: false,
        today: today.parse::<Date>().map_err(|error| error.0)?,
        inputs: Inputs::default(),
        screen: Screen::default(),
        pasted: String::new(),
        window,
        root,
        calculator,
        base,
        presets,
    };
    widget.start()?;
    widget.keeper.arrive();
    events::listen(&Rc::new(RefCell::new(widget)))
}

const MISMATCH: &str = "this page and its calculators come from different versions of clusterbook";

impl Widget {
    fn find(&self, selector: &str) -> Result<Element, JsValue> {
        Ok(self.root.query_selector(selector)?.ok_or(MISMATCH)?)
    }

    fn apply(&mut self, change: &Inputs) -> Result<(), JsValue> {
        self.inputs.update(change);
        self.draw(true)?;
        self.keeper.record(change, &self.screen.shared);
        Ok(())
    }

    /// Takes over from the answer that was drawn at build time, with what the reader has typed into it.
    fn start(&mut self) -> Result<(), JsValue> {
        let edited = self.root.query_selector_all("[data-edited]")?;
        if edited.length() == 0 {
            return self.open(false);
        }
        // Drawing the first screen again would move the caret.
        self.load();
        let mut change = Inputs::default();
        for node in (0..edited.length()).filter_map(|index| edited.get(index)) {
            let control: &HtmlInputElement = node.unchecked_ref();
            let step = self.render().change(&control.get_attribute("name").unwrap_or_default(), &value_of(control));
            self.inputs.update(&step);
            change.update(&step);
        }
        self.apply(&change)
    }

    fn render(&self) -> Screen {
        let context = Context { clusters: &self.clusters, today: self.today, id: &self.root.id(), base: &self.base };
        self.calculator.render_after(&self.systems, &context, &self.inputs, &self.screen.shared)
    }

    /// Starts from the keeper's entries: at first, and after a link or the Back button.
    fn open(&mut self, announce: bool) -> Result<(), JsValue> {
        self.load();
        self.draw(announce)
    }

    fn load(&mut self) {
        self.inputs = self.presets.clone();
        self.inputs.update(&self.keeper.inputs());
        self.screen.shared = self.keeper.shared();
    }

    fn draw(&mut self, announce: bool) -> Result<(), JsValue> {
        let id = self.root.id();
        // Should the engine trap, the reader gets the table back, not the answer to an earlier job.
        self.root.remove_attribute("data-ready")?;
        let screen = self.render();
        self.root.set_attribute("data-ready", "")?;
        patch::patch(&self.document, &self.find(".cb-live")?, &screen.html())?;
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

fn is_checkbox(control: &HtmlInputElement) -> bool {
    control.get_attribute("type").as_deref() == Some("checkbox")
}

fn value_of(control: &HtmlInputElement) -> String {
    if is_checkbox(control) { if control.checked() { "1" } else { "" }.into() } else { control.value() }
}

/// A select and a textarea have the same `value` property as an input, so one binding serves all three.
fn show_value(control: &HtmlInputElement, value: &str) {
    if is_checkbox(control) {
        control.set_checked(!value.is_empty());
    } else if control.has_attribute("name") && control.value() != value.replace("\r\n", "\n") {
        control.set_value(value);
    }
}
