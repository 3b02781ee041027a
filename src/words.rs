//! Counts as they are written in a sentence.

/// `1 clash`, `2 clashes`, `9,486 elements`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {}", grouped(count as u64), if count == 1 { noun.into() } else { plural(noun) })
}

pub fn plural(noun: &str) -> String {
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| noun.ends_with(ending));
    if ends_in(&["sh", "ch", "x", "ss"]) {
        format!("{noun}es")
    } else if ends_in(&["s", "quipment"]) {
        noun.into()
    } else {
        format!("{noun}s")
    }
}

/// `stem`, or else the first of `stem (2)`, `stem (3)` and so on that is not taken.
pub fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem} ({number})")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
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
