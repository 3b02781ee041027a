//! Boxes that are aligned with the axes: their three gaps, and the distance, the depth or the first contact that follows.

use super::line::{Line, Tone, spans};
use super::term::{Term, number};
use crate::geometry::sat::Shadows;
use crate::geometry::{Aabb, Obb, Vec3};

const AXES: [&str; 3] = ["X", "Y", "Z"];

#[derive(Clone, Copy)]
pub struct Unit {
    in_a_metre: f64,
    symbol: &'static str,
}

pub const METRES: Unit = Unit { in_a_metre: 1.0, symbol: " m" };
pub const MILLIMETRES: Unit = Unit { in_a_metre: 1000.0, symbol: " mm" };

pub struct Aligned {
    /// In `unit`.
    pair: [Aabb; 2],
    unit: Unit,
}

impl Aligned {
    pub fn new(pair: [Aabb; 2], unit: Unit) -> Self {
        let scaled = |bounds: Aabb| Aabb { min: bounds.min * unit.in_a_metre, max: bounds.max * unit.in_a_metre };
        Self { pair: pair.map(scaled), unit }
    }

    pub fn givens(&self, names: [&str; 2]) -> [Line; 2] {
        [0, 1].map(|side| {
            let text = format!("{} spans {}{}", names[side], spans(&self.pair[side], 3), self.unit.symbol);
            Line::given(text).toned(Tone::Side(side))
        })
    }

    pub fn gaps(&self) -> [Line; 3] {
        let [a, b] = &self.pair;
        [0, 1, 2].map(|axis| {
            let gap = a.gaps(b)[axis];
            let term = Term::greatest([a.min[axis], b.min[axis]]) - Term::least([a.max[axis], b.max[axis]]);
            let line = Line::sum(&format!("Gap on {} = last start − first end", AXES[axis]), &term, gap);
            line.then(self.unit.symbol).then(if gap < 0.0 { ": they overlap" } else { "" })
        })
    }

    /// `metres` is the engine's distance.
    pub fn distance(&self, metres: f64) -> Line {
        let term = Term::length(self.pair[0].gaps(&self.pair[1]).max(Vec3::ZERO));
        Line::sum("Distance, with each overlap as 0", &term, metres * self.unit.in_a_metre).then(self.unit.symbol)
    }

    /// A moves `by` so many metres, up every axis, and the engine finds that it first touches B after `metres`.
    pub fn first_contact(&self, by: Vec3, metres: f64) -> Vec<Line> {
        let [a, b] = &self.pair;
        let by = by * self.unit.in_a_metre;
        let mut lines = vec![Line::given(
            "t is the share of the move at which A's leading face comes level with B's opposing one.",
        )];
        let shares = (b.min - a.max) / by;
        for (axis, name) in AXES.into_iter().enumerate() {
            let term = (number(b.min[axis]) - number(a.max[axis])) / number(by[axis]);
            lines.push(Line::sum(&format!("On {name}, t"), &term, shares[axis]));
        }
        let last = shares.max_position();
        let distance = metres * self.unit.in_a_metre;
        let greatest = Line::sum(
            "They touch when the last gap closes, at t",
            &Term::greatest(shares.to_array()),
            distance / by.length(),
        );
        lines.push(greatest.then(format!(", on their {} faces", AXES[last])));
        let term = number(shares[last]) * Term::length(by);
        lines.push(Line::sum("Distance = t × the length of the move", &term, distance).then(self.unit.symbol));
        lines
    }

    /// `metres` is the engine's depth.
    pub fn depth(&self, metres: f64) -> Vec<Line> {
        let [a, b] = self.pair.map(Obb::aligned);
        let shadows = Vec3::AXES.map(|axis| Shadows::of_boxes(&a, &b, axis));
        let push = |(name, shadows): (&str, &Shadows)| {
            let Shadows { a, b, .. } = shadows;
            let term = Term::Least(vec![number(a[1]) - number(b[0]), number(b[1]) - number(a[0])]);
            Line::sum(&format!("Push on {name}, the shorter way out"), &term, shadows.push()).then(self.unit.symbol)
        };
        let least = Term::least(shadows.iter().map(Shadows::push));
        let depth = Line::sum("Depth = the least push", &least, metres * self.unit.in_a_metre).then(self.unit.symbol);
        AXES.into_iter().zip(&shadows).map(push).chain([depth]).collect()
    }
}
