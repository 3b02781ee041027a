//! Drawing a section: its cut faces, levels, sizes and gaps, and a scale.

use super::controls::Controls;
use crate::geometry::{Vec2, Vec3};
use crate::model::ElementId;
use crate::model::length::Units;
use crate::model::naming::{noun, sized_noun};
use crate::viewer::camera::{Camera, Lens};
use crate::viewer::paint::Paint;
use crate::viewer::pen::Pen;
use crate::viewer::section::{Drawing, Figure};
use crate::viewer::selection::SelectionContext;
use crate::viewer::{theme, widgets};
use crate::words::capitalised;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Rect, Stroke, Ui};

/// A cut face is this much nearer to the background than its outline.
const PALE_FILL: f32 = 0.45;
const PALE_NEAR_EDGE: f32 = 0.5;
const PALE_NEAR_FACE: f32 = 0.75;
const QUIET: f32 = 0.4;
/// The scale bar is the longest of these that takes no more than this share of the width.
const BARS_IN_METRES: [f64; 6] = [0.05, 0.1, 0.2, 0.5, 1.0, 2.0];
const BARS_IN_INCHES: [f64; 6] = [2.0, 3.0, 6.0, 12.0, 36.0, 72.0];
const BAR_SHARE: f32 = 0.22;
const LAYER_VEIL: f32 = 0.14;
/// The line between two lanes stands out from their layer by this many points.
const LANE_TICK: f32 = 5.0;
const SMALL_TYPE: f32 = 11.0;
/// A pipe that is cut smaller than this many points across is drawn this large, and its size is written beside it.
const LEAST_PIPE: f32 = 9.0;

/// The colours of a section: those of the view for the run and what it clashes with, and quiet ones for the rest.
#[derive(SystemParam)]
pub struct Inks<'w> {
    context: SelectionContext<'w>,
    paint: Res<'w, Paint>,
}

impl Inks<'_> {
    fn is_obstacle(&self, figure: &Figure) -> bool {
        !figure.is_own && self.context.pair().is_some_and(|pair| pair.contains(&figure.element))
    }

    fn of(&self, figure: &Figure) -> Color32 {
        let trade = self.context.layout.building.element(figure.element).trade;
        match self.paint.colour_in_front(figure.element) {
            Some(colour) if figure.is_own => colour,
            _ if self.is_obstacle(figure) => self.paint.colour_in_pair(figure.element),
            _ => theme::trade(trade).lerp_to_gamma(theme::NEIGHBOUR, QUIET),
        }
    }
}

pub struct SectionView<'a> {
    pub drawing: &'a Drawing,
    pub pen: Pen,
}

impl<'a> SectionView<'a> {
    /// It shows `height` metres from top to bottom, about `middle`.
    pub fn new(ui: &Ui, drawing: &'a Drawing, rect: Rect, middle: Vec3, height: f64) -> Self {
        let [right, up] = drawing.axes();
        let mut camera = Camera { target: middle, orthographic: true, ..Camera::default() };
        camera.distance = height / (2.0 * camera.spread());
        camera.look_along(up.cross(right));
        camera.stand_up(up);
        let mut pen = Pen::new(ui, Lens::new(camera, rect));
        pen.font = FontId::proportional(SMALL_TYPE);
        pen.painter.rect_filled(rect, 0, pen.colours.view);
        Self { drawing, pen }
    }

    fn place(&self, point: Vec2) -> Pos2 {
        self.pen.lens.project(self.drawing.plane.lift(point))
    }

    /// The way in the building that a way on the sheet stands for.
    pub fn offset(&self, by: egui::Vec2) -> Vec3 {
        let [right, up] = self.drawing.axes();
        (right * f64::from(by.x) - up * f64::from(by.y)) * self.pen.lens.scale_at(self.pen.lens.camera.target)
    }

    /// Where the run is on the sheet, where it is measured.
    pub fn body(&self) -> Option<Rect> {
        self.drawing.body.map(|corners| self.rect(corners))
    }

    fn rect(&self, [low, high]: [Vec2; 2]) -> Rect {
        Rect::from_two_pos(self.place(low), self.place(high))
    }

    /// The run of the corridor that is nearest to a place, within `reach` points.
    pub fn run_at(&self, place: Pos2, reach: f32) -> Option<ElementId> {
        let distances = self.drawing.lanes().map(|lane| (self.rect(lane.corners).distance_to_pos(place), lane.element));
        distances.filter(|(distance, _)| *distance <= reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    /// Whether it shows more runs than its own.
    fn is_corridor(&self) -> bool {
        self.drawing.lanes().nth(1).is_some()
    }

    /// A band behind each layer.
    pub fn bands(&self) {
        if self.is_corridor() {
            for layer in self.drawing.layers.iter() {
                let band = Rect::from_x_y_ranges(self.pen.lens.rect.x_range(), self.rect(layer.corners).y_range());
                self.pen.painter.rect_filled(band, 0, theme::veil(theme::NEIGHBOUR, LAYER_VEIL));
            }
        }
    }

    /// The number and the underside of each layer, and the lines between its lanes.
    pub fn layers(&self, ui: &Ui, controls: &Controls) {
        if !self.is_corridor() {
            return;
        }
        let building = &controls.layout.building;
        for lane in self.drawing.lanes() {
            self.pen.keep_clear(self.rect(lane.corners));
            let words = format!("In the corridor: {}", controls.name(lane.element));
            widgets::named(ui, self.rect(lane.corners), ("lane", lane.element.0), &words);
        }
        for (number, layer) in (1..).zip(&self.drawing.layers) {
            let band = self.rect(layer.corners);
            for pair in layer.lanes.windows(2) {
                let x = self.rect(pair[0].corners).right().midpoint(self.rect(pair[1].corners).left());
                let ends = [band.top() - LANE_TICK, band.bottom() + LANE_TICK].map(|y| egui::pos2(x, y));
                self.pen.painter.extend(egui::Shape::dashed_line(
                    &ends,
                    Stroke::new(1.0, self.pen.colours.text),
                    2.0,
                    3.0,
                ));
            }
            let floor = building.floor(layer.lanes[0].element).map_or(0.0, |floor| floor.level);
            let words =
                format!("Layer {number}: {}", controls.length(self.drawing.plane.lift(layer.corners[0]).z - floor));
            if self.pen.lens.rect.y_range().contains(band.bottom()) {
                self.pen.label_at(egui::pos2(self.pen.lens.rect.left(), band.bottom()), &words, self.pen.colours.rule);
                widgets::named(ui, band, ("layer", number), &words);
            }
        }
    }

    /// Where each piece of the run is on the sheet.
    pub fn own_bounds(&self) -> impl Iterator<Item = Rect> {
        self.drawing.figures.iter().filter(|figure| figure.is_own).map(|figure| self.bounds_of(figure))
    }

    fn bounds_of(&self, figure: &Figure) -> Rect {
        Rect::from_points(&Vec::from_iter(figure.cut.sides().flatten().map(|end| self.place(end))))
    }

    /// What is cut or outlined. The run lies on top, unless what it clashes with is smaller.
    pub fn figures(&self, inks: &Inks) {
        let mut figures: Vec<&Figure> = self.drawing.figures.iter().collect();
        let is_small = |figure: &Figure| self.body().is_some_and(|body| self.bounds_of(figure).width() < body.width());
        figures.sort_by_key(|figure| (inks.is_obstacle(figure) && is_small(figure), figure.is_own));
        let toward = |colour: Color32, share: f32| colour.lerp_to_gamma(self.pen.colours.view, share);
        let colour_of = |figure: &Figure| inks.of(figure);
        for figure in &figures {
            self.fill(&figure.near_faces, toward(colour_of(figure), PALE_NEAR_FACE));
            self.lines(figure.near_edges.iter().copied(), Stroke::new(1.0, toward(colour_of(figure), PALE_NEAR_EDGE)));
        }
        for figure in &figures {
            self.fill(&figure.fill, toward(colour_of(figure), PALE_FILL));
        }
        // Outlines come last, so that what a run is in shows through it.
        for figure in &figures {
            self.lines(figure.cut.sides(), Stroke::new(1.3, colour_of(figure)));
        }
    }

    fn fill(&self, polygons: &[Vec<Vec2>], colour: Color32) {
        for corners in polygons {
            self.pen.fill(&Vec::from_iter(corners.iter().map(|&corner| self.drawing.plane.lift(corner))), colour);
        }
    }

    fn lines(&self, sides: impl Iterator<Item = [Vec2; 2]>, stroke: Stroke) {
        for ends in sides.map(|ends| ends.map(|end| self.place(end))) {
            if Rect::from_two_pos(ends[0], ends[1]).intersects(self.pen.lens.rect) {
                self.pen.painter.line_segment(ends, stroke);
            }
        }
    }

    /// The floors that are in view, and the run's size and underside.
    pub fn levels(&self, ui: &Ui, controls: &Controls) {
        let Self { drawing, pen } = self;
        let building = &controls.layout.building;
        let rect = pen.lens.rect;
        if drawing.is_upright() {
            for floor in building.floors.distinct() {
                let y = pen.lens.project(pen.lens.camera.target.with_z(floor.level)).y;
                if rect.y_range().contains(y) {
                    let ends = [rect.left(), rect.right()].map(|x| egui::pos2(x, y));
                    pen.painter.extend(egui::Shape::dashed_line(&ends, Stroke::new(1.0, pen.colours.text), 14.0, 5.0));
                    pen.label_at(ends[1], &format!("▼ {}", floor.name), pen.colours.rule);
                }
            }
        }
        let Some((body, [low, _])) = self.body().zip(drawing.body) else { return };
        pen.keep_clear(body);
        let is_cut = |figure: &&Figure| figure.is_own && figure.cut.sides().next().is_some();
        let middle = drawing.plane.frame.center;
        let nearest = drawing.figures.iter().filter(is_cut).map(|figure| building.host_or_self(figure.element));
        let distance = |id: &_| controls.layout.solid(*id).obb.center.distance(middle);
        let own = nearest.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(drawing.origin);
        let mut words = sized_noun(building, own, controls.units());
        if drawing.is_upright() {
            words += &format!(", underside {}", controls.height(drawing.plane.lift(low).z, own));
        }
        let words = capitalised(&words);
        let title = rect.shrink(4.0).with_max_y(rect.min.y + theme::ROW);
        pen.label_at(title.left_center() - egui::vec2(10.0, 0.0), &words, pen.colours.rule);
        widgets::named(ui, title, ("section title", rect.min.x as i32), &words);
    }

    /// A ring round each straight that is cut across and is too thin to be seen, with its size where there is room.
    pub fn small_pipes(&self, ui: &Ui, controls: &Controls, inks: &Inks) {
        let Self { drawing, pen } = self;
        let mut found = Vec::new();
        for figure in &drawing.figures {
            let bounds = self.bounds_of(figure);
            if let Some(size) = controls.layout.building.element(figure.element).size
                && pen.lens.rect.contains(bounds.center())
                && bounds.size().max_elem() < LEAST_PIPE
            {
                let ring = Rect::from_center_size(bounds.center(), egui::Vec2::splat(LEAST_PIPE));
                pen.painter.circle_stroke(ring.center(), LEAST_PIPE / 2.0, Stroke::new(1.3, inks.of(figure)));
                pen.keep_clear(ring);
                found.push((figure, ring, size.words(controls.units())));
            }
        }
        for (figure, ring, words) in found {
            let galley = pen.painter.layout_no_wrap(words.clone(), pen.font.clone(), inks.of(figure));
            let beside = [Align2::CENTER_BOTTOM, Align2::CENTER_TOP, Align2::LEFT_CENTER, Align2::RIGHT_CENTER]
                .map(|side| side.anchor_size(side.flip().pos_in_rect(&ring.expand(1.0)), galley.size()));
            if let Some(place) =
                beside.into_iter().find(|place| pen.lens.rect.contains_rect(*place) && pen.is_clear(*place))
            {
                pen.painter.galley(place.min, galley, pen.colours.text);
                pen.keep_clear(place);
                widgets::named(ui, place, ("small pipe", figure.element.0), &format!("Small pipe: {words}"));
            }
        }
    }

    pub fn gaps(&self, ui: &Ui, controls: &Controls) {
        for (index, gap) in self.drawing.gaps.iter().enumerate() {
            let ends = gap.ends.map(|end| self.place(end));
            let length = controls.length(gap.ends[0].distance(gap.ends[1]));
            let words = format!("{length} to {}", noun(&controls.layout.building, gap.other));
            let tick = (ends[1] - ends[0]).normalized().rot90() * 4.0;
            for line in [ends, [ends[0] - tick, ends[0] + tick], [ends[1] - tick, ends[1] + tick]] {
                self.pen.painter.line_segment(line, Stroke::new(1.0, self.pen.colours.text));
            }
            let [from, to] = ends.map(|end| self.pen.lens.rect.clamp(end));
            self.pen.label_at(from.lerp(to, 0.5), &words, self.pen.colours.quiet);
            widgets::named(ui, Rect::from_two_pos(from, to), ("gap", index), &words);
        }
    }

    pub fn scale(&self, controls: &Controls) {
        let Pen { lens, painter, colours, .. } = &self.pen;
        let units = controls.units();
        let bars = if units == Units::FeetAndInches {
            BARS_IN_INCHES.map(|inches| inches * units.bare())
        } else {
            BARS_IN_METRES
        };
        let points = |metres: f64| (metres / lens.scale_at(lens.camera.target)) as f32;
        let metres =
            bars.into_iter().rfind(|&metres| points(metres) <= lens.rect.width() * BAR_SHARE).unwrap_or(bars[0]);
        let bar =
            Rect::from_min_size(lens.rect.left_bottom() + egui::vec2(8.0, -11.0), egui::vec2(points(metres), 3.0));
        painter.rect_filled(bar, 0, colours.text);
        let text = painter.text(
            bar.left_top(),
            Align2::LEFT_BOTTOM,
            units.show(metres),
            FontId::proportional(SMALL_TYPE),
            colours.text,
        );
        self.pen.keep_clear(bar.union(text));
    }
}
