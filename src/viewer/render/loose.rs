//! The batches that are in no chunk, and are built where the elements now stand.

use super::batch::{Batch, Builder, EdgeCache, lit};
use super::caps;
use super::frame::Frame;
use crate::geometry::{Aabb, Obb, Vec3};
use crate::model::ElementId;
use bevy_egui::egui::Color32;

/// With more elements than this on the sides of a section box, only the largest are capped.
const MOST_CAPS: usize = 4000;

pub struct Loose<'a> {
    pub origin: Vec3,
    pub device: &'a wgpu::Device,
    pub edges: &'a mut EdgeCache,
}

impl Loose<'_> {
    /// The elements of the backdrop that are edited or added, and the caps of all that the section box cuts.
    pub fn edited_and_caps(&mut self, frame: &Frame) -> Option<Batch> {
        let layout = frame.layout;
        let coloured = |id: ElementId| Some((id, frame.backdrop_colour(id)?));
        let mut builder = Builder::new(self.origin);
        for (id, colour) in layout.edits().filter_map(|(id, _)| coloured(id)) {
            builder.solid(layout.solid(id), lit(colour), self.edges);
        }
        if let Some(section) = frame.capping_section() {
            let straddles = |bounds: &Aabb| {
                bounds.overlaps(&section.aabb())
                    && !Obb::aligned(*bounds).corners().iter().all(|&corner| section.contains(corner))
            };
            let mut cut: Vec<(ElementId, Color32)> =
                layout.search(straddles).into_iter().filter_map(coloured).collect();
            let size = |id: ElementId| layout.solid(id).obb.half.length();
            cut.sort_by(|a, b| size(b.0).total_cmp(&size(a.0)));
            for (id, colour) in cut.into_iter().take(MOST_CAPS) {
                caps::add(&mut builder, layout.solid(id), &section, colour);
            }
        }
        builder.upload(self.device)
    }

    /// Some elements, with their caps if there is a `section`.
    pub fn elements(
        &mut self,
        frame: &Frame,
        elements: &[(ElementId, Color32)],
        section: Option<Obb>,
    ) -> Option<Batch> {
        let mut builder = Builder::new(self.origin);
        for &(id, colour) in elements {
            let solid = frame.layout.solid(id);
            builder.solid(solid, lit(colour), self.edges);
            if let Some(section) = &section {
                caps::add(&mut builder, solid, section, colour);
            }
        }
        builder.upload(self.device)
    }
}
