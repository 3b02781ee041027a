//! The list of rules, of which one is open, and the switches for room to build.

use super::context::{Context, EVERYTHING};
use super::editor;
use crate::model::Trade;
use crate::model::rules::{Keep, MAX_RULES, Rule, Rules, Set, room_to_build};
use crate::viewer::paint::{Hover, ShownSets};
use crate::viewer::{theme, widgets};
use crate::words::free_name;
use bevy_egui::egui::{self, RichText, Ui};
use egui_phosphor::regular as icons;

const USUAL_HEADROOM: f64 = 2.3;

/// What is checked while there is no other rule. It is listed, so that it can be narrowed and so that adding a rule does not
/// switch it off unseen. It comes last, since a clash goes by the first rule that it breaks.
fn everything() -> Rule {
    Rule { name: EVERYTHING.into(), ..Rule::default() }
}

/// Where the place of the rule whose fields are shown is kept.
fn open_id() -> egui::Id {
    egui::Id::new("open rule")
}

/// Changes `rules` as the user does in this frame.
pub fn show(ui: &mut Ui, context: &Context, rules: &mut Rules) {
    let checker = &context.controls.layout.checker;
    let is_implied = rules.checks_everything();
    let mut list = Vec::from_iter(rules.rules.iter().cloned().chain(is_implied.then(everything)));
    let listed = list.clone();
    let mut open: Option<usize> = ui.data(|data| data.get_temp(open_id())).flatten();
    let mut removed = None;
    let mut renaming = None;
    let all_round_count = list.iter().filter(|rule| rule.keeps == Keep::AllRound).count();
    for (place, rule) in list.iter_mut().enumerate() {
        let index = (place < rules.rules.len()).then_some(place);
        let sizes = index.map_or([context.controls.layout.present_count(); 2], |index| checker.set_sizes[index]);
        let may_go = rule.keeps != Keep::AllRound || all_round_count > 1 || *rule != everything();
        ui.push_id(place, |ui| {
            if title_row(ui, context, rule, place, &mut open, may_go) {
                removed = Some(place);
            }
            if open == Some(place) {
                let shown = egui::Frame::group(ui.style())
                    .show(ui, |ui| editor::show(ui, context, rule, sizes, &mut rules.sets));
                renaming = shown.inner;
                let sides = *context.open_sets.borrow();
                if let Some(rule) = index
                    && sides.contains(&true)
                {
                    context.controls.offer(Hover { sets: Some(ShownSets { rule, sides }), ..Hover::default() });
                }
            }
        });
    }
    if let Some(place) = removed {
        list.remove(place);
        open = None;
    }
    let has_room = list.len() < MAX_RULES;
    if let Some(new) = new_rule(ui, has_room, &list) {
        open = Some(insert(&mut list, new));
    }
    if switches(ui, context, has_room, &mut list) {
        open = None;
    }
    if list != listed {
        let is_alone = list.iter().filter(|rule| rule.keeps == Keep::AllRound).count() == 1;
        list.pop_if(|last| is_alone && *last == everything());
        rules.rules = list;
    }
    if let Some(renaming) = renaming {
        rules.rename_set(&renaming.old, &renaming.new);
    }
    ui.data_mut(|data| data.insert_temp(open_id(), open));
}

/// Puts a new rule before [`everything`], and returns its place.
fn insert(list: &mut Vec<Rule>, new: Rule) -> usize {
    let place = list.iter().position(|rule| rule.name == EVERYTHING).unwrap_or(list.len());
    list.insert(place, new);
    place
}

/// Returns whether the rule is to be removed.
fn title_row(
    ui: &mut Ui,
    context: &Context,
    rule: &Rule,
    place: usize,
    open: &mut Option<usize>,
    may_go: bool,
) -> bool {
    let is_open = *open == Some(place);
    let title = |ui: &mut Ui| {
        let caret = if is_open { icons::CARET_DOWN } else { icons::CARET_RIGHT };
        let button = egui::Button::new(widgets::bold(&rule.name)).frame(false).wrap();
        ui.label(caret);
        ui.add(button).on_hover_text("Show or hide what it checks").clicked()
    };
    let rest = |ui: &mut Ui| {
        let is_removed = may_go && widgets::icon_button(ui, icons::TRASH, &format!("Remove {}", rule.name)).clicked();
        ui.label(RichText::new(demand(context, rule)).color(theme::palette(ui).quiet));
        is_removed
    };
    let (is_clicked, is_removed) = egui::Sides::new().shrink_left().wrap().show(ui, title, rest);
    if is_clicked {
        *open = (!is_open).then_some(place);
    }
    is_removed
}

/// Such as `300 mm above`. Empty for a rule with no clearance of its own.
fn demand(context: &Context, rule: &Rule) -> String {
    let way = match rule.keeps {
        Keep::AllRound => "apart",
        Keep::Above => "above",
        Keep::Below => "below",
        Keep::Headroom => "clear",
    };
    rule.clearance.map(|clearance| format!("{} {way}", context.controls.length(clearance))).unwrap_or_default()
}

fn new_rule(ui: &mut Ui, has_room: bool, list: &[Rule]) -> Option<Rule> {
    let free_name = |stem: &str| free_name(stem, |name| list.iter().any(|rule| rule.name == name));
    let mut new = None;
    ui.horizontal_wrapped(|ui| {
        if widgets::button(ui, has_room, "Add a rule", "Check one set of elements against another").clicked() {
            new = Some(if list.iter().all(|rule| rule.keeps != Keep::AllRound || rule.name == EVERYTHING) {
                Rule {
                    name: free_name("Ducts against structure"),
                    sets: [Trade::Ducts, Trade::Structure].map(Set::of_trade),
                    ..Rule::default()
                }
            } else {
                Rule { name: free_name("New rule"), ..Rule::default() }
            });
        }
        if widgets::button(ui, has_room, "Add headroom", "Ask for a clear height, in chosen rooms or everywhere")
            .clicked()
        {
            new = Some(Rule {
                name: free_name("Headroom"),
                keeps: Keep::Headroom,
                clearance: Some(USUAL_HEADROOM),
                ..Rule::default()
            });
        }
    });
    new
}

/// Returns whether one was switched.
fn switches(ui: &mut Ui, context: &Context, has_room: bool, list: &mut Vec<Rule>) -> bool {
    let count = list.len();
    widgets::section(ui, "Room to build");
    for usual in room_to_build::rules(&context.controls.layout.building) {
        let known = list.iter().position(|rule| rule.name == usual.name);
        let mut is_on = known.is_some();
        let figure = context.controls.length(known.map_or(&usual, |place| &list[place]).clearance.unwrap_or_default());
        let switch = |ui: &mut Ui| {
            ui.add_enabled(has_room || is_on, egui::Checkbox::new(&mut is_on, &usual.name)).on_hover_text(
                "A usual figure, and no claim of compliance. It is added to the rules above, where it can be changed",
            )
        };
        egui::Sides::new().shrink_left().wrap().show(ui, switch, |ui| ui.weak(figure));
        match known {
            Some(place) if !is_on => _ = list.remove(place),
            None if is_on => _ = insert(list, usual),
            _ => {}
        }
    }
    list.len() != count
}

/// The named sets that no rule uses, which can be deleted.
pub fn unused_sets(ui: &mut Ui, rules: &mut Rules) {
    let unused = Vec::from_iter(rules.sets.keys().filter(|name| rules.uses_of(name) == 0).cloned());
    if !unused.is_empty() {
        widgets::section(ui, "Named sets that no rule uses");
    }
    for name in unused {
        let delete = |ui: &mut Ui| widgets::icon_button(ui, icons::TRASH, &format!("Delete {name}")).clicked();
        if egui::Sides::new().shrink_left().wrap().show(ui, |ui| ui.label(&name), delete).1 {
            rules.sets.remove(&name);
        }
    }
}
