//! The viewer's plugins. They need no window, so the tests run the same ones.

use super::{
    action, advisor, camera, classroom, command, dialog, document, drag, edit, input, inspect, markers, measure,
    meeting_mode, notice, paint, placing, render, review, section, selection, settings, ui, views,
};
use crate::scene::ClashPlugin;
use crate::workspace::WorkspacePlugin;
use bevy::app::App;

pub fn plugin(app: &mut App) {
    app.add_plugins((ClashPlugin, WorkspacePlugin));
    app.add_plugins((settings::plugin, notice::plugin, dialog::plugin, document::plugin));
    app.add_plugins((camera::plugin, selection::plugin, review::plugin, edit::plugin, drag::plugin));
    app.add_plugins((markers::plugin, measure::plugin, section::plugin, views::plugin, meeting_mode::plugin));
    app.add_plugins((
        advisor::plugin,
        inspect::plugin,
        paint::plugin,
        render::plugin,
        classroom::plugin,
        placing::plugin,
    ));
    app.add_plugins((command::plugin, action::plugin, input::plugin, ui::plugin));
}
