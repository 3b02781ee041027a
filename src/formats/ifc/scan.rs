//! Finding the statements in the STEP text of an IFC file.
//!
//! Comments, wrapped lines, spaces, letter case and Latin-1 are dealt with here, once. Most entities have none of
//! those, and are read where they stand. Any other statement is first copied out in that same plain form.

use super::lite::class_named;
use super::value::{NESTING, leading_number, members, parse_value};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The deepest that lists may nest. IFC itself needs four levels.
const MAX_NESTING: u32 = 32;

const START: &[u8] = b"ISO-10303-21";
pub(super) const END: &[u8] = b"END-ISO-10303-21";
const NOT_IFC: &str = "this is not an IFC file: it does not start with ISO-10303-21";
const CUT_SHORT: &str = "the file is cut short: it does not end with END-ISO-10303-21; export or download it again";
const STRAY_APOSTROPHE: &str = "a text has a stray apostrophe in it; write it twice ('') or take it out";

/// Shifts the next letter into Latin-1's upper half. An apostrophe after it is §, and does not end the text.
const SHIFT: &[u8] = br"\S\";
const SECTION_SIGN: &[u8] = br"\X\A7";

/// Bytes that are copied as they are outside a string.
static PLAIN: [bool; 256] = {
    let mut plain = [false; 256];
    let mut byte = b'!';
    while byte <= b'~' {
        plain[byte as usize] = !matches!(byte, b'\'' | b';' | b'/' | b'a'..=b'z');
        byte += 1;
    }
    plain
};

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub id: u32,
    /// An index into [`Scan::kinds`].
    pub kind: u32,
    /// Its attributes with their brackets, in the file's bytes followed by [`Scan::tidied`].
    pub body: Range<u32>,
    /// In the file's bytes, from the `#` to after the `;`.
    pub original: Range<u32>,
}

#[derive(Default)]
pub(super) struct Scan {
    pub entries: Vec<Entry>,
    /// The type names, in upper case.
    pub kinds: Vec<String>,
    kind_indices: FxHashMap<Vec<u8>, u32>,
    /// The bodies that had to be copied, in UTF-8 and without spaces or comments.
    pub tidied: Vec<u8>,
    /// The statements before the first entity, in that form too.
    pub header: Vec<u8>,
    pub schema: String,
    pub time_stamp: String,
    /// Where the `ENDSEC` of the data is in the file's bytes.
    pub data_end: usize,
    /// The line on which more entities follow the end of the file, as when two files are pasted together.
    pub sequel: Option<usize>,
}

pub(super) fn line_of(bytes: &[u8], at: usize) -> usize {
    memchr::memchr_iter(b'\n', &bytes[..at]).count() + 1
}

impl Scan {
    pub fn of(bytes: &[u8]) -> Result<Self, String> {
        let mut scan = Self::default();
        let mut statement = Statement::default();
        let mut at = 0;
        while statement.text != END {
            let is_first = scan.header.is_empty();
            while !is_first && let Some(end) = scan.add_plain_entity(bytes, at) {
                at = end;
            }
            let is_whole = statement.read(bytes, at, is_first)?;
            at = statement.original.end;
            if is_first && statement.text != START {
                return Err(NOT_IFC.into());
            }
            if !is_whole && statement.text != END {
                return Err(CUT_SHORT.into());
            }
            let on_its_line = |cause| format!("line {}: {cause}", line_of(bytes, statement.original.start));
            scan.add_statement(bytes, &statement).map_err(on_its_line)?;
        }
        if !scan.schema.starts_with("IFC") {
            let schema = scan.schema;
            return Err(format!("its schema is `{schema}`, not IFC2X3, IFC4 or IFC4X3; export the model as IFC"));
        }
        let rest = &bytes[at..];
        let starts_more = |from: &usize| rest[*from..].starts_with(START) || starts_entity(&rest[*from..]);
        scan.sequel = memchr::memchr2_iter(b'I', b'#', rest).find(starts_more).map(|from| line_of(bytes, at + from));
        Ok(scan)
    }

    /// Adds the next statement if it is a sound entity whose body is in the plain form. Returns where it ends.
    fn add_plain_entity(&mut self, bytes: &[u8], at: usize) -> Option<usize> {
        let whole = bytes[at..].trim_ascii_start();
        let (id, digits) = leading_number(whole.strip_prefix(b"#")?)?;
        let named = whole[1 + digits..].trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start();
        let is_in_name = |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
        let (name, body) = named.split_at(named.iter().position(|byte| !is_in_name(byte))?);
        let start = bytes.len() - body.len();
        let end = start + plain_list_length(body)?;
        if bytes.get(end) != Some(&b';') || name.is_empty() {
            return None;
        }
        let original = u32::try_from(bytes.len() - whole.len()).ok()?..u32::try_from(end + 1).ok()?;
        let kind = self.kind_named(name);
        self.entries.push(Entry { id, kind, body: start as u32..end as u32, original });
        Some(end + 1)
    }

    fn kind_named(&mut self, name: &[u8]) -> u32 {
        if let Some(&known) = self.kind_indices.get(name) {
            return known;
        }
        self.kind_indices.insert(name.into(), self.kinds.len() as u32);
        self.kinds.push(String::from_utf8_lossy(name).into_owned());
        self.kinds.len() as u32 - 1
    }

    fn add_statement(&mut self, bytes: &[u8], Statement { text, original }: &Statement) -> Result<(), String> {
        if let Some(rest) = text.strip_prefix(b"#") {
            let (id, digits) = leading_number(rest).ok_or("an entity has no usable number")?;
            let open = if rest.get(digits) == Some(&b'=') { memchr::memchr(b'(', text) } else { None };
            let open = open.ok_or_else(|| format!("entity #{id} is not of the form #{id}=NAME(…)"))?;
            check_nesting(&text[open..]).map_err(|cause| format!("entity #{id} {cause}"))?;
            let (name, body) = match &text[digits + 2..open] {
                [] => simple_instance(&text[open..]),
                name => (name, text[open..].to_vec()),
            };
            let start = bytes.len() + self.tidied.len();
            self.tidied.extend(body);
            let end = u32::try_from(bytes.len() + self.tidied.len()).map_err(|_| "the file is too large")?;
            let kind = self.kind_named(name);
            let original = original.start as u32..original.end as u32;
            self.entries.push(Entry { id, kind, body: start as u32..end, original });
        } else if let Some(rest) = text.strip_prefix(b"FILE_SCHEMA") {
            check_nesting(rest)?;
            self.schema = parse_value(&mut &rest[..]).at(0).at(0).text().to_uppercase();
        } else if let Some(rest) = text.strip_prefix(b"FILE_NAME") {
            check_nesting(rest)?;
            self.time_stamp = parse_value(&mut &rest[..]).at(1).text().into();
        } else if text == b"ENDSEC" {
            self.data_end = original.start;
        }
        if self.entries.is_empty() {
            self.header.extend_from_slice(text);
            self.header.extend_from_slice(b";\n");
        }
        Ok(())
    }
}

/// The name and the attributes of an entity that is written as a complex instance: a list with one member for each
/// of its classes, which holds the attributes that this class adds.
fn simple_instance(complex: &[u8]) -> (&[u8], Vec<u8>) {
    let split = |member| <[u8]>::split_at(member, memchr::memchr(b'(', member).unwrap_or_default());
    let mut classes: Vec<(&[u8], &[u8])> = members(complex).map(split).collect();
    classes.sort_by_cached_key(|(name, _)| class_named(&String::from_utf8_lossy(name)).lineage.len());
    let attributes: Vec<&[u8]> = classes.iter().flat_map(|(_, own)| members(own)).collect();
    let name = classes.last().map(|(name, _)| *name).unwrap_or_default();
    (name, [b"(", &attributes.join(&b',')[..], b")"].concat())
}

/// The length of the list that `bytes` start with, if it is in the plain form and within the limit of nesting.
fn plain_list_length(bytes: &[u8]) -> Option<usize> {
    if bytes.first() != Some(&b'(') {
        return None;
    }
    let mut depth = 0u32;
    let mut at = 0;
    loop {
        let byte = *bytes.get(at)?;
        at += 1;
        if PLAIN[usize::from(byte)] {
            depth = depth.wrapping_add_signed(NESTING[usize::from(byte)].into());
            if !(1..=MAX_NESTING).contains(&depth) {
                return (depth == 0).then_some(at);
            }
        } else if byte == b'\'' {
            at += bytes[at..].iter().position(|byte| *byte == b'\'' || !is_printable(byte))?;
            if !matches!(bytes[at..], [b'\'', b',' | b')' | b'\'', ..]) || bytes[..at].ends_with(SHIFT) {
                return None;
            }
            at += 1;
        } else {
            return None;
        }
    }
}

fn is_printable(byte: &u8) -> bool {
    (b' '..=b'~').contains(byte)
}

/// A statement that has been copied out in the plain form, without its `;`.
#[derive(Default)]
struct Statement {
    text: Vec<u8>,
    original: Range<usize>,
}

impl Statement {
    /// Becomes the next statement from `at` on. Returns whether it has its `;`.
    fn read(&mut self, bytes: &[u8], mut at: usize, is_first: bool) -> Result<bool, String> {
        self.text.clear();
        self.original = at..bytes.len();
        while at < bytes.len() {
            if self.text.is_empty() {
                self.original.start = at;
            }
            let run = bytes[at..].iter().position(|&byte| !PLAIN[usize::from(byte)]).unwrap_or(bytes.len() - at);
            self.text.extend_from_slice(&bytes[at..at + run]);
            at += run + 1;
            if is_first && !START.starts_with(&self.text) {
                return Err(NOT_IFC.into());
            }
            match bytes.get(at - 1) {
                Some(b'\'') => {
                    let Some(length) = self.add_text(bytes, at)? else { break };
                    at += length + 1;
                }
                Some(b'/') if bytes.get(at) == Some(&b'*') => {
                    let Some(length) = memchr::memmem::find(&bytes[at + 1..], b"*/") else { break };
                    at += length + 3;
                }
                Some(b';') => {
                    self.original.end = at;
                    return Ok(true);
                }
                Some(letter) if letter.is_ascii_graphic() => self.text.push(letter.to_ascii_uppercase()),
                _ => {}
            }
        }
        Ok(false)
    }

    /// Adds the text whose first letter is at `at`. Returns its length, or `None` if the file ends within it.
    fn add_text(&mut self, bytes: &[u8], at: usize) -> Result<Option<usize>, String> {
        let stray = || format!("line {}: {STRAY_APOSTROPHE}", line_of(bytes, self.original.start));
        let Some((raw, length)) = text_at(&bytes[at..]) else {
            return if memchr::memmem::find(&bytes[at..], END).is_some() { Err(stray()) } else { Ok(None) };
        };
        // After a text comes the next value, or its own second half if it holds an apostrophe.
        let next = bytes[at + length + 1..].iter().find(|byte| byte.is_ascii_graphic());
        if next.is_some_and(|next| !b",)'/".contains(next)) || swallows_entity(&raw) {
            return Err(stray());
        }
        self.text.push(b'\'');
        let unwrapped: Vec<u8> = raw.into_iter().filter(|byte| !matches!(byte, b'\r' | b'\n')).collect();
        // STEP has escapes for what is not ASCII. Exporters that ignore those write UTF-8 or Latin-1, and declare neither.
        match std::str::from_utf8(&unwrapped) {
            Ok(_) => self.text.extend(unwrapped),
            Err(_) => self.text.extend(encoding_rs::WINDOWS_1252.decode(&unwrapped).0.bytes()),
        }
        self.text.push(b'\'');
        Ok(Some(length))
    }
}

/// What stands before the apostrophe that ends a text, with each § restated, and how many bytes that was.
fn text_at(bytes: &[u8]) -> Option<(Vec<u8>, usize)> {
    let mut text = Vec::new();
    let mut at = 0;
    loop {
        let end = at + memchr::memchr(b'\'', &bytes[at..])?;
        let after = &bytes[end + 1..];
        // An exporter that leaves backslashes as they are can end a path with these letters.
        match bytes[at..end].strip_suffix(SHIFT) {
            Some(before) if !ends_value(after) => text.extend([before, SECTION_SIGN].concat()),
            _ => {
                text.extend_from_slice(&bytes[at..end]);
                return Some((text, end));
            }
        }
        // Some write this apostrophe twice, like any other.
        let is_doubled = matches!(after, [b'\'', next, ..] if !b",)".contains(next));
        at = end + 1 + usize::from(is_doubled);
    }
}

/// Whether the bytes go on as an entity does after one of its values.
fn ends_value(bytes: &[u8]) -> bool {
    matches!(bytes, [b',' | b')', next, ..] if b"$#'(.*,);".contains(next))
}

/// Whether the bytes begin as `#12=IFC…` does.
fn starts_entity(bytes: &[u8]) -> bool {
    let after_number = || {
        let rest = bytes.strip_prefix(b"#")?;
        rest[leading_number(rest)?.1..].trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start().get(..3)
    };
    after_number().is_some_and(|start| start.eq_ignore_ascii_case(b"IFC"))
}

/// Whether a text runs on over the end of its own entity, and into one on a new line.
fn swallows_entity(text: &[u8]) -> bool {
    memchr::memchr_iter(b';', text)
        .map(|at| &text[at + 1..])
        .any(|rest| matches!(rest.first(), Some(b'\r' | b'\n')) && starts_entity(rest.trim_ascii_start()))
}

fn check_nesting(body: &[u8]) -> Result<(), String> {
    let mut depth = 0u32;
    let mut quoted = false;
    for at in memchr::memchr3_iter(b'(', b')', b'\'', body) {
        match body[at] {
            b'\'' => quoted = !quoted,
            _ if quoted => {}
            b'(' if depth == MAX_NESTING => return Err(format!("nests lists deeper than the limit of {MAX_NESTING}")),
            b'(' => depth += 1,
            _ if depth == 0 || (depth == 1 && at + 1 < body.len()) => {
                return Err("runs on after its closing bracket".into());
            }
            _ => depth -= 1,
        }
    }
    if depth == 0 { Ok(()) } else { Err("has a bracket that is never closed".into()) }
}
