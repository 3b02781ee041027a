//! The entry of one model.

use crate::formats::fingerprint::fingerprint_text;
use crate::model::{Placement, Trade};
use crate::review::Identity;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelEntry {
    /// What rules and decisions call the model. It stays when the file is replaced.
    #[serde(default)]
    pub key: String,
    pub path: PathBuf,
    /// The hash of the file that the decisions were made on.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub fingerprint: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub locked: bool,
    /// In metres, whatever the project's units.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub placement: Option<Placement>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trade: Option<Trade>,
    /// Elements from all over a model that is placed by hand, or that has a removal proposed. They show whether its next
    /// export is in the same place, and whether that is all of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub landmarks: Vec<Identity>,
    /// By name, the elevations that the file of a placed model gives its storeys.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub storeys: BTreeMap<String, f64>,
}

impl ModelEntry {
    /// Whether the project was saved with another file than the one that has this fingerprint.
    pub fn is_outdated_by(&self, fingerprint: u64) -> bool {
        !self.fingerprint.is_empty() && self.fingerprint != fingerprint_text(fingerprint)
    }
}

/// Reads a list of models, each a path or a whole entry.
pub(super) fn list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<ModelEntry>, D::Error> {
    struct Entry(ModelEntry);
    struct Either;
    impl<'de> Visitor<'de> for Either {
        type Value = Entry;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("the path of a model, or an object with a \"path\"")
        }

        fn visit_str<E: Error>(self, path: &str) -> Result<Entry, E> {
            Ok(Entry(ModelEntry { path: path.into(), ..ModelEntry::default() }))
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Entry, A::Error> {
            ModelEntry::deserialize(serde::de::value::MapAccessDeserializer::new(map)).map(Entry)
        }
    }
    impl<'de> Deserialize<'de> for Entry {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_any(Either)
        }
    }
    Ok(Vec::<Entry>::deserialize(deserializer)?.into_iter().map(|entry| entry.0).collect())
}
