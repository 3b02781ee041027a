//! `plenum explain`.

use super::args::{Inputs, RuleArgs};
use super::loading::element;
use super::loading::load;
use super::output::{self, metres, point};
use crate::error::{Error, Result};
use crate::formats::ElementRef;
use crate::formats::ifc::Loader;
use crate::geometry::sat::Axis;
use crate::model::length::{Units, rounded};
use crate::workspace::Draft;
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct ExplainArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The two elements, A and B
    #[arg(long, num_args = 2, value_name = "ID", required = true, action = clap::ArgAction::Set)]
    pub pair: Vec<String>,
    #[command(flatten)]
    pub rules: RuleArgs,
}

#[derive(Serialize)]
struct ExplainJson<'a> {
    verdict: &'static str,
    separating_axis: Option<&'a str>,
    deciding_axis: &'a str,
    depth: Option<f64>,
    distance: Option<f64>,
    reason: &'a str,
    a: ElementRef<'a>,
    b: ElementRef<'a>,
    axes: Vec<AxisJson<'a>>,
}

#[derive(Serialize)]
struct AxisJson<'a> {
    name: &'a str,
    direction: Option<[f64; 3]>,
    a: Option<[f64; 2]>,
    b: Option<[f64; 2]>,
    overlap: Option<f64>,
    push: Option<f64>,
    skipped: bool,
}

fn axis_json(axis: &Axis) -> AxisJson<'_> {
    let shadows = axis.shadows;
    AxisJson {
        name: &axis.name,
        direction: shadows.map(|shadows| point(shadows.direction)),
        a: shadows.map(|shadows| shadows.a.map(metres)),
        b: shadows.map(|shadows| shadows.b.map(metres)),
        overlap: shadows.map(|shadows| metres(shadows.overlap())),
        push: shadows.map(|shadows| metres(shadows.push())),
        skipped: shadows.is_none(),
    }
}

pub fn run(args: &ExplainArgs, loader: &Loader) -> Result<()> {
    let workspace = load(args.rules.apply(Draft::of_files(&args.inputs.files)?)?, loader)?;
    let (a, b) = (element(&workspace, &args.pair[0])?, element(&workspace, &args.pair[1])?);
    if a == b {
        return Err(Error::Request("--pair needs two different elements".into()));
    }
    let layout = workspace.layout();
    let building = &layout.building;
    let explanation = layout.checker.explain(building, [a, b], [layout.solid(a), layout.solid(b)]);
    let axes = &explanation.table.axes;
    let deciding = explanation.table.deciding().0;
    let reason = explanation.sentence(|length| Units::Metres.show(length));
    let json = ExplainJson {
        verdict: explanation.verdict(),
        separating_axis: explanation.table.first_gap().map(|row| axes[row].name.as_str()),
        deciding_axis: &axes[deciding].name,
        depth: explanation.measure.depth().map(metres),
        distance: explanation.measure.distance.map(metres),
        reason: &reason,
        a: ElementRef::new(building, a),
        b: ElementRef::new(building, b),
        axes: axes.iter().map(axis_json).collect(),
    };
    let row = |(index, axis): (usize, &Axis)| {
        let Some(shadows) = axis.shadows else {
            return [&axis.name, "", "", "", "", "", "skipped: parallel edges"].map(String::from).to_vec();
        };
        let span = |ends: [f64; 2]| format!("{} to {}", rounded(ends[0], 3), rounded(ends[1], 3));
        let mark =
            [if shadows.has_gap() { "gap" } else { "" }, if index == deciding { "<- decides" } else { "" }].join(" ");
        let [overlap, push] = [shadows.overlap(), shadows.push()].map(|length| format!("{:.4}", metres(length)));
        vec![
            axis.name.clone(),
            output::point_text(shadows.direction),
            span(shadows.a),
            span(shadows.b),
            overlap,
            push,
            mark.trim().into(),
        ]
    };
    output::result(args.inputs.format, &json, || {
        let table = output::table("Axis|Direction|A (m)|B (m)|>Overlap|>Push|", axes.iter().enumerate().map(row));
        format!(
            "{}\n{table}\n{reason}\n",
            output::table(
                &format!("A|{}", building.label(a).replace('|', " ")),
                [vec!["B".into(), building.label(b).into()]]
            )
        )
    })
}
