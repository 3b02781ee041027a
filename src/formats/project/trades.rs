//! The trades that the user has set for families and for single elements.

use crate::model::Trade;
use crate::review::Identity;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TradeEntry {
    /// One of these two is given.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub family: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub element: Option<Identity>,
    pub trade: Trade,
}

impl TradeEntry {
    pub(super) fn check(&self) -> Result<(), String> {
        if self.family.is_empty() == self.element.is_none() {
            return Err("an entry of `trades` must have either a `family` or an `element`".into());
        }
        Ok(())
    }

    /// What it is about, in words.
    pub fn subject(&self) -> &str {
        self.element.as_ref().map_or(&self.family, Identity::label)
    }
}
