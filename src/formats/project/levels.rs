//! The levels that the user has set.

use super::values::Length;
use crate::model::floors::Level;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LevelEntry {
    name: String,
    elevation: Length,
}

impl LevelEntry {
    pub fn of(level: &Level) -> Self {
        Self { name: level.name.clone(), elevation: Length::Metres(level.elevation) }
    }

    pub fn to_level(&self) -> Level {
        Level { name: self.name.clone(), elevation: self.elevation.metres() }
    }
}

pub(super) fn settle(levels: &mut [LevelEntry], unit: f64) -> Result<(), String> {
    let mut names = rustc_hash::FxHashSet::default();
    for level in levels {
        level.elevation.settle(unit)?;
        if level.name.trim().is_empty() {
            return Err("a level has no `name`".into());
        }
        if !names.insert(level.name.clone()) {
            return Err(format!("two levels have the name `{}`", level.name));
        }
    }
    Ok(())
}
