//! The markers of the issues, and the measurements.

use crate::geometry::across;
use crate::review::listing::headline::headline;
use crate::viewer::edit::{Tool, ToolOptions};
use crate::viewer::markers::{Marker, Markers};
use crate::viewer::measure::{Mark, Measures};
use crate::viewer::paint::Scheme;
use crate::viewer::pen::Pen;
use crate::viewer::selection::SelectionContext;
use crate::viewer::theme;
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, Stroke, Ui};
use rustc_hash::FxHashSet;

const MARKER_RADIUS: f32 = 10.5;
const BOX_TINT: f32 = 0.15;
const MARKER_TYPE: f32 = 10.5;
/// A face that is pointed at is shown as a square of this many points from its middle.
const FACE_MARK: f64 = 11.0;
/// A measurement that is shorter than this is of things that touch.
const TOUCHING: f64 = 5e-5;

#[derive(SystemParam)]
pub struct Marks<'w> {
    context: SelectionContext<'w>,
    markers: Res<'w, Markers>,
    scheme: Res<'w, Scheme>,
    measures: Res<'w, Measures>,
    tools: Res<'w, ToolOptions>,
}

impl Marks<'_> {
    /// One issue is a white disc with its number. Several are a quiet one, with their count.
    pub fn issues(&self, ui: &Ui, pen: &Pen, controls: &Controls) {
        if let Some(frame) = self.markers.frame {
            pen.painter.rect(
                frame,
                0.0,
                theme::SELECTED.gamma_multiply(BOX_TINT),
                Stroke::new(1.5, theme::SELECTED),
                egui::StrokeKind::Middle,
            );
        }
        let chosen: FxHashSet<usize> = self.context.selection.clashes.iter().copied().collect();
        // They would cover the members of a set.
        if self.scheme.shown_sets().is_some() {
            return;
        }
        for marker in &self.markers.shown {
            let (fill, rim, ink, text) = match marker.count {
                1 => (Color32::WHITE, theme::HARD, Color32::BLACK, marker.number.to_string()),
                count => (pen.colours.panel, theme::HARD, pen.colours.text, format!("×{count}")),
            };
            let (fill, ink) =
                if chosen.contains(&marker.records[0]) { (theme::SELECTED, Color32::BLACK) } else { (fill, ink) };
            let radius = MARKER_RADIUS + text.chars().count().saturating_sub(2) as f32 * 2.0;
            pen.painter.circle(marker.place, radius, fill, Stroke::new(2.0, rim));
            pen.painter.text(marker.place, Align2::CENTER_CENTER, text, FontId::new(MARKER_TYPE, theme::bold()), ink);
            let rect = Rect::from_center_size(marker.place, egui::Vec2::splat(2.0 * radius));
            pen.keep_clear(rect);
            let name = match marker.count {
                1 => format!("Marker of issue {}", marker.number),
                count => format!("Marker of {count} issues"),
            };
            let response = ui.interact(rect, egui::Id::new(("marker", marker.number)), egui::Sense::hover());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
            response.on_hover_ui(|ui| _ = ui.label(self.about(marker, controls)));
        }
    }

    fn about(&self, marker: &Marker, controls: &Controls) -> String {
        let members: Vec<_> = marker.records.iter().map(|&index| &self.context.ledger.records[index]).collect();
        let worst =
            format!("Issue {}: {}", marker.number, headline(&self.context.layout.building, &members, controls.units()));
        match marker.count - 1 {
            0 => worst,
            more => format!("{worst}, and {more} more"),
        }
    }

    pub fn measurements(&self, ui: &Ui, pen: &Pen, controls: &Controls) {
        for (index, &ends) in self.measures.spans.iter().enumerate() {
            let length = ends[0].distance(ends[1]);
            let text = if length < TOUCHING { "no gap".into() } else { controls.length(length) };
            pen.marked_lines(&[ends], theme::MEASURE);
            pen.dimension(ends, &text, theme::MEASURE);
            let place = Rect::from_center_size(pen.lens.project(ends[0].midpoint(ends[1])), egui::Vec2::ONE);
            widgets::named(ui, place, ("measurement", index), &format!("Measured: {text}"));
        }
        let anchors =
            if self.tools.tool == Tool::Measure { [self.measures.begun, self.measures.pointed] } else { [None, None] };
        for mark in anchors.into_iter().flatten().filter_map(|anchor| anchor.mark(&self.context.layout)) {
            match &mark {
                Mark::Point(at) => pen.dot(*at, 5.0, theme::MEASURE),
                Mark::Edge { ends, .. } => pen.marked_lines(&[*ends], theme::MEASURE),
                Mark::Face { at, normal } => {
                    let [u, v] = across(*normal).map(|way| way * FACE_MARK * pen.lens.scale_at(*at));
                    pen.sheet(&[at - u - v, at + u - v, at + u + v, at - u + v], theme::MEASURE);
                }
                Mark::Solid(solid) => pen.wire(solid, 1.8, theme::MEASURE),
            }
        }
    }
}
