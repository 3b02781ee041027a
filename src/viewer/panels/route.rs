//! The route check: legs to carry the selected element along, and what it would hit.

use crate::geometry::Vec3;
use crate::model::length::{Units, rounded};
use crate::narrow_phase::Kind;
use crate::resolve::route::hits;
use crate::viewer::session::Session;
use crate::viewer::{theme, widgets};
use crate::words::{abridged, counted};
use bevy_egui::egui::{RichText, Ui};

pub fn show(ui: &mut Ui, session: &mut Session, units: Units) {
    let &[id] = &session.selection[..] else {
        return widgets::hint(
            ui,
            "Select one element, such as an air handling unit, to check whether it can be carried along a route.",
        );
    };
    widgets::hint(
        ui,
        &format!("Each leg is a straight move of {} in X, Y and Z, from where it stands.", session.name(id)),
    );
    let mut number = 0;
    session.route.retain_mut(|leg| {
        number += 1;
        let row = ui.horizontal(|ui| {
            for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
                leg[axis] =
                    widgets::offset_field(ui, &format!("Leg {number} {name}"), leg[axis], units).unwrap_or(leg[axis]);
            }
            !ui.button("×").on_hover_text("Remove this leg").clicked()
        });
        row.inner
    });
    if ui.button("Add a leg").on_hover_text("A further straight move").clicked() {
        session.route.push(Vec3::AXES[(session.route.len() + 1) % 2] * 2.0);
    }
    if session.route.is_empty() {
        return;
    }
    let layout = session.layout();
    let found =
        session.derived.route.get((id, session.route.clone(), session.epoch), || hits(&layout, id, &session.route));
    let inside: Vec<String> = session
        .workspace
        .scene
        .clashes()
        .of(id)
        .filter(|(_, clash)| clash.kind() != Kind::Clearance)
        .map(|([a, b], _)| session.name(if a == id { b } else { a }))
        .collect();
    if !inside.is_empty() {
        let names = abridged(&inside, 1);
        widgets::warning(ui, &format!("It starts inside {names}. That is a hit only if it goes deeper."));
    }
    let (verdict, colour) = match (found.len(), layout.building.skipped_count()) {
        (0, 0) if !inside.is_empty() => ("No further hits".into(), theme::CLEARANCE),
        (0, 0) => ("✓ The route is clear".into(), theme::GOOD),
        (0, _) => ("No hits, but some elements are not checked".into(), theme::CLEARANCE),
        (count, _) => (counted(count, "hit"), theme::HARD),
    };
    ui.label(widgets::bold(verdict).color(theme::ink(ui, colour)));
    for (number, hit) in (1..).zip(found.iter().take(200)) {
        let (name, colours, point) =
            (format!("{number}  {}", session.name(hit.element)), theme::palette(ui), hit.impact.point());
        let response = widgets::row(ui, 38.0, &name, false);
        let (top, bottom) = widgets::two_lines(response.rect);
        widgets::left_and_right(ui, top, (name, colours.text), (units.show(hit.impact.distance), colours.text));
        let place = format!("at {} m", point.to_array().map(|part| rounded(part, 2)).join(", "));
        widgets::left_and_right(
            ui,
            bottom,
            (RichText::new(format!("leg {}, {}", hit.leg + 1, hit.impact.region_name())).small(), colours.quiet),
            (RichText::new(place).small(), colours.quiet),
        );
        if response.on_hover_text("Look at this place").clicked() {
            session.camera.target = point;
        }
    }
}
