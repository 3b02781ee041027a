//! `plenum resolve`.

use super::args::ResolveArgs;
use super::effect::{Effect, Standing};
use super::loading::{element, open, save};
use super::outcome::Outcome;
use super::output::{self, ElementRef, metres, point};
use crate::error::Result;
use crate::formats::files::refuse_model;
use crate::formats::ifc::Loader;
use crate::model::length::Units;
use crate::model::{Building, ElementId};
use crate::progress::Progress;
use crate::resolve::Mode;
use crate::resolve::campaign::{Goal, Order, Step, Unresolved, Why, resolve, work_by_trade};
use crate::words::{abridged, counted, grouped};
use crate::workspace::{Draft, Workspace};
use serde_json::{Value, json};
use std::time::Duration;

const UNITS: Units = Units::Millimetres;
/// A row of the table names this many of the clashes that its fix clears.
const NAMED_CLASHES: usize = 6;

/// What was done.
struct Report {
    before: usize,
    steps: Vec<Step>,
    unresolved: Vec<Unresolved>,
    effect: Effect,
}

pub fn run(args: &ResolveArgs, loader: &Loader) -> Result<Outcome> {
    refuse_model(&args.output)?;
    let draft = args.rules.apply(Draft::of_files(&args.inputs.files)?)?;
    let locked = args.lock.iter().map(|name| Ok(draft.project.models[draft.model_named(name)?].key.clone()));
    let locked = locked.collect::<Result<Vec<_>>>()?;
    let mut workspace = open(draft, loader)?;
    workspace.work().check_target(&args.output)?;
    let chosen = args.element.iter().map(|name| element(&workspace, name)).collect::<Result<Vec<_>>>()?;
    let order = Order {
        goals: goals(&workspace, &chosen),
        mode: if args.with_equipment { Mode::WithEquipment } else { Mode::Connected },
        reach: args.reach,
        means: args.allow.clone(),
        refused: Vec::new(),
    };
    let mut layout = workspace.layout().clone();
    let files = (0..).zip(workspace.building().files.iter()).filter(|(_, file)| locked.contains(&file.key));
    layout.locks.files.extend(files.map(|(index, _): (u32, _)| index));

    let progress = stoppable(args.time);
    let mut steps = Vec::new();
    let left = output::with_progress(&progress, || resolve(layout, &order, &progress, &mut |step| steps.push(step)));
    let before = Standing::of(&workspace);
    let made = workspace.editor().propose_steps("Resolve", &Vec::from_iter(&steps));
    workspace.settle();
    save(&mut workspace, &args.output)?;

    // What is left is what the ledger finds, whatever the search has claimed.
    let why = |goal: &Goal| left.iter().find(|left| left.goal.origins == goal.origins).map(|left| left.why.clone());
    let unresolved = goals(&workspace, &chosen).into_iter();
    let report = Report {
        before: order.goals.len(),
        effect: before.effect_on(&workspace),
        steps: steps.into_iter().zip(made).filter_map(|(step, was_made)| was_made.then_some(step)).collect(),
        unresolved: unresolved.map(|goal| Unresolved { goal, why: why(&goal).unwrap_or(Why::Stale) }).collect(),
    };
    let building = workspace.building();
    output::result(args.inputs.format, &as_json(&workspace, &report), || {
        format!("{}{} Saved {}.\n", table(building, &report), report.effect.reopened_words(), args.output.display())
    })?;
    Ok(if report.unresolved.is_empty() { Outcome::Clean } else { Outcome::Findings })
}

/// With no chosen element, all of them.
fn goals(workspace: &Workspace, chosen: &[ElementId]) -> Vec<Goal> {
    let building = workspace.building();
    let all = workspace.ledger().listed().filter_map(|(_, record)| record.goal(building));
    all.filter(|goal| chosen.is_empty() || goal.is_of(building, chosen)).collect()
}

/// It is cancelled by Ctrl+C, and when the time is up.
fn stoppable(time: Option<Duration>) -> Progress {
    let progress = Progress::default();
    let on_interrupt = progress.clone();
    // Without a handler, Ctrl+C ends the program as it does any other.
    bevy_app::ctrlc::set_handler(move || on_interrupt.cancel()).ok();
    if let Some(time) = time {
        progress.cancel_after(time);
    }
    progress
}

fn as_json(workspace: &Workspace, report: &Report) -> Value {
    let building = workspace.building();
    let fix = |step: &Step| {
        json!({
            "kind": step.fix.kind.name(),
            "summary": step.fix.summary(UNITS),
            "element": ElementRef::new(building, step.fix.element),
            "move": point(step.fix.plan.by),
            "clears": Vec::from_iter(step.goals.iter().map(|goal| goal.number)),
            "moved": step.fix.plan.edits.len(),
            "added": step.fix.plan.refit.bare_parts().count(),
            "fittings": step.fix.fittings,
            "added_length": metres(step.fix.added_length),
            "gap": step.fix.gap.map(metres),
            "out_of_turn": step.fix.is_out_of_turn,
            "making_way": Vec::from_iter(step.making_way.iter().map(|way| ElementRef::new(building, way.element))),
            "bounds": [point(step.bounds.min), point(step.bounds.max)],
        })
    };
    let left = |Unresolved { goal, why }: &Unresolved| {
        json!({
            "clash": goal.number,
            "reason": why.describe(|id| building.label(id).into()),
            "cause": why.name(),
            "blocked_by": Vec::from_iter(why.limits().iter().map(|limit| ElementRef::new(building, limit.element))),
        })
    };
    let trades = work_by_trade(building, &report.steps).into_iter().map(
        |(trade, work)| json!({"trade": trade, "fittings": work.fittings, "added_length": metres(work.added_length)}),
    );
    json!({
        "version": 1,
        "before": report.before,
        "after": report.unresolved.len(),
        "fixes": Vec::from_iter(report.steps.iter().map(fix)),
        "unresolved": Vec::from_iter(report.unresolved.iter().map(left)),
        "reopened": report.effect.reopened,
        "trades": Vec::from_iter(trades),
        "skipped": output::skipped(building),
        "warnings": workspace.work().warnings(),
    })
}

fn table(building: &Building, report: &Report) -> String {
    let fix = |step: &Step| {
        let numbers: Vec<String> = step.goals.iter().map(|goal| goal.number.to_string()).collect();
        let mut row = vec![step.fix.summary(UNITS), building.label(step.fix.element).into()];
        row.extend([step.fix.fittings.to_string(), step.fix.disturbed.to_string(), abridged(&numbers, NAMED_CLASHES)]);
        row
    };
    let left =
        |left: &Unresolved| vec![left.goal.number.to_string(), left.why.describe(|id| building.label(id).into())];
    let trades = work_by_trade(building, &report.steps).into_iter();
    let trades =
        trades.map(|(trade, work)| vec![trade.name().into(), work.fittings.to_string(), UNITS.show(work.added_length)]);
    let before = counted(report.before, "conflict");
    let after = grouped(report.unresolved.len() as u64);
    let parts = [
        output::table("Fix|Element|>Fittings|>Disturbs|Clears", report.steps.iter().map(fix)),
        output::table(">Left|Because", report.unresolved.iter().map(left)),
        output::table("Trade|>Fittings added|>Length added", trades),
        output::skipped_table(building),
        format!("{before} before and {after} after, with {}.", counted(report.steps.len(), "fix")),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}
