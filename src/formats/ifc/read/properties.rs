//! Property sets and quantities, as text.

use crate::formats::ifc::step::StepFile;
use crate::formats::ifc::value::Value;
use crate::model::PropertySet;
use crate::model::length::rounded;
use rustc_hash::{FxHashMap, FxHashSet};

/// The property sets of a model. Elements share them.
#[derive(Default)]
pub struct Properties {
    pub sets: Vec<PropertySet>,
    by_entity: FxHashMap<u32, Option<u32>>,
    /// By set and the places of the values that are left out, the set without them.
    trimmed: FxHashMap<(u32, Vec<usize>), u32>,
}

impl Properties {
    /// The indices of an element's sets, which are given in order of precedence. A property that an earlier set
    /// of the same name has is left out of a later one, so an element's own value overrides its type's.
    pub fn resolve(&mut self, step: &StepFile, entities: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let mut found: Vec<u32> = Vec::new();
        for entity in entities {
            let Some(index) = self.index_of(step, entity) else { continue };
            let set = &self.sets[index as usize];
            let earlier = found.iter().map(|&other| &self.sets[other as usize]);
            let taken: Vec<&String> = (earlier.filter(|other| other.name.eq_ignore_ascii_case(&set.name)))
                .flat_map(|other| other.values.iter().map(|(name, _)| name))
                .collect();
            let is_overridden =
                |place: &usize| taken.iter().any(|name| name.eq_ignore_ascii_case(&set.values[*place].0));
            let overridden: Vec<usize> = (0..set.values.len()).filter(is_overridden).collect();
            if overridden.is_empty() {
                found.push(index);
            } else if overridden.len() < set.values.len() {
                found.push(self.without(index, overridden));
            }
        }
        found
    }

    fn index_of(&mut self, step: &StepFile, entity: u32) -> Option<u32> {
        *self.by_entity.entry(entity).or_insert_with(|| {
            self.sets.push(read(step, entity)?);
            Some(self.sets.len() as u32 - 1)
        })
    }

    fn without(&mut self, index: u32, places: Vec<usize>) -> u32 {
        *self.trimmed.entry((index, places)).or_insert_with_key(|(_, places)| {
            let mut set = self.sets[index as usize].clone();
            for &place in places.iter().rev() {
                set.values.remove(place);
            }
            self.sets.push(set);
            self.sets.len() as u32 - 1
        })
    }

    /// The first value with this name in any of these sets.
    pub fn value(&self, sets: &[u32], name: &str) -> Option<&str> {
        let mut values = sets.iter().flat_map(|&set| &self.sets[set as usize].values);
        values.find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }
}

/// The members of a complex property count as the set's own.
fn read(step: &StepFile, id: u32) -> Option<PropertySet> {
    let [name, members] = match step.type_of(id) {
        "IFCPROPERTYSET" => step.pick(id, [2, 4]),
        "IFCELEMENTQUANTITY" => step.pick(id, [2, 5]),
        _ => return None,
    };
    let mut values = Vec::new();
    let mut seen = FxHashSet::default();
    // The next to be read is the last.
    let mut waiting: Vec<u32> = members.references().collect();
    waiting.reverse();
    while let Some(id) = waiting.pop() {
        if !seen.insert(id) {
            continue;
        }
        let property = step.get(id);
        let inner = match step.type_of(id) {
            "IFCCOMPLEXPROPERTY" => property.at(3),
            "IFCPHYSICALCOMPLEXQUANTITY" => property.at(2),
            kind => {
                values.push((property.at(0).text().to_owned(), value_of(kind, &property)));
                continue;
            }
        };
        waiting.extend(inner.items().iter().rev().filter_map(Value::reference));
    }
    Some(PropertySet { name: name.text().into(), values })
}

fn value_of(kind: &str, property: &Value) -> String {
    match kind {
        "IFCPROPERTYBOUNDEDVALUE" => format!("{} to {}", show(property.at(3)), show(property.at(2))),
        _ if kind.starts_with("IFCQUANTITY") => show(property.at(3)),
        _ => show(property.at(2)),
    }
}

fn show(value: &Value) -> String {
    match value {
        Value::Null | Value::Ref(_) => String::new(),
        Value::Number(number) => rounded(*number, 6),
        Value::Enum(word) if word == "T" => "true".into(),
        Value::Enum(word) if word == "F" => "false".into(),
        Value::Text(text) | Value::Enum(text) => text.clone(),
        Value::List(items) => items.iter().map(show).collect::<Vec<_>>().join(", "),
    }
}
