//! A move in progress. It is planned afresh from where it began at each step, so it can be cancelled
//! exactly, and it ends as one undo step.

use super::{Session, resized};
use crate::geometry::{Quat, Vec3};
use crate::model::{ElementId, Pair, length};
use crate::resolve::Plan;
use crate::resolve::slide::{self, Contact};
use crate::resolve::suggest::free_axes;
use crate::scene::Layout;
use crate::viewer::camera::Lens;
use crate::viewer::settings::Settings;
use bevy_egui::egui::{self, Key, Pos2};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::sync::Arc;

const ANGLE_SNAP: f64 = 5.0;

/// How the pointer's movement is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Axis(Vec3),
    /// Two directions that span the plane.
    Plane([Vec3; 2]),
    Turn(Vec3),
    /// A face of a typed-in box: its axis, and 1 or −1.
    Face(usize, f64),
    /// The "where it fits" map gives the offsets.
    Map,
}

pub struct Drag {
    /// Where everything stood at the start.
    pub layout: Arc<Layout>,
    pub grip: Grip,
    /// The point that was taken hold of.
    pub anchor: Vec3,
    /// Where the pointer was at the start; `None` until it is known.
    pub origin: Option<Pos2>,
    /// For a move begun with G, the distance typed so far.
    pub typed: Option<String>,
    pub plan: Plan,
    pub angle: f64,
    pub contact: Option<Contact>,
    /// Everything that has moved at any time in this drag, and the clashes that it had before.
    pub touched: FxHashSet<ElementId>,
    before: FxHashSet<Pair>,
    wanted: Option<(Vec3, f64)>,
    /// A move that is cut short ends on a multiple of this.
    snap: f64,
}

/// What a drag has done to the clashes of what it moves.
#[derive(Default)]
pub struct Balance {
    pub fixed: usize,
    pub new: Vec<Pair>,
    pub remaining: usize,
}

impl std::fmt::Display for Balance {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} fixed, {} new, {} remaining", self.fixed, self.new.len(), self.remaining)
    }
}

fn snapped(value: f64, step: f64) -> f64 {
    if step > 0.0 { (value / step).round() * step } else { value }
}

impl Session {
    pub fn begin_drag(&mut self, grip: Grip, anchor: Vec3, origin: Option<Pos2>) {
        // The clashes at the start are what the drag is measured against, so they must all be in.
        while self.workspace.scene.is_pending() {
            self.run_schedule();
        }
        let (touched, before, plan) = Default::default();
        self.drag = Some(Drag {
            layout: self.layout(),
            grip,
            anchor,
            origin,
            typed: None,
            plan,
            angle: 0.0,
            contact: None,
            touched,
            before,
            wanted: None,
            snap: 0.0,
        });
    }

    /// The plane for a free drag: across a straight if that can be seen, or else whichever of the
    /// handles' planes faces the camera most.
    pub fn free_grip(&mut self) -> Grip {
        let (forward, [x, y, z], layout) = (self.camera.forward(), self.handle_axes(), self.layout());
        let facing = |[u, v]: &[Vec3; 2]| u.cross(*v).dot(forward).abs();
        let across = self
            .selection
            .first()
            .and_then(|&id| free_axes(&layout, id).try_into().ok())
            .filter(|plane| facing(plane) > 0.3);
        Grip::Plane(
            across
                .or([[x, y], [x, z], [y, z]].into_iter().max_by(|a, b| facing(a).total_cmp(&facing(b))))
                .unwrap_or([x, y]),
        )
    }

    pub fn grab(&mut self) {
        let grip = self.free_grip();
        self.begin_drag(grip, self.bounds_of(self.selection.iter().copied()).center(), None);
        if let Some(drag) = &mut self.drag {
            drag.typed = Some(String::new());
        }
    }

    /// Follows the pointer.
    pub fn drag_to(&mut self, lens: &Lens, pointer: Pos2, settings: &Settings) {
        let Some(drag) = self.drag.as_mut().filter(|drag| drag.typed.as_ref().is_none_or(String::is_empty)) else {
            return;
        };
        let (ends, anchor) = ([*drag.origin.get_or_insert(pointer), pointer], drag.anchor);
        let along = |axis: Vec3| {
            Some(snapped(
                (lens.on_line(ends[1], anchor, axis)? - lens.on_line(ends[0], anchor, axis)?).dot(axis),
                settings.snap,
            ))
        };
        let in_plane = |normal: Vec3| {
            Some([lens.on_plane(ends[0], anchor, normal)? - anchor, lens.on_plane(ends[1], anchor, normal)? - anchor])
        };
        let wanted = match drag.grip {
            Grip::Axis(axis) => along(axis).map(|travel| (axis * travel, 0.0)),
            Grip::Face(axis, side) => {
                along(drag.layout.solid(self.selection[0]).obb.axis(axis) * side).map(|travel| (Vec3::ZERO, travel))
            }
            Grip::Plane([u, v]) => in_plane(u.cross(v)).map(|[from, to]| {
                ([u, v].iter().map(|&way| way * snapped((to - from).dot(way), settings.snap)).sum(), 0.0)
            }),
            Grip::Turn(axis) => in_plane(axis).map(|[from, to]| {
                (
                    Vec3::ZERO,
                    snapped(
                        from.cross(to).dot(axis).atan2(from.dot(to)).to_degrees(),
                        if settings.snap > 0.0 { ANGLE_SNAP } else { 0.0 },
                    ),
                )
            }),
            Grip::Map => None,
        };
        drag.snap = settings.snap;
        if let Some((by, amount)) = wanted {
            self.drag_by(by, amount);
        }
    }

    /// Takes the drag to the offset `by`; or, for a turn or a face, to `amount` degrees or metres.
    pub fn drag_by(&mut self, by: Vec3, amount: f64) {
        let mode = self.mode();
        let Some(drag) = self.drag.as_mut().filter(|drag| drag.wanted != Some((by, amount))) else { return };
        let (layout, selection, grip) = (&drag.layout, &self.selection, drag.grip);
        let confine = |normal: Vec3| match grip {
            Grip::Axis(axis) => normal.project_onto(axis),
            Grip::Plane([u, v]) => normal.reject_from(u.cross(v)),
            _ => normal,
        };
        (drag.wanted, drag.angle) = (Some((by, amount)), amount);
        (drag.plan, drag.contact) = match grip {
            Grip::Turn(axis) => {
                (Plan::turn(layout, selection, Quat::from_axis_angle(axis, amount.to_radians()), drag.anchor), None)
            }
            Grip::Face(axis, side) => {
                let edit =
                    resized(layout, selection[0], axis, layout.solid(selection[0]).obb.half[axis] * 2.0 + amount, side);
                (Plan { edits: vec![(selection[0], edit)], ..Plan::default() }, None)
            }
            Grip::Axis(_) | Grip::Plane(_) if self.slides => {
                slide::slide(layout, selection, mode, [drag.plan.by, by], confine)
            }
            Grip::Axis(axis) => (Plan::nearest(layout, selection, by, mode, &[axis], drag.snap), None),
            Grip::Plane(axes) => (Plan::nearest(layout, selection, by, mode, &axes, drag.snap), None),
            Grip::Map => (Plan::furthest(layout, selection, by, mode), None),
        };
        let scene = &mut self.workspace.scene;
        let joining: Vec<ElementId> =
            drag.plan.moved().chain(selection.iter().copied()).filter(|id| !drag.touched.contains(id)).collect();
        let untouched = |pair: &Pair| pair.iter().all(|id| !drag.touched.contains(id));
        drag.before
            .extend(joining.iter().flat_map(|&id| scene.clashes().of(id)).map(|(pair, _)| pair).filter(untouched));
        drag.touched.extend(joining);
        scene.request(drag.touched.iter().map(|&id| (id, layout.edit(id))).chain(drag.plan.edits.iter().copied()));
        self.epoch += 1;
        self.run_schedule();
    }

    pub fn balance(&self) -> Option<Balance> {
        let (drag, clashes) = (self.drag.as_ref()?, self.workspace.scene.clashes());
        let now: BTreeSet<Pair> = drag.touched.iter().flat_map(|&id| clashes.of(id)).map(|(pair, _)| pair).collect();
        let (old, new): (Vec<Pair>, Vec<Pair>) = now.into_iter().partition(|pair| drag.before.contains(pair));
        Some(Balance { fixed: drag.before.len() - old.len(), new, remaining: old.len() })
    }

    /// Puts everything back, and returns the drag that was under way.
    pub fn cancel_drag(&mut self) -> Option<Drag> {
        let drag = self.drag.take()?;
        self.workspace.scene.request(drag.touched.iter().map(|&id| (id, drag.layout.edit(id))));
        self.epoch += 1;
        Some(drag)
    }

    pub fn end_drag(&mut self) {
        let balance = self.balance().filter(|_| !self.workspace.scene.is_pending());
        if let Some(drag) = self.cancel_drag() {
            let label = match drag.grip {
                Grip::Turn(_) => "Rotate",
                Grip::Face(..) => "Resize",
                _ => "Move",
            };
            let tally =
                balance.filter(|balance| balance.fixed + balance.new.len() > 0).map(|balance| format!("{balance}."));
            self.carry_out(label, drag.plan);
            let sentences: Vec<String> = tally.into_iter().chain(self.message.take()).collect();
            self.message = Some(sentences.join(" "));
        }
    }

    /// Keys during a drag: Esc cancels, Enter ends it, X, Y and Z pick an axis, and a length gives the distance.
    pub fn drag_key(&mut self, event: &egui::Event, settings: &Settings) {
        let axes = self.handle_axes();
        let Some(drag) = &mut self.drag else { return };
        match event {
            egui::Event::Key { key: Key::Escape, pressed: true, .. } => return drop(self.cancel_drag()),
            egui::Event::Key { key: Key::Enter, pressed: true, .. } => return self.end_drag(),
            egui::Event::Key { key: Key::Backspace, pressed: true, .. } => _ = drag.typed.as_mut().map(String::pop),
            egui::Event::Text(text) => {
                match (["x", "y", "z"].iter().position(|name| text.eq_ignore_ascii_case(name)), &mut drag.typed) {
                    (Some(axis), _) if matches!(drag.grip, Grip::Axis(_) | Grip::Plane(_)) => {
                        drag.grip = Grip::Axis(axes[axis])
                    }
                    (None, Some(typed)) if !typed.is_empty() || !text.starts_with(char::is_alphabetic) => {
                        typed.push_str(text)
                    }
                    _ => return,
                }
            }
            _ => return,
        }
        if let (Grip::Axis(axis), Some(Ok(distance))) =
            (drag.grip, drag.typed.as_ref().map(|typed| length::parse(typed, Some(settings.units.bare()))))
        {
            self.drag_by(axis * distance, 0.0);
        }
    }
}
