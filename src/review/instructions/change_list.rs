//! The list that a designer works through: the fixes by level and system, the fittings to order, and what is left.

use super::instruction::Instruction;
use super::route_words::fitting_words;
use crate::model::length::Units;
use crate::model::naming::noun;
use crate::model::{ElementId, Part, PartKind};
use crate::review::Ledger;
use crate::review::listing::Scope;
use crate::review::listing::groups::Grouping;
use crate::scene::Layout;
use crate::words::{capitalised, counted};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct ChangeList {
    /// From the lowest level up.
    pub groups: Vec<FixGroup>,
    /// Each kind with how many there are of it.
    pub fittings: BTreeMap<String, usize>,
    /// A line for each issue that still has open conflicts.
    pub left: Vec<String>,
}

/// The fixes of one system on one level.
#[derive(Clone, Debug)]
pub struct FixGroup {
    /// Empty where the models have no levels.
    pub level: String,
    /// Its trade, where a file names no system.
    pub system: String,
    pub fixes: Vec<Instruction>,
}

impl FixGroup {
    pub fn heading(&self) -> String {
        if self.level.is_empty() { self.system.clone() } else { format!("{}: {}", self.level, self.system) }
    }
}

/// What every export of the fixes is made from.
pub struct Handover {
    /// With only the fixes that are handed over.
    pub layout: Layout,
    pub list: ChangeList,
    /// The project's name.
    pub name: String,
    pub units: Units,
}

impl ChangeList {
    pub fn of(layout: &Layout, fixes: Vec<Instruction>, ledger: &Ledger, scope: &Scope, units: Units) -> Self {
        let mut fittings = BTreeMap::new();
        for id in fixes.iter().flat_map(Instruction::members) {
            if let Some(words) = layout.part(id).and_then(|part| order_words(layout, id, &part, units)) {
                *fittings.entry(words).or_default() += 1;
            }
        }
        Self { groups: grouped(layout, fixes), fittings, left: left(layout, ledger, scope, units) }
    }

    pub fn fixes(&self) -> impl Iterator<Item = &Instruction> {
        self.groups.iter().flat_map(|group| &group.fixes)
    }
}

fn grouped(layout: &Layout, fixes: Vec<Instruction>) -> Vec<FixGroup> {
    let building = &layout.building;
    let mut groups = BTreeMap::<_, Vec<Instruction>>::new();
    for fix in fixes {
        let id = fix.steps[0].element;
        let floor = building.floor(id);
        let level = floor.map_or(building.storey_name(id), |floor| &floor.name);
        let system = match building.facts(id).system.as_str() {
            "" => building.element(id).trade.name(),
            system => system,
        };
        let height_in_metres = floor.map_or(i64::MAX, |floor| floor.level.round() as i64);
        groups.entry((height_in_metres, level, system)).or_default().push(fix);
    }
    let group = |((_, level, system), fixes): ((_, &str, &str), _)| FixGroup {
        level: level.into(),
        system: system.into(),
        fixes,
    };
    groups.into_iter().map(group).collect()
}

/// Such as `Duct 400 × 300: 45° elbow of radius 450 mm, bent in its 300 side`. `None` for a straight.
fn order_words(layout: &Layout, id: ElementId, part: &Part, units: Units) -> Option<String> {
    let mut words = fitting_words(part, units)?;
    let mut sizes = part.ports.map(|port| port.profile.nominal());
    if part.kind == PartKind::Transition {
        sizes.sort_by(|a, b| b.height.total_cmp(&a.height));
        words += &format!(" to {}, {} long", sizes[1].words(units), units.show(part.length()));
    } else if sizes[0].width != sizes[0].height {
        words += &format!(", bent in its {} side", units.show_drawn(part.ports[0].depth(part.inward())));
    }
    let service = capitalised(&noun(&layout.building, layout.building.origin(id)));
    Some(format!("{service} {}: {words}", sizes[0].words(units)))
}

fn left(layout: &Layout, ledger: &Ledger, scope: &Scope, units: Units) -> Vec<String> {
    let building = &layout.building;
    let is_left =
        |&index: &usize| ledger.records[index].status.is_open() && ledger.records[index].issue_now().is_some();
    let records = scope.records.iter().copied().filter(is_left).collect();
    let mut items = Scope { records, ..Scope::default() }.items(ledger, building, Grouping::Issue);
    items.sort_by_key(|item| item.issue(ledger));
    let mut lines = Vec::new();
    for item in &items {
        let Some(group) = item.group() else { continue };
        let storey = ledger.records[group.records[0]].storey(building);
        let facts = [counted(group.records.len(), "conflict"), storey.into(), item.issue_fields(ledger).owner()];
        let facts = Vec::from_iter(facts.into_iter().filter(|fact| !fact.is_empty())).join(", ");
        lines.push(format!("{}: {} ({facts})", item.subject(ledger), group.title_in(units, ledger, building)));
    }
    lines
}
