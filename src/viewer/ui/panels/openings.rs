//! The schedule of openings. Only the visible rows are drawn.

use crate::model::Provision;
use crate::model::naming::noun;
use crate::model::rules::Rules;
use crate::review::openings::{Cover, Entry};
use crate::viewer::camera::CameraAction;
use crate::viewer::command::Command;
use crate::viewer::edit::EditAction;
use crate::viewer::review::{ListAction, ShownSchedule};
use crate::viewer::selection::{Selection, SelectionAction};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::{capitalised, counted};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Rect, RichText, Ui};

const ROW: f32 = 58.0;
const LINE: f32 = 17.0;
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
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut area = egui::ScrollArea::vertical().id_salt("openings").auto_shrink(false);
    if let Some(row) = shown.scroll_to {
        area = widgets::scrolled_to(ui, area, row as f32 * ROW);
        controls.send(ListAction::Scrolled);
    }
    area.show_rows(ui, ROW, schedule.entries.len() + unused.len(), |ui, visible| {
        for index in visible {
            match schedule.entries.get(index) {
                Some(entry) => opening_row(ui, &controls, entry, &selection),
                None => provision_row(ui, &controls, unused[index - schedule.entries.len()]),
            }
        }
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

fn lines(row: Rect) -> [Rect; 3] {
    let inside = row.shrink2(egui::vec2(6.0, 3.0));
    [0.0, 1.0, 2.0]
        .map(|index| inside.with_min_y(inside.min.y + index * LINE).with_max_y(inside.min.y + (index + 1.0) * LINE))
}

fn opening_row(ui: &mut Ui, controls: &Controls, entry: &Entry, selection: &Selection) {
    let building = &controls.layout.building;
    let opening = &entry.opening;
    let title = format!("{}  {} in {}", entry.mark, opening.show_size(controls.units()), noun(building, opening.host));
    let services = capitalised(&entry.services_in_words(building, controls.units()));
    let place = format!("{} {}", entry.storey, if entry.room.is_empty() { &entry.grid } else { &entry.room });
    let height = format!("{} {}", if entry.is_above_storey { "centre" } else { "Z" }, controls.length(entry.elevation));
    let is_chosen = selection.clashes.first().is_some_and(|own| entry.records.contains(own));

    let response = widgets::row(ui, ROW, &format!("Opening {title}: {}", entry.status.name()), is_chosen);
    let colours = theme::palette(ui);
    let small = |text: &str, colour| (RichText::new(text).small(), colour);
    let cover = match opening.cover {
        _ if !entry.conflicts.is_empty() => small("a conflict is at it", theme::ink(ui, theme::HARD)),
        Cover::None => small("", colours.quiet),
        Cover::TooSmall => small("provision too small", theme::ink(ui, theme::CLEARANCE)),
        cover => small(cover.in_words(), theme::ink(ui, theme::GOOD)),
    };
    let [first, second, third] = lines(response.rect);
    widgets::left_and_right(
        ui,
        first,
        (&title, colours.text),
        small(entry.status.name(), theme::status(ui, entry.status)),
    );
    widgets::left_and_right(ui, second, small(&services, colours.quiet), cover);
    widgets::left_and_right(ui, third, small(place.trim(), colours.quiet), small(&height, colours.quiet));
    if response.on_hover_text(format!("In {}\n{services}", controls.name(opening.host))).clicked() {
        controls.send(SelectionAction::ShowClashes(entry.records.clone()));
    }
}

fn provision_row(ui: &mut Ui, controls: &Controls, provision: &Provision) {
    let building = &controls.layout.building;
    let name = widgets::short_name(if provision.name.is_empty() { &provision.id } else { &provision.name });
    let response = widgets::row(ui, ROW, &format!("Provision {name}: unused"), false);
    let colours = theme::palette(ui);
    let small = |text: &str| (RichText::new(text).small(), colours.quiet);
    let [first, second, third] = lines(response.rect);
    let unused = (RichText::new("unused").small(), theme::ink(ui, theme::CLEARANCE));
    widgets::left_and_right(ui, first, (&name, colours.text), unused);
    widgets::left_and_right(ui, second, small("A provision that no service passes through"), small(""));
    let grid = building.grid_crossing(provision.solid.obb.center);
    widgets::left_and_right(ui, third, small(&building.files[provision.file as usize].name()), small(&grid));
    if response.on_hover_text(&provision.id).clicked() {
        controls.send(SelectionAction::Select(Vec::new()));
        controls.send(CameraAction::Frame(provision.solid.obb.aabb().grown(FRAME_MARGIN)));
    }
}
