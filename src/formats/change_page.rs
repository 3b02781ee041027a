//! The change list as one self-contained HTML page. It has no script, and the template escapes all text.

use crate::geometry::Vec2;
use crate::model::length::Units;
use crate::resolve::changes::Change;
use crate::review::instructions::{Instruction, Sketch, Step};
use crate::scene::Layout;
use crate::words::counted;
use minijinja::{Environment, Value};
use serde_json::json;

const SKETCH_SIZE: Vec2 = Vec2::new(480.0, 190.0);

fn sketch(sketch: &Sketch) -> serde_json::Value {
    let drawing = sketch.drawn(SKETCH_SIZE);
    let lines = drawing.lines.iter().map(|(ink, points)| {
        let points: Vec<String> = points.iter().map(|point| format!("{:.1},{:.1}", point.x, point.y)).collect();
        json!({"ink": <&str>::from(ink), "points": points.join(" ")})
    });
    let labels = drawing.labels.iter().map(|(at, text)| json!({"x": at.x.round(), "y": at.y.round(), "text": text}));
    json!({"size": [SKETCH_SIZE.x, drawing.height.ceil()], "lines": Vec::from_iter(lines), "labels": Vec::from_iter(labels)})
}

pub fn write(layout: &Layout, fixes: &[Instruction], units: Units) -> Vec<u8> {
    let building = &layout.building;
    let step = |step: &Step| json!({"subject": step.subject, "sentences": step.sentences, "sketch": step.sketch.as_ref().map(sketch)});
    let follower = |change: &Change| {
        let facts = building.facts(change.element);
        json!([facts.authoring_id(), facts.label(), change.describe(units), change.lengthening_words(units)])
    };
    let fix = |fix: &Instruction| {
        json!({
            "title": fix.title(),
            "purpose": fix.purpose(),
            "steps": Vec::from_iter(fix.steps.iter().map(step)),
            "following": counted(fix.followers.len(), "element"),
            "followers": Vec::from_iter(fix.followers.iter().map(follower)),
        })
    };
    let context = json!({
        "date": jiff::Timestamp::now().strftime("%F").to_string(),
        "files": Vec::from_iter(building.files.iter().map(|file| file.name())).join(", "),
        "fixes": Vec::from_iter(fixes.iter().map(fix)),
    });
    let template = include_str!("../../assets/changes.html");
    let page =
        Environment::new().render_named_str("changes.html", template, Value::from(minijinja::value::Serde(context)));
    page.expect("the template is valid").into_bytes()
}
