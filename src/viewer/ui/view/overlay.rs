//! What is drawn over the building: the clash in view, old and offered places, contacts, routes and shadows.

use crate::geometry::sat::Shadows;
use crate::geometry::sweep::Impact;
use crate::geometry::sweep::volume::SweptVolume;
use crate::geometry::triangle::area_vector;
use crate::geometry::{Solid, Vec3, lines};
use crate::model::{ElementId, Nature, pair};
use crate::narrow_phase::Kind;
use crate::review::Record;
use crate::scene::Clashes;
use crate::viewer::drag::Drag;
use crate::viewer::inspect::{OpenJoints, PairStudy, Route, ShownChanges};
use crate::viewer::paint::{Hovered, Paint};
use crate::viewer::pen::Pen;
use crate::viewer::placing::Placer;
use crate::viewer::projector::Projector;
use crate::viewer::rail::Rail;
use crate::viewer::selection::SelectionContext;
use crate::viewer::settings::{LeftTab, RightTab};
use crate::viewer::theme;
use crate::viewer::ui::controls::Controls;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy_egui::egui::{Pos2, Rect};
use std::collections::BTreeMap;

/// Outlines are drawn by the processor, so only this many of each kind are.
const MOST_WIRES: usize = 24;
const MOST_DOTS: usize = 200;
/// The same goes for the triangles of a see-through obstacle, and the faces of a shape swept along a route.
const MOST_VEILED: usize = 4000;
const MOST_SWEPT_FACES: usize = 40;
/// Labelling more of a route's hits would hide the route. The panel lists the rest.
const MOST_HITS: usize = 8;
/// Labels keep off a clash within this share of the view. One that runs all through it leaves them nowhere else.
const KEPT_CLEAR: f32 = 0.4;
/// An axis with more than this along the line of sight is seen end on.
const END_ON: f64 = 0.95;
/// A flat element's box is given this much thickness, so that it can be swept.
const LEAST_THICKNESS: f64 = 1e-4;

#[derive(SystemParam)]
pub struct Overlay<'w> {
    context: SelectionContext<'w>,
    clashes: Res<'w, Clashes>,
    hovered: Res<'w, Hovered>,
    paint: Res<'w, Paint>,
    open_joints: Res<'w, OpenJoints>,
    changes: Res<'w, ShownChanges>,
    route: Res<'w, Route>,
    projector: Res<'w, Projector>,
    study: Option<Res<'w, PairStudy>>,
    drag: Option<Res<'w, Drag>>,
    placer: Option<Res<'w, Placer>>,
}

impl Overlay<'_> {
    pub fn draw(&self, pen: &Pen, controls: &Controls) {
        let layout = &self.context.layout;
        if let Some(section) = self.context.cutaway.section_box() {
            pen.box_edges(&section, 1.0, pen.colours.quiet);
        }
        if let Some(id) = self.context.outlined_obstacle().filter(|id| !self.hovered.0.obstacles.contains(id)) {
            veiled(pen, layout.solid(id));
        }
        self.wires(pen);
        if let Some(picks) = self.placer.as_ref().and_then(|placer| placer.picks.as_ref()) {
            matching_points(pen, picks);
        }
        self.removed(pen, controls);
        for (joint, gap) in self.open_joints.0.iter().take(MOST_WIRES) {
            pen.dimension(
                joint.elements.map(|id| layout.joint_point(joint, id)),
                &format!("joint open {}", controls.length(*gap)),
                theme::DUPLICATE,
            );
        }
        if let Some(contact) = self.drag.as_ref().and_then(|drag| drag.contact.as_ref()) {
            impact(pen, &contact.impact, &format!("touches {}", controls.name(contact.obstacle)));
        }
        if controls.settings.right == RightTab::Element && !self.route.legs.is_empty() {
            self.route(pen, controls);
        } else if let Some(study) = &self.study {
            self.pair(pen, controls, study);
        }
    }

    fn wires(&self, pen: &Pen) {
        let SelectionContext { layout, ledger, selection, .. } = &self.context;
        let is_visible = |&id: &ElementId| self.context.is_visible(id);
        let is_in_section = |record: &&Record| {
            self.context.cutaway.section.is_none_or(|section| section.contains(record.seen.point.into()))
        };
        // The rest of a group is outlined, so that it shows through whatever it is in.
        let rest = || selection.clashes.iter().skip(1).map(|&index| &ledger.records[index]).filter(is_in_section);
        let colour =
            |record: &Record| if record.seen.nature == Nature::Conflict { theme::HARD } else { theme::OBSTACLE };
        let others: BTreeMap<ElementId, _> =
            rest().filter_map(|record| Some((record.live.elements[0]?, colour(record)))).collect();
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
                pen.wire(original, 1.2, pen.colours.quiet);
            }
            pen.wire(layout.solid(id), 1.2, pen.colours.text);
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
        let layout = &self.context.layout;
        let in_view = self.context.clash_in_view().into_iter().flat_map(|record| record.live.elements).flatten();
        let mut ids: Vec<ElementId> = in_view.filter(|&id| !layout.is_present(id)).collect();
        if controls.settings.left == LeftTab::Changes {
            ids.extend(
                self.changes
                    .list
                    .fixes()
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
        let selection = &self.context.selection;
        let measure = study.explanation.measure;
        let nature = self.clashes.get(pair(study.pair[0], study.pair[1])).map(|clash| clash.nature());
        let is_telling = nature.is_none_or(|nature| nature == Nature::Conflict) && !controls.now.is_in_meeting();
        // Boxes that overlap round shapes that are clear would seem to say that the clash is still there.
        let boxes_mislead = study.explanation.kind.is_none() && study.explanation.table.first_gap().is_none();
        if self.is_axis_wanted() || (is_telling && !boxes_mislead) {
            self.shadows(pen, controls, study);
        }
        if self.projector.hides_answer {
            return;
        }
        let (Some(kind), Some(escape)) = (study.explanation.kind, measure.escape.or(measure.out_of_zone)) else {
            let colour = if study.explanation.kind.is_some() { theme::CLEARANCE } else { theme::GOOD };
            return pen.dimension(measure.contacts, &format!("{} apart", controls.length(measure.size())), colour);
        };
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

    fn is_axis_wanted(&self) -> bool {
        self.context.selection.axis.is_some() || self.projector.is_on_model
    }

    /// Those on the chosen axis, with the two boxes; or else those on the deciding one.
    fn shadows(&self, pen: &Pen, controls: &Controls, study: &PairStudy) {
        let reveal = !self.projector.hides_answer;
        let axis = &study.explanation.table.axes[study.drawn_axis(&self.context.selection, reveal)];
        // An axis that points at the camera would be drawn as a dot.
        let is_seen =
            |shadows: &Shadows| self.is_axis_wanted() || shadows.direction.dot(pen.lens.axes[2]).abs() < END_ON;
        let Some(shadows) = axis.shadows.filter(is_seen) else { return };
        let boxes = study.pair.map(|id| (&self.context.layout.solid(id).obb, self.paint.colour_in_pair(id)));
        if self.is_axis_wanted() {
            for (obb, colour) in boxes {
                pen.box_edges(obb, 1.4, colour);
            }
        }
        let rail = Rail::in_view(pen, shadows, study.explanation.measure.point);
        rail.draw_axis(pen);
        if reveal {
            let size = controls.length(shadows.overlap().abs());
            let finding = if shadows.has_gap() { format!("{size} apart") } else { format!("overlap {size}") };
            let caption = if self.projector.is_on_model {
                format!("{}: {finding}", axis.label())
            } else if self.is_axis_wanted() {
                format!("Shadows {finding}")
            } else {
                "Shadows".into()
            };
            rail.draw_shadows(pen, boxes, &caption);
        }
    }

    /// Keeps labels off the line where the pair in view meets.
    pub fn keep_clear(&self, pen: &Pen) {
        let Some(study) = &self.study else { return };
        let ends = study.outline.iter().flatten().copied().chain([study.explanation.measure.point]);
        let places: Vec<Pos2> =
            ends.filter(|&end| pen.lens.behind(end) < 0.0).map(|end| pen.lens.project(end)).collect();
        let middle = Rect::from_center_size(
            pen.lens.project(study.explanation.measure.point),
            pen.lens.rect.size() * KEPT_CLEAR,
        );
        pen.keep_clear(Rect::from_points(&places).expand(4.0).intersect(middle));
        let measure = study.explanation.measure;
        if let Some(escape) = measure.escape {
            pen.keep_off([measure.point - escape, measure.point + escape]);
        }
    }

    fn route(&self, pen: &Pen, controls: &Controls) {
        let Some(id) = self.context.selection.single() else { return };
        let mut solid = self.context.layout.solid(id).clone();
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
            pen.fill(&face, theme::veil(theme::OTHER_SIDE, 0.12));
        }
    }
    pen.wire(solid, 1.2, theme::OTHER_SIDE);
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
