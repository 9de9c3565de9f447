#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| clusterbook::fuzz::lint_script(text));
