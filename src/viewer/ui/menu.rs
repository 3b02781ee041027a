//! The menu bar.

use super::controls::Controls;
use crate::lessons::LESSONS;
use crate::model::length::Units;
use crate::viewer::classroom::LessonAction;
use crate::viewer::command::{Command, Item, Menu, NUDGES, Submenu};
use crate::viewer::dialog::{Dialog, DialogAction, Next, Purpose};
use crate::viewer::document::DocumentAction;
use crate::viewer::edit::EditAction;
use crate::viewer::settings::SettingsAction;
use crate::viewer::widgets::menu_entry;
use crate::words::abridged;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Popup, Response, Ui};
use strum::VariantArray;

pub fn bar(InMut(ui): InMut<Ui>, controls: Controls) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 12.0;
        let title = |&menu: &Menu| ui.menu_button(menu.name(), |ui| items(ui, &controls, menu)).response;
        let titles: Vec<Response> = Menu::VARIANTS.iter().map(title).collect();
        // Once one menu is open, pointing at another opens that.
        let is_open = |title: &Response| Popup::is_id_open(ui.ctx(), Popup::default_response_id(title));
        if let Some(title) = titles.iter().find(|title| title.hovered() && !is_open(title))
            && titles.iter().any(is_open)
        {
            Popup::open_id(ui.ctx(), Popup::default_response_id(title));
        }
    });
}

fn items(ui: &mut Ui, controls: &Controls, menu: Menu) {
    ui.spacing_mut().item_spacing.y = 1.0;
    for &item in menu.items() {
        match item {
            Item::Run(one) => command(ui, controls, one),
            Item::Lessons => lessons(ui, controls),
            Item::Line => _ = ui.separator(),
            Item::Sub(submenu) => {
                ui.menu_button(<&str>::from(submenu), |ui| match submenu {
                    Submenu::Recent => recent(ui, controls),
                    Submenu::Replace => replace(ui, controls),
                    Submenu::Remove => remove(ui, controls),
                    Submenu::Nudge => nudge(ui, controls),
                    Submenu::Snap => snap(ui, controls),
                    Submenu::Units => units(ui, controls),
                });
            }
        }
    }
}

fn command(ui: &mut Ui, controls: &Controls, command: Command) {
    if controls.menu_entry(ui, command) {
        controls.send(command);
    }
}

fn lessons(ui: &mut Ui, controls: &Controls) {
    for (index, lesson) in LESSONS.iter().enumerate() {
        if ui.button(format!("{}. {}", index + 1, lesson.title)).clicked() {
            controls.send(LessonAction::Open(index));
        }
    }
}

fn recent(ui: &mut Ui, controls: &Controls) {
    if controls.settings.recent.is_empty() {
        ui.weak("Nothing has been opened yet");
    }
    for paths in &controls.settings.recent {
        let Some(first) = paths.first() else { continue };
        let names: Vec<String> =
            paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy().into()).collect();
        if menu_entry(ui, true, &abridged(&names, 1), "", &first.to_string_lossy()) {
            controls.send(DocumentAction::LeaveFor(Next::Open(paths.clone())));
        }
    }
}

fn replace(ui: &mut Ui, controls: &Controls) {
    ui.weak("Swap in a new export, keeping decisions");
    for file in controls.layout.building.files.iter().filter(|file| !file.is_typed()) {
        if menu_entry(ui, true, &format!("{}…", file.name()), "", &file.path.to_string_lossy()) {
            controls.send(DialogAction::Open(Dialog::System(Purpose::Replace(file.key.clone()))));
        }
    }
}

fn remove(ui: &mut Ui, controls: &Controls) {
    ui.weak("Decisions about it are kept, and return if it does");
    for file in controls.layout.building.files.iter().filter(|file| !file.is_typed()) {
        if menu_entry(ui, true, &format!("Remove {}", file.name()), "", &file.path.to_string_lossy()) {
            controls.send(DocumentAction::RemoveModel(file.key.clone()));
        }
    }
}

fn nudge(ui: &mut Ui, controls: &Controls) {
    for (way, name, key) in NUDGES {
        if menu_entry(
            ui,
            controls.now.can_nudge(),
            name,
            key.name(),
            "Move by one snap step; with Shift the key makes it ten",
        ) {
            controls.send(EditAction::Nudge(way, 1.0));
        }
    }
}

fn snap(ui: &mut Ui, controls: &Controls) {
    let settings = &controls.settings;
    for step in settings.snap_steps() {
        if ui.selectable_label(step == settings.snap, settings.snap_name(step)).clicked() {
            controls.send(SettingsAction::Snap(step));
        }
    }
}

fn units(ui: &mut Ui, controls: &Controls) {
    for units in Units::ALL {
        if ui.selectable_label(units == controls.units(), units.name()).clicked() {
            controls.send(SettingsAction::Units(units));
        }
    }
}
