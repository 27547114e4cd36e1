//! Calls a Rust `solution`. It is compiled as a module of the solution, not of gridfuzz.

use std::fmt::Debug;
use std::fs;

const ROWS: &str = "/dev/fd/3";
const ANSWER: &str = "/dev/fd/4";

/// The types that a `solution` may take.
pub trait Rows {
    fn from_text(text: &'static str) -> Self;
}

impl<Row: From<&'static str>> Rows for Vec<Row> {
    fn from_text(text: &'static str) -> Self {
        text.lines().map(Row::from).collect()
    }
}

impl<Row: From<&'static str>> Rows for &'static Vec<Row> {
    fn from_text(text: &'static str) -> Self {
        Box::leak(Box::new(Vec::from_text(text)))
    }
}

impl<Row: From<&'static str>> Rows for &'static [Row] {
    fn from_text(text: &'static str) -> Self {
        Vec::from_text(text).leak()
    }
}

pub fn run<Argument: Rows, Answer: Debug>(solution: impl FnOnce(Argument) -> Answer) {
    let text = fs::read_to_string(ROWS).expect("gridfuzz passes the rows");
    let answer = solution(Argument::from_text(Box::leak(text.into_boxed_str())));
    fs::write(ANSWER, tokens(&format!("{answer:?}")) + "\n").expect("gridfuzz takes the answer");
}

/// Drops the punctuation of a `Debug` form, except inside its strings.
fn tokens(debug: &str) -> String {
    let mut tokens = String::new();
    let mut quote = None;
    let mut chars = debug.chars();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (None, '[' | ']' | '(' | ')' | ',') => {}
            (Some(open), _) if c == open => quote = None,
            (Some(_), '\\') => tokens.extend(chars.next().map(|c| if c == 'n' { '\n' } else { c })),
            _ => tokens.push(c),
        }
    }
    tokens
}
