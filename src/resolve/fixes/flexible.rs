//! Fixes for a flexible duct: bowing its middle, or else moving the run that it leaves from.

use super::effect::{Fix, FixKind};
use super::fix_request::Task;
use super::search::{Search, way_out};
use crate::geometry::{Vec3, across};
use crate::model::ElementId;
use crate::resolve::editing::bow;
use crate::resolve::router::{Demand, Extent, Router, free_axes, rounded_up};
use crate::resolve::{Cause, Limit, Plan};
use crate::scene::Layout;

/// The middle or an end is tried at these multiples of the duct's way out, since the clash is seldom just there.
const FACTORS: [f64; 6] = [1.0, 1.5, 2.25, 3.5, 5.0, 8.0];

fn deepest_way_out(layout: &Layout, tasks: &[Task]) -> Vec3 {
    let escapes = tasks.iter().filter_map(|&task| way_out(layout, task));
    escapes.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
}

impl Search<'_> {
    /// The bends of a flexible duct that clear all its tasks, one for each direction that does.
    pub fn bends(&mut self, id: ElementId, tasks: &[Task]) -> Vec<Fix> {
        let layout = self.layout();
        let deepest = deepest_way_out(layout, tasks);
        let least = deepest.length() + self.gap;
        let Some(spine) = layout.edit(id).spine(layout.building.element(id)) else { return Vec::new() };
        let mut ways: Vec<Vec3> = across(spine.axis()).into_iter().flat_map(|axis| [-axis, axis]).collect();
        ways.extend(deepest.try_normalize().filter(|own| ways.iter().all(|way| way.dot(*own) < 0.99)));
        let mut fixes = Vec::new();
        for way in ways {
            match self.bend(id, way, least, tasks) {
                Ok(fix) => fixes.push(fix),
                Err(limit) => self.limits.push(limit),
            }
        }
        fixes
    }

    /// The moves of the rigid parts at its ends that do so.
    pub fn feeder_moves(&self, id: ElementId, tasks: &[Task]) -> Vec<Fix> {
        let layout = self.layout();
        let least = deepest_way_out(layout, tasks).length() + self.gap;
        let mut fixes = Vec::new();
        for (_, joint) in layout.intact_joints(id) {
            let feeder = joint.other(id);
            for way in free_axes(layout, feeder).into_iter().flat_map(|axis| [-axis, axis]) {
                fixes.extend(self.move_feeder(feeder, way, least, tasks));
            }
        }
        fixes
    }

    fn bend(&self, id: ElementId, way: Vec3, least: f64, tasks: &[Task]) -> Result<Fix, Limit> {
        let mut limit = Limit { element: id, cause: Cause::OverBent };
        for factor in FACTORS {
            let plan = bow(self.layout(), id, way * rounded_up(factor * least));
            let is_last = plan.limit.is_some();
            match self.confirm(Plan { limit: None, ..plan }, FixKind::Bend, tasks) {
                Ok(fix) if fix.clears_all(tasks) => return Ok(fix),
                Err(violations) if violations[0].limit.cause != Cause::Stays => limit = violations[0].limit,
                _ => {}
            }
            if is_last {
                break;
            }
        }
        Err(limit)
    }

    /// The shortest move along `way` of the rigid part at one end that takes the flexible duct clear.
    fn move_feeder(&self, feeder: ElementId, way: Vec3, least: f64, tasks: &[Task]) -> Option<Fix> {
        let layout = self.layout();
        if self.fix_request.may_move(layout).holds(layout, feeder) {
            return None;
        }
        let distances = FACTORS.into_iter().map(|factor| rounded_up(factor * least));
        for by in distances.take_while(|distance| *distance <= self.fix_request.reach).map(|distance| way * distance) {
            let request = self.request(vec![Demand::moved(feeder, by, Extent::Most)]);
            let Ok(plan) = Router::new(layout, request).meet_demands() else { continue };
            let kind = FixKind::of(layout, &plan, None);
            if let Ok(fix) = self.confirm(Plan { by, ..plan }, kind, tasks)
                && fix.clears_all(tasks)
            {
                return Some(fix);
            }
        }
        None
    }
}
