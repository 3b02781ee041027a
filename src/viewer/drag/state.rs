//! A drag in progress: from the pointer to a plan.

use super::drawing::{Drawing, Spot};
use super::rerouter::Rerouter;
use crate::geometry::{Quat, Vec3};
use crate::model::ElementId;
use crate::resolve::editing::Stretch;
use crate::resolve::slide::{self, Contact};
use crate::resolve::{LooseEnds, Mode, Plan, free_axes};
use crate::scene::Layout;
use crate::viewer::camera::Lens;
use crate::viewer::edit::{ActiveSegment, ToolOptions, Unfinished, resized};
use bevy::ecs::prelude::*;
use bevy_egui::egui::Pos2;

/// With snapping on, turns go in steps of this many degrees.
const ANGLE_SNAP: f64 = 5.0;
/// A plane is too near to edge on to drag in when its normal has less than this along the line of sight.
pub(super) const LEAST_FACING: f64 = 0.3;

/// How the pointer's movement is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Axis(Vec3),
    /// Two directions that span the plane.
    Plane([Vec3; 2]),
    Turn(Vec3),
    /// A face of a typed-in box. `side` is 1 or −1.
    Face {
        axis: usize,
        side: f64,
    },
    /// Pulls the active segment, or the middle of a flexible duct, along this direction.
    Pull(Vec3),
    /// A leg or a corner of the centreline. It goes along whichever of the two directions the pointer has gone further.
    Part(ElementId, [Vec3; 2]),
    /// The same for a leg from one point on, which gets new corners there.
    Step(Stretch, [Vec3; 2]),
    /// A new route is being drawn.
    Draw,
    /// One end of the active segment.
    End(usize),
    /// A face of the active segment: 0 for its width or 1 for its height, and 1 or −1 for which of the two.
    Section {
        size: usize,
        side: f64,
    },
    /// The "where it fits" map gives the offsets.
    Map,
}

impl Grip {
    /// The plane for a free drag: across a straight if that can be seen, or else whichever of the
    /// planes of `axes` faces the camera most.
    pub(super) fn free(layout: &Layout, id: ElementId, [x, y, z]: [Vec3; 3], forward: Vec3) -> Self {
        let facing = |[u, v]: &[Vec3; 2]| u.cross(*v).dot(forward).abs();
        let across = free_axes(layout, id).try_into().ok().filter(|plane| facing(plane) > LEAST_FACING);
        let most_facing = [[x, y], [x, z], [y, z]].into_iter().max_by(|a, b| facing(a).total_cmp(&facing(b)));
        Self::Plane(across.or(most_facing).unwrap_or([x, y]))
    }
}

/// How far a drag has gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Offset(Vec3),
    Degrees(f64),
    /// How far a face has moved outward, or an end along its straight, in metres.
    Growth(f64),
    Spot(Spot),
}

/// It exists only during a drag.
#[derive(Resource)]
pub struct Drag {
    pub grip: Grip,
    /// For a move begun with G, the distance typed so far.
    pub typed: Option<String>,
    /// What the pointer or the keys ask for; `None` until they have asked.
    pub wanted: Option<Reach>,
    pub plan: Plan,
    pub loose_ends: LooseEnds,
    pub contact: Option<Contact>,
    /// The active segment as the drag has left it so far.
    pub active_segment: Option<ActiveSegment>,
    /// A connected move goes on past its limits, with offsets.
    pub goes_on: bool,
    /// An offset would get this move past its limit.
    pub could_go_on: bool,
    /// A drawing gives its offsets, and the pointer in the view means nothing.
    pub is_steered: bool,
    pub drawing: Option<Drawing>,
    /// That of the section pane, while the pointer is read in that.
    pub(super) lens: Option<Lens>,
    rerouter: Rerouter,
    /// What `plan` was made for.
    planned: Option<Reach>,
    /// Where everything stood at the start.
    start: Layout,
    /// Never empty.
    pub(super) elements: Vec<ElementId>,
    /// The point that was taken hold of.
    anchor: Vec3,
    /// Where the pointer was at the start; `None` until it is known.
    origin: Option<Pos2>,
    pointer: Option<Pos2>,
    mode: Mode,
    slides: bool,
    /// Offsets are multiples of this; zero for none.
    snap: f64,
}

fn snapped(value: f64, step: f64) -> f64 {
    if step > 0.0 { (value / step).round() * step } else { value }
}

impl Drag {
    pub(super) fn new(
        start: Layout,
        elements: Vec<ElementId>,
        grip: Grip,
        tools: &ToolOptions,
        snap: f64,
        active_segment: Option<ActiveSegment>,
    ) -> Self {
        Self {
            active_segment,
            goes_on: false,
            could_go_on: false,
            is_steered: false,
            drawing: None,
            lens: None,
            rerouter: Rerouter::new(&start, tools, active_segment),
            grip,
            typed: None,
            wanted: None,
            plan: Plan::default(),
            loose_ends: LooseEnds::default(),
            contact: None,
            planned: None,
            anchor: start.bounds_of(elements.iter().copied()).center(),
            origin: None,
            pointer: None,
            start,
            elements,
            mode: tools.mode(),
            slides: tools.slides,
            snap,
        }
    }

    /// The same drag, begun by a press at `origin` on the point `anchor`.
    pub(super) fn held_at(self, anchor: Vec3, origin: Pos2) -> Self {
        Self { anchor, origin: Some(origin), ..self }
    }

    /// Whether it was begun with G, and so goes on with no button down.
    pub fn is_grab(&self) -> bool {
        self.typed.is_some()
    }

    pub fn is_read_in_pane(&self) -> bool {
        self.lens.is_some()
    }

    pub(super) fn label(&self) -> &'static str {
        match self.grip {
            Grip::Turn(_) => "Rotate",
            Grip::Face { .. } | Grip::Section { .. } => "Resize",
            Grip::Pull(_) | Grip::End(_) => "Offset",
            Grip::Part(..) | Grip::Step(..) | Grip::Draw => "Reroute",
            Grip::Axis(_) | Grip::Plane(_) | Grip::Map => "Move",
        }
    }

    pub(super) fn follow_pointer(&mut self, lens: &Lens, pointer: Pos2) {
        self.origin.get_or_insert(pointer);
        self.pointer = Some(pointer);
        self.follow_last_pointer(lens);
    }

    /// Reads the pointer with the present grip. A typed distance overrides it.
    pub(super) fn follow_last_pointer(&mut self, lens: &Lens) {
        if let (Some(origin), Some(pointer)) = (self.origin, self.pointer)
            && !self.is_steered
            && self.typed.as_ref().is_none_or(String::is_empty)
        {
            self.wanted = self.reach_between(self.lens.as_ref().unwrap_or(lens), origin, pointer).or(self.wanted);
        }
    }

    fn reach_between(&self, lens: &Lens, from: Pos2, to: Pos2) -> Option<Reach> {
        let along = |axis: Vec3| {
            let travel = lens.on_line(to, self.anchor, axis)? - lens.on_line(from, self.anchor, axis)?;
            Some(snapped(travel.dot(axis), self.snap))
        };
        let in_plane = |position: Pos2, normal: Vec3| Some(lens.on_plane(position, self.anchor, normal)? - self.anchor);
        Some(match self.grip {
            Grip::Axis(axis) | Grip::Pull(axis) => Reach::Offset(axis * along(axis)?),
            Grip::End(_) => Reach::Growth(along(self.active_segment?.stretch.axis())?),
            Grip::Section { size, side } => Reach::Growth(along(self.active_segment?.sides[size] * side)?),
            Grip::Face { axis, side } => {
                Reach::Growth(along(self.start.solid(self.elements[0]).obb.axis(axis) * side)?)
            }
            Grip::Plane([u, v]) => {
                let travel = in_plane(to, u.cross(v))? - in_plane(from, u.cross(v))?;
                Reach::Offset(u * snapped(travel.dot(u), self.snap) + v * snapped(travel.dot(v), self.snap))
            }
            Grip::Turn(axis) => {
                let [from, to] = [in_plane(from, axis)?, in_plane(to, axis)?];
                let degrees = from.cross(to).dot(axis).atan2(from.dot(to)).to_degrees();
                Reach::Degrees(snapped(degrees, if self.snap > 0.0 { ANGLE_SNAP } else { 0.0 }))
            }
            Grip::Part(_, ways) | Grip::Step(_, ways) => {
                let parts = ways.into_iter().filter_map(|way| Some((way, along(way)?)));
                // The one that takes its handle nearer to the pointer.
                let miss = |&(way, length): &(Vec3, f64)| {
                    (lens.project(self.anchor + way * length) - lens.project(self.anchor) - (to - from)).length()
                };
                let (way, length) = parts.min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
                Reach::Offset(way * length)
            }
            Grip::Draw => Reach::Spot(self.drawing.as_ref()?.spot(lens, to)?),
            Grip::Map => return None,
        })
    }

    /// Brings the plan up to what is wanted. Returns whether it had to.
    pub(super) fn replan(&mut self) -> bool {
        let Some(wanted) = self.wanted else { return false };
        if self.wanted == self.planned {
            return false;
        }
        self.planned = Some(wanted);
        self.contact = None;
        let layout = &self.start;
        let elements = &self.elements;
        let plan = match (wanted, self.grip) {
            (Reach::Offset(by), Grip::Pull(_)) => self.rerouter.pull(layout, elements, by),
            (Reach::Growth(by), Grip::End(end)) => {
                self.active_segment =
                    self.rerouter.active_segment.map(|active_segment| active_segment.with_end_moved(end, by));
                self.rerouter.with_ends_of(layout, elements, self.active_segment)
            }
            (Reach::Growth(growth), Grip::Section { size, side }) => self.rerouter.resize(layout, size, side, growth),
            (Reach::Offset(by), Grip::Part(element, _)) => self.rerouter.carry(layout, &[element], by),
            (Reach::Offset(by), Grip::Step(stretch, _)) => self.rerouter.step(layout, &stretch, by),
            (Reach::Spot(spot), _) => self
                .drawing
                .as_mut()
                .map(|drawing| drawing.plan(layout, spot, self.rerouter.may_move))
                .unwrap_or_default(),
            (Reach::Offset(by), _) if self.goes_on => self.rerouter.carry(layout, elements, by),
            (Reach::Degrees(degrees), Grip::Turn(axis)) => {
                Plan::turn(layout, elements, Quat::from_axis_angle(axis, degrees.to_radians()), self.anchor)
            }
            (Reach::Growth(growth), Grip::Face { axis, side }) => {
                let size = layout.solid(elements[0]).obb.half[axis] * 2.0 + growth;
                Plan { edits: vec![(elements[0], resized(layout, elements[0], axis, size, side))], ..Plan::default() }
            }
            (Reach::Offset(by), Grip::Axis(axis)) if self.slides => self.slide(by, |normal| normal.project_onto(axis)),
            (Reach::Offset(by), Grip::Plane([u, v])) if self.slides => {
                self.slide(by, |normal| normal.reject_from(u.cross(v)))
            }
            (Reach::Offset(by), Grip::Axis(axis)) => Plan::nearest(layout, elements, by, self.mode, &[axis], self.snap),
            (Reach::Offset(by), Grip::Plane(axes)) => Plan::nearest(layout, elements, by, self.mode, &axes, self.snap),
            (Reach::Offset(by), Grip::Map) => Plan::furthest(layout, elements, by, self.mode),
            _ => Plan::default(),
        };
        // An offset that no longer fits stays as it last did.
        let is_refused = plan.changes_nothing()
            && plan.limit.is_some()
            && (self.goes_on || self.reroutes())
            && self.drawing.is_none();
        self.plan = if is_refused { Plan { limit: plan.limit, ..std::mem::take(&mut self.plan) } } else { plan };
        self.loose_ends = LooseEnds::of(&self.start, &self.plan);
        self.could_go_on = !self.goes_on && self.unfinished(&self.start, Vec3::ZERO).is_some();
        true
    }

    pub fn reroutes(&self) -> bool {
        !matches!(self.grip, Grip::Axis(_) | Grip::Plane(_) | Grip::Turn(_) | Grip::Face { .. } | Grip::Map)
    }

    /// The offer to finish the move with an offset, in a layout where it has gone as far as `done`.
    pub(super) fn unfinished(&self, layout: &Layout, done: Vec3) -> Option<Unfinished> {
        let Some(Reach::Offset(by)) = self.wanted else { return None };
        if self.reroutes() {
            return None;
        }
        Unfinished::of(layout, &self.elements, self.plan.limit, by - done, self.rerouter.may_move)
    }

    /// Takes a click of a route that is being drawn. Returns whether that has finished it.
    pub(super) fn click(&mut self) -> bool {
        self.replan();
        let (Some(drawing), Some(Reach::Spot(spot))) = (&mut self.drawing, self.wanted) else { return false };
        drawing.click(spot) && !self.plan.changes_nothing()
    }

    /// Takes back the last corner that was drawn, or the last letter that was typed.
    pub(super) fn take_back(&mut self) {
        self.planned = None;
        match (&mut self.drawing, &mut self.typed) {
            (Some(drawing), _) => drawing.take_back(),
            (None, Some(typed)) => _ = typed.pop(),
            (None, None) => {}
        }
    }

    /// What it moves or has taken hold of.
    pub(super) fn moving(&self) -> impl Iterator<Item = ElementId> + '_ {
        self.plan.touched().chain(self.elements.iter().copied())
    }

    pub(super) fn go_on(&mut self) {
        self.goes_on = true;
        self.planned = None;
    }

    fn slide(&mut self, to: Vec3, confine: impl Fn(Vec3) -> Vec3) -> Plan {
        let (plan, contact) = slide::slide(&self.start, &self.elements, self.mode, [self.plan.by, to], confine);
        self.contact = contact;
        plan
    }
}
