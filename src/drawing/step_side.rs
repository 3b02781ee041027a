//! The side view of one step. A run is unfolded at its turns in plan, so that every leg has its true length and slope.

use super::annotator::{Annotator, Reach};
use super::focus::Focus;
use super::paper::{Ink, Label};
use super::plan::quiet_ink;
use super::step_plan::mark_point;
use super::view::{View, box_round};
use crate::geometry::{Aabb, Mat3, Obb, Vec2, Vec3, shadow_of};
use crate::model::naming::noun;
use crate::model::{Construct, ElementId, Role};
use crate::review::instructions::{Course, Deed, LEAST_LENGTH};

/// This much is shown beyond the ends of what changes, and above and below it.
const BEYOND: Vec2 = Vec2::new(0.4, 0.4);
/// What is within this of the run's sides is drawn with it.
const BESIDE: f64 = 0.05;
/// Of something that moves, no more than this is drawn to each side of what it has come clear of, and before or behind.
const MOST_OF_MOVED: Vec2 = Vec2::new(2.5, 0.5);
/// The cosine of about 2°, and the sine of about 5°.
const SAME_HEADING: f64 = 0.9994;
const IN_PLANE: f64 = 0.087;
/// The cosine of about 10°.
const END_ON: f64 = 0.985;
const MOST_NAMED_OBSTACLES: usize = 4;

/// A stretch that is straight in plan, and seen square on.
struct Fold {
    window: Obb,
    /// How many of the course's legs lie in it.
    legs: usize,
    /// The members of the course that lie in other folds alone.
    elsewhere: Vec<ElementId>,
}

pub struct SideView<'a> {
    focus: Focus<'a>,
    folds: Vec<Fold>,
}

fn upright_axes(right: Vec2) -> Mat3 {
    let right = right.extend(0.0);
    Mat3::from_cols(right, Vec3::Z, right.cross(Vec3::Z))
}

impl<'a> SideView<'a> {
    pub fn of(focus: Focus<'a>) -> Self {
        let folds = match &focus.step.deed {
            Deed::Reroute(course) => unfold(focus, course),
            Deed::Move(by) => vec![Fold { window: window_on_move(focus, *by), legs: 0, elsewhere: Vec::new() }],
        };
        Self { focus, folds }
    }

    /// In metres.
    pub fn size(&self) -> Vec2 {
        2.0 * Vec2::new(self.folds.iter().map(|fold| fold.window.half.x).sum(), self.folds[0].window.half.y)
    }

    pub fn is_unfolded(&self) -> bool {
        self.folds.len() > 1
    }

    /// With its top left corner at `corner`, and `factor` points to a metre.
    pub fn draw(&self, annotator: &mut Annotator, corner: Vec2, factor: f64) {
        let mut left = corner;
        let mut views = Vec::new();
        for fold in &self.folds {
            let half = fold.window.half.truncate() * factor;
            views.push(View { window: fold.window, middle: left + half, factor });
            left.x += 2.0 * half.x;
        }
        let mut met = Vec::new();
        for view in &views {
            met.extend(self.draw_surroundings(annotator, view));
        }
        for (view, fold) in views.iter().zip(&self.folds) {
            self.draw_run(annotator, view, fold);
        }
        annotator.keep_off(&[Ink::After, Ink::Obstacle]);
        let bottom = corner.y + self.size().y * factor;
        for view in &views[1..] {
            let x = view.middle.x - view.window.half.x * factor;
            annotator.drawing.line(Ink::Grid, [Vec2::new(x, corner.y), Vec2::new(x, bottom)]);
        }
        match &self.focus.step.deed {
            Deed::Reroute(course) => self.dimension_course(annotator, &views, course, bottom),
            Deed::Move(by) => self.dimension_move(annotator, &views[0], *by),
        }
        self.name_surroundings(annotator, met);
    }

    /// Returns the obstacles and the ceilings, each with the middle of its underside on the paper, and its world Z.
    fn draw_surroundings(&self, annotator: &mut Annotator, view: &View) -> Vec<(ElementId, Vec2, f64)> {
        let Focus { layout, step, .. } = self.focus;
        let after = self.focus.after();
        let is_obstacle = |id: ElementId| step.obstacles.contains(&layout.building.origin(id));
        let mut ids = layout.near(&view.window.aabb());
        ids.retain(|&id| {
            !after.contains(&id) && layout.building.element(id).host.is_none() && !layout.solid(id).is_zone()
        });
        ids.sort_by_key(|&id| (!layout.building.element(id).construct.is_flat_host(), is_obstacle(id)));
        let mut met = Vec::new();
        for id in ids {
            let solid = layout.solid(id);
            let element = layout.building.element(id);
            let Some(block) = view.block(solid) else { continue };
            let ink = if is_obstacle(id) { Ink::Obstacle } else { quiet_ink(layout, id) };
            let longest = solid.obb.axis(solid.obb.half.max_position());
            let is_end_on = longest.dot(view.window.axis(2)).abs() > END_ON && !element.construct.is_flat_host();
            if is_end_on || matches!(element.role, Role::Fitting | Role::Equipment) {
                view.draw(&mut annotator.drawing, ink, solid);
            } else {
                annotator.drawing.rectangle(ink, block.min.truncate(), block.max.truncate());
            }
            let underside = view.window.center.z - (block.max.y - view.middle.y) / view.factor;
            let is_cut_off = underside < view.window.center.z - view.window.half.y + LEAST_LENGTH;
            if (is_obstacle(id) || element.construct == Construct::Ceiling) && !is_cut_off {
                met.push((id, Vec2::new(block.center().x, block.max.y), underside));
            }
        }
        met
    }

    fn draw_run(&self, annotator: &mut Annotator, view: &View, fold: &Fold) {
        let layout = self.focus.layout;
        // A straight of another fold would be seen end on, or too short.
        let is_in_fold = |id: ElementId, obb: &Obb| {
            let element = layout.building.element(id);
            let normal = view.window.axis(2);
            let is_askew = element.role == Role::Straight
                && element.spine.is_some_and(|spine| spine.axis().dot(normal).abs() > IN_PLANE);
            let is_near = view.window.local_point(obb.center).z.abs() <= view.window.half.z + obb.radius(normal);
            is_near && !(is_askew && self.is_unfolded())
        };
        let mut after = self.focus.after();
        after.retain(|id| !fold.elsewhere.contains(id) && is_in_fold(*id, &layout.solid(*id).obb));
        for id in after {
            view.draw(&mut annotator.drawing, Ink::After, layout.solid(id));
        }
        for (_, solid) in self.focus.before().filter(|(id, solid)| is_in_fold(*id, &solid.obb)) {
            view.draw(&mut annotator.drawing, Ink::Before, solid);
        }
    }

    fn dimension_course(&self, annotator: &mut Annotator, views: &[View], course: &Course, bottom: f64) {
        let focus = self.focus;
        let stations = focus.stations(course);
        let of_legs =
            Vec::from_iter(views.iter().zip(&self.folds).flat_map(|(view, fold)| std::iter::repeat_n(view, fold.legs)));
        let mut places = vec![views[0].place(stations[0].at)];
        places.extend(of_legs.iter().zip(&stations[1..]).map(|(view, station)| view.place(station.at)));
        annotator.drawing.line(Ink::Centreline, places.iter().copied());

        let mut notes = Vec::new();
        let mut last_level = None;
        for ((leg, ends), between) in course.legs.iter().zip(places.windows(2)).zip(stations.windows(2)) {
            let middle = ends[0].midpoint(ends[1]);
            if let Some(figure) = focus.length_in_plan(leg, between) {
                annotator.drawing.dimension([ends[0].with_y(bottom), ends[1].with_y(bottom)]);
                notes.push((middle.with_y(bottom), figure));
            }
            if let Some(([first, second], size)) = leg.undersides().zip(leg.size) {
                let mut levels = vec![focus.height(first), focus.height(second)];
                levels.dedup();
                let words = format!("u/s {}", levels.join(" to "));
                if last_level.replace(words.clone()).as_ref() != Some(&words) {
                    notes.push((middle + Vec2::Y * size.height / 2.0 * views[0].factor, words));
                }
            } else if !leg.is_nearly_level() {
                let arrow = if leg.span().z > 0.0 { "↑" } else { "↓" };
                notes.push((middle, format!("{arrow} {}", focus.units.show_drawn(leg.span().z.abs()))));
            }
        }
        annotator.keep_off(&[Ink::Dimension]);
        for (anchor, words) in notes {
            annotator.note(anchor, &words, Ink::Text, Reach::Far);
        }
        for (place, station) in places.into_iter().zip(&stations) {
            mark_point(annotator, place, &station.label());
        }
    }

    fn dimension_move(&self, annotator: &mut Annotator, view: &View, by: Vec3) {
        let Focus { layout, step, units } = self.focus;
        let solids = [&layout.building.element(step.element).solid, layout.solid(step.element)];
        let [old, new] = solids.map(|solid| solid.tight_bounds().min.z);
        let start = view.window.center.with_z(solids[0].obb.center.z) - by.with_z(0.0) / 2.0;
        let ends = [start, start + by].map(|point| view.place(point));
        if by.length() >= LEAST_LENGTH {
            annotator.drawing.arrow(Ink::Text, ends);
            annotator.keep_clear(ends[0].min(ends[1]), ends[0].max(ends[1]));
            annotator.place(
                Label::new(ends[0].midpoint(ends[1]), units.show_move(by), annotator.type_size).bold(),
                Reach::Far,
            );
        }
        let words = format!("u/s {}", self.focus.height(new));
        annotator.note(view.place((start + by).with_z(new)), &words, Ink::Text, Reach::Far);
        if (old - new).abs() >= LEAST_LENGTH {
            annotator.note(
                view.place(start.with_z(old)),
                &format!("was {}", self.focus.height(old)),
                Ink::Before,
                Reach::Far,
            );
        }
    }

    fn name_surroundings(&self, annotator: &mut Annotator, met: Vec<(ElementId, Vec2, f64)>) {
        let mut said = Vec::new();
        for (id, anchor, underside) in met {
            let words = format!("{}, u/s {}", noun(&self.focus.layout.building, id), self.focus.height(underside));
            if said.len() < MOST_NAMED_OBSTACLES && !said.contains(&words) {
                annotator.note(anchor, &words, Ink::Obstacle, Reach::Far);
                said.push(words);
            }
        }
    }
}

/// A fold for each stretch of the course that keeps one heading. A riser stays in the fold before it.
fn unfold(focus: Focus, course: &Course) -> Vec<Fold> {
    let points = Vec::from_iter(focus.stations(course).into_iter().map(|station| station.at));
    let heading_of = |span: Vec3| (span.truncate().length() >= LEAST_LENGTH).then(|| span.truncate().normalize());
    let first_heading = course.legs.iter().find_map(|leg| heading_of(leg.span())).unwrap_or(Vec2::X);
    let mut stretches = vec![(first_heading, 0)];
    for leg in &course.legs {
        let last = stretches.len() - 1;
        match heading_of(leg.span()) {
            Some(heading) if heading.dot(stretches[last].0) < SAME_HEADING => stretches.push((heading, 1)),
            _ => stretches[last].1 += 1,
        }
    }

    let half_size = focus.half_size(course);
    let old = focus.before().flat_map(|(_, solid)| [solid.obb.aabb().min, solid.obb.aabb().max]);
    let [low, high] = shadow_of(&focus.extent(), Vec3::Z);
    let [old_low, old_high] = shadow_of(&Vec::from_iter(old), Vec3::Z);
    let heights = [old_low.clamp(low - BEYOND.y, low) - BEYOND.y, old_high.clamp(high, high + BEYOND.y) + BEYOND.y];
    let mut folds = Vec::new();
    let mut start = 0;
    for (index, &(heading, legs)) in stretches.iter().enumerate() {
        let overhang =
            |is_outer: bool| if is_outer { heading.extend(0.0) * (half_size + BEYOND.x) } else { Vec3::ZERO };
        let from = points[start] - overhang(index == 0);
        let to = points[start + legs] + overhang(index + 1 == stretches.len());
        let mut window = box_round(upright_axes(heading), [from.with_z(heights[0]), to.with_z(heights[1])]);
        window.half.z += half_size + BESIDE;
        let own = course.legs[start..start + legs]
            .iter()
            .flat_map(|leg| leg.members.iter().chain(&leg.across).chain(&leg.elbow));
        let own = Vec::from_iter(own.copied().chain(course.legs[..start].last().and_then(|leg| leg.elbow)));
        let elsewhere = course.members.iter().copied().filter(|id| !own.contains(id)).collect();
        folds.push(Fold { window, legs, elsewhere });
        start += legs;
    }
    folds
}

/// A move in plan is seen from the side of its way, and one up or down from the side of what moves.
fn window_on_move(focus: Focus, by: Vec3) -> Obb {
    let Focus { layout, step, .. } = focus;
    let [old, new] = [layout.building.element(step.element).solid.obb, layout.solid(step.element).obb];
    let way = if by.truncate().length() > by.z.abs() { by.truncate() } else { new.reach_in_plan() };
    let right = way.normalize_or(Vec2::X);
    let axes = upright_axes(if right.x + right.y / 2.0 < 0.0 { -right } else { right });
    let whole = box_round(axes, old.corners().into_iter().chain(new.corners()));

    let overlaps =
        step.obstacles.iter().map(|&id| layout.solid(id).obb.aabb()).filter(|other| other.overlaps(&old.aabb()));
    let spot = overlaps.map(|other| other.intersection(&old.aabb())).next().as_ref().map_or(whole.center, Aabb::center);
    let most = Vec3::new(MOST_OF_MOVED.x + by.length(), f64::MAX, MOST_OF_MOVED.y);
    let half = whole.half.min(most);
    let middle = whole.local_point(spot).clamp(half - whole.half, whole.half - half);
    Obb { center: whole.world_point(middle), axes, half: half + BEYOND.extend(BESIDE) }
}
