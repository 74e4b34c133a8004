#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cellscope_fuzz::check_file(bytes));
