//! Finding something to draw with: Vulkan, Metal or DirectX 12, or else OpenGL.

use crate::error::{Error, Result};
use bevy::app::{App, Plugin};
use bevy::render::RenderPlugin;
use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper};
use bevy::render::settings::RenderCreation;
use bevy::tasks::block_on;
use bevy::winit::DisplayHandleWrapper;
use std::sync::Arc;

const NO_ADAPTER: &str = "no graphics adapter was found: install your graphics driver (on Linux, one for Vulkan or \
    OpenGL 4.3, such as mesa-vulkan-drivers), or use `plenum check`, which needs none";

fn find(descriptor: wgpu::InstanceDescriptor) -> Option<(wgpu::Instance, wgpu::Adapter)> {
    let instance = wgpu::Instance::new(descriptor);
    let options =
        wgpu::RequestAdapterOptions { power_preference: wgpu::PowerPreference::HighPerformance, ..Default::default() };
    let adapter = block_on(instance.request_adapter(&options)).ok()?;
    // The vertex shader reads each element's colour from a storage buffer, which older OpenGL lacks.
    let is_enough = adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::VERTEX_STORAGE);
    is_enough.then_some((instance, adapter))
}

/// It needs no display, and so cannot be shown in a window if it is OpenGL's.
pub fn adapter() -> Result<wgpu::Adapter> {
    let with = |backends: wgpu::Backends| {
        find(wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() }.with_env())
    };
    let found = with(wgpu::Backends::PRIMARY).or_else(|| with(wgpu::Backends::GL));
    found.map(|(_, adapter)| adapter).ok_or_else(|| Error::Request(NO_ADAPTER.into()))
}

/// Adds Bevy's [`RenderPlugin`]. For OpenGL it makes the device first, since that must be given the display and Bevy
/// does not do so.
pub struct Graphics(pub wgpu::Backend);

impl Plugin for Graphics {
    fn build(&self, app: &mut App) {
        let render_creation = match self.0 {
            wgpu::Backend::Gl => open_gl(app.world().resource()).expect("the display has no OpenGL"),
            _ => RenderCreation::default(),
        };
        app.add_plugins(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..Default::default() });
    }
}

fn open_gl(display: &DisplayHandleWrapper) -> Option<RenderCreation> {
    let on_display = wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display.0.clone()));
    let (instance, adapter) = find(wgpu::InstanceDescriptor { backends: wgpu::Backends::GL, ..on_display })?;
    let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = block_on(adapter.request_device(&descriptor)).ok()?;
    Some(RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}
