//! The plan of one step, or of all the steps of a fix: the finished run over the old one, with its dimensions.

use super::annotator::{Annotator, Reach};
use super::focus::Focus;
use super::paper::{Ink, Label};
use super::plan;
use super::view::{View, box_round, plan_axes};
use crate::geometry::{Obb, Vec2, Vec3};
use crate::model::naming::noun;
use crate::model::{Construct, ElementId, Role};
use crate::review::instructions::{Course, Deed, LEAST_LENGTH};
use std::f64::consts::FRAC_PI_2;

/// This much is shown round what changes: in plan, and above and below it.
const BEYOND: Vec3 = Vec3::new(0.5, 0.5, 0.45);
const NEARBY: f64 = 1.0;
/// What is longer than this up the paper, and longer so than across it, is turned to lie across it.
const UPRIGHT_UP_TO: f64 = 3.0;
/// In points: from the side of a run to its dimension line, and the radius of the dot on a point.
const DIMENSION_GAP: f64 = 7.0;
pub const DOT: f64 = 1.3;
const MOST_NAMED_OBSTACLES: usize = 3;

/// The box that a plan of these steps shows. It is square to the longest wall, beam or straight at the first.
pub fn window(steps: &[Focus]) -> Obb {
    let Focus { layout, step, .. } = steps[0];
    let mut near = layout.near(&layout.solid(step.element).obb.aabb().grown(NEARBY));
    near.retain(|&id| {
        let element = layout.building.element(id);
        element.role == Role::Straight || matches!(element.construct, Construct::Wall | Construct::Beam)
    });
    let reaches = near.into_iter().map(|id| layout.solid(id).obb.reach_in_plan());
    let heading = reaches.max_by(|a, b| a.length().total_cmp(&b.length())).map_or(0.0, Vec2::to_angle);
    let right = Vec2::from_angle(heading - (heading / FRAC_PI_2).round() * FRAC_PI_2);
    let extent = Vec::from_iter(steps.iter().flat_map(Focus::extent));
    let mut window = box_round(plan_axes(right), extent.iter().copied());
    if window.half.y > window.half.x && 2.0 * window.half.y > UPRIGHT_UP_TO {
        window = box_round(plan_axes(right.perp()), extent);
    }
    Obb { half: window.half + BEYOND, ..window }
}

/// The steps, and what stands round them.
pub fn draw(annotator: &mut Annotator, view: &View, steps: &[Focus]) {
    let layout = steps[0].layout;
    let after = Vec::from_iter(steps.iter().flat_map(Focus::after));
    let is_obstacle =
        |id: ElementId| steps.iter().any(|focus| focus.step.obstacles.contains(&layout.building.origin(id)));
    let mut ids = layout.near(&view.window.aabb());
    ids.retain(|&id| after.contains(&id) || is_seen_in_plan(steps[0], id));
    let ink_of = |id| if after.contains(&id) { Some(Ink::After) } else { is_obstacle(id).then_some(Ink::Obstacle) };
    plan::draw(&mut annotator.drawing, view, layout, &ids, ink_of);
    for (_, solid) in steps.iter().flat_map(Focus::before) {
        view.draw(&mut annotator.drawing, Ink::Before, solid);
    }
    annotator.keep_off(&[Ink::After]);
    plan::compass(annotator, view);
}

/// Slabs and ceilings would fill the plan.
fn is_seen_in_plan(focus: Focus, id: ElementId) -> bool {
    let element = focus.layout.building.element(id);
    let is_flat = element.construct.is_flat_host() && element.construct != Construct::Wall;
    !is_flat && element.construct != Construct::Ground && element.host.is_none() && !element.solid.is_zone()
}

/// Marks a step with its letter alone.
pub fn letter(annotator: &mut Annotator, view: &View, focus: Focus) {
    let at = view
        .place(focus.layout.solid(focus.step.element).obb.center.clamp(view.window.aabb().min, view.window.aabb().max));
    annotator.drawing.circle(Ink::Text, at, DOT);
    annotator
        .place(Label::new(at, &focus.step.letter, annotator.type_size * 1.5).bold().in_ink(Ink::After), Reach::Far);
}

/// The points and lengths of one step, and the names of what it has come clear of.
pub fn annotate(annotator: &mut Annotator, view: &View, focus: Focus) {
    let Focus { layout, step, units } = focus;
    match &step.deed {
        Deed::Reroute(course) => dimension_course(annotator, view, focus, course),
        Deed::Move(by) => {
            let middle = layout.building.element(step.element).solid.obb.center;
            let ends = [middle, middle + by].map(|point| view.place(point));
            annotator.drawing.arrow(Ink::Text, ends);
            annotator.keep_clear(ends[0].min(ends[1]), ends[0].max(ends[1]));
            let words = if by.length() < LEAST_LENGTH { step.summary.clone() } else { units.show_move(*by) };
            annotator.place(Label::new(ends[0].midpoint(ends[1]), words, annotator.type_size).bold(), Reach::Far);
        }
    }
    plan::name_grid(annotator, view, layout);
    let seen = step.obstacles.iter().filter(|&&id| layout.is_present(id) && is_seen_in_plan(focus, id));
    for (id, bounds) in seen.filter_map(|&id| Some((id, view.block(layout.solid(id))?))).take(MOST_NAMED_OBSTACLES) {
        let spot = bounds.min.lerp(bounds.max, 0.2).truncate();
        let outlines = view.outlines(layout.solid(id));
        let corner = outlines.into_iter().flatten().min_by(|a, b| a.distance(spot).total_cmp(&b.distance(spot)));
        annotator.note(corner.unwrap_or(spot), &noun(&layout.building, id), Ink::Obstacle, Reach::Near);
    }
}

fn dimension_course(annotator: &mut Annotator, view: &View, focus: Focus, course: &Course) {
    let stations = focus.stations(course);
    let places = Vec::from_iter(stations.iter().map(|station| view.place(station.at)));
    annotator.drawing.line(Ink::Centreline, places.iter().copied());

    let middle = places.iter().sum::<Vec2>() / places.len() as f64;
    let mut figures = Vec::new();
    for ((leg, ends), between) in course.legs.iter().zip(places.windows(2)).zip(stations.windows(2)) {
        let Some(figure) = focus.length_in_plan(leg, between) else { continue };
        // On the outside of the run's bends, so that the lines of two legs do not cross.
        let across = (ends[1] - ends[0]).normalize().perp();
        let outward = if (ends[0].midpoint(ends[1]) - middle - Vec2::ONE).dot(across) < 0.0 { -across } else { across };
        let offset = outward * (focus.half_size(course) * view.factor + DIMENSION_GAP);
        annotator.drawing.dimension([ends[0] + offset, ends[1] + offset]);
        figures.push((ends[0].midpoint(ends[1]) + offset, figure));
    }
    annotator.keep_off(&[Ink::Dimension]);
    for (anchor, figure) in figures {
        annotator.note(anchor, &figure, Ink::Text, Reach::Far);
    }
    // The two ends of a riser are one point in plan.
    let named = Vec::from_iter(places.into_iter().zip(&stations));
    for together in named.chunk_by(|a, b| a.0.distance(b.0) < DOT) {
        let names = Vec::from_iter(together.iter().map(|(_, station)| station.label()));
        mark_point(annotator, together[0].0, &names.join(", "));
    }
}

pub fn mark_point(annotator: &mut Annotator, at: Vec2, name: &str) {
    annotator.drawing.circle(Ink::Text, at, DOT);
    annotator.keep_clear(at, at);
    annotator.place(Label::new(at, name, annotator.type_size).bold().in_ink(Ink::After), Reach::Far);
}
