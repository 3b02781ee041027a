//! The window's title, size and close button.

use crate::scene::Stage;
use crate::viewer::action::Action;
use crate::viewer::dialog::Next;
use crate::viewer::document::{DocumentAction, Saving};
use crate::viewer::settings::{Settings, SettingsAction};
use crate::workspace::OpenProject;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;
use bevy::window::{Window, WindowCloseRequested};

pub fn plugin(app: &mut App) {
    #[cfg(target_os = "macos")]
    app.add_systems(bevy::app::Startup, |_: bevy::ecs::system::NonSendMarker| {
        super::mac_menu::close_instead_of_quitting()
    });
    app.add_systems(Update, ((ask_before_closing, remember_size).in_set(Stage::Input), set_title.in_set(Stage::Draw)));
}

fn ask_before_closing(mut requests: MessageReader<WindowCloseRequested>, mut actions: MessageWriter<Action>) {
    if requests.read().count() > 0 {
        actions.write(DocumentAction::LeaveFor(Next::Quit).into());
    }
}

fn remember_size(window: Single<&Window>, settings: Res<Settings>, mut actions: MessageWriter<Action>) {
    let size = [window.width() as u32, window.height() as u32];
    if size != settings.window {
        actions.write(SettingsAction::Window(size).into());
    }
}

fn set_title(project: OpenProject, saving: Saving, mut window: Single<&mut Window>) {
    let path = project.document.path.as_ref().or(project.layout.building.files.first().map(|file| &file.path));
    let name = path.and_then(|path| path.file_name()).map(|name| format!("{} – ", name.display()));
    let title = format!("{}{}Plenum", if saving.is_dirty() { "* " } else { "" }, name.unwrap_or_default());
    if window.title != title {
        window.title = title;
    }
}
