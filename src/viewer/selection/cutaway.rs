//! The ways of seeing into the building.

use crate::geometry::{Aabb, Obb, Quat, Vec3};
use crate::model::{Building, Role};
use crate::review::key_plan::{ON_FLOOR, heights_of};
use crate::viewer::camera::Camera;
use bevy::ecs::prelude::*;

/// A section box is never squeezed thinner than this.
const THINNEST_SECTION: f64 = 0.05;
/// A plan leaves out what is lower than this above its floor. With no services, it is cut this much higher again.
const PLAN_FOOT: f64 = 0.3;
const BARE_PLAN_DEPTH: f64 = 0.9;
/// A plan is cut just above this share of its storey's level straights.
const SHARE_UNDER_CUT: f64 = 0.98;
const ABOVE_SERVICES: f64 = 0.01;
/// A straight whose axis rises by less than this is level.
const LEVEL: f64 = 0.2;

#[derive(Resource, Default)]
pub struct Cutaway {
    /// All but the selection, its clash and what stands round that is drawn faintly.
    pub ghosts: bool,
    /// The fabric is drawn solid, and not see-through.
    pub is_solid: bool,
    /// It stands upright, and may be turned about Z.
    pub section: Option<Obb>,
    /// While there is one, the section box is its slice of the building.
    pub plan: Option<StoreyPlan>,
}

#[derive(Clone, Copy)]
pub struct StoreyPlan {
    /// An index into the building's distinct floors.
    pub storey: usize,
    /// The camera to go back to.
    pub before: Camera,
    /// It is an issue's own view, and ends when that issue is left.
    pub is_passing: bool,
}

impl Cutaway {
    /// Whether what is shown can be the view of one issue. A plan that was opened for something else cannot.
    pub fn is_own_view(&self) -> bool {
        self.plan.is_none_or(|plan| plan.is_passing)
    }

    pub fn is_see_through(&self) -> bool {
        !self.is_solid && !self.ghosts && self.plan.is_none()
    }

    /// The section box that the user can shape.
    pub fn section_box(&self) -> Option<Obb> {
        if self.plan.is_none() { self.section } else { None }
    }

    /// Ends the plan, and takes the section box off.
    pub(super) fn reset(&mut self, ghosts: bool, section: Option<Obb>) {
        *self = Self { ghosts, section, plan: None, is_solid: self.is_solid };
    }

    /// Moves one side of the section box until it passes through `to`.
    pub(super) fn move_side(&mut self, axis: usize, is_upper: bool, to: Vec3) {
        let Some(section) = &mut self.section else { return };
        let outward = section.axis(axis) * if is_upper { 1.0 } else { -1.0 };
        let size = ((to - section.center).dot(outward) + section.half[axis]).max(THINNEST_SECTION);
        section.center += outward * (size / 2.0 - section.half[axis]);
        section.half[axis] = size / 2.0;
    }

    /// Turns the section box so that its X axis has this heading, in radians.
    pub(super) fn turn_to(&mut self, heading: f64) {
        self.section =
            self.section.map(|section| Obb::new(section.center, section.half, Quat::from_rotation_z(heading)));
    }
}

/// The heading of a box's longest level axis, within 45° of the world's X axis.
pub(super) fn heading_of(obb: &Obb) -> f64 {
    let longest = obb.reach_in_plan();
    let quarter = std::f64::consts::FRAC_PI_2;
    longest.to_angle() - (longest.to_angle() / quarter).round() * quarter
}

/// The slice of the building that a storey's plan shows. It is cut at the top of the services.
pub(super) fn plan_slice(building: &Building, storey: usize) -> Option<Aabb> {
    let [floor, next] = heights_of(building, storey)?;
    let level = building.loaded().iter().filter(|element| {
        element.role == Role::Straight && element.spine.is_some_and(|spine| spine.axis().z.abs() < LEVEL)
    });
    let mut tops: Vec<f64> = level
        .map(|element| element.solid.obb.aabb())
        .filter(|own| (floor..next).contains(&own.center().z))
        .map(|own| own.max.z)
        .collect();
    tops.sort_by(f64::total_cmp);
    let foot = floor + PLAN_FOOT;
    let of_services = tops.get((tops.len() as f64 * SHARE_UNDER_CUT) as usize).map_or(foot, |top| top + ABOVE_SERVICES);
    let bottom = tops.first().map_or(foot, |&lowest| foot.min(lowest - PLAN_FOOT));
    let Aabb { min, max } = building.bounds().grown(ON_FLOOR);
    Some(Aabb { min: min.with_z(bottom), max: max.with_z(of_services.max(foot + BARE_PLAN_DEPTH)) })
}
