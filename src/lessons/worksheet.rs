//! A sheet of exercises as one HTML page to print. Its key starts on a new sheet of paper.

use super::exercises::{ExerciseSheet, Figure};
use crate::geometry::{Aabb, Obb, Vec2, Vec3};
use minijinja::{Environment, Value};
use serde_json::json;

const SKETCH_SIZE: Vec2 = Vec2::new(230.0, 150.0);
const SKETCH_MARGIN: f64 = 16.0;
const COMPASS_LENGTH: f64 = 14.0;
/// Right and up on the paper, for a sketch that is no plan.
const FROM_A_CORNER: [Vec3; 2] = [Vec3::new(0.87, 0.5, 0.0), Vec3::new(-0.19, 0.33, 0.92)];

pub fn write(sheet: &ExerciseSheet, has_key: bool) -> Vec<u8> {
    let entry = |number: u32| {
        let exercise = sheet.exercise(number);
        json!({
            "number": number,
            "title": sheet.topic_of(number).title(),
            "givens": exercise.givens,
            "task": exercise.task(),
            "unit": exercise.answer.unit(),
            "sketch": sketch(&exercise.figure),
            "key": exercise.answer.key(),
            "working": Vec::from_iter(exercise.working.iter().map(|line| &line.full)),
        })
    };
    let context = json!({
        "seed": sheet.seed,
        "topic": sheet.topic.map(|topic| topic.title()),
        "command": sheet.command(),
        "size": SKETCH_SIZE.to_array(),
        "has_key": has_key,
        "exercises": Vec::from_iter((1..=sheet.count).map(entry)),
    });
    let template = include_str!("../../assets/worksheet.html");
    let page =
        Environment::new().render_named_str("worksheet.html", template, Value::from(minijinja::value::Serde(context)));
    page.expect("the template is valid").into_bytes()
}

fn sketch(figure: &Figure) -> serde_json::Value {
    let [right, up] = if figure.is_plan { [Vec3::X, Vec3::Y] } else { FROM_A_CORNER };
    let flat = |point: Vec3| Vec2::new(point.dot(right), -point.dot(up));
    let bounds = Aabb::of(figure.points().into_iter().map(|point| flat(point).extend(0.0)));
    let scale = ((SKETCH_SIZE - 2.0 * SKETCH_MARGIN) / bounds.size().truncate()).min_element();
    let on_paper = |point: Vec3| SKETCH_SIZE / 2.0 + (flat(point) - bounds.center().truncate()) * scale;
    let stroke = |[from, to]: [Vec2; 2]| format!("M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y);
    let shape = |ink: &str, name: &str, at: Vec2, path: String| json!({"ink": ink, "name": name, "x": at.x.round(), "y": at.y.round(), "path": path});

    let mut shapes = Vec::new();
    for (name, obb) in &figure.boxes {
        let corners = obb.corners().map(on_paper);
        let path = Obb::EDGES.iter().map(|edge| stroke(edge.map(|corner| corners[corner]))).collect();
        shapes.push(shape(if shapes.len() % 2 == 0 { "one" } else { "other" }, name, on_paper(obb.center), path));
    }
    for (name, ends) in &figure.lines {
        let [from, to] = ends.map(on_paper);
        shapes.push(shape("line", name, from + (from - to).normalize_or_zero() * 8.0, stroke([from, to])));
    }
    let origin = Vec2::new(4.0, SKETCH_SIZE.y + 2.0 * COMPASS_LENGTH - 6.0);
    for (name, axis) in ["X", "Y", "Z"].into_iter().zip(Vec3::AXES).take(if figure.is_plan { 2 } else { 3 }) {
        let way = flat(axis) * COMPASS_LENGTH;
        let path = stroke([origin, origin + way]);
        shapes.push(shape("compass", name, origin + way + way.normalize() * 6.0, path));
    }
    shapes.into()
}
