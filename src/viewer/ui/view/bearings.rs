//! What says where the view is, and what its colours mean: the storeys, the grid of a plan, the key plan and the legend.

use super::key_plan;
use crate::geometry::{Aabb, Vec3};
use crate::viewer::drag::Drag;
use crate::viewer::inspect::KeyPlanInView;
use crate::viewer::paint::Scheme;
use crate::viewer::pen::Pen;
use crate::viewer::selection::{SelectionContext, ShowAction};
use crate::viewer::theme;
use crate::viewer::ui::controls::Controls;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy_egui::egui::{self, Align2, FontId, Pos2, Rect, RichText, Stroke, Ui};

const MARGIN: f32 = 8.0;
const STOREYS_WIDTH: f32 = 96.0;
/// The storeys' buttons have this much of the right of the view to themselves.
pub const STOREYS_COLUMN: f32 = STOREYS_WIDTH + 2.0 * MARGIN;
/// The storeys take at most this share of the view's height, and then scroll.
const STOREYS_SHARE: f32 = 0.4;
/// The legend stands above the axes in the corner.
const ABOVE_AXES: f32 = 92.0;
const LEGEND_LINE: f32 = 15.0;
const LONGEST_NAME: f32 = 170.0;
const BUBBLE: f32 = 9.0;

#[derive(SystemParam)]
pub struct Bearings<'w> {
    context: SelectionContext<'w>,
    scheme: Res<'w, Scheme>,
    key_plan: Res<'w, KeyPlanInView>,
    drag: Option<Res<'w, Drag>>,
}

impl Bearings<'_> {
    pub fn show(&self, ui: &Ui, pen: &Pen, controls: &Controls) {
        if self.drag.is_none() {
            self.storeys(ui, pen, controls);
        }
        if let Some(plan) = &self.key_plan.plan {
            key_plan::show(ui, pen, &self.context.layout.building, plan, self.context.clash_in_view());
        }
        if !self.context.cutaway.ghosts {
            self.legend(pen);
        }
        if self.context.cutaway.plan.is_some() {
            self.grid(pen);
        }
    }

    /// A button for each, the highest first.
    fn storeys(&self, ui: &Ui, pen: &Pen, controls: &Controls) {
        let floors = self.context.layout.building.floors.distinct();
        if floors.is_empty() {
            return;
        }
        let current = self.context.cutaway.plan.map(|plan| plan.storey);
        let corner = pen.lens.rect.right_top() + egui::vec2(-MARGIN, MARGIN);
        let area = egui::Area::new("storeys".into()).pivot(Align2::RIGHT_TOP).fixed_pos(corner).fade_in(false);
        let shown = area.order(egui::Order::Middle).show(ui.ctx(), |ui| {
            ui.set_width(STOREYS_WIDTH);
            ui.visuals_mut().widgets.inactive.weak_bg_fill = pen.colours.panel;
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().interact_size.y = 0.0;
            let height = pen.lens.rect.height() * STOREYS_SHARE;
            egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                let plans = floors.iter().enumerate().rev().map(|(index, floor)| (Some(index), floor.name.as_str()));
                for (storey, name) in [(None, "3D")].into_iter().chain(plans) {
                    let words = storey.map_or("The building in 3D".into(), |_| format!("Plan of {name}"));
                    let button = egui::Button::new(RichText::new(name).small()).selected(storey == current).wrap();
                    let response = ui.add_sized([ui.available_width(), 0.0], button);
                    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &words));
                    if response.on_hover_text(&words).clicked() {
                        controls.send(ShowAction::ShowPlan(storey));
                    }
                }
            });
        });
        pen.keep_clear(shown.response.rect);
    }

    fn legend(&self, pen: &Pen) {
        let entries =
            self.scheme.legend.iter().flat_map(|legend| &legend.entries).map(|(name, colour)| (name.as_str(), *colour));
        let conflict = self.scheme.highlight.then_some(("In conflict", theme::HARD));
        let entries: Vec<(&str, egui::Color32)> = match self.scheme.shown_sets() {
            Some(sides) => {
                (0..2).filter(|&side| sides[side]).map(|side| (["Set A", "Set B"][side], theme::SIDES[side])).collect()
            }
            None => entries.chain(conflict).collect(),
        };
        let painter = pen.on_top();
        let mut foot = pen.lens.rect.left_bottom() + egui::vec2(MARGIN, -ABOVE_AXES);
        if self.context.layout.present_count() > 0 {
            for (name, colour) in entries.into_iter().rev() {
                let galley = painter.layout(name.into(), FontId::proportional(11.0), pen.colours.text, LONGEST_NAME);
                let size = egui::vec2(galley.size().x + LEGEND_LINE + 5.0, (galley.size().y + 2.0).max(LEGEND_LINE));
                let line = Rect::from_min_size(foot - egui::vec2(0.0, size.y), size);
                painter.rect_filled(line, 0, pen.colours.view);
                painter.rect_filled(
                    Rect::from_min_size(line.min, egui::Vec2::splat(LEGEND_LINE)).shrink(3.0),
                    1,
                    colour,
                );
                painter.galley(line.min + egui::vec2(LEGEND_LINE + 1.0, 1.0), galley, pen.colours.text);
                pen.keep_clear(line);
                foot.y = line.min.y;
            }
        }
    }

    /// Each axis has its name where it leaves the view at the top or the left.
    fn grid(&self, pen: &Pen) {
        let within = pen.lens.rect.shrink(BUBBLE + 3.0);
        for (name, points) in self.context.layout.building.grid_axes() {
            let sides = points
                .windows(2)
                .filter_map(|side| clipped([side[0], side[1]].map(|end| pen.lens.project(end)), within));
            let sides: Vec<[Pos2; 2]> = sides.collect();
            for side in &sides {
                pen.painter.extend(egui::Shape::dashed_line(side, Stroke::new(1.0, pen.colours.faint), 12.0, 5.0));
            }
            let Some(&place) = sides.iter().flatten().min_by(|a, b| (a.x + a.y).total_cmp(&(b.x + b.y))) else {
                continue;
            };
            let bubble = Rect::from_center_size(place, egui::Vec2::splat(2.0 * BUBBLE));
            if pen.is_clear(bubble) {
                pen.painter.circle(place, BUBBLE, pen.colours.view, Stroke::new(1.0, pen.colours.quiet));
                pen.painter.text(place, Align2::CENTER_CENTER, name, FontId::proportional(10.0), pen.colours.text);
                pen.keep_clear(bubble);
            }
        }
    }
}

pub(super) fn clipped([from, to]: [Pos2; 2], within: Rect) -> Option<[Pos2; 2]> {
    let lifted = |place: Pos2, z: f64| Vec3::new(f64::from(place.x), f64::from(place.y), z);
    let bounds = Aabb { min: lifted(within.min, -1.0), max: lifted(within.max, 1.0) };
    let [enter, leave] = bounds.clip_line(lifted(from, 0.0), lifted(to, 0.0) - lifted(from, 0.0))?;
    (enter < 1.0 && leave > 0.0).then(|| [enter.max(0.0), leave.min(1.0)].map(|share| from.lerp(to, share as f32)))
}
