//! Removes from a module what a reader's browser has no use for.

use walrus::{FunctionKind, Module};

/// The functions of the standard library, besides all of `core::panicking`, that only compose a panic's message.
const PANICS: [&str; 7] = [
    "::option::expect_failed",
    "::option::unwrap_failed",
    "::result::unwrap_failed",
    "::slice::index::slice_index_fail",
    "::str::slice_error_fail",
    "::alloc::handle_alloc_error",
    "::raw_vec::handle_error",
];

/// This target prints no panic's message, so a panic may as well trap at once.
pub fn trap_at_panics(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        let name = function.name.as_deref().unwrap_or_default();
        let (library, path) = name.split_at(name.find("::").unwrap_or_default());
        let panics = (library.starts_with("core") && path.starts_with("::panicking::")) || PANICS.contains(&path);
        if let (true, FunctionKind::Local(local)) = (panics, &mut function.kind) {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
}

/// Numbers the imports, whose names end in hashes that do not compress, and gives the glue to match.
pub fn number_imports(module: &mut Module, glue: &str) -> String {
    let mut glue = glue.to_owned();
    for (index, import) in module.imports.iter_mut().enumerate() {
        glue = glue.replace(&format!("{}:", import.name), &format!("{index}:"));
        import.name = index.to_string();
    }
    glue
}
