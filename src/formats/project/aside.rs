//! The elements and families that are set aside.

use crate::review::Identity;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AsideEntry {
    /// One of these two is given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub element: Option<Identity>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub family: String,
    pub reason: String,
}

impl AsideEntry {
    pub(super) fn check(&self) -> Result<(), String> {
        if self.element.is_some() != self.family.is_empty() {
            return Err("an entry of `aside` must have either an `element` or a `family`".into());
        }
        if self.reason.trim().is_empty() {
            return Err(format!("{} is set aside with no `reason`", self.subject()));
        }
        Ok(())
    }

    /// The same for all entries about the same thing.
    pub fn key(&self) -> (Option<u64>, String) {
        (self.element.as_ref().map(Identity::present_key), self.family.clone())
    }

    pub fn subject(&self) -> &str {
        self.element.as_ref().map_or(&self.family, Identity::label)
    }
}
