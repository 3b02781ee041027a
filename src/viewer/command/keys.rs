//! The shortcuts, and what a key means at the moment that its turn comes.

use super::list::Command;
use super::menus::Menu;
use super::situation::Situation;
use crate::viewer::dialog::Dialog;
use crate::viewer::document::Task;
use crate::viewer::drag::{Drag, DragAction};
use crate::viewer::edit::{EditAction, Nudge};
use crate::viewer::notice::Notice;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{Key, KeyboardShortcut, Modifiers};

/// With Shift, a nudge goes this many steps.
const LONG_NUDGE: f64 = 10.0;

const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn ctrl_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

const fn alt(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::ALT, key)
}

/// Commands share a key only if they are never enabled together.
const SHORTCUTS: &[(Command, &[KeyboardShortcut])] = &[
    (Command::NewScene, &[ctrl(Key::N)]),
    (Command::Open, &[ctrl(Key::O)]),
    (Command::AddModels, &[ctrl_shift(Key::O)]),
    (Command::Reload, &[key(Key::F5)]),
    (Command::Save, &[ctrl(Key::S)]),
    (Command::SaveAs, &[ctrl_shift(Key::S)]),
    (Command::Quit, &[ctrl(Key::Q)]),
    (Command::Undo, &[ctrl(Key::Z)]),
    (Command::Redo, &[ctrl(Key::Y), ctrl_shift(Key::Z)]),
    (Command::Escape, &[key(Key::Escape)]),
    (Command::SelectRun, &[key(Key::Tab)]),
    (Command::MoveTool, &[key(Key::M)]),
    (Command::RotateTool, &[key(Key::R)]),
    (Command::RerouteTool, &[key(Key::J)]),
    (Command::ResizeTool, &[key(Key::S)]),
    (Command::MeasureTool, &[key(Key::D)]),
    (Command::MeasureGap, &[shift(Key::D)]),
    (Command::ClearMeasures, &[alt(Key::D)]),
    (Command::Grab, &[key(Key::G)]),
    (Command::KeepConnected, &[key(Key::C)]),
    (Command::TakeEquipment, &[key(Key::Q)]),
    (Command::SlideToContact, &[key(Key::T)]),
    (Command::ElementAxes, &[key(Key::E)]),
    (Command::Lock, &[key(Key::L)]),
    (Command::ResetPosition, &[alt(Key::G)]),
    (Command::AddBox, &[ctrl(Key::B)]),
    (Command::CopyBoxes, &[ctrl(Key::D)]),
    (Command::Delete, &[key(Key::Delete)]),
    (Command::FrameSelection, &[key(Key::F)]),
    (Command::FrameAll, &[key(Key::Home)]),
    (Command::FromTop, &[ctrl(Key::Num1)]),
    (Command::FromFront, &[ctrl(Key::Num2)]),
    (Command::FromSide, &[ctrl(Key::Num3)]),
    (Command::FromCorner, &[ctrl(Key::Num4)]),
    (Command::Orthographic, &[key(Key::O)]),
    (Command::Hide, &[key(Key::H)]),
    (Command::Isolate, &[key(Key::I)]),
    (Command::ShowAll, &[alt(Key::H)]),
    (Command::Ghost, &[key(Key::V)]),
    (Command::SectionBox, &[key(Key::B)]),
    (Command::Solid, &[key(Key::U)]),
    (Command::Plan, &[key(Key::Y)]),
    (Command::SectionAcross, &[key(Key::K)]),
    (Command::SectionAlong, &[shift(Key::K)]),
    (Command::Palette, &[ctrl(Key::K)]),
    (Command::Statistics, &[key(Key::F3)]),
    (Command::Next, &[key(Key::N)]),
    (Command::Previous, &[key(Key::P)]),
    (Command::Coverage, &[key(Key::F2)]),
    (Command::MarkNew, &[key(Key::Num1)]),
    (Command::MarkActive, &[key(Key::Num2)]),
    (Command::MarkReviewed, &[key(Key::Num3)]),
    (Command::MarkApproved, &[key(Key::Num4)]),
    (Command::SetAside, &[key(Key::Num5)]),
    (Command::ChooseAll, &[ctrl(Key::A)]),
    (Command::MoreFixes, &[key(Key::W)]),
    (Command::Explain, &[key(Key::X)]),
    (Command::Meeting, &[key(Key::F11)]),
    (Command::OnAgenda, &[key(Key::A)]),
    (Command::Earlier, &[alt(Key::ArrowUp)]),
    (Command::Later, &[alt(Key::ArrowDown)]),
    (Command::Raise, &[shift(Key::I)]),
    (Command::SaveView, &[shift(Key::V)]),
    (Command::ArrowTool, &[shift(Key::A)]),
    (Command::CloudTool, &[shift(Key::C)]),
    (Command::TextTool, &[shift(Key::T)]),
    (Command::Presentation, &[key(Key::F11)]),
    (Command::HideAnswer, &[key(Key::A)]),
    (Command::NextLine, &[key(Key::Space)]),
    (Command::ResetLesson, &[key(Key::Backspace)]),
    (Command::CloseLesson, &[key(Key::Escape)]),
    (Command::Controls, &[key(Key::F1)]),
];

/// Each with its name in the menu.
pub const NUDGES: [(Nudge, &str, Key); 6] = [
    (Nudge::Up, "Up", Key::PageUp),
    (Nudge::Down, "Down", Key::PageDown),
    (Nudge::Left, "To the left", Key::ArrowLeft),
    (Nudge::Right, "To the right", Key::ArrowRight),
    (Nudge::Away, "Away", Key::ArrowUp),
    (Nudge::Nearer, "Nearer", Key::ArrowDown),
];

impl Command {
    pub fn keys(self) -> &'static [KeyboardShortcut] {
        SHORTCUTS.iter().find(|(command, _)| *command == self).map_or(&[], |(_, keys)| keys)
    }
}

/// It is read only after the actions before it, so that a quick "G, Z, Enter" means what a slow one does.
#[derive(Event, Clone, Debug)]
pub struct KeyPress {
    pub key: Key,
    pub modifiers: Modifiers,
    /// A text field or an open menu has the keyboard.
    pub is_taken: bool,
    /// There the key that is labelled "delete" is Backspace.
    pub is_on_mac: bool,
}

impl KeyPress {
    fn runs(&self, command: Command) -> bool {
        let is_free = !self.is_taken || (self.modifiers.command && Menu::File.has(command));
        let is_delete = self.is_on_mac && self.key == Key::Backspace && command == Command::Delete;
        let key = if is_delete { Key::Delete } else { self.key };
        let is_pressed =
            |keys: &KeyboardShortcut| keys.logical_key == key && self.modifiers.matches_exact(keys.modifiers);
        is_free && command.keys().iter().any(is_pressed)
    }
}

pub(super) fn press(
    press: On<KeyPress>,
    mut commands: Commands,
    now: Situation,
    dialog: Option<Res<Dialog>>,
    task: Res<Task>,
    drag: Option<Res<Drag>>,
) {
    if dialog.is_some() || task.is_running() {
        return;
    }
    if drag.is_some() {
        match press.key {
            Key::Escape => commands.trigger(DragAction::Cancel),
            Key::Enter => commands.trigger(DragAction::End),
            Key::Backspace => commands.trigger(DragAction::Backspace),
            _ => {}
        }
        return;
    }
    let meant: Vec<Command> =
        SHORTCUTS.iter().map(|&(command, _)| command).filter(|&command| press.runs(command)).collect();
    // Of two commands that share a key, the later is for the narrower case.
    if let Some(&command) = meant.iter().rfind(|&&command| now.is_enabled(command)) {
        commands.trigger(command);
    } else if let Some((command, reason)) = meant.iter().find_map(|&command| Some((command, now.why_not(command)?))) {
        commands.trigger(Notice::News(format!("{}: {reason}.", command.label().trim_end_matches('…'))));
    } else if let Some(&(way, ..)) = NUDGES.iter().find(|(.., key)| *key == press.key)
        && !press.is_taken
        && now.can_nudge()
    {
        commands.trigger(EditAction::Nudge(way, if press.modifiers.shift { LONG_NUDGE } else { 1.0 }));
    }
}
