//! Each fix in words that can be followed in an authoring tool, with a sketch.

mod chain;
mod datum;
mod sketch;
mod steps;
mod views;

pub use sketch::{Ink, Sketch};
pub use steps::Step;
pub use views::{sketch_of_fix, views_of};

use super::{Ledger, Status};
use crate::geometry::Vec3;
use crate::model::length::{UNSEEN, Units};
use crate::model::{ElementId, Nature, Proposals, Role};
use crate::resolve::changes::{Change, ChangeKind, changes};
use crate::resolve::rests_on;
use crate::scene::Layout;
use std::collections::{BTreeMap, BTreeSet};

/// A list names this many clashes, and counts the rest.
const MOST_NUMBERS: usize = 12;

#[derive(Clone, Debug)]
pub struct Instruction {
    /// The number of its proposal; `None` while it is only previewed.
    pub fix: Option<u32>,
    /// The numbers of the clashes that it clears.
    pub clashes: Vec<u32>,
    /// Those of the fixes that make room for it, and of those that it has a conflict with.
    pub rests_on: BTreeSet<u32>,
    pub collides_with: BTreeSet<u32>,
    /// The clashes of its elements have gone from the models, and it clears no other and makes room for nothing.
    pub is_needless: bool,
    pub steps: Vec<Step>,
    /// What an authoring tool makes follow by itself.
    pub followers: Vec<Change>,
}

impl Instruction {
    pub fn title(&self) -> String {
        self.fix.map_or("In this drag".into(), |number| format!("Fix {number}"))
    }

    /// Such as `Clears #4, #7. Rests on fix 2`.
    pub fn purpose(&self) -> String {
        let numbers: Vec<String> = self.clashes.iter().take(MOST_NUMBERS).map(|number| format!("#{number}")).collect();
        let mut words = match self.clashes.len() {
            0 if self.is_needless => "No longer needed: its clashes have gone from the models".into(),
            0 => "Clears no clash".into(),
            1..=MOST_NUMBERS => format!("Clears {}", numbers.join(", ")),
            count => format!("Clears {} and {} more", numbers.join(", "), count - MOST_NUMBERS),
        };
        for (relation, others) in [("Rests on", &self.rests_on), ("Collides with", &self.collides_with)] {
            if !others.is_empty() {
                let numbers = Vec::from_iter(others.iter().map(u32::to_string));
                words +=
                    &format!(". {relation} {} {}", if others.len() == 1 { "fix" } else { "fixes" }, numbers.join(", "));
            }
        }
        words
    }
}

/// In order of number, and last whatever is only previewed.
pub fn instructions(layout: &Layout, proposals: &Proposals, ledger: &Ledger, units: Units) -> Vec<Instruction> {
    let mut all = changes(layout, proposals);
    all.sort_by_key(|change| (change.fix.unwrap_or(u32::MAX), turn_in_retyping(layout, change)));
    let fixed = ledger.listed().filter(|(_, record)| record.status == Status::FixProposed);
    let fixed: Vec<(u32, [ElementId; 2])> =
        fixed.filter_map(|(_, record)| Some((record.number, record.both()?))).collect();
    let mut fixes =
        Vec::from_iter(all.chunk_by(|a, b| a.fix == b.fix).map(|changes| instruction(layout, changes, &fixed, units)));
    relate(layout, proposals, ledger, &mut fixes);
    fixes
}

/// The numbers of two fixes that make a conflict between them, with the number of that conflict.
pub fn collisions(proposals: &Proposals, ledger: &Ledger) -> Vec<([u32; 2], u32)> {
    let mut found = Vec::new();
    for (_, record) in ledger.listed().filter(|(_, record)| record.made_here && record.status.is_open()) {
        let owners = record.live.elements.map(|id| proposals.number_of(id?));
        if let [Some(a), Some(b)] = owners
            && a != b
            && record.seen.nature == Nature::Conflict
        {
            found.push(([a.min(b), a.max(b)], record.number));
        }
    }
    found
}

/// Notes what the fixes have to do with each other, and which are no longer needed.
fn relate(layout: &Layout, proposals: &Proposals, ledger: &Ledger, fixes: &mut [Instruction]) {
    let foundations = BTreeMap::from_iter(proposals.iter().map(|own| (own.number, rests_on(layout, proposals, own))));
    let collisions = collisions(proposals, ledger);
    let gone = ledger.listed().filter(|(_, record)| record.status.is_gone() && record.seen.nature == Nature::Conflict);
    let had_clashes = BTreeSet::from_iter(gone.filter_map(|(_, record)| proposals.number_of(record.live.elements[0]?)));
    for fix in fixes {
        let Some(number) = fix.fix else { continue };
        fix.rests_on = foundations[&number].clone();
        let own = collisions.iter().filter(|(both, _)| both.contains(&number));
        fix.collides_with = own.flat_map(|(both, _)| *both).filter(|&other| other != number).collect();
        let makes_room = foundations.values().any(|numbers| numbers.contains(&number));
        fix.is_needless = fix.clashes.is_empty() && had_clashes.contains(&number) && !makes_room;
    }
}

/// Straights and equipment that moved come first, since an authoring tool makes the rest follow them.
fn turn_in_retyping(layout: &Layout, change: &Change) -> u8 {
    match layout.building.element(change.element).role {
        _ if change.is_anchored => 2,
        Role::Straight | Role::Other => 0,
        Role::Equipment => 1,
        Role::Flexible | Role::Fitting | Role::Insulation => 3,
    }
}

fn instruction(layout: &Layout, changes: &[Change], fixed: &[(u32, [ElementId; 2])], units: Units) -> Instruction {
    let building = &layout.building;
    let changed: BTreeSet<ElementId> = changes.iter().map(|change| change.element).collect();
    let own: Vec<_> = fixed.iter().filter(|(_, both)| both.iter().any(|id| changed.contains(id))).collect();
    let obstacles_of = |id: ElementId| -> Vec<ElementId> {
        let sides = own.iter().flat_map(|(_, [a, b])| [[*a, *b], [*b, *a]]);
        sides.filter(|[mover, _]| building.carrier(*mover) == building.origin(id)).map(|[_, other]| other).collect()
    };
    let parts: Vec<ElementId> = changed.iter().copied().filter(|&id| building.is_part(id)).collect();
    let replaced: BTreeSet<ElementId> = parts.iter().map(|&id| building.origin(id)).collect();
    let mut steps = steps::of_parts(layout, &parts, obstacles_of, units);
    let mut rest: Vec<&Change> = changes
        .iter()
        .filter(|change| !parts.contains(&change.element) && !replaced.contains(&change.element))
        .collect();
    rest.sort_by_key(|change| obstacles_of(change.element).is_empty());

    let mut led: Vec<&Change> = Vec::new();
    let mut followers = Vec::new();
    for change in rest {
        let element = building.element(change.element);
        let is_new_move = led.iter().all(|lead| lead.by.distance(change.by) >= UNSEEN) && !change.is_anchored;
        let is_own_doing = layout.edit(change.element).bow != Vec3::ZERO
            || change.turn != [0.0; 3]
            || !element.role.is_in_run()
            || (is_new_move && element.role != Role::Flexible && !obstacles_of(change.element).is_empty());
        let leads = change.kind != ChangeKind::Moved || is_own_doing || (steps.is_empty() && led.is_empty());
        let rides = element.host.is_some_and(|host| changed.contains(&host));
        if leads && !rides { led.push(change) } else { followers.push(change.clone()) }
    }
    steps.extend(led.into_iter().map(|change| steps::of_change(layout, change, &obstacles_of(change.element), units)));
    steps.sort_by_key(|step| obstacles_of(step.element).is_empty());
    Instruction {
        fix: changes[0].fix,
        clashes: own.iter().map(|(number, _)| *number).collect(),
        rests_on: BTreeSet::new(),
        collides_with: BTreeSet::new(),
        is_needless: false,
        steps,
        followers,
    }
}
