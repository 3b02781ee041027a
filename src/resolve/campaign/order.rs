//! What a campaign is asked to clear, and what it says of the rest.

use super::goal::Goal;
use super::step::Step;
use crate::model::ElementId;
use crate::resolve::{Limit, Means, Mode};

#[derive(Clone, Debug)]
pub struct Order {
    pub goals: Vec<Goal>,
    pub mode: Mode,
    pub reach: f64,
    pub means: Vec<Means>,
    /// Nothing like one of these is proposed for its goals again.
    pub refused: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Why {
    /// The search was stopped before it had tried everything.
    Stopped,
    /// The user has turned down its fix.
    Refused,
    /// Its fix no longer fitted when it was to be made.
    Stale,
    /// There is at least one limit, and its element is one that a file has.
    Held(Vec<Limit>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unresolved {
    pub goal: Goal,
    pub why: Why,
}

impl Why {
    pub fn limits(&self) -> &[Limit] {
        if let Self::Held(limits) = self { limits } else { &[] }
    }

    /// One word for scripts, and to count by.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Stopped => "stopped",
            Self::Refused => "refused",
            Self::Stale => "stale",
            Self::Held(limits) => limits[0].cause.into(),
        }
    }

    pub fn describe(&self, name: impl Fn(ElementId) -> String) -> String {
        match self {
            Self::Stopped => "the search was stopped before it had tried everything".into(),
            Self::Refused => "its fix was turned down".into(),
            Self::Stale => "its fix no longer fitted".into(),
            Self::Held(limits) => {
                Vec::from_iter(limits.iter().map(|limit| limit.describe(&name(limit.element)))).join("; ")
            }
        }
    }
}
