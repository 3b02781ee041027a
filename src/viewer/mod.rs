//! The window: a Bevy app with one plugin for each feature, on top of the engine's.
//!
//! Each module imports only from those declared before it. A feature owns its resources, and changes
//! them in the observer of its own action enum. `input` and `ui` only read, and send [`action::Action`]s.

mod job;
mod theme;

mod style;
mod widgets;

mod list;

mod notice;
mod settings;

mod dialog;

mod document;

mod camera;
mod meeting_mode;
mod pen;

mod axis_table;
mod projector;
mod rail;
mod selection;
mod working;

mod review;

mod edit;

mod drag;

mod markers;
mod measure;
mod section;

mod placing;
mod views;

mod advisor;
mod inspect;
mod paint;
mod render;

mod classroom;
mod command;

mod action;
mod input;
mod ui;

mod activity;

mod plugins;
mod window;

pub use window::run;

#[cfg(test)]
mod tests;
