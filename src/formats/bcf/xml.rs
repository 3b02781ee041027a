//! Small pieces of XML.

use jiff::Timestamp;

pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

pub fn escaped(text: &str) -> String {
    quick_xml::escape::escape(xml_text(text)).into_owned()
}

/// An element with text in it; nothing if the text is blank, which BCF 3.0 forbids.
pub fn field(name: &str, text: &str) -> String {
    wrap(name, &escaped(text))
}

/// One such element for each text.
pub fn fields<'a>(name: &str, texts: impl IntoIterator<Item = &'a String>) -> String {
    texts.into_iter().map(|text| field(name, text)).collect()
}

/// An element round other XML; nothing if there is none.
pub fn wrap(name: &str, xml: &str) -> String {
    if xml.trim().is_empty() { String::new() } else { format!("<{name}>{xml}</{name}>\n") }
}

pub fn is_global_id(id: &str) -> bool {
    id.len() == 22 && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(&byte))
}

/// Text as it comes back from XML: trimmed, and without the control characters that XML cannot hold.
pub(super) fn xml_text(text: &str) -> String {
    let is_allowed = |&c: &char| (c >= ' ' || c == '\n' || c == '\t') && !matches!(c, '\u{fffe}' | '\u{ffff}');
    text.chars().filter(is_allowed).collect::<String>().trim().into()
}

/// A time without a zone is taken as UTC.
pub(super) fn date_from(text: &str) -> Option<Timestamp> {
    text.parse().or_else(|_| format!("{text}Z").parse()).ok()
}
