//! Every command, with its menu, shortcut and tooltip. Menus, keys, buttons and the help all read this.

mod table;

pub use table::ALL;

use super::shell::Viewer;
use super::widgets;
use bevy_egui::egui::{self, Key, KeyboardShortcut};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    File,
    Edit,
    View,
    Review,
    Learn,
    Help,
}

impl Menu {
    pub const ALL: [Self; 6] = [Self::File, Self::Edit, Self::View, Self::Review, Self::Learn, Self::Help];

    pub fn name(self) -> &'static str {
        ["File", "Edit", "View", "Review", "Learn", "Help"][self as usize]
    }
}

/// A menu within a menu, for choices that are not fixed commands.
#[derive(Clone, Copy)]
pub enum Submenu {
    Recent,
    Replace,
    Nudge,
    Snap,
    Units,
}

pub struct Command {
    pub menu: Menu,
    pub label: &'static str,
    pub tip: &'static str,
    pub keys: &'static [KeyboardShortcut],
    pub run: fn(&mut Viewer),
    enabled: fn(&Viewer) -> bool,
    /// For a switch, whether it is on.
    pub checked: Option<fn(&Viewer) -> bool>,
    /// A line goes above it in its menu.
    pub starts_group: bool,
    pub followed_by: Option<Submenu>,
    /// It acts on the building, and so waits while a lesson hides that.
    needs_building: bool,
}

const fn command(menu: Menu, label: &'static str, tip: &'static str, run: fn(&mut Viewer)) -> Command {
    let needs_building = matches!(menu, Menu::Edit | Menu::View | Menu::Review);
    Command {
        menu,
        label,
        tip,
        keys: &[],
        run,
        enabled: |_| true,
        checked: None,
        starts_group: false,
        followed_by: None,
        needs_building,
    }
}

impl Command {
    const fn keys(self, keys: &'static [KeyboardShortcut]) -> Self {
        Self { keys, ..self }
    }

    const fn when(self, enabled: fn(&Viewer) -> bool) -> Self {
        Self { enabled, ..self }
    }

    const fn switch(self, checked: fn(&Viewer) -> bool) -> Self {
        Self { checked: Some(checked), ..self }
    }

    const fn group(self) -> Self {
        Self { starts_group: true, ..self }
    }

    const fn then(self, submenu: Submenu) -> Self {
        Self { followed_by: Some(submenu), ..self }
    }

    const fn in_lessons_too(self) -> Self {
        Self { needs_building: false, ..self }
    }

    pub fn is_enabled(&self, viewer: &Viewer) -> bool {
        (viewer.classroom.is_none() || !self.needs_building) && (self.enabled)(viewer)
    }
}

/// The command with this label in this menu.
fn find(menu: Menu, label: &str) -> &'static Command {
    ALL.iter().find(|command| command.menu == menu && command.label == label).expect("buttons name real commands")
}

/// A button that runs a command, with its tooltip and shortcut.
pub fn button(ui: &mut egui::Ui, viewer: &mut Viewer, menu: Menu, label: &str) {
    let command = find(menu, label);
    let (is_enabled, is_on) = (command.is_enabled(viewer), command.checked.is_some_and(|checked| checked(viewer)));
    let button = egui::Button::new(widgets::caption(ui, is_enabled, label)).selected(is_on);
    let tip = command
        .keys
        .first()
        .map_or(command.tip.into(), |keys| format!("{} ({})", command.tip, ui.ctx().format_shortcut(keys)));
    if ui.add_enabled(is_enabled, button).on_hover_text(&tip).on_disabled_hover_text(tip).clicked() {
        (command.run)(viewer);
    }
}

pub fn run_shortcuts(context: &egui::Context, viewer: &mut Viewer) {
    let events = context.input(|input| input.events.clone());
    // Tab moves egui's focus before this runs, and Esc drops it, so ask who had it a frame ago.
    let was_typing = context.data(|data| data.get_temp::<bool>(egui::Id::new("typing")).unwrap_or(false));
    let typing = was_typing || (context.text_edit_focused() && !context.input(|input| input.key_pressed(Key::Tab)));
    if let Some(id) = context.memory(egui::Memory::focused).filter(|_| !typing) {
        context.memory_mut(|memory| memory.surrender_focus(id));
    }
    let still_typing = context.text_edit_focused();
    context.data_mut(|data| data.insert_temp(egui::Id::new("typing"), still_typing));
    for event in &events {
        if viewer.session.drag.is_some() {
            viewer.session.drag_key(event, &viewer.settings);
            continue;
        }
        let egui::Event::Key { key, pressed: true, modifiers, .. } = *event else { continue };
        let is_pressed = |keys: &KeyboardShortcut| keys.logical_key == key && modifiers.matches_exact(keys.modifiers);
        let is_free = |command: &&Command| {
            !(typing || egui::Popup::is_any_open(context)) || (command.menu == Menu::File && modifiers.command)
        };
        match ALL
            .iter()
            .filter(is_free)
            .find(|command| command.keys.iter().any(is_pressed) && command.is_enabled(viewer))
        {
            Some(command) => {
                viewer.welcome = false;
                (command.run)(viewer);
            }
            None if !typing && viewer.classroom.is_none() => {
                viewer.session.nudge(key, modifiers.shift, &viewer.settings)
            }
            None => {}
        }
    }
}
