//! `plenum sweep` and `suggest`, which try moves and save nothing.

use super::Outcome;
use super::args::{SuggestArgs, SweepArgs};
use super::output::{self, ElementRef, metres, point, point_text};
use crate::error::Result;
use crate::formats::ifc::Loader;
use crate::model::length::Units;
use crate::model::{ElementId, pair};
use crate::resolve::Trial;
use crate::resolve::route::{self, Hit};
use crate::resolve::suggest::{self, Suggestion};
use crate::review::Status;
use crate::workspace::Draft;
use serde_json::json;

const UNITS: Units = Units::Millimetres;

pub fn sweep(args: &SweepArgs, loader: &Loader) -> Result<Outcome> {
    let workspace = super::open(Draft::of_files(&args.inputs.files)?, loader, false)?;
    let layout = workspace.layout();
    let building = &layout.building;
    let id = super::element(&workspace, &args.element)?;
    let hits = route::hits(layout, id, &args.by);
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
        &json!({"hits": hits.iter().map(entry).collect::<Vec<_>>(), "warnings": workspace.work().warnings()}),
        table,
    )?;
    Ok(if hits.is_empty() { Outcome::Clean } else { Outcome::Findings })
}

pub fn suggest(args: &SuggestArgs, loader: &Loader) -> Result<()> {
    let workspace = super::open(args.rules.apply(Draft::of_files(&args.inputs.files)?)?, loader, false)?;
    let layout = workspace.layout();
    let building = &layout.building;
    let id = super::element(&workspace, &args.mover.element)?;
    let is_approved = |other: ElementId| {
        workspace
            .ledger()
            .index_of(pair(id, other))
            .is_some_and(|index| workspace.ledger().records[index].status == Status::Approved)
    };
    let targets: Vec<ElementId> = layout.clashing_with(id).into_iter().filter(|&other| !is_approved(other)).collect();
    loader.progress.set("Searching", 0.0);
    let search = || {
        suggest::suggest(
            &mut Trial::new(layout, id, targets.clone(), args.mover.mode()),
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
