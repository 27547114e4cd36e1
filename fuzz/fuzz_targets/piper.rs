#![no_main]

gridfuzz::fuzz_target!(gridfuzz::Puzzle::built_in("piper").unwrap());
