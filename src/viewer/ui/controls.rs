//! How a panel is run, and how it asks for things.

use crate::model::ElementId;
use crate::model::length::Units;
use crate::model::naming::height_words;
use crate::scene::Layout;
use crate::viewer::action::Action;
use crate::viewer::command::{Command, Situation};
use crate::viewer::paint::Hover;
use crate::viewer::settings::Settings;
use crate::viewer::{edit, widgets};
use crate::words::capitalised;
use bevy::ecs::prelude::*;
use bevy::ecs::system::{ReadOnlySystem, SystemBuffer, SystemMeta, SystemParam};
use bevy::ecs::world::DeferredWorld;
use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icons;
use std::cell::RefCell;

/// Runs a panel in `ui`. One that asked to change a resource would not compile.
pub fn run<Marker, Panel>(world: &mut World, ui: &mut Ui, panel: Panel)
where
    Panel: IntoSystem<InMut<'static, Ui>, (), Marker, System: ReadOnlySystem> + 'static,
{
    world.run_system_cached_with(panel, ui).expect("the plugins add what the panels read");
}

/// The move, if any, that the widget under the pointer offers in this frame.
#[derive(Resource, Default)]
pub struct Offered(pub Hover);

#[derive(Default)]
pub struct Outbox {
    actions: RefCell<Vec<Action>>,
    offer: RefCell<Option<Hover>>,
}

impl SystemBuffer for Outbox {
    fn queue(&mut self, _: &SystemMeta, mut world: DeferredWorld) {
        world.write_message_batch(self.actions.take());
        if let Some(offer) = self.offer.take() {
            world.resource_mut::<Offered>().0 = offer;
        }
    }
}

/// What every panel has.
#[derive(SystemParam)]
pub struct Controls<'w, 's> {
    pub now: Situation<'w>,
    pub layout: Res<'w, Layout>,
    pub settings: Res<'w, Settings>,
    outbox: Deferred<'s, Outbox>,
}

impl Controls<'_, '_> {
    /// The action is carried out at the start of the next frame.
    pub fn send(&self, action: impl Into<Action>) {
        self.outbox.actions.borrow_mut().push(action.into());
    }

    /// Shows a move in the view for as long as this is called.
    pub fn offer(&self, hover: Hover) {
        self.outbox.offer.replace(Some(hover));
    }

    pub fn units(&self) -> Units {
        self.settings.units
    }

    pub fn length(&self, metres: f64) -> String {
        self.units().show(metres)
    }

    /// A world Z as a height above the floor of an element, such as `2700 mm above Level 2`.
    pub fn height(&self, level: f64, id: ElementId) -> String {
        height_words(level, self.layout.building.floor(id), self.units())
    }

    pub fn name(&self, id: ElementId) -> String {
        edit::name(&self.layout, id)
    }

    /// Empty for a command that has none.
    pub fn shortcut(&self, ui: &Ui, command: Command) -> String {
        command.keys().first().map(|keys| ui.ctx().format_shortcut(keys)).unwrap_or_default()
    }

    /// What a command does, and why it cannot just now.
    fn tip(&self, command: Command, keys: &str) -> String {
        let keys = if keys.is_empty() { String::new() } else { format!(" ({keys})") };
        let reason = self.now.why_not(command).map(|reason| format!("\n{}.", capitalised(reason)));
        format!("{}{keys}{}", command.tip(), reason.unwrap_or_default())
    }

    /// A button that runs a command, with its tooltip and shortcut.
    pub fn button(&self, ui: &mut Ui, command: Command) {
        self.button_showing(ui, command, command.label());
    }

    /// The same with another face, such as an icon. The tooltip then gives the name.
    pub fn button_showing(&self, ui: &mut Ui, command: Command, face: &str) {
        let is_enabled = self.now.is_enabled(command);
        let is_on = self.now.is_on(command);
        let name = if face.contains(command.label()) { String::new() } else { format!("{}\n", command.label()) };
        let tip = name + &self.tip(command, &self.shortcut(ui, command));
        let response =
            ui.add_enabled(is_enabled, egui::Button::new(widgets::caption(ui, is_enabled, face)).selected(is_on));
        response
            .widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Button, is_enabled, is_on, command.label()));
        if response.on_hover_text(&tip).on_disabled_hover_text(tip).clicked() {
            self.send(command);
        }
    }

    /// Returns whether it was clicked.
    pub fn menu_entry(&self, ui: &mut Ui, command: Command) -> bool {
        let label = format!("{}{}", command.label(), if self.now.is_on(command) { "  ✓" } else { "" });
        widgets::menu_entry(
            ui,
            self.now.is_enabled(command),
            &label,
            &self.shortcut(ui, command),
            &self.tip(command, ""),
        )
    }

    pub fn buttons(&self, ui: &mut Ui, commands: &[Command]) {
        for &command in commands {
            self.button(ui, command);
        }
    }

    /// The tools that draw on the view.
    pub fn pens(&self, ui: &mut Ui) {
        let pens = [
            (Command::ArrowTool, icons::ARROW_UP_RIGHT),
            (Command::CloudTool, icons::CLOUD),
            (Command::TextTool, icons::TEXT_T),
        ];
        for (command, icon) in pens {
            self.button_showing(ui, command, &format!("{icon} {}", command.label()));
        }
        self.button_showing(ui, Command::RubOut, icons::ERASER);
    }

    /// A tab's own exports, each with a short face. It warns if they would leave some of the tab out.
    pub fn exports(&self, ui: &mut Ui, exports: &[(Command, &str)]) {
        ui.horizontal_wrapped(|ui| {
            ui.weak("Export");
            for &(command, face) in exports {
                self.button_showing(ui, command, face);
            }
        });
        if !self.now.is_on(Command::TakeList) {
            let part = if self.now.is_on(Command::TakeAgenda) { "agenda" } else { "selection" };
            ui.horizontal_wrapped(|ui| {
                widgets::warning(ui, &format!("Only those of the {part}."));
                self.button_showing(ui, Command::TakeList, "Take all");
            });
        }
    }

    pub fn row_of_buttons(&self, ui: &mut Ui, commands: &[Command]) {
        ui.horizontal_wrapped(|ui| self.buttons(ui, commands));
    }
}
