//! The real window. Run these with `cargo test-window`.

#![cfg(feature = "viewer")]

mod desktops;
mod driver;
mod handles;
mod lessons;
mod meetings;
mod natures;
mod offsets;
mod placing;
mod proposals;
mod rules;
mod sharing;
mod surroundings;
mod views;
mod workdays;
