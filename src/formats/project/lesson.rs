//! The lesson that a scene was saved from.

use super::typed::TypedElement;
use crate::formats::fingerprint::{self, fingerprint_text};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonEntry {
    pub name: String,
    /// Its tab or step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// All that can be typed or chosen in it, by name. Lengths are metres, whatever the project's units.
    #[serde(default)]
    pub values: BTreeMap<String, Vec<f64>>,
    /// The hash of the elements that it was saved with.
    #[serde(default)]
    fingerprint: String,
}

fn fingerprint(elements: &[TypedElement]) -> String {
    let bytes = serde_json::to_vec(elements).expect("plain data always serialises");
    fingerprint_text(fingerprint::fingerprint(&bytes))
}

impl LessonEntry {
    pub fn new(name: &str, part: Option<String>, values: BTreeMap<String, Vec<f64>>) -> Self {
        Self { name: name.into(), part, values, fingerprint: String::new() }
    }

    pub(super) fn saved_with(self, elements: &[TypedElement]) -> Self {
        Self { fingerprint: fingerprint(elements), ..self }
    }

    /// False once someone has edited the elements, since the lesson would not show that.
    pub(super) fn stands_for(&self, elements: &[TypedElement]) -> bool {
        elements.is_empty() || self.fingerprint == fingerprint(elements)
    }
}
