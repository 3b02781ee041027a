//! A calculator for printed working. It shares no code with what prints it.

use super::working::gaps::{Aligned, MILLIMETRES};
use super::working::moving::Move;
use super::working::shadows::Boxes;
use super::working::{Line, blocks};
use crate::geometry::convex::Face;
use crate::geometry::sat::{AxisSet, AxisTable};
use crate::geometry::{Obb, Solid, Vec3, turn_from_degrees};
use crate::narrow_phase::Limits;
use crate::narrow_phase::explain::Explanation;
use crate::testing;

struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn takes(&mut self, word: &str) -> bool {
        self.0.strip_prefix(word).inspect(|rest| self.0 = rest).is_some()
    }

    fn closed(&mut self, value: f64, bracket: &str) -> Option<f64> {
        self.takes(bracket).then_some(value)
    }

    fn number(&mut self) -> Option<f64> {
        let sign = if self.takes("−") { -1.0 } else { 1.0 };
        let end = self.0.find(|letter: char| !letter.is_ascii_digit() && letter != '.').unwrap_or(self.0.len());
        let digits = self.0[..end].trim_end_matches('.');
        let value: f64 = digits.parse().ok()?;
        self.0 = &self.0[digits.len()..];
        Some(sign * value)
    }

    fn list(&mut self, pick: fn(f64, f64) -> f64) -> Option<f64> {
        let mut value = self.sum()?;
        while self.takes(", ") {
            value = pick(value, self.sum()?);
        }
        self.closed(value, ")")
    }

    fn atom(&mut self) -> Option<f64> {
        let is_negative = self.0.starts_with('−');
        let value = if self.takes("(") {
            self.sum().and_then(|value| self.closed(value, ")"))
        } else if self.takes("|") {
            self.sum().and_then(|value| self.closed(value.abs(), "|"))
        } else if self.takes("√(") {
            self.sum().and_then(|value| self.closed(value.sqrt(), ")"))
        } else if self.takes("min(") {
            self.list(f64::min)
        } else if self.takes("max(") {
            self.list(f64::max)
        } else {
            self.number()
        }?;
        Some(if self.takes("²") { value * value * if is_negative { -1.0 } else { 1.0 } } else { value })
    }

    fn product(&mut self) -> Option<f64> {
        let mut value = self.atom()?;
        loop {
            if self.takes(" × ") {
                value *= self.atom()?;
            } else if self.takes(" / ") {
                value /= self.atom()?;
            } else {
                return Some(value);
            }
        }
    }

    fn sum(&mut self) -> Option<f64> {
        let mut value = self.product()?;
        loop {
            if self.takes(" + ") {
                value += self.product()?;
            } else if self.takes(" − ") {
                value -= self.product()?;
            } else {
                return Some(value);
            }
        }
    }
}

/// Every number in a text that is no part of a name.
pub fn numbers_in(text: &str) -> Vec<f64> {
    let words = text.split([' ', '(', '|']).filter(|word| !word.starts_with(char::is_alphabetic));
    words.filter_map(|word| Reader(word).number()).collect()
}

/// Redoes each `sum = result` and each comparison in a text. Returns how many were right, or the first that is not.
pub fn redo(text: &str) -> Result<usize, String> {
    let mut done = 0;
    for two in Vec::from_iter(text.split(" = ")).windows(2) {
        let mut reader = Reader(two[0]);
        let value = reader.sum().filter(|_| reader.0.is_empty());
        let Some((value, printed)) = value.zip(Reader(two[1]).number()) else { continue };
        let scale = if (printed * 1e3 - (printed * 1e3).round()).abs() > 0.01 { 1e4 } else { 1e3 };
        if (value * scale).round() != (printed * scale).round() {
            return Err(format!("{text}: the sum gives {value}"));
        }
        done += 1;
    }
    for two in Vec::from_iter(text.split(' ')).windows(3).filter(|words| [">", "≤"].contains(&words[1])) {
        let Some((left, right)) = Reader(two[0]).number().zip(Reader(two[2]).number()) else { continue };
        if (left > right) != (two[1] == ">") {
            return Err(format!("{text}: the comparison is false"));
        }
        done += 1;
    }
    Ok(done)
}

pub fn redo_all(lines: &[Line]) -> usize {
    for line in lines.iter().filter(|line| line.open != line.full) {
        assert_eq!(redo(&line.open), Ok(0), "{} gives its answer away", line.open);
    }
    lines.iter().map(|line| redo(&line.full).unwrap()).sum()
}

#[test]
fn the_calculator_finds_a_sum_that_has_too_few_digits() {
    assert!(redo("rA = 2.2 × 0.98 + 0.8 × 0.17 = 2.31 m").is_err());
    assert!(redo("Yes: 3.605 > 3.605, so").is_err());
    assert!(redo("d = √(−3² + 5²) = 5.831").is_err());
    assert_eq!(redo("t = |1 − (2 + 3)| / max(−1, 8) = 0.5: a hit"), Ok(1));
}

#[test]
fn the_classroom_widget_is_worked_with_the_published_figures() {
    let rectangle = |x: f64, y: f64, half: [f64; 2], degrees: f64| {
        Obb::new(Vec3::new(x, y, 0.0), Vec3::new(half[0], half[1], 0.1), turn_from_degrees([0.0, 0.0, degrees]))
    };
    let pair = [rectangle(3.4, 3.2, [2.2, 0.8], 20.0), rectangle(6.4, 5.4, [1.3, 0.6], 30.0)];
    let lines = Boxes { pair, set: AxisSet::Plan }.test(&AxisTable::new(&pair[0], &pair[1], AxisSet::Plan).axes[2]);
    assert_eq!(lines[1].full, "|d · L| = |3 × 0.866 + 2.2 × 0.5| = 3.698");
    assert_eq!(lines[5].full, "Is |d · L| > rA + rB?  Yes: 3.698 > 3.605, so gap = 3.698 − 3.605 = 0.093 m");
    assert_eq!(redo_all(&lines), 6);
}

#[test]
fn the_sums_of_every_axis_come_out_as_printed() {
    let random = &mut fastrand::Rng::with_seed(1);
    for case in 0..60 {
        let survey = Vec3::new(5e5, 6e6, 0.0) * f64::from(case % 2);
        let pair = [(); 2].map(|()| testing::random_box(random).moved(survey));
        let boxes = Boxes { pair, set: AxisSet::Space };
        for axis in AxisTable::new(&pair[0], &pair[1], AxisSet::Space).axes {
            assert_eq!(redo_all(&boxes.test(&axis)), 6);
            assert_eq!(redo_all(&boxes.overlap_and_push(&axis)), 5);
        }
    }
}

#[test]
fn the_sums_of_the_building_blocks_come_out_as_printed() {
    let random = &mut fastrand::Rng::with_seed(2);
    let mut cuts = 0;
    for _ in 0..100 {
        let [p, p_end, q, q_end] = [(); 4].map(|()| testing::vector(random) * 2.0);
        let lines = blocks::two_lines([[p, p_end], [q, q_end]]);
        assert_eq!(redo_all(&lines), 3);
        let [s, t] = [4, 5].map(|row| numbers_in(lines[row].full.rsplit(" = ").next().unwrap())[0]);
        for line in &lines[2..4] {
            let equation = line.full.split(", so ").nth(1).unwrap();
            let [of_s, of_t, total] = numbers_in(equation)[..] else { panic!("{equation}") };
            let of_t = if equation.contains("s −") { -of_t } else { of_t };
            let slack = (of_s.abs() + of_t.abs() + s.abs() + t.abs() + 1.0) * 6e-4;
            testing::assert_near(of_s * s + of_t * t, total, slack);
        }

        let faces = blocks::named_faces(&Solid::cuboid(testing::random_box(random)).convex().unwrap());
        assert_eq!(redo_all(&blocks::point_in(&faces, p)), 6);
        assert_eq!(redo_all(&blocks::segment_against(&faces, [p, q])), 6);
        let surface = Face::new(vec![p, p_end, q]).unwrap();
        cuts +=
            faces.iter().map(|(name, face)| redo_all(&blocks::surface_against(&surface, name, face))).sum::<usize>();
    }
    assert!(cuts > 50, "{cuts}");
}

#[test]
fn the_sums_of_gaps_and_of_moves_come_out_as_printed() {
    let random = &mut fastrand::Rng::with_seed(3);
    let mut contacts = 0;
    for _ in 0..100 {
        let obbs = [0.0, 6.0].map(|x| testing::random_box(random).moved(Vec3::X * x));
        let [a, b] = obbs.map(|obb| Solid::cuboid(Obb::aligned(obb.aabb())));
        let aligned = Aligned::new(obbs.map(|obb| obb.aabb()), MILLIMETRES);
        let distance = Explanation::new(&a, &b, false, Limits::default()).measure.distance.unwrap_or_default();
        assert_eq!(redo_all(&aligned.gaps()) + redo_all(&[aligned.distance(distance)]), 4);

        let [mover, obstacle] = obbs.map(Solid::cuboid);
        let moved = Move::new(&mover, Vec3::X * 9.0 + testing::vector(random), &obstacle).unwrap();
        assert_eq!(redo_all(&moved.culling(["Box", "Wall"])), 6);
        assert_eq!(redo_all(&[moved.volume_faces()]) + redo_all(&moved.swallowing(&moved.solids[1], "it")), 2);
        let edges = redo_all(&moved.forward.lines("its", "m")) + redo_all(&moved.backward.lines("its", "−m"));
        assert_eq!(redo_all(&moved.first_contact()), usize::from(edges > 0));
        contacts += usize::from(moved.impact.is_some());
    }
    assert!(contacts > 20, "{contacts}");
}
