//! The centreline that the Reroute tool shows, with its legs and corners.

use super::tools::{Tool, ToolOptions};
use crate::geometry::Vec3;
use crate::geometry::lines::closest_on_lines;
use crate::model::ElementId;
use crate::resolve::reroute::{Leg, Tracks};
use crate::viewer::selection::SelectionContext;
use bevy::ecs::prelude::*;

/// The fittings between two legs that are not in line.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub fitting: ElementId,
    pub point: Vec3,
    /// Those of its two legs.
    pub axes: [Vec3; 2],
}

/// That of the first selected element's run, on through its tees. It exists while the Reroute tool is in use.
#[derive(Resource, Clone, Debug)]
pub struct Centreline {
    /// Never empty.
    pub legs: Vec<Leg>,
    pub corners: Vec<Corner>,
    /// From one end to the other.
    pub points: Vec<Vec3>,
}

impl Centreline {
    pub fn leg_of(&self, id: ElementId) -> Option<&Leg> {
        self.legs.iter().find(|leg| leg.element == id)
    }
}

pub(super) fn find(mut commands: Commands, context: SelectionContext, tools: Res<ToolOptions>) {
    if !(tools.is_changed() || context.selection.is_changed() || context.layout.is_changed()) {
        return;
    }
    let first = if tools.tool == Tool::Reroute { context.selection.elements.first() } else { None };
    let track = first.and_then(|&id| Tracks::of(&context.layout).through(id));
    let Some(track) = track.filter(|track| !track.legs.is_empty()) else {
        return commands.remove_resource::<Centreline>();
    };
    let mut line =
        Centreline { legs: track.legs.clone(), corners: Vec::new(), points: vec![track.legs[0].start.center] };
    for (junction, [before, after]) in track.junctions[1..].iter().zip(track.legs.array_windows()) {
        let end = before.point(before.length);
        let crossing = closest_on_lines(end, before.axis(), after.start.center, after.axis());
        match (crossing, junction.members.first()) {
            (Some([along, _]), Some(&fitting)) if !before.is_parallel_to(after) => {
                let point = end + before.axis() * along;
                line.corners.push(Corner { fitting, point, axes: [before.axis(), after.axis()] });
                line.points.push(point);
            }
            _ => line.points.extend([end, after.start.center]),
        }
    }
    line.points.extend(track.legs.last().map(|leg| leg.point(leg.length)));
    commands.insert_resource(line);
}
