//! `plenum --frame-times`: a fixed camera path drawn off screen, for measuring any graphics adapter.

use super::{Frame, Paint, Renderer};
use crate::error::{Error, Result};
use crate::scene::Scene;
use crate::viewer::camera::{Camera, Lens};
use crate::viewer::theme;
use crate::words::counted;
use bevy_egui::egui::{Pos2, Rect, vec2};
use std::time::{Duration, Instant};

const SIZE: [u32; 2] = [1280, 720];
/// Frames drawn before the clock starts, while shaders compile and the budget finds its level.
const WARM_UP: u32 = 20;

/// One turn round the building, closing in from the whole of it to a fifth of the distance.
pub fn measure(scene: &Scene, adapter: &wgpu::Adapter, frames: u32) -> Result<String> {
    let (device, queue) = bevy::tasks::block_on(adapter.request_device(&Default::default()))
        .map_err(|cause| Error::Request(cause.to_string()))?;
    let mut renderer = Renderer::new(device, queue, &adapter.get_info());
    let building = scene.building();
    let paint = Paint {
        backdrop: building.elements.iter().map(|element| Some(theme::trade(element.trade))).collect(),
        ..Paint::default()
    };
    let (mut start, smooth) = (Camera::default(), !renderer.is_software);
    start.frame(&building.bounds(), 16.0 / 9.0);
    let frame = |share: f64| {
        let camera = Camera {
            yaw: start.yaw + share * std::f64::consts::TAU,
            distance: start.distance * (1.0 - 0.8 * share),
            ..start
        };
        let lens = Lens::new(camera, Rect::from_min_size(Pos2::ZERO, vec2(SIZE[0] as f32, SIZE[1] as f32)));
        Frame {
            scene,
            paint: &paint,
            lens,
            size: SIZE,
            section: None,
            ghost_about: None,
            colours: theme::palette_of(true),
            smooth,
        }
    };
    (0..WARM_UP).for_each(|step| renderer.draw(&frame(-0.001 * f64::from(WARM_UP - step))));
    let (mut times, mut calls, mut triangles) = (Vec::<Duration>::new(), 0, 0);
    for step in 0..frames {
        let started = Instant::now();
        renderer.draw(&frame(f64::from(step) / f64::from(frames)));
        times.push(started.elapsed());
        (calls, triangles) = (calls + renderer.stats.draw_calls, triangles + renderer.stats.triangles);
    }
    let (started, whole) = (Instant::now(), frame(-0.5));
    renderer.draw(&whole);
    while renderer.is_filling_in() {
        renderer.draw(&whole);
    }
    times.sort();
    let [median, slow] = [50, 95].map(|percent| times[(times.len() - 1) * percent / 100].as_secs_f64() * 1000.0);
    Ok(format!(
        "Adapter: {}\nScene: {} in {}\nMoving: median {median:.1} ms ({:.1} frames a second), p95 {slow:.1} ms; a frame has {} and {}\nStill: the whole building fills in in {:.2} s\n",
        adapter.get_info().name,
        counted(building.elements.len(), "element"),
        counted(renderer.stats.chunks, "chunk"),
        1000.0 / median,
        counted(calls / times.len(), "draw call"),
        counted(triangles / times.len(), "triangle"),
        started.elapsed().as_secs_f64(),
    ))
}
