//! The Bevy app: one window, redrawn only on input or pending work.

use super::render::{COLOUR_FORMAT, Renderer};
use super::shell::Viewer;
use crate::cli::Launch;
use crate::error::{Error, Result};
use crate::formats::ifc::Loader;
use crate::formats::{files, picture};
use bevy::app::{App, AppExit, PluginGroup, PreUpdate, Startup, Update};
use bevy::ecs::prelude::*;
use bevy::prelude::{Assets, Camera2d, DefaultPlugins, Handle, Image, Msaa};
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice, RenderQueue};
use bevy::render::texture::{DefaultImageSampler, GpuImage};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{Extract, ExtractSchedule, RenderApp};
use bevy::window::{PrimaryWindow, Window, WindowCloseRequested, WindowPlugin};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPreUpdateSet, EguiPrimaryContextPass, EguiTextureHandle, egui};
use std::sync::{Arc, Mutex, PoisonError};

/// The viewer holds channels, which only one thread may use at a time.
#[derive(Resource)]
pub struct Shared(Mutex<Viewer>);

impl Shared {
    pub fn viewer(&mut self) -> &mut Viewer {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The renderer, and the image by which egui shows its picture.
#[derive(Resource)]
struct Canvas {
    renderer: Renderer,
    image: Handle<Image>,
}

const NO_DISPLAY: &str = "no display could be opened: run Plenum in a desktop session with X11 or XWayland (and libxkbcommon-x11, libXcursor, libXi and libXrandr installed), or use `plenum check`, which needs none";

pub fn open(launch: Launch, loader: Loader) -> Result<()> {
    if cfg!(all(unix, not(target_os = "macos"))) && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        return Err(Error::Request(NO_DISPLAY.into()));
    }
    super::adapter()?;
    let viewer = Viewer::new(super::settings::Settings::load(), loader).launched(launch);
    let [width, height] = viewer.settings.window;
    let window = Window { title: "Plenum".into(), resolution: (width, height).into(), ..Default::default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..Default::default() })
        .set(bevy::log::LogPlugin { level: bevy::log::Level::ERROR, filter: "rfd=off".into(), ..Default::default() })
        .set(bevy::render::RenderPlugin { synchronous_pipeline_compilation: true, ..Default::default() })
        // The picture is drawn in the same frame as the panels that lie over it.
        .disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>();

    // The windowing library panics when it cannot reach the display or load its own libraries.
    let mut app = App::new();
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let connected = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    std::panic::set_hook(usual_hook);
    connected.map_err(|_| Error::Request(NO_DISPLAY.into()))?;

    app.add_plugins(EguiPlugin::default())
        .insert_resource(Shared(Mutex::new(viewer)))
        .add_systems(Startup, set_up)
        .add_systems(
            PreUpdate,
            super::modifiers::restamp.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(Update, (ask_before_closing, super::widget_list::write))
        .add_systems(EguiPrimaryContextPass, frame);
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, lend_picture);
    if app.run().is_success() {
        Ok(())
    } else {
        Err(Error::Request("the window stopped unexpectedly; any unsaved work is offered at the next start".into()))
    }
}

fn set_up(
    mut commands: Commands,
    (device, queue, adapter): (Res<RenderDevice>, Res<RenderQueue>, Res<RenderAdapterInfo>),
    images: Res<Assets<Image>>,
    proxy: Res<EventLoopProxyWrapper>,
    mut shared: ResMut<Shared>,
) {
    commands.spawn((Camera2d, Msaa::Off));
    let renderer = Renderer::new(device.wgpu_device().clone(), wgpu::Queue::clone(&queue), &adapter);
    commands.insert_resource(Canvas { renderer, image: images.reserve_handle() });
    let proxy = Mutex::new((**proxy).clone());
    shared
        .viewer()
        .watcher
        .start(Arc::new(move || _ = proxy.lock().map(|proxy| proxy.send_event(WinitUserEvent::WakeUp))));
}

fn frame(
    mut commands: Commands,
    mut contexts: EguiContexts,
    mut shared: ResMut<Shared>,
    mut canvas: ResMut<Canvas>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut pacing: ResMut<WinitSettings>,
    mut exit: MessageWriter<AppExit>,
) -> bevy::ecs::error::Result {
    let texture = contexts.add_image(EguiTextureHandle::Weak(canvas.image.id()));
    let (context, viewer) = (contexts.ctx_mut()?, shared.viewer());
    let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    viewer.settings.window = [window.width() as u32, window.height() as u32];
    viewer.show(&mut egui::Ui::new(context.clone(), "window".into(), whole), Some((&mut canvas.renderer, texture)));

    if window.title != viewer.title() {
        window.title = viewer.title();
    }
    if let Some((path, area)) = viewer.take_screenshot_request() {
        commands.spawn(Screenshot::primary_window()).observe(
            move |shot: On<ScreenshotCaptured>, mut shared: ResMut<Shared>| {
                let saved = cropped(&shot.image, area).and_then(|png| files::write_output(&path, &png));
                shared.viewer().report(saved.map(|()| format!("Saved {}", path.display())));
            },
        );
    }
    let mode = UpdateMode::reactive_low_power(viewer.patience());
    (pacing.focused_mode, pacing.unfocused_mode) = (mode, mode);
    if viewer.is_closing {
        viewer.close();
        exit.write(AppExit::Success);
    }
    Ok(())
}

/// A PNG of the pixels of `image` within `area`.
fn cropped(image: &Image, area: egui::Rect) -> Result<Vec<u8>> {
    let pixels = image
        .clone()
        .try_into_dynamic()
        .map_err(|cause| Error::Request(format!("the view could not be captured: {cause}")))?;
    let part =
        pixels.crop_imm(area.min.x as u32, area.min.y as u32, area.width() as u32, area.height() as u32).to_rgb8();
    Ok(picture::png([part.width() as usize, part.height() as usize], part.as_raw()))
}

fn ask_before_closing(mut requests: MessageReader<WindowCloseRequested>, mut shared: ResMut<Shared>) {
    if requests.read().count() > 0 {
        shared.viewer().leave_for(super::documents::Next::Quit);
    }
}

/// Hands the renderer's texture to Bevy as the image that egui draws.
fn lend_picture(
    canvas: Extract<Option<Res<Canvas>>>,
    sampler: Res<DefaultImageSampler>,
    mut images: ResMut<RenderAssets<GpuImage>>,
) {
    let Some((canvas, texture)) = canvas.as_ref().and_then(|canvas| Some((canvas, canvas.renderer.output()?))) else {
        return;
    };
    if images.get(&canvas.image).is_none_or(|image| *image.texture != *texture) {
        let texture_descriptor =
            Image::new_uninit(texture.size(), texture.dimension(), COLOUR_FORMAT, Default::default())
                .texture_descriptor;
        let (texture_view, sampler) = (texture.create_view(&Default::default()).into(), (**sampler).clone());
        let image = GpuImage {
            texture: texture.clone().into(),
            texture_view,
            sampler,
            texture_descriptor,
            texture_view_descriptor: None,
            had_data: true,
        };
        images.insert(&canvas.image, image);
    }
}
