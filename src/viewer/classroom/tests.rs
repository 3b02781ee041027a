//! What must hold for every part of every lesson, with any numbers that can be typed.

use super::inputs::Quantity;
use super::lesson::Lesson;
use super::lessons;
use super::scene_file::{entry_of, restored};
use crate::formats::project::LessonEntry;
use crate::lessons::LESSONS;
use crate::lessons::arithmetic_tests::redo_all;
use fastrand::Rng;

const PARTS: [&str; 20] = [
    "descend",
    "refit",
    "above",
    "front",
    "lines",
    "point",
    "segment",
    "surface",
    "end-only",
    "cull",
    "volume",
    "swallowed",
    "forward",
    "backward",
    "contact",
    "floor",
    "slide",
    "grow",
    "map",
    "plan",
];

fn each_part(mut visit: impl FnMut(usize, Box<dyn Lesson>)) {
    for index in 0..LESSONS.len() {
        visit(index, lessons::start(index));
        for part in PARTS {
            let mut lesson = lessons::start(index);
            if lesson.open_part(part) {
                visit(index, lesson);
            }
        }
    }
}

/// Changes some numbers, as a drag or a teacher would. Positions go up to `reach` centimetres.
fn vary(lesson: &mut dyn Lesson, reach: i32, random: &mut Rng) {
    for input in lesson.inputs() {
        let (least, most) = input.quantity.range().into_inner();
        for value in input.values.iter_mut() {
            let changed = match input.quantity {
                _ if random.u8(..3) > 0 => continue,
                Quantity::Position => *value + f64::from(random.i32(-reach..=reach)) / 100.0,
                Quantity::Size | Quantity::Margin => (*value * f64::from(random.i32(700..=1300))).round() / 1000.0,
                Quantity::Degrees(_) => *value + f64::from(random.i32(-40..=40)),
                Quantity::Whole(_) => f64::from(random.i32(0..=4)),
            };
            *value = changed.clamp(least, most);
        }
    }
}

#[test]
fn every_sum_on_every_board_comes_out_as_printed() {
    let random = &mut Rng::with_seed(1);
    let mut sums = [0; LESSONS.len()];
    each_part(|index, mut lesson| {
        for _ in 0..12 {
            sums[index] += redo_all(&lesson.board().lines);
            vary(lesson.as_mut(), 30, random);
        }
    });
    let without: Vec<&str> =
        LESSONS.iter().zip(sums).filter(|(_, sums)| *sums == 0).map(|(lesson, _)| lesson.name).collect();
    assert_eq!(without, ["sweep-and-prune", "exercises"]);
}

#[test]
fn the_answer_to_each_question_goes_with_the_scene() {
    let random = &mut Rng::with_seed(2);
    each_part(|index, mut lesson| {
        let right =
            |lesson: &mut dyn Lesson| lesson.question().map(|mut question| question.answers.remove(question.right));
        let Some(first) = right(lesson.as_mut()) else { return };
        let start = entry_of(LESSONS[index].name, lesson.as_mut());
        let changes = [2, 10, 50, 200, 800].into_iter().cycle().take(500).any(|reach| {
            let mut other = restored(index, &start).unwrap();
            vary(other.as_mut(), reach, random);
            right(other.as_mut()).is_some_and(|answer| answer != first)
        });
        // Ten elements always make 45 pairs, and three faces of a box lead unless its move runs exactly along one.
        assert!(changes || matches!(lesson.part(), Some("floor" | "cull")), "{} {:?}", start.name, start.part);
    });
}

#[test]
fn a_saved_entry_gives_the_same_board() {
    let random = &mut Rng::with_seed(3);
    each_part(|index, mut lesson| {
        vary(lesson.as_mut(), 30, random);
        for mut choice in lesson.choices() {
            choice.restore(if choice.saved().1 == 1.0 { 0.0 } else { 1.0 }).or_else(|_| choice.restore(2.0)).unwrap();
        }
        let mut again = restored(index, &entry_of(LESSONS[index].name, lesson.as_mut())).unwrap();
        let words = |lesson: &mut dyn Lesson| Vec::from_iter(lesson.board().lines.into_iter().map(|line| line.full));
        assert_eq!(words(again.as_mut()), words(lesson.as_mut()));
        assert_eq!(again.part(), lesson.part());
    });
}

#[test]
fn a_saved_entry_that_is_wrong_says_how() {
    let fault = |part: Option<&str>, name: &str, values: &[f64]| {
        let entry = LessonEntry::new("shadows", part.map(String::from), [(name.into(), values.into())].into());
        restored(0, &entry).err().unwrap()
    };
    assert_eq!(fault(None, "A half size", &[1.0, 0.0]), "`A half size` must be from 0.001 m to 1000 m");
    assert_eq!(fault(None, "A centre", &[1.0, 2.0, 3.0]), "`A centre` has 3 numbers, and needs 2");
    assert_eq!(fault(None, "C centre", &[1.0, 2.0]), "the lesson `shadows` has no value `C centre`");
    assert_eq!(fault(Some("cull"), "A centre", &[1.0, 2.0]), "the lesson `shadows` has no part `cull`");
}

#[test]
fn the_most_extreme_numbers_still_give_a_board_and_a_view() {
    let random = &mut Rng::with_seed(4);
    each_part(|_, mut lesson| {
        for _ in 0..15 {
            for input in lesson.inputs() {
                let (least, most) = input.quantity.range().into_inner();
                for value in input.values.iter_mut() {
                    *value = [least, most, 0f64.max(least), *value, *value, *value][random.usize(..6)];
                }
            }
            let board = lesson.board();
            let words = board.lines.iter().map(|line| &line.full).chain([&board.sentence]);
            assert_eq!(words.into_iter().find(|words| words.contains("NaN") || words.contains("inf ")), None);
            assert!(lesson.question().is_none_or(|question| question.right < question.answers.len()));
            assert!(lesson.extent(&lesson.outlook().camera()).iter().all(|point| point.is_finite()));
        }
    });
}
