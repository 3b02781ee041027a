//! The viewer's own plugins in an app with no window, driven by pointer events, keys and actions.

mod harness;

mod agenda;
mod clash_tab;
mod coherence;
mod dragging;
mod files;
mod joints;
mod lessons;
mod natures;
mod opening;
mod painting;
mod panels;
mod patterns;
mod placing;
mod proposing;
mod rerouting;
mod resolving;
mod sharing;
mod viewing;
mod views;
