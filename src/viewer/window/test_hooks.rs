//! What the tests of the real window need from inside it.
//!
//! With `PLENUM_WIDGETS` set to a file, the label and place of every widget is kept in it, so that a test
//! can aim real mouse events at them. The graphics device is destroyed when that file's name, ending in
//! `.lose`, appears.

use crate::viewer::activity::Activity;
use crate::viewer::render::Renderer;
use bevy::app::{App, Last};
use bevy::ecs::prelude::*;
use bevy::render::renderer::RenderDevice;
use bevy_egui::egui::{self, Rect, accesskit};
use bevy_egui::{EguiContext, EguiOutput};
use serde_json::json;
use std::path::PathBuf;

#[derive(Resource)]
struct WidgetFile(PathBuf);

pub fn plugin(app: &mut App) {
    if let Some(path) = std::env::var_os("PLENUM_WIDGETS") {
        app.insert_resource(WidgetFile(path.into())).add_systems(Last, (write_widgets, lose_device));
    }
}

/// Each widget's label, and its place in points.
pub fn labelled_widgets(output: &egui::PlatformOutput) -> Vec<(String, Rect)> {
    let widget = |(_, node): &(_, accesskit::Node)| {
        if node.role() == accesskit::Role::TextRun {
            return None;
        }
        let place = node.bounds()?;
        let label = node.label().or(node.placeholder()).or(node.value())?;
        let rect = Rect::from_x_y_ranges(place.x0 as f32..=place.x1 as f32, place.y0 as f32..=place.y1 as f32);
        Some((label.to_owned(), rect))
    };
    output.accesskit_update.iter().flat_map(|update| &update.nodes).filter_map(widget).collect()
}

fn write_widgets(
    file: Res<WidgetFile>,
    egui: Single<(&mut EguiContext, &EguiOutput)>,
    activity: Activity,
    renderer: Res<Renderer>,
    mut frames: Local<u64>,
) {
    let (mut context, output) = egui.into_inner();
    context.get_mut().enable_accesskit();
    let in_pixels = |(label, rect): (String, Rect)| {
        let Rect { min, max } = rect * output.pixels_per_point;
        json!({"label": label, "rect": [min.x, min.y, max.x, max.y]})
    };
    let widgets: Vec<_> = labelled_widgets(&output.platform_output).into_iter().map(in_pixels).collect();
    *frames += 1;
    let is_busy = activity.is_busy() || context.get_mut().has_requested_repaint();
    let chunks_drawn = renderer.stats.chunks_drawn;
    let state = json!({"frame": *frames, "busy": is_busy, "chunks_drawn": chunks_drawn, "widgets": widgets});
    std::fs::write(&file.0, state.to_string()).ok();
}

fn lose_device(file: Res<WidgetFile>, device: Res<RenderDevice>) {
    if std::fs::remove_file(file.0.with_extension("lose")).is_ok() {
        device.wgpu_device().destroy();
    }
}
