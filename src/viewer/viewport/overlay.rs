//! What is drawn over the building: the clash in view, ghosts, contacts, routes and shadows.

use crate::geometry::sat::Shadows;
use crate::geometry::sweep::Impact;
use crate::geometry::sweep::volume::SweptVolume;
use crate::geometry::triangle::area_vector;
use crate::geometry::{Obb, Solid, Vec3, across, lines};
use crate::model::length::Units;
use crate::narrow_phase::{self, Kind};
use crate::resolve::{opened_joints, route};
use crate::viewer::panels::shadows::figure;
use crate::viewer::pen::Pen;
use crate::viewer::session::Session;
use crate::viewer::settings::{RightTab, Settings};
use crate::viewer::theme;
use std::collections::BTreeSet;

/// Outlines are drawn by the processor, so only this many of each kind are.
const MOST_WIRES: usize = 24;
/// The same goes for the triangles of a see-through obstacle.
const MOST_VEILED: usize = 4000;
/// Labelling more of a route's hits would hide the route. The panel lists the rest.
const MOST_HITS: usize = 8;

pub fn draw(pen: &Pen, session: &mut Session, settings: &Settings) {
    let (layout, units) = (session.layout(), settings.units);
    if let Some(section) = session.section {
        pen.box_edges(&Obb::aligned(section), 1.0, pen.colours.quiet);
    }
    if let Some(id) = session.outlined_obstacle() {
        veiled(pen, layout.solid(id));
    }
    // The rest of a group is only outlined, since solids would hide the clash in view.
    let others = session.chosen.iter().skip(1).filter_map(|&index| session.workspace.ledger.records[index].elements[0]);
    for id in others.collect::<BTreeSet<_>>().into_iter().take(MOST_WIRES).filter(|&id| session.is_visible(id)) {
        pen.wire(layout.solid(id), 1.0, theme::HARD);
    }
    for &id in session.selection.iter().take(MOST_WIRES).filter(|&&id| session.is_visible(id)) {
        let original = &layout.building.element(id).solid;
        if original.obb != layout.solid(id).obb {
            pen.wire(original, 1.4, pen.colours.text);
        }
        pen.wire(layout.solid(id), 1.6, theme::SELECTED);
    }
    if let Some((plan, true)) = &session.preview {
        plan.edits
            .iter()
            .take(MOST_WIRES)
            .for_each(|(id, edit)| pen.wire(&layout.solid_under(*id, edit), 1.8, theme::GOOD));
    }
    let scene = &session.workspace.scene;
    let opened = session
        .derived
        .opened
        .get(session.epoch, || opened_joints(&layout.building, scene.edits().keys().copied(), |id| layout.edit(id)));
    for (joint, gap) in opened.iter().take(MOST_WIRES) {
        let ends = joint.elements.map(|id| layout.edit(id).point(layout.building.element(id), joint.point));
        pen.dimension(ends, &format!("joint open {}", units.show(*gap)), theme::DUPLICATE);
    }
    if let Some(contact) = session.drag.as_ref().and_then(|drag| drag.contact.as_ref()) {
        impact(pen, &contact.impact, &format!("touches {}", session.name(contact.obstacle)));
    }
    if settings.right == RightTab::Route {
        return route(pen, session, units);
    }
    clash(pen, session, settings);
}

/// Draws an obstacle see-through: its edges, and the faces that are turned to the camera if they are few.
fn veiled(pen: &Pen, solid: &Solid) {
    let faces = solid.triangles().filter(|_| solid.shape.triangles.len() <= MOST_VEILED);
    for face in faces.filter(|face| area_vector(face).dot(pen.lens.eye - face[0]) > 0.0) {
        pen.fill(&face, theme::veil(theme::OBSTACLE, 0.1));
    }
    pen.wire(solid, 1.2, theme::OBSTACLE);
}

fn clash(pen: &Pen, session: &mut Session, settings: &Settings) {
    let (Some(pair), Some(explanation), layout) = (session.pair(), session.explanation(), session.layout()) else {
        return;
    };
    let ([a, b], measure, units) = (pair.map(|id| layout.solid(id)), explanation.measure, settings.units);
    let axis = session
        .shown_axis
        .filter(|_| settings.right == RightTab::Shadows)
        .and_then(|row| explanation.table.axes.get(row));
    if let Some((name, shadows)) = axis.and_then(|axis| Some((axis.label(), axis.shadows?))) {
        [a, b].iter().zip(theme::SIDES).for_each(|(solid, colour)| pen.box_edges(&solid.obb, 1.4, colour));
        return shadows_on_axis(
            pen,
            [&a.obb, &b.obb],
            &shadows,
            measure.point,
            Some(&format!("{}: {}", name, figure(&shadows, &|length| units.show(length)))),
        );
    }
    match (explanation.kind, measure.escape) {
        (Some(kind), Some(escape)) => {
            pen.marked_lines(
                &session.derived.outline.get((pair, session.epoch), || narrow_phase::outline(a, b)),
                theme::OUTLINE,
            );
            pen.dot(measure.point, 3.5, theme::OUTLINE);
            if kind == Kind::Hard {
                // The arrow is for whichever of the two is selected.
                let escape = if session.selection[..] == [pair[1]] { -escape } else { escape };
                pen.arrow([measure.point, measure.point + escape], 2.5, pen.colours.text);
                pen.label(measure.point + escape, &format!("{} frees it", units.show(escape.length())), theme::HARD);
            }
        }
        (Some(_), None) => {
            pen.dimension(measure.contacts, &format!("{} apart", units.show(measure.size())), theme::CLEARANCE)
        }
        (None, _) => pen.dimension(measure.contacts, &format!("{} apart", units.show(measure.size())), theme::GOOD),
    }
}

fn impact(pen: &Pen, impact: &Impact, text: &str) {
    pen.fill(&impact.region, theme::veil(theme::OUTLINE, 0.35));
    pen.marked_lines(&lines::sides(&impact.region).collect::<Vec<_>>(), theme::OUTLINE);
    pen.dot(impact.point(), 4.0, theme::OUTLINE);
    pen.label(impact.point(), text, theme::OUTLINE);
}

fn route(pen: &Pen, session: &mut Session, units: Units) {
    let (&[id], layout) = (&session.selection.clone()[..], session.layout()) else { return };
    let mut solid = layout.solid(id).clone();
    // A shape that is not convex is drawn by the sweep of its box. Its hits are still those of the real shape.
    for &leg in session.route.iter().filter(|leg| **leg != Vec3::ZERO) {
        let convex = solid
            .convex()
            .filter(|convex| convex.faces.len() <= 40)
            .or_else(|| Solid::cuboid(solid.obb.grown(1e-4)).convex());
        for face in convex.iter().flat_map(|convex| SweptVolume::new(convex, leg).faces) {
            pen.fill(&face.corners, theme::veil(theme::FOLLOWER, 0.08));
            lines::sides(&face.corners).for_each(|side| pen.line(side, 0.8, theme::FOLLOWER));
        }
        pen.arrow([solid.obb.center, solid.obb.center + leg], 2.0, theme::SELECTED);
        solid = solid.moved(leg);
    }
    let hits = session
        .derived
        .route
        .get((id, session.route.clone(), session.epoch), || route::hits(&layout, id, &session.route));
    (1..).zip(hits.iter().take(MOST_HITS)).for_each(|(number, hit): (u32, _)| {
        impact(pen, &hit.impact, &format!("{number}: {}", units.show(hit.impact.distance)))
    });
}

/// An axis through `near` with both shadows on it, and the separating plane if they have a gap.
/// With no `caption`, the plane is left out too, since it gives the answer away.
pub fn shadows_on_axis(pen: &Pen, boxes: [&Obb; 2], shadows: &Shadows, near: Vec3, caption: Option<&str>) {
    let (direction, scale) = (shadows.direction, pen.lens.scale_at(near));
    let side = direction.cross(pen.lens.axes[2]).try_normalize().unwrap_or(pen.lens.axes[0]);
    let side = if side.dot(pen.lens.axes[0] * 0.2 - pen.lens.axes[1]) < 0.0 { -side } else { side };
    let base = near + side * scale * f64::from(pen.lens.rect.size().min_elem()) * 0.27;
    let at = |along: f64| base + direction * (along - base.dot(direction));
    let (low, high) = (shadows.a[0].min(shadows.b[0]), shadows.a[1].max(shadows.b[1]));
    pen.arrow([at(low - 30.0 * scale), at(high + 40.0 * scale)], 1.4, pen.colours.text);
    for (index, (span, obb)) in [shadows.a, shadows.b].into_iter().zip(boxes).enumerate() {
        let (colour, lift) = (theme::SIDES[index], side * scale * if index == 0 { -5.0 } else { 5.0 });
        pen.line(span.map(|end| at(end) + lift), 7.0, colour);
        for end in span {
            let cost = |corner: &Vec3| (corner.dot(direction) - end).abs() * 1e4 + corner.distance(at(end));
            let corner = obb.corners().into_iter().min_by(|p, q| cost(p).total_cmp(&cost(q))).unwrap_or(obb.center);
            pen.dashed([corner, at(end)], 1.0, colour);
        }
    }
    let Some(caption) = caption else { return };
    let middle = shadows.a[0].max(shadows.b[0]).midpoint(shadows.a[1].min(shadows.b[1]));
    if shadows.has_gap() {
        let (center, size) = (
            near + direction * (middle - near.dot(direction)),
            scale * f64::from(pen.lens.rect.size().min_elem()) * 0.27,
        );
        let [u, v] = across(direction).map(|way| way * size);
        pen.sheet(&[center - u - v, center + u - v, center + u + v, center - u + v], theme::GOOD);
    }
    pen.label(at(middle) + side * scale * 26.0, caption, if shadows.has_gap() { theme::GOOD } else { theme::HARD });
}
