//! What to draw in one frame, given what is drawn already.

use super::batch::{Batch, EdgeCache, lit};
use super::chunks::Chunks;
use super::frame::Frame;
use super::gpu::{self, Gpu, Targets, Uniforms, Variant};
use super::ground;
use super::loose::Loose;
use super::occlusion::Occlusion;
use super::zones::Zones;
use crate::geometry::{Aabb, Obb, Vec3};
use crate::model::ElementId;
use crate::viewer::paint::{Damage, Patch};
use crate::viewer::settings::Settings;
use bevy::ecs::prelude::*;
use bevy_egui::egui::Color32;
use std::time::{Duration, Instant};

/// A view that has stayed the same this long has stopped moving, and is filled in.
const STILL: Duration = Duration::from_millis(120);
/// The budget changes by no more than these factors in a frame, and never falls below this many triangles.
const BUDGET_STEPS: [f64; 2] = [0.7, 1.3];
const SMALLEST_BUDGET: f64 = 1e4;
/// What the grid is drawn for while there is no building.
const EMPTY_EXTENT: Aabb = Aabb { min: Vec3::new(-4.0, -4.0, 0.0), max: Vec3::splat(4.0) };

/// What a frame of a moving view may cost.
struct Budget {
    time: Duration,
    /// As many as have lately fitted in that time.
    triangles: f64,
    /// A frame that fills in may take this many times as long.
    fill_share: f64,
}

const IN_SOFTWARE: Budget = Budget { time: Duration::from_millis(11), triangles: 3e4, fill_share: 6.0 };
const ON_A_CARD: Budget = Budget { time: Duration::from_millis(12), triangles: 2e6, fill_share: 2.0 };

impl Budget {
    fn learn(&mut self, triangles: usize, time: Duration) {
        if triangles as f64 >= self.triangles || time > self.time {
            let factor = self.time.div_duration_f64(time).clamp(BUDGET_STEPS[0], BUDGET_STEPS[1]);
            self.triangles = (self.triangles * factor).max(SMALLEST_BUDGET);
        }
    }
}

/// About the last frame in which anything was drawn, but for the counts of chunks.
#[derive(Clone, Copy, Debug, Default)]
pub struct DrawStats {
    pub time: Duration,
    pub draw_calls: usize,
    pub triangles: usize,
    pub chunks: usize,
    pub chunks_left: usize,
    /// Since the building was opened.
    pub chunks_drawn: usize,
}

/// How a picture was seen.
#[derive(Clone, Copy, Default)]
struct Shown {
    uniforms: Uniforms,
    section: Option<Obb>,
    is_ghosted: bool,
    is_see_through: bool,
    grid_colour: Color32,
}

/// A batch, and whether its edges are drawn.
type Item<'a> = (Option<&'a Batch>, bool);

#[derive(Resource)]
pub struct Renderer {
    gpu: Gpu,
    is_software: bool,
    /// Filling in would take the processor from a check, so the picture has only what it has while the view moves.
    is_held_back: bool,
    /// Shading reads a multisampled depth texture, which wgpu cannot make with OpenGL.
    pub can_smooth: bool,
    targets: Option<Targets>,
    extent: Aabb,
    chunks: Chunks,
    budget: Budget,
    shown: Shown,
    /// When the backdrop last started afresh.
    restarted: Instant,
    /// Patches have changed the picture, and these have not followed yet. They are needed only with chunks.
    are_colours_stale: bool,
    is_loose_stale: bool,
    ground: Option<Batch>,
    loose: Option<Batch>,
    foreground: Option<Batch>,
    zones: Zones,
    veils: Option<Batch>,
    edges: EdgeCache,
    /// Made when it is first needed.
    occlusion: Option<Occlusion>,
    pub stats: DrawStats,
}

impl Renderer {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue, adapter: &wgpu::AdapterInfo) -> Self {
        let is_software = adapter.device_type == wgpu::DeviceType::Cpu;
        Self {
            gpu: Gpu::new(device, queue),
            is_software,
            is_held_back: false,
            can_smooth: adapter.backend != wgpu::Backend::Gl,
            targets: None,
            extent: EMPTY_EXTENT,
            chunks: Chunks::default(),
            budget: if is_software { IN_SOFTWARE } else { ON_A_CARD },
            shown: Shown::default(),
            restarted: Instant::now(),
            are_colours_stale: true,
            is_loose_stale: true,
            ground: None,
            loose: None,
            foreground: None,
            zones: Zones::default(),
            veils: None,
            edges: EdgeCache::default(),
            occlusion: None,
            stats: DrawStats::default(),
        }
    }

    pub fn smooths(&self, settings: &Settings) -> bool {
        self.can_smooth && settings.smooth.unwrap_or(!self.is_software)
    }

    pub fn output(&self) -> Option<&wgpu::Texture> {
        self.targets.as_ref().map(Targets::output)
    }

    /// Whether another frame would add to the picture.
    pub fn is_filling_in(&self) -> bool {
        self.chunks.waiting() > 0 && !self.is_held_back
    }

    pub fn give_way_to_check(&mut self, is_checking: bool) {
        self.is_held_back = self.is_software && is_checking;
    }

    /// Brings the picture up to date. It does nothing if nothing has changed.
    pub fn draw(&mut self, frame: &Frame, damage: &Damage) {
        let is_resized = self.fit_targets(frame);
        if damage.is_new_building {
            let building = &frame.layout.building;
            self.extent = Some(building.bounds()).filter(|bounds| !bounds.is_empty()).unwrap_or(EMPTY_EXTENT);
            self.chunks = Chunks::of(building);
            self.zones = Zones::of(building);
            self.stats = DrawStats::default();
        }
        let now = Shown {
            uniforms: gpu::uniforms(frame, &self.extent),
            section: frame.section,
            is_ghosted: frame.is_ghosted,
            is_see_through: frame.is_see_through,
            grid_colour: frame.colours.grid,
        };
        let before = std::mem::replace(&mut self.shown, now);
        if damage.is_new_building || before.grid_colour != now.grid_colour {
            self.ground = ground::grid(&self.extent, now.grid_colour, &self.gpu.device);
        }
        let is_recut = damage.is_new_building
            || before.section != now.section
            || before.is_ghosted != now.is_ghosted
            || before.is_see_through != now.is_see_through;
        let is_repainted = damage.is_new_building || damage.spoils_backdrop || !damage.patches.is_empty();
        self.are_colours_stale |= is_repainted;
        self.is_loose_stale |= is_repainted || is_recut;
        let is_refocused = is_recut || damage.spoils_foreground;
        if is_refocused {
            self.foreground = self.loose().elements(frame, &frame.paint.foreground, frame.section);
        }
        if is_refocused || is_repainted {
            let loose = Loose { origin: self.extent.center(), device: &self.gpu.device, edges: &mut self.edges };
            self.veils = self.zones.batch(frame, loose);
        }

        let restarts = is_resized || is_recut || damage.spoils_backdrop || before.uniforms != now.uniforms;
        let chunks = if restarts {
            self.restart(frame);
            self.take_chunks(frame, 1.0)
        } else if self.is_filling_in() && self.restarted.elapsed() > STILL {
            self.take_chunks(frame, self.budget.fill_share)
        } else {
            Vec::new()
        };
        let patches = self.build_patches(frame, if restarts { &[] } else { &damage.patches });
        if restarts || is_refocused || !chunks.is_empty() || patches.iter().any(Option::is_some) {
            self.submit(frame, &chunks, &patches, restarts);
        }
    }

    /// Returns whether the targets had to be made anew.
    fn fit_targets(&mut self, frame: &Frame) -> bool {
        let size = frame.size.map(|side| side.clamp(1, self.gpu.device.limits().max_texture_dimension_2d));

        let fits =
            self.targets.as_ref().is_some_and(|targets| targets.size == size && targets.is_shaded == frame.smooth);
        if !fits {
            // The old ones go first, so that the memory need not hold both.
            self.targets = None;
            self.targets = Some(Targets::new(&self.gpu.device, size, frame.smooth));
        }
        !fits
    }

    fn loose(&mut self) -> Loose<'_> {
        Loose { origin: self.extent.center(), device: &self.gpu.device, edges: &mut self.edges }
    }

    fn restart(&mut self, frame: &Frame) {
        self.gpu.queue.write_buffer(&self.gpu.uniforms, 0, bytemuck::bytes_of(&self.shown.uniforms));
        if std::mem::take(&mut self.is_loose_stale) {
            self.loose = self.loose().edited_and_caps(frame);
        }
        self.chunks.queue(frame);
        self.restarted = Instant::now();
    }

    /// As many waiting chunks as `share` of the budget allows, ready to draw.
    fn take_chunks(&mut self, frame: &Frame, share: f64) -> Vec<usize> {
        if std::mem::take(&mut self.are_colours_stale) {
            let mut colours: Vec<u32> = frame.paint.backdrop.iter().map(|colour| colour.map_or(0, lit)).collect();
            // An edited element is drawn loose, where it now stands, and not in its chunk.
            for (id, _) in frame.layout.edits() {
                colours[id.index()] = 0;
            }
            self.gpu.set_colours(&colours);
        }
        let triangles = (self.budget.triangles * share) as usize;
        self.chunks.take(triangles, &frame.layout.building, self.extent.center(), &self.gpu.device)
    }

    /// The patches with edges, and those without. Each looks as it will when the layer is next drawn whole.
    fn build_patches(&mut self, frame: &Frame, patches: &[Patch]) -> [Option<Batch>; 2] {
        // Ghosts have no colour of their own, and one drawn twice would show stronger.
        let visible = patches.iter().filter(|patch| !(frame.is_ghosted && patch.is_recolouring));
        let coloured = visible.filter_map(|patch| Some((patch.element, frame.backdrop_colour(patch.element)?)));
        let (edged, bare): (Vec<(ElementId, Color32)>, Vec<_>) =
            coloured.partition(|&(id, _)| self.chunks.shows_edges_of(frame, id));
        [edged, bare].map(|elements| self.loose().elements(frame, &elements, frame.capping_section()))
    }

    fn submit(&mut self, frame: &Frame, chunks: &[usize], [edged, bare]: &[Option<Batch>; 2], restarts: bool) {
        let Some(targets) = &self.targets else { return };
        let started = Instant::now();
        let gpu = &mut self.gpu;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let bindings = gpu.bind_group();
        let mut draw_calls = 0;
        let mut draw = |pass: &mut wgpu::RenderPass, variant: Variant, items: &[Item]| {
            pass.set_bind_group(0, &bindings, &[]);
            // Without a graphics card, faint faces would cost more than the solid ones did.
            for edges in [false, true].into_iter().filter(|&edges| edges || !variant.faint || frame.smooth) {
                pass.set_pipeline(gpu.pipeline(Variant { edges, ..variant }));
                let wanted = items.iter().filter(|(_, has_edges)| *has_edges || !edges).filter_map(|(batch, _)| *batch);
                draw_calls += wanted.map(|batch| batch.draw(pass, edges)).sum::<usize>();
            }
        };
        let section = frame.section.is_some();
        let plain = Variant {
            section,
            indexed: false,
            edges: false,
            ghost: false,
            veil: false,
            faint: false,
            samples: targets.samples,
        };
        let backdrop = Variant { ghost: frame.is_ghosted, ..plain };
        let chunks = || chunks.iter().map(|&index| self.chunks.get(index));

        let mut pass = targets.backdrop_pass(&mut encoder, restarts.then_some(frame.colours.view));
        for faint in [false, true] {
            let own = chunks().filter(|chunk| (frame.is_see_through && chunk.is_fabric) == faint);
            let items: Vec<Item> = own.map(|chunk| (chunk.batch.as_ref(), chunk.shows_edges(&frame.lens))).collect();
            if !items.is_empty() {
                draw(&mut pass, Variant { indexed: true, faint, ..backdrop }, &items);
            }
        }
        let loose = if restarts { self.loose.as_ref() } else { None };
        draw(&mut pass, backdrop, &[(loose, true), (edged.as_ref(), true), (bare.as_ref(), false)]);
        if restarts && frame.has_ground {
            draw(&mut pass, Variant { section: false, ..plain }, &[(self.ground.as_ref(), true)]);
        }
        drop(pass);
        let mut pass = targets.foreground_pass(&mut encoder);
        draw(&mut pass, plain, &[(self.foreground.as_ref(), true)]);
        if let Some(veils) = &self.veils {
            draw(&mut pass, Variant { veil: true, ..plain }, &[(Some(veils), true)]);
        }
        drop(pass);
        if let Some([depths, picture]) = targets.to_shade() {
            self.occlusion.take_if(|occlusion| occlusion.samples != targets.samples);
            self.occlusion.get_or_insert_with(|| Occlusion::new(&gpu.device, targets.samples)).shade(
                gpu,
                &mut encoder,
                depths,
                picture,
            );
        }
        gpu.queue.submit([encoder.finish()]);
        // Waiting gives the true cost of the frame, which the budget is steered by.
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();

        self.stats = DrawStats {
            time: started.elapsed(),
            draw_calls,
            triangles: chunks().map(|chunk| chunk.triangles).sum(),
            chunks: self.chunks.count(),
            chunks_left: self.chunks.waiting(),
            chunks_drawn: self.stats.chunks_drawn + chunks().count(),
        };
        if restarts {
            self.budget.learn(self.stats.triangles, self.stats.time);
        }
    }
}
