//! The STEP text of an IFC file, tidied and indexed.
//!
//! Comments, wrapped lines, spaces, letter case and Latin-1 are dealt with here, once. The mesher
//! then gets text in one plain form, and the editor gets each entity's place in the original bytes.

use super::value::{Value, leading_number, parse_value};
use crate::formats::files;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::str::FromStr;

/// The deepest that lists may nest. IFC itself needs four levels.
const MAX_NESTING: u32 = 32;

const END: &[u8] = b"END-ISO-10303-21";
const STRAY_APOSTROPHE: &str = "a text has a stray apostrophe in it; write it twice ('') or take it out";

#[derive(Clone, Debug)]
struct Entity {
    id: u32,
    /// In the tidy text: where the type name starts, where the `(` is, and where the `;` is.
    marks: [u32; 3],
    /// In the original bytes, from the `#` to after the `;`.
    original: Range<u32>,
}

#[derive(Default)]
pub struct Step {
    /// One statement a line, in UTF-8, without spaces or comments.
    text: Vec<u8>,
    pub schema: String,
    pub time_stamp: String,
    /// Where the `ENDSEC` of the data is in the original bytes.
    pub data_end: usize,
    has_dangling: bool,
    /// The line on which more entities follow the end of the file, as when two files are pasted together.
    pub sequel: Option<usize>,
    entities: Vec<Entity>,
    places: FxHashMap<u32, u32>,
}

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

impl Step {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        const NOT_IFC: &str = "this is not an IFC file: it does not start with ISO-10303-21";
        let mut step = Self { text: Vec::with_capacity(bytes.len()), ..Self::default() };
        let (mut at, mut start, mut original_start, mut ended) = (0, 0, 0, false);
        let line_of = |at: usize| memchr::memchr_iter(b'\n', &bytes[..at]).count() + 1;
        while at < bytes.len() && !ended {
            if step.text.len() == start {
                original_start = at;
            }
            let run = bytes[at..].iter().position(|&byte| !PLAIN[usize::from(byte)]).unwrap_or(bytes.len() - at);
            step.text.extend_from_slice(&bytes[at..at + run]);
            at += run + 1;
            if start == 0 && !b"ISO-10303-21".starts_with(&step.text) {
                return Err(NOT_IFC.into());
            }
            match bytes.get(at - 1) {
                Some(b'\'') => {
                    let Some(length) = memchr::memchr(b'\'', &bytes[at..]) else {
                        if memchr::memmem::find(&bytes[at..], END).is_some() {
                            return Err(format!("line {}: {STRAY_APOSTROPHE}", line_of(original_start)));
                        }
                        break;
                    };
                    step.text.push(b'\'');
                    step.push_string(&bytes[at..at + length]);
                    step.text.push(b'\'');
                    at += length + 1;
                    // After a text comes the next value, or its own second half if it holds an apostrophe.
                    let next = bytes[at..].iter().find(|byte| byte.is_ascii_graphic());
                    let is_stray = next.is_some_and(|next| !b",)'/".contains(next));
                    if is_stray || swallows_entity(&bytes[at - length - 1..at]) {
                        return Err(format!("line {}: {STRAY_APOSTROPHE}", line_of(original_start)));
                    }
                }
                Some(b'/') if bytes.get(at) == Some(&b'*') => {
                    let Some(length) = memchr::memmem::find(&bytes[at + 1..], b"*/") else { break };
                    at += length + 3;
                }
                Some(b';') => {
                    ended = step
                        .finish_statement(start, original_start..at)
                        .map_err(|cause| format!("line {}: {cause}", line_of(original_start)))?;
                    start = step.text.len();
                }
                Some(letter) if letter.is_ascii_graphic() => step.text.push(letter.to_ascii_uppercase()),
                _ => {}
            }
        }
        if !step.text.starts_with(b"ISO-10303-21") {
            return Err(NOT_IFC.into());
        }
        if !ended && step.text[start..] != *END {
            return Err(
                "the file is cut short: it does not end with END-ISO-10303-21; export or download it again".into()
            );
        }
        if !step.schema.starts_with("IFC") {
            return Err(format!(
                "its schema is `{}`, not IFC2X3, IFC4 or IFC4X3; export the model as IFC",
                step.schema
            ));
        }
        let rest = bytes.get(at..).unwrap_or_default();
        let starts_more = |from: &usize| rest[*from..].starts_with(b"ISO-10303-21") || starts_entity(&rest[*from..]);
        step.sequel = memchr::memchr2_iter(b'I', b'#', rest).find(starts_more).map(|from| line_of(at + from));
        step.has_dangling =
            step.entities.iter().any(|entity| step.references_of(entity).any(|id| !step.places.contains_key(&id)));
        Ok(step)
    }

    fn push_string(&mut self, raw: &[u8]) {
        if raw.iter().all(|byte| (b' '..=b'~').contains(byte)) {
            self.text.extend_from_slice(raw);
        } else {
            let unwrapped: Vec<u8> = raw.iter().copied().filter(|byte| !matches!(byte, b'\r' | b'\n')).collect();
            self.text.extend_from_slice(files::text(&unwrapped).as_bytes());
        }
    }

    /// Indexes the statement that starts at `start`. Returns whether it ends the file.
    fn finish_statement(&mut self, start: usize, original: Range<usize>) -> Result<bool, String> {
        let (statement, end) = (&self.text[start..], self.text.len());
        let ended = statement == END;
        if u32::try_from(end).is_err() {
            return Err("the file is too large".into());
        }
        if let Some(rest) = statement.strip_prefix(b"#") {
            let (id, digits) = leading_number(rest).ok_or("an entity has no usable number")?;
            let open = memchr::memchr(b'(', statement).filter(|_| rest.get(digits) == Some(&b'='));
            let open = open.ok_or_else(|| format!("entity #{id} is not of the form #{id}=NAME(…)"))?;
            check_nesting(&statement[open..]).map_err(|cause| format!("entity #{id} {cause}"))?;
            if self.places.insert(id, self.entities.len() as u32).is_some() {
                return Err(format!("entity #{id} is defined twice"));
            }
            let marks = [start + digits + 2, start + open, end].map(|mark| mark as u32);
            self.entities.push(Entity { id, marks, original: original.start as u32..original.end as u32 });
        } else if let Some(rest) = statement.strip_prefix(b"FILE_SCHEMA") {
            check_nesting(rest)?;
            self.schema = parse_value(&mut &rest[..]).at(0).at(0).text().to_uppercase();
        } else if let Some(rest) = statement.strip_prefix(b"FILE_NAME") {
            check_nesting(rest)?;
            self.time_stamp = parse_value(&mut &rest[..]).at(1).text().into();
        } else if statement == b"ENDSEC" {
            self.data_end = original.start;
        }
        self.text.extend_from_slice(b";\n");
        Ok(ended)
    }

    fn entity(&self, id: u32) -> Option<&Entity> {
        self.places.get(&id).map(|&place| &self.entities[place as usize])
    }

    fn type_name(&self, entity: &Entity) -> &str {
        std::str::from_utf8(&self.text[entity.marks[0] as usize..entity.marks[1] as usize]).unwrap_or_default()
    }

    fn body(&self, entity: &Entity) -> &[u8] {
        &self.text[entity.marks[1] as usize..entity.marks[2] as usize]
    }

    /// Every entity's number and upper-case type name.
    pub fn all(&self) -> impl Iterator<Item = (u32, &str)> {
        self.entities.iter().map(|entity| (entity.id, self.type_name(entity)))
    }

    /// The entities of one upper-case type.
    pub fn of_type<'a>(&'a self, name: &'a str) -> impl Iterator<Item = u32> + 'a {
        self.all().filter(move |(_, own)| *own == name).map(|(id, _)| id)
    }

    pub fn first(&self, name: &str) -> Option<u32> {
        self.of_type(name).next()
    }

    /// The upper-case type name; empty if there is no such entity.
    pub fn type_of(&self, id: u32) -> &str {
        self.entity(id).map_or("", |entity| self.type_name(entity))
    }

    /// The attributes as a list; `Null` if there is no such entity.
    pub fn get(&self, id: u32) -> Value {
        self.entity(id).map_or(Value::Null, |entity| parse_value(&mut self.body(entity)))
    }

    /// The attributes of the entity that `value` refers to.
    pub fn follow(&self, value: &Value) -> Value {
        value.reference().map_or(Value::Null, |id| self.get(id))
    }

    /// Where each attribute is in the tidy text.
    fn attributes(&self, id: u32) -> impl Iterator<Item = Range<usize>> {
        let whole = self.entity(id).map_or(0..0, |entity| entity.marks[1] as usize..entity.marks[2] as usize);
        members(&self.text, whole)
    }

    /// The text of each attribute.
    pub fn attribute_texts(&self, id: u32) -> Vec<String> {
        self.attributes(id).map(|span| String::from_utf8_lossy(&self.text[span]).into_owned()).collect()
    }

    /// The text of one attribute; empty if there is none.
    pub fn attribute_text(&self, id: u32, attribute: usize) -> &str {
        let span = self.attributes(id).nth(attribute).unwrap_or_default();
        std::str::from_utf8(&self.text[span]).unwrap_or_default()
    }

    /// Every number in an attribute that is a list of lists. It takes far less time and memory than [`Step::get`].
    pub fn numbers<T: FromStr>(&self, id: u32, attribute: usize) -> Option<Vec<T>> {
        let tokens = self.attribute_text(id, attribute).split(['(', ')', ',', '$']);
        tokens.filter(|token| !token.is_empty()).map(|token| token.parse().ok()).collect()
    }

    /// How many items an attribute lists, without the memory that reading them would take.
    pub fn list_length(&self, id: u32, attribute: usize) -> u64 {
        self.attributes(id).nth(attribute).map_or(0, |span| members(&self.text, span).count() as u64)
    }

    /// The tidy text, with every item taken out of one attribute of each of these entities.
    pub fn text_with_lists_emptied(&self, ids: impl Iterator<Item = u32>, attribute: usize) -> Vec<u8> {
        let mut text = self.text.clone();
        for span in ids.filter_map(|id| self.attributes(id).nth(attribute)) {
            if let [b'(', close, rest @ ..] = &mut text[span] {
                *close = b')';
                rest.fill(b' ');
            }
        }
        text
    }

    pub fn original_span(&self, id: u32) -> Option<Range<usize>> {
        self.entity(id).map(|entity| entity.original.start as usize..entity.original.end as usize)
    }

    pub fn is_ifc2x3(&self) -> bool {
        self.schema.starts_with("IFC2")
    }

    pub fn highest_id(&self) -> u32 {
        self.entities.iter().map(|entity| entity.id).max().unwrap_or_default()
    }

    /// The entities that one refers to.
    pub fn references(&self, id: u32) -> impl Iterator<Item = u32> {
        self.entity(id).into_iter().flat_map(|entity| self.references_of(entity))
    }

    fn references_of(&self, entity: &Entity) -> impl Iterator<Item = u32> {
        references_in(self.body(entity))
    }

    /// An entity that `roots` depend on and that the file lacks. A context belongs to no one shape, and ends the search.
    pub fn missing_under(&self, roots: impl Iterator<Item = u32>) -> Option<u32> {
        let mut seen = FxHashSet::default();
        let mut open: Vec<u32> = roots.filter(|_| self.has_dangling).collect();
        while let Some(id) = open.pop() {
            let Some(entity) = self.entity(id) else { return Some(id) };
            if !self.type_name(entity).ends_with("CONTEXT") && seen.insert(id) {
                open.extend(self.references_of(entity));
            }
        }
        None
    }
}

/// The numbers that follow a `#` outside any text.
pub fn references_in(text: &[u8]) -> impl Iterator<Item = u32> {
    let mut quoted = false;
    memchr::memchr2_iter(b'#', b'\'', text).filter_map(move |at| {
        quoted ^= text[at] == b'\'';
        (!quoted && text[at] == b'#').then(|| leading_number(&text[at + 1..]).map_or(0, |(id, _)| id))
    })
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

/// The places of the members of the list at `span`; none if it is no list.
fn members(text: &[u8], span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let is_filled = matches!(text[span.clone()], [b'(', next, ..] if next != b')');
    let (mut start, mut depth, mut quoted) = (span.start + 1, 0, false);
    span.take_while(move |_| is_filled).filter_map(move |at| {
        quoted ^= text[at] == b'\'';
        let ends_member = !quoted && depth == 1 && matches!(text[at], b',' | b')');
        match text[at] {
            b'(' if !quoted => depth += 1,
            b')' if !quoted => depth -= 1,
            _ => {}
        }
        ends_member.then(|| std::mem::replace(&mut start, at + 1)..at)
    })
}

fn check_nesting(body: &[u8]) -> Result<(), String> {
    let (mut depth, mut quoted) = (0u32, false);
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
