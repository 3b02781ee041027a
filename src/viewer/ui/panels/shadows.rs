//! The shadows panel: the two boxes of a pair, projected on each of SAT's fifteen axes.

use crate::geometry::sat::AxisSet;
use crate::lessons::working::Tone;
use crate::lessons::working::shadows::Boxes;
use crate::model::pair;
use crate::scene::Clashes;
use crate::viewer::axis_table::Look;
use crate::viewer::command::Command;
use crate::viewer::inspect::PairStudy;
use crate::viewer::paint::Paint;
use crate::viewer::projector::Projector;
use crate::viewer::selection::{Selection, SelectionAction};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{axis_table, theme, widgets, working};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

const EMPTY: &str =
    "Click a clash, or Ctrl + click any two elements, to see their shadows on each of the fifteen axes.";

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    study: Option<Res<PairStudy>>,
    selection: Res<Selection>,
    clashes: Res<Clashes>,
    paint: Res<Paint>,
    projector: Res<Projector>,
) {
    let Some(study) = study else { return widgets::hint(ui, &widgets::for_platform(ui, EMPTY)) };
    for ((side, id), colour) in ["A", "B"].into_iter().zip(study.pair).zip(paint.pair_colours(study.pair)) {
        let name = RichText::new(format!("{side}  {}", controls.name(id))).color(theme::ink(ui, colour));
        ui.add(egui::Label::new(name).truncate());
    }
    if projector.hides_answer {
        ui.label("Is there a gap on the chosen axis? If not, what is its push?");
    } else {
        ui.add(egui::Label::new(study.explanation.sentence(|metres| controls.length(metres))).wrap());
        if let Some(rule) = clashes.dropped_by(pair(study.pair[0], study.pair[1])) {
            widgets::hint(ui, &format!("Not listed, as intended contact: {}.", rule.description().to_lowercase()));
        }
    }
    let look = Look { colours: paint.pair_colours(study.pair), is_folded: false };
    table(ui, &controls, &study, &selection, look, !projector.hides_answer);
    widgets::hint(ui, "Click a row to draw it in the view.");
    if !projector.is_on_model {
        controls.row_of_buttons(ui, &[Command::Explain, Command::HideAnswer, Command::Presentation]);
    }
}

/// The row that is drawn in the view is marked.
pub fn table(ui: &mut Ui, controls: &Controls, study: &PairStudy, selection: &Selection, look: Look, reveal: bool) {
    let table = &study.explanation.table;
    let drawn = study.drawn_axis(selection, reveal);
    let revealed = if reveal { table.axes.len() } else { 0 };
    if let Some(row) = axis_table::table(ui, table, Some(drawn), revealed, look, &|metres| controls.length(metres)) {
        controls.send(SelectionAction::ToggleAxis(row));
    }
}

/// The test on the axis that is drawn, in metres.
pub fn show_working(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    study: Option<Res<PairStudy>>,
    selection: Res<Selection>,
    projector: Res<Projector>,
) {
    let Some(study) = study else { return };
    let reveal = !projector.hides_answer;
    let boxes = Boxes { pair: study.pair.map(|id| controls.layout.solid(id).obb), set: AxisSet::Space };
    let axis = &study.explanation.table.axes[study.drawn_axis(&selection, reveal)];
    let mut lines = Vec::from_iter(boxes.frames().into_iter().chain(boxes.test(axis)));
    // In the view of a model, A and B have the colours of a clash and not those of a lesson.
    for line in lines.iter_mut().filter(|line| matches!(line.tone, Tone::Side(_))) {
        line.tone = Tone::Plain;
    }
    working::show(ui, &lines, reveal);
}
