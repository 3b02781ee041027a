//! Resolving many conflicts: the options, and then the summary, the proposals and what is left.

use crate::model::length::{Units, round_to};
use crate::model::naming::noun;
use crate::resolve::Cause;
use crate::resolve::Means;
use crate::resolve::campaign::{Entry, Unresolved, work_by_trade};
use crate::review::Ledger;
use crate::viewer::advisor::{Campaign, Glimpse, GlimpseAction, Phase, ResolveAction, ResolveOptions, Scope};
use crate::viewer::command::Command;
use crate::viewer::selection::SelectionAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::{abridged, capitalised, counted, grouped};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Align, RichText, Ui};
use std::time::Duration;

const ROW: f32 = 38.0;
/// The list stays where it is, whichever proposal stands above it.
const CURRENT_HEIGHT: f32 = 168.0;
const SCOPE_WIDTH: f32 = 110.0;
const TIME_WIDTH: f32 = 80.0;
const TIME_LIMITS_IN_SECONDS: [u64; 4] = [10, 30, 60, 300];
/// A proposal names this many of those that it rests on.
const NAMED: usize = 4;

/// What to resolve and how, and the button that starts it.
pub fn show_options(InMut(ui): InMut<Ui>, controls: Controls, options: Res<ResolveOptions>) {
    let mut chosen = options.clone();
    ui.horizontal_wrapped(|ui| {
        controls.button(ui, Command::Resolve);
        let scopes = [Scope::Everything, Scope::Listed, Scope::Selection];
        widgets::choice(ui, "What to resolve", SCOPE_WIDTH, &mut chosen.scope, scopes, |scope| {
            scope_name(*scope).into()
        });
        let limits = TIME_LIMITS_IN_SECONDS.map(|seconds| Some(Duration::from_secs(seconds)));
        let name = |time: &Option<Duration>| time.map_or("no limit".into(), |time| format!("in {} s", time.as_secs()));
        widgets::choice(
            ui,
            "The longest to search",
            TIME_WIDTH,
            &mut chosen.time,
            [None].into_iter().chain(limits),
            name,
        );
    });
    ui.horizontal(|ui| {
        ui.weak("with");
        widgets::toggles(ui, &mut chosen.means, Means::ALL, Means::name, "Allow this kind of fix");
    });
    if chosen != *options && !chosen.means.is_empty() {
        controls.send(ResolveAction::Choose(chosen));
    }
}

fn scope_name(scope: Scope) -> &'static str {
    match scope {
        Scope::Everything => "everything",
        Scope::Listed => "the list",
        Scope::Selection => "the selection",
    }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    campaign: Res<Campaign>,
    glimpse: Option<Res<Glimpse>>,
    ledger: Res<Ledger>,
) {
    summary(ui, &controls, &campaign);
    let waiting = campaign.slate.waiting();
    if let Some(entry) = campaign.current.and_then(|number| campaign.slate.entry(number)) {
        ui.separator();
        ui.vertical(|ui| {
            ui.set_min_height(CURRENT_HEIGHT);
            current(ui, &controls, &campaign, entry, glimpse.map(|glimpse| glimpse.phase));
        });
    }
    ui.separator();
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut area = egui::ScrollArea::vertical().id_salt("proposals").auto_shrink(false);
    let last_shown = ui.id().with("current proposal");
    let place = waiting.iter().position(|entry| Some(entry.number) == campaign.current);
    if let Some(place) = place.filter(|_| ui.data(|data| data.get_temp(last_shown)) != Some(campaign.current)) {
        area = widgets::scrolled_to(ui, area, place as f32 * ROW);
    }
    ui.data_mut(|data| data.insert_temp(last_shown, campaign.current));
    area.show_rows(ui, ROW, waiting.len() + campaign.slate.unresolved.len(), |ui, visible| {
        for index in visible {
            match waiting.get(index) {
                Some(entry) => proposal(ui, &controls, &campaign, entry),
                None => left(ui, &controls, &ledger, &campaign.slate.unresolved[index - waiting.len()]),
            }
        }
    });
}

fn summary(ui: &mut Ui, controls: &Controls, campaign: &Campaign) {
    let slate = &campaign.slate;
    let accepted = match slate.accepted().count() {
        0 => String::new(),
        count => format!(" waiting, {count} accepted"),
    };
    ui.label(widgets::bold(format!("{}{accepted}", counted(slate.waiting().len(), "proposal"))));
    if let Some((doing, share)) = campaign.progress() {
        ui.add(egui::ProgressBar::new(share).desired_height(6.0));
        widgets::hint(ui, &doing);
    }
    if campaign.has_failed {
        widgets::warning(ui, "The search stopped on an internal error, before it had tried every conflict.");
    }
    let after = campaign.before.saturating_sub(slate.cleared());
    let [before, after] = [campaign.before, after].map(|count| grouped(count as u64));
    widgets::fact(ui, "Conflicts of runs", format!("{before} before, {after} after"));
    for (trade, work) in work_by_trade(&controls.layout.building, slate.steps()) {
        if work.fittings == 0 && round_to(work.added_length, 1) == 0.0 {
            continue;
        }
        let sense = if work.added_length < 0.0 { "shorter" } else { "longer" };
        let units = if controls.units() == Units::Millimetres { Units::Metres } else { controls.units() };
        let length = units.show(round_to(work.added_length.abs(), 1));
        let fittings = counted(work.fittings.unsigned_abs() as usize, "fitting");
        let change = if work.fittings < 0 { "saved" } else { "added" };
        widgets::fact(ui, trade.name(), format!("{fittings} {change}, {length} {sense}"));
    }
    let is_held = |left: &Unresolved| left.why.limits().iter().any(|limit| limit.cause == Cause::Equipment);
    if !campaign.takes_equipment() && slate.unresolved.iter().any(is_held) {
        widgets::hint(ui, "Equipment holds some runs. With Take equipment on, more may be resolved.");
    }
    ui.horizontal(|ui| {
        let last = slate.waiting().last().map(|entry| entry.number);
        if widgets::button(ui, last.is_some(), "Accept all", "Make every proposal, as one undo step").clicked() {
            controls.send(ResolveAction::AcceptUpTo(last.unwrap_or_default()));
        }
        if campaign.is_searching() {
            if widgets::button(ui, true, "Stop", "Stop searching, and keep what has been found").clicked() {
                controls.send(ResolveAction::Stop);
            }
        } else if widgets::button(ui, true, "Done", "Drop the proposals that wait, and list the changes").clicked() {
            controls.send(ResolveAction::Close);
        }
    });
}

/// The proposal that the user is at, and what can be done with it.
fn current(ui: &mut Ui, controls: &Controls, campaign: &Campaign, entry: &Entry, phase: Option<Phase>) {
    let Entry { number, step, .. } = entry;
    ui.horizontal(|ui| {
        ui.label(widgets::bold(format!("No. {number}")));
        for (own, label) in [(Phase::Before, "Before"), (Phase::After, "After")] {
            if ui.selectable_label(phase == Some(own), label).clicked() {
                controls.send(GlimpseAction::Compare(own));
            }
        }
        for (by, label, tip) in [(-1, "Previous", "The proposal before it (P)"), (1, "Next", "The next proposal (N)")] {
            if widgets::button(ui, true, label, tip).clicked() {
                controls.send(GlimpseAction::Step(by));
            }
        }
    });
    let foundations = foundations(campaign, entry);
    ui.horizontal(|ui| {
        let can_search = !campaign.is_searching();
        let decisions = [
            (true, "Accept", "Make it, and any that it rests on", ResolveAction::Accept(*number)),
            (can_search, "Reject", "Drop it. Any that rest on it are planned again", ResolveAction::Reject(*number)),
            (can_search, "Another", "Look for a fix of another kind or direction", ResolveAction::SeekAnother(*number)),
        ];
        for (is_enabled, label, tip, action) in decisions {
            if widgets::button(ui, is_enabled, label, tip).clicked() {
                controls.send(action);
            }
        }
    });
    let fix = &step.fix;
    ui.label(format!("{}.", step.fix.summary(controls.units())));
    let gap = fix.gap.map_or("Nothing comes near".into(), |gap| format!("The least gap is {}", controls.length(gap)));
    let work = format!("adds {} and changes {}", counted(fix.fittings, "fitting"), counted(fix.disturbed, "element"));
    widgets::hint(ui, &format!("It clears {}, {work}. {gap}.", counted(step.goals.len(), "conflict")));
    widgets::hint(ui, &format!("Its lowest point is {}.", controls.height(fix.underside, fix.element)));
    if let Some(words) = foundations {
        widgets::warning(ui, &format!("It {words}."));
    }
    if fix.is_out_of_turn {
        widgets::warning(ui, "The other service should give way, and cannot.");
    }
}

/// Such as `rests on 3, 7`.
fn foundations(campaign: &Campaign, entry: &Entry) -> Option<String> {
    let numbers = campaign.slate.with_foundations(entry.number);
    let others: Vec<String> = numbers.iter().filter(|&&own| own != entry.number).map(usize::to_string).collect();
    (!others.is_empty()).then(|| format!("rests on {}", abridged(&others, NAMED)))
}

fn proposal(ui: &mut Ui, controls: &Controls, campaign: &Campaign, entry: &Entry) {
    let Entry { number, step, .. } = entry;
    let colours = theme::palette(ui);
    let words = step.fix.summary(controls.units());
    let response = widgets::row(ui, ROW, &format!("Proposal {number}: {words}"), campaign.current == Some(*number));
    let (top, bottom) = widgets::two_lines(response.rect);
    let small = |text: String| (RichText::new(text).small(), colours.quiet);
    let title = (RichText::new(format!("{number}  {words}")), colours.text);
    widgets::left_and_right(ui, top, title, small(format!("clears {}", step.goals.len())));
    let rests = foundations(campaign, entry).unwrap_or_default();
    widgets::left_and_right(ui, bottom, small(controls.name(step.fix.element)), small(rests));
    if response.clicked() {
        controls.send(GlimpseAction::Show(*number));
    }
}

fn left(ui: &mut Ui, controls: &Controls, ledger: &Ledger, Unresolved { goal, why }: &Unresolved) {
    let reason = capitalised(&why.describe(|id| controls.name(id)));
    let in_short = capitalised(&why.describe(|id| format!("the {}", noun(&controls.layout.building, id))));
    let title = format!("Clash {} is left", goal.number);
    let response = widgets::row(ui, ROW, &format!("{title}: {reason}"), false);
    let (top, bottom) = widgets::two_lines(response.rect);
    widgets::text_in(ui, top, Align::Min, title, theme::ink(ui, theme::CLEARANCE));
    widgets::text_in(ui, bottom, Align::Min, RichText::new(in_short).small(), theme::palette(ui).quiet);
    if response.on_hover_text(format!("{reason}.")).clicked() {
        controls.send(SelectionAction::ShowClashes(Vec::from_iter(ledger.index_of_number(goal.number))));
    }
}
