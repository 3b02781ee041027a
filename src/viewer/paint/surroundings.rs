//! What stands round the clash in view: its runs and neighbours, which stay solid, and whatever would hide it.

use crate::geometry::{Aabb, Vec3};
use crate::model::network::{Onward, walk};
use crate::model::{Construct, Element, ElementId, Role};
use crate::scene::Layout;
use crate::viewer::camera::{Lens, View};
use crate::viewer::selection::SelectionContext;
use bevy::ecs::prelude::*;
use rustc_hash::FxHashSet;

/// A run is followed this far from the clash, and neighbours are within the other.
const RUN_REACH: f64 = 5.0;
const NEIGHBOUR_REACH: f64 = 1.0;
/// They are drawn again in every frame of a drag, so they have no more triangles than this.
const MOST_TRIANGLES: usize = 16_000;
/// The view is kept clear within this share of its height of the clash, on a square of lines of sight.
const CLEAR_SHARE: f64 = 0.16;
const SIGHT_LINES: i32 = 2;
/// What is less than this share of the way to the camera is at the clash, and not before it.
const AT_THE_CLASH: f64 = 0.08;

#[derive(Resource, Default, PartialEq)]
pub(super) struct Surroundings {
    pub runs: Vec<ElementId>,
    pub neighbours: Vec<ElementId>,
    /// They are ghosted, or where nothing else is, left out.
    pub blockers: FxHashSet<ElementId>,
}

pub(super) fn find(context: SelectionContext, view: Res<View>, mut surroundings: ResMut<Surroundings>) {
    if !(view.is_changed()
        || context.selection.is_changed()
        || context.cutaway.is_changed()
        || context.layout.is_changed())
    {
        return;
    }
    let clash = if context.cutaway.plan.is_none() { context.clash_in_view().zip(context.pair()) } else { None };
    let Some((record, pair)) = clash else {
        surroundings.set_if_neq(Surroundings::default());
        return;
    };
    let layout = &context.layout;
    let point = Vec3::from_array(record.seen.point);
    let mut blockers = blockers(layout, &view.lens(), point);
    blockers.retain(|id| !pair.contains(id));
    let distance = |id: &ElementId| {
        let obb = &layout.solid(*id).obb;
        (obb.local_point(point).abs() - obb.half).max(Vec3::ZERO).length()
    };
    let issue = Aabb::of(context.rest_of_issue().map(|record| record.seen.point.into()).chain([point]));
    let runs = joined(layout, pair, |id| distance(&id) < RUN_REACH || issue.overlaps(&layout.solid(id).obb.aabb()));
    let mut neighbours = layout.near(&Aabb::around(point, Vec3::splat(NEIGHBOUR_REACH)));
    neighbours
        .retain(|id| !runs.contains(id) && is_telling(layout.building.element(*id)) && distance(id) < NEIGHBOUR_REACH);
    neighbours.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let mut triangles = 0;
    let [runs, neighbours] = [runs, neighbours].map(|mut ids| {
        ids.retain(|id| !blockers.contains(id) && !pair.contains(id));
        ids.retain(|&id| {
            triangles += layout.solid(id).shape.triangles.len();
            triangles <= MOST_TRIANGLES
        });
        ids
    });
    blockers.extend(context.outlined_obstacle());
    surroundings.set_if_neq(Surroundings { runs, neighbours, blockers });
}

/// Other services and the frame limit a fix. Slabs and walls would hide it, and furniture has nothing to do with it.
fn is_telling(element: &Element) -> bool {
    element.trade.is_service() || matches!(element.construct, Construct::Beam | Construct::Column)
}

/// The two, and what is joined to them through elements that are near, the nearest along the run first.
fn joined(layout: &Layout, pair: [ElementId; 2], is_near: impl Fn(ElementId) -> bool) -> Vec<ElementId> {
    let starts = pair.map(|id| layout.building.host_or_self(id));
    let reached = walk(layout, starts, |next, _| match layout.building.element(next.element).role {
        _ if !is_near(next.element) => Onward::Skip,
        Role::Equipment => Onward::Stop,
        _ => Onward::Continue,
    });
    reached.into_iter().flat_map(|part| layout.insulation_on(part.element).chain([part.element])).collect()
}

/// What stands between the camera and the part of the view round `point`.
fn blockers(layout: &Layout, lens: &Lens, point: Vec3) -> FxHashSet<ElementId> {
    let step = lens.scale_at(point) * f64::from(lens.rect.height()) * CLEAR_SHARE / f64::from(SIGHT_LINES);
    let steps = || (-SIGHT_LINES..=SIGHT_LINES).map(move |count| f64::from(count) * step);
    let mut found = FxHashSet::default();
    for from in steps().flat_map(|x| steps().map(move |y| point + lens.axes[0] * x + lens.axes[1] * y)) {
        let eye = if lens.camera.orthographic { from - lens.axes[2] * lens.camera.distance } else { lens.eye };
        let (way, length) = (eye - from).normalize_and_length();
        let range = [length * AT_THE_CLASH, length];
        let is_crossed = |bounds: &Aabb| {
            bounds.clip_line(from, way).is_some_and(|[enter, leave]| enter <= range[1] && leave >= range[0])
        };
        found.extend(
            layout.search(is_crossed).into_iter().filter(|&id| layout.solid(id).cast(from, way, range).is_some()),
        );
    }
    found
}
