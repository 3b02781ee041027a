//! One fix: its steps, what it clears, and what it has to do with the others.

use super::dividing::{Share, divide};
use super::move_words;
use super::places::named;
use super::route_words::RouteWords;
use super::step::{Deed, Step, letter};
use crate::geometry::Vec3;
use crate::model::length::Units;
use crate::model::{ElementId, Nature, Proposals};
use crate::resolve::changes::{Change, changes};
use crate::resolve::rests_on;
use crate::review::{Ledger, Status};
use crate::scene::Layout;
use crate::words::{capitalised, counted};
use std::collections::{BTreeMap, BTreeSet};
use xxhash_rust::xxh3::xxh3_64;

/// A list names this many clashes, and counts the rest.
const MOST_NUMBERS: usize = 12;
/// Places are often on half millimetres. They are shifted by this before they are rounded, so that none is on the edge.
const OFF_THE_EDGE: f64 = 0.000_137;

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
    /// Those of `rests_on` whose elements it changes again or is joined to, so that neither is whole without the other.
    pub joined_to: BTreeSet<u32>,
    /// Never empty.
    pub steps: Vec<Step>,
    /// It stands for what the fix does, whatever its number. A fix that is edited gets another.
    pub key: String,
    /// Somebody has ticked it off, as redone in the authoring tool.
    pub is_done: bool,
}

impl Instruction {
    pub fn title(&self) -> String {
        self.fix.map_or("In this drag".into(), |number| format!("Fix {number}"))
    }

    /// Such as `Duct 400 × 300 (id 732089): move it down 120 mm, and 2 more changes`.
    pub fn summary(&self) -> String {
        let first = &self.steps[0];
        let mut letters = first.summary.chars();
        let deed: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
        match self.steps.len() - 1 {
            0 => format!("{}: {deed}", first.subject),
            more => format!("{}: {deed}, and {}", first.subject, counted(more, "more change")),
        }
    }

    /// All that it changes, without insulation.
    pub fn members(&self) -> impl Iterator<Item = ElementId> + '_ {
        self.steps.iter().flat_map(|step| &step.members).copied()
    }

    /// Such as `Clears clashes #4, #7. Rests on fix 2`.
    pub fn purpose(&self) -> String {
        let numbers: Vec<String> = self.clashes.iter().take(MOST_NUMBERS).map(|number| format!("#{number}")).collect();
        let mut words = match self.clashes.len() {
            0 if self.is_needless => "No longer needed: its clashes have gone from the models".into(),
            0 => "Clears no clash".into(),
            1 => format!("Clears clash {}", numbers[0]),
            2..=MOST_NUMBERS => format!("Clears clashes {}", numbers.join(", ")),
            count => format!("Clears clashes {} and {} more", numbers.join(", "), count - MOST_NUMBERS),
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
    all.sort_by_key(|change| change.fix.unwrap_or(u32::MAX));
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
    let listed = BTreeSet::from_iter(fixes.iter().filter_map(|fix| fix.fix));
    for fix in fixes {
        let Some(number) = fix.fix else { continue };
        fix.is_done = ledger.meeting.redone.contains(&fix.key);
        fix.joined_to = among(&listed, number, |own| proposals.get(own).map(|proposal| &proposal.rests_on));
        fix.rests_on = among(&listed, number, |own| foundations.get(&own));
        let own = collisions.iter().filter(|(both, _)| both.contains(&number));
        fix.collides_with = own.flat_map(|(both, _)| *both).filter(|&other| other != number).collect();
        let makes_room = foundations.values().any(|numbers| numbers.contains(&number));
        fix.is_needless = fix.clashes.is_empty() && had_clashes.contains(&number) && !makes_room;
    }
}

/// What is `under` a fix. A fix that later ones have wholly redone is not `listed`, and gives way to what is under it.
fn among<'a>(listed: &BTreeSet<u32>, fix: u32, under: impl Fn(u32) -> Option<&'a BTreeSet<u32>>) -> BTreeSet<u32> {
    let mut reached = BTreeSet::from([fix]);
    let mut to_follow = vec![fix];
    while let Some(next) = to_follow.pop() {
        for &number in under(next).into_iter().flatten() {
            if reached.insert(number) && !listed.contains(&number) {
                to_follow.push(number);
            }
        }
    }
    reached.retain(|number| *number != fix && listed.contains(number));
    reached
}

fn instruction(layout: &Layout, changes: &[Change], fixed: &[(u32, [ElementId; 2])], units: Units) -> Instruction {
    let building = &layout.building;
    let changed: BTreeSet<ElementId> = changes.iter().map(|change| change.element).collect();
    let own: Vec<_> = fixed.iter().filter(|(_, both)| both.iter().any(|id| changed.contains(id))).collect();
    let mut obstacles = BTreeMap::<ElementId, Vec<ElementId>>::new();
    for [mover, other] in own.iter().flat_map(|(_, [a, b])| [[*a, *b], [*b, *a]]) {
        obstacles.entry(building.whole(mover)).or_default().push(other);
    }

    let rides = |id: &ElementId| building.element(*id).host.is_some_and(|host| changed.contains(&host));
    let bare: BTreeSet<ElementId> = changed.iter().copied().filter(|id| !rides(id)).collect();
    let shares = divide(layout, &bare, |id| obstacles.contains_key(&building.origin(id)));
    let mut steps = Vec::new();
    for (index, Share { deed, lead, members, attached }) in shares.into_iter().enumerate() {
        let met = members.iter().filter_map(|&id| obstacles.get(&building.origin(id))).flatten();
        let mut step = Step {
            letter: letter(index),
            deed,
            element: lead,
            obstacles: Vec::from_iter(BTreeSet::from_iter(met.copied())),
            members,
            attached,
            subject: capitalised(&named(building, lead, units)),
            summary: String::new(),
            sentences: Vec::new(),
        };
        (step.summary, step.sentences) = words(layout, &step, changes, units);
        steps.push(step);
    }
    Instruction {
        fix: changes[0].fix,
        clashes: own.iter().map(|(number, _)| *number).collect(),
        rests_on: BTreeSet::new(),
        collides_with: BTreeSet::new(),
        is_needless: false,
        joined_to: BTreeSet::new(),
        steps,
        key: key_of(layout, &bare),
        is_done: false,
    }
}

/// A step's summary and its sentences.
fn words(layout: &Layout, step: &Step, changes: &[Change], units: Units) -> (String, Vec<String>) {
    match &step.deed {
        Deed::Reroute(course) => {
            let words = RouteWords { layout, step, course, units };
            (words.summary(), words.sentences())
        }
        Deed::Move(by) => {
            let change = changes.iter().find(|change| change.element == step.element).expect("a lead is changed");
            let summary = move_words::summary(layout, change, *by, units);
            let mut sentences = vec![format!("{summary}.")];
            sentences.extend(move_words::details(layout, change, &step.members, units));
            (summary, sentences)
        }
    }
}

/// A hash of which elements change, and of where each then is in its own model, to a millimetre.
fn key_of(layout: &Layout, members: &BTreeSet<ElementId>) -> String {
    let building = &layout.building;
    let describe = |&id: &ElementId| {
        let obb = layout.solid(id).obb;
        let place = building.file(id).world_from_file().inverse_transform_point(obb.center);
        let rounded = [place, Vec3::splat(obb.half.element_sum())]
            .map(|own| ((own + OFF_THE_EDGE) * 1000.0).round().as_i64vec3());
        format!("{} {} {rounded:?}", building.facts(building.origin(id)).id, layout.is_present(id))
    };
    let mut lines = Vec::from_iter(members.iter().map(describe));
    lines.sort();
    format!("{:016x}", xxh3_64(lines.concat().as_bytes()))
}
