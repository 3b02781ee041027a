//! The finished line of a stretch of a run, leg by leg, with what each leg is made of.

use super::places::LEAST_LENGTH;
use crate::geometry::Vec3;
use crate::geometry::lines::closest_on_lines;
use crate::model::network::{End, JOINT_REACH, Run, elbow_corner, ends};
use crate::model::{ElementId, NominalSize, Role};
use crate::scene::Layout;

/// The cosine of about half a degree.
const IN_LINE: f64 = 0.99996;
/// Two straights with no elbow between them turn where their axes cross, if that is within this of their ends.
const MISSING_ELBOW: f64 = 1.0;
/// The sine of the steepest leg that still has an underside worth giving.
pub const NEARLY_LEVEL: f64 = 0.2;

#[derive(Clone, Debug)]
pub struct Course {
    /// In order along it.
    pub members: Vec<ElementId>,
    /// Never empty. Each starts where the one before it stops.
    pub legs: Vec<Leg>,
    /// The outer ends of its first and its last member.
    pub ends: [End; 2],
}

/// From one point of a course to the next.
#[derive(Clone, Debug, Default)]
pub struct Leg {
    pub from: Vec3,
    pub to: Vec3,
    pub size: Option<NominalSize>,
    /// The straights and the in-line fittings on it. Two elbows that are joined directly have none between them.
    pub members: Vec<ElementId>,
    /// The transition, flexible duct or odd fitting that is the whole leg.
    pub across: Option<ElementId>,
    /// The elbow at which it stops.
    pub elbow: Option<ElementId>,
}

impl Leg {
    fn starting(at: Vec3) -> Self {
        Self { from: at, to: at, ..Self::default() }
    }

    pub fn span(&self) -> Vec3 {
        self.to - self.from
    }

    pub fn is_nearly_level(&self) -> bool {
        self.span().z.abs() < NEARLY_LEVEL * self.span().length()
    }

    /// At its two ends. `None` for one that is steep, or that has no one size.
    pub fn undersides(&self) -> Option<[f64; 2]> {
        if !self.is_nearly_level() {
            return None;
        }
        let size = self.size?;
        Some([self.from, self.to].map(|end| end.z - size.height / 2.0))
    }
}

/// A member, with the ends by which the course enters and leaves it.
struct Passage {
    id: ElementId,
    entry: End,
    exit: End,
}

fn passages(layout: &Layout, run: &Run) -> Vec<Passage> {
    let mut passages = Vec::new();
    for (place, &id) in run.path.iter().enumerate() {
        let own = ends(layout, id);
        let [first, second] = &own[..] else { continue };
        let before = place.checked_sub(1).map(|before| run.path[before]).or(run.nodes[0].element());
        let after = run.path.get(place + 1).copied().or(run.nodes[1].element());
        let leads_to = |end: &End, other| end.joints.iter().any(|joint| Some(joint.other(id)) == other);
        let is_forward = leads_to(first, before) || !(leads_to(second, before) || leads_to(first, after));
        let [entry, exit] = if is_forward { [first, second] } else { [second, first] }.map(End::clone);
        passages.push(Passage { id, entry, exit });
    }
    passages
}

/// That of a straight, or of a new elbow at its end that is at `at`.
fn size_at(layout: &Layout, id: ElementId, at: Vec3) -> Option<NominalSize> {
    let Some(part) = layout.part(id) else { return layout.building.element(id).size };
    let [first, second] = part.ports;
    Some(if first.center.distance(at) <= second.center.distance(at) { first } else { second }.size())
}

impl Course {
    /// From the first member of a run that `is_changed` passes to the last. A tee or a cap at an end is left out.
    pub fn of(layout: &Layout, run: &Run, is_changed: impl Fn(ElementId) -> bool) -> Option<Self> {
        let passages = passages(layout, run);
        let first = passages.iter().position(|passage| is_changed(passage.id))?;
        let last = passages.iter().rposition(|passage| is_changed(passage.id))?;
        let mut course = Self {
            members: passages[first..=last].iter().map(|passage| passage.id).collect(),
            legs: vec![Leg::starting(passages[first].entry.at)],
            ends: [passages[first].entry.clone(), passages[last].exit.clone()],
        };
        for passage in &passages[first..=last] {
            course.pass(layout, passage);
        }
        course.legs.retain(|leg| leg.span().length() >= LEAST_LENGTH);
        (!course.legs.is_empty()).then_some(course)
    }

    /// Its two ends, and where each two legs meet.
    pub fn points(&self) -> Vec<Vec3> {
        [self.legs[0].from].into_iter().chain(self.legs.iter().map(|leg| leg.to)).collect()
    }

    fn last(&mut self) -> &mut Leg {
        self.legs.last_mut().expect("a course has a leg")
    }

    fn turn_at(&mut self, point: Vec3) {
        self.last().to = point;
        self.legs.push(Leg::starting(point));
    }

    fn pass(&mut self, layout: &Layout, passage: &Passage) {
        let Passage { id, entry, exit } = passage;
        let role = layout.building.element(*id).role;
        let is_in_line = (exit.at - entry.at).reject_from_normalized(exit.outward).length() < JOINT_REACH;
        if let Some(corner) = elbow_corner(layout, *id) {
            let leg = self.last();
            leg.size = leg.size.or(size_at(layout, *id, entry.at));
            leg.elbow = Some(*id);
            self.turn_at(corner);
            self.last().size = size_at(layout, *id, exit.at);
        } else if role == Role::Straight {
            self.pass_straight(layout, passage);
        } else if role == Role::Fitting && is_in_line && !layout.building.is_part(*id) {
            self.last().members.push(*id);
        } else {
            self.turn_at(entry.at);
            self.last().across = Some(*id);
            self.turn_at(exit.at);
        }
        self.last().to = exit.at;
    }

    fn pass_straight(&mut self, layout: &Layout, Passage { id, entry, exit }: &Passage) {
        let size = size_at(layout, *id, entry.at);
        let leg = self.last().clone();
        let has_straight = leg.members.iter().any(|&other| layout.building.element(other).role == Role::Straight);
        if has_straight && leg.span().normalize_or_zero().dot(exit.outward) < IN_LINE {
            let crossing = closest_on_lines(entry.at, exit.outward, leg.from, leg.span());
            let along = crossing.map(|[along, _]| along).filter(|along| along.abs() < MISSING_ELBOW);
            self.turn_at(entry.at + exit.outward * along.unwrap_or_default());
        } else if has_straight && leg.size != size {
            self.turn_at(entry.at);
        }
        self.last().size = size;
        self.last().members.push(*id);
    }
}
