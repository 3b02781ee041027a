//! Exercises on boxes that are aligned with the axes.

use super::answer::{Amount, Answer, Measure};
use super::dice::Dice;
use super::exercise::{Exercise, Figure};
use crate::broad_phase::sorted_list::{Entry, SortedList};
use crate::geometry::{Aabb, Obb, Solid, Vec3};
use crate::lessons::working::gaps::{Aligned, METRES, MILLIMETRES};
use crate::lessons::working::{Line, spans, sweep_and_prune};
use crate::narrow_phase::Limits;
use crate::narrow_phase::explain::Explanation;

const NAMES: [&str; 6] = ["A", "B", "C", "D", "E", "F"];

pub fn figure_of(boxes: &[Aabb], is_plan: bool) -> Figure {
    let named = NAMES.iter().zip(boxes).map(|(name, bounds)| (name.to_string(), Obb::aligned(*bounds)));
    Figure { boxes: named.collect(), lines: Vec::new(), is_plan }
}

fn explain(pair: [Aabb; 2]) -> Explanation {
    let [a, b] = pair.map(|bounds| Solid::cuboid(Obb::aligned(bounds)));
    Explanation::new(&a, &b, false, Limits::default())
}

/// One shadow always lies inside the other somewhere, so that the least overlap is not the depth.
pub fn depth(dice: &mut Dice) -> Option<Exercise> {
    let pair = [dice.aligned(0..=5, 10..=30, 0.1), dice.aligned(-5..=15, 2..=20, 0.1)];
    let measure = explain(pair).measure;
    let (depth, overlap) = measure.depth().zip(measure.overlap).filter(|(depth, overlap)| depth - overlap > 0.05)?;
    let boxes = Aligned::new(pair, METRES);
    Some(Exercise {
        givens: boxes.givens(["Box A", "Box B"]).map(|line| line.full + ".").into(),
        question: "They clash. What is the depth, which is the shortest move that frees them?".into(),
        answer: Answer::Amount(Amount {
            measure: Measure::Metres,
            value: depth,
            slips: vec![(
                overlap,
                "That is the least overlap. One shadow lies inside the other there, so it must go further.",
            )],
        }),
        working: boxes.depth(depth),
        figure: figure_of(&pair, false),
    })
}

pub fn clearance(dice: &mut Dice) -> Option<Exercise> {
    let pair = [dice.aligned(0..=5, 15..=30, 0.01), dice.aligned(15..=45, 10..=25, 0.01)];
    let gaps = pair[0].gaps(&pair[1]);
    if gaps.cmpgt(Vec3::splat(0.015)).bitmask().count_ones() < 2 || gaps.abs().min_element() < 0.005 {
        return None;
    }
    let distance = explain(pair).measure.distance?;
    let boxes = Aligned::new(pair, MILLIMETRES);
    let open = gaps.max(Vec3::ZERO) * 1000.0;
    Some(Exercise {
        givens: boxes.givens(["Box A", "Box B"]).map(|line| line.full + ".").into(),
        question: "How far apart are they?".into(),
        answer: Answer::Amount(Amount {
            measure: Measure::Millimetres,
            value: distance * 1000.0,
            slips: vec![
                (open.max_element(), "That is the widest gap, which is all that an inflated box sees."),
                (open.element_sum(), "The gaps are at right angles, so add their squares."),
                (gaps.length() * 1000.0, "Where the boxes overlap on an axis, the gap counts as 0."),
            ],
        }),
        working: boxes.gaps().into_iter().chain([boxes.distance(distance)]).collect(),
        figure: figure_of(&pair, false),
    })
}

/// Boxes start at whole numbers and end at halves, so that none only touches another.
pub fn sweep(dice: &mut Dice) -> Option<Exercise> {
    let boxes = NAMES.map(|_| {
        let min = Vec3::new(dice.whole(0..=12), dice.whole(0..=6), 0.0);
        Aabb { min, max: min + Vec3::new(dice.whole(1..=5), dice.whole(1..=2), 0.0) + 0.5 }
    });
    let list = SortedList::new((0..).zip(boxes).map(|(id, bounds)| Entry { id, bounds }).collect());
    let tests = sweep_and_prune::tests(&list);
    let candidates = tests.iter().filter(|test| test.overlaps).count();
    let has_ties = list.entries().windows(2).any(|two| two[0].bounds.min.x == two[1].bounds.min.x);
    if has_ties || !(3..=8).contains(&tests.len()) || !(1..tests.len()).contains(&candidates) {
        return None;
    }
    let order = Vec::from_iter(list.entries().iter().map(|entry| NAMES[entry.id as usize])).join(", ");
    let mut working = vec![Line::given(format!("In the order of their starts on X, they are {order}."))];
    working.extend(tests.iter().map(|test| test.line(&NAMES, 2)));
    working.push(Line::equals("Pairs tested", tests.len().to_string()));
    Some(Exercise {
        givens: NAMES.iter().zip(&boxes).map(|(name, bounds)| format!("{name} spans {}.", spans(bounds, 2))).collect(),
        question: "Sweep and prune passes along X. How many pairs does it test?".into(),
        answer: Answer::Amount(Amount {
            measure: Measure::Count,
            value: tests.len() as f64,
            slips: vec![
                (candidates as f64, "Those are the candidates. Count the pairs that are tested and dropped too."),
                ((NAMES.len() * (NAMES.len() - 1) / 2) as f64, "That is every pair. The sweep skips those apart on X."),
            ],
        }),
        working,
        figure: figure_of(&boxes, true),
    })
}
