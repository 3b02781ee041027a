//! The gaps round a run in a section: to the nearest thing on each side, and to the slab and the ceiling.

use super::figure::Figure;
use crate::geometry::cut::Cut;
use crate::geometry::lines::clip_segment;
use crate::geometry::{Vec2, Vec3};
use crate::model::{Construct, ElementId};
use crate::scene::Layout;

/// What reaches this little into the run's outline only touches it.
const TOUCH: f64 = 0.001;
/// A gap to the side that is wider than this says nothing.
const WIDEST_ASIDE: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// On the run, and on what it faces.
    pub ends: [Vec2; 2],
    pub other: ElementId,
}

/// The sides of a cut, as far as they lie within `span` along one axis.
pub(super) fn outline_between(cut: &Cut, axis: usize, [from, to]: [f64; 2]) -> impl Iterator<Item = [Vec2; 2]> + '_ {
    let sides = cut.sides().map(|ends| ends.map(|end| end.extend(0.0)));
    let after = sides.filter_map(move |ends| clip_segment(ends, |point| from - point[axis]));
    after.filter_map(move |ends| clip_segment(ends, |point| point[axis] - to)).map(|ends| ends.map(Vec3::truncate))
}

/// `body` is the run's lowest and highest corner. What clashes with it has no gap.
pub(super) fn gaps(layout: &Layout, figures: &[Figure], body: [Vec2; 2], has_sides: bool) -> Vec<Gap> {
    let mut found = Vec::new();
    let ways = [(1, 1), (1, 0), (0, 0), (0, 1)];
    for (axis, end) in ways.into_iter().filter(|(axis, _)| *axis == 1 || has_sides) {
        let bounds_the_void = |id: ElementId| {
            matches!(layout.building.element(id).construct, Construct::Slab | Construct::Roof | Construct::Ceiling)
        };
        let others = || figures.iter().filter(|figure| !figure.is_own);
        // What lies beyond a slab that the run is in has nothing to do with it.
        if others().any(|figure| axis == 1 && bounds_the_void(figure.element) && meets_end(figure, body, end)) {
            continue;
        }
        let mut all: Vec<Gap> = others().filter_map(|figure| facing(figure, body, axis, end)).collect();
        let length = |gap: &Gap| gap.ends[0].distance(gap.ends[1]);
        all.retain(|gap| length(gap) > TOUCH && (axis == 1 || length(gap) < WIDEST_ASIDE));
        all.sort_by(|a, b| length(a).total_cmp(&length(b)));
        found.extend(all.first());
        if let Some(&gap) =
            all.iter().position(|gap| bounds_the_void(gap.other)).filter(|&place| place > 0).map(|place| &all[place])
        {
            // It is drawn at the run's far side from the nearer gap, so that the two do not lie on each other.
            let is_left = all[0].ends[0][1 - axis] > body[0].midpoint(body[1])[1 - axis];
            let mut ends = gap.ends;
            ends.iter_mut().for_each(|point| point[1 - axis] = body[usize::from(!is_left)][1 - axis]);
            found.push(Gap { ends, ..gap });
        }
    }
    found
}

/// Whether a figure reaches from inside the body to its bottom (0) or top (1) `end`, or past that.
fn meets_end(figure: &Figure, body: [Vec2; 2], end: usize) -> bool {
    let heights = || outline_between(&figure.cut, 0, [body[0].x, body[1].x]).flatten().map(|point| point.y);
    heights().any(|y| y <= body[end].y + TOUCH) && heights().any(|y| y >= body[end].y - TOUCH)
}

/// The gap to a figure along `axis`, from the lower (0) or the upper (1) `end` of the body.
fn facing(figure: &Figure, body: [Vec2; 2], axis: usize, end: usize) -> Option<Gap> {
    let aside = 1 - axis;
    let sense = if end == 1 { 1.0 } else { -1.0 };
    let beyond = |point: &Vec2| (point[axis] - body[end][axis]) * sense;
    let within = outline_between(&figure.cut, aside, [body[0][aside] + TOUCH, body[1][aside] - TOUCH]);
    let mut nearest: Option<Vec2> = None;
    for [from, to] in within {
        let depth = body[1][axis] - body[0][axis];
        if beyond(&from).max(beyond(&to)) < TOUCH - depth {
            continue;
        }
        let level = (beyond(&from) - beyond(&to)).abs() < TOUCH / 2.0;
        let point = if level {
            from.midpoint(to)
        } else if beyond(&from) < beyond(&to) {
            from
        } else {
            to
        };
        let is_nearer = |known: Vec2| beyond(&point) < beyond(&known) - if level { -TOUCH / 2.0 } else { TOUCH / 2.0 };
        nearest = nearest.filter(|&known| !is_nearer(known)).or(Some(point));
    }
    let to = nearest.filter(|point| beyond(point) > -TOUCH)?;
    let mut from = to;
    from[axis] = body[end][axis];
    Some(Gap { ends: [from, to], other: figure.element })
}
