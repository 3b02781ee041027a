//! With `PLENUM_WIDGETS` set to a file, keeps in it the label and place of every widget, so that a
//! test can aim real mouse events at them.

use super::window::Shared;
use bevy::ecs::prelude::*;
use bevy_egui::{EguiContexts, EguiOutput, egui};

pub fn write(
    mut contexts: EguiContexts,
    outputs: Query<&EguiOutput>,
    mut shared: ResMut<Shared>,
    mut frames: Local<u64>,
) {
    let (Some(path), Ok(context)) = (std::env::var_os("PLENUM_WIDGETS"), contexts.ctx_mut()) else { return };
    context.enable_accesskit();
    let scale = f64::from(context.pixels_per_point());
    let nodes = outputs
        .iter()
        .filter_map(|output| output.platform_output.accesskit_update.as_ref())
        .flat_map(|update| &update.nodes);
    let widget = |(_, node): &(_, egui::accesskit::Node)| {
        let place = node.bounds().filter(|_| node.role() != egui::accesskit::Role::TextRun)?;
        let label = node.label().or(node.placeholder()).or(node.value())?;
        Some(
            serde_json::json!({"label": label, "rect": ([place.x0, place.y0, place.x1, place.y1].map(|side| side * scale))}),
        )
    };
    *frames += 1;
    let state = serde_json::json!({"frame": *frames, "busy": shared.viewer().is_busy(), "widgets": nodes.filter_map(widget).collect::<Vec<_>>()});
    std::fs::write(path, state.to_string()).ok();
}
