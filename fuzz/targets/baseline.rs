#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| clusterbook::fuzz::baseline(text));
