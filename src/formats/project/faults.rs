//! The JSON reader's errors, in the words of someone who typed the file.

use serde_json::error::Category;

/// What is wrong with `text`, and where.
pub fn explain(error: &serde_json::Error, text: &str) -> String {
    const WORDS: [(&str, &str); 8] = [
        ("unknown variant", "unknown word"),
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        ("duplicate field", "repeated key"),
        ("invalid type:", "found"),
        ("expected u32", "expected a whole number"),
        ("expected a string", "expected text in double quotes"),
        ("expected a sequence", "expected a list in square brackets"),
    ];
    let message = error.to_string();
    match error.classify() {
        Category::Eof => format!("the file is cut short ({message})"),
        Category::Data => {
            let key = key_before(error, text).filter(|_| message.starts_with("invalid"));
            let plain = WORDS.iter().fold(message, |message, (term, word)| message.replace(term, word));
            key.map(|key| format!("`{key}`: ")).unwrap_or_default() + &plain
        }
        _ => format!("this is not valid JSON: {message}"),
    }
}

/// The last key on the error's line, up to its column.
fn key_before<'a>(error: &serde_json::Error, text: &'a str) -> Option<&'a str> {
    let line = text.lines().nth(error.line().checked_sub(1)?)?;
    let (before, _) = line.get(..error.column())?.rsplit_once("\":")?;
    before.rsplit('"').next()
}
