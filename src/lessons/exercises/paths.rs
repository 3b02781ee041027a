//! Exercises on lines, segments and moves.

use super::aligned::figure_of;
use super::answer::{Amount, Answer, Measure};
use super::dice::Dice;
use super::exercise::{Exercise, Figure};
use crate::geometry::lines::closest_on_lines;
use crate::geometry::{Obb, Solid, Vec3, sweep};
use crate::lessons::working::gaps::{Aligned, METRES};
use crate::lessons::working::{Line, Term, blocks, number, point, spans};

/// A hit that is nearer than this to the rim of its face could be on either face to someone who rounds.
const LEAST_MARGIN: f64 = 0.1;

pub fn lines(dice: &mut Dice) -> Option<Exercise> {
    let [p, u, q, v] = [0..=4, -3..=3, 0..=4, -3..=3].map(|range| dice.vector(range));
    let [s, t] = closest_on_lines(p, u, q, v).filter(|shares| shares.iter().all(|share| (0.1..0.9).contains(share)))?;
    let distance = Some((p + u * s).distance(q + v * t)).filter(|&distance| distance > 0.3)?;
    let ends = [[p, p + u], [q, q + v]];
    let through = |name: &str, ends: [Vec3; 2]| {
        format!("Line {name} passes through {} and {}.", point(ends[0], 3), point(ends[1], 3))
    };
    Some(Exercise {
        givens: vec![through("P", ends[0]), through("Q", ends[1])],
        question: "How close do the two lines come?".into(),
        answer: Answer::Amount(Amount {
            measure: Measure::Metres,
            value: distance,
            slips: vec![(distance * distance, "That is the square of the distance.")],
        }),
        working: blocks::two_lines(ends),
        figure: Figure { lines: vec![("P".into(), ends[0]), ("Q".into(), ends[1])], ..Figure::default() },
    })
}

/// The segment always meets some face's plane off that face before it meets the solid.
pub fn segment(dice: &mut Dice) -> Option<Exercise> {
    let bounds = dice.aligned(1..=3, 2..=4, 1.0);
    let ends = [dice.vector(-2..=2), dice.vector(3..=8)];
    let solid = Solid::cuboid(Obb::aligned(bounds)).convex()?;
    let faces = blocks::named_faces(&solid);
    let hits = solid.segment_hits(ends);
    let faces_near = |hit: &Vec3| solid.faces.iter().filter(|face| face.height(*hit) > -LEAST_MARGIN).count();
    if hits.is_empty() || bounds.grown(LEAST_MARGIN).contains(ends[0]) || hits.iter().any(|hit| faces_near(hit) > 1) {
        return None;
    }
    let length = ends[0].distance(ends[1]);
    let distance = ends[0].distance(hits[0]);
    let shares = solid.faces.iter().filter_map(|face| face.crossing(ends)).filter(|&share| share > 0.0);
    let to_first_plane =
        shares.reduce(f64::min).map(|share| share * length).filter(|to| distance - to > LEAST_MARGIN)?;
    let mut working = blocks::segment_against(&faces, ends);
    let term = number(distance / length) * Term::length(ends[1] - ends[0]);
    working.push(Line::sum("Distance = t of the first hit × the length", &term, distance).then(" m"));
    Some(Exercise {
        givens: vec![
            format!("Box A spans {} m.", spans(&bounds, 3)),
            format!("A segment runs from p = {} to q = {}.", point(ends[0], 3), point(ends[1], 3)),
        ],
        question: "How far from p does the segment first meet the box?".into(),
        answer: Answer::Amount(Amount {
            measure: Measure::Metres,
            value: distance,
            slips: vec![
                (to_first_plane, "There it meets the plane of a face, but not the face."),
                (distance / length, "That is t, the share of the segment. Multiply it by the length."),
            ],
        }),
        working,
        figure: Figure { lines: vec![("p".into(), ends)], ..figure_of(&[bounds], false) },
    })
}

pub fn moving(dice: &mut Dice) -> Option<Exercise> {
    let pair = [dice.aligned(0..=2, 2..=3, 0.5), dice.aligned(3..=8, 1..=6, 0.5)];
    let by = Vec3::new(dice.whole(4..=8), dice.whole(1..=6), dice.whole(1..=4));
    let [mover, obstacle] = pair.map(|bounds| Solid::cuboid(Obb::aligned(bounds)));
    let impact = sweep::first_impact(&mover, by, &obstacle, 0.0)?;
    let distance = Some(impact.distance).filter(|&distance| distance > 0.5)?;
    // They must meet face to face, and not by a graze of their edges.
    let gaps = pair[0].moved(by.normalize() * distance).gaps(&pair[1]);
    if gaps.cmplt(Vec3::splat(-LEAST_MARGIN)).bitmask().count_ones() < 2 {
        return None;
    }
    let mut givens: Vec<String> =
        Aligned::new(pair, METRES).givens(["Box A", "Box B"]).map(|line| line.full + ".").into();
    givens.push(format!("A moves in a straight line, by {}.", point(by, 3)));
    let working = Aligned::new(pair, METRES).first_contact(by, distance);
    let start = pair[0].center();
    Some(Exercise {
        givens,
        question: "How far has A gone when it first touches B?".into(),
        answer: Answer::Amount(Amount {
            measure: Measure::Metres,
            value: distance,
            slips: vec![
                (distance / by.length(), "That is the share of the move. Multiply it by the move's length."),
                (pair[0].gaps(&pair[1])[gaps.max_position()], "That is the gap on one axis, but A moves at a slant."),
            ],
        }),
        working,
        figure: Figure { lines: vec![("move".into(), [start, start + by])], ..figure_of(&pair, false) },
    })
}
