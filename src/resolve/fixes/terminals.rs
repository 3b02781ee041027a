//! Fixes for a light or a diffuser: the nearest free tiles, the face of its wall, or a quarter turn.

use super::effect::{Fix, FixKind};
use super::fix_request::Task;
use super::search::Search;
use crate::geometry::{Quat, Vec3};
use crate::model::ElementId;
use crate::resolve::router::{Demand, Extent, Request, Router, distance_past};
use crate::resolve::seating::{grid_of, is_unfed, is_unfed_light, level_sides};
use crate::resolve::{Limit, MayMove, Mode, Plan, targets};
use crate::scene::Layout;
use std::f64::consts::FRAC_PI_2;

/// Further than this, it would no longer serve the same part of its room.
const MOST_TILES: i32 = 2;
/// A light is long if it is this many times as long as it is wide.
const LONG: f64 = 2.0;

pub(super) fn may_turn(layout: &Layout, id: ElementId, may_move: MayMove) -> bool {
    if !is_unfed_light(layout, id) || may_move.holds(layout, id) {
        return false;
    }
    let [(_, first), (_, second)] = level_sides(layout, id);
    first.max(second) > LONG * first.min(second) && grid_of(layout, id).is_none()
}

impl Search<'_> {
    /// Brings a wall light that is buried in a wall forward, until it sits on the face of that.
    pub fn onto_face(&mut self, [light, wall]: Task) -> Option<Fix> {
        let layout = self.layout();
        let [own, theirs] = [light, wall].map(|id| layout.solid(id).obb);
        let across = own.axis(own.half.min_position());
        let nearer = across * across.dot(own.center - theirs.center).signum();
        [nearer, -nearer].into_iter().find_map(|way| {
            let distance = distance_past(layout.solid(wall), &own, way, 0.0, self.fix_request.reach)?;
            let plan = Plan::whole(layout, &[light], way * distance, Mode::Connected).ok()?;
            self.confirmed(plan, FixKind::Move, &[[light, wall]])
        })
    }

    /// Turns a light about its middle, and then moves it clear of what it meets that way round.
    pub fn turn(&mut self, id: ElementId, tasks: &[Task]) -> Option<Fix> {
        let layout = self.layout();
        let mut plan = Plan::turn(layout, &[id], Quat::from_rotation_z(FRAC_PI_2), layout.solid(id).obb.center);
        let (turned, _) = plan.carried_out(layout);
        let rest = Vec::from_iter(targets(&turned, id).into_iter().map(|other| [id, other]));
        if !rest.is_empty() {
            let moves = self.fixes_on_top(&turned, &rest, self.fix_request.purpose);
            plan = moves.into_iter().find(Fix::is_complete)?.plan;
        }
        self.confirmed(plan, FixKind::Turn, tasks).filter(|fix| fix.clears_all(tasks))
    }

    /// Up to as many as the request wants, each going another way. `steps` are one tile along each side.
    pub fn tile_moves(&mut self, id: ElementId, steps: [Vec3; 2], tasks: &[Task]) -> Vec<Fix> {
        let mut places = Vec::new();
        for along in -MOST_TILES..=MOST_TILES {
            places.extend((-MOST_TILES..=MOST_TILES).map(|across| [along, across]).filter(|place| *place != [0, 0]));
        }
        places.sort_by_key(|[along, across]| along * along + across * across);
        let mut fixes: Vec<Fix> = Vec::new();
        for [along, across] in places {
            match self.tile_move(id, steps[0] * f64::from(along) + steps[1] * f64::from(across), tasks) {
                Ok(fix) if fix.clears_all(tasks) && !fixes.iter().any(|known| known.is_like(&fix)) => fixes.push(fix),
                Ok(_) => {}
                Err(limit) => self.limits.push(limit),
            }
            if fixes.len() == self.fix_request.count {
                break;
            }
        }
        fixes
    }

    fn tile_move(&self, id: ElementId, by: Vec3, tasks: &[Task]) -> Result<Fix, Limit> {
        let layout = self.layout();
        let is_fed = !is_unfed(layout, id);
        let plan = if is_fed {
            let request = self.request(vec![Demand::moved(id, by, Extent::Most)]);
            Plan { by, ..Router::new(layout, Request { lengthens_flexibles: true, ..request }).meet_demands()? }
        } else {
            Plan::whole(layout, &[id], by, Mode::Connected)?
        };
        let kind = FixKind::of(layout, &plan, None);
        let fix = self.confirm(plan, kind, tasks).map_err(|violations| violations[0].limit)?;
        Ok(Fix { is_plain: !is_fed, ..fix })
    }
}
