//! The change list as one self-contained HTML page, with the PDF's drawings. It has no script, and the template escapes
//! all text.

use super::svg;
use crate::drawing::{LEGEND, StepViews, overview, storey_plans};
use crate::review::instructions::{Handover, Instruction, Step};
use crate::review::listing::issue_fields::today;
use minijinja::{Environment, Value};
use rayon::prelude::*;
use serde_json::json;

fn step(handover: &Handover, step: &Step) -> serde_json::Value {
    let StepViews { plan, side } = StepViews::of(&handover.layout, step, handover.units);
    json!({
        "letter": step.letter,
        "subject": step.subject,
        "sentences": step.sentences,
        "views": [svg::figures(&plan), svg::figures(&side)],
    })
}

fn fix(handover: &Handover, fix: &Instruction) -> serde_json::Value {
    json!({
        "number": fix.fix,
        "title": fix.title(),
        "purpose": fix.purpose(),
        "is_done": fix.is_done,
        "overview": overview(&handover.layout, fix, handover.units).as_ref().map(svg::figures),
        "steps": Vec::from_iter(fix.steps.iter().map(|own| step(handover, own))),
    })
}

pub fn write(handover: &Handover) -> Vec<u8> {
    let Handover { layout, list, name, .. } = handover;
    let plans = storey_plans(handover, |fix| fix.fix.unwrap_or_default().to_string());
    let plans = plans.iter().map(|plan| json!({"title": plan.title, "figures": svg::figures(&plan.drawing)}));
    let groups = list.groups.iter().map(|group| {
        let fixes: Vec<serde_json::Value> = group.fixes.par_iter().map(|own| fix(handover, own)).collect();
        json!({"heading": group.heading(), "fixes": fixes})
    });
    let context = json!({
        "name": name,
        "date": today(),
        "files": Vec::from_iter(layout.building.files.iter().map(|file| file.name())).join(", "),
        "styles": svg::styles(),
        "legend": LEGEND.map(|(ink, meaning)| [ink.into(), meaning]),
        "plans": Vec::from_iter(plans),
        "groups": Vec::from_iter(groups),
        "fittings": Vec::from_iter(&list.fittings),
        "left": list.left,
    });
    let template = include_str!("../../assets/changes.html");
    let page =
        Environment::new().render_named_str("changes.html", template, Value::from(minijinja::value::Serde(context)));
    page.expect("the template is valid").into_bytes()
}
