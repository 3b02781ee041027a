//! Where a straight fits: the outcome of each sideways and vertical offset.

use super::constraints::breaches;
use super::{Limit, MayMove, Mode, Plan};
use crate::geometry::{Solid, Vec2, Vec3};
use crate::model::{ElementId, Pair, pair};
use crate::narrow_phase::Kind;
use crate::scene::Layout;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Free,
    /// Nothing is hit, but something is closer than its clearance.
    TooClose(ElementId),
    Blocked(ElementId),
    /// The run cannot follow, or may not go there.
    Limited(Limit),
}

/// What the map is of. It shows what the check would say of each move, under the project's rules.
pub struct Subject<'a> {
    layout: &'a Layout,
    element: ElementId,
    /// The elements that it must come clear of. Any other clash that exists now may stay.
    targets: Vec<ElementId>,
    mode: Mode,
    existing: FxHashMap<Pair, Option<Kind>>,
}

impl<'a> Subject<'a> {
    pub fn new(layout: &'a Layout, element: ElementId, targets: Vec<ElementId>, mode: Mode) -> Self {
        Self { layout, element, targets, mode, existing: FxHashMap::default() }
    }

    fn outcome(&mut self, by: Vec3) -> Outcome {
        let layout = self.layout;
        let mut plan = match Plan::whole(layout, &[self.element], by, self.mode) {
            Ok(plan) => plan,
            Err(limit) => return Outcome::Limited(limit),
        };
        if plan.edits.is_empty() {
            plan.edits.push((self.element, layout.edit(self.element)));
        }
        let mut outcome = Outcome::Free;
        for (id, edit) in &plan.edits {
            let solid = layout.solid_under(*id, edit);
            for other in layout.candidates(*id, &solid) {
                match self.fault(&plan, [*id, other], &solid) {
                    Some(Kind::Clearance) => outcome = Outcome::TooClose(other),
                    Some(_) => return Outcome::Blocked(other),
                    None => {}
                }
            }
        }
        if outcome != Outcome::Free {
            return outcome;
        }
        let violations = breaches(layout, &plan, self.element, MayMove::of(layout, true));
        violations.first().map_or(outcome, |violation| Outcome::Limited(violation.limit))
    }

    /// The kind of a pair's clash once the first stands as `solid`, if that counts against the move.
    fn fault(&mut self, plan: &Plan, [id, other]: [ElementId; 2], solid: &Solid) -> Option<Kind> {
        let layout = self.layout;
        let edit =
            |id: ElementId| plan.edits.iter().find(|(own, _)| *own == id).map_or(layout.edit(id), |(_, edit)| *edit);
        let theirs = layout.solid_under(other, &edit(other));
        let finding = layout
            .checker
            .clash(&layout.building, [id, other], [solid, &theirs], |a, b| layout.joins_under(a, b, edit));
        let kind = finding?.verdict.kind;
        let before = *self
            .existing
            .entry(pair(id, other))
            .or_insert_with(|| layout.clash(id, other).map(|found| found.verdict.kind));
        let is_target = id == self.element && self.targets.contains(&other);
        let is_worse = before.is_none_or(|before| before == Kind::Clearance && kind != Kind::Clearance);
        (is_target || is_worse).then_some(kind)
    }
}

#[derive(Clone, Debug)]
pub struct FitMap {
    /// The directions of the map's right and up.
    pub axes: [Vec3; 2],
    /// The offset between neighbouring cells.
    pub step: f64,
    /// Row by row from the bottom left. `None` is not yet known.
    cells: Vec<Option<Outcome>>,
}

impl FitMap {
    /// Cells on each side of the centre.
    pub const RADIUS: i32 = 40;
    pub const SIDE: usize = 2 * Self::RADIUS as usize + 1;

    pub fn new(axes: [Vec3; 2], reach: f64) -> Self {
        Self { axes, step: reach / f64::from(Self::RADIUS), cells: vec![None; Self::SIDE * Self::SIDE] }
    }

    fn place([x, y]: [i32; 2]) -> Option<usize> {
        let inside = x.abs() <= Self::RADIUS && y.abs() <= Self::RADIUS;
        inside.then(|| (y + Self::RADIUS) as usize * Self::SIDE + (x + Self::RADIUS) as usize)
    }

    pub fn cells() -> impl Iterator<Item = [i32; 2]> {
        (-Self::RADIUS..=Self::RADIUS).flat_map(|y| (-Self::RADIUS..=Self::RADIUS).map(move |x| [x, y]))
    }

    pub fn outcome(&self, cell: [i32; 2]) -> Option<Outcome> {
        self.cells[Self::place(cell)?]
    }

    /// How many cells from the centre the run is known to be able to go.
    pub fn range(&self) -> i32 {
        let is_possible =
            |&cell: &[i32; 2]| self.outcome(cell).is_some_and(|outcome| !matches!(outcome, Outcome::Limited(_)));
        Self::cells().filter(is_possible).map(|[x, y]| x.abs().max(y.abs())).max().unwrap_or_default()
    }

    pub fn offset(&self, [x, y]: [i32; 2]) -> Vec3 {
        (self.axes[0] * f64::from(x) + self.axes[1] * f64::from(y)) * self.step
    }

    /// Where an offset falls on the map, in cells.
    pub fn position(&self, offset: Vec3) -> Vec2 {
        Vec2::new(offset.dot(self.axes[0]), offset.dot(self.axes[1])) / self.step
    }

    /// Fills the map from the centre outward. `progress` is shown it now and then, and returns
    /// false to stop.
    pub fn fill(&mut self, subject: &mut Subject, mut progress: impl FnMut(&Self) -> bool) {
        let mut order: Vec<[i32; 2]> = Self::cells().collect();
        order.sort_by_key(|&[x, y]| x.abs().max(y.abs()));
        for batch in order.chunks(128) {
            for &cell in batch {
                let place = Self::place(cell).expect("the cell is on the map");
                self.cells[place] = Some(subject.outcome(self.offset(cell)));
            }
            if !progress(self) {
                return;
            }
        }
    }
}
