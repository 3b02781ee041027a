//! The Clash tab: what is chosen, its decision and its fix, and under those its shadows and its sizes.

use super::fix::Fixes;
use super::issue::title_of_issue;
use super::{nature, remedies, shadows};
use crate::model::{ElementId, Nature};
use crate::narrow_phase::Measure;
use crate::narrow_phase::explain::Explanation;
use crate::review::Record;
use crate::review::meeting::Subject;
use crate::review::openings::{Entry, Opening, Openings};
use crate::scene::{Check, Clash};
use crate::viewer::command::Command;
use crate::viewer::inspect::PairStudy;
use crate::viewer::paint::Paint;
use crate::viewer::review::{ClashList, Overview};
use crate::viewer::selection::{SelectionAction, SelectionContext};
use crate::viewer::settings::LeftTab;
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::{capitalised, counted};
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy_egui::egui::{self, AtomExt, Color32, RichText, Ui};

/// A slab may have thousands. The list has them all.
const MOST_OF_AN_ELEMENT: usize = 40;
/// Smaller than a heading, so that a long title leaves room for the fix.
const HEADLINE: f32 = 15.0;

const EMPTY: &str = "Click an issue in the list, or press N, to see it here with its fix. Ctrl + click any two elements \
    to see how far apart they are.";

#[derive(SystemParam)]
pub struct Tab<'w, 's> {
    controls: Controls<'w, 's>,
    context: SelectionContext<'w>,
    check: Check<'w>,
    openings: Res<'w, Openings>,
    study: Option<Res<'w, PairStudy>>,
    paint: Res<'w, Paint>,
    list: Res<'w, ClashList>,
    fixes: Fixes<'w>,
}

pub fn show(InMut(ui): InMut<Ui>, tab: Tab, overview: Res<Overview>) {
    let Tab { controls, context, check, paint, .. } = &tab;
    if let Some(record) = context.clash_in_view() {
        tab.of_clash(ui, record);
    } else if context.selection.has_issues() {
        super::issue::chosen(ui, controls, context, &overview.vocabulary);
    } else if let Some(study) = &tab.study {
        shadows::names(ui, controls, study, paint);
        shadows::verdict(ui, controls, study, &check.clashes);
        shadows::section(ui, controls, study, &context.selection, paint);
    } else if let Some(id) = context.selection.single() {
        tab.of_element(ui, id);
    } else {
        widgets::hint(ui, &widgets::for_platform(ui, EMPTY));
    }
}

impl Tab<'_, '_> {
    fn of_clash(&self, ui: &mut Ui, record: &Record) {
        let Self { controls, context, check, paint, .. } = self;
        let live = record.both().and_then(|both| check.clashes.between(&context.layout, both));
        let now = self.explanation_of(record);
        let opening = record.both().and_then(|both| self.openings.for_clash(both));

        ui.add(egui::Label::new(widgets::bold(self.headline(record, opening)).size(HEADLINE)).wrap());
        let (state, colour) = self.state(ui, record, live, now);
        ui.horizontal_wrapped(|ui| {
            widgets::signal(ui, widgets::bold(capitalised(&state)), colour);
            ui.weak(place(controls, record));
        });
        sides(ui, controls, context, paint, record);
        self.decision(ui, record);
        if let Some(opening) = opening {
            nature::opening(ui, controls, &context.ledger, opening);
        }
        self.fixes.show(ui, controls);
        if let Some(id) = context.selection.single() {
            remedies::for_duplicate(ui, controls, &check.clashes, id);
        }
        if let Some(study) = &self.study {
            shadows::section(ui, controls, study, &context.selection, paint);
        }

        let title = match context.selection.clashes.len() {
            1 => format!("About clash #{}", record.number),
            _ => format!("About the clash in view, #{}", record.number),
        };
        widgets::section(ui, &title);
        if let Some(clash) = live {
            ui.add(egui::Label::new(clash.judgement.sentence(&context.layout.building)).wrap());
        }
        if let Some(now) = now
            && opening.is_none()
        {
            sizes(ui, controls, &now.measure, live.is_none_or(|clash| clash.nature() == Nature::Conflict));
        }
        if !record.seen.rule.is_empty() {
            widgets::fact(ui, "Rule", &record.seen.rule);
        }
        nature::overrule(ui, controls, record, context.selection.clashes.len());
    }

    /// As the two stand now, unless the study is of another pair.
    fn explanation_of(&self, record: &Record) -> Option<&Explanation> {
        let origins = |both: [ElementId; 2]| both.map(|id| self.context.layout.building.origin(id));
        let study = self.study.as_ref()?;
        (origins(study.pair) == origins(record.both()?)).then_some(&study.explanation)
    }

    /// It names what the list's row does: the pattern, the issue or the opening, and otherwise the clash.
    fn headline(&self, record: &Record, opening: Option<&Opening>) -> String {
        let Self { controls, context, .. } = self;
        if let Some(pattern) = self.list.pattern_of(&context.selection.clashes) {
            let words = pattern.title_in(controls.units(), &context.ledger, &context.layout.building);
            return format!("{}: {words}", pattern.name().unwrap_or_default());
        }
        let name = match opening {
            Some(opening) if controls.settings.left == LeftTab::Openings => {
                Entry::new(&context.layout, &context.ledger, opening).mark.to_string()
            }
            _ => Subject::around(record).to_string(),
        };
        format!("{name}: {}", title_of_issue(controls, &context.ledger, record))
    }

    fn state(&self, ui: &Ui, record: &Record, live: Option<&Clash>, now: Option<&Explanation>) -> (String, Color32) {
        let colours = theme::palette(ui);
        let Some(now) = now else { return (record.status.name().into(), colours.quiet) };
        let is_adrift = record.both().is_some_and(|both| self.context.layout.building.are_adrift(both));
        match (now.kind, live.map(Clash::nature)) {
            (Some(kind), Some(Nature::Conflict)) => (format!("{} conflict", kind.name()), theme::kind(kind).0),
            (_, Some(nature)) => (nature.name().into(), colours.text),
            (Some(kind), None) => (kind.name().into(), theme::kind(kind).0),
            (None, None) if record.is_left_out() => ("left out by the rules".into(), colours.quiet),
            (None, None) if is_adrift => ("a model is out of place".into(), theme::CLEARANCE),
            (None, None) => ("cleared".into(), theme::GOOD),
        }
    }

    fn decision(&self, ui: &mut Ui, record: &Record) {
        use Command::*;
        let title = match self.context.selection.clashes.len() {
            1 => format!("Status: {}", record.status.name()),
            count => format!("Decision for all {}", counted(count, "clash")),
        };
        ui.add_space(2.0);
        egui::Sides::new().show(ui, |ui| ui.label(widgets::bold(title)), |ui| self.controls.button(ui, SetAside));
        self.controls.row_of_buttons(ui, &[MarkNew, MarkActive, MarkReviewed, MarkApproved]);
        if let Some(reason) = record.why_aside(&self.context.layout) {
            ui.add(egui::Label::new(format!("Reason: {reason}")).wrap());
            self.controls.button(ui, BringBack);
        }
    }

    /// The fix for the selected element, and its clashes as a way into the list from the view.
    fn of_element(&self, ui: &mut Ui, id: ElementId) {
        let Self { controls, context, check, .. } = self;
        ui.add(egui::Label::new(widgets::bold(controls.name(id)).size(HEADLINE)).wrap());
        if check.layout.checker.widest_clearance(id).is_none() {
            return widgets::warning(ui, "No rule checks this element.");
        }
        remedies::for_duplicate(ui, controls, &check.clashes, id);
        self.fixes.show(ui, controls);
        let count = check.clashes.of(id).count();
        widgets::section(ui, &if check.is_pending() { "Checking…".into() } else { counted(count, "clash") });
        let mut records = Vec::from_iter(check.clashes.of(id).filter_map(|(pair, _)| context.ledger.index_of(pair)));
        records.sort_unstable();
        for index in records.into_iter().take(MOST_OF_AN_ELEMENT) {
            let record = &context.ledger.records[index];
            let other = if record.live.elements[0] == Some(id) { &record.b } else { &record.a };
            let button = egui::Button::new(format!("#{} {}", record.number, widgets::short_name(other.label())));
            let is_measured = record.seen.nature == Nature::Conflict || !controls.now.is_in_first_check();
            if ui.add_enabled(is_measured, button.wrap()).on_hover_text("Go to this clash").clicked() {
                controls.send(SelectionAction::ShowClashes(vec![index]));
            }
        }
    }
}

fn sides(ui: &mut Ui, controls: &Controls, context: &SelectionContext, paint: &Paint, record: &Record) {
    for (side, identity, id) in [("A", &record.a, record.live.elements[0]), ("B", &record.b, record.live.elements[1])] {
        let present = id.and_then(|id| context.layout.stand_in(id, record.seen.point.into()));
        let remark = if present.is_none() && id.is_some() { " (removed)" } else { "" };
        let label = format!("{side}{remark}  {}", widgets::short_name(identity.label()));
        let is_selected = present.is_some_and(|id| context.selection.elements.contains(&id));
        let swatch = RichText::new("■").color(present.map_or(theme::REMOVED, |id| paint.colour_in_pair(id)));
        let button = egui::Button::selectable(
            is_selected,
            (swatch, widgets::caption(ui, present.is_some(), label).atom_shrink(true)),
        )
        .wrap();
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
        ("Distance", if measure.out_of_zone.is_none() { measure.distance } else { None }),
        ("Into the access zone", measure.out_of_zone.map(|by| by.length())),
    ];
    for (name, size) in figures {
        if let Some(size) = size {
            widgets::fact(ui, name, controls.length(size));
        }
    }
    if let Some(by) = measure.escape.or(measure.out_of_zone)
        && must_move
    {
        widgets::fact(ui, "A alone is freed by", controls.units().show_move(by));
    }
    if measure.approximate {
        widgets::warning(ui, "Approximate: a mesh is open, so its inside is inferred.");
    }
}

/// Such as `Level 2, Corridor, C-4`.
fn place(controls: &Controls, record: &Record) -> String {
    let building = &controls.layout.building;
    let grid = building.grid_crossing(record.seen.point.into());
    let parts = [record.storey(building), record.room(building), &grid];
    Vec::from_iter(parts.into_iter().filter(|words| !words.is_empty())).join(", ")
}
