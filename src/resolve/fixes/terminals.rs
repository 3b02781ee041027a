//! Fixes for a light or a diffuser in a tiled ceiling: the nearest free tiles.

use super::effect::{Fix, FixKind};
use super::fix_request::Task;
use super::search::Search;
use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::resolve::router::{Demand, Extent, Request, Router};
use crate::resolve::seating::is_unfed;
use crate::resolve::{Limit, Mode, Plan};

/// Further than this, it would no longer serve the same part of its room.
const MOST_TILES: i32 = 2;

impl Search<'_> {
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
