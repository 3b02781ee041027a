//! `plenum move` and `delete`, which make a proposal and save it.

use super::args::{Inputs, Mover};
use super::effect::{Effect, Standing};
use super::export::changes_table;
use super::loading::{element, open, save};
use super::output::{self, metres, point};
use super::values::offset;
use crate::error::{Error, Result};
use crate::formats::files::refuse_model;
use crate::formats::ifc::Loader;
use crate::geometry::Vec3;
use crate::model::length::Units;
use crate::model::{Building, ElementId, Operation};
use crate::resolve::{LooseEnds, Plan, opened_joints, removal};
use crate::words::counted;
use crate::workspace::{Draft, Workspace};
use clap::Args;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct MoveArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub mover: Mover,
    /// The move; bare numbers are metres
    #[arg(long, value_name = "X,Y,Z", value_parser = offset, allow_hyphen_values = true)]
    pub by: Vec3,
    /// The project to save
    #[arg(short, long, value_name = "PROJECT")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct DeleteArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The element to remove, with its insulation; repeat it for several
    #[arg(long, value_name = "ID", required = true)]
    pub element: Vec<String>,
    /// The project to save
    #[arg(short, long, value_name = "PROJECT")]
    pub output: PathBuf,
}

fn propose_and_save(workspace: &mut Workspace, operations: &[Operation], path: &Path) -> Result<Effect> {
    let before = Standing::of(workspace);
    workspace.editor().propose("Propose", operations);
    workspace.settle();
    save(workspace, path)?;
    Ok(before.effect_on(workspace))
}

fn ids(building: &Building, elements: impl IntoIterator<Item = ElementId>) -> Vec<&str> {
    elements.into_iter().map(|id| building.facts(id).id.as_str()).collect()
}

pub fn shift(args: &MoveArgs, loader: &Loader) -> Result<()> {
    refuse_model(&args.output)?;
    let mut workspace = open(Draft::of_files(&args.inputs.files)?, loader)?;
    let id = element(&workspace, &args.mover.element)?;
    let plan = Plan::furthest(workspace.layout(), &[id], args.by, args.mover.mode());
    if let Some(limit) = plan.limit {
        let name = workspace.building().label(id);
        let possible = Units::Millimetres.show(plan.by.length());
        let cause = limit.describe(workspace.building().label(limit.element));
        let message = format!("the move of {name} stops after {possible}, because {cause}; nothing was saved");
        return Err(Error::Request(message));
    }
    let loose = LooseEnds::of(workspace.layout(), &plan);
    let effect = propose_and_save(&mut workspace, &plan.operations(), &args.output)?;
    let Effect { fixed, new, .. } = effect;

    let building = workspace.building();
    let opened = opened_joints(workspace.layout(), plan.moved());
    let joints =
        opened.iter().map(|(joint, gap)| json!({"between": ids(building, joint.elements), "gap": metres(*gap)}));
    let json = json!({
        "move": point(plan.by),
        "moved": ids(building, plan.moved()),
        "fixed": fixed,
        "new": new,
        "opened_joints": joints.collect::<Vec<_>>(),
    "open_ends": loose.moved.len(),
        "reopened": effect.reopened,
    "left_behind": ids(building, loose.left_behind.iter().copied()),
    });
    output::result(args.inputs.format, &json, || {
        let table = changes_table(workspace.work());
        let moved = counted(plan.edits.len(), "element");
        let opened = counted(opened.len(), "joint");
        let remark =
            loose.words(building).map(|words| format!(" It {words}.")).unwrap_or_default() + &effect.reopened_words();
        format!(
            "{table}\nMoved {moved}: {fixed} fixed, {new} new, {opened} opened.{remark} Saved {}.\n",
            args.output.display()
        )
    })
}

pub fn delete(args: &DeleteArgs, loader: &Loader) -> Result<()> {
    refuse_model(&args.output)?;
    let mut workspace = open(Draft::of_files(&args.inputs.files)?, loader)?;
    let mut selection = args.element.iter().map(|name| element(&workspace, name)).collect::<Result<Vec<_>>>()?;
    selection.sort_unstable();
    selection.dedup();
    let operations = removal(workspace.layout(), &selection).map_err(|limit| {
        Error::Request(format!("{}; nothing was saved", limit.describe(workspace.building().label(limit.element))))
    })?;
    let Effect { fixed, new, .. } = propose_and_save(&mut workspace, &operations, &args.output)?;

    let removed = ids(workspace.building(), operations.iter().flat_map(Operation::elements));
    output::result(args.inputs.format, &json!({"removed": removed, "fixed": fixed, "new": new}), || {
        let table = changes_table(workspace.work());
        let removed = counted(removed.len(), "element");
        format!("{table}\nProposed removing {removed}: {fixed} fixed, {new} new. Saved {}.\n", args.output.display())
    })
}
