//! Lists whose rows are as tall as their words need, so that none is cut short. Only the rows in view are drawn.

use super::{theme, widgets};
use bevy_egui::egui::{self, Galley, Rect, Response, RichText, TextWrapMode, Ui};
use std::collections::BTreeMap;
use std::sync::Arc;

const MARGIN: egui::Vec2 = egui::vec2(6.0, 3.0);
const BETWEEN_LINES: f32 = 1.0;
const BEFORE_FIGURE: f32 = 8.0;
/// A row that is scrolled to stands this far down the list, as a share of its height.
const SCROLLED_TO: f32 = 0.4;
/// Heights that differ by less than this are the same.
const SAME_HEIGHT: f32 = 0.5;

/// Words that wrap, and the figures that stand at the right of their first line.
struct Line {
    words: RichText,
    figures: Vec<RichText>,
}

/// A clickable row, as wide as its list.
#[derive(Default)]
pub struct Row {
    lines: Vec<Line>,
    left: f32,
    right: f32,
}

pub struct ShownRow {
    pub response: Response,
    /// Across the whole row, on a level with its first line of text. Marks and switches go there.
    pub first_line: Rect,
}

/// Small grey words.
pub fn quiet(ui: &Ui, text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(theme::palette(ui).quiet)
}

fn galley(ui: &Ui, text: RichText, mode: TextWrapMode, width: f32) -> Arc<Galley> {
    egui::WidgetText::from(text).into_galley(ui, Some(mode), width, egui::TextStyle::Body)
}

impl Row {
    /// Its words leave this much room at each side.
    pub fn between(left: f32, right: f32) -> Self {
        Self { lines: Vec::new(), left, right }
    }

    pub fn line(self, words: impl Into<RichText>) -> Self {
        self.line_with(words, [])
    }

    pub fn line_with(mut self, words: impl Into<RichText>, figures: impl IntoIterator<Item = RichText>) -> Self {
        let figures = figures.into_iter().filter(|figure| !figure.is_empty()).collect();
        self.lines.push(Line { words: words.into(), figures });
        self
    }

    /// `label` is what a screen reader says.
    pub fn show(self, ui: &mut Ui, label: &str, is_chosen: bool) -> ShownRow {
        let start = MARGIN.x + self.left;
        let mut placed = Vec::new();
        let mut top = MARGIN.y;
        for Line { words, figures } in self.lines {
            let line_height = ui.fonts_mut(|fonts| words.font_height(fonts, ui.style()));
            let mut end = ui.available_width() - MARGIN.x - self.right;
            for figure in figures.into_iter().rev() {
                let figure = galley(ui, figure, TextWrapMode::Extend, f32::INFINITY);
                let corner = egui::vec2(end - figure.size().x, top + (line_height - figure.size().y) / 2.0);
                end = corner.x - BEFORE_FIGURE;
                placed.push((corner, figure));
            }
            let words = galley(ui, words, TextWrapMode::Wrap, end - start);
            let next = top + words.size().y + BETWEEN_LINES;
            placed.push((egui::vec2(start, top), words));
            top = next;
        }
        let response = widgets::row(ui, top + MARGIN.y, label, is_chosen);
        let ink = theme::palette(ui).text;
        for (corner, galley) in placed {
            // Grey words are lost on the colour of a chosen row.
            let is_quiet = galley.job.sections.iter().all(|section| section.format.color == theme::palette(ui).quiet);
            if is_chosen && is_quiet {
                ui.painter().galley_with_override_text_color(response.rect.min + corner, galley, ink);
            } else {
                ui.painter().galley(response.rect.min + corner, galley, ink);
            }
        }
        let line_height = ui.text_style_height(&egui::TextStyle::Body);
        let first_line = response.rect.with_max_y(response.rect.min.y + line_height + 2.0 * MARGIN.y);
        ShownRow { response, first_line: first_line.shrink2(egui::vec2(MARGIN.x, 0.0)) }
    }
}

/// What is known of a list's rows. One that has not been drawn yet counts as of the usual height.
#[derive(Clone, Default)]
struct Heights {
    usual: f32,
    /// By row, how much taller than that it was.
    extra: BTreeMap<usize, f32>,
    /// The list goes on scrolling to this row until those round it have been measured.
    wanted: Option<usize>,
}

impl Heights {
    fn top_of(&self, row: usize) -> f32 {
        row as f32 * self.usual + self.extra.range(..row).map(|(_, extra)| extra).sum::<f32>()
    }

    fn row_at(&self, mut depth: f32) -> usize {
        for (&row, &extra) in &self.extra {
            if depth < (row + 1) as f32 * self.usual + extra {
                return row.min((depth / self.usual) as usize);
            }
            depth -= extra;
        }
        (depth / self.usual) as usize
    }

    /// Returns whether that is news.
    fn learn(&mut self, row: usize, height: f32) -> bool {
        let extra = height - self.usual;
        let known = self.extra.insert(row, extra).unwrap_or_default();
        (extra - known).abs() > SAME_HEIGHT
    }
}

pub struct List<'a> {
    pub name: &'a str,
    pub count: usize,
    /// About that of most rows.
    pub row_height: f32,
    pub scroll_to: Option<usize>,
}

impl List<'_> {
    /// Calls `draw` with the index of each row that is in view.
    pub fn show(self, ui: &mut Ui, mut draw: impl FnMut(&mut Ui, usize)) {
        let id = ui.id().with(self.name);
        let mut heights: Heights = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
        heights.usual = self.row_height;
        heights.wanted = self.scroll_to.or(heights.wanted);
        let total = heights.top_of(self.count);
        let mut area = egui::ScrollArea::vertical().id_salt(self.name).auto_shrink(false);
        if let Some(row) = heights.wanted {
            let room = ui.available_height();
            area = area.vertical_scroll_offset((heights.top_of(row) - room * SCROLLED_TO).min(total - room).max(0.0));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut has_learnt = false;
        area.show_viewport(ui, |ui, seen| {
            let first = heights.row_at(seen.min.y).min(self.count);
            let mut depth = heights.top_of(first);
            ui.set_min_height(total);
            ui.add_space(depth);
            for row in first..self.count {
                if depth >= seen.max.y {
                    break;
                }
                let height = ui.push_id(row, |ui| draw(ui, row)).response.rect.height();
                has_learnt |= heights.learn(row, height);
                depth += height;
            }
        });
        if has_learnt {
            ui.ctx().request_repaint();
        } else {
            heights.wanted = None;
        }
        ui.data_mut(|data| data.insert_temp(id, heights));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_row_at_a_depth_is_the_one_that_adding_up_all_heights_gives() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut heights = Heights { usual: 20.0, ..Heights::default() };
        let mut real = [20.0; 200];
        for _ in 0..80 {
            let row = random.usize(..real.len());
            real[row] = f32::from(random.u8(8..90));
            heights.learn(row, real[row]);
        }
        let mut top = 0.0;
        for (row, height) in real.into_iter().enumerate() {
            assert_eq!(heights.top_of(row), top);
            assert_eq!([top, top + height - 1.0].map(|depth| heights.row_at(depth)), [row; 2]);
            top += height;
        }
    }
}
