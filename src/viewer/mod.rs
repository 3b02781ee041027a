//! The window. Bevy owns it and the graphics device; egui draws the panels and takes all input.

mod autosave;
mod camera;
mod classroom;
mod commands;
mod dialogs;
mod documents;
mod exports;
mod fonts;
mod job;
mod modifiers;
mod panels;
mod pen;
mod render;
mod session;
mod settings;
mod shell;
mod theme;
mod viewport;
mod watcher;
mod widget_list;
mod widgets;
mod window;

use crate::cli::{Launch, print};
use crate::error::{Error, Result};
use crate::formats::ifc::Loader;
use crate::workspace::{Draft, Workspace};

pub fn run(launch: Launch, loader: Loader) -> Result<()> {
    if let Launch::Files(args) = &launch
        && let Some(frames) = args.frame_times
    {
        let draft = if args.files.is_empty() { Draft::demo() } else { Draft::of_files(&args.files) }?;
        let report = render::frame_times::measure(&Workspace::load(draft, &loader)?.scene, &adapter()?, frames)?;
        return print(report.as_bytes());
    }
    window::open(launch, loader)
}

fn adapter() -> Result<wgpu::Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let options =
        wgpu::RequestAdapterOptions { power_preference: wgpu::PowerPreference::HighPerformance, ..Default::default() };
    let missing = "no graphics adapter was found: install your graphics driver (on Linux, a Vulkan one such as mesa-vulkan-drivers), or use `plenum check`, which needs none";
    bevy::tasks::block_on(instance.request_adapter(&options)).map_err(|_| Error::Request(missing.into()))
}

#[cfg(test)]
mod tests;
