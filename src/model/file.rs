//! One file of a building.

use super::{Model, Placing};
use crate::geometry::Pose;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct File {
    /// The name that the project knows it by, which outlives a change of file name.
    pub key: String,
    /// As the user gave it.
    pub path: PathBuf,
    pub model: Arc<Model>,
    pub placing: Placing,
    /// A hash of the contents; `None` for typed-in elements.
    pub fingerprint: Option<u64>,
}

impl File {
    pub fn typed(path: PathBuf, model: Model) -> Self {
        Self { key: String::new(), path, model: Arc::new(model), placing: Placing::default(), fingerprint: None }
    }

    /// Whether its elements were typed into a project, and not read from IFC.
    pub fn is_typed(&self) -> bool {
        self.model.schema.is_empty()
    }

    pub fn name(&self) -> String {
        self.path.file_name().map_or("Typed-in elements".into(), |name| name.to_string_lossy().into_owned())
    }

    pub fn world_from_file(&self) -> Pose {
        self.placing.by_hand.map_or(self.placing.by_files, |placement| placement.applied_to(&self.placing.by_files))
    }
}
