//! Both trees, with their leaves toward each other and a line for each pair that is tested.

use super::study::{Branch, NAMES, Study};
use crate::geometry::mesh_pair::BoxTest;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Align2, Pos2, Rect, Stroke, Ui};

const NODE_RADIUS: f32 = 10.5;
const NODE_TYPE: f32 = 11.5;
/// The space between the two trees, in rows.
const BETWEEN: f32 = 1.8;

struct Layout {
    room: Rect,
    row: f32,
}

impl Layout {
    fn place(&self, side: usize, number: u32) -> Pos2 {
        let level = number.ilog2();
        let across = ((number - (1 << level)) as f32 + 0.5) / (1 << level) as f32;
        let from_root = self.row * level as f32;
        let y = if side == 0 { self.room.min.y + from_root } else { self.room.max.y - from_root };
        egui::pos2(self.room.min.x + across * self.room.width(), y)
    }
}

/// `made` are the tests to show with their results, and `current` is the one that is being looked at.
pub fn draw(ui: &Ui, place: Rect, study: &Study, made: &[BoxTest], current: Option<&BoxTest>) {
    let colours = theme::palette(ui);
    let painter = ui.painter_at(place);
    painter.vline(place.min.x + 0.5, place.y_range(), Stroke::new(1.0, colours.rule));
    let (trees, key) = place.split_top_bottom_at_y(place.max.y - ui.spacing().interact_size.y);
    let room = trees.shrink2(egui::vec2(6.0, NODE_RADIUS + 8.0));
    let depth = study.trees.iter().flatten().map(Branch::level).max().unwrap_or_default();
    let layout = Layout { room, row: room.height() / (2.0 * depth as f32 + BETWEEN) };
    let ends = |test: &BoxTest| {
        let [a, b] = study.branches_of(test);
        [layout.place(0, a.number), layout.place(1, b.number)]
    };

    for (side, tree) in study.trees.iter().enumerate() {
        for branch in &tree[1..] {
            let link = [branch.number / 2, branch.number].map(|number| layout.place(side, number));
            painter.line_segment(link, Stroke::new(1.0, colours.faint));
        }
        let beside_root = layout.place(side, 1) - egui::vec2(NODE_RADIUS + 6.0, 0.0);
        let font = egui::TextStyle::Body.resolve(ui.style());
        painter.text(beside_root, Align2::RIGHT_CENTER, NAMES[side], font, theme::ink(ui, theme::SIDES[side]));
    }
    let level = current.or(made.last()).map(|test| test.level);
    for test in made.iter().filter(|test| Some(test.level) == level) {
        if test.meets {
            painter.line_segment(ends(test), Stroke::new(1.8, theme::WRONG));
        } else {
            painter.extend(egui::Shape::dashed_line(&ends(test), Stroke::new(1.2, theme::GOOD), 4.0, 4.0));
        }
    }
    for (side, tree) in study.trees.iter().enumerate() {
        for branch in tree {
            let own = || made.iter().filter(|test| test.nodes[side] == branch.node);
            let is_current = current.is_some_and(|test| test.nodes[side] == branch.node);
            let is_met = own().any(|test| test.meets);
            let fill = if is_met { theme::SIDES[side] } else { colours.view };
            let rim = match (is_current, own().next()) {
                (true, _) => Stroke::new(3.0, colours.text),
                (false, Some(_)) if !is_met => Stroke::new(1.6, theme::GOOD),
                (false, _) => Stroke::new(1.0, colours.faint),
            };
            let center = layout.place(side, branch.number);
            painter.circle(center, NODE_RADIUS, fill, rim);
            let ink = if is_met { egui::Color32::BLACK } else { colours.text };
            painter.text(center, Align2::CENTER_CENTER, branch.number, egui::FontId::proportional(NODE_TYPE), ink);
        }
    }
    if !made.is_empty() {
        let words = egui::RichText::new("Solid line: they meet. Dashed: pruned.").small();
        widgets::text_in(ui, key, egui::Align::Center, words, colours.quiet);
    }
}
