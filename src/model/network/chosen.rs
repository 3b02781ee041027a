//! The joints that the user has made or ruled out by hand.

use crate::model::Pair;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tie {
    Joined,
    Parted,
}

/// Whether a tie is for two elements, or for wherever their families meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieScope {
    Elements,
    Families,
}

/// What is said of two elements goes before what is said of their families.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChosenJoints {
    /// By loaded elements.
    pub pairs: BTreeMap<Pair, Tie>,
    /// By two names in order.
    families: BTreeMap<[String; 2], Tie>,
}

fn in_order([a, b]: [&str; 2]) -> [String; 2] {
    [a.min(b), a.max(b)].map(String::from)
}

impl ChosenJoints {
    pub fn families(&self) -> impl Iterator<Item = (&[String; 2], Tie)> {
        self.families.iter().map(|(names, tie)| (names, *tie))
    }

    pub fn of_families(&self, names: [&str; 2]) -> Option<Tie> {
        if self.families.is_empty() {
            return None;
        }
        self.families.get(&in_order(names)).copied()
    }

    /// `None` leaves them to the ports and shapes again.
    pub fn set_families(&mut self, names: [&str; 2], tie: Option<Tie>) {
        match tie {
            Some(tie) => self.families.insert(in_order(names), tie),
            None => self.families.remove(&in_order(names)),
        };
    }
}
