//! Judging the trade of a service by the run that it is in.

use super::classify::{Evidence, Votes};
use crate::model::{Building, ElementId, Role, Trade};
use rustc_hash::FxHashMap;

/// Gives each service that has no firm evidence the trade of what it is joined to.
pub(in crate::model) fn follow_joints(building: &mut Building, evidence: &[Evidence]) {
    #[derive(Default)]
    struct Run {
        members: Votes,
        /// A machine can have ducts, pipes and cables, but a terminal ends a run of its own trade.
        terminals: Votes,
        names: Votes,
    }
    let joints = building.joints.clone();
    let neighbours = |id: ElementId| joints.of(id).map(move |(_, joint)| joint.other(id));
    let is_open = |id: &ElementId| !matches!(evidence[id.index()], Evidence::Firm(_));
    let is_equipment = |building: &Building, id: ElementId| building.element(id).role == Role::Equipment;

    let mut runs: FxHashMap<ElementId, Run> =
        building.ids().filter(is_open).map(|id| (joints.run(id), Run::default())).collect();
    for id in building.ids().filter(|&id| building.element(id).role.is_in_run() && !is_equipment(building, id)) {
        let Some(run) = runs.get_mut(&joints.run(id)) else { continue };
        match evidence[id.index()] {
            Evidence::Firm(trade) => run.members.add(trade),
            Evidence::Named(trade) => run.names.add(trade),
            Evidence::None => {}
        }
        for other in neighbours(id).filter(|&other| building.class(other).is("IfcFlowTerminal")) {
            match evidence[other.index()] {
                Evidence::Firm(trade) => run.terminals.add(trade),
                Evidence::Named(trade) => run.names.add(trade),
                Evidence::None => {}
            }
        }
    }
    let firm = |id: ElementId| match (evidence[id.index()], runs.get(&joints.run(id))) {
        (Evidence::Firm(trade), _) => Some(trade),
        (_, run) => run.and_then(|run| run.members.winner().or(run.terminals.winner())),
    };
    let named = |id: ElementId| evidence[id.index()].trade().or_else(|| runs.get(&joints.run(id))?.names.winner());
    let among_neighbours = |id: ElementId, judge: &dyn Fn(ElementId) -> Option<Trade>| {
        let mut votes = Votes::default();
        neighbours(id).filter_map(judge).for_each(|trade| votes.add(trade));
        votes.winner()
    };
    for id in building.ids().filter(is_open) {
        let found = if is_equipment(building, id) {
            among_neighbours(id, &firm).or_else(|| named(id)).or_else(|| among_neighbours(id, &named))
        } else {
            firm(id).or_else(|| named(id))
        };
        let Some(trade) = found else { continue };
        for member in joints.riders(id).iter().chain([&id]) {
            building.loaded_mut()[member.index()].trade = trade;
        }
    }
}
