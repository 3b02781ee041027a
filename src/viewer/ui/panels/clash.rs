//! The clash in view: its sizes, and the status of it and any others chosen with it.

use super::issue::title_of_issue;
use super::{nature, remedies, shadows};
use crate::model::{ElementId, Nature};
use crate::narrow_phase::Measure;
use crate::review::Record;
use crate::review::openings::Openings;
use crate::scene::Check;
use crate::viewer::axis_table::Look;
use crate::viewer::command::Command;
use crate::viewer::inspect::PairStudy;
use crate::viewer::paint::Paint;
use crate::viewer::review::{ClashList, Overview};
use crate::viewer::selection::{SelectionAction, Sight};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::counted;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, AtomExt, RichText, Ui};

/// A slab may have thousands. The list has them all.
const MOST_OF_AN_ELEMENT: usize = 40;

const EMPTY: &str = "Click an issue in the list, or press N, to see it here. Then drag the duct, or its arrows, until the clash is gone.";

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    sight: Sight,
    check: Check,
    openings: Res<Openings>,
    study: Option<Res<PairStudy>>,
    (paint, overview, list): (Res<Paint>, Res<Overview>, Res<ClashList>),
) {
    controls.row_of_buttons(ui, &[Command::Previous, Command::Next]);
    let Some(record) = sight.clash_in_view() else {
        if sight.selection.has_issues() {
            return super::issue::chosen(ui, &controls, &sight, &overview.vocabulary);
        }
        widgets::hint(ui, EMPTY);
        if let Some(&id) = sight.selection.elements.first() {
            of_element(ui, &controls, &sight, &check, id);
        }
        return;
    };
    let origins = |both: [ElementId; 2]| both.map(|id| sight.layout.building.origin(id));
    let now = study
        .as_ref()
        .filter(|study| Some(origins(study.pair)) == record.both().map(origins))
        .map(|study| &study.explanation);
    let is_adrift = record.both().is_some_and(|both| sight.layout.building.are_adrift(both));
    let live = record.both().and_then(|both| check.clashes.between(&sight.layout, both));
    let (title, colour) = match (now.map(|now| now.kind), live.map(|clash| clash.nature())) {
        (Some(Some(kind)), Some(Nature::Conflict)) => (format!("{} conflict", kind.name()), theme::kind(kind).0),
        (Some(Some(_)), Some(nature)) => (nature.name().into(), theme::palette(ui).text),
        (Some(Some(kind)), None) => (kind.name().into(), theme::kind(kind).0),
        (Some(None), Some(nature)) => (nature.name().into(), theme::palette(ui).text),
        (Some(None), _) if record.is_left_out() => ("left out by the rules".into(), theme::palette(ui).quiet),
        (Some(None), _) if is_adrift => ("a model is out of place".into(), theme::CLEARANCE),
        (Some(None), _) => ("cleared".into(), theme::GOOD),
        (None, _) => (record.status.name().into(), theme::palette(ui).quiet),
    };
    if let Some(pattern) = list.pattern_of(&sight.selection.clashes) {
        let words = pattern.title_in(controls.units(), &sight.ledger, &sight.layout.building);
        ui.add(egui::Label::new(widgets::bold(format!("{}: {words}", pattern.name().unwrap_or_default()))).wrap());
        widgets::hint(ui, "This is the worst of it. Unfold its row to step through the rest.");
    } else if let Some(number) = record.issue_now() {
        let words = title_of_issue(&controls, &sight.ledger, record);
        ui.add(egui::Label::new(widgets::bold(format!("Issue {number}: {words}"))).wrap());
    }
    widgets::signal(ui, RichText::new(format!("Clash {}: {title}", record.number)).heading(), colour);
    if let Some(clash) = live {
        ui.add(egui::Label::new(clash.judgement.sentence(&sight.layout.building)).wrap());
    }
    if let Some(reason) = record.why_aside(&sight.layout) {
        ui.add(egui::Label::new(format!("Reason: {reason}")).wrap());
        controls.button(ui, Command::BringBack);
    }
    sides(ui, &controls, &sight, &paint, record);
    match (record.both().and_then(|both| openings.for_clash(both)), now) {
        (Some(opening), _) => nature::opening(ui, &controls, &sight.ledger, opening),
        (None, Some(now)) => {
            sizes(ui, &controls, &now.measure, live.is_none_or(|clash| clash.nature() == Nature::Conflict))
        }
        (None, None) => {}
    }
    place(ui, &controls, record);
    if let Some(study) = study.as_ref().filter(|_| record.both().is_some_and(|both| openings.for_clash(both).is_none()))
    {
        widgets::section(ui, "Shadows of their boxes");
        let look = Look { colours: paint.pair_colours(study.pair), is_folded: true };
        shadows::table(ui, &controls, study, &sight.selection, look, true);
    }
    if let Some(id) = sight.selection.single().filter(|_| record.seen.nature == Nature::Duplicate) {
        remedies::for_duplicate(ui, &controls, &check.clashes, id);
    }
    controls.row_of_buttons(ui, &[Command::SuggestMoves, Command::Explain]);
    nature::overrule(ui, &controls, record, sight.selection.clashes.len());
    let title = match sight.selection.clashes.len() {
        1 => format!("Status: {}", record.status.name()),
        count => format!("Decision for all {}", counted(count, "clash")),
    };
    widgets::section(ui, &title);
    controls.row_of_buttons(
        ui,
        &[Command::MarkNew, Command::MarkActive, Command::MarkReviewed, Command::MarkApproved, Command::SetAside],
    );
}

/// The clashes of the selected element, as a way into the list from the view.
fn of_element(ui: &mut Ui, controls: &Controls, sight: &Sight, check: &Check, id: ElementId) {
    widgets::section(ui, &controls.name(id));
    ui.label(if check.is_pending() {
        "Checking…".into()
    } else if check.layout.checker.widest_clearance(id).is_some() {
        counted(check.clashes.of(id).count(), "clash")
    } else {
        "No rule checks this element.".into()
    });
    let mut records: Vec<usize> = check.clashes.of(id).filter_map(|(pair, _)| sight.ledger.index_of(pair)).collect();
    records.sort_unstable();
    for index in records.into_iter().take(MOST_OF_AN_ELEMENT) {
        let record = &sight.ledger.records[index];
        let other = if record.live.elements[0] == Some(id) { &record.b } else { &record.a };
        let button = egui::Button::new(format!("#{} {}", record.number, widgets::short_name(other.label())));
        if ui.add(button.truncate()).on_hover_text("Go to this clash").clicked() {
            controls.send(SelectionAction::ShowClashes(vec![index]));
        }
    }
}

fn sides(ui: &mut Ui, controls: &Controls, sight: &Sight, paint: &Paint, record: &Record) {
    for (side, identity, id) in [("A", &record.a, record.live.elements[0]), ("B", &record.b, record.live.elements[1])] {
        let present = id.and_then(|id| sight.layout.stand_in(id, record.seen.point.into()));
        let remark = if present.is_none() && id.is_some() { " (removed)" } else { "" };
        let label = format!("{side}{remark}  {}", widgets::short_name(identity.label()));
        let is_selected = present.is_some_and(|id| sight.selection.elements.contains(&id));
        let swatch = RichText::new("■").color(present.map_or(theme::REMOVED, |id| paint.colour_in_pair(id)));
        let button = egui::Button::selectable(
            is_selected,
            (swatch, widgets::caption(ui, present.is_some(), label).atom_shrink(true)),
        )
        .truncate();
        let tip = format!("{}, {}. Click to select it.", identity.class, identity.id);
        if ui.add_enabled(present.is_some(), button).on_hover_text(tip).clicked() {
            controls.send(SelectionAction::Select(present.into_iter().collect()));
        }
    }
}

fn sizes(ui: &mut Ui, controls: &Controls, measure: &Measure, must_move: bool) {
    let figures = [
        ("Depth: the least way out", measure.depth()),
        ("Overlap: shared thickness", measure.overlap),
        ("Distance", measure.distance.filter(|_| measure.out_of_zone.is_none())),
        ("Into the access zone", measure.out_of_zone.map(|by| by.length())),
    ];
    for (name, size) in figures {
        if let Some(size) = size {
            widgets::fact(ui, name, controls.length(size));
        }
    }
    if let Some(by) = measure.escape.or(measure.out_of_zone).filter(|_| must_move) {
        widgets::fact(ui, "A alone is freed by", controls.units().show_move(by));
    }
    if measure.approximate {
        widgets::warning(ui, "Approximate: a mesh is open, so its inside is inferred.");
    }
}

fn place(ui: &mut Ui, controls: &Controls, record: &Record) {
    let building = &controls.layout.building;
    let grid = building.grid_crossing(record.seen.point.into());
    let place = Vec::from_iter(
        [record.storey(building), record.room(building), &grid].into_iter().filter(|words| !words.is_empty()),
    )
    .join(", ");
    for (name, value) in [("Where", &place), ("Rule", &record.seen.rule)] {
        if !value.is_empty() {
            widgets::fact(ui, name, value);
        }
    }
}
