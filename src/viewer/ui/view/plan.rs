//! What makes a plan a coordination plan: tiles, the structure overhead, and a tag on each run that there is room for.

use crate::drawing::tags::{LevelChange, Tag};
use crate::geometry::Vec3;
use crate::geometry::lines::sides;
use crate::model::ElementId;
use crate::scene::{Highlight, Highlights};
use crate::viewer::edit::Tally;
use crate::viewer::inspect::PlanNotes;
use crate::viewer::paint::Scheme;
use crate::viewer::pen::Pen;
use crate::viewer::selection::SelectionContext;
use crate::viewer::{theme, widgets};
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Rect, Stroke, Ui};

const TYPE: f32 = 10.0;
/// In points on the screen: a shorter straight gets no tag, a smaller step no mark, and smaller tiles are not drawn.
const SHORTEST_TAGGED: f32 = 45.0;
const LEAST_STEP: f64 = 6.0;
const LEAST_METRE: f64 = 14.0;
/// More would hide the runs that they are about.
const MOST_TAGS: usize = 60;
const MOST_MARKS: usize = 60;
/// The places along a straight at which its tag is tried, as shares of what is in view of it.
const ALONG: [f32; 3] = [0.5, 0.25, 0.75];
const RISER_MARK: f32 = 3.5;
const GAP: f32 = 3.0;

#[derive(SystemParam)]
pub struct Notes<'w, 's> {
    context: SelectionContext<'w>,
    notes: Option<Res<'w, PlanNotes>>,
    scheme: Res<'w, Scheme>,
    highlights: Highlights<'w, 's>,
    tally: Option<Res<'w, Tally>>,
}

impl Notes<'_, '_> {
    /// What is being dragged is no longer where its notes are.
    fn is_shown(&self, id: ElementId) -> bool {
        self.context.is_visible(id) && self.tally.as_ref().is_none_or(|tally| !tally.touched.contains(&id))
    }

    /// They lie under all else that is drawn over the picture.
    pub fn outlines(&self, pen: &Pen) {
        let Some(notes) = &self.notes else { return };
        let line = |ends: [Vec3; 2], stroke: Stroke| {
            let ends = ends.map(|end| pen.lens.project(end));
            if Rect::from_two_pos(ends[0], ends[1]).intersects(pen.lens.rect) {
                pen.painter.line_segment(ends, stroke);
            }
        };
        if pen.lens.scale_at(pen.lens.camera.target) * LEAST_METRE < 1.0 {
            for &joint in &notes.tiles {
                line(joint, Stroke::new(1.0, theme::veil(theme::NEIGHBOUR, 0.22)));
            }
        }
        for (id, outlines) in notes.overhead.iter().filter(|(id, _)| self.is_shown(*id)) {
            let is_in_conflict = self.scheme.highlight && self.highlights.get(*id) == Highlight::Hard;
            let colour =
                if is_in_conflict { theme::BEAM_IN_PLAN.lerp_to_gamma(theme::HARD, 0.5) } else { theme::BEAM_IN_PLAN };
            for side in outlines.iter().flat_map(|corners| sides(corners)) {
                line(side, Stroke::new(1.0, colour));
            }
        }
    }

    /// They come last, and take only the room that is left.
    pub fn tags(&self, ui: &Ui, pen: &Pen) {
        let Some(notes) = &self.notes else { return };
        let is_selected = |tag: &&Tag| self.context.selection.elements.contains(&tag.element);
        let all = &notes.tags.tags;
        let tags = all.iter().filter(is_selected).chain(all.iter().filter(|tag| !is_selected(tag)));
        let shown = tags.filter(|tag| self.is_shown(tag.element)).filter_map(|tag| Some((tag, self.tag(pen, tag)?)));
        for (tag, place) in shown.take(MOST_TAGS) {
            widgets::named(ui, place, ("tag", tag.element.0), &format!("Tag: {}", tag.text.replace('\n', ", ")));
        }
        let changes = notes.tags.level_changes.iter().enumerate().filter(|(_, change)| self.is_shown(change.element));
        for (index, change, place) in
            changes.filter_map(|(index, change)| Some((index, change, mark(pen, change)?))).take(MOST_MARKS)
        {
            widgets::named(ui, place, ("level change", index), &format!("Level change: {}", change.text));
        }
    }

    /// Returns where it stands, if it does.
    fn tag(&self, pen: &Pen, tag: &Tag) -> Option<Rect> {
        let [from, to] = super::bearings::clipped(tag.ends.map(|end| pen.lens.project(end)), pen.lens.rect)?;
        if from.distance(to) < SHORTEST_TAGGED {
            return None;
        }
        let width = self.context.layout.building.element(tag.element).size?.width / pen.lens.scale_at(tag.ends[0]);
        let aside = (to - from).normalized().rot90();
        let spots = ALONG.into_iter().flat_map(|share| [aside, -aside].map(|way| (from.lerp(to, share), way)));
        write(pen, &tag.text, spots, width as f32 / 2.0 + GAP, pen.colours.text)
    }
}

fn mark(pen: &Pen, change: &LevelChange) -> Option<Rect> {
    let [top, foot] = [change.top, change.foot].map(|end| pen.lens.project(end));
    let middle = top.lerp(foot, 0.5);
    let is_telling = (change.top.z - change.foot.z).min(0.2) > LEAST_STEP * pen.lens.scale_at(change.top);
    if !is_telling || !pen.lens.rect.contains(middle) {
        return None;
    }
    let spots = [egui::Vec2::X, -egui::Vec2::X, egui::Vec2::Y, -egui::Vec2::Y].map(|way| (middle, way));
    let place = write(pen, &change.text, spots.into_iter(), 2.0 * RISER_MARK, pen.colours.quiet)?;
    if top.distance(foot) > 2.0 * RISER_MARK {
        pen.arrow([change.top, change.foot], 1.0, pen.colours.text);
    } else {
        pen.painter.circle(middle, RISER_MARK, pen.colours.view, Stroke::new(1.0, pen.colours.text));
    }
    Some(place)
}

/// Words on a plate, at the first of `spots` where they cover nothing. Each is a point, and the way to go `distance` from it.
fn write(
    pen: &Pen,
    text: &str,
    spots: impl Iterator<Item = (Pos2, egui::Vec2)>,
    distance: f32,
    colour: Color32,
) -> Option<Rect> {
    let galley = pen.painter.layout_no_wrap(text.into(), FontId::proportional(TYPE), colour);
    let size = galley.size() + egui::vec2(4.0, 0.0);
    let plate_at = |(point, way): (Pos2, egui::Vec2)| {
        let reach = distance + way.abs().dot(size) / 2.0;
        (point, Align2::CENTER_CENTER.anchor_size(point + way * reach, size))
    };
    let (point, plate) =
        spots.map(plate_at).find(|(_, plate)| pen.lens.rect.contains_rect(*plate) && pen.is_clear(*plate))?;
    pen.painter.line_segment([point, plate.clamp(point)], Stroke::new(1.0, pen.colours.quiet));
    pen.painter.rect_filled(plate, 2, pen.colours.panel);
    pen.painter.galley(plate.min + egui::vec2(2.0, 0.0), galley, colour);
    pen.keep_clear(plate.expand(1.0));
    Some(plate)
}
