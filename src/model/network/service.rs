//! What a system carries.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum ServiceKind {
    Air,
    Pressure,
    /// It runs by gravity, or vents a pipe that does, so it must never dip.
    Drain,
    Cable,
    Unknown,
}

impl ServiceKind {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Air => "Air",
            Self::Pressure => "Pressure pipe",
            Self::Drain => "Gravity drain",
            Self::Cable => "Cables",
            Self::Unknown => "Unknown service",
        }
    }
}

/// What the members of one system say together.
#[derive(Clone, Copy, Debug)]
pub struct Service {
    pub(super) kind: ServiceKind,
    /// In percent, the fall that much of it has. `None` too where it is known to be no drain.
    pub(super) fall: Option<f64>,
}
