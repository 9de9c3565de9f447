//! The page's keeper of entries, `keeper.js`, which owns the address and the tab's storage.

use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::Inputs;

#[wasm_bindgen]
extern "C" {
    type Kept;
    #[wasm_bindgen(method, getter)]
    fn keeper(this: &Kept) -> Option<Keeper>;

    pub type Keeper;
    /// Names and values in turn.
    #[wasm_bindgen(method)]
    fn entries(this: &Keeper) -> Vec<String>;
    #[wasm_bindgen(method, js_name = shared)]
    fn shared_text(this: &Keeper) -> String;
    #[wasm_bindgen(method)]
    fn keep(this: &Keeper, name: &str, value: &str);
    #[wasm_bindgen(method)]
    fn share(this: &Keeper, fragment: &str);
    /// Scrolls to the calculator, if the reader came by a link to it.
    #[wasm_bindgen(method)]
    pub fn arrive(this: &Keeper);
}

impl Keeper {
    pub fn of(root: &Element) -> Option<Self> {
        root.unchecked_ref::<Kept>().keeper()
    }

    /// All that the reader has entered, or was given in a link.
    pub fn inputs(&self) -> Inputs {
        Inputs::of(self.entries().as_chunks().0.iter().map(|[name, value]| (name.as_str(), value.as_str())))
    }

    /// The inputs that stand in the address.
    pub fn shared(&self) -> Inputs {
        Inputs::parse(&self.shared_text())
    }

    pub fn record(&self, change: &Inputs, shared: &Inputs) {
        change.iter().for_each(|(name, value)| self.keep(name, value));
        self.share(&shared.to_string());
    }
}
