//! The shadows panel: the two boxes of a pair, projected on each of SAT's fifteen axes.

use crate::model::pair;
use crate::scene::Clashes;
use crate::viewer::axis_table::Look;
use crate::viewer::command::Command;
use crate::viewer::inspect::PairStudy;
use crate::viewer::paint::Paint;
use crate::viewer::selection::{Selection, SelectionAction};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{axis_table, theme, widgets};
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
) {
    let Some(study) = study else { return widgets::hint(ui, &widgets::for_platform(ui, EMPTY)) };
    for ((side, id), colour) in ["A", "B"].into_iter().zip(study.pair).zip(paint.pair_colours(study.pair)) {
        let name = RichText::new(format!("{side}  {}", controls.name(id))).color(theme::ink(ui, colour));
        ui.add(egui::Label::new(name).truncate());
    }
    let length = |metres: f64| controls.length(metres);
    ui.add(egui::Label::new(study.explanation.sentence(length)).wrap());
    if let Some(rule) = clashes.dropped_by(pair(study.pair[0], study.pair[1])) {
        widgets::hint(ui, &format!("Not listed, as intended contact: {}.", rule.description().to_lowercase()));
    }
    table(ui, &controls, &study, &selection, Look { colours: paint.pair_colours(study.pair), is_folded: false });
    widgets::hint(ui, "Click a row to draw it in the view.");
    controls.button(ui, Command::Explain);
}

/// The row that is drawn in the view is marked.
pub fn table(ui: &mut Ui, controls: &Controls, study: &PairStudy, selection: &Selection, look: Look) {
    let table = &study.explanation.table;
    let drawn = selection.axis.unwrap_or(table.deciding().0);
    if let Some(row) =
        axis_table::table(ui, table, Some(drawn), table.axes.len(), look, &|metres| controls.length(metres))
    {
        controls.send(SelectionAction::ToggleAxis(row));
    }
}
