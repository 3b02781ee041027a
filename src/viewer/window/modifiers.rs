//! Putting key presses and clicks in their true order, with the modifiers that were held at each.
//!
//! bevy_egui sorts a frame's events by device, and stamps them with the modifiers at the frame's end. On a
//! slow display a whole Ctrl+Z fits in one frame, and would arrive as a plain Z.

use bevy::app::{App, PreUpdate};
use bevy::ecs::prelude::*;
use bevy::input::keyboard::{Key, KeyCode};
use bevy::window::WindowEvent;
use bevy_egui::egui::{Event, Modifiers};
use bevy_egui::{EguiInput, EguiPreUpdateSet, helpers};

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, restamp.after(EguiPreUpdateSet::ProcessInput));
}

/// The keys that are down, each with what the layout made of it when it was pressed. By its release that can differ.
#[derive(Default)]
struct Held(Vec<(KeyCode, Key)>);

impl Held {
    fn note(&mut self, code: KeyCode, meaning: &Key, is_down: bool) {
        self.0.retain(|(own, _)| *own != code);
        if is_down {
            self.0.push((code, meaning.clone()));
        }
    }

    fn modifiers(&self) -> Modifiers {
        let is_mac = cfg!(target_os = "macos");
        let has = |wanted: Key| self.0.iter().any(|(_, meaning)| *meaning == wanted);
        let [ctrl, mac_cmd] = [has(Key::Control), is_mac && has(Key::Super)];
        // X11 calls Alt Meta while Shift is down.
        Modifiers {
            shift: has(Key::Shift),
            alt: has(Key::Alt) || has(Key::Meta),
            ctrl,
            mac_cmd,
            command: if is_mac { mac_cmd } else { ctrl },
        }
    }
}

/// Whether egui's event was made from the window's.
fn is_made_from(event: &Event, source: &WindowEvent) -> bool {
    match (event, source) {
        (Event::PointerMoved(_), WindowEvent::CursorMoved(_)) => true,
        (Event::PointerButton { pressed, .. }, WindowEvent::MouseButtonInput(button)) => {
            *pressed == button.state.is_pressed()
        }
        (Event::Key { physical_key: Some(physical), pressed, .. }, WindowEvent::KeyboardInput(key)) => {
            *pressed == key.state.is_pressed() && helpers::bevy_to_egui_physical_key(&key.key_code) == Some(*physical)
        }
        _ => false,
    }
}

fn restamp(mut sources: MessageReader<WindowEvent>, mut input: Single<&mut EguiInput>, mut keys: Local<Held>) {
    let events = &mut input.0.events;
    let is_of_pointer = |event: &Event| matches!(event, Event::PointerMoved(_) | Event::PointerButton { .. });
    let (mut of_pointer, mut others): (Vec<Event>, Vec<Event>) = events.drain(..).partition(is_of_pointer);
    for source in sources.read() {
        match source {
            WindowEvent::KeyboardFocusLost(_) => *keys = Held::default(),
            WindowEvent::KeyboardInput(key) => keys.note(key.key_code, &key.logical_key, key.state.is_pressed()),
            _ => {}
        }
        let stream = if let WindowEvent::KeyboardInput(_) = source { &mut others } else { &mut of_pointer };
        let Some(place) = stream.iter().position(|event| is_made_from(event, source)) else { continue };
        let held = keys.modifiers();
        if let Event::Key { modifiers, .. } | Event::PointerButton { modifiers, .. } = &mut stream[place] {
            *modifiers = held;
        }
        // A key's text comes just before it. With Ctrl it is a shortcut, and with Alt as well it is AltGr.
        let is_shortcut = held.command && !held.alt;
        events.extend(stream.drain(..=place).filter(|event| !(is_shortcut && matches!(event, Event::Text(_)))));
    }
    events.append(&mut of_pointer);
    events.append(&mut others);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_modifier_is_what_the_layout_says_and_lasts_until_its_own_key_is_released() {
        let mut held = Held::default();
        held.note(KeyCode::ControlLeft, &Key::CapsLock, true);
        held.note(KeyCode::AltRight, &Key::AltGraph, true);
        assert_eq!(held.modifiers(), Modifiers::NONE);
        held.note(KeyCode::CapsLock, &Key::Control, true);
        held.note(KeyCode::ShiftLeft, &Key::Shift, true);
        held.note(KeyCode::ShiftRight, &Key::Shift, true);
        held.note(KeyCode::ShiftRight, &Key::Shift, false);
        assert!(held.modifiers().ctrl && held.modifiers().shift);
        held.note(KeyCode::ShiftLeft, &Key::GroupNext, false);
        assert!(!held.modifiers().shift);
    }
}
