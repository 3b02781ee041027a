//! The size that a part of a run goes by.

use super::{Building, ElementId};

/// Fittings are seldom joined in longer rows than this.
const MOST_STEPS: usize = 4;

impl Building {
    /// The larger side of a straight's section. Another part has that of the largest of the nearest straights, and
    /// insulation that of its host. `None` for what is no part of a run.
    pub fn service_size(&self, id: ElementId) -> Option<f64> {
        let id = self.origin(self.host_or_self(id));
        if !self.element(id).role.is_part() {
            return None;
        }
        let mut reached = vec![id];
        for _ in 0..=MOST_STEPS {
            let sizes = reached.iter().filter_map(|&part| self.element(part).size);
            if let Some(size) = sizes.map(|size| size.width.max(size.height)).reduce(f64::max) {
                return Some(size);
            }
            let joined =
                reached.iter().flat_map(|&part| self.network.joints_of(part).map(move |(_, joint)| joint.other(part)));
            reached = joined.filter(|&part| self.element(part).role.is_part()).collect();
            reached.sort_unstable();
            reached.dedup();
        }
        let [thickness, ..] = self.element(id).solid.obb.sorted_sizes();
        Some(thickness)
    }
}
