//! The change list, and the moves that "Fix what you can" proposes.

use crate::model::length::{Units, counted};
use crate::resolve::changes::{Change, changes};
use crate::viewer::commands::{self, Menu};
use crate::viewer::session::Session;
use crate::viewer::shell::Viewer;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, RichText, Ui};

const CHANGE_ROW: f32 = 74.0;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let units = viewer.settings.units;
    match viewer.session.advisor.batch {
        Some(_) => proposals(ui, &mut viewer.session, units),
        None => commands::button(ui, viewer, Menu::Review, "Fix what you can"),
    }
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        ["Export change list…", "Export edited IFC…"].map(|label| commands::button(ui, viewer, Menu::File, label))
    });
    let session = &mut viewer.session;
    session.workspace.scene.apply_edits();
    let list = session.derived.changes.get(session.epoch, || changes(&session.workspace.scene));
    if list.is_empty() {
        return widgets::hint(
            ui,
            "Nothing has been moved. Each element that you move or stretch is listed here, to retype in your authoring tool.",
        );
    }
    ui.weak(counted(list.len(), "changed element"));
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, CHANGE_ROW, list.len(), |ui, visible| {
        list[visible].iter().for_each(|change| row(ui, session, change, units));
    });
}

fn row(ui: &mut Ui, session: &mut Session, change: &Change, units: Units) {
    let (building, id, colours) = (session.workspace.scene.building(), change.element, theme::palette(ui));
    let (facts, name) = (building.facts(id), session.name(id));
    let response = widgets::row(ui, CHANGE_ROW, &format!("Change: {name}"), session.selection.contains(&id));
    let line = |index: f32| {
        egui::Rect::from_min_size(
            response.rect.min + egui::vec2(6.0, 3.0 + index * 17.0),
            egui::vec2(response.rect.width() - 12.0, 17.0),
        )
    };
    let small = |text: String| (RichText::new(text).small(), colours.quiet);
    let longer = if change.lengthening.abs() > 5e-5 {
        format!("length {}{}", if change.lengthening > 0.0 { "+" } else { "" }, units.show(change.lengthening))
    } else {
        String::new()
    };
    let turned = if change.turn == [0.0; 3] { "" } else { ", turned" };
    widgets::left_and_right(ui, line(0.0), (widgets::bold(name), colours.text), (facts.authoring_id(), colours.text));
    widgets::left_and_right(ui, line(1.0), (units.show_move(change.by) + turned, colours.text), (longer, colours.text));
    widgets::left_and_right(
        ui,
        line(2.0),
        small("Bottom".into()),
        small(change.bottom.map(|level| units.show(level)).join(" → ")),
    );
    widgets::left_and_right(ui, line(3.0), small(facts.system.clone()), small(building.storey_name(id).into()));
    if response.on_hover_text(format!("{}. Click to go to it.", facts.id)).clicked() {
        session.select(&[id], false);
        session.frame_selection();
    }
}

fn proposals(ui: &mut Ui, session: &mut Session, units: Units) {
    let Some(mut batch) = session.advisor.batch.take() else { return };
    ui.label(widgets::bold(format!(
        "{} from {} of {}",
        counted(batch.fixes.len(), "proposed move"),
        batch.tried,
        counted(batch.total, "clash")
    )));
    let (mut accepted, mut closed) = (Vec::new(), false);
    if batch.job.is_some() {
        ui.add(egui::ProgressBar::new(batch.tried as f32 / batch.total.max(1) as f32).desired_height(6.0));
    }
    ui.horizontal(|ui| {
        if ui
            .add_enabled(!batch.fixes.is_empty(), egui::Button::new("Accept all"))
            .on_hover_text("Make every proposed move, as one undo step")
            .clicked()
        {
            (accepted, closed) = (std::mem::take(&mut batch.fixes), batch.job.is_none());
        }
        match batch.job {
            Some(_) => {
                _ = batch.job.take_if(|_| {
                    ui.button("Stop").on_hover_text("Stop searching, and keep what has been found").clicked()
                })
            }
            None => closed |= ui.button("Close").on_hover_text("Drop the moves that are left").clicked(),
        }
    });
    let mut decided = None;
    egui::ScrollArea::vertical().id_salt("proposals").max_height(230.0).auto_shrink([false, true]).show_rows(
        ui,
        theme::TALL_ROW,
        batch.fixes.len(),
        |ui, visible| {
            for (index, fix) in batch.fixes.iter().enumerate().take(visible.end).skip(visible.start) {
                let response = widgets::row(ui, theme::TALL_ROW, &format!("Proposal {}", index + 1), false);
                let (text, buttons) = response.rect.split_left_right_at_x(response.rect.max.x - 112.0);
                for (rect, words) in <[_; 2]>::from(widgets::two_lines(text))
                    .into_iter()
                    .zip([session.name(fix.element), units.show_move(fix.suggestion.plan.by)])
                {
                    widgets::text_in(ui, rect, egui::Align::Min, words, theme::palette(ui).text);
                }
                let mut corner = ui.new_child(
                    egui::UiBuilder::new()
                        .id_salt(index)
                        .max_rect(buttons)
                        .layout(egui::Layout::right_to_left(egui::Align::Center)),
                );
                for (label, accepts) in [("Skip", false), ("Accept", true)] {
                    decided = corner.button(label).clicked().then_some((index, accepts)).or(decided);
                }
                if response.contains_pointer() {
                    session.preview = Some((fix.suggestion.plan.clone(), true));
                }
                if response.clicked() {
                    session.select(&[fix.element], false);
                    session.frame_selection();
                }
            }
        },
    );
    accepted.extend(decided.and_then(|(index, accepts)| Some(batch.fixes.remove(index)).filter(|_| accepts)));
    session.advisor.batch = (!closed).then_some(batch);
    if !accepted.is_empty() {
        session.accept_fixes(accepted);
    }
}
