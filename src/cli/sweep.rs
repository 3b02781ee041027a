//! `plenum sweep`, which says what an element would hit on its way.

use super::args::Inputs;
use super::loading::element;
use super::loading::load;
use super::outcome::Outcome;
use super::output::{self, metres, point, point_text};
use super::values::offset;
use crate::error::Result;
use crate::formats::ElementRef;
use crate::formats::ifc::Loader;
use crate::geometry::Vec3;
use crate::model::length::Units;
use crate::resolve::route::{self, Hit};
use crate::workspace::Draft;
use clap::Args;
use serde_json::json;

const UNITS: Units = Units::Millimetres;

#[derive(Args)]
pub struct SweepArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The element to carry
    #[arg(long, value_name = "ID")]
    pub element: String,
    /// One leg of the route; bare numbers are metres. Repeat it for more legs
    #[arg(long, value_name = "X,Y,Z", value_parser = offset, allow_hyphen_values = true, required = true)]
    pub by: Vec<Vec3>,
}

pub fn run(args: &SweepArgs, loader: &Loader) -> Result<Outcome> {
    let workspace = load(Draft::of_files(&args.inputs.files)?, loader)?;
    let layout = workspace.layout();
    let building = &layout.building;
    let id = element(&workspace, &args.element)?;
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
        let name = building.label(*element).into();
        let id = building.facts(*element).id.clone();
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
