//! `plenum sweep`, `move` and `suggest`.

use super::Outcome;
use super::args::{MoveArgs, SuggestArgs, SweepArgs};
use super::output::{self, ElementRef, metres, point, point_text};
use crate::error::{Error, Result};
use crate::formats::files::refuse_model;
use crate::formats::ifc::Loader;
use crate::model::length::Units;
use crate::model::{ElementId, pair};
use crate::resolve::route::{self, Hit};
use crate::resolve::suggest::{self, Suggestion};
use crate::resolve::{Plan, Trial, opened_joints};
use crate::review::Status;
use crate::words::counted;
use crate::workspace::Draft;
use rustc_hash::FxHashSet;
use serde_json::json;

const UNITS: Units = Units::Millimetres;

pub fn sweep(args: &SweepArgs, loader: &Loader) -> Result<Outcome> {
    let workspace = super::open(Draft::of_files(&args.inputs.files)?, loader, false)?;
    let (building, layout, id) =
        (workspace.scene.building(), workspace.layout(), super::element(&workspace, &args.element)?);
    let hits = route::hits(&layout, id, &args.by);
    for other in layout.clashing_with(id) {
        output::note(&format!(
            "warning: it clashes with {} already; that is a hit only if it goes deeper",
            building.label(other)
        ));
    }
    let entry = |Hit { element, leg, impact }: &Hit| {
        let region: Vec<_> = impact.region.iter().map(|&corner| point(corner)).collect();
        json!({"element": ElementRef::new(building, *element), "distance": metres(impact.distance), "point": point(impact.point()), "leg": leg + 1, "region": region})
    };
    let row = |Hit { element, leg, impact }: &Hit| {
        let (name, id) = (building.label(*element).into(), building.facts(*element).id.clone());
        vec![
            UNITS.show(impact.distance),
            (leg + 1).to_string(),
            impact.region_name().into(),
            point_text(impact.point()),
            name,
            id,
        ]
    };
    let clear = if building.skipped_count() == 0 {
        "The route is clear.\n"
    } else {
        "Nothing that was loaded is hit, but some elements could not be checked.\n"
    };
    let table = || {
        if hits.is_empty() {
            clear.into()
        } else {
            output::table(">Distance|>Leg|Contact|At (m)|Element|Id", hits.iter().map(row))
        }
    };
    output::result(
        args.inputs.format,
        &json!({"hits": hits.iter().map(entry).collect::<Vec<_>>(), "warnings": workspace.warnings()}),
        table,
    )?;
    Ok(if hits.is_empty() { Outcome::Clean } else { Outcome::Findings })
}

pub fn apply(args: &MoveArgs, loader: &Loader) -> Result<()> {
    refuse_model(&args.output)?;
    let mut workspace = super::open(Draft::of_files(&args.inputs.files)?, loader, true)?;
    let (id, building) = (super::element(&workspace, &args.mover.element)?, workspace.scene.building().clone());
    let plan = Plan::furthest(&workspace.layout(), &[id], args.by, args.mover.mode());
    if let Some(limit) = plan.limit {
        let (name, possible, cause) =
            (building.label(id), UNITS.show(plan.by.length()), limit.describe(building.label(limit.element)));
        return Err(Error::Request(format!(
            "the move of {name} stops after {possible}, because {cause}; nothing was saved"
        )));
    }
    let before: FxHashSet<_> = workspace.scene.clashes().iter().map(|(pair, _)| pair).collect();
    workspace.apply("Move", plan.edits.iter().copied());
    workspace.settle();
    workspace.save(&args.output)?;

    let clashes = workspace.scene.clashes();
    let fixed = before.iter().filter(|&&pair| clashes.get(pair).is_none()).count();
    let new = clashes.len() + fixed - before.len();
    let opened = opened_joints(&building, plan.moved(), |id| workspace.scene.edit(id));
    let ids =
        |ids: &mut dyn Iterator<Item = ElementId>| ids.map(|id| building.facts(id).id.clone()).collect::<Vec<_>>();
    let joints: Vec<_> = opened
        .iter()
        .map(|(joint, gap)| json!({"between": ids(&mut joint.elements.into_iter()), "gap": metres(*gap)}))
        .collect();
    let json = json!({"move": point(plan.by), "moved": ids(&mut plan.moved()), "fixed": fixed, "new": new, "opened_joints": joints});
    output::result(args.inputs.format, &json, || {
        let (moved, opened) = (counted(plan.edits.len(), "element"), counted(opened.len(), "joint"));
        format!(
            "{}\nMoved {moved}: {fixed} fixed, {new} new, {opened} opened. Saved {}.\n",
            super::review::changes_table(&workspace),
            args.output.display()
        )
    })
}

pub fn suggest(args: &SuggestArgs, loader: &Loader) -> Result<()> {
    let workspace = super::open(args.rules.apply(Draft::of_files(&args.inputs.files)?)?, loader, false)?;
    let (id, layout, building) =
        (super::element(&workspace, &args.mover.element)?, workspace.layout(), workspace.scene.building());
    let is_approved = |other: ElementId| {
        workspace
            .ledger
            .index_of(pair(id, other))
            .is_some_and(|index| workspace.ledger.records[index].status == Status::Approved)
    };
    let targets: Vec<ElementId> = layout.clashing_with(id).into_iter().filter(|&other| !is_approved(other)).collect();
    loader.progress.set("Searching", 0.0);
    let search = || {
        suggest::suggest(
            &mut Trial::new(&layout, id, targets.clone(), args.mover.mode()),
            args.reach,
            loader.progress.flag(),
        )
    };
    let advice = output::with_progress(&loader.progress, search);

    let ids = |ids: &[ElementId]| ids.iter().map(|&id| building.facts(id).id.as_str()).collect::<Vec<_>>();
    let entry = |found: &Suggestion| {
        json!({
            "move": point(found.plan.by), "moved": ids(&found.plan.moved().collect::<Vec<_>>()), "clears": found.clears, "creates": found.creates,
            "partial": found.is_partial(), "blocked_by": ids(&found.blocked_by), "leaves_openings": ids(&found.leaves_openings),
        })
    };
    let row = |found: &Suggestion| {
        let list = |words: &str, ids: &[ElementId]| {
            (!ids.is_empty())
                .then(|| format!("{words} {}", ids.iter().map(|&id| building.label(id)).collect::<Vec<_>>().join(", ")))
        };
        let notes =
            [list("partial; blocked by", &found.blocked_by), list("leaves the opening in", &found.leaves_openings)];
        let (by, clears) = (found.plan.by, format!("{} of {}", found.clears, targets.len()));
        vec![
            UNITS.show_move(by),
            UNITS.show(by.length()),
            clears,
            found.plan.edits.len().to_string(),
            notes.into_iter().flatten().collect::<Vec<_>>().join("; "),
        ]
    };
    let obstacles: Vec<String> =
        advice.obstacles.iter().map(|obstacle| obstacle.describe(|id| building.label(id).into())).collect();
    let json = json!({"clashes": targets.len(), "suggestions": advice.suggestions.iter().map(entry).collect::<Vec<_>>(), "obstacles": obstacles});
    output::result(args.inputs.format, &json, || {
        let preface = match (&targets[..], &obstacles[..]) {
            ([], _) => format!("{} has no open clash under these rules.\n", building.label(id)),
            (_, []) => String::new(),
            (_, obstacles) => {
                format!("No move within {} clears everything: {}.\n", UNITS.show(args.reach), obstacles.join("; "))
            }
        };
        preface + &output::table("Move|>Length|>Clears|>Moves|Notes", advice.suggestions.iter().map(row))
    })
}
