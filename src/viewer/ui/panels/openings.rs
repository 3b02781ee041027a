//! The schedule of openings. Only the visible rows are drawn.

use crate::model::Provision;
use crate::model::naming::noun;
use crate::model::rules::Rules;
use crate::review::openings::{Cover, Entry};
use crate::viewer::camera::CameraAction;
use crate::viewer::command::Command;
use crate::viewer::edit::EditAction;
use crate::viewer::list::{List, Row, quiet};
use crate::viewer::review::{ListAction, ShownSchedule};
use crate::viewer::selection::{Selection, SelectionAction};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::{capitalised, counted};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{RichText, Ui};

const ROW_HEIGHT: f32 = 58.0;
/// A provision is framed with this much room round it.
const FRAME_MARGIN: f64 = 1.0;

const EMPTY: &str =
    "No run passes right through a wall, slab, roof or ceiling. Each one that does gets an opening here.";

pub fn show(InMut(ui): InMut<Ui>, controls: Controls, shown: Res<ShownSchedule>, selection: Res<Selection>) {
    let schedule = &shown.schedule;
    controls.exports(ui, &[(Command::ExportOpenings, "CSV…"), (Command::ExportVoids, "IFC voids…")]);
    sizing(ui, &controls);
    ui.weak(counted(schedule.entries.len(), "opening"));
    if let Some(words) = schedule.provisions_in_words() {
        widgets::hint(ui, &words);
    }
    if schedule.entries.is_empty() {
        widgets::hint(ui, EMPTY);
    }
    let provisions = controls.layout.building.provisions().iter().zip(&schedule.provisions);
    let unused: Vec<&Provision> =
        provisions.filter(|(_, cover)| **cover == Cover::Unused).map(|(own, _)| own).collect();
    if shown.scroll_to.is_some() {
        controls.send(ListAction::Scrolled);
    }
    let count = schedule.entries.len() + unused.len();
    let all = List { name: "openings", count, row_height: ROW_HEIGHT, scroll_to: shown.scroll_to };
    all.show(ui, |ui, index| match schedule.entries.get(index) {
        Some(entry) => opening_row(ui, &controls, entry, &selection),
        None => provision_row(ui, &controls, unused[index - schedule.entries.len()]),
    });
}

fn sizing(ui: &mut Ui, controls: &Controls) {
    let before = controls.layout.rules();
    let mut openings = before.openings;
    ui.horizontal(|ui| {
        let fields = [
            ("Gap", "The gap all round a service", &mut openings.oversize),
            ("Merge within", "Openings that are closer than this become one", &mut openings.merge),
        ];
        for (name, tip, value) in fields {
            ui.weak(name);
            *value = widgets::size_field(ui, tip, *value, controls.units()).unwrap_or(*value);
        }
    });
    if openings != before.openings {
        let rules = Rules { openings, ..before.clone() };
        controls.send(EditAction::SetRules { label: "Change how openings are sized", rules });
    }
}

fn opening_row(ui: &mut Ui, controls: &Controls, entry: &Entry, selection: &Selection) {
    let building = &controls.layout.building;
    let opening = &entry.opening;
    let title = format!("{}  {} in {}", entry.mark, opening.show_size(controls.units()), noun(building, opening.host));
    let services = capitalised(&entry.services_in_words(building, controls.units()));
    let place = format!("{} {}", entry.storey, if entry.room.is_empty() { &entry.grid } else { &entry.room });
    let height = format!("{} {}", if entry.is_above_storey { "centre" } else { "Z" }, controls.length(entry.elevation));
    let is_chosen = selection.clashes.first().is_some_and(|own| entry.records.contains(own));

    let signal = |text: &str, colour| RichText::new(text).small().color(theme::ink(ui, colour));
    let cover = match opening.cover {
        _ if !entry.conflicts.is_empty() => Some(signal("a conflict is at it", theme::HARD)),
        Cover::None => None,
        Cover::TooSmall => Some(signal("provision too small", theme::CLEARANCE)),
        cover => Some(signal(cover.in_words(), theme::GOOD)),
    };
    let status = RichText::new(entry.status.name()).small().color(theme::status(ui, entry.status));
    let row = Row::default()
        .line_with(&title, [status])
        .line_with(quiet(ui, services), cover)
        .line_with(quiet(ui, place.trim()), [quiet(ui, height)])
        .show(ui, &format!("Opening {title}: {}", entry.status.name()), is_chosen);
    if row.response.on_hover_text(format!("In {}", controls.name(opening.host))).clicked() {
        controls.send(SelectionAction::ShowClashes(entry.records.clone()));
    }
}

fn provision_row(ui: &mut Ui, controls: &Controls, provision: &Provision) {
    let building = &controls.layout.building;
    let name = widgets::short_name(if provision.name.is_empty() { &provision.id } else { &provision.name });
    let file = building.files[provision.file as usize].name();
    let grid = building.grid_crossing(provision.solid.obb.center);
    let row = Row::default()
        .line_with(&name, [RichText::new("unused").small().color(theme::ink(ui, theme::CLEARANCE))])
        .line(quiet(ui, "A provision that no service passes through"))
        .line_with(quiet(ui, file), [quiet(ui, grid)])
        .show(ui, &format!("Provision {name}: unused"), false);
    if row.response.on_hover_text(&provision.id).clicked() {
        controls.send(SelectionAction::Select(Vec::new()));
        controls.send(CameraAction::Frame(provision.solid.obb.aabb().grown(FRAME_MARGIN)));
    }
}
