//! The exercises, done again from their printed words alone, by other methods than the engine's.

use super::arithmetic_tests::{numbers_in, redo_all};
use super::exercises::{Answer, Exercise, ExerciseSheet, Mark, Topic};
use super::worksheet;
use crate::geometry::{Pose, Vec3};
use parry3d::query::{self, Ray, RayCast, ShapeCastOptions};
use parry3d::shape::Cuboid;
use strum::VariantArray;

/// Projects every corner. A box is its centre and its three half axes.
fn gap_between_corners(boxes: [[Vec3; 4]; 2], axis: Vec3) -> f64 {
    let [a, b] = boxes.map(|[center, u, v, w]| {
        let corner = |bits: u8| {
            [u, v, w]
                .iter()
                .zip([1, 2, 4])
                .fold(center, |sum, (half, bit)| if bits & bit > 0 { sum + half } else { sum - half })
        };
        let along = Vec::from_iter((0..8).map(|bits| corner(bits).dot(axis.normalize())));
        [along.iter().copied().fold(f64::MAX, f64::min), along.iter().copied().fold(f64::MIN, f64::max)]
    });
    (b[0] - a[1]).max(a[0] - b[1])
}

fn cuboid(spans: &[f64]) -> (Pose, Cuboid) {
    let [min, max] = [0, 1].map(|end| Vec3::new(spans[end], spans[2 + end], spans[4 + end]));
    (Pose::from_translation(min.midpoint(max)), Cuboid::new((max - min) / 2.0))
}

pub fn value_of(exercise: &Exercise) -> f64 {
    let Answer::Amount(amount) = &exercise.answer else { panic!("its answer is no number") };
    amount.value
}

/// `axis` begins with a name such as `B1`.
fn gap_in_plan(exercise: &Exercise, axis: &[u8]) -> f64 {
    let boxes = [0, 1].map(|line| {
        let [x, y, long, short, degrees] = numbers_in(&exercise.givens[line])[..] else { panic!() };
        let (sine, cosine) = degrees.to_radians().sin_cos();
        [Vec3::new(x, y, 0.0), Vec3::new(cosine, sine, 0.0) * long, Vec3::new(-sine, cosine, 0.0) * short, Vec3::Z]
    });
    gap_between_corners(boxes, boxes[usize::from(axis[0] - b'A')][usize::from(axis[1] - b'0')])
}

fn solved(topic: Topic, exercise: &Exercise) -> f64 {
    let given: Vec<Vec<f64>> = exercise.givens.iter().map(|line| numbers_in(line)).collect();
    let vector = |line: usize, place: usize| Vec3::from_slice(&given[line][3 * place..]);
    let axis = exercise.question.split("along ").nth(1).unwrap_or_default().as_bytes();
    match topic {
        Topic::Plan => gap_in_plan(exercise, axis),
        Topic::Verdict => unreachable!("its answer is no number"),
        Topic::Space => {
            let boxes = [(1, Vec3::ZERO), (2, vector(0, 0))].map(|(line, center)| {
                let [u, v, w] = [0, 1, 2].map(|index| vector(line, index + 1) * vector(line, 0)[index]);
                [center, u, v, w]
            });
            let [of_a, of_b] = [axis[1], axis["Ax × B".len()]].map(|letter| usize::from(letter - b'x') + 1);
            gap_between_corners(boxes, boxes[0][of_a].cross(boxes[1][of_b]))
        }
        Topic::Depth | Topic::Clearance => {
            let [a, b] = [0, 1].map(|line| cuboid(&given[line]));
            query::contact(&a.0, &a.1, &b.0, &b.1, 1e6).unwrap().unwrap().dist.abs()
        }
        Topic::Sweep => {
            let pairs = given.iter().enumerate().flat_map(|(place, a)| given[..place].iter().map(move |b| (a, b)));
            pairs.filter(|(a, b)| a[0] < b[1] && b[0] < a[1]).count() as f64
        }
        Topic::Lines => {
            let normal = (vector(0, 1) - vector(0, 0)).cross(vector(1, 1) - vector(1, 0)).normalize();
            normal.dot(vector(1, 0) - vector(0, 0)).abs()
        }
        Topic::Segment => {
            let (pose, shape) = cuboid(&given[0]);
            let ray = Ray::new(vector(1, 0), (vector(1, 1) - vector(1, 0)).normalize());
            shape.cast_ray(&pose, &ray, 100.0, true).unwrap()
        }
        Topic::Moving => {
            let [a, b] = [0, 1].map(|line| cuboid(&given[line]));
            let way = vector(2, 0).normalize();
            let hit = query::cast_shapes(&a.0, way, &a.1, &b.0, Vec3::ZERO, &b.1, ShapeCastOptions::default());
            hit.unwrap().unwrap().time_of_impact
        }
    }
}

#[test]
fn the_keys_of_a_hundred_seeds_follow_from_what_is_printed() {
    for sheet in (1..=100).map(|seed| ExerciseSheet { seed, ..ExerciseSheet::default() }) {
        for number in 1..=sheet.count {
            let (topic, exercise) = (sheet.topic_of(number), sheet.exercise(number));
            let wanted = solved(topic, &exercise);
            let context = format!("seed {}, exercise {number}: {wanted} against {}", sheet.seed, exercise.answer.key());
            assert!((numbers_in(&exercise.answer.key())[0] - wanted).abs() < 1e-3, "{context}");
            assert!(redo_all(&exercise.working) > 0 || topic == Topic::Sweep, "{context}");
            assert!(exercise.working.last().unwrap().full.ends_with(&exercise.answer.key()), "{context}");

            let decimals = if exercise.answer.unit() == "m" { 2 } else { 0 };
            let off = if decimals == 2 { 0.03 } else { 2.0 };
            assert_eq!(exercise.answer.mark(&format!("{wanted:.decimals$}")), Ok(Mark::Right), "{context}");
            assert_ne!(exercise.answer.mark(&format!("{:.decimals$}", wanted + off)), Ok(Mark::Right), "{context}");
        }
    }
}

#[test]
fn a_verdict_is_right_only_with_an_axis_that_proves_it() {
    let mut apart = 0;
    for seed in 1..=100 {
        let exercise = ExerciseSheet { seed, count: 1, topic: Some(Topic::Verdict) }.exercise(1);
        let gaps = ["A1", "A2", "B1", "B2"].map(|axis| (axis, gap_in_plan(&exercise, axis.as_bytes())));
        let widest = gaps.iter().map(|(_, gap)| *gap).fold(f64::MIN, f64::max);
        apart += u32::from(widest > 0.0);
        for (axis, gap) in gaps {
            let is_right = |text: String| exercise.answer.mark(&text).unwrap() == Mark::Right;
            assert_eq!(is_right(format!("They are apart, on {axis}.")), gap > 0.0, "seed {seed}, {axis}");
            assert_eq!(is_right(format!("CLASH {}", axis.to_lowercase())), gap < 0.0 && gap == widest, "seed {seed}");
        }
        assert!(redo_all(&exercise.working) >= 16);
        assert_eq!(exercise.answer.mark(&exercise.answer.key()), Ok(Mark::Right));
        assert_ne!(exercise.answer.mark("apart A1 A2 B1 B2"), Ok(Mark::Right));
        for text in
            ["apart", "B1", "no clash, B1", "they don't clash on A1", "they aren’t apart on A1", "clash or apart A1"]
        {
            assert!(exercise.answer.mark(text).is_err(), "{text}");
        }
    }
    assert!((30..=70).contains(&apart), "{apart}");
}

#[test]
fn an_answer_may_have_any_unit_and_a_common_mistake_gets_its_hint() {
    let exercise = ExerciseSheet::default().exercise(1);
    let millimetres = format!("{:.0} mm", value_of(&exercise) * 1000.0);
    let with_comma = format!("{:.2}", value_of(&exercise)).replace('.', ",");
    assert_eq!([&millimetres, &with_comma].map(|text| exercise.answer.mark(text)), [Ok(Mark::Right), Ok(Mark::Right)]);
    assert!(exercise.answer.mark(&(-value_of(&exercise)).to_string()).unwrap().sentence().contains("sign"));
    let at_the_limits = ["0.69", "0.71"]
        .map(|text| ExerciseSheet { seed: 7, ..ExerciseSheet::default() }.exercise(3).answer.mark(text));
    assert_eq!(at_the_limits, [Ok(Mark::Right), Ok(Mark::Right)]);
    assert!(exercise.answer.mark("no idea").is_err());
    assert!(ExerciseSheet::default().exercise(4).answer.mark("2.5").unwrap_err().contains("whole number"));
}

/// A worksheet that was handed out must still be checked by a later release.
#[test]
fn a_seed_keeps_its_exercises() {
    let keys = Vec::from_iter(
        (1..=8).map(|number| ExerciseSheet { seed: 7, ..ExerciseSheet::default() }.exercise(number).answer.key()),
    );
    assert_eq!(keys, ["−0.565 m", "−0.736 m", "0.7 m", "7", "161.555 mm", "1.069 m", "5.679 m", "2.062 m"]);
}

#[test]
fn a_worksheet_has_its_answers_in_the_key_alone() {
    for &topic in Topic::VARIANTS {
        let sheet = ExerciseSheet { seed: 3, count: 5, topic: Some(topic) };
        let [with, without] =
            [true, false].map(|has_key| String::from_utf8(worksheet::write(&sheet, has_key)).unwrap());
        let heading = format!("5. {}: {}</h2>", topic.title(), sheet.exercise(5).answer.key());
        assert!(with.split_once("class=\"key\"").unwrap().1.contains(&heading));
        assert!(!without.contains(&heading) && !without.contains("Key to") && !with.contains("NaN"));
        assert_eq!(without.matches("<svg").count(), 5);
    }
}
