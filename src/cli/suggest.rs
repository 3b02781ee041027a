//! `plenum suggest`: the plain moves and the ranked fixes for one element.

use super::args::SuggestArgs;
use super::loading::load;
use super::loading::{element, open, save};
use super::output::{self, metres, point};
use crate::error::{Error, Result};
use crate::formats::files::refuse_model;
use crate::formats::ifc::Loader;
use crate::model::length::Units;
use crate::model::{Building, ElementId, pair};
use crate::resolve::campaign::advise;
use crate::resolve::fixes::{Brief, Fix, Ranking};
use crate::resolve::suggest::{Suggestion, suggest};
use crate::resolve::{self, Trial};
use crate::scene::Layout;
use crate::words::counted;
use crate::workspace::{Draft, Workspace};
use serde_json::{Value, json};
use std::path::Path;

const UNITS: Units = Units::Millimetres;

pub fn run(args: &SuggestArgs, loader: &Loader) -> Result<()> {
    args.output.as_deref().map(refuse_model).transpose()?;
    let draft = args.rules.apply(Draft::of_files(&args.inputs.files)?)?;
    let mut workspace = if args.output.is_some() { open(draft, loader) } else { load(draft, loader) }?;
    let layout = workspace.layout();
    let building = &layout.building;
    let id = element(&workspace, &args.mover.element)?;
    let targets: Vec<ElementId> =
        layout.clashing_with(id).into_iter().filter(|&other| !layout.is_accepted(pair(id, other))).collect();
    let mode = args.mover.mode();
    let conflicts = resolve::targets(layout, id).into_iter().filter(|other| targets.contains(other));
    let clashes = conflicts.map(|other| pair(id, other)).collect();
    let brief = Brief::new(id, clashes, mode, args.reach);
    loader.progress.set("Searching", 0.0);
    let (advice, ranking) = output::with_progress(&loader.progress, || {
        let cancel = loader.progress.flag();
        let advice = suggest(&mut Trial::new(layout, id, targets.clone(), mode), args.reach, cancel);
        (advice, advise(layout, &brief, cancel))
    });

    let obstacles: Vec<String> =
        advice.obstacles.iter().map(|obstacle| obstacle.describe(|id| building.label(id).into())).collect();
    let reroutes = ranking.fixes.iter().filter(|fix| !fix.plan.refit.is_empty());
    let json = json!({
        "clashes": targets.len(),
        "suggestions": Vec::from_iter(advice.suggestions.iter().map(|found| move_entry(building, found))),
        "obstacles": obstacles,
        "fixes": Vec::from_iter(ranking.fixes.iter().map(|fix| fix_entry(building, fix))),
        "reroutes": Vec::from_iter(reroutes.map(|fix| fix_entry(building, fix))),
        "no_fix": reasons(building, &ranking),
    });
    let mut text = match (&targets[..], &obstacles[..]) {
        ([], _) => format!("{} has no open clash under these rules.\n", building.label(id)),
        (_, []) => String::new(),
        (_, obstacles) => {
            format!("No move within {} clears everything: {}.\n", UNITS.show(args.reach), obstacles.join("; "))
        }
    };
    let rows = advice.suggestions.iter().map(|found| move_row(building, found, targets.len()));
    text += &output::table("Move|>Length|>Clears|>Moves|Notes", rows);
    text += &fixes_table(layout, &ranking);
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

fn move_entry(building: &Building, found: &Suggestion) -> Value {
    let ids = |ids: &[ElementId]| Vec::from_iter(ids.iter().map(|&id| building.facts(id).id.as_str()));
    json!({
        "move": point(found.plan.by),
        "moved": ids(&Vec::from_iter(found.plan.moved())),
        "clears": found.clears,
        "creates": found.creates,
        "partial": found.is_partial(),
        "blocked_by": ids(&found.blocked_by),
        "leaves_openings": ids(&found.leaves_openings),
    "open_ends": found.loose_ends.moved.len(),
    })
}

fn move_row(building: &Building, found: &Suggestion, targets: usize) -> Vec<String> {
    let list = |words: &str, ids: &[ElementId]| {
        let names: Vec<&str> = ids.iter().map(|&id| building.label(id)).collect();
        (!names.is_empty()).then(|| format!("{words} {}", names.join(", ")))
    };
    let notes = [
        list("partial; blocked by", &found.blocked_by),
        list("leaves the opening in", &found.leaves_openings),
        found.loose_ends.words(building),
    ];
    vec![
        UNITS.show_move(found.plan.by),
        UNITS.show(found.plan.by.length()),
        format!("{} of {targets}", found.clears),
        found.plan.edits.len().to_string(),
        notes.into_iter().flatten().collect::<Vec<_>>().join("; "),
    ]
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
    if ranking.fixes.is_empty() { reasons } else { format!("\n{table}{reasons}") }
}
