//! The moves that "Fix what you can" proposes.

use crate::model::length::Units;
use crate::resolve::Mode;
use crate::resolve::fix_all::Fix;
use crate::viewer::session::Session;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy_egui::egui::{self, RichText, Ui};

const ROW: f32 = 58.0;

enum Verdict {
    Accept,
    Skip,
}

pub fn show(ui: &mut Ui, session: &mut Session, units: Units) {
    let Some(mut batch) = session.advisor.batch.take() else { return };
    let (found, total) = (counted(batch.fixes.len(), "proposed move"), counted(batch.total, "open clash"));
    ui.label(widgets::bold(found));
    let scope = if session.list.filter.is_narrowed() { " that the search and filters list" } else { "" };
    widgets::hint(ui, &format!("Tried {} of the {total}{scope}.", batch.tried));
    if batch.fixes.is_empty() && batch.tried > 0 && session.mode() == Mode::Connected {
        widgets::hint(ui, "Terminals may be holding the runs. Switch on Take equipment and try again.");
    }
    if batch.job.is_some() {
        ui.add(egui::ProgressBar::new(batch.tried as f32 / batch.total.max(1) as f32).desired_height(6.0));
    }
    let (mut accepted, mut is_closed) = (Vec::new(), false);
    ui.horizontal(|ui| {
        if widgets::button(ui, !batch.fixes.is_empty(), "Accept all", "Make every proposed move, as one undo step")
            .clicked()
        {
            (accepted, is_closed) = (std::mem::take(&mut batch.fixes), batch.job.is_none());
        }
        if batch.job.is_none() {
            is_closed |= widgets::button(ui, true, "Close", "Drop the moves that are left").clicked();
        } else if widgets::button(ui, true, "Stop", "Stop searching, and keep what has been found").clicked() {
            batch.job = None;
        }
    });
    let list = egui::ScrollArea::vertical().id_salt("proposals").max_height(ui.available_height() * 0.7);
    let decided = list.auto_shrink([false, true]).show_rows(ui, ROW, batch.fixes.len(), |ui, visible| {
        let verdicts = visible.filter_map(|index| Some((index, row(ui, session, index, &batch.fixes[index], units)?)));
        verdicts.fold(None, |_, decided| Some(decided))
    });
    match decided.inner {
        Some((index, Verdict::Accept)) => accepted.push(batch.fixes.remove(index)),
        Some((index, Verdict::Skip)) => _ = batch.fixes.remove(index),
        None => {}
    }
    session.advisor.batch = (!is_closed).then_some(batch);
    if !accepted.is_empty() {
        session.accept_fixes(accepted);
    }
}

fn row(ui: &mut Ui, session: &mut Session, index: usize, fix: &Fix, units: Units) -> Option<Verdict> {
    let (plan, colours) = (&fix.suggestion.plan, theme::palette(ui));
    let response = widgets::row(ui, ROW, &format!("Proposal {}", index + 1), false);
    let (name, rest) = response.rect.shrink2(egui::vec2(6.0, 3.0)).split_top_bottom_at_fraction(1.0 / 3.0);
    let (words, buttons) = rest.split_left_right_at_x(rest.max.x - 112.0);
    let (by, effect) = words.split_top_bottom_at_fraction(0.5);
    let (clears, moves) = (fix.suggestion.clears, plan.edits.len());
    widgets::text_in(ui, name, egui::Align::Min, widgets::bold(session.name(fix.element)), colours.text);
    widgets::text_in(ui, by, egui::Align::Min, units.show_move(plan.by), colours.text);
    widgets::text_in(
        ui,
        effect,
        egui::Align::Min,
        RichText::new(format!("clears {clears}, moves {}", counted(moves, "element"))).small(),
        colours.quiet,
    );
    if response.contains_pointer() {
        session.preview = Some((plan.clone(), true));
    }
    if response.on_hover_text("Click to go to it").clicked() {
        session.select(&[fix.element], false);
        session.frame_selection();
    }
    let layout = egui::Layout::right_to_left(egui::Align::Center);
    let mut corner = ui.new_child(egui::UiBuilder::new().id_salt(index).max_rect(buttons).layout(layout));
    let skip = widgets::button(&mut corner, true, "Skip", "Drop this move").clicked();
    let accept = widgets::button(&mut corner, true, "Accept", "Make this move, if it still fits").clicked();
    accept.then_some(Verdict::Accept).or(skip.then_some(Verdict::Skip))
}
