//! The rules, as a project has them.

use super::values::Length;
use crate::model::rules::Set;
use serde::{Deserialize, Serialize};

/// With its number, the name of a rule that was given none.
pub(super) const UNNAMED_RULE: &str = "Rule ";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuleEntry {
    pub(super) name: String,
    pub(super) a: Set,
    pub(super) b: Set,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) tolerance: Option<Length>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) clearance: Option<Length>,
}

impl RuleEntry {
    /// Whether the two check the same, under one name or with a name on only one of them.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        let is_unnamed = self.name.is_empty() || other.name.is_empty();
        *self == Self { name: if is_unnamed { self.name.clone() } else { other.name.clone() }, ..other.clone() }
    }
}
