//! What a tree needs after its shape has bent.

use super::study::{Branch, Study};
use crate::geometry::Obb;
use crate::lessons::working::{Line, Term, Tone, spans};
use crate::viewer::classroom::lesson::Board;
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::theme;
use crate::words::counted;

fn branch_of_b(study: &Study, number: u32) -> Option<&Branch> {
    study.trees[1].iter().find(|branch| branch.number == number)
}

pub fn draw(stage: &Stage, study: &Study, reveal: bool) {
    let pen = &stage.pen;
    for leaf in study.trees[1].iter().filter(|branch| branch_of_b(study, 2 * branch.number).is_none()) {
        pen.box_edges(&Obb::aligned(leaf.bounds), 1.3, pen.colours.text.lerp_to_gamma(theme::SIDES[1], 0.55));
    }
    if reveal {
        for point in study.true_contacts.iter() {
            pen.dot(*point, 3.5, if study.contacts.contains(point) { theme::OUTLINE } else { theme::WRONG });
        }
    }
}

pub fn board(study: &Study, is_refitted: bool) -> Board {
    let mut lines =
        vec![Line::given("Each leaf is fitted round its triangles, and then each parent round its two children.")];
    if let [Some(root), Some(left), Some(right)] = [1, 2, 3].map(|number| branch_of_b(study, number)) {
        for child in [left, right] {
            lines.push(
                Line::given(format!("B{} spans {} m", child.number, spans(&child.bounds, 3))).toned(Tone::Side(1)),
            );
        }
        for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
            let [starts, ends] = [[left.bounds.min, right.bounds.min], [left.bounds.max, right.bounds.max]]
                .map(|both| both.map(|corner| corner[axis]));
            let start = Term::least(starts).giving(root.bounds.min[axis]);
            let end = Term::greatest(ends).giving(root.bounds.max[axis]);
            lines.push(Line::asking(&format!("B1 on {name}?"), format!("start = {start}, end = {end}")));
        }
    }
    let [found, all] = [study.contacts.len(), study.true_contacts.len()];
    let boxes = if is_refitted { "With its boxes refitted" } else { "With the boxes that B had before it bent" };
    let missed = if found < all { " The missed ones are red." } else { "" };
    Board { lines, sentence: format!("{boxes}, the descent finds {found} of {}.{missed}", counted(all, "contact")) }
}

pub fn question(study: &Study) -> Question {
    let finds_all = study.contacts.len() == study.true_contacts.len();
    let reason = if finds_all {
        "The boxes over every two triangles that meet still meet too."
    } else {
        "Triangles have left their boxes, so pairs that hold a contact are pruned."
    };
    Question::yes_or_no("With B's boxes as they are drawn, is every contact found?", finds_all, reason)
}
