//! The best fix for the selected element's issue. On request: the others, the search's limits, and where it fits.

use super::{fit_map, fix_limits, remedies, sketch};
use crate::model::ElementId;
use crate::model::length::round_to;
use crate::resolve::fixes::Fix;
use crate::viewer::advisor::{AdviceAction, AdviceOptions, Advisor, Answer, ResolveAction, ResolveOptions, Scope};
use crate::viewer::command::Command;
use crate::viewer::drag::Drag;
use crate::viewer::edit::EditAction;
use crate::viewer::list::Row;
use crate::viewer::paint::Hover;
use crate::viewer::section::{Facing, Sections};
use crate::viewer::ui::controls::Controls;
use crate::viewer::ui::section_view::Inks;
use crate::viewer::{theme, widgets};
use crate::words::{capitalised, counted};
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy_egui::egui::{self, RichText, Ui};

const SKETCH_HEIGHT: f32 = 84.0;

/// The room that a fix takes, which is kept while one is sought so that what lies under it holds still.
const USUAL_HEIGHT: f32 = 176.0;

#[derive(SystemParam)]
pub struct Fixes<'w> {
    advisor: Res<'w, Advisor>,
    options: Res<'w, AdviceOptions>,
    resolving: Res<'w, ResolveOptions>,
    sections: Res<'w, Sections>,
    inks: Inks<'w>,
    drag: Option<Res<'w, Drag>>,
}

impl Fixes<'_> {
    pub fn show(&self, ui: &mut Ui, controls: &Controls) {
        let Some((element, mode)) = self.advisor.subject() else { return };
        let answer = self.advisor.answer.as_ref();
        ui.add_space(4.0);
        let title = widgets::bold(answer.map_or("Fix".into(), title));
        let more = |ui: &mut Ui| controls.button(ui, Command::MoreFixes);
        egui::Sides::new().shrink_left().wrap().show(ui, |ui| ui.label(title), more);
        if self.options.shows_all {
            choose_options(ui, controls, &self.options);
            fix_limits::show(ui, controls);
        }
        if self.advisor.has_failed {
            return widgets::warning(ui, "The search stopped on an internal error, so nothing is known about fixes.");
        }
        let Some(answer) = answer else {
            widgets::hint(ui, "Searching…");
            return ui.add_space(USUAL_HEIGHT - ui.text_style_height(&egui::TextStyle::Body));
        };
        if controls.layout.checker.widest_clearance(element).is_none() {
            return widgets::warning(ui, "No rule checks this element, so nothing is known about where it fits.");
        }
        if answer.targets == 0 {
            widgets::signal(ui, "✓ No open conflict to clear.", theme::GOOD);
        } else if answer.ranking.fixes.is_empty() && controls.layout.is_locked(element) {
            widgets::warning(ui, "It is locked, and what it meets cannot give way.");
        }
        self.suggestions(ui, controls, answer, element);
        why_not(ui, controls, answer, &self.options, &self.resolving);
        if let Some((map, drawing)) = self.advisor.map.as_ref().zip(self.sections.drawing(Facing::Across)) {
            let fixes = &answer.ranking.fixes;
            let subject = fit_map::Subject { map, element, mode, fixes, drag: self.drag.as_deref(), drawing };
            fit_map::show(ui, controls, &self.inks, &subject);
        }
    }

    fn suggestions(&self, ui: &mut Ui, controls: &Controls, answer: &Answer, element: ElementId) {
        let fixes = &answer.ranking.fixes;
        let shown = if self.options.shows_all { fixes.len() } else { 1 };
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for ((number, fix), side_view) in (1..).zip(fixes).zip(&answer.sketches).take(shown) {
                let is_of_another = fix.element != controls.layout.building.host_or_self(element);
                let response = row(ui, controls, number, fix, answer.targets, is_of_another);
                let response = response.union(sketch::show(ui, side_view, SKETCH_HEIGHT));
                // A view from the side gives that height itself.
                if side_view.is_plan() {
                    widgets::hint(ui, &format!("Lowest at {}", controls.height(fix.underside, fix.element)));
                }
                if self.drag.is_some() {
                    continue;
                }
                if response.hovered() {
                    let obstacles = fix.cleared.iter().flatten().copied().collect();
                    controls.offer(Hover { plan: fix.plan.clone(), shows_end: true, obstacles, sets: None });
                }
                if response.on_hover_text("Click to make this fix").clicked() {
                    controls.send(EditAction::Follow("Suggested fix", Box::new(fix.plan.clone())));
                }
            }
        });
    }
}

/// It says which issues the fixes are for, since a pattern has several.
fn title(answer: &Answer) -> String {
    let numbers: Vec<String> = answer.issues.iter().map(u32::to_string).collect();
    match numbers.len() {
        _ if answer.targets == 0 => "Fix".into(),
        0 => format!("Fix for {}", counted(answer.targets, "clash")),
        1 => format!("Fix for issue {}", numbers[0]),
        _ => format!("Fix for issues {}", numbers.join(", ")),
    }
}

fn why_not(ui: &mut Ui, controls: &Controls, answer: &Answer, options: &AdviceOptions, resolving: &ResolveOptions) {
    let ranking = &answer.ranking;
    if !ranking.reasons.is_empty() {
        widgets::warning(ui, &format!("No one fix within {} clears everything.", controls.length(options.reach)));
        let tip = "Split the issue, and seek a fix for each part";
        if answer.targets > 1 && widgets::button(ui, true, "Resolve it in parts", tip).clicked() {
            controls.send(ResolveAction::Choose(ResolveOptions { scope: Scope::Selection, ..resolving.clone() }));
            controls.send(Command::Resolve);
        }
        // Beams of one type have one name.
        let mut reasons =
            Vec::from_iter(ranking.reasons.iter().map(|limit| limit.describe(&controls.name(limit.element))));
        reasons.dedup();
        if !options.shows_all {
            reasons.truncate(1);
        }
        for reason in reasons {
            widgets::hint(ui, &format!("• {}.", capitalised(&reason)));
        }
        remedies::for_held_run(ui, controls, &ranking.reasons);
    }
    if let Some(hole) = &ranking.hole
        && (hole.objection.is_none() || options.shows_all)
    {
        ui.label(hole.describe(&controls.name(hole.beam), controls.units()));
    }
}

fn cost(controls: &Controls, fix: &Fix) -> String {
    let length = round_to(fix.added_length, 2);
    let mut added = vec![if fix.fittings == 0 { "no fitting".into() } else { counted(fix.fittings, "fitting") }];
    if length > 0.0 {
        added.push(format!("{} of length", controls.length(length)));
    }
    if round_to(fix.loss, 2) > 0.0 {
        added.push(format!("a pressure loss of ζ = {:.2}", fix.loss));
    }
    format!("adds {}", added.join(", "))
}

fn choose_options(ui: &mut Ui, controls: &Controls, options: &AdviceOptions) {
    ui.horizontal(|ui| {
        ui.weak("Reach");
        if let Some(reach) = widgets::size_field(ui, "The longest move to consider", options.reach, controls.units()) {
            controls.send(AdviceAction::Reach(reach));
        }
        let has_pair = controls.now.is_enabled(Command::Explain);
        let mut is_on = options.only_this_clash;
        if has_pair
            && ui
                .checkbox(&mut is_on, "Only this clash")
                .on_hover_text("Leave the rest of its issue as it is")
                .changed()
        {
            controls.send(AdviceAction::OnlyThisClash(is_on));
        }
    });
}

/// `asked` is how many clashes were to be cleared. With `is_of_another`, it says which element gives way.
fn row(ui: &mut Ui, controls: &Controls, number: u32, fix: &Fix, asked: usize, is_of_another: bool) -> egui::Response {
    let colours = theme::palette(ui);
    let caution = theme::ink(ui, theme::CLEARANCE);
    let gap = fix.gap.map_or("nothing near".into(), |gap| format!("least gap {}", controls.length(gap)));
    let is_tight = fix.gap.is_some_and(|gap| gap < controls.layout.rules().fixes.gap - 0.001);

    let others = match fix.cleared.len().saturating_sub(asked - fix.left.len()) {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let mut lines = vec![
        (
            format!("clears {} of {}{others}", asked - fix.left.len(), counted(asked, "clash")),
            if fix.is_complete() { colours.quiet } else { caution },
        ),
        (cost(controls, fix), colours.quiet),
        (
            format!("changes {}, {gap}", counted(fix.disturbed, "element")),
            if is_tight { caution } else { colours.quiet },
        ),
    ];
    lines.extend(is_of_another.then(|| (format!("at {}", controls.name(fix.element)), colours.quiet)));
    lines.extend(fix.is_out_of_turn.then(|| ("The other service should give way first".into(), caution)));

    let words = fix.summary(controls.units());
    let mut row = Row::default().line(format!("{number}  {words}"));
    for (text, colour) in lines {
        row = row.line(RichText::new(text).small().color(colour));
    }
    let response = row.show(ui, &format!("Suggestion {number}: {words}"), false).response;
    ui.painter().rect_stroke(response.rect, 4, egui::Stroke::new(1.0, colours.rule), egui::StrokeKind::Inside);
    response
}
