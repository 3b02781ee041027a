//! The fixes for the selected element's issue, best first.

use super::{fit_map, fix_limits, remedies, sketch};
use crate::model::length::round_to;
use crate::resolve::fixes::Fix;
use crate::scene::Clashes;
use crate::viewer::advisor::{AdviceAction, AdviceOptions, Advisor, Answer, ResolveAction, ResolveOptions, Scope};
use crate::viewer::command::Command;
use crate::viewer::drag::Drag;
use crate::viewer::edit::EditAction;
use crate::viewer::paint::Hover;
use crate::viewer::section::{Facing, Sections};
use crate::viewer::ui::controls::Controls;
use crate::viewer::ui::sheet::Inks;
use crate::viewer::{theme, widgets};
use crate::words::{capitalised, counted};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

/// The heights of a row's first line, and of each of the others.
const TITLE: f32 = 21.0;
const LINE: f32 = 15.0;
const SKETCH_HEIGHT: f32 = 84.0;

const EMPTY: &str =
    "Select one duct, pipe or tray, or click a clash, to see the moves, reroutes and resizes that clear its issue.";

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    advisor: Res<Advisor>,
    (options, resolving): (Res<AdviceOptions>, Res<ResolveOptions>),
    clashes: Res<Clashes>,
    (sections, inks): (Res<Sections>, Inks),
    drag: Option<Res<Drag>>,
) {
    let Some((element, mode)) = advisor.subject() else {
        widgets::hint(ui, EMPTY);
        return fix_limits::show(ui, &controls);
    };
    ui.add(egui::Label::new(widgets::bold(controls.name(element))).truncate());
    remedies::for_duplicate(ui, &controls, &clashes, element);
    choose_options(ui, &controls, &options);
    fix_limits::show(ui, &controls);
    if advisor.has_failed {
        return widgets::warning(ui, "The search stopped on an internal error, so nothing is known about fixes.");
    }
    let Some(answer) = &advisor.answer else { return widgets::hint(ui, "Searching…") };
    if controls.layout.checker.widest_clearance(element).is_none() {
        return widgets::warning(ui, "No rule checks this element, so nothing is known about where it fits.");
    }
    scope(ui, answer);
    if answer.targets > 0 && answer.ranking.fixes.is_empty() && controls.layout.is_locked(element) {
        widgets::warning(ui, "It is locked, and what it meets cannot give way.");
    }
    why_not(ui, &controls, answer, options.reach, &resolving);
    let fixes = &answer.ranking.fixes;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for ((number, fix), side_view) in (1..).zip(fixes).zip(&answer.sketches) {
            let response = row(
                ui,
                &controls,
                number,
                fix,
                answer.targets,
                fix.element != controls.layout.building.carrier(element),
            );
            let response = response.union(sketch::show(ui, side_view, SKETCH_HEIGHT));
            if drag.is_none() && response.hovered() {
                let obstacles = fix.cleared.iter().flatten().copied().collect();
                controls.offer(Hover { plan: fix.plan.clone(), shows_end: true, obstacles, sets: None });
            }
            if drag.is_none() && response.on_hover_text("Click to make this fix").clicked() {
                controls.send(EditAction::Follow(Box::new(fix.plan.clone())));
            }
        }
    });
    if let Some((map, drawing)) = advisor.map.as_ref().zip(sections.drawing(Facing::Across)) {
        let subject = fit_map::Subject { map, element, mode, fixes, drag: drag.as_deref(), drawing };
        fit_map::show(ui, &controls, &inks, &subject);
    }
}

fn scope(ui: &mut Ui, answer: &Answer) {
    let numbers: Vec<String> = answer.issues.iter().map(u32::to_string).collect();
    let clashes = counted(answer.targets, "clash");
    match numbers.len() {
        _ if answer.targets == 0 => widgets::signal(ui, "✓ Nothing to clear.", theme::GOOD),
        0 => widgets::hint(ui, &format!("For {clashes}")),
        1 => widgets::hint(ui, &format!("For the {clashes} of issue {}", numbers[0])),
        _ => widgets::hint(ui, &format!("For the {clashes} of issues {}", numbers.join(", "))),
    }
}

fn why_not(ui: &mut Ui, controls: &Controls, answer: &Answer, reach: f64, resolving: &ResolveOptions) {
    let ranking = &answer.ranking;
    if !ranking.reasons.is_empty() {
        widgets::warning(ui, &format!("No one fix within {} clears everything.", controls.length(reach)));
        let tip = "Split the issue, and seek a fix for each part";
        if answer.targets > 1 && widgets::button(ui, true, "Resolve it in parts", tip).clicked() {
            controls.send(ResolveAction::Choose(ResolveOptions { scope: Scope::Selection, ..resolving.clone() }));
            controls.send(Command::Resolve);
        }
        // Beams of one type have one name.
        let mut reasons =
            Vec::from_iter(ranking.reasons.iter().map(|limit| limit.describe(&controls.name(limit.element))));
        reasons.dedup();
        for reason in reasons {
            widgets::hint(ui, &format!("• {}.", capitalised(&reason)));
        }
        remedies::for_held_run(ui, controls, &ranking.reasons);
    }
    if let Some(hole) = &ranking.hole {
        ui.label(hole.describe(&controls.name(hole.beam), controls.units()));
    }
}

fn cost(controls: &Controls, fix: &Fix) -> String {
    let length = controls.length(round_to(fix.added_length.max(0.0), 2));
    format!("adds {}, {length} and a loss of {:.2}", counted(fix.fittings, "fitting"), fix.loss.max(0.0))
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
        (format!("lowest at {}", controls.height(fix.underside, fix.element)), colours.quiet),
        (
            format!("changes {}, {gap}", counted(fix.disturbed, "element")),
            if is_tight { caution } else { colours.quiet },
        ),
    ];
    lines.extend(is_of_another.then(|| (format!("at {}", controls.name(fix.element)), colours.quiet)));
    lines.extend(fix.is_out_of_turn.then(|| ("The other service should give way first".into(), caution)));

    let words = fix.summary(controls.units());
    let response =
        widgets::row(ui, TITLE + LINE * lines.len() as f32 + 6.0, &format!("Suggestion {number}: {words}"), false);
    let inside = response.rect.shrink2(egui::vec2(6.0, 2.0));
    widgets::text_in(
        ui,
        inside.with_max_y(inside.min.y + TITLE),
        egui::Align::Min,
        format!("{number}  {words}"),
        colours.text,
    );
    for (place, (text, colour)) in lines.into_iter().enumerate() {
        let top = inside.min.y + TITLE + LINE * place as f32;
        let line = inside.with_min_x(inside.min.x + 14.0).with_min_y(top).with_max_y(top + LINE);
        widgets::text_in(ui, line, egui::Align::Min, RichText::new(text).small(), colour);
    }
    response
}
