//! `plenum --frame-times`: a fixed camera path drawn off screen, for measuring any graphics adapter.

use super::frame::Frame;
use super::renderer::Renderer;
use crate::error::{Error, Result};
use crate::scene::Layout;
use crate::viewer::camera::{Camera, Lens};
use crate::viewer::paint::{Damage, Paint};
use crate::viewer::settings::Settings;
use crate::viewer::theme;
use crate::words::counted;
use bevy_egui::egui::{Pos2, Rect, vec2};
use std::time::Instant;

const SIZE: [u32; 2] = [1280, 720];
/// Frames drawn before the clock starts, while shaders compile and the budget finds its level.
const WARM_UP: u32 = 20;

/// One turn round the building, closing in from the whole of it to a fifth of the distance.
pub fn measure(layout: &Layout, adapter: &wgpu::Adapter, frames: u32) -> Result<String> {
    let (device, queue) = bevy::tasks::block_on(adapter.request_device(&Default::default()))
        .map_err(|cause| Error::Request(cause.to_string()))?;
    let mut renderer = Renderer::new(device, queue, &adapter.get_info());
    let building = &layout.building;
    let colour = |id| layout.is_present(id).then(|| theme::trade(building.element(id).trade));
    let paint = Paint { backdrop: building.ids().map(colour).collect(), ..Paint::default() };
    let smooth = renderer.smooths(&Settings::default());
    let mut start = Camera::default();
    start.frame(&building.bounds(), 16.0 / 9.0);
    let frame = |share: f64| {
        let camera = Camera {
            yaw: start.yaw + share * std::f64::consts::TAU,
            distance: start.distance * (1.0 - 0.8 * share),
            ..start
        };
        let lens = Lens::new(camera, Rect::from_min_size(Pos2::ZERO, vec2(SIZE[0] as f32, SIZE[1] as f32)));
        Frame {
            layout,
            paint: &paint,
            lens,
            size: SIZE,
            section: None,
            has_ground: true,
            is_ghosted: false,
            is_see_through: true,
            colours: theme::palette_of(true),
            smooth,
        }
    };
    for step in 0..WARM_UP {
        let damage = Damage { is_new_building: step == 0, ..Damage::default() };
        renderer.draw(&frame(-0.001 * f64::from(WARM_UP - step)), &damage);
    }
    let mut times = Vec::new();
    let mut calls = 0;
    let mut triangles = 0;
    for step in 0..frames {
        let started = Instant::now();
        renderer.draw(&frame(f64::from(step) / f64::from(frames)), &Damage::default());
        times.push(started.elapsed());
        calls += renderer.stats.draw_calls;
        triangles += renderer.stats.triangles;
    }
    let started = Instant::now();
    let whole = frame(-0.5);
    renderer.draw(&whole, &Damage::default());
    while renderer.is_filling_in() {
        renderer.draw(&whole, &Damage::default());
    }
    times.sort();
    let [median, slow] = [50, 95].map(|percent| times[(times.len() - 1) * percent / 100].as_secs_f64() * 1000.0);
    Ok(format!(
        "Adapter: {}\nScene: {} in {}\nMoving: median {median:.1} ms ({:.1} frames a second), p95 {slow:.1} ms; a frame has {} and {}\nStill: the whole building fills in in {:.2} s\n",
        adapter.get_info().name,
        counted(layout.present_count(), "element"),
        counted(renderer.stats.chunks, "chunk"),
        1000.0 / median,
        counted(calls / times.len(), "draw call"),
        counted(triangles / times.len(), "triangle"),
        started.elapsed().as_secs_f64(),
    ))
}
