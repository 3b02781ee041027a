//! `plenum level`.

use super::args::Inputs;
use super::effect::Standing;
use super::export::changes_table;
use super::loading::{element, open, save};
use super::output;
use super::values::signed_length;
use crate::error::{Error, Result};
use crate::formats::ElementRef;
use crate::formats::files::refuse_model;
use crate::formats::ifc::Loader;
use crate::model::PartKind;
use crate::resolve::editing::{Face, Height, Levelled, Scope, level};
use crate::resolve::{LooseEnds, MayMove};
use crate::words::counted;
use crate::workspace::Draft;
use clap::Args;
use serde_json::json;
use std::path::PathBuf;

#[derive(Args)]
#[command(group = clap::ArgGroup::new("height").args(["underside", "centre", "top"]).required(true))]
pub struct LevelArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    /// An element of the run; repeat it for several runs
    #[arg(long, value_name = "ID", required = true)]
    pub element: Vec<String>,
    /// The height of the underside above the storey
    #[arg(long, value_name = "LEN", value_parser = signed_length, allow_hyphen_values = true)]
    pub underside: Option<f64>,
    /// Or that of the centre line
    #[arg(long, value_name = "LEN", value_parser = signed_length, allow_hyphen_values = true, alias = "center")]
    pub centre: Option<f64>,
    /// Or that of the top
    #[arg(long, value_name = "LEN", value_parser = signed_length, allow_hyphen_values = true)]
    pub top: Option<f64>,
    /// Let in-line equipment go with its run
    #[arg(long)]
    pub with_equipment: bool,
    /// The project to save
    #[arg(short, long, value_name = "PROJECT")]
    pub output: PathBuf,
}

pub fn run(args: &LevelArgs, loader: &Loader) -> Result<()> {
    refuse_model(&args.output)?;
    let mut workspace = open(Draft::of_files(&args.inputs.files)?, loader)?;
    let elements = args.element.iter().map(|name| element(&workspace, name)).collect::<Result<Vec<_>>>()?;
    let layout = workspace.layout();
    let building = &layout.building;
    if let Some(&id) = elements.iter().find(|&&id| !building.element(building.host_or_self(id)).role.is_part()) {
        return Err(Error::Request(format!(
            "{} is no part of a duct, pipe or tray; nothing was saved",
            building.label(id)
        )));
    }
    let given = [(Face::Underside, args.underside), (Face::Centre, args.centre), (Face::Top, args.top)];
    let (face, height) = given.into_iter().find_map(|(face, height)| Some((face, height?))).unwrap_or_default();
    // Nobody is looking, so an open end stays where it is.
    let may_move = MayMove { open_ends: false, ..MayMove::of(layout, args.with_equipment) };
    let Levelled { plan, left } =
        level(layout, Scope::Runs(&elements), face, Height::AboveFloor(height), None, may_move);
    if let Some(limit) = plan.limit {
        return Err(Error::Request(format!("{}; nothing was saved", limit.describe(building.label(limit.element)))));
    }
    match building.floor(elements[0]) {
        None => output::note("warning: its storey has no known floor, so the height is taken as world Z"),
        Some(floor) if floor.is_guessed => {
            output::note("warning: its storey has no elevation, so its floor is guessed")
        }
        Some(_) => {}
    }

    let loose = LooseEnds::of(layout, &plan);
    let fittings = plan.refit.bare_parts().filter(|part| part.kind != PartKind::Straight).count();
    let before = Standing::of(&workspace);
    workspace.editor().propose_plan("Level", &plan);
    workspace.settle();
    save(&mut workspace, &args.output)?;
    let effect = before.effect_on(&workspace);
    let building = workspace.building();
    let json = json!({
        "changed": Vec::from_iter(plan.touched().map(|id| building.facts(id).id.as_str())),
        "fittings": fittings,
        "fixed": effect.conflicts_fixed,
        "new": effect.conflicts_made,
        "reopened": effect.reopened,
        "open_ends": loose.moved.len(),
        "not_levelled": Vec::from_iter(left.iter().map(|&id| ElementRef::new(building, id))),
    });
    output::result(args.inputs.format, &json, || {
        let mut text =
            format!("{}\nLevelled with {}: ", changes_table(workspace.work()), counted(fittings, "new fitting"));
        text += &format!(
            "{} fixed, {} new.{}",
            counted(effect.conflicts_fixed, "conflict"),
            effect.conflicts_made,
            effect.reopened_words()
        );
        for &id in &left {
            text += &format!(" {} has no room to follow, and stays at another height.", building.label(id));
        }
        format!("{text} Saved {}.\n", args.output.display())
    })
}
