//! The shadows panel: the two boxes of a pair, projected on each direction among SAT's fifteen axes.

use super::directions::Directions;
use crate::geometry::sat::{AxisSet, AxisTable};
use crate::lessons::working::Tone;
use crate::lessons::working::shadows::Boxes;
use crate::model::naming::noun;
use crate::model::pair;
use crate::scene::Clashes;
use crate::viewer::axis_table::Rows;
use crate::viewer::command::Command;
use crate::viewer::inspect::PairStudy;
use crate::viewer::paint::Paint;
use crate::viewer::projector::Projector;
use crate::viewer::selection::{Selection, SelectionAction};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{axis_table, theme, widgets, working};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

const EMPTY: &str = "Press N for a clash, or Ctrl + click any two elements, to see their shadows.";

/// In the Clash tab, with the directions in a designer's words.
pub fn section(ui: &mut Ui, controls: &Controls, study: &PairStudy, selection: &Selection, paint: &Paint) {
    widgets::section(ui, "Shadows of their boxes");
    let layout = &controls.layout;
    let axes = &study.explanation.table;
    let boxes = study.pair.map(|id| layout.solid(id).obb);
    let mut directions = Directions::new(boxes, study.pair.map(|id| noun(&layout.building, id)));
    let rows = Rows::distinct(axes, paint.pair_colours(study.pair), |alike| directions.name(&axes.axes[alike[0]]));
    table(ui, controls, study, selection, &rows, true);
    if study.explanation.is_apart() && axes.first_gap().is_none() {
        widgets::hint(ui, "Only the boxes meet. The real shapes are apart.");
    }
    controls.row_of_buttons(ui, &[Command::Explain, Command::ShowToClass]);
}

/// For a class, with the axes by the names that the working uses.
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
    names(ui, &controls, &study, &paint);
    if projector.hides_answer {
        ui.label("Is there a gap on the chosen axis? If not, what is its push?");
    } else {
        verdict(ui, &controls, &study, &clashes);
    }
    let axes = &study.explanation.table;
    let rows = Rows::distinct(axes, paint.pair_colours(study.pair), |alike| axis_names(axes, alike));
    table(ui, &controls, &study, &selection, &rows, !projector.hides_answer);
    if !projector.hides_answer {
        axis_table::least_push(ui, axes, &|metres| controls.length(metres));
    }
    let directions = axes.distinct().count();
    if directions < axes.axes.len() {
        widgets::hint(ui, &format!("The {} axes have only these {directions} directions.", axes.axes.len()));
    }
    widgets::hint(ui, "Click a row to draw it in the view.");
}

pub fn names(ui: &mut Ui, controls: &Controls, study: &PairStudy, paint: &Paint) {
    for ((side, id), colour) in ["A", "B"].into_iter().zip(study.pair).zip(paint.pair_colours(study.pair)) {
        let name = RichText::new(format!("{side}  {}", controls.name(id))).color(theme::ink(ui, colour));
        ui.add(egui::Label::new(name).wrap());
    }
}

pub fn verdict(ui: &mut Ui, controls: &Controls, study: &PairStudy, clashes: &Clashes) {
    ui.add(egui::Label::new(study.explanation.sentence(|metres| controls.length(metres))).wrap());
    if let Some(rule) = clashes.dropped_by(pair(study.pair[0], study.pair[1])) {
        widgets::hint(ui, &format!("Not listed, as intended contact: {}.", rule.description().to_lowercase()));
    }
}

/// The face axes among these, such as `Az, Bz`, or else the first edge axis.
fn axis_names(table: &AxisTable, alike: &[usize]) -> String {
    let axes = alike.iter().map(|&index| &table.axes[index]);
    let faces = Vec::from_iter(axes.filter(|axis| axis.sources.contains(&None)).map(|axis| axis.label()));
    if faces.is_empty() { table.axes[alike[0]].label() } else { faces.join(", ") }
}

/// The row that is drawn in the view is marked.
fn table(ui: &mut Ui, controls: &Controls, study: &PairStudy, selection: &Selection, rows: &Rows, reveal: bool) {
    let table = &study.explanation.table;
    let drawn = study.drawn_axis(selection, reveal);
    let revealed = if reveal { table.axes.len() } else { 0 };
    if let Some(row) = axis_table::table(ui, table, Some(drawn), revealed, rows, &|metres| controls.length(metres)) {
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
    let mut lines = boxes.board(&study.explanation.table.axes[study.drawn_axis(&selection, reveal)]);
    // In the view of a model, A and B have the colours of a clash and not those of a lesson.
    for line in lines.iter_mut().filter(|line| matches!(line.tone, Tone::Side(_))) {
        line.tone = Tone::Plain;
    }
    working::show(ui, &lines, reveal);
}
