//! The window's icon.

use bevy::app::{App, Update};
use bevy::ecs::prelude::*;
use bevy::ecs::system::NonSendMarker;
use bevy::window::WindowCreated;
use bevy::winit::WINIT_WINDOWS;
use std::io::Cursor;
use winit::window::Icon;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, set_icon.run_if(on_message::<WindowCreated>));
}

/// The windows can be reached only from the main thread.
fn set_icon(_: NonSendMarker) -> Result {
    let mut reader = png::Decoder::new(Cursor::new(include_bytes!("../../../assets/icon.png"))).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels)?;
    let icon = Icon::from_rgba(pixels, frame.width, frame.height)?;
    WINIT_WINDOWS.with_borrow(|all| {
        for window in all.windows.values() {
            window.set_window_icon(Some(icon.clone()));
        }
    });
    Ok(())
}
