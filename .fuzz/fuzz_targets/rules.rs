#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| cellscope_fuzz::check_rule(text));
