//! Bringing the level stretches of runs to one height.

use super::offset::routed;
use super::stretch::Stretch;
use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::model::network::Run;
use crate::resolve::reroute::{Leg, SAME_LINE, Tracks};
use crate::resolve::router::{Demand, Extent, Request};
use crate::resolve::{Cause, Limit, MayMove, Plan};
use crate::scene::Layout;

/// Of a straight itself, without its insulation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Face {
    #[default]
    Underside,
    Centre,
    Top,
}

impl Face {
    pub const ALL: [Self; 3] = [Self::Underside, Self::Centre, Self::Top];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Its world Z on a leg.
    pub fn level_of(self, leg: &Leg) -> f64 {
        let half = leg.start.depth(Vec3::Z) / 2.0;
        let middle = leg.point(leg.length / 2.0).z;
        match self {
            Self::Underside => middle - half,
            Self::Centre => middle,
            Self::Top => middle + half,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Height {
    /// Above each straight's own storey, or above world Z = 0 for one that has none.
    AboveFloor(f64),
    World(f64),
}

#[derive(Clone, Copy, Debug)]
pub enum Scope<'a> {
    Stretch(&'a Stretch),
    /// The whole runs of these elements.
    Runs(&'a [ElementId]),
}

pub struct Levelled {
    pub plan: Plan,
    /// The level straights that stay at another height, because they have no room for the fittings.
    pub left: Vec<ElementId>,
}

/// A straight with a fall is not level, and is left to follow.
pub fn level(
    layout: &Layout,
    scope: Scope,
    face: Face,
    height: Height,
    angle: Option<f64>,
    may_move: MayMove,
) -> Levelled {
    let (elements, extent) = match scope {
        Scope::Stretch(stretch) => (vec![stretch.element], stretch.extent()),
        Scope::Runs(elements) => {
            let runs = Run::all_through(layout, elements.iter().copied());
            (runs.into_iter().flat_map(|run| run.path).collect(), Extent::Most)
        }
    };
    let mut tracks = Tracks::of(layout);
    let mut demands = Vec::new();
    for &element in &elements {
        let Some(track) = tracks.through(element) else { continue };
        let Some(leg) = track.leg_of(element).map(|index| &track.legs[index]).filter(|leg| leg.is_level()) else {
            continue;
        };
        let wanted = match height {
            Height::AboveFloor(height) => height + layout.building.floor(element).map_or(0.0, |floor| floor.level),
            Height::World(level) => level,
        };
        demands.push(Demand::moved(element, Vec3::Z * (wanted - face.level_of(leg)), extent));
    }
    if let (Some(&element), []) = (elements.first(), &demands[..]) {
        return Levelled { plan: Plan::refused(Limit { element, cause: Cause::NotLevel }), left: Vec::new() };
    }
    let off_level = demands.iter().filter(|demand| demand.shift.is_some_and(|shift| shift.length() >= SAME_LINE));
    let off_level = Vec::from_iter(off_level.copied());
    let Some(by) = off_level.first().and_then(|demand| demand.shift) else {
        return Levelled { plan: Plan::default(), left: Vec::new() };
    };
    let plan = routed(layout, Request { angle, ..Request::by_hand(demands, may_move) }, by);
    let left = off_level.iter().filter(|demand| !is_met(layout, &plan, demand)).map(|demand| demand.element).collect();
    Levelled { plan, left }
}

fn is_met(layout: &Layout, plan: &Plan, demand: &Demand) -> bool {
    let id = demand.element;
    let Some((_, edit)) = plan.edits.iter().find(|(own, _)| *own == id) else {
        return plan.refit.removed.contains(&id);
    };
    let rise = (edit.offset - layout.edit(id).offset).z;
    plan.refit.removed.contains(&id) || demand.shift.is_some_and(|shift| (shift.z - rise).abs() < 2.0 * SAME_LINE)
}
