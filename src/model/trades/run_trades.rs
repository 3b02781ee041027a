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
    let network = building.network.clone();
    let neighbours = |id: ElementId| network.joints_of(id).map(move |(_, joint)| joint.other(id));
    // A proxy says nothing of itself, until a run is found to end at it.
    let joined = |(id, &own): (ElementId, &Evidence)| match own {
        Evidence::Firm(Trade::Other) if neighbours(id).next().is_some() => Evidence::None,
        own => own,
    };
    let evidence: Vec<Evidence> = building.ids().zip(evidence).map(joined).collect();
    let is_open = |id: &ElementId| !matches!(evidence[id.index()], Evidence::Firm(_));
    let is_equipment = |building: &Building, id: ElementId| building.element(id).role == Role::Equipment;

    let mut runs: FxHashMap<ElementId, Run> =
        building.ids().filter(is_open).map(|id| (network.system(id), Run::default())).collect();
    for id in building.ids().filter(|&id| building.element(id).role.is_in_run() && !is_equipment(building, id)) {
        let Some(run) = runs.get_mut(&network.system(id)) else { continue };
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
    let firm = |id: ElementId| match (evidence[id.index()], runs.get(&network.system(id))) {
        (Evidence::Firm(trade), _) => Some(trade),
        (_, run) => run.and_then(|run| run.members.winner().or(run.terminals.winner())),
    };
    let named = |id: ElementId| evidence[id.index()].trade().or_else(|| runs.get(&network.system(id))?.names.winner());
    let among_neighbours = |id: ElementId, judge: &dyn Fn(ElementId) -> Option<Trade>| {
        let mut votes = Votes::default();
        neighbours(id).filter_map(judge).for_each(|trade| votes.add(trade));
        votes.winner()
    };
    for id in building.ids().filter(is_open) {
        let found = if is_equipment(building, id) {
            let of_part = |other: ElementId| (!is_equipment(building, other)).then(|| building.element(other).trade);
            let by_evidence =
                among_neighbours(id, &firm).or_else(|| named(id)).or_else(|| among_neighbours(id, &named));
            let has_none = building.element(id).trade == Trade::Other;
            if has_none { by_evidence.or_else(|| among_neighbours(id, &of_part)) } else { by_evidence }
        } else {
            firm(id).or_else(|| named(id))
        };
        let Some(trade) = found else { continue };
        for member in network.insulation_on(id).iter().chain([&id]) {
            building.loaded_mut()[member.index()].trade = trade;
        }
    }
}
