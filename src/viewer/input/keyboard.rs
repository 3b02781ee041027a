//! Keys, typed text and dropped files.

use crate::viewer::action::Action;
use crate::viewer::command::KeyPress;
use crate::viewer::dialog::Dialog;
use crate::viewer::document::{DocumentAction, Task};
use crate::viewer::drag::DragAction;
use crate::viewer::notice::{Notice, Noticeboard};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Event, Key, PointerButton};
use bevy_egui::{EguiContext, EguiInput};

/// News gives way to whatever the user does next.
pub(super) fn clear_news(input: Single<&EguiInput>, board: Res<Noticeboard>, mut actions: MessageWriter<Action>) {
    let is_deed = |event: &Event| {
        matches!(
            event,
            Event::Key { pressed: true, .. }
                | Event::PointerButton { pressed: true, button: PointerButton::Primary, .. }
        )
    };
    if matches!(board.0, Notice::News(_)) && input.events.iter().any(is_deed) {
        actions.write(Notice::None.into());
    }
}

pub(super) fn read(
    egui: Single<(&mut EguiContext, &mut EguiInput)>,
    dialog: Option<Res<Dialog>>,
    task: Res<Task>,
    mut actions: MessageWriter<Action>,
) {
    let (mut context, mut input) = egui.into_inner();
    let context = context.get_mut();
    if !input.dropped_files.is_empty() {
        actions
            .write(DocumentAction::Receive(input.dropped_files.iter().map(|file| file.path().into()).collect()).into());
    }
    if dialog.is_some() || task.is_running() {
        return;
    }
    let is_typing = context.text_edit_focused();
    let is_taken = is_typing || egui::Popup::is_any_open(context);
    let is_on_mac = context.os().is_mac();
    for event in &input.events {
        match event {
            &Event::Key { key, pressed: true, modifiers, .. } => {
                _ = actions.write(KeyPress { key, modifiers, is_taken, is_on_mac }.into())
            }
            Event::Text(text) if !is_taken => _ = actions.write(DragAction::Type(text.clone()).into()),
            _ => {}
        }
    }
    // Outside text fields and dialogs, Tab, Enter and the arrows are commands. So no button may take the focus.
    if !is_typing {
        input.events.retain(|event| !matches!(event, Event::Key { key: Key::Tab, .. }));
        if let Some(id) = context.memory(egui::Memory::focused) {
            context.memory_mut(|memory| memory.surrender_focus(id));
        }
    }
}
