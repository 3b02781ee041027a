//! The entry of one model.

use crate::model::{Placement, Trade};
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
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
    /// A version 1 project remembers its elements' boxes from coarser meshes, and from fewer kinds of alignment.
    #[serde(skip)]
    pub is_from_version_1: bool,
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
