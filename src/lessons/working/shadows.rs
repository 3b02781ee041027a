//! The separating axis test on one axis: is |d · L| > rA + rB?

use super::line::{Line, Tone, point};
use super::term::{Term, figure, number, written};
use crate::geometry::Obb;
use crate::geometry::sat::{Axis, AxisSet, AxisTable, Shadows};

const SIDES: [&str; 2] = ["A", "B"];
/// Enough to show any gap that counts as one.
const MOST_DECIMALS: usize = 9;

#[derive(Clone, Copy)]
pub struct Boxes {
    pub pair: [Obb; 2],
    pub set: AxisSet,
}

impl Boxes {
    fn coordinates(&self) -> usize {
        if self.set == AxisSet::Plan { 2 } else { 3 }
    }

    pub fn table(&self) -> AxisTable {
        AxisTable::new(&self.pair[0], &self.pair[1], self.set)
    }

    /// The half sizes and the axes of each.
    pub fn frames(&self) -> [Line; 2] {
        let count = self.coordinates();
        [0, 1].map(|side| {
            let obb = &self.pair[side];
            let named = |(index, name): (usize, String)| format!("{name} = {}", point(obb.axis(index), count));
            let axes = Vec::from_iter(self.set.names_of(side).into_iter().enumerate().map(named)).join(", ");
            Line::given(format!("{}: half sizes h = {}; axes u: {axes}", SIDES[side], point(obb.half, count)))
                .toned(Tone::Side(side))
        })
    }

    /// From d and L to the verdict of this axis.
    pub fn test(&self, axis: &Axis) -> Vec<Line> {
        self.opened_by_offset(self.test_without_offset(axis))
    }

    /// The givens and the test, for a picture that shows the overlap of the shadows beside it.
    pub fn board(&self, axis: &Axis) -> Vec<Line> {
        let mut lines = Vec::from(self.frames());
        lines.extend(self.test(axis));
        if let Some(shadows) = axis.shadows.filter(|shadows| figure(shadows.push()) != figure(shadows.overlap())) {
            let overlap = figure(shadows.overlap());
            let why = format!(
                "The push is more than the overlap of {overlap} m, since one shadow lies inside the other and must \
                first get to its end."
            );
            lines.push(Line::given(why).only_with_answer());
        }
        lines
    }

    fn opened_by_offset(&self, mut lines: Vec<Line>) -> Vec<Line> {
        let Line { open, full, .. } = &mut lines[0];
        for text in [open, full] {
            *text = format!("{}. {text}", self.offset());
        }
        lines
    }

    pub fn test_without_offset(&self, axis: &Axis) -> Vec<Line> {
        let mut lines = self.projection(axis);
        if let Some(shadows) = &axis.shadows {
            let [of_a, of_b] = self.radii(shadows);
            lines.push(Line::sum("rA + rB", &(number(of_a) + number(of_b)), of_a + of_b));
            lines.push(verdict(shadows, of_a + of_b));
        }
        lines
    }

    /// From d and L to the two lengths that an axis has.
    pub fn overlap_and_push(&self, axis: &Axis) -> Vec<Line> {
        let mut lines = self.opened_by_offset(self.projection(axis));
        if let Some(shadows) = &axis.shadows {
            let Shadows { a, b, .. } = shadows;
            let [of_a, of_b] = self.radii(shadows).map(number);
            let overlap = Term::least([a[1], b[1]]) - Term::greatest([a[0], b[0]]);
            let push = of_a + of_b - number(shadows.separation());
            lines.push(Line::sum("overlap = first end − last start", &overlap, shadows.overlap()).then(" m"));
            lines.push(Line::sum("push = rA + rB − |d · L|", &push, shadows.push()).then(" m"));
        }
        lines
    }

    /// The same test, read as B's centre against A grown by B.
    pub fn centre_against_grown(&self, axis: &Axis, shadows: &Shadows) -> Line {
        let [of_a, of_b] = self.radii(shadows);
        let lead = format!("On {}, the grown half width rA + rB", axis.label());
        let place = if shadows.has_gap() { "outside" } else { "within" };
        Line::sum(&lead, &(number(of_a) + number(of_b)), of_a + of_b)
            .then(format!(". Against |d · L|: {}, so {place}", comparison(shadows, of_a + of_b)))
            .finding(shadows.has_gap())
    }

    pub fn offset(&self) -> String {
        format!("From A's centre to B's, d = {}", point(self.pair[1].center - self.pair[0].center, self.coordinates()))
    }

    fn radii(&self, shadows: &Shadows) -> [f64; 2] {
        self.pair.map(|obb| obb.radius(shadows.direction))
    }

    fn projection(&self, axis: &Axis) -> Vec<Line> {
        let count = self.coordinates();
        let [a, b] = &self.pair;
        let between = b.center - a.center;
        let mut lines = match (axis.sources, &axis.shadows) {
            ([Some(of_a), Some(of_b)], shadows) => {
                let cross = point(a.axis(of_a).cross(b.axis(of_b)), count);
                let ending = shadows.map_or(". The edges are parallel, and give no axis.".into(), |shadows| {
                    format!(", which at length 1 is L = {}", point(shadows.direction, count))
                });
                vec![Line::equals(&axis.label(), cross).then(ending)]
            }
            (_, shadows) => {
                let direction = point(shadows.map(|shadows| shadows.direction).unwrap_or_default(), count);
                vec![Line::given(format!("On {}, L = {direction}", axis.label()))]
            }
        };
        let Some(shadows) = &axis.shadows else { return lines };
        lines.push(Line::sum("|d · L|", &Term::dot(between, shadows.direction, count).abs(), shadows.separation()));
        for (side, obb) in self.pair.iter().enumerate() {
            let cosines = obb.local_direction(shadows.direction).abs();
            let lead = format!("r{} = Σ h |u · L|", SIDES[side]);
            let line = Line::sum(&lead, &Term::dot(obb.half, cosines, count), obb.radius(shadows.direction));
            lines.push(line.toned(Tone::Side(side)));
        }
        lines
    }
}

/// `3.698 > 3.605`, with enough decimals to show that it is so.
pub fn comparison(shadows: &Shadows, reach: f64) -> String {
    let separation = shadows.separation();
    if !shadows.has_gap() {
        return format!("{} ≤ {}", figure(separation.min(reach)), figure(reach));
    }
    let mut sides = [figure(separation), figure(reach)];
    for decimals in 4..=MOST_DECIMALS {
        if sides[0] == sides[1] {
            sides = [written(separation, decimals), written(reach, decimals)];
        }
    }
    sides.join(" > ")
}

fn verdict(shadows: &Shadows, reach: f64) -> Line {
    let comparison = comparison(shadows, reach);
    let separation = number(shadows.separation());
    let answer = if shadows.has_gap() {
        format!("Yes: {comparison}, so gap = {} m", (separation - number(reach)).giving(-shadows.push()))
    } else {
        format!(
            "No: {comparison}. To part the shadows, push = {} m",
            (number(reach) - separation).giving(shadows.push())
        )
    };
    Line::asking("Is |d · L| > rA + rB?", answer).finding(shadows.has_gap())
}
