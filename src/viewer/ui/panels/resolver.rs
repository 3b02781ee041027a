//! Resolving many conflicts: the options, and then the summary, the proposals, the questions and what is left.

use super::fix_limits;
use crate::model::length::{Units, round_to};
use crate::model::naming::{noun, sized_noun};
use crate::resolve::AllowedKind;
use crate::resolve::Cause;
use crate::resolve::batch::{Entry, Question, Unresolved, work_by_trade};
use crate::review::Ledger;
use crate::viewer::advisor::{BatchResolve, FixPreview, FixPreviewAction, Phase, ResolveAction, ResolveOptions, Scope};
use crate::viewer::command::Command;
use crate::viewer::dialog::NewIssue;
use crate::viewer::list::{List, Row, quiet};
use crate::viewer::selection::SelectionAction;
use crate::viewer::ui::controls::Controls;
use crate::viewer::views::ViewAction;
use crate::viewer::{theme, widgets};
use crate::words::{abridged, capitalised, counted, grouped};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Align, RichText, Ui};
use std::time::Duration;

const ROW_HEIGHT: f32 = 40.0;
/// The list stays where it is, whichever proposal stands above it.
const CURRENT_HEIGHT: f32 = 168.0;
const SCOPE_WIDTH: f32 = 110.0;
const RAISE_WIDTH: f32 = 76.0;
const TIME_WIDTH: f32 = 140.0;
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
    });
    ui.horizontal(|ui| {
        ui.weak("may move");
        ui.checkbox(&mut chosen.with_equipment, "Equipment").on_hover_text("In-line equipment, and plant that hangs");
        fix_limits::terminals_switch(ui, &controls, "Terminals");
    });
    egui::CollapsingHeader::new("Options").show_unindented(ui, |ui| {
        widgets::toggles(ui, &mut chosen.allowed_kinds, AllowedKind::ALL, AllowedKind::name, "Allow this kind of fix");
        let limits = widgets::any_or(TIME_LIMITS_IN_SECONDS.map(Duration::from_secs));
        widgets::choice(ui, "The longest to search", TIME_WIDTH, &mut chosen.time, limits, time_name);
        fix_limits::show(ui, &controls);
    });
    if chosen != *options && !chosen.allowed_kinds.is_empty() {
        controls.send(ResolveAction::Choose(chosen));
    }
}

fn time_name(time: &Option<Duration>) -> String {
    time.map_or("No time limit".into(), |time| format!("Stop after {} s", time.as_secs()))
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
    batch_resolve: Res<BatchResolve>,
    fix_preview: Option<Res<FixPreview>>,
    ledger: Res<Ledger>,
    options: Res<ResolveOptions>,
) {
    summary(ui, &controls, &batch_resolve, &options);
    let waiting = batch_resolve.pending_fixes.waiting();
    if let Some(entry) = batch_resolve.current.and_then(|number| batch_resolve.pending_fixes.entry(number)) {
        ui.separator();
        ui.vertical(|ui| {
            ui.set_min_height(CURRENT_HEIGHT);
            current(ui, &controls, &batch_resolve, entry, fix_preview.map(|fix_preview| fix_preview.phase));
        });
    }
    ui.separator();
    let last_shown = ui.id().with("current proposal");
    let has_stepped = ui.data(|data| data.get_temp(last_shown)) != Some(batch_resolve.current);
    ui.data_mut(|data| data.insert_temp(last_shown, batch_resolve.current));
    let place = waiting.iter().position(|entry| Some(entry.number) == batch_resolve.current);
    let scroll_to = if has_stepped { place } else { None };
    let questions = Vec::from_iter(batch_resolve.open_questions());
    let first_left = waiting.len() + questions.len();
    let count = first_left + batch_resolve.pending_fixes.unresolved.len();
    List { name: "proposals", count, row_height: ROW_HEIGHT, scroll_to }.show(ui, |ui, index| {
        if index < waiting.len() {
            proposal(ui, &controls, &batch_resolve, &waiting[index]);
        } else if index < first_left {
            question(ui, &controls, &ledger, questions[index - waiting.len()]);
        } else {
            left(ui, &controls, &ledger, &batch_resolve.pending_fixes.unresolved[index - first_left]);
        }
    });
}

fn summary(ui: &mut Ui, controls: &Controls, batch_resolve: &BatchResolve, options: &ResolveOptions) {
    let pending_fixes = &batch_resolve.pending_fixes;
    let accepted = match pending_fixes.accepted().count() {
        0 => String::new(),
        count => format!(" waiting, {count} accepted"),
    };
    let questions = match batch_resolve.open_questions().count() {
        0 => String::new(),
        count => format!(", and {} under them", counted(count, "question")),
    };
    if batch_resolve.is_searching() && pending_fixes.waiting().is_empty() {
        ui.label(widgets::bold("Searching…"));
    } else {
        ui.label(widgets::bold(format!("{}{accepted}{questions}", counted(pending_fixes.waiting().len(), "proposal"))));
    }
    if let Some((doing, share)) = batch_resolve.progress() {
        ui.add(egui::ProgressBar::new(share).desired_height(6.0));
        widgets::hint(ui, &doing);
    }
    if batch_resolve.has_failed {
        widgets::warning(ui, "The search stopped on an internal error, before it had tried every conflict.");
    }
    let after = batch_resolve.before.saturating_sub(pending_fixes.cleared());
    let [before, after] = [batch_resolve.before, after].map(|count| grouped(count as u64));
    widgets::fact(ui, "Conflicts", format!("{before} before, {after} after"));
    for (trade, work) in work_by_trade(&controls.layout.building, pending_fixes.steps()) {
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
    let may_all_move = options.with_equipment && controls.layout.rules().fixes.moves_terminals;
    if !may_all_move && pending_fixes.unresolved.iter().any(is_held) {
        widgets::hint(ui, "Equipment or terminals hold some runs. More may be resolved if those may move.");
    }
    ui.horizontal(|ui| {
        let last = pending_fixes.waiting().last().map(|entry| entry.number);
        if widgets::button(ui, last.is_some(), "Accept all", "Make every proposal, as one undo step").clicked() {
            controls.send(ResolveAction::AcceptUpTo(last.unwrap_or_default()));
        }
        if batch_resolve.is_searching() {
            if widgets::button(ui, true, "Stop", "Stop searching, and keep what has been found").clicked() {
                controls.send(ResolveAction::Stop);
            }
        } else if widgets::button(ui, true, "Done", "Drop the proposals that wait, and list the changes").clicked() {
            controls.send(ResolveAction::Close);
        }
    });
}

/// The proposal that the user is at, and what can be done with it.
fn current(ui: &mut Ui, controls: &Controls, batch_resolve: &BatchResolve, entry: &Entry, phase: Option<Phase>) {
    let Entry { number, step, .. } = entry;
    ui.horizontal(|ui| {
        ui.label(widgets::bold(format!("No. {number}")));
        for (own, label) in [(Phase::Before, "Before"), (Phase::After, "After")] {
            if ui.selectable_label(phase == Some(own), label).clicked() {
                controls.send(FixPreviewAction::Compare(own));
            }
        }
        for (by, label, tip) in [(-1, "Previous", "The proposal before it (P)"), (1, "Next", "The next proposal (N)")] {
            if widgets::button(ui, true, label, tip).clicked() {
                controls.send(FixPreviewAction::Step(by));
            }
        }
    });
    let foundations = foundations(batch_resolve, entry);
    ui.horizontal(|ui| {
        let can_search = !batch_resolve.is_searching();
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
    let fittings = if fix.fittings == 0 { "no fitting".into() } else { counted(fix.fittings, "fitting") };
    let work = format!("adds {fittings} and changes {}", counted(fix.disturbed, "element"));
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
fn foundations(batch_resolve: &BatchResolve, entry: &Entry) -> Option<String> {
    let numbers = batch_resolve.pending_fixes.with_foundations(entry.number);
    let others: Vec<String> = numbers.iter().filter(|&&own| own != entry.number).map(usize::to_string).collect();
    (!others.is_empty()).then(|| format!("rests on {}", abridged(&others, NAMED)))
}

fn proposal(ui: &mut Ui, controls: &Controls, batch_resolve: &BatchResolve, entry: &Entry) {
    let Entry { number, step, .. } = entry;
    let words = step.fix.summary(controls.units());
    let building = &controls.layout.building;
    let mut what = capitalised(&sized_noun(building, step.fix.element, controls.units()));
    if let Some(floor) = building.floor(step.fix.element) {
        what += &format!(", {}", floor.name);
    }
    if let Some(room) = building.room_at(building.element(step.fix.element).solid.obb.center) {
        what += &format!(", {}", room.name);
    }
    let issue = step.goals.first().map(|goal| format!("issue {}", goal.issue)).unwrap_or_default();
    let label = format!("Proposal {number}: {words}. {what}, {issue}");
    let row = Row::default()
        .line_with(format!("{number}  {words}"), [quiet(ui, format!("clears {}", step.goals.len()))])
        .line_with(quiet(ui, what), [quiet(ui, issue)])
        .show(ui, &label, batch_resolve.current == Some(*number));
    if row.response.clicked() {
        controls.send(FixPreviewAction::Show(*number));
    }
}

/// A click shows its clashes, and its button raises it as an issue.
fn question(ui: &mut Ui, controls: &Controls, ledger: &Ledger, question: &Question) {
    let building = &controls.layout.building;
    let title = question.text(building, controls.units());
    let addressee = if question.is_for_structural_engineer() { "structural engineer" } else { "architect" };
    let row = Row::between(0.0, RAISE_WIDTH)
        .line(question.gist(controls.units()))
        .line(quiet(ui, format!("Ask the {addressee}. Settles {}", question.goals.len())));
    let response = row.show(ui, &format!("Question: {title}"), false).response;
    let button = response.rect.with_min_x(response.rect.right() - RAISE_WIDTH);

    let records = Vec::from_iter(question.goals.iter().filter_map(|goal| ledger.index_of_number(goal.number)));
    let raised = ledger.topics.iter().find(|topic| topic.title == title);
    let label = raised.map_or("Raise".into(), |topic| format!("Issue {}", topic.number));
    let mut beside =
        ui.new_child(egui::UiBuilder::new().max_rect(button).layout(egui::Layout::right_to_left(Align::Center)));
    let is_pressed = widgets::button(&mut beside, true, &label, "The question as an issue of its own").clicked();
    if let Some(topic) = raised
        && is_pressed
    {
        controls.send(SelectionAction::ShowTopic(topic.number));
    } else if is_pressed {
        let numbers = Vec::from_iter(question.goals.iter().map(|goal| format!("#{}", goal.number)));
        let description = format!("A question for the {addressee}. It would settle {}.", numbers.join(", "));
        controls.send(SelectionAction::ShowClashes(records));
        controls.send(ViewAction::Raise(NewIssue { title, description, is_on_agenda: false }));
    } else if response.on_hover_text(format!("{title}.")).clicked() {
        controls.send(SelectionAction::ShowClashes(records));
    }
}

fn left(ui: &mut Ui, controls: &Controls, ledger: &Ledger, Unresolved { goal, why }: &Unresolved) {
    let reason = capitalised(&why.describe(|id| controls.name(id)));
    let in_short = capitalised(&why.describe(|id| format!("the {}", noun(&controls.layout.building, id))));
    let title = format!("Clash {} is left", goal.number);
    let row =
        Row::default().line(RichText::new(&title).color(theme::ink(ui, theme::CLEARANCE))).line(quiet(ui, in_short));
    if row.show(ui, &format!("{title}: {reason}"), false).response.on_hover_text(format!("{reason}.")).clicked() {
        controls.send(SelectionAction::ShowClashes(Vec::from_iter(ledger.index_of_number(goal.number))));
    }
}
