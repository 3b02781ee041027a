//! Totals over the whole check.

use super::Session;
use crate::model::Trade;
use crate::review::list::trade_matrix;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Figures that take a pass over everything, and so are kept until the review changes.
pub struct Overview {
    pub open: usize,
    pub approximate: usize,
    /// By file, how many of its elements no rule checks.
    pub outside_rules: Vec<usize>,
    pub is_complete: bool,
    pub warnings: Vec<String>,
    pub trades: Vec<Trade>,
    pub storeys: Vec<String>,
    pub matrix: [[usize; Trade::ALL.len()]; Trade::ALL.len()],
}

impl Session {
    pub fn overview(&mut self) -> Arc<Overview> {
        let workspace = &self.workspace;
        self.derived.overview.get(self.list.revision, || {
            let building = workspace.scene.building();
            let storeys = building.files.iter().flat_map(|file| &file.model.storeys).map(|storey| storey.name.clone());
            let mut outside_rules = vec![0; building.files.len()];
            for id in building.ids().filter(|&id| workspace.scene.checker().widest_clearance(id).is_none()) {
                outside_rules[building.element(id).file as usize] += 1;
            }
            Overview {
                outside_rules,
                open: workspace.ledger.open_count(),
                approximate: workspace.scene.clashes().approximate_count(),
                is_complete: workspace.is_complete(),
                warnings: workspace.warnings(),
                trades: building.trades(),
                storeys: storeys.collect::<BTreeSet<_>>().into_iter().collect(),
                matrix: trade_matrix(&workspace.ledger, building),
            }
        })
    }
}
