//! The route check: legs to carry the selected element along, and what it would hit.

use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::model::length::rounded;
use crate::narrow_phase::Kind;
use crate::resolve::route::Hit;
use crate::scene::Clashes;
use crate::viewer::camera::CameraAction;
use crate::viewer::inspect::{Route, RouteAction};
use crate::viewer::list::{Row, quiet};
use crate::viewer::selection::Selection;
use crate::viewer::ui::controls::Controls;
use crate::viewer::{theme, widgets};
use crate::words::{abridged, counted};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

/// Every row is laid out in every frame, so there is a limit.
const MOST_LISTED: usize = 200;

const EMPTY: &str =
    "Select one element, such as an air handling unit, to check whether it can be carried along a route.";

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    selection: Res<Selection>,
    route: Res<Route>,
    clashes: Res<Clashes>,
) {
    let close =
        |ui: &mut Ui| widgets::button(ui, true, "Close", "Forget the route, and show the element again").clicked();
    if let (_, true) = egui::Sides::new().show(ui, |ui| ui.label(widgets::bold("Check a route")), close) {
        controls.send(RouteAction::Set(Vec::new()));
    }
    let Some(id) = selection.single() else { return widgets::hint(ui, EMPTY) };
    widgets::hint(
        ui,
        &format!("Each leg is a straight move of {} in X, Y and Z, from where it stands.", controls.name(id)),
    );
    let legs = edit_legs(ui, &controls, &route.legs);
    if legs != route.legs {
        controls.send(RouteAction::Set(legs));
    }
    if ui.button("Add a leg").on_hover_text("A further straight move").clicked() {
        controls.send(RouteAction::AddLeg);
    }
    verdict(ui, &controls, &clashes, id, route.hits.len());
    for (number, hit) in (1..).zip(route.hits.iter().take(MOST_LISTED)) {
        row(ui, &controls, number, hit);
    }
}

fn edit_legs(ui: &mut Ui, controls: &Controls, before: &[Vec3]) -> Vec<Vec3> {
    let mut legs = Vec::new();
    for (number, mut leg) in (1..).zip(before.iter().copied()) {
        ui.horizontal(|ui| {
            for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
                let typed = widgets::offset_field(ui, &format!("Leg {number} {name}"), leg[axis], controls.units());
                leg[axis] = typed.unwrap_or(leg[axis]);
            }
            if !ui.button("×").on_hover_text("Remove this leg").clicked() {
                legs.push(leg);
            }
        });
    }
    legs
}

fn verdict(ui: &mut Ui, controls: &Controls, clashes: &Clashes, id: ElementId, hits: usize) {
    let overlaps = clashes.of(id).filter(|(_, clash)| clash.kind() != Kind::Clearance);
    let inside: Vec<String> = overlaps.map(|([a, b], _)| controls.name(if a == id { b } else { a })).collect();
    if !inside.is_empty() {
        widgets::warning(
            ui,
            &format!("It starts inside {}. That is a hit only if it goes deeper.", abridged(&inside, 1)),
        );
    }
    let (verdict, colour) = match (hits, controls.layout.building.skipped_count()) {
        (0, 0) if !inside.is_empty() => ("No further hits".into(), theme::CLEARANCE),
        (0, 0) => ("✓ The route is clear".into(), theme::GOOD),
        (0, _) => ("No hits, but some elements are not checked".into(), theme::CLEARANCE),
        (count, _) => (counted(count, "hit"), theme::HARD),
    };
    widgets::signal(ui, widgets::bold(verdict), colour);
}

fn row(ui: &mut Ui, controls: &Controls, number: u32, hit: &Hit) {
    let name = format!("{number}  {}", controls.name(hit.element));
    let point = hit.impact.point();
    let place = format!("at {} m", point.to_array().map(|part| rounded(part, 2)).join(", "));
    let row = Row::default()
        .line_with(&name, [RichText::new(controls.length(hit.impact.distance))])
        .line(quiet(ui, format!("leg {}, {}, {place}", hit.leg + 1, hit.impact.region_name())))
        .show(ui, &name, false);
    if row.response.on_hover_text("Look at this place").clicked() {
        controls.send(CameraAction::LookAt(point));
    }
}
