//! Every command, with its menu, shortcut and tooltip. Menus, keys, buttons and the help all read this.

mod effects;
mod keys;
mod list;
mod menus;
mod situation;

pub use keys::{KeyPress, NUDGES};
pub use list::Command;
pub use menus::{Item, Menu, Submenu};
pub use situation::Situation;

use bevy::app::App;

pub fn plugin(app: &mut App) {
    app.add_observer(keys::press).add_observer(effects::run);
}
