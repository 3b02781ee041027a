//! How well a model sits among the others.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Good,
    Doubtful,
    Poor,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rating {
    pub grade: Grade,
    /// What speaks against it, the worst first.
    pub faults: Vec<String>,
}

impl Rating {
    /// Such as `fits poorly: 40% of the WCs and basins sit in slabs or columns`.
    pub fn words(&self) -> String {
        match self.grade {
            Grade::Good => "fits well".into(),
            Grade::Doubtful => format!("fits doubtfully: {}", self.faults.join("; ")),
            Grade::Poor => format!("fits poorly: {}", self.faults.join("; ")),
        }
    }
}
