//! `plenum resolve`.

use super::args::{Inputs, RuleArgs};
use super::effect::{Effect, Standing};
use super::loading::{element, open, save};
use super::outcome::Outcome;
use super::output::{self, metres, point};
use super::values::{duration, one_of, size};
use crate::error::Result;
use crate::formats::ElementRef;
use crate::formats::files::refuse_model;
use crate::formats::ifc::Loader;
use crate::model::length::Units;
use crate::model::{Building, ElementId};
use crate::progress::Progress;
use crate::resolve::batch::{Goal, Order, PlannedFix, Question, Resolution, Unresolved, Why, resolve, work_by_trade};
use crate::resolve::{AllowedKind, MayMove, Mode};
use crate::words::{abridged, counted, grouped};
use crate::workspace::{Draft, Workspace};
use clap::Args;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

const UNITS: Units = Units::Millimetres;
/// A row of the table names this many of the clashes that its fix clears.
const NAMED_CLASHES: usize = 6;

#[derive(Args)]
pub struct ResolveArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The project to save
    #[arg(short, long, value_name = "PROJECT")]
    pub output: PathBuf,
    /// Try only this element's conflicts; repeat it for several
    #[arg(long, value_name = "ID")]
    pub element: Vec<String>,
    /// The kinds of fix to use
    #[arg(long, value_delimiter = ',', value_parser = one_of(&AllowedKind::ALL, AllowedKind::name), default_value = "moves,offsets,reroutes,resizes")]
    pub allow: Vec<AllowedKind>,
    /// Let in-line equipment and hung plant move
    #[arg(long)]
    pub with_equipment: bool,
    /// Let grilles, diffusers and lights move, as long as they stay seated
    #[arg(long)]
    pub with_terminals: bool,
    /// Change nothing in this model; repeat it for several
    #[arg(long, value_name = "FILE")]
    pub lock: Vec<PathBuf>,
    /// Stop searching after this long, such as 90s or 2m, and keep what has been found
    #[arg(long, value_name = "DURATION", value_parser = duration, allow_hyphen_values = true)]
    pub time: Option<Duration>,
    /// The longest move to consider
    #[arg(long, value_name = "LEN", value_parser = size, default_value = "1m")]
    pub reach: f64,
    #[command(flatten)]
    pub rules: RuleArgs,
}

/// What was done.
struct Report {
    before: usize,
    steps: Vec<PlannedFix>,
    unresolved: Vec<Unresolved>,
    questions: Vec<Question>,
    was_stopped: bool,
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
    let mut layout = workspace.layout().clone();
    layout.checker.rules.fixes.moves_terminals |= args.with_terminals;
    let mode = if args.with_equipment { Mode::WithEquipment } else { Mode::Connected };
    let order = Order::new(&layout, goals(&workspace, &chosen), mode, args.reach, args.allow.clone());
    let may_move = MayMove::of(&layout, args.with_equipment);
    let files = (0..).zip(workspace.building().files.iter()).filter(|(_, file)| locked.contains(&file.key));
    layout.locks.files.extend(files.map(|(index, _): (u32, _)| index));

    let progress = stoppable(args.time);
    let Resolution { fixes: steps, unresolved: left, questions, was_stopped } =
        output::with_progress(&progress, || resolve(layout, &order, &progress));
    let before = Standing::of(&workspace);
    let made = workspace.editor().propose_steps("Resolve", &Vec::from_iter(&steps));
    workspace.settle();
    save(&mut workspace, &args.output)?;

    // What is left is what the ledger finds, whatever the search has claimed.
    let reasons = BTreeMap::from_iter(left.into_iter().map(|left| (left.goal.origins, left.why)));
    let why = |goal: &Goal| reasons.get(&goal.origins).cloned();
    let unresolved = goals(&workspace, &chosen).into_iter().filter(|goal| goal.is_for(workspace.building(), may_move));
    let report = Report {
        before: order.goals.len(),
        questions,
        was_stopped,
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
    let fix = |step: &PlannedFix| {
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
    let question = |question: &Question| {
        json!({
            "to": question.addressee(),
            "text": question.text(building, UNITS),
            "figure": metres(question.figure),
            "elements": Vec::from_iter(question.elements.iter().map(|&id| ElementRef::new(building, id))),
            "clashes": Vec::from_iter(question.goals.iter().map(|goal| goal.number)),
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
        "stopped": report.was_stopped,
        "questions": Vec::from_iter(report.questions.iter().map(question)),
        "reopened": report.effect.reopened,
        "trades": Vec::from_iter(trades),
        "skipped": output::skipped(building),
        "warnings": workspace.work().warnings(),
    })
}

fn table(building: &Building, report: &Report) -> String {
    let fix = |step: &PlannedFix| {
        let mut row = vec![step.fix.summary(UNITS), building.label(step.fix.element).into()];
        row.extend([step.fix.fittings.to_string(), step.fix.disturbed.to_string(), numbers(&step.goals)]);
        row
    };
    let question = |question: &Question| {
        vec![question.addressee().into(), question.text(building, UNITS), numbers(&question.goals)]
    };
    let left =
        |left: &Unresolved| vec![left.goal.number.to_string(), left.why.describe(|id| building.label(id).into())];
    let trades = work_by_trade(building, &report.steps).into_iter();
    let trades =
        trades.map(|(trade, work)| vec![trade.name().into(), work.fittings.to_string(), UNITS.show(work.added_length)]);
    let before = counted(report.before, "conflict");
    let after = grouped(report.unresolved.len() as u64);
    let stopped = if report.was_stopped { " The search was stopped before it had tried everything." } else { "" };
    let parts = [
        output::table("Fix|Element|>Fittings|>Disturbs|Clears", report.steps.iter().map(fix)),
        output::table("Ask|To|Settles", report.questions.iter().map(question)),
        output::table(">Left|Because", report.unresolved.iter().map(left)),
        output::table("Trade|>Fittings added|>Length added", trades),
        output::skipped_table(building),
        format!("{before} before and {after} after, with {}.{stopped}", counted(report.steps.len(), "fix")),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn numbers(goals: &[Goal]) -> String {
    abridged(&Vec::from_iter(goals.iter().map(|goal| goal.number.to_string())), NAMED_CLASHES)
}
