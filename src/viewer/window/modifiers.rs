//! Putting key presses and clicks in their true order, with the modifiers that were held at each.
//!
//! bevy_egui sorts a frame's events by device, and stamps them with the modifiers at the frame's end. On a
//! slow display a whole Ctrl+Z fits in one frame, and would arrive as a plain Z.

use bevy::app::{App, PreUpdate};
use bevy::ecs::prelude::*;
use bevy::input::keyboard::{KeyCode, KeyboardInput};
use bevy::window::WindowEvent;
use bevy_egui::egui::{Event, Modifiers};
use bevy_egui::{EguiInput, EguiPreUpdateSet, helpers};

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, restamp.after(EguiPreUpdateSet::ProcessInput));
}

fn note_key(held: &mut Modifiers, key: &KeyboardInput) {
    let is_down = key.state.is_pressed();
    let is_mac = cfg!(target_os = "macos");
    match key.key_code {
        KeyCode::ShiftLeft | KeyCode::ShiftRight => held.shift = is_down,
        KeyCode::AltLeft | KeyCode::AltRight => held.alt = is_down,
        KeyCode::ControlLeft | KeyCode::ControlRight => held.ctrl = is_down,
        KeyCode::SuperLeft | KeyCode::SuperRight => held.mac_cmd = is_down && is_mac,
        _ => {}
    }
    held.command = if is_mac { held.mac_cmd } else { held.ctrl };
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

fn restamp(mut sources: MessageReader<WindowEvent>, mut input: Single<&mut EguiInput>, mut held: Local<Modifiers>) {
    let events = &mut input.0.events;
    let is_of_pointer = |event: &Event| matches!(event, Event::PointerMoved(_) | Event::PointerButton { .. });
    let (mut of_pointer, mut others): (Vec<Event>, Vec<Event>) = events.drain(..).partition(is_of_pointer);
    for source in sources.read() {
        match source {
            WindowEvent::KeyboardFocusLost(_) => *held = Modifiers::NONE,
            WindowEvent::KeyboardInput(key) => note_key(&mut held, key),
            _ => {}
        }
        let stream = if let WindowEvent::KeyboardInput(_) = source { &mut others } else { &mut of_pointer };
        let Some(place) = stream.iter().position(|event| is_made_from(event, source)) else { continue };
        if let Event::Key { modifiers, .. } | Event::PointerButton { modifiers, .. } = &mut stream[place] {
            *modifiers = *held;
        }
        // A key's text comes just before it. With Ctrl it is a shortcut, and with Alt as well it is AltGr.
        let is_shortcut = held.command && !held.alt;
        events.extend(stream.drain(..=place).filter(|event| !(is_shortcut && matches!(event, Event::Text(_)))));
    }
    events.append(&mut of_pointer);
    events.append(&mut others);
}
