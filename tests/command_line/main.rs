//! The `plenum` program, run as a script would run it.

mod bad_input;
mod exercises;
mod folder;
#[cfg(target_os = "linux")]
mod machine;
mod meetings;
mod natures;
mod network;
mod overwriting;
mod patterns;
mod placing;
mod proposals;
mod resolving;
mod results;
mod sharing;
