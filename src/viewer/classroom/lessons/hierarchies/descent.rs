//! Stepping through a descent. There is a step for each pair of boxes, and a last one for the triangles.

use super::study::Study;
use crate::geometry::Obb;
use crate::lessons::working::gaps::{Aligned, METRES};
use crate::lessons::working::{Line, number};
use crate::viewer::classroom::lesson::Board;
use crate::viewer::classroom::question::Question;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy_egui::egui::{self, RichText, Ui};

pub fn panel(ui: &mut Ui, study: &Study, step: &mut usize, reveal: bool) {
    let last = study.tests.len();
    let level = study.tests.get(*step).map(|test| test.level);
    let end_of_level = |level: usize| study.tests.iter().rposition(|test| test.level == level).filter(|end| end > step);
    let further = level.and_then(|level| end_of_level(level).or(end_of_level(level + 1))).unwrap_or(last);
    ui.horizontal_wrapped(|ui| {
        for (label, tip, to) in [
            ("Back", "Go back one pair", step.saturating_sub(1)),
            ("Next pair", "Test one more pair of boxes", (*step + 1).min(last)),
            ("Whole level", "Test every pair of a level", further),
            ("To the end", "Finish the descent, and test the triangles", last),
        ] {
            if widgets::button(ui, to != *step, label, tip).clicked() {
                *step = to;
            }
        }
    });
    if reveal {
        pairs(ui, study, step);
    }
}

/// The pairs tested so far, level by level. The pruned ones have a cross.
fn pairs(ui: &mut Ui, study: &Study, step: &mut usize) {
    let made = Vec::from_iter(study.tests.iter().enumerate().take(*step + 1));
    for level in made.chunk_by(|a, b| a.1.level == b.1.level) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(0.0, 0.0);
            ui.spacing_mut().button_padding = egui::vec2(4.0, 0.0);
            ui.spacing_mut().interact_size.y = ui.text_style_height(&egui::TextStyle::Body);
            ui.weak(format!("Level {}  ", level[0].1.level));
            for &(place, test) in level {
                let name = study.names_of(test).join("–");
                let pruned = || RichText::new(format!("✗{name}")).color(theme::ink(ui, theme::GOOD));
                let name = if test.meets { RichText::new(&name) } else { pruned() };
                ui.selectable_value(step, place, name).on_hover_text(if test.meets { "They meet" } else { "Pruned" });
            }
        });
    }
}

pub fn draw(stage: &Stage, study: &Study, step: usize, reveal: bool) {
    let pen = &stage.pen;
    if let Some(test) = study.tests.get(step) {
        for ((branch, name), colour) in study.branches_of(test).iter().zip(study.names_of(test)).zip(theme::SIDES) {
            pen.box_edges(&Obb::aligned(branch.bounds), 2.2, pen.colours.text.lerp_to_gamma(colour, 0.55));
            pen.label(branch.bounds.max, &name, colour);
        }
    } else if reveal {
        for ((reached, triangles), colour) in study.reached.iter().zip(&study.triangles).zip(theme::SIDES) {
            for &index in reached {
                pen.fill(&triangles[index], theme::veil(colour, 0.45));
            }
        }
        for &point in &study.contacts {
            pen.dot(point, 3.5, theme::OUTLINE);
        }
    }
}

pub fn board(study: &Study, step: usize, depth: usize) -> Board {
    let Some(test) = study.tests.get(step) else { return totals(study, depth) };
    let [a, b] = study.names_of(test);
    let boxes = Aligned::new(study.branches_of(test).map(|branch| branch.bounds), METRES);
    let has_more = study
        .branches_of(test)
        .iter()
        .zip(&study.trees)
        .any(|(branch, tree)| tree.iter().any(|other| other.number == 2 * branch.number));
    let outcome = match (test.meets, has_more) {
        (false, _) => "have a gap, so the pair is pruned: nothing under it is tested",
        (true, true) => "meet, so their children are tested on the next level",
        (true, false) => "meet and are leaves, so their triangles get the exact test",
    };
    Board {
        lines: boxes.givens([&a, &b]).into_iter().chain(boxes.gaps()).collect(),
        sentence: format!("Level {}: {a} and {b} {outcome}.", test.level),
    }
}

fn totals(study: &Study, depth: usize) -> Board {
    let [boxes, exact] = [study.tests.len(), study.triangle_tests];
    let [of_a, of_b] = study.triangles.each_ref().map(Vec::len);
    let count = |count: usize| number(count as f64);
    let reached = study.reached[0].len() + study.reached[1].len();
    let lines = vec![
        Line::equals("Triangles under the leaves that meet", format!("{reached} of {}", of_a + of_b)),
        Line::sum("Tests with the trees = boxes + triangles", &(count(boxes) + count(exact)), (boxes + exact) as f64),
        Line::equals("Tests with sweep and prune on the triangles", study.sweep_tests.to_string()),
        Line::sum("Tests of every pair of triangles", &(count(of_a) * count(of_b)), (of_a * of_b) as f64),
    ];
    let sentence = format!(
        "At depth {depth}, {} and {} of triangles find {} (yellow).",
        counted(boxes, "box test"),
        counted(exact, "exact test"),
        counted(study.contacts.len(), "contact")
    );
    Board { lines, sentence }
}

pub fn question(study: &Study, step: usize) -> Question {
    let Some(test) = study.tests.get(step) else {
        let reason = "Boxes only rule out what cannot meet. Depth changes the work, and never the contacts.";
        return Question::yes_or_no("Do any triangles of the two pipes meet?", !study.contacts.is_empty(), reason);
    };
    let [a, b] = study.names_of(test);
    let reason = if test.meets { "They overlap on all three axes." } else { "A gap on one axis is enough." };
    Question::yes_or_no(format!("Is the pair {a} and {b} pruned?"), !test.meets, reason)
}
