//! One picture to draw.

use crate::geometry::{Aabb, Obb, Vec3};
use crate::model::{Edit, ElementId};
use crate::scene::Layout;
use crate::viewer::camera::Lens;
use crate::viewer::paint::Paint;
use crate::viewer::theme::Palette;
use bevy_egui::egui::Color32;

/// Ghosts fade out over this many times the distance to the camera, and over at least this many metres.
const FADE_SHARE: f64 = 1.8;
const SHORTEST_FADE: f64 = 7.0;

pub struct Frame<'a> {
    pub layout: &'a Layout,
    pub paint: &'a Paint,
    pub lens: Lens,
    pub size: [u32; 2],
    pub section: Option<Obb>,
    pub is_ghosted: bool,
    /// The fabric is drawn faintly, behind all else. Never while the rest is ghosted.
    pub is_see_through: bool,
    /// A plan has the building's own grid instead.
    pub has_ground: bool,
    pub colours: &'static Palette,
    pub smooth: bool,
}

/// The ball within which ghosts show.
#[derive(Clone, Copy)]
pub struct Fade {
    pub center: Vec3,
    pub radius: f64,
}

impl Frame<'_> {
    pub fn fade(&self) -> Option<Fade> {
        let camera = self.lens.camera;
        let radius = (camera.distance * FADE_SHARE).max(SHORTEST_FADE);
        self.is_ghosted.then_some(Fade { center: camera.target, radius })
    }

    /// The section box, if its cuts are filled in the backdrop. Ghosts have no caps.
    pub fn capping_section(&self) -> Option<Obb> {
        if self.is_ghosted { None } else { self.section }
    }

    /// `None` for what is left out, or is only drawn faintly with its chunk.
    pub fn backdrop_colour(&self, id: ElementId) -> Option<Color32> {
        let is_faint = self.is_see_through
            && self.layout.building.element(id).trade.is_fabric()
            && !self.layout.building.is_added(id)
            && self.layout.edit(id) == Edit::NONE;
        if is_faint { None } else { self.paint.backdrop[id.index()] }
    }

    /// Whether anything in `bounds` can show in the backdrop.
    pub fn shows(&self, bounds: &Aabb) -> bool {
        let is_within = |fade: Fade| fade.center.clamp(bounds.min, bounds.max).distance(fade.center) < fade.radius;
        self.lens.sees(bounds.center(), bounds.size().length() / 2.0)
            && self.section.is_none_or(|section| section.aabb().overlaps(bounds))
            && self.fade().is_none_or(is_within)
    }
}
