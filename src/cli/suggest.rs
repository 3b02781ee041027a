//! `plenum suggest`: the ranked fixes for one element.

use super::args::{Inputs, Mover, RuleArgs};
use super::loading::load;
use super::loading::{element, open, save};
use super::output::{self, metres, point};
use super::values::size;
use crate::error::{Error, Result};
use crate::formats::files::refuse_model;
use crate::formats::ifc::Loader;
use crate::model::length::Units;
use crate::model::{Building, ElementId, pair};
use crate::resolve::batch::advise;
use crate::resolve::fixes::{Fix, FixRequest, Ranking};
use crate::resolve::{self, Mode};
use crate::scene::Layout;
use crate::words::counted;
use crate::workspace::{Draft, Workspace};
use clap::Args;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const UNITS: Units = Units::Millimetres;

#[derive(Args)]
pub struct SuggestArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub mover: Mover,
    /// Let grilles, diffusers and lights go with the run, as long as they stay seated
    #[arg(long, conflicts_with = "rigid")]
    pub with_terminals: bool,
    #[command(flatten)]
    pub rules: RuleArgs,
    /// The longest move to consider
    #[arg(long, value_name = "LEN", value_parser = size, default_value = "1m")]
    pub reach: f64,
    /// Make the fix with this number, and save it
    #[arg(long, value_name = "N", requires = "output")]
    pub take: Option<usize>,
    /// The project to save it in
    #[arg(short, long, value_name = "PROJECT", requires = "take")]
    pub output: Option<PathBuf>,
}

pub fn run(args: &SuggestArgs, loader: &Loader) -> Result<()> {
    args.output.as_deref().map(refuse_model).transpose()?;
    let draft = args.rules.apply(Draft::of_files(&args.inputs.files)?)?;
    let mut workspace = if args.output.is_some() { open(draft, loader) } else { load(draft, loader) }?;
    let mode = args.mover.mode();
    let mut layout = workspace.layout().clone();
    // As in `move`, terminals are equipment too.
    layout.checker.rules.fixes.moves_terminals |= args.with_terminals || mode == Mode::WithEquipment;
    let layout = &layout;
    let building = &layout.building;
    let id = element(&workspace, &args.mover.element)?;
    let targets: Vec<ElementId> =
        layout.clashing_with(id).into_iter().filter(|&other| !layout.is_accepted(pair(id, other))).collect();
    let conflicts = resolve::targets(layout, id).into_iter().filter(|other| targets.contains(other));
    let clashes = conflicts.map(|other| pair(id, other)).collect();
    let fix_request = FixRequest::new(id, clashes, mode, args.reach);
    loader.progress.set("Searching", 0.0);
    let ranking = output::with_progress(&loader.progress, || advise(layout, &fix_request, loader.progress.flag()));
    let moves = ranking.fixes.iter().filter(|fix| fix.is_plain);
    let obstacles = ranking.reasons.iter().map(|limit| limit.describe(building.label(limit.element)));
    let reroutes = ranking.fixes.iter().filter(|fix| !fix.plan.refit.is_empty());
    let json = json!({
        "clashes": targets.len(),
        "suggestions": Vec::from_iter(moves.map(|fix| move_entry(building, &fix_request, fix))),
        "obstacles": Vec::from_iter(obstacles),
        "fixes": Vec::from_iter(ranking.fixes.iter().map(|fix| fix_entry(building, fix))),
        "reroutes": Vec::from_iter(reroutes.map(|fix| fix_entry(building, fix))),
        "no_fix": reasons(building, &ranking),
    });
    let mut text = match targets.len() {
        0 => format!("{} has no open clash under these rules.\n", building.label(id)),
        count if fix_request.clashes.is_empty() => {
            format!("{} has {}, but no conflict.\n", building.label(id), counted(count, "open clash"))
        }
        _ => fixes_table(layout, &ranking),
    };
    if let Some((number, path)) = args.take.zip(args.output.as_deref()) {
        take(&mut workspace, &ranking, number, path)?;
        text += &format!("\nMade fix {number}. Saved {}.\n", path.display());
    }
    output::result(args.inputs.format, &json, || text)
}

fn take(workspace: &mut Workspace, ranking: &Ranking, number: usize, path: &Path) -> Result<()> {
    let Some(fix) = number.checked_sub(1).and_then(|index| ranking.fixes.get(index)) else {
        let found = counted(ranking.fixes.len(), "fix");
        return Err(Error::Request(format!(
            "there is no fix {number}, since the search found {found}; nothing was saved"
        )));
    };
    workspace.editor().propose_plan("Fix", &fix.plan);
    workspace.settle();
    save(workspace, path)
}

/// A fix makes no clash and leaves no opening, so two of these fields never have anything to say.
fn move_entry(building: &Building, fix_request: &FixRequest, fix: &Fix) -> Value {
    let id_of = |id: ElementId| building.facts(id).id.as_str();
    let blockers = fix.left.iter().flatten().copied().filter(|&id| id != fix_request.element);
    json!({
        "move": point(fix.plan.by),
        "moved": Vec::from_iter(fix.plan.moved().map(id_of)),
        "clears": fix_request.clashes.len() - fix.left.len(),
        "creates": 0,
        "partial": !fix.is_complete(),
        "blocked_by": Vec::from_iter(blockers.map(id_of)),
        "leaves_openings": [],
        "open_ends": fix.loose_ends.moved.len(),
    })
}

fn fix_entry(building: &Building, fix: &Fix) -> Value {
    json!({
        "kind": fix.kind.name(),
        "summary": fix.summary(UNITS),
        "element": building.facts(fix.element).id,
        "move": point(fix.plan.by),
        "clears": fix.cleared.len(),
        "leaves": fix.left.len(),
        "added": fix.plan.refit.bare_parts().count(),
        "fittings": fix.fittings,
        "added_length": metres(fix.added_length),
        "disturbed": fix.disturbed,
        "underside": metres(fix.underside),
        "gap": fix.gap.map(metres),
        "out_of_turn": fix.is_out_of_turn,
        "open_ends": fix.loose_ends.moved.len(),
    })
}

fn reasons(building: &Building, ranking: &Ranking) -> Vec<String> {
    let reasons =
        ranking.reasons.iter().map(|limit| format!("No fix: {}.", limit.describe(building.label(limit.element))));
    reasons.chain(ranking.hole.map(|hole| hole.describe(building.label(hole.beam), UNITS))).collect()
}

fn fixes_table(layout: &Layout, ranking: &Ranking) -> String {
    let row = |(number, fix): (u32, &Fix)| {
        let words = [number.to_string(), fix.summary(UNITS), layout.building.label(fix.element).into()];
        let counts = [fix.cleared.len(), fix.left.len(), fix.fittings, fix.disturbed].map(|count| count.to_string());
        let gap = fix.gap.map(|gap| UNITS.show(gap)).unwrap_or_default();
        words.into_iter().chain(counts).chain([gap]).collect()
    };
    let heading = ">No.|Fix|Element|>Clears|>Leaves|>Fittings|>Disturbs|>Least gap";
    let table = output::table(heading, (1..).zip(&ranking.fixes).map(row));
    let reasons: String = reasons(&layout.building, ranking).into_iter().map(|reason| reason + "\n").collect();
    if ranking.fixes.is_empty() { reasons } else { table + &reasons }
}
