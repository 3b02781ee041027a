//! Drawing the building within a frame budget.
//!
//! The building is drawn into a layer that is kept between frames. When the view changes, the layer
//! starts afresh with the chunks that are worth most, and the rest follow once the view is still.
//! The selection and whatever is moving are drawn over a copy of it, so a drag redraws only those.

mod batch;
mod caps;
mod chunks;
pub mod frame_times;
mod gpu;

pub use gpu::COLOUR_FORMAT;

use super::camera::Lens;
use super::theme::Palette;
use crate::geometry::{Aabb, Vec3};
use crate::model::{Building, ElementId};
use crate::scene::Scene;
use batch::{Batch, Builder, EdgeCache};
use bevy_egui::egui::Color32;
use chunks::Chunk;
use gpu::{Gpu, Targets, Uniforms, Variant};
use rayon::prelude::*;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// A view that has stayed the same this long has stopped moving, and is filled in.
const STILL: Duration = Duration::from_millis(120);
/// With more elements than this on the sides of a section box, only the largest are capped.
const MOST_CAPS: usize = 4000;

/// The colour of every element, as the renderer needs it.
#[derive(Default)]
pub struct Paint {
    /// By element, its colour in the building's layer; `None` leaves it out.
    pub backdrop: Vec<Option<Color32>>,
    pub backdrop_revision: u64,
    /// Drawn over that layer, and never ghosted.
    pub foreground: Vec<(ElementId, Color32)>,
    pub foreground_revision: u64,
}

/// One picture to draw.
pub struct Frame<'a> {
    pub scene: &'a Scene,
    pub paint: &'a Paint,
    pub lens: Lens,
    pub size: [u32; 2],
    pub section: Option<Aabb>,
    /// The point about which ghosts are shown, if the backdrop is ghosted.
    pub ghost_about: Option<Vec3>,
    pub colours: &'static Palette,
    pub smooth: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DrawStats {
    pub time: Duration,
    pub draw_calls: usize,
    pub triangles: usize,
    pub chunks: usize,
    pub chunks_left: usize,
}

/// What a picture was drawn from.
#[derive(Clone, Copy, Default)]
struct Shown {
    uniforms: Uniforms,
    backdrop_revision: u64,
    foreground_revision: u64,
    section: Option<Aabb>,
    is_ghosted: bool,
    grid_colour: Color32,
}

pub struct Renderer {
    gpu: Gpu,
    pub is_software: bool,
    targets: Option<Targets>,
    building: Weak<Building>,
    extent: Aabb,
    chunks: Vec<Chunk>,
    /// The chunks still to be drawn, the one worth most at the end.
    waiting: Vec<usize>,
    /// Triangles that fit in the time for one frame of a moving view.
    budget: f64,
    shown: Shown,
    /// When the backdrop last started afresh.
    restarted: Instant,
    ground: Option<Batch>,
    /// Edited elements and caps, which are in no chunk.
    loose: Option<Batch>,
    foreground: Option<Batch>,
    edges: EdgeCache,
    pub stats: DrawStats,
}

impl Renderer {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue, adapter: &wgpu::AdapterInfo) -> Self {
        let is_software = adapter.device_type == wgpu::DeviceType::Cpu;
        Self {
            gpu: Gpu::new(device, queue),
            is_software,
            targets: None,
            building: Weak::new(),
            extent: Aabb::EMPTY,
            chunks: Vec::new(),
            waiting: Vec::new(),
            budget: if is_software { 8e4 } else { 2e6 },
            shown: Default::default(),
            restarted: Instant::now(),
            ground: None,
            loose: None,
            foreground: None,
            edges: EdgeCache::default(),
            stats: DrawStats::default(),
        }
    }

    pub fn output(&self) -> Option<&wgpu::Texture> {
        self.targets.as_ref().map(Targets::output)
    }

    /// Whether another frame would add to the picture.
    pub fn is_filling_in(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Brings the picture up to date. It does nothing if nothing has changed.
    pub fn draw(&mut self, frame: &Frame) {
        let (size, samples) = (
            frame.size.map(|side| side.clamp(1, self.gpu.device.limits().max_texture_dimension_2d)),
            if frame.smooth { 4 } else { 1 },
        );
        let resized = self.targets.as_ref().is_none_or(|targets| (targets.size, targets.samples) != (size, samples));
        if resized {
            self.targets = Some(Targets::new(&self.gpu.device, size, samples));
        }
        let is_new = self.adopt(frame.scene.building());
        let fade = frame
            .ghost_about
            .map_or((frame.lens.eye, 0.0), |center| (center, (frame.lens.eye.distance(center) * 1.8).max(7.0)));
        let uniforms =
            gpu::uniforms(&frame.lens, self.extent.center(), &self.extent, frame.section, fade, frame.colours.ghost);
        let now = Shown {
            uniforms,
            backdrop_revision: frame.paint.backdrop_revision,
            foreground_revision: frame.paint.foreground_revision,
            section: frame.section,
            is_ghosted: frame.ghost_about.is_some(),
            grid_colour: frame.colours.grid,
        };
        let before = std::mem::replace(&mut self.shown, now);
        let recut = is_new || before.section != now.section || before.is_ghosted != now.is_ghosted;
        let recoloured = is_new || before.backdrop_revision != now.backdrop_revision;
        if recoloured {
            let mut colours: Vec<u32> =
                frame.paint.backdrop.iter().map(|colour| colour.map_or(0, batch::lit)).collect();
            // An edited element is drawn loose, where it now stands, and not in its chunk.
            frame.scene.edits().keys().for_each(|&id| colours[id as usize] = 0);
            self.gpu.set_colours(&colours);
        }
        if is_new || before.grid_colour != now.grid_colour {
            self.ground = self.build_ground(frame.colours.grid);
        }
        if recut || recoloured {
            self.loose = self.build_loose(frame);
        }
        let refocused = recut || before.foreground_revision != now.foreground_revision;
        if refocused {
            self.foreground = self.build_foreground(frame);
        }
        let restart = resized || recoloured || before.uniforms != now.uniforms;
        if restart {
            self.gpu.queue.write_buffer(&self.gpu.uniforms, 0, bytemuck::bytes_of(&uniforms));
            self.queue_chunks(frame, fade);
        }
        let fills_in = self.is_filling_in() && self.restarted.elapsed() > STILL;
        if restart || refocused || fills_in {
            let chunks =
                if restart || fills_in { self.next_chunks(frame, if restart { 1.0 } else { 2.0 }) } else { Vec::new() };
            self.submit(frame, &chunks, restart, samples);
        }
    }

    /// Takes on a building, if it is not the one already shown.
    fn adopt(&mut self, building: &Arc<Building>) -> bool {
        let is_new = !self.building.ptr_eq(&Arc::downgrade(building));
        if is_new {
            self.extent = Some(building.bounds())
                .filter(|bounds| !bounds.is_empty())
                .unwrap_or(Aabb { min: Vec3::new(-4.0, -4.0, 0.0), max: Vec3::splat(4.0) });
            (self.building, self.chunks) = (Arc::downgrade(building), chunks::partition(building));
        }
        is_new
    }

    fn build_ground(&self, colour: Color32) -> Option<Batch> {
        let (mut builder, bounds) = (Builder::new(self.extent.center()), self.extent);
        let span = bounds.size().truncate().max_element().max(2.0);
        let step = 10f64.powf((span / 8.0).log10().floor());
        let step = if span / step > 40.0 { step * 5.0 } else { step };
        let (low, high) = (((bounds.min - span * 0.25) / step).floor(), ((bounds.max + span * 0.25) / step).ceil());
        let at = |x: f64, y: f64| Vec3::new(x * step, y * step, bounds.min.z - span * 0.002);
        (0..=(high.x - low.x) as u32)
            .map(|i| low.x + f64::from(i))
            .for_each(|x| builder.line([at(x, low.y), at(x, high.y)], batch::unlit(colour)));
        (0..=(high.y - low.y) as u32)
            .map(|j| low.y + f64::from(j))
            .for_each(|y| builder.line([at(low.x, y), at(high.x, y)], batch::unlit(colour)));
        builder.upload(&self.gpu.device)
    }

    fn build_loose(&mut self, frame: &Frame) -> Option<Batch> {
        let (mut builder, scene) = (Builder::new(self.extent.center()), frame.scene);
        let colour = |id: ElementId| frame.paint.backdrop.get(id as usize).copied().flatten();
        for (id, colour) in scene.edits().keys().filter_map(|&id| Some((id, colour(id)?))) {
            builder.solid(&scene.solid(id), batch::lit(colour), &mut self.edges);
        }
        if let Some(section) = frame.section.filter(|_| frame.ghost_about.is_none()) {
            let straddles = |bounds: &Aabb| bounds.overlaps(&section) && !section.holds(bounds);
            let unmoved = scene.building().search(straddles).filter(|id| !scene.edits().contains_key(id));
            let mut cut: Vec<(ElementId, Color32)> =
                unmoved.chain(scene.edits().keys().copied()).filter_map(|id| Some((id, colour(id)?))).collect();
            cut.sort_by(|a, b| scene.obb(b.0).half.length().total_cmp(&scene.obb(a.0).half.length()));
            cut.into_iter()
                .take(MOST_CAPS)
                .for_each(|(id, colour)| caps::add(&mut builder, &scene.solid(id), &section, colour));
        }

        builder.upload(&self.gpu.device)
    }

    fn build_foreground(&mut self, frame: &Frame) -> Option<Batch> {
        let mut builder = Builder::new(self.extent.center());
        for &(id, colour) in &frame.paint.foreground {
            let solid = frame.scene.solid(id);
            builder.solid(&solid, batch::lit(colour), &mut self.edges);
            if let Some(section) = &frame.section {
                caps::add(&mut builder, &solid, section, colour);
            }
        }
        builder.upload(&self.gpu.device)
    }

    fn queue_chunks(&mut self, frame: &Frame, (center, fade): (Vec3, f64)) {
        let shows = |bounds: &Aabb| {
            frame.lens.sees(bounds.center(), bounds.size().length() / 2.0)
                && frame.section.is_none_or(|section| section.overlaps(bounds))
                && (fade == 0.0 || center.clamp(bounds.min, bounds.max).distance(center) < fade)
        };
        let shown = self.chunks.iter().enumerate().filter(|(_, chunk)| shows(&chunk.bounds));
        let mut ranked: Vec<(f64, usize)> = shown.map(|(index, chunk)| (chunk.worth(&frame.lens), index)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        (self.waiting, self.restarted) = (ranked.into_iter().map(|(_, index)| index).collect(), Instant::now());
    }

    /// Takes as many waiting chunks as `share` of the budget allows, and builds those that are new.
    fn next_chunks(&mut self, frame: &Frame, share: f64) -> Vec<usize> {
        /// Building a chunk takes the processor about as long for each triangle on any machine.
        const MOST_BUILT: usize = 400_000;
        let (mut taken, mut triangles, mut built) = (Vec::new(), 0, 0);
        while (triangles as f64) < self.budget * share && built < MOST_BUILT {
            let Some(index) = self.waiting.pop() else { break };
            triangles += self.chunks[index].triangles;
            built += if self.chunks[index].batch.is_none() { self.chunks[index].triangles } else { 0 };
            taken.push(index);
        }
        let (building, origin, device) = (frame.scene.building(), self.extent.center(), &self.gpu.device);
        if built > 0 {
            let new = self
                .chunks
                .par_iter_mut()
                .enumerate()
                .filter(|(index, chunk)| chunk.batch.is_none() && taken.contains(index));
            new.for_each(|(_, chunk)| chunk.build(building, origin, device));
        }
        taken
    }

    fn submit(&mut self, frame: &Frame, chunks: &[usize], restart: bool, samples: u32) {
        let Some(targets) = &self.targets else { return };
        let (started, gpu, mut calls) = (Instant::now(), &mut self.gpu, 0);
        let (mut encoder, bindings) = (gpu.device.create_command_encoder(&Default::default()), gpu.bind_group());
        let plain = Variant { section: frame.section.is_some(), indexed: false, edges: false, ghost: false, samples };
        let mut draw = |pass: &mut wgpu::RenderPass, variant: Variant, batches: &[(Option<&Batch>, bool)]| {
            pass.set_bind_group(0, &bindings, &[]);
            for edges in [false, true] {
                pass.set_pipeline(gpu.pipeline(Variant { edges, ..variant }));
                let wanted =
                    batches.iter().filter(|(_, with_edges)| *with_edges || !edges).filter_map(|(batch, _)| *batch);
                calls += wanted.map(|batch| batch.draw(pass, edges)).sum::<usize>();
            }
        };
        let backdrop = Variant { ghost: frame.ghost_about.is_some(), ..plain };
        let mut pass = targets.backdrop_pass(&mut encoder, restart.then_some(frame.colours.view));
        let batches: Vec<_> = chunks
            .iter()
            .map(|&index| &self.chunks[index])
            .map(|chunk| (chunk.batch.as_ref(), chunk.shows_edges(&frame.lens)))
            .collect();
        draw(&mut pass, Variant { indexed: true, ..backdrop }, &batches);
        if restart {
            draw(&mut pass, backdrop, &[(self.loose.as_ref(), true)]);
            draw(
                &mut pass,
                Variant { section: false, ..plain },
                &[(self.ground.as_ref().filter(|_| !backdrop.ghost), true)],
            );
        }
        drop(pass);
        draw(&mut targets.foreground_pass(&mut encoder), plain, &[(self.foreground.as_ref(), true)]);
        gpu.queue.submit([encoder.finish()]);
        // Waiting gives the true cost of the frame, which the budget is steered by.
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();

        let (time, triangles) =
            (started.elapsed(), chunks.iter().map(|&index| self.chunks[index].triangles).sum::<usize>());
        let allowed = if self.is_software { 0.05 } else { 0.012 };
        if restart && (triangles as f64 >= self.budget || time.as_secs_f64() > allowed) {
            self.budget = (self.budget * (allowed / time.as_secs_f64()).clamp(0.7, 1.3)).max(2e4);
        }
        self.stats = DrawStats {
            time,
            draw_calls: calls,
            triangles,
            chunks: self.chunks.len(),
            chunks_left: self.waiting.len(),
        };
    }
}
