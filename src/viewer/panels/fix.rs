//! Suggested moves for the selected element.

use crate::model::ElementId;
use crate::model::length::Units;
use crate::resolve::Cause;
use crate::resolve::suggest::{Obstacle, Suggestion};
use crate::viewer::commands::{self, Menu};
use crate::viewer::session::Session;
use crate::viewer::shell::Viewer;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy_egui::egui::{self, RichText, Ui};

/// A longer reach would make the search, and the map's cells, too coarse to trust.
const LONGEST_REACH: f64 = 5.0;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let (session, units) = (&mut viewer.session, viewer.settings.units);
    let Some(id) = session.advisor.question.as_ref().map(|question| question.element) else {
        return widgets::hint(
            ui,
            "Select one duct, pipe or tray, or click a clash, to see the moves that clear it and a map of where it fits.",
        );
    };
    ui.add(egui::Label::new(widgets::bold(session.name(id))).truncate());
    ui.horizontal(|ui| {
        ui.weak("Reach");
        let reach = widgets::size_field(ui, "The longest move to consider", session.advisor.reach, units);
        session.advisor.reach = reach.map_or(session.advisor.reach, |reach| reach.clamp(0.05, LONGEST_REACH));
        if session.pair().is_some() {
            ui.checkbox(&mut session.advisor.only_this, "Only this clash")
                .on_hover_text("Leave the element's other clashes as they are");
        }
    });
    let Some((targets, advice)) = session.advisor.advice.clone() else { return widgets::hint(ui, "Searching…") };
    let checker = session.workspace.scene.checker();
    if checker.widest_clearance(id).is_none() {
        return widgets::warning(ui, "No rule checks this element, so nothing is known about where it fits.");
    }
    if !checker.rules.rules.is_empty() {
        widgets::hint(ui, "Only what your rules check is avoided.");
    }
    if targets == 0 {
        ui.colored_label(theme::ink(ui, theme::GOOD), "✓ Nothing to clear.");
    }
    if let Some(obstacle) = advice.obstacles.first() {
        let (reach, cause) = (units.show(session.advisor.reach), obstacle.describe(|id| session.name(id)));
        widgets::warning(ui, &format!("Nothing within {reach} clears everything: {cause}."));
        remedy(ui, viewer, &advice.obstacles);
    }
    let session = &mut viewer.session;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        (1..)
            .zip(&advice.suggestions)
            .for_each(|(number, suggestion)| row(ui, session, number, suggestion, targets, units));
    });
    if !advice.suggestions.is_empty() && session.workspace.scene.checker().widest_clearance(id) == Some(0.0) {
        widgets::hint(ui, "With no clearance set, they may end touching.");
    }
    super::fit_map::show(ui, session, &advice.suggestions, units);
}

/// Offers the switch that frees a run, if it is the run that holds the element.
fn remedy(ui: &mut Ui, viewer: &mut Viewer, obstacles: &[Obstacle]) {
    let mut causes = obstacles
        .iter()
        .filter_map(|obstacle| if let Obstacle::Holds(limit) = obstacle { Some(limit.cause) } else { None });
    let (words, command) = if causes.clone().any(|cause| cause == Cause::Equipment) {
        ("To let it follow:", "Take equipment")
    } else if causes.any(|cause| cause != Cause::Locked) {
        ("To move it alone, switch off", "Keep connected")
    } else {
        return;
    };
    ui.horizontal(|ui| {
        ui.weak(words);
        commands::button(ui, viewer, Menu::Edit, command);
    });
}

fn row(ui: &mut Ui, session: &mut Session, number: u32, suggestion: &Suggestion, targets: usize, units: Units) {
    let (colours, plan) = (theme::palette(ui), &suggestion.plan);
    let words = units.show_move(plan.by);
    let response = widgets::row(ui, 38.0, &format!("Suggestion {number}: {words}"), false);
    let (top, bottom) = widgets::two_lines(response.rect);
    widgets::left_and_right(
        ui,
        top,
        (format!("{number}  {words}"), colours.text),
        (units.show(plan.by.length()), colours.quiet),
    );
    let (detail, colour) = match suggestion.is_partial() {
        true => (
            format!("Partial: clears {} of {targets}, makes {} new", suggestion.clears, suggestion.creates),
            theme::ink(ui, theme::CLEARANCE),
        ),
        false => (
            format!("clears {}, moves {}", counted(suggestion.clears, "clash"), counted(plan.edits.len(), "element")),
            colours.quiet,
        ),
    };
    widgets::text_in(
        ui,
        bottom.with_min_x(bottom.min.x + 14.0),
        egui::Align::Min,
        RichText::new(detail).small(),
        colour,
    );
    let names = |ids: &[ElementId]| ids.iter().take(2).map(|&id| session.name(id)).collect::<Vec<_>>().join(", ");
    for (words, ids) in [("Blocked by", &suggestion.blocked_by), ("Leaves the opening in", &suggestion.leaves_openings)]
    {
        if !ids.is_empty() {
            widgets::warning(ui, &format!("{words} {}", names(ids)));
        }
    }
    if session.drag.is_none() && response.hovered() {
        session.preview = Some((plan.clone(), true));
    }
    if session.drag.is_none() && response.on_hover_text("Click to make this move").clicked() {
        session.carry_out("Suggested move", plan.clone());
    }
}
