//! What a list of clashes can be narrowed and ordered by. `list` applies it.

use crate::model::length::Units;
use crate::model::{Building, Nature, Trade};
use crate::narrow_phase::Kind;
use crate::review::Status;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Order {
    /// Conflicts first. Groups are put in this order as wholes.
    #[default]
    Severity,
    Number,
    /// Most shared first, then closest first.
    Size,
    Status,
    Storey,
    Name,
    Rule,
    /// This and the following order rows as wholes, and are the worst first among equals.
    Priority,
    Owner,
    Due,
    Title,
    Label,
    Agenda,
}

impl Order {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it goes by what people have decided, and not by the clashes themselves.
    pub fn is_by_issue_fields(self) -> bool {
        self != Self::Severity && self.is_worst_first()
    }

    /// Whether rows begin in the order of severity.
    pub fn is_worst_first(self) -> bool {
        !matches!(self, Self::Number | Self::Size | Self::Status | Self::Storey | Self::Name | Self::Rule)
    }
}

/// Where a due date lies from today.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Deadline {
    Overdue,
    Soon,
    Later,
    /// The date has passed, and so has the need.
    Settled,
    Undated,
}

impl Deadline {
    pub const ALL: [Self; 5] = [Self::Overdue, Self::Soon, Self::Later, Self::Settled, Self::Undated];

    pub fn name(self) -> &'static str {
        match self {
            Self::Overdue => "Overdue",
            Self::Soon => "Due within a week",
            Self::Later => "Due later",
            Self::Settled => "Past and settled",
            Self::Undated => "No due date",
        }
    }
}

/// What a filter asks of the decisions about an issue. An empty name asks for those that have none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Terms {
    pub owner: Option<String>,
    pub priority: Option<String>,
    pub label: Option<String>,
    pub deadline: Option<Deadline>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedFilter {
    pub name: String,
    filter: Filter,
    /// The keys of the filter's files.
    #[serde(default)]
    models: [Option<String>; 2],
}

impl SavedFilter {
    pub fn new(name: &str, filter: &Filter, building: &Building) -> Self {
        let models = filter.files.map(|file| Some(building.files.get(file? as usize)?.key.clone()));
        Self { name: name.into(), filter: Filter { files: [None; 2], ..filter.clone() }, models }
    }

    /// A model that has left the project no longer narrows it.
    pub fn filter(&self, building: &Building) -> Filter {
        let index =
            |key: &String| (0..).zip(&building.files).find(|(_, file)| file.key == *key).map(|(index, _)| index);
        Filter { files: self.models.each_ref().map(|key| index(key.as_ref()?)), ..self.filter.clone() }
    }
}

/// An empty list or a `None` lets everything through.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    /// `Issue 65` and the like, or words that must all be in the row, its elements' names and ids, or what was written on it.
    pub search: String,
    /// Those in which sizes are sought.
    #[serde(skip)]
    pub units: Units,
    pub nature: Option<Nature>,
    pub rule: Option<String>,
    pub storey: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    pub kinds: Vec<Kind>,
    pub statuses: Vec<Status>,
    /// One element is of the first trade and the other of the second.
    pub trades: [Option<Trade>; 2],
    /// The same for their files.
    #[serde(skip)]
    pub files: [Option<u32>; 2],
    pub least_size: f64,
    pub only_approximate: bool,
    pub terms: Terms,
    pub only_agenda: bool,
    pub order: Order,
}

impl Filter {
    /// With the same nature and order, and nothing else.
    pub fn cleared(&self) -> Self {
        Self { nature: self.nature, order: self.order, units: self.units, ..Self::default() }
    }

    pub fn is_narrowed(&self) -> bool {
        *self != self.cleared()
    }
}
