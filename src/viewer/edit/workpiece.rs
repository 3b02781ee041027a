//! The stretch of a straight that the Reroute and Resize tools work on.

use super::tools::{Tool, ToolOptions};
use crate::geometry::Vec3;
use crate::model::Profile;
use crate::resolve::editing::Stretch;
use crate::resolve::targets;
use crate::viewer::selection::Sight;
use bevy::ecs::prelude::*;

/// A stretch is never made shorter than this.
const SHORTEST: f64 = 0.05;

/// It exists while one of those tools is in use, and the first selected element is a straight of a model.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Workpiece {
    pub stretch: Stretch,
    pub profile: Profile,
    /// The directions of its width and its height. The height points up, where it can.
    pub sides: [Vec3; 2],
    pub is_duct: bool,
    /// The two ends of its whole straight, on the stretch's centre line.
    pub whole: [Vec3; 2],
}

impl Workpiece {
    /// With one end moved along it, as far as that can go.
    pub fn with_end_moved(mut self, end: usize, by: f64) -> Self {
        let axis = self.stretch.axis();
        let station = |point: Vec3| (point - self.stretch.ends[end]).dot(axis);
        let other = station(self.stretch.ends[1 - end]);
        let by = match end {
            0 => by.min(other - SHORTEST).max(station(self.whole[0])),
            _ => by.max(other + SHORTEST).min(station(self.whole[1])),
        };
        self.stretch.ends[end] += axis * by;
        self
    }
}

pub(super) fn find(mut commands: Commands, sight: Sight, tools: Res<ToolOptions>, mut last_tool: Local<Option<Tool>>) {
    let is_new_tool = last_tool.replace(tools.tool) != Some(tools.tool);
    if !(is_new_tool || sight.selection.is_changed() || sight.layout.is_changed()) {
        return;
    }
    let layout = &sight.layout;
    let first = sight.selection.elements.first().filter(|_| matches!(tools.tool, Tool::Reroute | Tool::Resize));
    let workpiece = first.and_then(|&id| {
        let carrier = layout.building.carrier(id);
        let obstacles: Vec<_> =
            [carrier].into_iter().chain(layout.riders(carrier)).flat_map(|id| targets(layout, id)).collect();
        let stretch = Stretch::of(layout, id, &obstacles)?;
        let leg = stretch.leg(layout)?;
        let [across, up] = leg.sides();
        // An offset can be drawn out along the straight that it was cut from.
        let spine = layout.building.element(layout.building.origin(leg.element)).spine.filter(|_| stretch.is_again);
        let mut stations = spine.map_or([0.0, leg.length], |spine| spine.ends.map(|end| leg.station(end)));
        stations.sort_by(f64::total_cmp);
        let whole = [stations[0].min(0.0), stations[1].max(leg.length)].map(|station| leg.point(station));
        Some(Workpiece {
            stretch,
            profile: leg.start.profile,
            sides: [across, up * up.z.signum()],
            is_duct: leg.is_duct,
            whole,
        })
    });
    match workpiece {
        Some(workpiece) => commands.insert_resource(workpiece),
        None => commands.remove_resource::<Workpiece>(),
    }
}
