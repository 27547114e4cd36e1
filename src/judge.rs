//! The conditions under which a puzzle's judge runs a solution.

/// A judge's conditions, before any language's allowance or command-line flag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Judge {
    /// Which style wins when a source file has both a `solution` function and a `main`.
    pub style: Style,
    pub seconds: f64,
    /// `None` where the judge publishes no limit.
    pub memory_mb: Option<u64>,
    /// Baekjoon's ways: a large stack, and extra time and memory for Java, Python and Node.
    pub generous: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// A function `solution(rows)`.
    Function,
    /// A program that reads standard input.
    Stdin,
}
