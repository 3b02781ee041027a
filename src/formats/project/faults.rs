//! The JSON reader's errors, in the words of someone who typed the file.

use serde_json::error::Category;

/// What is wrong with `text`, and where.
pub fn explain(error: &serde_json::Error, text: &str) -> String {
    const WORDS: [(&str, &str); 11] = [
        ("unknown variant", "unknown word"),
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        ("duplicate field", "repeated key"),
        ("invalid type:", "found"),
        ("expected u32", "expected a whole number"),
        ("expected usize", "expected a whole number"),
        ("expected f64", "expected a number"),
        ("expected a boolean", "expected true or false"),
        ("expected a string", "expected text in double quotes"),
        ("expected a sequence", "expected a list in square brackets"),
    ];
    let message = error.to_string();
    match error.classify() {
        Category::Eof => format!("the file is cut short ({message})"),
        // Only the reader of dates begins like this.
        Category::Data if message.starts_with("failed to parse") => {
            let key = key_before(error, text).map(|key| format!("`{key}`: ")).unwrap_or_default();
            format!("{key}write a date as 2027-01-31, and a time as 2027-01-31T09:00:00Z, at line {}", error.line())
        }
        Category::Data => {
            let key = if message.starts_with("invalid") { key_before(error, text) } else { None };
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

#[cfg(test)]
mod tests {
    use super::explain;
    use std::collections::BTreeMap;

    #[test]
    fn a_date_or_a_number_in_another_form_is_named_with_how_to_write_it() {
        let text = "{\n\"due\": \"31/01/2027\"}";
        let error = serde_json::from_str::<BTreeMap<String, jiff::civil::Date>>(text).unwrap_err();
        assert!(explain(&error, text).starts_with("`due`: write a date as 2027-01-31"));
        let error = serde_json::from_str::<BTreeMap<String, f64>>(text).unwrap_err();
        assert!(explain(&error, text).contains("expected a number at line 2"));
    }
}
