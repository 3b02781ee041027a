//! What is drawn over the building: the clash in view, old and offered places, contacts, routes and shadows.

use crate::geometry::sweep::Impact;
use crate::geometry::sweep::volume::SweptVolume;
use crate::geometry::triangle::area_vector;
use crate::geometry::{Obb, Solid, Vec3, lines};
use crate::model::{ElementId, Nature, pair};
use crate::narrow_phase::Kind;
use crate::review::Record;
use crate::scene::Clashes;
use crate::viewer::axis_table::{figure, shadows_on_axis};
use crate::viewer::drag::Drag;
use crate::viewer::inspect::{ChangeList, OpenJoints, PairStudy, Route};
use crate::viewer::paint::Hovered;
use crate::viewer::pen::Pen;
use crate::viewer::placing::Placer;
use crate::viewer::selection::Sight;
use crate::viewer::settings::{LeftTab, RightTab};
use crate::viewer::theme;
use crate::viewer::ui::controls::Controls;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use std::collections::BTreeMap;

/// Outlines are drawn by the processor, so only this many of each kind are.
const MOST_WIRES: usize = 24;
const MOST_DOTS: usize = 200;
/// The same goes for the triangles of a see-through obstacle, and the faces of a shape swept along a route.
const MOST_VEILED: usize = 4000;
const MOST_SWEPT_FACES: usize = 40;
/// Labelling more of a route's hits would hide the route. The panel lists the rest.
const MOST_HITS: usize = 8;
/// A flat element's box is given this much thickness, so that it can be swept.
const LEAST_THICKNESS: f64 = 1e-4;

#[derive(SystemParam)]
pub struct Overlay<'w> {
    sight: Sight<'w>,
    clashes: Res<'w, Clashes>,
    hovered: Res<'w, Hovered>,
    open_joints: Res<'w, OpenJoints>,
    changes: Res<'w, ChangeList>,
    route: Res<'w, Route>,
    study: Option<Res<'w, PairStudy>>,
    drag: Option<Res<'w, Drag>>,
    placer: Option<Res<'w, Placer>>,
}

impl Overlay<'_> {
    pub fn draw(&self, pen: &Pen, controls: &Controls) {
        let layout = &self.sight.layout;
        if let Some(section) = self.sight.cutaway.section {
            pen.box_edges(&Obb::aligned(section), 1.0, pen.colours.quiet);
        }
        if let Some(id) = self.sight.outlined_obstacle().filter(|id| !self.hovered.0.obstacles.contains(id)) {
            veiled(pen, layout.solid(id));
        }
        self.wires(pen);
        if let Some(picks) = self.placer.as_ref().and_then(|placer| placer.picks.as_ref()) {
            matching_points(pen, picks);
        }
        self.removed(pen, controls);
        for (joint, gap) in self.open_joints.0.iter().take(MOST_WIRES) {
            let end = |side: usize| {
                let id = joint.elements[side];
                layout.edit(id).point(layout.building.element(id), joint.points[side])
            };
            pen.dimension([end(0), end(1)], &format!("joint open {}", controls.length(*gap)), theme::DUPLICATE);
        }
        if let Some(contact) = self.drag.as_ref().and_then(|drag| drag.contact.as_ref()) {
            impact(pen, &contact.impact, &format!("touches {}", controls.name(contact.obstacle)));
        }
        match (controls.settings.right, &self.study) {
            (RightTab::Route, _) => self.route(pen, controls),
            (_, Some(study)) => self.pair(pen, controls, study),
            (_, None) => {}
        }
    }

    fn wires(&self, pen: &Pen) {
        let Sight { layout, ledger, selection, .. } = &self.sight;
        let is_visible = |&id: &ElementId| self.sight.is_visible(id);
        // The rest of a group is only outlined, since solids would hide the clash in view.
        let rest = || selection.clashes.iter().skip(1).map(|&index| &ledger.records[index]);
        let colour = |record: &Record| if record.nature == Nature::Conflict { theme::HARD } else { theme::OBSTACLE };
        let others: BTreeMap<ElementId, _> =
            rest().filter_map(|record| Some((record.elements[0]?, colour(record)))).collect();
        for (id, colour) in others.into_iter().take(MOST_WIRES).filter(|(id, _)| is_visible(id)) {
            pen.wire(layout.solid(id), 1.0, colour);
        }
        for record in rest().take(MOST_DOTS) {
            if let Some(measure) = record.both().and_then(|both| self.clashes.measure(both)) {
                pen.dot(measure.point, 3.0, colour(record));
            }
        }
        for id in selection.elements.iter().copied().take(MOST_WIRES).filter(is_visible) {
            let original = &layout.building.element(id).solid;
            if original.obb != layout.solid(id).obb && !layout.building.is_added(id) {
                pen.wire(original, 1.4, pen.colours.text);
            }
            pen.wire(layout.solid(id), 1.6, theme::SELECTED);
        }
        let hover = &self.hovered.0;
        for (id, edit) in hover.plan.edits.iter().take(if hover.shows_end { MOST_WIRES } else { 0 }) {
            pen.wire(&layout.solid_under(*id, edit), 1.8, theme::GOOD);
        }
        for new in hover.plan.refit.parts.iter().filter(|new| new.host.is_none()).take(2 * MOST_WIRES) {
            pen.wire(&new.solid, 1.8, theme::GOOD);
        }
    }

    /// Outlines what has been removed from the clash in view, and all that the open change list has as removed.
    fn removed(&self, pen: &Pen, controls: &Controls) {
        let layout = &self.sight.layout;
        let in_view = self.sight.clash_in_view().into_iter().flat_map(|record| record.elements).flatten();
        let mut ids: Vec<ElementId> = in_view.filter(|&id| !layout.is_present(id)).collect();
        if controls.settings.left == LeftTab::Changes {
            ids.extend(
                self.changes
                    .0
                    .iter()
                    .flat_map(|fix| &fix.steps)
                    .map(|step| step.element)
                    .filter(|&id| !layout.is_present(id)),
            );
        }
        ids.retain(|&id| layout.stand_in(id, pen.lens.camera.target).is_none());
        // The nearest to the middle of the view come first, so that going to one shows it.
        let distance = |id: &ElementId| layout.solid(*id).obb.center.distance(pen.lens.camera.target);
        ids.sort_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.cmp(b)));
        ids.dedup();
        for &id in ids.iter().take(MOST_WIRES) {
            let solid = layout.solid(id);
            pen.wire(solid, 1.6, theme::REMOVED);
            let nearest = solid.obb.local_point(pen.lens.camera.target).clamp(-solid.obb.half, solid.obb.half);
            pen.label(solid.obb.world_point(nearest), "removed", theme::REMOVED);
        }
    }

    fn pair(&self, pen: &Pen, controls: &Controls, study: &PairStudy) {
        let selection = &self.sight.selection;
        let [a, b] = study.pair.map(|id| &self.sight.layout.solid(id).obb);
        let measure = study.explanation.measure;
        let row = selection.axis.filter(|_| controls.settings.right == RightTab::Shadows);
        if let Some(axis) = row.and_then(|row| study.explanation.table.axes.get(row))
            && let Some(shadows) = axis.shadows
        {
            pen.box_edges(a, 1.4, theme::SIDES[0]);
            pen.box_edges(b, 1.4, theme::SIDES[1]);
            let caption = format!("{}: {}", axis.label(), figure(&shadows, &|metres| controls.length(metres)));
            return shadows_on_axis(pen, [a, b], &shadows, measure.point, Some(&caption));
        }
        let (Some(kind), Some(escape)) = (study.explanation.kind, measure.escape.or(measure.out_of_zone)) else {
            let colour = if study.explanation.kind.is_some() { theme::CLEARANCE } else { theme::GOOD };
            return pen.dimension(measure.contacts, &format!("{} apart", controls.length(measure.size())), colour);
        };
        let nature = self.clashes.get(pair(study.pair[0], study.pair[1])).map(|clash| clash.nature());
        if nature.is_some_and(|nature| nature != Nature::Conflict) {
            return pen.marked_lines(&study.outline, pen.colours.text);
        }
        pen.marked_lines(&study.outline, theme::OUTLINE);
        pen.dot(measure.point, 3.5, theme::OUTLINE);
        if kind != Kind::Duplicate {
            // The arrow is for whichever of the two is selected.
            let escape = if selection.single() == Some(study.pair[1]) { -escape } else { escape };
            pen.arrow([measure.point, measure.point + escape], 2.5, pen.colours.text);
            pen.label(measure.point + escape, &format!("{} frees it", controls.length(escape.length())), theme::HARD);
        }
    }

    fn route(&self, pen: &Pen, controls: &Controls) {
        let Some(id) = self.sight.selection.single() else { return };
        let mut solid = self.sight.layout.solid(id).clone();
        for &leg in self.route.legs.iter().filter(|leg| **leg != Vec3::ZERO) {
            // A shape that is not convex is drawn by the sweep of its box. Its hits are still those of the real shape.
            let own = solid.convex().filter(|convex| convex.faces.len() <= MOST_SWEPT_FACES);
            let convex = own.or_else(|| Solid::cuboid(solid.obb.grown(LEAST_THICKNESS)).convex());
            for face in convex.iter().flat_map(|convex| SweptVolume::new(convex, leg).faces) {
                pen.fill(&face.corners, theme::veil(theme::FOLLOWER, 0.08));
                for side in lines::sides(&face.corners) {
                    pen.line(side, 0.8, theme::FOLLOWER);
                }
            }
            pen.arrow([solid.obb.center, solid.obb.center + leg], 2.0, theme::SELECTED);
            solid = solid.moved(leg);
        }
        for (number, hit) in (1..).zip(self.route.hits.iter().take(MOST_HITS)) {
            impact(pen, &hit.impact, &format!("{number}: {}", controls.length(hit.impact.distance)));
        }
    }
}

/// Draws an obstacle see-through: its edges, and the faces that are turned to the camera if they are few.
fn veiled(pen: &Pen, solid: &Solid) {
    if solid.shape.triangles.len() <= MOST_VEILED {
        for face in solid.triangles().filter(|face| area_vector(face).dot(pen.lens.eye - face[0]) > 0.0) {
            pen.fill(&face, theme::veil(theme::OBSTACLE, 0.1));
        }
    }
    pen.wire(solid, 1.2, theme::OBSTACLE);
}

fn matching_points(pen: &Pen, picks: &[Vec3]) {
    for (number, pair) in (1..).zip(picks.chunks(2)) {
        pen.dot(pair[0], 4.0, theme::SELECTED);
        pen.label(pair[0], &format!("point {number}"), theme::SELECTED);
        if let [from, to] = *pair {
            pen.arrow([from, to], 2.0, theme::SELECTED);
        }
    }
}

fn impact(pen: &Pen, impact: &Impact, text: &str) {
    pen.fill(&impact.region, theme::veil(theme::OUTLINE, 0.35));
    pen.marked_lines(&lines::sides(&impact.region).collect::<Vec<_>>(), theme::OUTLINE);
    pen.dot(impact.point(), 4.0, theme::OUTLINE);
    pen.label(impact.point(), text, theme::OUTLINE);
}
