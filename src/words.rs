//! Numbers and answers in sentences.

/// `1,000,000`.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 row`, `1,000 rows`.
pub(crate) fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Text on one line of bounded length, with nothing in it that a terminal would obey.
pub(crate) fn excerpt(text: &str) -> String {
    const SHOWN: usize = 160;
    let words = text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let mut line: String = (words.clone().take(SHOWN))
        .map(|character| if character.is_control() { '\u{fffd}' } else { character })
        .collect();
    if words.clone().nth(SHOWN).is_some() {
        line += &format!(" … ({} in all)", count(text.split_whitespace().count(), "token"));
    }
    line
}
