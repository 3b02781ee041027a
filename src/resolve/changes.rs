//! The list of changes that a designer takes back to the authoring tool.

use crate::geometry::{SKIN, Vec3, degrees_from_turn};
use crate::model::length::{UNSEEN, Units};
use crate::model::{Edit, ElementId, Proposals};
use crate::scene::Layout;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum ChangeKind {
    /// Moved, turned or stretched.
    Moved,
    Added,
    Removed,
    Resized,
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug)]
pub struct Change {
    pub element: ElementId,
    pub kind: ChangeKind,
    /// The number of its proposal; `None` while it is only previewed.
    pub fix: Option<u32>,
    /// How far its middle moved.
    pub by: Vec3,
    /// One of its ends stayed, so it was only stretched, though its middle moved.
    pub is_anchored: bool,
    /// Degrees about X, Y and Z.
    pub turn: [f64; 3],
    /// How much further apart its ends are.
    pub lengthening: f64,
    /// Its underside, before and after, above its storey's floor or else above world Z = 0.
    /// An added element has none before, and a removed one none after.
    pub bottom: [Option<f64>; 2],
    /// The same for its top.
    pub top: [Option<f64>; 2],
    pub above_storey: bool,
    /// Where the storey gives no elevation, the world Z that its doors or walls suggest.
    pub likely_floor: Option<f64>,
}

impl Change {
    /// What happens to the element, in words.
    pub fn describe(&self, units: Units) -> String {
        match self.kind {
            ChangeKind::Moved if self.is_anchored => "one end stays".into(),
            ChangeKind::Moved => units.show_move(self.by),
            other => other.name().into(),
        }
    }

    /// Such as `40 mm longer`; empty if its length stays.
    pub fn lengthening_words(&self, units: Units) -> String {
        match self.lengthening {
            by if by.abs() < UNSEEN => String::new(),
            by => format!("{} {}", units.show(by.abs()), if by > 0.0 { "longer" } else { "shorter" }),
        }
    }
}

/// One change for each element that differs from its file, in order of element.
pub fn changes(layout: &Layout, proposals: &Proposals) -> Vec<Change> {
    let mut list = Vec::new();
    for (id, edit) in layout.edits() {
        let Some(kind) = kind_of(layout, id, edit) else { continue };
        let mut change = describe(layout, id, kind);
        change.fix = proposals.number_of(id);
        list.push(change);
    }
    list.sort_by_key(|change| change.element);
    list
}

fn kind_of(layout: &Layout, id: ElementId, edit: Edit) -> Option<ChangeKind> {
    let building = &layout.building;
    if edit.removed {
        // A typed-in element is in no model, so deleting it leaves nothing to take back.
        let is_in_a_model = !building.is_added(id) && !building.file(id).is_typed();
        is_in_a_model.then_some(ChangeKind::Removed)
    } else if building.is_added(id) {
        Some(ChangeKind::Added)
    } else if edit.half.is_some() {
        Some(ChangeKind::Resized)
    } else {
        Some(ChangeKind::Moved)
    }
}

fn describe(layout: &Layout, id: ElementId, kind: ChangeKind) -> Change {
    let element = layout.building.element(id);
    let edit = layout.edit(id);
    let level = |is_guessed: bool| {
        layout.building.floor(id).filter(|floor| floor.is_guessed == is_guessed).map(|floor| floor.level)
    };
    let floor = level(false);
    let before = (kind != ChangeKind::Added).then(|| element.solid.tight_bounds());
    let after = (kind != ChangeKind::Removed).then(|| layout.solid(id).tight_bounds());
    let center = element.solid.obb.center;
    let stays = |end: &Vec3| edit.point(element, *end).distance(*end) < SKIN;
    let spines = edit.spine(element).zip(element.spine);
    Change {
        element: id,
        kind,
        fix: None,
        by: edit.point(element, center) - center,
        is_anchored: kind == ChangeKind::Moved && element.spine.is_some_and(|spine| spine.ends.iter().any(stays)),
        turn: degrees_from_turn(edit.turn),
        lengthening: spines.map_or(0.0, |(now, before)| now.length() - before.length()),
        bottom: [before, after].map(|bounds| Some(bounds?.min.z - floor.unwrap_or_default())),
        top: [before, after].map(|bounds| Some(bounds?.max.z - floor.unwrap_or_default())),
        above_storey: floor.is_some(),
        likely_floor: level(true),
    }
}
