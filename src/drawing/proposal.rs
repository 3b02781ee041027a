//! A fix that is not made yet, from the side and in plan: the whole of what it changes, before and after together.

use super::paper::Ink;
use super::sketch::Sketch;
use crate::geometry::{Obb, Solid, Vec3, across, silhouette};
use crate::model::length::Units;
use crate::model::naming::height_words;
use crate::model::{Construct, ElementId, Role};
use crate::resolve::Plan;
use crate::resolve::fixes::Fix;
use crate::scene::Layout;

/// This much is shown round what changes: along it, and up or to the side.
const BEYOND: Vec3 = Vec3::new(0.5, 0.35, 0.0);
/// A shift smaller than this gets no dimension.
const STILL: f64 = 0.001;

/// What a plan changes, without its insulation.
struct Scene<'a> {
    layout: &'a Layout,
    plan: &'a Plan,
    fix: &'a Fix,
    obstacles: &'a [ElementId],
    before: Vec<Solid>,
    moved: Vec<Solid>,
}

/// From the side, and in plan. `plan` is the fix's own, with the ids of `layout`.
pub fn views_of(layout: &Layout, fix: &Fix, plan: &Plan, obstacles: &[ElementId], units: Units) -> [Sketch; 2] {
    let is_bare = |id: ElementId| layout.building.element(id).host.is_none();
    let before = plan.touched().filter(|&id| is_bare(id) && layout.is_present(id)).map(|id| layout.solid(id).clone());
    let moved = plan.edits.iter().filter(|(id, _)| is_bare(*id)).map(|(id, edit)| layout.solid_under(*id, edit));
    let scene = Scene { layout, plan, fix, obstacles, before: before.collect(), moved: moved.collect() };
    let aside = plan.by.with_z(0.0);
    let along = scene.main_direction().unwrap_or(aside.normalize_or(Vec3::X));
    // The plan has the run across the sheet, and so its shift up the sheet.
    let up_the_plan = if aside.reject_from_normalized(along).length() > STILL || aside.length() <= STILL {
        across(along)[0]
    } else {
        along
    };
    [scene.view(along, Vec3::Z, units), scene.view(up_the_plan.cross(Vec3::Z), up_the_plan, units)]
}

/// The one of the two that shows which way it goes.
pub fn sketch_of_fix(layout: &Layout, fix: &Fix, units: Units) -> Sketch {
    let obstacles = Vec::from_iter(fix.cleared.iter().flatten().copied());
    let [side, plan] = views_of(layout, fix, &fix.plan, &obstacles, units);
    if fix.plan.by.z.abs() >= fix.plan.by.truncate().length() { side } else { plan }
}

impl Scene<'_> {
    /// In plan, that of the longest straight that changes. It points towards +X rather than away.
    fn main_direction(&self) -> Option<Vec3> {
        let building = &self.layout.building;
        let straights = self.plan.touched().filter(|&id| building.element(id).role == Role::Straight);
        let spans = straights.filter_map(|id| self.layout.edit(id).spine(building.element(id)));
        let spans =
            spans.map(|spine| (spine.ends[1] - spine.ends[0]).with_z(0.0)).filter(|span| span.length() > BEYOND.y);
        let way = spans.max_by(|a, b| a.length().total_cmp(&b.length()))?.normalize();
        Some(if way.x + way.y / 2.0 < 0.0 { -way } else { way })
    }

    /// What comes to stand somewhere new.
    fn arrivals(&self) -> impl Iterator<Item = &Solid> {
        let made = self.plan.refit.parts.iter().filter(|new| new.is_shifted());
        made.map(|new| &new.solid).chain(&self.moved)
    }

    fn view(&self, along: Vec3, up: Vec3, units: Units) -> Sketch {
        let center = self.layout.solid(self.fix.element).obb.center;
        let mut sketch = Sketch::new(center, along, up);
        let arrived = sketch.window_round(self.arrivals().flat_map(Solid::vertices));
        let swept = sketch.window_round([arrived, arrived.moved(-self.plan.by)].iter().flat_map(Obb::corners));
        let window = Obb { half: swept.half + BEYOND, ..swept };
        sketch.crop(ends_of(&swept.grown(BEYOND.x / 2.0)));
        self.add_surroundings(&mut sketch, &window);
        for solid in &self.before {
            sketch.add_within(Ink::Before, solid, &window.grown(STILL));
        }
        for solid in &self.moved {
            sketch.add_outline(Ink::After, solid);
        }
        for new in self.plan.refit.parts.iter().filter(|new| new.host.is_none()) {
            if new.is_shifted() {
                sketch.add_part(&new.part)
            } else {
                sketch.add_within(Ink::After, &new.solid, &window)
            }
        }
        if self.plan.by.dot(up).abs() > STILL {
            sketch.measure_rise([center, center + self.plan.by], units);
        }
        if !sketch.is_plan() {
            let lowest = height_words(self.fix.underside, self.layout.building.floor(self.fix.element), units);
            sketch.measure_stretch(ends_of(&arrived), format!("Lowest at {lowest}"), units);
        }
        sketch
    }

    /// Only what is in line with something that changes is drawn, so that nothing seems to be hit that is not.
    fn add_surroundings(&self, sketch: &mut Sketch, window: &Obb) {
        let layout = self.layout;
        let mut near = layout.near(&window.aabb());
        near.retain(|&id| self.plan.touched().all(|own| own != id));
        near.sort_by_key(|id| self.obstacles.contains(&layout.building.origin(*id)));
        for id in near {
            let is_obstacle = self.obstacles.contains(&layout.building.origin(id));
            let ink = if is_obstacle { Ink::Obstacle } else { Ink::Neighbour };
            let construct = layout.building.element(id).construct;
            if sketch.is_plan() {
                if !construct.is_flat_host() || construct == Construct::Wall {
                    sketch.add_within(ink, layout.solid(id), window);
                }
            } else if let Some(slice) = self.slice_at(sketch, id, window) {
                sketch.add_within(ink, layout.solid(id), &slice);
            }
        }
    }

    /// The part of the window that is as deep as the first changed piece which an element lies over, under or in.
    fn slice_at(&self, sketch: &Sketch, id: ElementId, window: &Obb) -> Option<Obb> {
        let solid = self.layout.solid(id);
        self.before.iter().chain(self.arrivals()).find_map(|own| {
            let own = sketch.window_round(own.obb.corners().into_iter());
            let center = window.world_point(window.local_point(own.center).with_y(0.0));
            let over_it = Obb { center, half: own.half.with_y(window.half.y) - Vec3::Z * STILL, ..own };
            silhouette(solid, &over_it)?;
            let depth = window.local_point(own.center).z;
            Some(Obb {
                center: window.world_point(Vec3::Z * depth),
                half: window.half.with_z(over_it.half.z),
                ..*window
            })
        })
    }
}

fn ends_of(window: &Obb) -> [Vec3; 2] {
    [-1.0, 1.0].map(|side| window.world_point(Vec3::X * side * window.half.x))
}
