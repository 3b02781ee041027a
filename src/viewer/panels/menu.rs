//! The menu bar.

use crate::lessons::LESSONS;
use crate::model::length::Units;
use crate::viewer::classroom::Classroom;
use crate::viewer::commands::{self, Menu};
use crate::viewer::documents::{Next, Purpose};
use crate::viewer::shell::Viewer;
use bevy_egui::egui::{self, Ui};

pub fn bar(ui: &mut Ui, viewer: &mut Viewer) {
    egui::Panel::top("menu").show(ui, |ui| {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 12.0;
            for menu in Menu::ALL {
                ui.menu_button(menu.name(), |ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    entries(ui, viewer, menu);
                });
            }
        });
    });
}

fn entries(ui: &mut Ui, viewer: &mut Viewer, menu: Menu) {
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
        let button = egui::Button::new(format!("{}{tick}", command.label)).shortcut_text(keys);
        if ui.add_enabled(command.is_enabled(viewer), button).on_hover_text(command.tip).clicked() {
            viewer.welcome = false;
            (command.run)(viewer);
        }
        match command.label {
            "Open the demo" => recent(ui, viewer),
            "Reload models" => replace(ui, viewer),
            "Statistics" => {
                _ = ui.menu_button("Units", |ui| {
                    Units::ALL.map(|units| ui.selectable_value(&mut viewer.settings.units, units, units.name()))
                })
            }
            _ => {}
        }
    }
}

fn recent(ui: &mut Ui, viewer: &mut Viewer) {
    ui.menu_button("Open recent", |ui| {
        if viewer.settings.recent.is_empty() {
            ui.weak("Nothing has been opened yet");
        }
        for paths in viewer.settings.recent.clone() {
            let Some(first) = paths.first() else { continue };
            let more = if paths.len() > 1 { format!(" and {} more", paths.len() - 1) } else { String::new() };
            if ui
                .button(format!("{}{more}", first.file_name().unwrap_or_default().to_string_lossy()))
                .on_hover_text(first.display().to_string())
                .clicked()
            {
                viewer.leave_for(Next::Open(paths));
            }
        }
    });
}

fn replace(ui: &mut Ui, viewer: &mut Viewer) {
    let building = viewer.session.workspace.scene.building().clone();
    ui.menu_button("Replace a model", |ui| {
        ui.weak("Swap in a new export, keeping decisions");
        for file in building.files.iter().filter(|file| !file.is_typed()) {
            if ui.button(format!("{}…", file.name())).clicked() {
                viewer.ask_for_file(Purpose::Replace(file.key.clone()));
            }
        }
    });
}
