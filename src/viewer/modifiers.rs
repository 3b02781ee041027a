//! Giving each key press and click the modifiers that were held at that moment.
//!
//! bevy_egui stamps a frame's events with the modifiers at the frame's end. On a slow display a whole
//! Ctrl+Z fits in one frame, and would arrive as a plain Z.

use bevy::ecs::prelude::*;
use bevy::input::keyboard::KeyCode;
use bevy::window::WindowEvent;
use bevy_egui::egui::{Event, Modifiers};
use bevy_egui::{EguiInput, helpers};

pub fn restamp(
    mut events: MessageReader<WindowEvent>,
    mut input: Single<&mut EguiInput>,
    mut held: Local<Modifiers>,
    mut told: Local<Modifiers>,
) {
    let (mut next, mut at_click) = (0, None);
    for event in events.read() {
        match event {
            WindowEvent::KeyboardFocusLost(_) => *held = Modifiers::NONE,
            WindowEvent::MouseButtonInput(_) => at_click = Some(*held),
            WindowEvent::KeyboardInput(key) => {
                let (down, is_mac) = (key.state.is_pressed(), cfg!(target_os = "macos"));
                match key.key_code {
                    KeyCode::ShiftLeft | KeyCode::ShiftRight => held.shift = down,
                    KeyCode::AltLeft | KeyCode::AltRight => held.alt = down,
                    KeyCode::ControlLeft | KeyCode::ControlRight => held.ctrl = down,
                    KeyCode::SuperLeft | KeyCode::SuperRight => held.mac_cmd = down && is_mac,
                    _ => {}
                }
                held.command = if is_mac { held.mac_cmd } else { held.ctrl };
                let physical = helpers::bevy_to_egui_physical_key(&key.key_code);
                let is_same = |event: &Event| matches!(event, Event::Key { physical_key, pressed, .. } if *physical_key == physical && *pressed == down);
                if let Some(offset) = input.0.events[next..].iter().position(is_same).filter(|_| physical.is_some()) {
                    if let Event::Key { modifiers, .. } = &mut input.0.events[next + offset] {
                        *modifiers = *held;
                    }
                    let typed = (next + offset).checked_sub(1).and_then(|before| input.0.events.get_mut(before));
                    if let (Some(Event::Text(text)), true) = (typed, held.command && !held.alt) {
                        text.clear();
                    }
                    next += offset + 1;
                }
            }
            _ => {}
        }
    }
    input.0.events.extend(at_click.map(Event::ModifiersChanged));
    // bevy_egui also reports a change in every frame, and any event makes egui ask for another frame.
    input
        .0
        .events
        .retain(|event| !matches!(event, Event::ModifiersChanged(now) if std::mem::replace(&mut *told, *now) == *now));
}
