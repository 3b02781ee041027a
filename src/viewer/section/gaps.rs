//! The gaps round a run in a section: to the nearest thing on each side, and to the slab and the ceiling.

use super::figure::Figure;
use crate::geometry::lines::clip_segment;
use crate::geometry::{SKIN, Vec2, Vec3};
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

/// The sides, as far as they lie within a span along one axis.
pub(super) fn between(
    sides: impl Iterator<Item = [Vec2; 2]>,
    axis: usize,
    [from, to]: [f64; 2],
) -> impl Iterator<Item = [Vec2; 2]> {
    let sides = sides.map(|ends| ends.map(|end| end.extend(0.0)));
    let after = sides.filter_map(move |ends| clip_segment(ends, |point| from - point[axis]));
    after.filter_map(move |ends| clip_segment(ends, |point| point[axis] - to)).map(|ends| ends.map(Vec3::truncate))
}

/// One way to look from the run.
#[derive(Clone, Copy)]
struct Way {
    axis: usize,
    /// 1 or −1.
    sense: f64,
}

/// `body` is the run's lowest and highest corner. What clashes with it has no gap.
pub(super) fn gaps(layout: &Layout, figures: &[Figure], body: [Vec2; 2], has_sides: bool) -> Vec<Gap> {
    let bounds_the_void = |id: ElementId| {
        matches!(layout.building.element(id).construct, Construct::Slab | Construct::Roof | Construct::Ceiling)
    };
    let ways = [(1, 1.0), (1, -1.0), (0, -1.0), (0, 1.0)].map(|(axis, sense)| Way { axis, sense });
    let mut found = Vec::new();
    for way in ways.into_iter().filter(|way| way.axis == 1 || has_sides) {
        let aside = 1 - way.axis;
        let span = [body[0][aside] + TOUCH, body[1][aside] - TOUCH];
        let within = |figure: &Figure| Vec::from_iter(between(figure.cut.sides(), aside, span));
        let own: Vec<[Vec2; 2]> = figures.iter().filter(|figure| figure.is_own).flat_map(within).collect();
        let others = figures.iter().filter(|figure| !figure.is_own);
        let mut all: Vec<Gap> = others
            .filter_map(|figure| Some(Gap { ends: way.narrowest(&own, &within(figure), span)?, other: figure.element }))
            .collect();
        let length = |gap: &Gap| (gap.ends[1] - gap.ends[0])[way.axis] * way.sense;
        // What lies beyond a slab that the run is in has nothing to do with it.
        all.retain(|gap| length(gap) > TOUCH || bounds_the_void(gap.other));
        all.sort_by(|a, b| length(a).total_cmp(&length(b)));
        let Some(&nearest) =
            all.first().filter(|gap| length(gap) > TOUCH && (way.axis == 1 || length(gap) < WIDEST_ASIDE))
        else {
            continue;
        };
        found.push(nearest);
        if let Some(&(mut gap)) =
            all.iter().find(|gap| bounds_the_void(gap.other)).filter(|gap| gap.other != nearest.other)
        {
            // It is drawn at the run's far side from the nearer gap, so that the two do not lie on each other.
            let far_side = span[usize::from(nearest.ends[0][aside] < span[0].midpoint(span[1]))];
            gap.ends.iter_mut().for_each(|end| end[aside] = far_side);
            found.push(gap);
        }
    }
    found
}

impl Way {
    /// Where two outlines are nearest this way, or furthest into each other. `None` if the other lies the other way.
    fn narrowest(self, own: &[[Vec2; 2]], other: &[[Vec2; 2]], span: [f64; 2]) -> Option<[Vec2; 2]> {
        let aside = 1 - self.axis;
        let ahead = |point: &Vec2| point[self.axis] * self.sense;
        let by_distance = |a: &Vec2, b: &Vec2| ahead(a).total_cmp(&ahead(b));
        let ends_at = |place: f64| {
            let crossings = |sides: &[[Vec2; 2]]| {
                Vec::from_iter(between(sides.iter().copied(), aside, [place - SKIN, place + SKIN]).flatten())
            };
            let from = crossings(own).into_iter().max_by(by_distance)?;
            let theirs = crossings(other);
            let to = theirs.iter().copied().min_by(by_distance)?;
            theirs.iter().any(|point| ahead(point) >= ahead(&from)).then_some([from, to])
        };
        // Between their corners both are straight, so the narrowest place is at one of those. The middle wins a tie.
        let mut places = vec![span[0].midpoint(span[1])];
        if !other.is_empty() {
            places.extend(other.iter().chain(own).flatten().map(|corner| corner[aside]));
        }
        let length = |[from, to]: &[Vec2; 2]| ahead(to) - ahead(from);
        places
            .into_iter()
            .filter_map(ends_at)
            .reduce(|best, next| if length(&next) < length(&best) - SKIN { next } else { best })
    }
}
