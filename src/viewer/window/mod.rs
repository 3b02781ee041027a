//! The real window: Bevy's own plugins, the graphics device, and drawing only when there is cause.

mod canvas;
#[cfg(windows)]
mod console;
mod graphics;
mod graphics_loss;
mod icon;
mod launch;
#[cfg(target_os = "macos")]
mod mac_menu;
mod modifiers;
mod pace;
mod picture;
mod test_hooks;
mod title;

pub use launch::run;
#[cfg(test)]
pub use test_hooks::labelled_widgets;
