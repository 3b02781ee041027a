//! A fix that is not made yet, from the side and in plan: the whole of what it changes, before and after together.

use super::paper::Ink;
use super::sketch::Sketch;
use crate::geometry::{Obb, Solid, Vec3, across, silhouette};
use crate::model::length::Units;
use crate::model::naming::height_words;
use crate::model::{Construct, Edit, ElementId, Role};
use crate::resolve::Plan;
use crate::resolve::fixes::{Fix, FixKind};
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
    /// Points round where it leaves and where it arrives. A straight that only gets longer or shorter counts with the ends that move.
    left: Vec<Vec3>,
    reached: Vec<Vec3>,
    /// From end to end, each straight that is cut or leaves its line.
    spans: Vec<Vec3>,
}

/// From the side, and in plan. `plan` is the fix's own, with the ids of `layout`.
pub fn views_of(layout: &Layout, fix: &Fix, plan: &Plan, obstacles: &[ElementId], units: Units) -> [Sketch; 2] {
    let scene = Scene::new(layout, fix, plan, obstacles);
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

impl<'a> Scene<'a> {
    fn new(layout: &'a Layout, fix: &'a Fix, plan: &'a Plan, obstacles: &'a [ElementId]) -> Self {
        let is_bare = |id: ElementId| layout.building.element(id).host.is_none();
        let present = plan.touched().filter(|&id| is_bare(id) && layout.is_present(id));
        let mut scene = Self {
            layout,
            plan,
            fix,
            obstacles,
            before: present.map(|id| layout.solid(id).clone()).collect(),
            moved: Vec::new(),
            left: Vec::new(),
            reached: Vec::new(),
            spans: Vec::new(),
        };
        for (id, edit) in plan.edits.iter().filter(|(id, _)| is_bare(*id)) {
            scene.add_moved(*id, edit);
        }
        for new in plan.refit.parts.iter().filter(|new| new.is_shifted()) {
            scene.reached.extend(new.solid.vertices());
            scene.left.extend(new.solid.vertices().map(|corner| corner - new.shift));
        }
        for &id in plan.refit.removed.iter().filter(|&&id| is_bare(id)) {
            match straight_ends(layout, id, &layout.edit(id)) {
                Some([from, to]) => scene.spans.push(to - from),
                None => scene.left.extend(layout.solid(id).vertices()),
            }
        }
        // A fix that only takes an offset out reaches nowhere new.
        if scene.reached.is_empty() {
            scene.reached = scene.left.clone();
        }
        scene
    }

    fn add_moved(&mut self, id: ElementId, edit: &Edit) {
        let layout = self.layout;
        let solid = layout.solid_under(id, edit);
        let ends = straight_ends(layout, id, &layout.edit(id)).zip(straight_ends(layout, id, edit));
        match ends {
            Some((old, new)) if stays_on_line(old, new) => {
                let axis = (old[1] - old[0]).normalize_or_zero();
                let section =
                    solid.obb.corners().map(|corner| (corner - solid.obb.center).reject_from_normalized(axis));
                for (from, to) in old.into_iter().zip(new).filter(|(from, to)| from.distance(*to) > STILL) {
                    self.left.extend(section.map(|corner| from + corner));
                    self.reached.extend(section.map(|corner| to + corner));
                }
            }
            _ => {
                self.left.extend(layout.solid(id).vertices());
                self.reached.extend(solid.vertices());
                self.spans.extend(ends.map(|([from, to], _)| to - from));
            }
        }
        self.moved.push(solid);
    }

    /// In plan, that of the longest straight that changes, or else of what is turned. It points towards +X rather than away.
    /// A riser that steps aside has none, and is best seen across its step.
    fn main_direction(&self) -> Option<Vec3> {
        let height = self.spans.iter().map(|span| span.z.abs()).fold(0.0, f64::max);
        let least = if self.plan.by.truncate().length() > STILL { height.max(BEYOND.y) } else { BEYOND.y };
        let spans = self.spans.iter().map(|span| span.with_z(0.0)).filter(|span| span.length() > least);
        let longest = spans.max_by(|a, b| a.length().total_cmp(&b.length()));
        let way = longest.or_else(|| self.side_before_turn())?.try_normalize()?;
        Some(if way.x + way.y / 2.0 < 0.0 { -way } else { way })
    }

    /// The long side of what is turned.
    fn side_before_turn(&self) -> Option<Vec3> {
        let obb = self.layout.solid(self.fix.element).obb;
        (self.fix.kind == FixKind::Turn).then(|| obb.axis(obb.half.max_position()).with_z(0.0))
    }

    /// What comes to stand somewhere new.
    fn arrivals(&self) -> impl Iterator<Item = &Solid> {
        let made = self.plan.refit.parts.iter().filter(|new| new.is_shifted());
        made.map(|new| &new.solid).chain(&self.moved)
    }

    fn view(&self, along: Vec3, up: Vec3, units: Units) -> Sketch {
        let center = self.layout.solid(self.fix.element).obb.center;
        let mut sketch = Sketch::new(center, along, up);
        let arrived = sketch.window_round(self.reached.iter().copied());
        let swept = sketch.window_round(self.left.iter().chain(&self.reached).copied());
        let window = Obb { half: swept.half + BEYOND, ..swept };
        sketch.crop(&window);
        self.add_surroundings(&mut sketch, &window);
        for solid in &self.before {
            sketch.add_outline(Ink::Before, solid);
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
            // With no level run to give a length of, it is the shift that matters.
            let is_sideways = self.main_direction().is_none() && self.plan.by.dot(along).abs() > STILL;
            let ends = if is_sideways { [arrived.center - self.plan.by, arrived.center] } else { ends_of(&arrived) };
            sketch.measure_stretch(ends, format!("Lowest at {lowest}"), units);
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

fn straight_ends(layout: &Layout, id: ElementId, edit: &Edit) -> Option<[Vec3; 2]> {
    let element = layout.building.element(id);
    if element.role == Role::Straight { edit.spine(element).map(|spine| spine.ends) } else { None }
}

fn stays_on_line(old: [Vec3; 2], new: [Vec3; 2]) -> bool {
    let axis = (old[1] - old[0]).normalize_or_zero();
    new.iter().all(|end| (end - old[0]).reject_from_normalized(axis).length() <= STILL)
}

fn ends_of(window: &Obb) -> [Vec3; 2] {
    [-1.0, 1.0].map(|side| window.world_point(Vec3::X * side * window.half.x))
}
