//! The docked panels. They draw the session's state and call its methods, and decide nothing.

mod changes;
mod clash;
mod clashes;
mod element;
mod fit_map;
mod fix;
pub mod menu;
mod model;
pub mod notices;
mod proposals;
mod route;
mod rules;
pub mod shadows;
mod status;
mod toolbar;
pub mod welcome;

use super::settings::{LeftTab, RightTab};
use super::shell::Viewer;
use super::widgets;
use bevy_egui::egui::{self, Panel};

const LEFT_TABS: [(LeftTab, &str, &str); 4] = [
    (LeftTab::Clashes, "Clashes", "Every clash, to search, filter and group"),
    (LeftTab::Model, "Model", "The elements by file, storey and class"),
    (LeftTab::Rules, "Rules", "What is checked against what, and what is ignored"),
    (LeftTab::Changes, "Changes", "The moves made here, and those proposed"),
];

const RIGHT_TABS: [(RightTab, &str, &str); 5] = [
    (RightTab::Clash, "Clash", "Sizes and decisions for the clash in view"),
    (RightTab::Fix, "Fix", "Moves that clear the selected element, and where it fits"),
    (RightTab::Shadows, "Shadows", "The separating axes of a pair"),
    (RightTab::Element, "Element", "Properties, and exact moves"),
    (RightTab::Route, "Route", "What the selected element would hit on its way"),
];

fn scrolling(ui: &mut egui::Ui, name: &str, contents: impl FnOnce(&mut egui::Ui)) {
    egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, contents);
}

/// Fills a side panel. Contents that are a little too wide would otherwise widen it for good.
fn within(ui: &mut egui::Ui, contents: impl FnOnce(&mut egui::Ui)) {
    ui.add_space(4.0);
    contents(&mut ui.new_child(egui::UiBuilder::new()));
    ui.take_available_space();
}

fn left_panel(ui: &mut egui::Ui, viewer: &mut Viewer) {
    widgets::tabs(ui, &mut viewer.settings.left, &LEFT_TABS);
    ui.separator();
    match viewer.settings.left {
        LeftTab::Clashes => clashes::show(ui, viewer),
        LeftTab::Model => model::show(ui, viewer),
        LeftTab::Rules => scrolling(ui, "rules", |ui| rules::show(ui, viewer)),
        LeftTab::Changes => changes::show(ui, viewer),
    }
}

fn right_panel(ui: &mut egui::Ui, viewer: &mut Viewer) {
    widgets::tabs(ui, &mut viewer.settings.right, &RIGHT_TABS);
    ui.separator();
    scrolling(ui, RIGHT_TABS[viewer.settings.right as usize].1, |ui| match viewer.settings.right {
        RightTab::Clash => clash::show(ui, viewer),
        RightTab::Fix => fix::show(ui, viewer),
        RightTab::Shadows => shadows::show(ui, viewer),
        RightTab::Element => element::show(ui, viewer),
        RightTab::Route => route::show(ui, &mut viewer.session, viewer.settings.units),
    });
}

pub fn show(ui: &mut egui::Ui, viewer: &mut Viewer) {
    Panel::top("toolbar").show(ui, |ui| toolbar::show(ui, viewer));
    Panel::bottom("status").show(ui, |ui| status::bar(ui, viewer));
    let [left, right] = viewer.settings.panel_widths;
    let left = Panel::left("left").default_size(left).size_range(280.0..=640.0);
    let left = left.show(ui, |ui| within(ui, |ui| left_panel(ui, viewer)));
    let right = Panel::right("right").default_size(right).size_range(300.0..=640.0);
    let right = right.show(ui, |ui| within(ui, |ui| right_panel(ui, viewer)));
    viewer.settings.panel_widths = [left, right].map(|panel| panel.response.rect.width().round());
    notices::show(ui, viewer);
}
