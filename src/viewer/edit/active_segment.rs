//! The stretch of a straight that the Reroute and Resize tools work on.

use super::tools::{Tool, ToolOptions};
use crate::geometry::Vec3;
use crate::model::Profile;
use crate::resolve::editing::Stretch;
use crate::resolve::targets;
use crate::viewer::selection::SelectionContext;
use bevy::ecs::prelude::*;

/// A stretch is never made shorter than this.
const SHORTEST: f64 = 0.05;

/// It exists while one of those tools is in use, and the first selected element is a straight of a model.
#[derive(Resource, Clone, Copy, Debug)]
pub struct ActiveSegment {
    pub stretch: Stretch,
    pub profile: Profile,
    /// The directions of its width and its height. The height points up, where it can.
    pub sides: [Vec3; 2],
    pub is_duct: bool,
    /// The two ends of its whole straight, on the stretch's centre line.
    pub whole: [Vec3; 2],
}

impl ActiveSegment {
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

pub(super) fn find(
    mut commands: Commands,
    context: SelectionContext,
    tools: Res<ToolOptions>,
    mut last_tool: Local<Option<Tool>>,
) {
    let is_new_tool = last_tool.replace(tools.tool) != Some(tools.tool);
    if !(is_new_tool || context.selection.is_changed() || context.layout.is_changed()) {
        return;
    }
    let layout = &context.layout;
    let first =
        if matches!(tools.tool, Tool::Reroute | Tool::Resize) { context.selection.elements.first() } else { None };
    let active_segment = first.and_then(|&id| {
        let bare = layout.building.host_or_self(id);
        let obstacles: Vec<_> =
            [bare].into_iter().chain(layout.insulation_on(bare)).flat_map(|id| targets(layout, id)).collect();
        let stretch = Stretch::of(layout, id, &obstacles)?;
        let leg = stretch.leg(layout)?;
        let [across, up] = leg.sides();
        // An offset can be drawn out along the straight that it was cut from.
        let spine =
            if stretch.is_again { layout.building.element(layout.building.origin(leg.element)).spine } else { None };
        let mut stations = spine.map_or([0.0, leg.length], |spine| spine.ends.map(|end| leg.station(end)));
        stations.sort_by(f64::total_cmp);
        let whole = [stations[0].min(0.0), stations[1].max(leg.length)].map(|station| leg.point(station));
        Some(ActiveSegment {
            stretch,
            profile: leg.start.profile,
            sides: [across, up * up.z.signum()],
            is_duct: leg.is_duct,
            whole,
        })
    });
    match active_segment {
        Some(active_segment) => commands.insert_resource(active_segment),
        None => commands.remove_resource::<ActiveSegment>(),
    }
}
