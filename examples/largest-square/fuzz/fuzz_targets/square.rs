#![no_main]

gridfuzz::fuzz_target!(largest_square::puzzle());
