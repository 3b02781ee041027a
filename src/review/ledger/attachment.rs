//! The documents and the BIM snippet that another tool has attached to a topic. They are kept to go back.

use super::comment::is_default;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Attachment {
    #[serde(skip_serializing_if = "is_default")]
    pub guid: String,
    /// The name of a file that came with the topic, or else where it is to be found.
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub base64: Option<Arc<str>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Snippet {
    #[serde(rename = "type")]
    pub kind: String,
    pub schema: String,
    pub file: Attachment,
}

impl Attachment {
    pub fn of_file(name: &str, bytes: &[u8]) -> Self {
        Self { name: name.into(), base64: Some(BASE64_STANDARD.encode(bytes).into()), ..Self::default() }
    }

    /// `None` for a link.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(self.base64.as_ref()?.as_bytes()).ok()
    }
}
