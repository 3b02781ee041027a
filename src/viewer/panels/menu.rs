//! The menu bar.

use crate::lessons::LESSONS;
use crate::model::length::Units;
use crate::viewer::classroom::Classroom;
use crate::viewer::commands::{self, Menu, Submenu};
use crate::viewer::documents::{Next, Purpose};
use crate::viewer::shell::Viewer;
use crate::viewer::widgets;
use crate::words::abridged;
use bevy_egui::egui::{self, Key, Popup, Ui};

pub fn bar(ui: &mut Ui, viewer: &mut Viewer) {
    egui::Panel::top("menu").show(ui, |ui| {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 12.0;
            let titles = Menu::ALL.map(|menu| ui.menu_button(menu.name(), |ui| entries(ui, viewer, menu)).response);
            // Once one menu is open, pointing at another opens that.
            let is_open = |title: &egui::Response| Popup::is_id_open(ui.ctx(), Popup::default_response_id(title));
            if let Some(title) = titles.iter().find(|title| title.hovered() && !is_open(title))
                && titles.iter().any(is_open)
            {
                Popup::open_id(ui.ctx(), Popup::default_response_id(title));
            }
        });
    });
}

fn entry(ui: &mut Ui, is_enabled: bool, label: String, keys: String, tip: &str) -> bool {
    let button = egui::Button::new(widgets::caption(ui, is_enabled, label)).shortcut_text(keys);
    ui.add_enabled(is_enabled, button).on_hover_text(tip).on_disabled_hover_text(tip).clicked()
}

fn entries(ui: &mut Ui, viewer: &mut Viewer, menu: Menu) {
    ui.spacing_mut().item_spacing.y = 1.0;
    if menu == Menu::Learn {
        for (index, lesson) in LESSONS.iter().enumerate() {
            if ui.button(format!("{}. {}", index + 1, lesson.title)).clicked() {
                Classroom::open(viewer, index);
            }
        }
    }
    for command in commands::ALL.iter().filter(|command| command.menu == menu) {
        if command.starts_group {
            ui.separator();
        }
        let tick = if command.checked.is_some_and(|checked| checked(viewer)) { "  ✓" } else { "" };
        let keys = command.keys.first().map(|keys| ui.ctx().format_shortcut(keys)).unwrap_or_default();
        if entry(ui, command.is_enabled(viewer), format!("{}{tick}", command.label), keys, command.tip) {
            viewer.welcome = false;
            (command.run)(viewer);
        }
        if let Some(submenu) = command.followed_by {
            let (name, fill): (_, fn(&mut Ui, &mut Viewer)) = match submenu {
                Submenu::Recent => ("Open recent", recent),
                Submenu::Replace => ("Replace a model", replace),
                Submenu::Nudge => ("Nudge", nudge),
                Submenu::Snap => ("Snap", snap),
                Submenu::Units => ("Units", units),
            };
            ui.menu_button(name, |ui| fill(ui, viewer));
        }
    }
}

fn recent(ui: &mut Ui, viewer: &mut Viewer) {
    if viewer.settings.recent.is_empty() {
        ui.weak("Nothing has been opened yet");
    }
    for paths in viewer.settings.recent.clone() {
        let Some(first) = paths.first() else { continue };
        let names: Vec<String> =
            paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy().into()).collect();
        if entry(ui, true, abridged(&names, 1), String::new(), &first.display().to_string()) {
            viewer.leave_for(Next::Open(paths));
        }
    }
}

fn replace(ui: &mut Ui, viewer: &mut Viewer) {
    let building = viewer.session.workspace.scene.building().clone();
    ui.weak("Swap in a new export, keeping decisions");
    for file in building.files.iter().filter(|file| !file.is_typed()) {
        if entry(ui, true, format!("{}…", file.name()), String::new(), &file.path.display().to_string()) {
            viewer.ask_for_file(Purpose::Replace(file.key.clone()));
        }
    }
}

fn nudge(ui: &mut Ui, viewer: &mut Viewer) {
    let ways = [
        ("Up", Key::PageUp),
        ("Down", Key::PageDown),
        ("To the left", Key::ArrowLeft),
        ("To the right", Key::ArrowRight),
        ("Away", Key::ArrowUp),
        ("Nearer", Key::ArrowDown),
    ];
    let is_enabled = viewer.classroom.is_none() && !viewer.session.selection.is_empty();
    for (name, key) in ways {
        if entry(
            ui,
            is_enabled,
            name.into(),
            key.name().into(),
            "Move by one snap step; with Shift the key makes it ten",
        ) {
            viewer.session.nudge(key, false, &viewer.settings);
        }
    }
}

fn snap(ui: &mut Ui, viewer: &mut Viewer) {
    for step in viewer.settings.snap_steps() {
        let name = viewer.settings.snap_name(step);
        ui.selectable_value(&mut viewer.settings.snap, step, name);
    }
}

fn units(ui: &mut Ui, viewer: &mut Viewer) {
    for units in Units::ALL {
        ui.selectable_value(&mut viewer.settings.units, units, units.name());
    }
}
