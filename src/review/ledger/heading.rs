//! What people call an issue, and how they rank it. A clash that is in no issue has one of its own.

use super::comment::is_default;
use super::history::Choice;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Heading {
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub priority: String,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Vec<String>,
}

impl Heading {
    pub fn choices(&self) -> [Choice; 3] {
        [
            Choice::Title(self.title.clone()),
            Choice::Priority(self.priority.clone()),
            Choice::Labels(self.labels.clone()),
        ]
    }

    pub fn set(&mut self, choice: Choice) {
        match choice {
            Choice::Title(title) => self.title = title,
            Choice::Priority(priority) => self.priority = priority,
            Choice::Labels(labels) => self.labels = labels,
            _ => {}
        }
    }
}
