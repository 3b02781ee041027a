//! The entities of an IFC file, by number and by type.
//!
//! The mesher gets each one's text in one plain form, and the editor gets its place in the original bytes.

use super::scan::{END, Entry, Scan, line_of};
use super::value::{Number, Value, leading_number, members, numbers_in, parse_value};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::ops::Range;

/// Numbers up to this many times the count of entities are looked up in a table. Exporters leave few gaps.
const TABLE_SPREAD: usize = 8;
const NOWHERE: u32 = u32::MAX;

pub struct StepFile {
    bytes: Vec<u8>,
    scan: Scan,
    has_dangling: bool,
    /// By number, an index into the entries. Numbers beyond it are in `far_places`.
    places: Vec<u32>,
    far_places: FxHashMap<u32, u32>,
    /// By kind, the numbers of its entities in the file's order.
    by_kind: Vec<Vec<u32>>,
}

impl StepFile {
    pub fn parse(bytes: Vec<u8>) -> Result<Self, String> {
        let scan = Scan::of(&bytes)?;
        let highest = scan.entries.iter().map(|entry| entry.id).max().unwrap_or_default();
        let mut places = vec![NOWHERE; (highest as usize + 1).min(scan.entries.len() * TABLE_SPREAD)];
        let mut far_places = FxHashMap::default();
        let mut by_kind = vec![Vec::new(); scan.kinds.len()];
        for (index, entry) in (0..).zip(&scan.entries) {
            let place =
                places.get_mut(entry.id as usize).unwrap_or_else(|| far_places.entry(entry.id).or_insert(NOWHERE));
            if *place != NOWHERE {
                let line = line_of(&bytes, entry.original.start as usize);
                return Err(format!("line {line}: entity #{} is defined twice", entry.id));
            }
            *place = index;
            by_kind[entry.kind as usize].push(entry.id);
        }
        let mut step = Self { bytes, scan, has_dangling: false, places, far_places, by_kind };
        let dangles = |entry: &Entry| references_in(step.body_of(entry)).any(|id| step.entry(id).is_none());
        step.has_dangling = step.scan.entries.par_iter().any(dangles);
        Ok(step)
    }

    pub fn schema(&self) -> &str {
        &self.scan.schema
    }

    pub fn time_stamp(&self) -> &str {
        &self.scan.time_stamp
    }

    /// Where the `ENDSEC` of the data is in the original bytes.
    pub fn data_end(&self) -> usize {
        self.scan.data_end
    }

    /// The line on which more entities follow the end of the file, as when two files are pasted together.
    pub fn sequel(&self) -> Option<usize> {
        self.scan.sequel
    }

    #[inline]
    fn entry(&self, id: u32) -> Option<&Entry> {
        let place = self.places.get(id as usize).or_else(|| self.far_places.get(&id))?;
        self.scan.entries.get(*place as usize)
    }

    #[inline]
    fn body_of(&self, entry: &Entry) -> &[u8] {
        let Range { start, end } = entry.body;
        match (start as usize).checked_sub(self.bytes.len()) {
            Some(start) => &self.scan.tidied[start..end as usize - self.bytes.len()],
            None => &self.bytes[start as usize..end as usize],
        }
    }

    /// The text of the attributes, in their brackets; empty if there is no such entity.
    #[inline]
    pub fn body(&self, id: u32) -> &[u8] {
        self.entry(id).map_or(&[], |entry| self.body_of(entry))
    }

    /// Every entity's number and upper-case type name.
    pub fn all(&self) -> impl Iterator<Item = (u32, &str)> {
        self.scan.entries.iter().map(|entry| (entry.id, self.scan.kinds[entry.kind as usize].as_str()))
    }

    /// Each upper-case type name that is used, with its entities.
    pub fn kinds(&self) -> impl Iterator<Item = (&str, &[u32])> {
        self.scan.kinds.iter().map(String::as_str).zip(self.by_kind.iter().map(Vec::as_slice))
    }

    /// The place of an entity's type among [`StepFile::kinds`].
    #[inline]
    pub fn kind_of(&self, id: u32) -> Option<usize> {
        self.entry(id).map(|entry| entry.kind as usize)
    }

    /// The entities of one upper-case type.
    pub fn of_type<'a>(&'a self, name: &'a str) -> impl Iterator<Item = u32> + 'a {
        self.kinds().filter(move |(own, _)| *own == name).flat_map(|(_, ids)| ids.iter().copied())
    }

    pub fn first(&self, name: &str) -> Option<u32> {
        self.of_type(name).next()
    }

    /// The upper-case type name; empty if there is no such entity.
    #[inline]
    pub fn type_of(&self, id: u32) -> &str {
        self.kind_of(id).map_or("", |kind| &self.scan.kinds[kind])
    }

    /// The attributes as a list; `Null` if there is no such entity.
    pub fn get(&self, id: u32) -> Value {
        parse_value(&mut self.body(id))
    }

    /// The attributes of the entity that `value` refers to.
    pub fn follow(&self, value: &Value) -> Value {
        value.reference().map_or(Value::Null, |id| self.get(id))
    }

    /// Some of the attributes, in rising order, without the cost of reading the others.
    pub fn pick<const N: usize>(&self, id: u32, attributes: [usize; N]) -> [Value; N] {
        let mut texts = members(self.body(id)).enumerate();
        let mut picked = [const { Value::Null }; N];
        for (value, attribute) in picked.iter_mut().zip(attributes) {
            if let Some((_, mut text)) = texts.find(|(index, _)| *index == attribute) {
                *value = parse_value(&mut text);
            }
        }
        picked
    }

    /// One attribute, likewise.
    pub fn attribute(&self, id: u32, attribute: usize) -> Value {
        parse_value(&mut self.attribute_bytes(id, attribute))
    }

    fn attribute_bytes(&self, id: u32, attribute: usize) -> &[u8] {
        members(self.body(id)).nth(attribute).unwrap_or_default()
    }

    /// The text of each attribute.
    pub fn attribute_texts(&self, id: u32) -> Vec<String> {
        members(self.body(id)).map(String::from_utf8_lossy).map(Cow::into_owned).collect()
    }

    /// The text of one attribute; empty if there is none.
    pub fn attribute_text(&self, id: u32, attribute: usize) -> &str {
        std::str::from_utf8(self.attribute_bytes(id, attribute)).unwrap_or_default()
    }

    /// Every number in an attribute that is a list of lists. It takes far less time and memory than [`StepFile::get`].
    pub fn numbers<T: Number>(&self, id: u32, attribute: usize) -> Option<Vec<T>> {
        numbers_in(self.attribute_bytes(id, attribute))
    }

    /// How many items an attribute lists, without the memory that reading them would take.
    pub fn list_length(&self, id: u32, attribute: usize) -> u64 {
        members(self.attribute_bytes(id, attribute)).count() as u64
    }

    /// The whole file in the plain form, with every item taken out of one attribute of each of these entities.
    pub fn text_with_lists_emptied(&self, ids: impl Iterator<Item = u32>, attribute: usize) -> Vec<u8> {
        let emptied: FxHashSet<u32> = ids.collect();
        let mut text = self.scan.header.clone();
        for (id, name) in self.all() {
            text.extend_from_slice(format!("#{id}={name}(").as_bytes());
            let mut attributes: Vec<&[u8]> = members(self.body(id)).collect();
            if emptied.contains(&id)
                && let Some(list @ [b'(', ..]) = attributes.get_mut(attribute)
            {
                *list = b"()";
            }
            text.extend(attributes.join(&b','));
            text.extend_from_slice(b");\n");
        }
        text.extend([b"ENDSEC;\n", END, b";\n"].concat());
        text
    }

    pub fn original_span(&self, id: u32) -> Option<Range<usize>> {
        self.entry(id).map(|entry| entry.original.start as usize..entry.original.end as usize)
    }

    pub fn is_ifc2x3(&self) -> bool {
        self.schema().starts_with("IFC2")
    }

    pub fn highest_id(&self) -> u32 {
        self.scan.entries.iter().map(|entry| entry.id).max().unwrap_or_default()
    }

    /// The entities that one refers to.
    pub fn references(&self, id: u32) -> impl Iterator<Item = u32> {
        references_in(self.body(id))
    }

    /// An entity that `roots` depend on and that the file lacks. A context belongs to no one shape, and ends the search.
    pub fn missing_under(&self, roots: impl Iterator<Item = u32>) -> Option<u32> {
        if !self.has_dangling {
            return None;
        }
        let mut seen = FxHashSet::default();
        let mut open: Vec<u32> = roots.collect();
        while let Some(id) = open.pop() {
            if self.entry(id).is_none() {
                return Some(id);
            }
            if !self.type_of(id).ends_with("CONTEXT") && seen.insert(id) {
                open.extend(self.references(id));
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
