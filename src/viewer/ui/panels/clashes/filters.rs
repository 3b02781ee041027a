//! The search, filters, grouping and order of the clash list.

use super::terms;
use crate::review::listing::Item;
use std::collections::BTreeSet;

use crate::narrow_phase::Kind;
use crate::review::listing::filter::{Filter, Order};
use crate::review::listing::groups::Grouping;
use crate::review::{Ledger, Status};
use crate::viewer::command::Command;
use crate::viewer::review::{ClashList, ListAction, Overview};
use crate::viewer::settings::SettingsAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets::{self, any_or, half_width};
use crate::words::{counted, grouped};
use bevy_egui::egui::{self, Ui};

fn grouping_name(&grouping: &Grouping) -> String {
    if grouping == Grouping::None { "Not grouped".into() } else { format!("Group by {}", grouping.name()) }
}

pub fn show(ui: &mut Ui, controls: &Controls, list: &ClashList, overview: &Overview, ledger: &Ledger) {
    let mut filter = list.filter.clone();
    let grouping = controls.settings.grouping_for(filter.nature);
    let label = if filter.is_narrowed() { "Filter and sort ●" } else { "Filter and sort" };
    let switch = |ui: &mut Ui| {
        let tip = "Group and sort the list, and filter it by owner, date, label, rule, status, storey, file and more";
        if ui.add(egui::Button::new(label).selected(list.shows_filters)).on_hover_text(tip).clicked() {
            controls.send(ListAction::ShowFilters(!list.shows_filters));
        }
    };
    let search = |ui: &mut Ui| {
        let search = egui::TextEdit::singleline(&mut filter.search).hint_text("Search clashes");
        ui.add(search.desired_width(f32::INFINITY))
            .on_hover_text("Any words of a row, such as Issue 65, or of names, ids, labels, owners and comments");
    };
    egui::Sides::new().shrink_left().show(ui, search, switch);
    if list.shows_filters {
        arrange(ui, controls, &mut filter, grouping);
        narrow(ui, controls, &mut filter, overview, ledger);
    }
    unlocked_models(ui, controls, &mut filter);
    if filter != list.filter {
        controls.send(ListAction::filter(filter));
    }
    let resolve = |ui: &mut Ui| controls.button(ui, Command::Resolve);
    egui::Sides::new().shrink_left().wrap().show(ui, |ui| ui.weak(summary(list, ledger, grouping)), resolve);
}

fn arrange(ui: &mut Ui, controls: &Controls, filter: &mut Filter, mut grouping: Grouping) {
    let half = half_width(ui);
    ui.horizontal(|ui| {
        let groupings = Grouping::ALL.iter().copied();
        if widgets::choice(ui, "How to group the clashes", half, &mut grouping, groupings, grouping_name) {
            controls.send(SettingsAction::Grouping(filter.nature, grouping));
        }
        let name = |order: &Order| format!("Sort by {}", order.name());
        widgets::choice(ui, "How to sort the clashes", half, &mut filter.order, Order::ALL.iter().copied(), name);
    });
}

/// Such as `12 open in 3 issues · 4 closed`.
fn summary(list: &ClashList, ledger: &Ledger, grouping: Grouping) -> String {
    let is_open = |index: &usize| ledger.records[*index].status.is_open();
    let open = list.records().filter(is_open).count();
    let items = list.items.iter().filter(|item| item.indices().iter().any(is_open));
    let groups = match grouping {
        Grouping::None => String::new(),
        _ if items.clone().filter_map(Item::group).any(|group| group.pattern.is_some()) => {
            format!(" in {}", counted(items.count(), "decision"))
        }
        _ if grouping.is_by_issue() => {
            let issues = list.records().filter(is_open).filter_map(|index| ledger.records[index].issue_now());
            format!(" in {}", counted(BTreeSet::from_iter(issues).len(), "issue"))
        }
        _ => format!(" in {}", counted(items.count(), "group")),
    };
    let closed = match list.records().count() - open {
        0 => String::new(),
        count => format!(" · {} closed", grouped(count as u64)),
    };
    format!("{} open{groups}{closed}", grouped(open as u64))
}

/// Whoever has locked the other trades' models can narrow the list to their own.
fn unlocked_models(ui: &mut Ui, controls: &Controls, filter: &mut Filter) {
    let locked = &controls.layout.locks.files;
    if locked.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.weak("Only");
        for (index, file) in (0..).zip(&controls.layout.building.files).filter(|(index, _)| !locked.contains(index)) {
            let is_on = filter.files == [Some(index), None];
            let switch = ui.add(egui::Button::new(egui::RichText::new(file.name()).small()).small().selected(is_on));
            if switch.on_hover_text("List only the clashes of this model").clicked() {
                filter.files = [(!is_on).then_some(index), None];
            }
        }
    });
}

fn narrow(ui: &mut Ui, controls: &Controls, filter: &mut Filter, overview: &Overview, ledger: &Ledger) {
    let half = half_width(ui);
    widgets::toggles(ui, &mut filter.kinds, Kind::ALL, Kind::name, "List only this kind");
    widgets::toggles(ui, &mut filter.statuses, Status::ALL, Status::name, "List only this status");

    ui.horizontal(|ui| {
        let files = &controls.layout.building.files;
        for (tip, file) in ["The file of one element", "The file of the other"].into_iter().zip(&mut filter.files) {
            let name = |index: &Option<u32>| index.map_or("Any file".into(), |index| files[index as usize].name());
            widgets::choice(ui, tip, half, file, any_or(0..files.len() as u32), name);
        }
    });
    ui.horizontal(|ui| {
        let rules = any_or(controls.layout.rules().rules.iter().map(|rule| rule.name.clone()));
        widgets::choice(ui, "The rule that is broken", half, &mut filter.rule, rules, |name| {
            name.clone().unwrap_or("Any rule".into())
        });
        let storeys = any_or(overview.storeys.iter().cloned());
        widgets::choice(ui, "The storey", half, &mut filter.storey, storeys, |name| {
            name.clone().unwrap_or("Any storey".into())
        });
    });
    let rooms = &controls.layout.building.rooms;
    if !rooms.all().is_empty() {
        let names = any_or(rooms.names().into_iter().map(String::from));
        let name = |name: &Option<String>| name.clone().unwrap_or("Any room".into());
        widgets::choice(ui, "The room", ui.available_width(), &mut filter.room, names, name);
    }
    terms::show(ui, filter, &overview.vocabulary);
    ui.horizontal(|ui| {
        ui.checkbox(&mut filter.only_agenda, "Only the agenda");
        ui.checkbox(&mut filter.only_approximate, "Only approximate")
            .on_hover_text("Clashes with an open mesh, whose inside is inferred");
    });
    ui.horizontal(|ui| {
        ui.label("At least");
        if let Some(size) = widgets::size_field(ui, "The least size", filter.least_size, controls.units()) {
            filter.least_size = size;
        }
        if widgets::button(ui, filter.is_narrowed(), "Clear filters", "List every clash again").clicked() {
            *filter = filter.cleared();
        }
        // A saved filter can be of a nature whose clashes are still being measured.
        ui.add_enabled_ui(!controls.now.is_in_first_check(), |ui| terms::saved(ui, controls, ledger, filter));
    });
}
