//! The change list.

use crate::model::Role;
use crate::model::length::{UNSEEN, Units};
use crate::resolve::changes::{Change, changes};
use crate::scene::Scene;
use crate::viewer::commands::{self, Menu};
use crate::viewer::session::Session;
use crate::viewer::shell::Viewer;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy_egui::egui::{self, RichText, Ui};

const ROW: f32 = 74.0;
const LINE: f32 = 17.0;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let units = viewer.settings.units;
    match viewer.session.advisor.batch {
        Some(_) => super::proposals::show(ui, &mut viewer.session, units),
        None => commands::button(ui, viewer, Menu::Review, "Fix what you can"),
    }
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        ["Export change list…", "Export edited IFC…"].map(|label| commands::button(ui, viewer, Menu::File, label))
    });
    let session = &mut viewer.session;
    session.workspace.scene.apply_edits();
    let list = session.derived.changes.get(session.epoch, || in_order_of_retyping(&session.workspace.scene));
    if list.is_empty() {
        return widgets::hint(
            ui,
            "Nothing has been moved. Each element that you move or stretch is listed here, to retype in your authoring tool.",
        );
    }
    ui.weak(counted(list.len(), "changed element"));
    if list.iter().any(|change| change.likely_floor.is_some()) {
        widgets::hint(ui, "* The floor is inferred from doors or walls.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().id_salt("changes").auto_shrink(false).show_rows(ui, ROW, list.len(), |ui, visible| {
        list[visible].iter().for_each(|change| row(ui, session, change, units));
    });
}

/// Straights and equipment that moved come first, since an authoring tool makes the rest follow them.
fn in_order_of_retyping(scene: &Scene) -> Vec<Change> {
    let mut list = changes(scene);
    list.sort_by_key(|change| match scene.building().element(change.element).role {
        _ if change.is_anchored => 2,
        Role::Straight | Role::Other => 0,
        Role::Equipment => 1,
        Role::Flexible | Role::Fitting | Role::Insulation => 3,
    });
    list
}

fn row(ui: &mut Ui, session: &mut Session, change: &Change, units: Units) {
    let (building, id, colours) = (session.workspace.scene.building(), change.element, theme::palette(ui));
    let (facts, name) = (building.facts(id), session.name(id));
    let moved = change.show_move(units) + if change.is_anchored || change.turn == [0.0; 3] { "" } else { ", turned" };
    let longer = match change.lengthening {
        by if by.abs() < UNSEEN => String::new(),
        by => format!("{} {}", units.show(by.abs()), if by > 0.0 { "longer" } else { "shorter" }),
    };
    let differs = |[old, new]: [f64; 2]| (new - old).abs() >= UNSEEN;
    let (side, levels) =
        if differs(change.top) && !differs(change.bottom) { ("Top", change.top) } else { ("Bottom", change.bottom) };
    let (datum, levels) = match (change.above_storey, change.likely_floor) {
        (true, _) => ("above floor", levels),
        (false, Some(floor)) => ("above floor*", levels.map(|level| level - floor)),
        (false, None) => ("at world Z", levels),
    };
    let levels =
        if differs(levels) { levels.map(|level| units.show(level)).join(" → ") } else { units.show(levels[1]) };

    let response =
        widgets::row(ui, ROW, &format!("Change: {name}, {moved}, {side} {levels}"), session.selection.contains(&id));
    let inside = response.rect.shrink2(egui::vec2(6.0, 3.0));
    let line =
        |index: f32| inside.with_min_y(inside.min.y + index * LINE).with_max_y(inside.min.y + (index + 1.0) * LINE);
    let small = |text: &str| (RichText::new(text).small(), colours.quiet);
    let tag = Some(facts.authoring_id()).filter(|tag| !name.contains(tag)).unwrap_or_default();
    widgets::left_and_right(ui, line(0.0), (widgets::bold(&name), colours.text), (tag, colours.text));
    widgets::left_and_right(ui, line(1.0), (moved, colours.text), (longer, colours.text));
    widgets::left_and_right(ui, line(2.0), small(&format!("{side} {datum}")), small(&levels));
    let place = [building.storey_name(id), &building.grid_crossing(session.workspace.scene.obb(id).center)].join(" ");
    widgets::left_and_right(ui, line(3.0), small(&facts.system), small(place.trim()));
    if response.on_hover_text(format!("{}. Click to go to it.", facts.id)).clicked() {
        session.select(&[id], false);
        session.frame_selection();
    }
}
