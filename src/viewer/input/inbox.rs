//! Dealing out events so that each frame gets at most one press or release.
//!
//! egui keeps one pointer state for a frame, and places it on the widgets of the frame before. On a slow
//! display a move, a click and the next move can all arrive together, and the click would be lost or misplaced.

use bevy::ecs::prelude::*;
use bevy_egui::EguiInput;
use bevy_egui::egui::{Event, Key, Modifiers};
use std::collections::VecDeque;

#[derive(Resource, Default)]
pub struct Inbox {
    /// Each with the time of its arrival, so that waiting does not spoil a double click.
    waiting: VecDeque<(Event, Option<f64>)>,
    /// What egui was last told is held down.
    modifiers: Modifiers,
}

impl Inbox {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// bevy_egui reports the modifiers in every frame, and any event makes egui ask for another frame.
    fn tell_modifiers(&mut self, now: Modifiers, events: &mut Vec<Event>) {
        if now != self.modifiers {
            self.modifiers = now;
            events.push(Event::ModifiersChanged(now));
        }
    }
}

/// Whether the event may change what the next one means: what has the focus, or what is under the pointer.
fn ends_frame(event: &Event) -> bool {
    matches!(
        event,
        Event::PointerButton { .. } | Event::Key { key: Key::Enter | Key::Escape | Key::Tab, pressed: true, .. }
    )
}

pub(super) fn deal_events(mut input: Single<&mut EguiInput>, mut inbox: ResMut<Inbox>) {
    let input = &mut input.0;
    let now = input.time;
    inbox.waiting.extend(input.events.drain(..).map(|event| (event, now)));
    let mut has_dealt = false;
    let is_press = |event: &Event| matches!(event, Event::PointerButton { pressed: true, .. });
    while let Some((event, arrival)) = inbox.waiting.pop_front_if(|(event, _)| !(has_dealt && is_press(event))) {
        input.time = arrival;
        if let Event::ModifiersChanged(modifiers) | Event::PointerButton { modifiers, .. } = event {
            inbox.tell_modifiers(modifiers, &mut input.events);
        }
        if matches!(event, Event::ModifiersChanged(_)) {
            continue;
        }
        let is_last = ends_frame(&event);
        input.events.push(event);
        has_dealt = true;
        if is_last {
            break;
        }
    }
}
