//! Rules and their match counts, the trade matrix, ignore rules, and what was not checked.

use super::status::{Overview, overview};
use crate::broad_phase::Method;
use crate::model::Trade;
use crate::model::length::{Units, counted, grouped};
use crate::model::rules::{Ignore, MAX_RULES, Rule, Set};
use crate::viewer::session::Session;
use crate::viewer::settings::LeftTab;
use crate::viewer::shell::Viewer;
use crate::viewer::{theme, widgets};
use bevy_egui::egui::{self, RichText, Ui};

/// Beyond this many elements, the methods that try every pair would hold the window for seconds.
const MOST_FOR_ALL_PAIRS: usize = 40_000;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let (overview, units) = (overview(&mut viewer.session), viewer.settings.units);
    overview.warnings.iter().for_each(|warning| widgets::warning(ui, warning));
    let checker = viewer.session.workspace.scene.checker().clone();
    let mut rules = checker.rules.clone();
    if rules.rules.is_empty() {
        widgets::hint(ui, "With no rules, everything is checked against everything.");
    }
    let mut index = 0;
    rules.rules.retain_mut(|one| {
        index += 1;
        ui.push_id(index, |ui| rule(ui, one, checker.set_sizes[index - 1], &overview, units)).inner
    });
    if ui
        .add_enabled(rules.rules.len() < MAX_RULES, egui::Button::new("Add a rule"))
        .on_hover_text("Check one set of elements against another")
        .clicked()
    {
        let name = if rules.rules.is_empty() {
            "Ducts against structure".into()
        } else {
            format!("Rule {}", rules.rules.len() + 1)
        };
        rules.rules.push(Rule { name, sets: [Trade::Ducts, Trade::Structure].map(Set::of_trade), ..Rule::default() });
    }
    widgets::section(ui, "Open clashes by trade");
    matrix(ui, viewer, &overview);

    widgets::section(ui, "Ignored as intended contact");
    for ignore in Ignore::ALL {
        let dropped = counted(viewer.session.workspace.scene.clashes().dropped(ignore), "pair");
        egui::Sides::new().shrink_left().truncate().show(
            ui,
            |ui| ui.checkbox(rules.ignore.switch(ignore), ignore.description()),
            |ui| ui.weak(dropped),
        );
    }
    viewer.session.set_rules(rules);
    methods(ui, &mut viewer.session);
    let building = viewer.session.workspace.scene.building();
    if building.skipped_count() > 0 {
        widgets::section(ui, "Not checked");
        let all = building.files.iter().flat_map(|file| &file.model.skipped);
        all.take(50)
            .for_each(|skipped| widgets::hint(ui, &format!("{} ({}): {}", skipped.name, skipped.id, skipped.reason)));
    }
}

/// Returns whether the rule is to be kept.
fn rule(ui: &mut Ui, rule: &mut Rule, sizes: [usize; 2], overview: &Overview, units: Units) -> bool {
    let mut keep = true;
    egui::Frame::group(ui.style()).show(ui, |ui| {
        ui.horizontal(|ui| {
            rule.name = widgets::field(ui, "The rule's name", rule.name.clone(), ui.available_width() - 78.0, |text| {
                Ok(text.trim().to_owned())
            })
            .unwrap_or(rule.name.clone());
            keep = !ui.button("Remove").on_hover_text("Remove this rule").clicked();
        });
        for ((name, one), size) in ["A", "B"].into_iter().zip(&mut rule.sets).zip(sizes) {
            let title = if size == 0 {
                RichText::new(format!("Set {name}: ⚠ matches nothing")).color(theme::ink(ui, theme::CLEARANCE))
            } else {
                RichText::new(format!("Set {name}: {}", counted(size, "element")))
            };
            egui::CollapsingHeader::new(title).id_salt(name).show_unindented(ui, |ui| set(ui, one, overview));
        }
        for (name, limit) in [("Tolerance", &mut rule.tolerance), ("Clearance", &mut rule.clearance)] {
            let parse = |text: &str| {
                Some(text)
                    .filter(|text| !text.trim().is_empty())
                    .map(|text| widgets::parse_size(text, units))
                    .transpose()
            };
            let edit = |ui: &mut Ui| {
                ui.push_id(name, |ui| {
                    widgets::field(
                        ui,
                        "as in the toolbar",
                        limit.map(|size| units.show(size)).unwrap_or_default(),
                        110.0,
                        parse,
                    )
                })
                .inner
            };
            *limit = egui::Sides::new().show(ui, |ui| ui.weak(name), edit).1.unwrap_or(*limit);
        }
    });
    keep
}

fn set(ui: &mut Ui, set: &mut Set, overview: &Overview) {
    ui.horizontal_wrapped(|ui| {
        for trade in Trade::ALL
            .into_iter()
            .filter(|trade| overview.trades.contains(trade) || set.trades.contains(trade))
            .collect::<Vec<_>>()
        {
            if ui.add(egui::Button::new(trade.name()).small().selected(set.trades.contains(&trade))).clicked() {
                if set.trades.contains(&trade) {
                    set.trades.retain(|other| *other != trade)
                } else {
                    set.trades.push(trade)
                }
            }
        }
    });
    let fields = [
        ("Files", "hvac.ifc", &mut set.files),
        ("Classes", "IfcBeam", &mut set.classes),
        ("Systems", "Supply", &mut set.systems),
        ("Storeys", "Level 2", &mut set.storeys),
        ("Names", "Round*", &mut set.names),
        ("Properties", "Size=200", &mut set.properties),
    ];
    let width = ui.available_width() - 88.0;
    for (name, example, entries) in fields {
        // The text is kept as typed while it has the focus, and takes effect at each key for the live count.
        let id = ui.make_persistent_id(name);
        let mut text = ui
            .data(|data| data.get_temp::<String>(id))
            .filter(|_| ui.memory(|memory| memory.has_focus(id)))
            .unwrap_or_else(|| entries.join("; "));
        let edit = |ui: &mut Ui| {
            ui.add(
                egui::TextEdit::singleline(&mut text)
                    .id(id)
                    .hint_text(format!("any, or e.g. {example}"))
                    .desired_width(width),
            )
        };
        if egui::Sides::new()
            .show(ui, |ui| ui.weak(name), edit)
            .1
            .on_hover_text("Any of these, with ; between them. * stands for any text.")
            .changed()
        {
            *entries = text.split(';').map(str::trim).filter(|entry| !entry.is_empty()).map(String::from).collect();
        }
        ui.data_mut(|data| data.insert_temp(id, text));
    }
}

fn matrix(ui: &mut Ui, viewer: &mut Viewer, overview: &Overview) {
    let scene = &viewer.session.workspace.scene;
    let width = (ui.available_width() - 82.0) / overview.trades.len().max(1) as f32 - 2.0;
    let (has_rules, mut wanted) = (!scene.rules().rules.is_empty(), None);
    egui::Grid::new("matrix").spacing([2.0, 2.0]).min_col_width(0.0).show(ui, |ui| {
        ui.label("");
        overview.trades.iter().for_each(|trade| {
            _ = ui
                .add_sized([width, 16.0], egui::Label::new(RichText::new(&trade.name()[..4]).small().weak()))
                .on_hover_text(trade.name())
        });
        ui.end_row();
        for &row in &overview.trades {
            ui.label(RichText::new(row.name()).small().weak());
            for &column in &overview.trades {
                let count = overview.matrix[row as usize][column as usize];
                let fill =
                    theme::palette(ui).control.lerp_to_gamma(theme::HARD, (count as f32).ln_1p().min(6.0) / 11.0);
                // Under rules an empty cell may not have been checked at all, so it does not claim a zero.
                let text = match count {
                    0 if has_rules => "–".into(),
                    ..10_000 => count.to_string(),
                    _ => format!("{}k", count / 1000),
                };
                let cell = egui::Button::new(RichText::new(text).small()).fill(fill).small();
                if ui
                    .scope(|ui| (ui.spacing_mut().button_padding.x = 0.0, ui.add_sized([width, 20.0], cell)).1)
                    .inner
                    .on_hover_text(format!("List {} against {}", row.name(), column.name()))
                    .clicked()
                {
                    wanted = Some([Some(row), Some(column)]);
                }
            }
            ui.end_row();
        }
    });
    if let Some(trades) = wanted {
        (viewer.session.list.filter.trades, viewer.settings.left) = (trades, LeftTab::Clashes);
    }
}

fn methods(ui: &mut Ui, session: &mut Session) {
    widgets::section(ui, "Broad phase");
    let names = ["Sorted grid cells", "One sorted list", "Hierarchies", "All pairs"];
    for (method, name) in Method::ALL.into_iter().zip(names) {
        let scene = &mut session.workspace.scene;
        let cost = session.method_costs[method as usize].map_or("not run yet".into(), |(time, tests)| {
            format!("{} tests, {:.1} ms", grouped(tests), time.as_secs_f64() * 1000.0)
        });
        let usable =
            matches!(method, Method::Grid | Method::Sweep) || scene.building().elements.len() <= MOST_FOR_ALL_PAIRS;
        let choice = |ui: &mut Ui| ui.add_enabled(usable, egui::RadioButton::new(scene.method() == method, name));
        let choice = egui::Sides::new()
            .shrink_left()
            .truncate()
            .show(ui, choice, |ui| ui.label(RichText::new(cost).small().weak()))
            .0;
        if choice
            .on_hover_text("Check again with this method; all four find the same clashes")
            .on_disabled_hover_text("Too slow for the window at this size; use `plenum check --broad-phase`")
            .clicked()
        {
            scene.set_method(method);
            session.method_costs[method as usize] = None;
        }
    }
}
