//! Counts as they are written in a sentence.

/// `1 clash`, `2 clashes`, `9,486 elements`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if ["sh", "ch", "x"].iter().any(|ending| noun.ends_with(ending)) => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(count as u64))
}

/// With its first letter a capital.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A count with commas between its thousands.
pub fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// The first `named` of the items, and how many more there are.
pub fn abridged(items: &[String], named: usize) -> String {
    match items.len().saturating_sub(named) {
        0 => items.join(", "),
        more => format!("{} and {more} more", items[..named].join(", ")),
    }
}
