//! Exercises on separating axes.

use super::answer::{Amount, Answer, Measure, Proof};
use super::dice::Dice;
use super::exercise::{Exercise, Figure};
use crate::geometry::sat::{Axis, AxisSet};
use crate::geometry::{Obb, Vec3, turn_from_degrees};
use crate::lessons::working::shadows::Boxes;
use crate::lessons::working::{Line, figure, point};

/// Nearer to touching than this, rounding could change the sign of a student's answer.
const LEAST_MARGIN: f64 = 0.05;
/// Edges that are nearer to parallel than this sine magnify a student's rounding.
const LEAST_SINE: f64 = 0.5;
/// A cross product longer than this is so nearly a unit one that forgetting to scale it would pass.
const GREATEST_SINE: f64 = 0.95;
/// Beyond this gap or push, a glance at the sketch would give the verdict.
const PLAIN_TO_SEE: f64 = 0.4;

/// Two rectangles, and the words that give them.
fn rectangles(dice: &mut Dice) -> (Boxes, Vec<String>) {
    let mut givens = Vec::new();
    let pair = [("A", 10..=30), ("B", 35..=65)].map(|(name, along)| {
        let center = Vec3::new(dice.tenths(along), dice.tenths(10..=45), 0.0);
        let half = Vec3::new(dice.tenths(10..=22), dice.tenths(3..=9), 0.1);
        let degrees = dice.whole(1..=17) * 10.0;
        let [at, sizes] = [center, half].map(|vector| point(vector, 2));
        givens
            .push(format!("Rectangle {name} has its centre at {at} and half sizes {sizes}, and is turned {degrees}°."));
        Obb::new(center, half, turn_from_degrees([0.0, 0.0, degrees]))
    });
    givens.push(
        "Turns are anticlockwise from X. Axis 1 runs along the first half size, and axis 2 along the second.".into(),
    );
    (Boxes { pair, set: AxisSet::Plan }, givens)
}

pub fn in_plan(dice: &mut Dice) -> Option<Exercise> {
    let (boxes, givens) = rectangles(dice);
    let axis = &boxes.table().axes[dice.index(4)];
    let mut exercise = on_axis(boxes, axis, givens, &[])?;
    exercise.working.splice(0..0, boxes.frames());
    Some(exercise)
}

/// The whole test: the student must find the axis.
pub fn verdict(dice: &mut Dice) -> Option<Exercise> {
    let (boxes, givens) = rectangles(dice);
    let table = boxes.table();
    let mut pushes = Vec::from_iter(table.distinct().map(|(_, shadows)| shadows.push()));
    pushes.sort_by(f64::total_cmp);
    let [least, next, _, _] = pushes[..] else { return None };
    let is_doubtful = pushes.iter().any(|push| push.abs() < LEAST_MARGIN) || next - least < LEAST_MARGIN;
    if is_doubtful || least.abs() > PLAIN_TO_SEE {
        return None;
    }
    let (row, shadows) = table.deciding();
    let is_apart = shadows.has_gap();
    let with_gap = table.axes.iter().filter(|axis| axis.shadows.is_some_and(|shadows| shadows.has_gap()));
    let right_axes = if is_apart { with_gap.map(Axis::label).collect() } else { vec![table.axes[row].label()] };
    let proof = Proof { is_apart, right_axes, all_axes: table.axes.iter().map(Axis::label).collect() };

    let mut working = Vec::from(boxes.frames());
    working.push(Line::given(boxes.offset() + "."));
    for axis in &table.axes {
        working.extend(boxes.test_without_offset(axis));
    }
    let answer = Answer::Proof(proof);
    let reason = if is_apart { "One gap is proof enough" } else { "No axis has a gap, and the least push frees them" };
    working.push(Line::given(format!("{reason}: {}", answer.key())).finding(is_apart));
    let question = "Do they clash? If not, name an axis that proves it: A1, A2, B1 or B2. If they do, name the axis \
        with the least push.";
    Some(Exercise { givens, question: question.into(), answer, working, figure: figure_of(boxes) })
}

pub fn in_space(dice: &mut Dice) -> Option<Exercise> {
    let beam = Vec3::new(dice.tenths(12..=22), dice.tenths(1..=3), dice.tenths(2..=4));
    let duct = Vec3::new(dice.tenths(1..=3), dice.tenths(10..=16), dice.tenths(1..=2));
    let turn = turn_from_degrees([dice.whole(1..=4) * 15.0, 0.0, dice.whole(1..=4) * 15.0]);
    let pair =
        [Obb::new(Vec3::ZERO, beam, turn_from_degrees([0.0; 3])), Obb::new(dice.vector(-12..=12) / 10.0, duct, turn)];
    let boxes = Boxes { pair, set: AxisSet::Space };
    let mut givens = vec![format!("Box A has its centre at the origin, and box B at {}.", point(pair[1].center, 3))];
    givens.extend(boxes.frames().map(|line| line.full));

    let [of_a, of_b] = [dice.index(3), dice.index(3)];
    let sine = pair[0].axis(of_a).cross(pair[1].axis(of_b)).length();
    if !(LEAST_SINE..GREATEST_SINE).contains(&sine) {
        return None;
    }
    let table = boxes.table();
    let axis = table.axes.iter().find(|axis| axis.sources == [Some(of_a), Some(of_b)])?;
    let unscaled = -axis.shadows?.push() * sine;
    on_axis(boxes, axis, givens, &[(unscaled, "Scale the cross product to length 1 first.")])
}

fn on_axis(boxes: Boxes, axis: &Axis, givens: Vec<String>, more_slips: &[(f64, &'static str)]) -> Option<Exercise> {
    let shadows = axis.shadows.filter(|shadows| shadows.push().abs() > LEAST_MARGIN)?;
    let answer = -shadows.push();
    let doubled = shadows.separation() - 2.0 * (shadows.separation() - answer);
    let mut working = boxes.test(axis);
    working.push(Line::equals("|d · L| − (rA + rB)", format!("{} m", figure(answer))));
    let mut slips = vec![
        (-answer, "The size is right, but the sign is not."),
        (doubled, "A radius is half of a shadow, so it takes the half sizes."),
    ];
    slips.extend(more_slips);
    Some(Exercise {
        givens,
        question: format!(
            "With L along {} and of length 1, what is |d · L| − (rA + rB)? It is positive for a gap.",
            axis.label()
        ),
        answer: Answer::Amount(Amount { measure: Measure::Metres, value: answer, slips }),
        working,
        figure: figure_of(boxes),
    })
}

fn figure_of(boxes: Boxes) -> Figure {
    Figure {
        boxes: vec![("A".into(), boxes.pair[0]), ("B".into(), boxes.pair[1])],
        lines: Vec::new(),
        is_plan: boxes.set == AxisSet::Plan,
    }
}
