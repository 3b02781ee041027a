//! Totals over the whole check.

use crate::model::rules::Rules;
use crate::model::{ElementId, Nature, Trade};
use crate::review::Ledger;

use crate::review::listing::issue_fields::{Vocabulary, today};
use crate::review::listing::trend::Trend;
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use crate::workspace::OpenProject;
use bevy::ecs::prelude::*;
use std::collections::BTreeSet;

/// Figures that take a pass over every clash, and so are kept until the review changes.
#[derive(Resource, Default)]
pub struct Overview {
    /// How many issues still have an open clash.
    pub issues: usize,
    /// By nature, how many clashes are still there.
    pub natures: [usize; Nature::ALL.len()],
    /// And how many of those are open.
    pub open: [usize; Nature::ALL.len()],
    pub approximate: usize,
    /// By file, how many of its elements no rule checks.
    pub outside_rules: Vec<usize>,
    pub is_complete: bool,
    pub warnings: Vec<String>,
    pub trades: Vec<Trade>,
    pub storeys: Vec<String>,

    pub vocabulary: Vocabulary,
    /// The loaded elements take a pass over all of them, so they are counted only when the rules change.
    loaded_outside_rules: Option<(Rules, Vec<usize>)>,
}

/// It is only kept up while its tab is shown.
#[derive(Resource, Default)]
pub struct ShownTrend(pub Trend);

pub(super) fn follow_trend(ledger: Res<Ledger>, mut shown: ResMut<ShownTrend>) {
    let today = today();
    if ledger.is_changed() || shown.0.points.last().is_none_or(|now| now.date != today) {
        shown.0 = Trend::of(&ledger, today);
    }
}

pub(super) fn forget(_: On<ProjectOpened>, mut overview: ResMut<Overview>) {
    *overview = Overview::default();
}

pub(super) fn refresh(project: OpenProject, mut overview: ResMut<Overview>) {
    if !project.ledger.is_changed() {
        return;
    }
    let work = project.work();
    let building = &work.layout.building;
    let known = overview.loaded_outside_rules.take().filter(|(rules, _)| rules == work.layout.rules());
    let loaded = known.unwrap_or_else(|| {
        let ids = building.ids().filter(|&id| !building.is_added(id));
        (work.layout.rules().clone(), outside_rules(work.layout, ids))
    });
    let mut outside = outside_rules(work.layout, building.added_ids().filter(|&id| work.layout.is_present(id)));
    for (count, of_loaded) in outside.iter_mut().zip(&loaded.1) {
        *count += of_loaded;
    }
    let removed = work.layout.edits().filter(|&(id, edit)| edit.removed && !building.is_added(id)).map(|(id, _)| id);
    for (count, of_removed) in outside.iter_mut().zip(outside_rules(work.layout, removed)) {
        *count -= of_removed;
    }
    let of_clashes = work.ledger.listed().map(|(_, record)| record.storey(building)).filter(|name| !name.is_empty());
    let storeys = building.floors.distinct().into_iter().map(|floor| floor.name.as_str()).chain(of_clashes);
    let storeys: BTreeSet<_> =
        BTreeSet::from_iter(storeys).into_iter().map(|name| building.floors.sort_key(name)).collect();
    let open = || work.ledger.listed().map(|(_, record)| record).filter(|record| record.status.is_open());
    *overview = Overview {
        issues: BTreeSet::from_iter(open().filter_map(|record| record.issue_now())).len(),
        natures: Nature::ALL.map(|nature| work.clashes.count_of(nature)),
        open: Nature::ALL.map(|nature| open().filter(|record| record.seen.nature == nature).count()),
        approximate: work.clashes.approximate_count(),
        outside_rules: outside,
        is_complete: work.is_complete(),
        warnings: work.warnings(),
        trades: building.trades(),
        storeys: storeys.into_iter().map(|(_, name)| name.into()).collect(),

        vocabulary: Vocabulary::of(work.ledger),
        loaded_outside_rules: Some(loaded),
    };
}

/// By file, how many of these elements no rule checks.
fn outside_rules(layout: &Layout, ids: impl Iterator<Item = ElementId>) -> Vec<usize> {
    let mut counts = vec![0; layout.building.files.len()];
    for id in ids.filter(|&id| layout.checker.widest_clearance(id).is_none()) {
        counts[layout.building.element(id).file as usize] += 1;
    }
    counts
}
