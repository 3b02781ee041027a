//! Suggested moves for the selected element.

use super::{fit_map, remedies};
use crate::model::ElementId;
use crate::resolve::suggest::Suggestion;
use crate::scene::Clashes;
use crate::viewer::advisor::{AdviceAction, AdviceOptions, Advisor, Answer};
use crate::viewer::camera::View;
use crate::viewer::command::Command;
use crate::viewer::drag::Drag;
use crate::viewer::edit::EditAction;
use crate::viewer::paint::Hover;
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

/// A row names this many of what blocks it. More would not fit.
const MOST_NAMED: usize = 2;

const EMPTY: &str =
    "Select one duct, pipe or tray, or click a clash, to see the moves that clear it and a map of where it fits.";

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    advisor: Res<Advisor>,
    options: Res<AdviceOptions>,
    clashes: Res<Clashes>,
    view: Res<View>,
    drag: Option<Res<Drag>>,
) {
    let Some((element, mode)) = advisor.subject() else { return widgets::hint(ui, EMPTY) };
    ui.add(egui::Label::new(widgets::bold(controls.name(element))).truncate());
    remedies::for_duplicate(ui, &controls, &clashes, element);
    choose_options(ui, &controls, &options);
    let Some(Answer { targets, advice }) = &advisor.answer else { return widgets::hint(ui, "Searching…") };
    let checker = &controls.layout.checker;
    let Some(clearance) = checker.widest_clearance(element) else {
        return widgets::warning(ui, "No rule checks this element, so nothing is known about where it fits.");
    };
    if !checker.rules.rules.is_empty() {
        widgets::hint(ui, "Only what your rules check is avoided.");
    }
    if *targets == 0 {
        widgets::signal(ui, "✓ Nothing to clear.", theme::GOOD);
    }
    if let Some(obstacle) = advice.obstacles.first() {
        let cause = obstacle.describe(|id| controls.name(id));
        widgets::warning(ui, &format!("Nothing within {} clears everything: {cause}.", controls.length(options.reach)));
        remedies::for_held_run(ui, &controls, &advice.obstacles);
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (number, suggestion) in (1..).zip(&advice.suggestions) {
            let response = row(ui, &controls, number, suggestion, *targets);
            if drag.is_none() && response.hovered() {
                controls.offer(Hover { plan: suggestion.plan.clone(), shows_end: true });
            }
            if drag.is_none() && response.on_hover_text("Click to make this move").clicked() {
                controls.send(EditAction::Follow(suggestion.plan.clone()));
            }
        }
    });
    if !advice.suggestions.is_empty() && clearance == 0.0 {
        widgets::hint(ui, "With no clearance set, they may end touching.");
    }
    if let Some(map) = &advisor.map {
        let suggestions = &advice.suggestions;
        let subject =
            fit_map::Subject { map, element, mode, suggestions, drag: drag.as_deref(), right: view.camera.right() };
        fit_map::show(ui, &controls, &subject);
    }
}

fn choose_options(ui: &mut Ui, controls: &Controls, options: &AdviceOptions) {
    ui.horizontal(|ui| {
        ui.weak("Reach");
        if let Some(reach) = widgets::size_field(ui, "The longest move to consider", options.reach, controls.units()) {
            controls.send(AdviceAction::Reach(reach));
        }
        let has_pair = controls.now.is_enabled(Command::Explain);
        let mut is_on = options.only_this_clash;
        if has_pair
            && ui
                .checkbox(&mut is_on, "Only this clash")
                .on_hover_text("Leave the element's other clashes as they are")
                .changed()
        {
            controls.send(AdviceAction::OnlyThisClash(is_on));
        }
    });
}

fn row(ui: &mut Ui, controls: &Controls, number: u32, suggestion: &Suggestion, targets: usize) -> egui::Response {
    let colours = theme::palette(ui);
    let Suggestion { plan, clears, creates, blocked_by, leaves_openings } = suggestion;
    let words = controls.units().show_move(plan.by);
    let response = widgets::row(ui, 38.0, &format!("Suggestion {number}: {words}"), false);
    let (top, bottom) = widgets::two_lines(response.rect);
    let length = controls.length(plan.by.length());
    widgets::left_and_right(ui, top, (format!("{number}  {words}"), colours.text), (length, colours.quiet));
    let (detail, colour) = if suggestion.is_partial() {
        (format!("Partial: clears {clears} of {targets}, makes {creates} new"), theme::ink(ui, theme::CLEARANCE))
    } else {
        (format!("clears {}, moves {}", counted(*clears, "clash"), counted(plan.edits.len(), "element")), colours.quiet)
    };
    widgets::text_in(
        ui,
        bottom.with_min_x(bottom.min.x + 14.0),
        egui::Align::Min,
        RichText::new(detail).small(),
        colour,
    );
    let names =
        |ids: &[ElementId]| ids.iter().take(MOST_NAMED).map(|&id| controls.name(id)).collect::<Vec<_>>().join(", ");
    for (words, ids) in [("Blocked by", blocked_by), ("Leaves the opening in", leaves_openings)] {
        if !ids.is_empty() {
            widgets::warning(ui, &format!("{words} {}", names(ids)));
        }
    }
    response
}
