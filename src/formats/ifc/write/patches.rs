//! The changes to a model's text: entities that are rewritten, added and cut out. Every other byte is copied.

use super::writer::{Writer, escaped};
use crate::formats::ifc::step::StepFile;
use crate::formats::ifc::value::{Value, parse_value};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The comment before the added entities.
const MARK: &str = "/* Edited in Plenum */";

pub struct Patches<'a> {
    pub step: &'a StepFile,
    pub writer: Writer,
    line_end: &'static str,
    /// By entity, its attributes as they are to be written.
    rewritten: BTreeMap<u32, Vec<String>>,
    /// The types of those among them that are new.
    reserved: BTreeMap<u32, &'static str>,
    pub gone: BTreeSet<u32>,
}

impl<'a> Patches<'a> {
    pub fn new(step: &'a StepFile, source: &[u8], unit: f64) -> Result<Self, String> {
        if step.highest_id() > u32::MAX / 2 {
            return Err("its entity numbers are too high to add more".into());
        }
        let line_end = if memchr::memmem::find(source, b"\r\n").is_some() { "\r\n" } else { "\n" };
        let writer = Writer::new(step.highest_id(), unit, line_end);
        Ok(Self {
            step,
            writer,
            line_end,
            rewritten: BTreeMap::new(),
            reserved: BTreeMap::new(),
            gone: BTreeSet::new(),
        })
    }

    /// A number for a new entity, whose attributes [`Patches::replace`] gives later.
    pub fn reserve(&mut self, kind: &'static str) -> u32 {
        let id = self.writer.reserve().0;
        self.reserved.insert(id, kind);
        id
    }

    pub fn replace(&mut self, entity: u32, attributes: Vec<String>) {
        self.rewritten.insert(entity, attributes);
    }

    pub fn set(&mut self, entity: u32, attribute: usize, value: impl ToString) -> Result<(), String> {
        let texts = self.rewritten.entry(entity).or_insert_with(|| self.step.attribute_texts(entity));
        *texts.get_mut(attribute).ok_or_else(|| format!("entity #{entity} has too few attributes"))? =
            value.to_string();
        Ok(())
    }

    /// An entity's attributes as they now stand.
    pub fn get(&self, entity: u32) -> Value {
        match self.rewritten.get(&entity) {
            Some(texts) => parse_value(&mut format!("({})", texts.join(",")).as_bytes()),
            None => self.step.get(entity),
        }
    }

    /// The entities that one now refers to.
    pub fn references(&self, entity: u32) -> Vec<u32> {
        if !self.rewritten.contains_key(&entity) {
            return self.step.references(entity).collect();
        }
        self.get(entity).items().iter().flat_map(Value::references).collect()
    }

    /// What the rewritten entities referred to before.
    pub fn former_references(&self) -> Vec<u32> {
        let dropped = |&entity: &u32| {
            let now = self.references(entity);
            self.step.references(entity).filter(move |old| !now.contains(old))
        };
        self.rewritten.keys().flat_map(dropped).collect()
    }

    /// What the new entities refer to.
    pub fn new_references(&self) -> Vec<u32> {
        let reserved = self.reserved.keys().flat_map(|&id| self.references(id));
        reserved.chain(crate::formats::ifc::step::references_in(self.writer.text.as_bytes())).collect()
    }

    pub fn applied_to(&self, source: &[u8]) -> Result<Vec<u8>, String> {
        let step = self.step;
        let span_of = |entity: u32| {
            let span = step.original_span(entity).filter(|span| span.end <= step.data_end());
            span.ok_or_else(|| format!("entity #{entity} is not in the data section"))
        };
        let mut added = format!("{MARK}{}{}", self.line_end, self.writer.text);
        let mut patches: Vec<(Range<usize>, String)> = Vec::new();
        for (&entity, texts) in self.rewritten.iter().filter(|(entity, _)| !self.gone.contains(entity)) {
            let line = |kind: &str| format!("#{entity}={kind}({});", escaped(&texts.join(",")));
            match self.reserved.get(&entity) {
                Some(kind) => added += &(line(kind) + self.line_end),
                None => patches.push((span_of(entity)?, line(step.type_of(entity)))),
            }
        }
        patches.push((step.data_end()..step.data_end(), added));
        for &entity in &self.gone {
            let span = span_of(entity)?;
            let line_end = source[span.end..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            patches.push((span.start..span.end + line_end, String::new()));
        }
        patches.sort_by_key(|(span, _)| span.start);

        let mut output = Vec::with_capacity(source.len());
        let mut copied = 0;
        for (span, text) in patches {
            output.extend_from_slice(&source[copied..span.start]);
            output.extend_from_slice(text.as_bytes());
            copied = span.end;
        }
        output.extend_from_slice(&source[copied..]);
        Ok(output)
    }
}
