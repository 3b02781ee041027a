//! The words round a lesson's picture: its conclusion above, and its working below.

use super::lesson::Verdict;
use crate::lessons::working::Line;
use crate::viewer::{theme, widgets, working};
use bevy_egui::egui::{self, Align, Layout, Rect, ScrollArea, Ui};

const MARGIN: egui::Vec2 = egui::vec2(12.0, 7.0);
/// The size of a verdict's letters, in type sizes.
const VERDICT_EMS: f32 = 2.3;
const HIDDEN: &str = "What do you think? Press A to show the answer.";

/// How much of the working is on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfolded {
    /// So many lines, which have their results even while the answer is hidden. With none, it is folded.
    Lines(usize),
    /// Every line, without its result while the answer is hidden.
    All,
}

impl Unfolded {
    pub const FOLDED: Self = Self::Lines(0);

    /// Lines that were written one by one have their results in them, so they go when there is a new answer to hide.
    pub fn forget_results(&mut self) {
        if *self != Self::All {
            *self = Self::FOLDED;
        }
    }

    /// After the whole has been shown, it starts again from the top.
    pub fn with_next_line(self, count: usize) -> Self {
        match self {
            Self::Lines(shown) => Self::Lines((shown + 1).min(count)),
            Self::All => Self::Lines(1),
        }
    }
}

/// Fills `place` with a panel, and returns the room inside its margins.
fn plate(ui: &mut Ui, place: Rect) -> Ui {
    ui.painter().rect_filled(place, 0, theme::palette(ui).panel);
    let room = place.shrink2(MARGIN);
    ui.new_child(egui::UiBuilder::new().max_rect(room.with_max_y(room.max.y.max(room.min.y))))
}

fn scroll_area(name: &str) -> ScrollArea {
    ScrollArea::vertical().id_salt(name).min_scrolled_height(0.0).auto_shrink(false)
}

/// The height of a plate whose contents are this tall.
fn with_margins(height: f32) -> f32 {
    (height + 2.0 * MARGIN.y).ceil() + 1.0
}

/// Returns the height that it needs.
pub fn conclusion(ui: &mut Ui, place: Rect, verdict: Option<Verdict>, sentence: &str, reveal: bool) -> f32 {
    let sentence = if reveal { sentence } else { HIDDEN };
    let shown = scroll_area("conclusion").show(&mut plate(ui, place), |ui| {
        let Some(verdict) = verdict else {
            ui.add(egui::Label::new(widgets::bold(sentence)).wrap());
            return;
        };
        let size = VERDICT_EMS * egui::TextStyle::Body.resolve(ui.style()).size;
        let words = widgets::bold(if reveal { verdict.words } else { "Clash or not?" }).size(size);
        let row = egui::vec2(ui.available_width(), 1.25 * size);
        ui.allocate_ui_with_layout(row, Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.6 * size;
            ui.label(words.color(working::colour(ui, verdict.tone, reveal)));
            ui.add(egui::Label::new(sentence).wrap());
        });
    });
    with_margins(shown.content_size.y)
}

/// Returns the height that it needs. Room is kept for the lines to come, so that the picture holds still as they appear.
pub fn working(ui: &mut Ui, place: Rect, lines: &[Line], unfolded: &mut Unfolded, reveal: bool) -> f32 {
    if lines.is_empty() {
        return 0.0;
    }
    let ui = &mut plate(ui, place);
    buttons(ui, unfolded, lines.len());
    if *unfolded == Unfolded::FOLDED {
        return with_margins(ui.min_rect().height());
    }
    let of_buttons = ui.min_rect().height() + ui.spacing().item_spacing.y;
    let of_lines = match *unfolded {
        Unfolded::Lines(count) => {
            let (written, to_come) = lines.split_at(count.min(lines.len()));
            let area = scroll_area("written").stick_to_bottom(true);
            let shown = area.show(ui, |ui| working::show(ui, written, true));
            shown.content_size.y + to_come.len() as f32 * working::line_height(ui)
        }
        Unfolded::All => scroll_area("working").show(ui, |ui| working::show(ui, lines, reveal)).content_size.y,
    };
    with_margins(of_buttons + of_lines)
}

fn buttons(ui: &mut Ui, unfolded: &mut Unfolded, count: usize) {
    ui.horizontal(|ui| {
        ui.weak("The working");
        let has_more = *unfolded != Unfolded::Lines(count);
        let label = if *unfolded == Unfolded::All { "Line by line" } else { "Next line" };
        if widgets::button(ui, has_more, label, "Write one more line, with its result (Space)").clicked() {
            *unfolded = unfolded.with_next_line(count);
        }
        if widgets::button(ui, *unfolded != Unfolded::All, "Show all", "Write every line").clicked() {
            *unfolded = Unfolded::All;
        }
        if widgets::button(ui, *unfolded != Unfolded::FOLDED, "Fold", "Leave the room to the picture").clicked() {
            *unfolded = Unfolded::FOLDED;
        }
    });
}
