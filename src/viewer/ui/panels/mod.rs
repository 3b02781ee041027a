//! The two docked panels, and their tabs.

mod directions;
mod fit_map;
mod fix_limits;
mod nature;
mod place;
mod remedies;
mod run_joints;
pub(super) mod sketch;
mod snapshot;
mod thread;
mod tiles;
mod trade;

mod changes;
mod clash;
mod clashes;
mod element;
mod first_check;
mod fix;
mod issue;
mod levels;
mod model;
mod openings;
mod reroute;
mod resolver;
mod route;
mod rules;
mod shadows;
mod trend;
mod views;
mod welcome;

use super::controls::{Controls, run};
use crate::viewer::action::Action;
use crate::viewer::advisor::BatchResolve;
use crate::viewer::command::Command;
use crate::viewer::inspect::Route;
use crate::viewer::placing::Placer;
use crate::viewer::settings::{LeftTab, RightTab, Settings, SettingsAction};
use crate::viewer::widgets;
use crate::workspace::FirstCheck;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Panel, Ui};
use egui_phosphor::regular as icons;

/// Each stands for the group of tabs that it is the first of, if there is one.
const LEFT_TABS: [(LeftTab, &str, &str); 5] = [
    (LeftTab::Clashes, "Clashes", "The issues, and every other clash, to search, filter and group"),
    (LeftTab::Openings, "Openings", "The openings that runs need in walls, slabs, roofs and ceilings"),
    (LeftTab::Changes, "Changes", "What is proposed here, to take back to the models"),
    (LeftTab::Agenda, "Meeting", "The agenda, the named views and the trend"),
    (LeftTab::Model, "Model", "The elements, their locks, and the rules that they are checked by"),
];

const LEFT_GROUPS: [&[(LeftTab, &str, &str)]; 2] = [
    &[
        (LeftTab::Agenda, "Agenda", "The issues for the next meeting, in your order"),
        (LeftTab::Views, "Views", "Views with names, and drawing on the view"),
        (LeftTab::Trend, "Trend", "Open conflicts by round and by trade, and what is overdue"),
    ],
    &[
        (LeftTab::Model, "Elements", "The elements by file, storey and class"),
        (LeftTab::Rules, "Rules", "What is checked against what, and what is ignored"),
        (LeftTab::Levels, "Levels", "The floors that plans are cut at, and heights are measured from"),
    ],
];

const RIGHT_TABS: [(RightTab, &str, &str); 3] = [
    (RightTab::Clash, "Clash", "The status, the fix and the shadows of what is chosen"),
    (RightTab::Issue, "Issue", "Title, owner, date, priority, labels and comments"),
    (RightTab::Element, "Element", "Properties, joints and exact moves"),
];

fn scrolling(ui: &mut Ui, tab: impl std::fmt::Debug, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().id_salt(format!("{tab:?}")).auto_shrink(false).show(ui, contents);
}

/// Fills a side panel. Contents that are a little too wide would otherwise widen it for good.
fn within(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    contents(&mut ui.new_child(egui::UiBuilder::new()));
    ui.take_available_space();
}

fn left_panel(world: &mut World, ui: &mut Ui) {
    let tab = world.resource::<Settings>().left;
    let group = LEFT_GROUPS.into_iter().find(|group| group.iter().any(|(own, ..)| *own == tab));
    let mut clicked = widgets::tabs(ui, group.map_or(tab, |group| group[0].0), &LEFT_TABS);
    ui.separator();
    if let Some(group) = group {
        clicked = widgets::tabs(ui, tab, group).or(clicked);
    }
    if let Some(clicked) = clicked {
        world.write_message(Action::from(SettingsAction::Left(clicked)));
    }
    let has_issues = world.get_resource::<FirstCheck>().is_none_or(|first| first.has_issues);
    match tab {
        LeftTab::Clashes if has_issues => run(world, ui, clashes::show),
        LeftTab::Clashes => run(world, ui, first_check::show),
        LeftTab::Agenda | LeftTab::Openings | LeftTab::Trend if world.contains_resource::<FirstCheck>() => {
            run(world, ui, first_check::show)
        }
        LeftTab::Agenda => run(world, ui, clashes::agenda::show),
        LeftTab::Views => scrolling(ui, tab, |ui| run(world, ui, views::show)),
        LeftTab::Trend => scrolling(ui, tab, |ui| run(world, ui, trend::show)),
        LeftTab::Openings => run(world, ui, openings::show),
        LeftTab::Model => run(world, ui, model::show),
        LeftTab::Rules => scrolling(ui, tab, |ui| run(world, ui, rules::show)),
        LeftTab::Levels => scrolling(ui, tab, |ui| run(world, ui, levels::show)),
        LeftTab::Changes if world.contains_resource::<BatchResolve>() => run(world, ui, resolver::show),
        LeftTab::Changes => {
            run(world, ui, resolver::show_options);
            ui.separator();
            run(world, ui, changes::show);
        }
    }
}

fn right_panel(world: &mut World, ui: &mut Ui) {
    if world.contains_resource::<Placer>() {
        return scrolling(ui, "place", |ui| run(world, ui, place::show));
    }
    run(world, ui, welcome::show);
    run(world, ui, reroute::show);
    let tab = world.resource::<Settings>().right;
    run(world, ui, right_tabs);
    ui.separator();
    scrolling(ui, tab, |ui| match tab {
        RightTab::Clash => run(world, ui, clash::show),
        RightTab::Issue => run(world, ui, issue::show),
        RightTab::Element if world.resource::<Route>().legs.is_empty() => run(world, ui, element::show),
        RightTab::Element => run(world, ui, route::show),
    });
}

fn right_tabs(InMut(ui): InMut<Ui>, controls: Controls) {
    let tabs = |ui: &mut Ui| widgets::tabs(ui, controls.settings.right, &RIGHT_TABS);
    let steps = |ui: &mut Ui| {
        controls.button_showing(ui, Command::Next, icons::CARET_RIGHT);
        controls.button_showing(ui, Command::Previous, icons::CARET_LEFT);
    };
    if let (Some(clicked), ()) = egui::Sides::new().shrink_left().show(ui, tabs, steps) {
        controls.send(SettingsAction::Right(clicked));
    }
}

/// The one panel of meeting mode.
pub fn show_decision(world: &mut World, ui: &mut Ui) {
    let panel = Panel::right("decision").default_size(300.0).size_range(280.0..=640.0);
    panel.show(ui, |ui| within(ui, |ui| scrolling(ui, "decision", |ui| run(world, ui, issue::show))));
}

/// The shadows panel alone, with the working of its chosen axis under the view.
pub fn show_to_class(world: &mut World, ui: &mut Ui) {
    const WIDTH_EMS: f32 = 26.0;
    const WORKING_EMS: f32 = 13.5;
    let em = egui::TextStyle::Body.resolve(ui.style()).size;
    let panel = Panel::right("shadows for a class").exact_size(WIDTH_EMS * em).resizable(false);
    panel.show(ui, |ui| within(ui, |ui| scrolling(ui, "shadows", |ui| run(world, ui, shadows::show))));
    let board = Panel::bottom("working").exact_size(WORKING_EMS * em).resizable(false);
    board.show(ui, |ui| within(ui, |ui| scrolling(ui, "working", |ui| run(world, ui, shadows::show_working))));
}

pub fn show(world: &mut World, ui: &mut Ui) {
    let saved_widths = world.resource::<Settings>().panel_widths;
    let left = Panel::left("left").default_size(saved_widths[0]).size_range(280.0..=640.0);
    let left = left.show(ui, |ui| within(ui, |ui| left_panel(world, ui)));
    let right = Panel::right("right").default_size(saved_widths[1]).size_range(300.0..=640.0);
    let right = right.show(ui, |ui| within(ui, |ui| right_panel(world, ui)));
    let widths = [left, right].map(|panel| panel.response.rect.width().round());
    if widths != saved_widths && !ui.input(|input| input.pointer.any_down()) {
        world.write_message(Action::from(SettingsAction::PanelWidths(widths)));
    }
}
