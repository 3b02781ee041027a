//! Suggested moves for the selected element.

use crate::model::ElementId;
use crate::model::length::{Units, counted};
use crate::resolve::suggest::Suggestion;
use crate::viewer::session::Session;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{RichText, Ui};

/// A longer reach would make the search, and the map's cells, too coarse to trust.
const LONGEST_REACH: f64 = 5.0;

pub fn show(ui: &mut Ui, session: &mut Session, units: Units) {
    let Some(id) = session.advisor.question.as_ref().map(|question| question.element) else {
        return widgets::hint(
            ui,
            "Select one duct, pipe or tray, or click a clash, to see the moves that clear it and a map of where it fits.",
        );
    };
    ui.add(bevy_egui::egui::Label::new(widgets::bold(session.name(id))).truncate());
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
    if targets == 0 {
        let covered = session.workspace.scene.checker().reach(id).is_some();
        ui.label(if covered {
            RichText::new("✓ Nothing to clear.").color(theme::ink(ui, theme::GOOD))
        } else {
            RichText::new("No rule checks this element.")
        });
    }
    if !advice.obstacles.is_empty() {
        widgets::warning(
            ui,
            &format!(
                "Nothing within {} clears everything: {}.",
                units.show(session.advisor.reach),
                widgets::short_name(&advice.obstacles[0])
            ),
        );
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        (1..)
            .zip(&advice.suggestions)
            .for_each(|(number, suggestion)| row(ui, session, number, suggestion, targets, units));
    });
    super::fit_map::show(ui, session, &advice.suggestions, units);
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
        bevy_egui::egui::Align::Min,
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
