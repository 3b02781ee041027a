//! The nature of the clash in view: why it has it, the opening that it needs, and overruling it.

use crate::model::Nature;
use crate::review::openings::{Cover, Entry, Opening};
use crate::review::{Choice, Ledger, Record};
use crate::viewer::review::Decision;
use crate::viewer::settings::{LeftTab, SettingsAction};
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, Ui};

pub fn opening(ui: &mut Ui, controls: &Controls, ledger: &Ledger, opening: &Opening) {
    let building = &controls.layout.building;
    let entry = Entry::new(&controls.layout, ledger, opening);
    let title = format!("Opening {}: {}", entry.mark, opening.show_size(controls.units()));
    widgets::signal(ui, widgets::bold(title), theme::OPENING);
    widgets::hint(ui, &format!("For {}.", entry.services_in_words(building, controls.units())));
    widgets::fact(ui, "Through a thickness of", controls.length(opening.size().z));
    let datum = if entry.is_above_storey { "Centre above the storey" } else { "Centre at world Z" };
    widgets::fact(ui, datum, controls.length(entry.elevation));
    if !building.provisions().is_empty() {
        let cover = if opening.cover == Cover::None { "none" } else { opening.cover.in_words() };
        widgets::fact(ui, "Provision in the models", cover);
    }
    if !entry.conflicts.is_empty() {
        widgets::warning(ui, &format!("Its run may yet move, for the conflict at it: {}", entry.conflicts_in_words()));
    }
    let is_hidden = controls.settings.left != LeftTab::Openings;
    if is_hidden && widgets::button(ui, true, "Show the schedule", "List every opening, to export them").clicked() {
        controls.send(SettingsAction::Left(LeftTab::Openings));
    }
}

/// `chosen` is how many clashes a choice would go to.
pub fn overrule(ui: &mut Ui, controls: &Controls, record: &Record, chosen: usize) {
    let Some(both) = record.both() else { return };
    egui::CollapsingHeader::new(format!("Nature: {}", record.seen.nature.name())).id_salt("nature").show_unindented(
        ui,
        |ui| {
            let subject = if chosen == 1 { "This clash".into() } else { format!("These {chosen} clashes") };
            if let Some(nature) = row(ui, &subject, record.decided.overruled) {
                controls.send(Decision::Set(Choice::Nature(nature)));
            }
            let families = both.map(|id| controls.layout.building.family(id));
            if let Some(nature) = row(ui, "Both families, anywhere", controls.layout.rules().nature_of(families)) {
                controls.send(Decision::FamilyNature(families.map(String::from), nature));
            }
            widgets::hint(ui, &format!("The families are {} and {}.", families[0], families[1]));
        },
    );
}

fn row(ui: &mut Ui, subject: &str, current: Option<Nature>) -> Option<Option<Nature>> {
    widgets::optional_choice(ui, ["Nature", subject], current, Nature::choices(), |option| {
        option.map_or("As judged", Nature::name)
    })
}
