//! Drawing world-space lines, arrows and labels over a view.

use super::camera::Lens;
use super::theme::{self, Palette};
use crate::geometry::lines::{clip_polygon, clip_segment, sides};
use crate::geometry::sharp_edges;
use crate::geometry::{Obb, Solid, Vec3};
use bevy_egui::egui::{self, Color32, Pos2, Rect, Stroke};
use std::cell::RefCell;

/// A solid with more triangles than this would take too long to outline in every frame.
const MOST_WIRED: usize = 1200;
/// A line that runs further than this many points would make dashes without end.
const LONGEST_DASHED: f32 = 8000.0;

/// A label moves aside in steps of this many points, and up to this many steps. Then a line leads to it.
const LABEL_STEP: f32 = 24.0;
const LABEL_STEPS: i32 = 7;
/// The width of the band along a line that labels keep off.
const KEPT_OFF: f32 = 10.0;
/// The length that the heads at both ends of a line take.
const ARROW_HEADS: f32 = 30.0;

pub struct Pen {
    pub painter: egui::Painter,
    pub lens: Lens,
    pub colours: &'static Palette,
    pub font: egui::FontId,
    /// Labels keep off each other, and off whatever else is listed here.
    taken: RefCell<Vec<Rect>>,
}

impl Pen {
    pub fn new(ui: &egui::Ui, lens: Lens) -> Self {
        let font = egui::TextStyle::Body.resolve(ui.style());
        Self { painter: ui.painter_at(lens.rect), lens, colours: theme::palette(ui), font, taken: RefCell::default() }
    }

    /// A painter for what all that the pen draws must stay under.
    pub fn on_top(&self) -> egui::Painter {
        self.painter.clone().with_layer_id(egui::LayerId::new(egui::Order::Middle, egui::Id::new("over the view")))
    }

    pub fn segment(&self, ends: [Vec3; 2]) -> Option<[Pos2; 2]> {
        clip_segment(ends, |point| self.lens.behind(point)).map(|ends| ends.map(|end| self.lens.project(end)))
    }

    pub fn line(&self, ends: [Vec3; 2], width: f32, colour: Color32) {
        if let Some(points) = self.segment(ends) {
            self.painter.line_segment(points, Stroke::new(width, colour));
        }
    }

    pub fn dashed(&self, ends: [Vec3; 2], width: f32, colour: Color32) {
        if let Some(points) = self.segment(ends).filter(|[from, to]| from.distance(*to) < LONGEST_DASHED) {
            self.painter.extend(egui::Shape::dashed_line(&points, Stroke::new(width, colour), 5.0, 4.0));
        }
    }

    /// Lines with a dark border, which show on any colour.
    pub fn marked_lines(&self, lines: &[[Vec3; 2]], colour: Color32) {
        for (width, colour) in [(4.5, Color32::BLACK), (2.2, colour)] {
            lines.iter().for_each(|&ends| self.line(ends, width, colour));
        }
    }

    pub fn dot(&self, point: Vec3, radius: f32, colour: Color32) {
        if self.lens.behind(point) < 0.0 {
            self.painter.circle(
                self.lens.project(point),
                radius,
                colour,
                Stroke::new(1.2, Color32::from_black_alpha(200)),
            );
        }
    }

    pub fn arrow(&self, ends: [Vec3; 2], width: f32, colour: Color32) {
        let Some([from, to]) = self.segment(ends).filter(|[from, to]| from.distance(*to) > 1.0) else { return };
        let back = (from - to).normalized() * (6.0 + 2.5 * width).min(from.distance(to));
        self.painter.line_segment([from, to + back * 0.8], Stroke::new(width, colour));
        let head = vec![to, to + back + back.rot90() * 0.42, to + back - back.rot90() * 0.42];
        self.painter.add(egui::Shape::convex_polygon(head, colour, Stroke::NONE));
    }

    /// A line between two dots, with its length beside it.
    pub fn dimension(&self, ends: [Vec3; 2], text: &str, colour: Color32) {
        self.line(ends, 2.0, colour);
        ends.into_iter().for_each(|end| self.dot(end, 3.2, colour));
        self.keep_off(ends);
        self.label(ends[0].midpoint(ends[1]), text, colour);
    }

    /// Fills a flat convex polygon. Its rim is not softened, so neighbours meet without a seam.
    pub fn fill(&self, corners: &[Vec3], colour: Color32) {
        let mut mesh = egui::Mesh::default();
        clip_polygon(corners, |point| self.lens.behind(point))
            .into_iter()
            .for_each(|corner| mesh.colored_vertex(self.lens.project(corner), colour));
        (2..mesh.vertices.len() as u32).for_each(|k| mesh.add_triangle(0, k - 1, k));
        self.painter.add(mesh);
    }

    /// A see-through polygon with a firm rim.
    pub fn sheet(&self, corners: &[Vec3], colour: Color32) {
        self.fill(corners, theme::veil(colour, 0.16));
        sides(corners).for_each(|side| self.line(side, 1.5, colour));
    }

    pub fn box_edges(&self, obb: &Obb, width: f32, colour: Color32) {
        let corners = obb.corners();
        Obb::EDGES.iter().for_each(|edge| self.line(edge.map(|corner| corners[corner]), width, colour));
    }

    /// A solid's sharp edges, or its box if it has too many to draw this way.
    pub fn wire(&self, solid: &Solid, width: f32, colour: Color32) {
        if solid.shape.triangles.len() > MOST_WIRED {
            return self.box_edges(&solid.obb, width, colour);
        }
        let corners: Vec<Vec3> = solid.vertices().collect();
        sharp_edges(&solid.shape)
            .into_iter()
            .for_each(|edge| self.line(edge.map(|i| corners[i as usize]), width, colour));
        // A round straight has no sharp edge along it, so its outline is drawn instead.
        let across = |axis: Vec3| axis.cross(self.lens.axes[2]).try_normalize();
        let longest = solid.obb.half.max_position();
        let vertices = &solid.shape.vertices;
        let round = vertices.len() > 16
            && vertices.iter().all(|vertex| vertex[longest].abs() > solid.obb.half[longest] - 0.002);
        if let Some(side) = across(solid.obb.axis(longest))
            && round
        {
            let along = solid.obb.axis(longest) * solid.obb.half[longest];
            for way in [side, -side] {
                let Some(&outermost) = corners.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))) else { return };
                let middle = solid.obb.center + (outermost - solid.obb.center).reject_from(along);
                self.line([middle - along, middle + along], width, colour);
            }
        }
    }

    pub fn keep_clear(&self, rect: Rect) {
        self.taken.borrow_mut().push(rect);
    }

    /// Keeps labels off a line, as far from its middle as its own label could reach.
    pub fn keep_off(&self, ends: [Vec3; 2]) {
        let Some([from, to]) = self.segment(ends) else { return };
        let half = (from.distance(to) / 2.0).min(LABEL_STEP * LABEL_STEPS as f32);
        let steps = (half / KEPT_OFF).ceil().max(1.0) as i32;
        for step in -steps..=steps {
            let place = from.lerp(to, 0.5) + (to - from).normalized() * half * step as f32 / steps as f32;
            self.keep_clear(Rect::from_center_size(place, egui::Vec2::splat(KEPT_OFF)));
        }
    }

    /// A few letters with no plate, in the middle of `place`.
    pub fn letters(&self, place: Pos2, text: &str, colour: Color32) {
        let font = egui::FontId::new(self.font.size, theme::bold());
        for offset in [egui::Vec2::X, egui::Vec2::Y, -egui::Vec2::X, -egui::Vec2::Y] {
            self.painter.text(place + offset, egui::Align2::CENTER_CENTER, text, font.clone(), self.colours.view);
        }
        self.keep_clear(self.painter.text(place, egui::Align2::CENTER_CENTER, text, font, colour));
    }

    pub fn is_clear(&self, rect: Rect) -> bool {
        self.taken.borrow().iter().all(|other| !other.intersects(rect))
    }

    /// Text on a plate beside `point`, moved as little as it takes to stay in view and off other labels.
    pub fn label(&self, point: Vec3, text: &str, colour: Color32) {
        if self.lens.behind(point) < 0.0 && self.lens.rect.expand(40.0).contains(self.lens.project(point)) {
            self.label_at(self.lens.project(point), text, colour);
        }
    }

    /// Writes `name = value` in a break in the middle of a line. A short line gets the name alone, before its start if
    /// even that has no room.
    pub fn name_line(&self, ends: [Vec3; 2], name: &str, value: &str, colour: Color32) {
        let Some([from, to]) = self.segment(ends) else { return };
        self.keep_off(ends);
        let galley_of = |text: String| self.painter.layout_no_wrap(text, self.font.clone(), colour);
        let fits = |width: f32| width + ARROW_HEADS < from.distance(to);
        let whole = galley_of(format!("{name} = {value}"));
        let galley = if fits(whole.size().x) { whole } else { galley_of(name.into()) };
        let size = galley.size();
        let way = if from == to { egui::Vec2::X } else { (to - from).normalized() };
        let reach = size.x / 2.0 + 4.0;
        let middle = if fits(size.x) { from.lerp(to, 0.5) } else { from - way * reach };
        let along = if way.x < 0.0 { -way } else { way };
        let gap = [middle - along * reach, middle + along * reach];
        self.painter.line_segment(gap, Stroke::new(size.y, self.colours.view));
        self.keep_clear(Rect::from_center_size(middle, egui::Vec2::splat(size.y)));
        let start = middle - along * size.x / 2.0 + along.rot90() * size.y / 2.0;
        self.painter.add(egui::epaint::TextShape::new(start, galley, colour).with_angle(along.angle()));
    }

    pub fn label_at(&self, anchor: Pos2, text: &str, colour: Color32) {
        let galley = self.painter.layout_no_wrap(text.into(), self.font.clone(), self.colours.text);
        let size = galley.size() + egui::vec2(10.0, 4.0);
        let room = self.lens.rect.shrink(4.0);
        let place = |[column, row]: [i32; 2]| {
            let aside = 10.0 + size.x / 2.0 + LABEL_STEP * (column.abs() - 1) as f32;
            let middle = anchor + egui::vec2(aside * column.signum() as f32, row as f32 * (size.y + 2.0));
            Rect::from_min_size((middle - size / 2.0).min(room.max - size).max(room.min), size)
        };
        let columns = (1..=LABEL_STEPS).flat_map(|column| [column, -column]);
        let places = columns.flat_map(|column| (-LABEL_STEPS..=LABEL_STEPS).map(move |row| [column, row])).map(place);
        let free = places.filter(|rect| self.is_clear(*rect));
        let distance = |rect: &Rect| rect.distance_to_pos(anchor) + (rect.center().y - anchor.y).abs() / 2.0;
        let rect = free.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(place([1, 0]));
        if rect.distance_to_pos(anchor) > LABEL_STEP {
            self.painter.line_segment([anchor, rect.clamp(anchor)], Stroke::new(1.0, colour));
        }
        self.keep_clear(rect);
        self.painter.rect(rect, 4, self.colours.panel, Stroke::new(1.2, colour), egui::StrokeKind::Inside);
        self.painter.galley(rect.min + egui::vec2(5.0, 2.0), galley, self.colours.text);
    }

    /// The world's axes in the bottom left corner.
    pub fn axis_indicator(&self) {
        let center = self.lens.rect.left_bottom() + egui::vec2(46.0, -46.0);
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| self.lens.axes[2][b].total_cmp(&self.lens.axes[2][a]));
        for axis in order {
            let tip = center + egui::vec2(self.lens.axes[0][axis] as f32, -self.lens.axes[1][axis] as f32) * 28.0;
            self.painter.line_segment([center, tip], Stroke::new(2.0, theme::AXES[axis]));
            self.painter.circle_filled(tip, 8.0, theme::AXES[axis]);
            self.painter.text(
                tip,
                egui::Align2::CENTER_CENTER,
                ["X", "Y", "Z"][axis],
                egui::FontId::new(10.5, theme::bold()),
                Color32::BLACK,
            );
        }
        self.keep_clear(Rect::from_center_size(center, egui::Vec2::splat(76.0)));
    }
}
