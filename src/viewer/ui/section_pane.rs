//! The section that stands beside the 3D view. Its runs can be dragged in it.

use super::controls::{Controls, run};
use super::proposal_pane;
use super::section_view::{Inks, SectionView};
use super::view::handles;
use crate::geometry::Vec3;
use crate::viewer::advisor::FixPreview;
use crate::viewer::command::Command;
use crate::viewer::drag::{Drag, DragAction, Grip, Handles, Hold, Reach, of_centreline};
use crate::viewer::edit::{Centreline, Tool, ToolOptions};
use crate::viewer::section::{Facing, SectionAction, Sections};
use crate::viewer::selection::SelectionAction;
use crate::viewer::widgets;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Panel, Response, Ui};

/// With less room than this between the panels, it stands under the view and not beside it.
const WIDE: f32 = 900.0;
const SHARE: f32 = 0.46;
const LEAST_SIZE: f32 = 160.0;
const ZOOM_A_POINT: f64 = 0.997;
/// A thin pipe can be taken hold of from this many points away.
const GRIP: f32 = 10.0;

pub fn dock(world: &mut World, ui: &mut Ui) {
    let shows_proposal = world.contains_resource::<FixPreview>();
    if world.resource::<Sections>().pane.is_none() && !shows_proposal {
        return;
    }
    let room = ui.available_size();
    let (panel, size) =
        if room.x < WIDE { (Panel::bottom("section under"), room.y) } else { (Panel::right("section beside"), room.x) };
    let panel =
        panel.resizable(true).default_size(size * SHARE).size_range(LEAST_SIZE..=(size - LEAST_SIZE).max(LEAST_SIZE));
    panel.show(ui, |ui| {
        if shows_proposal {
            run(world, ui, proposal_pane::show)
        } else {
            run(world, ui, show)
        }
        ui.take_available_space();
    });
}

fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    sections: Res<Sections>,
    inks: Inks,
    tools: Res<ToolOptions>,
    drag: Option<Res<Drag>>,
    centreline: Option<Res<Centreline>>,
) {
    let Some(facing) = sections.pane else { return };
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        for (own, command, name) in
            [(Facing::Across, Command::SectionAcross, "Across"), (Facing::Along, Command::SectionAlong, "Along")]
        {
            if ui.selectable_label(own == facing, name).on_hover_text(command.tip()).clicked() {
                controls.send(SectionAction::Show(Some(own)));
            }
        }
        if widgets::button(ui, true, "Close", "Close the section").clicked() {
            controls.send(SectionAction::Show(None));
        }
        let deed = if tools.tool == Tool::Reroute { "offset" } else { "move" };
        ui.weak(format!("Drag a run to {deed} it. The wheel zooms."));
    });
    let Some(drawing) = sections.drawing(facing) else { return widgets::hint(ui, "Select a run, or choose a clash.") };
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::click_and_drag());
    let section_view = SectionView::new(ui, drawing, rect, drawing.plane.frame.center, sections.height);
    section_view.bands();
    section_view.figures(&inks);
    section_view.scale(&controls);
    section_view.levels(ui, &controls);
    section_view.layers(ui, &controls);
    section_view.gaps(ui, &controls);
    section_view.small_pipes(ui, &controls, &inks);
    if let Some(body) = section_view.body() {
        widgets::named(ui, body, "run in the section", "The run in the section");
    }
    let scrolled = ui.input(|input| input.smooth_scroll_delta.y);
    if response.hovered() && scrolled != 0.0 && drag.is_none() {
        controls.send(SectionAction::Zoom(ZOOM_A_POINT.powf(f64::from(scrolled))));
    }
    let centreline = if facing == Facing::Along { centreline.as_deref() } else { None };
    if !edit_centreline(ui, &controls, &section_view, &response, centreline, drag.as_deref()) {
        steer(ui, &controls, &section_view, &response, tools.tool, drag.as_deref());
    }
}

/// Shows the Reroute tool's centreline with its handles, and takes a new route. Returns whether the pointer is on those.
fn edit_centreline(
    ui: &Ui,
    controls: &Controls,
    section_view: &SectionView,
    response: &Response,
    centreline: Option<&Centreline>,
    drag: Option<&Drag>,
) -> bool {
    let lens = &section_view.pen.lens;
    handles::centreline(&section_view.pen, centreline, drag);
    let is_pressed = response.hovered() && ui.input(|input| input.pointer.primary_pressed());
    match (drag, centreline) {
        (Some(drag), Some(_)) if drag.drawing.is_some() => {
            if response.hovered() != drag.is_read_in_pane() {
                controls.send(DragAction::ReadThrough(response.hovered().then(|| Box::new(*lens))));
            }
            if let Some(pointer) = response.hover_pos()
                && is_pressed
            {
                controls.send(DragAction::PointTo(pointer));
                controls.send(DragAction::Click);
            }
            true
        }
        (Some(drag), _) if drag.is_read_in_pane() => {
            if !ui.input(|input| input.pointer.primary_down()) {
                controls.send(DragAction::End);
            }
            true
        }
        (None, Some(centreline)) => {
            let marks = Handles(of_centreline(centreline, None, lens));
            let hovered = response.hover_pos().and_then(|pointer| Some((marks.at(lens, pointer)?, pointer)));
            for mark in &marks.0 {
                handles::draw(&section_view.pen, mark, hovered.is_some_and(|(own, _)| own.label == mark.label));
                let place = egui::Rect::from_center_size(lens.project(mark.spot()), egui::Vec2::splat(GRIP));
                widgets::named(ui, place, ("in the section", &mark.label), &format!("In the section: {}", mark.label));
            }
            if let Some((mark, origin)) = hovered
                && is_pressed
                && let Hold::Selection { grip, anchor } = mark.hold
            {
                controls.send(DragAction::Press { grip: Some(grip), anchor, origin });
                controls.send(DragAction::ReadThrough(Some(Box::new(*lens))));
            }
            hovered.is_some()
        }
        _ => false,
    }
}

fn steer(
    ui: &Ui,
    controls: &Controls,
    section_view: &SectionView,
    response: &Response,
    tool: Tool,
    drag: Option<&Drag>,
) {
    let [right, up] = section_view.drawing.axes();
    let is_on_run = |place: egui::Pos2| {
        section_view.own_bounds().any(|own| own.expand(GRIP).contains(place))
            || section_view.run_at(place, GRIP).is_some()
    };
    if response.hover_pos().is_some_and(is_on_run) {
        ui.ctx().set_cursor_icon(egui::CursorIcon::Grab);
    }
    if let Some(id) = response.hover_pos().and_then(|place| section_view.run_at(place, GRIP))
        && drag.is_none()
        && controls.layout.building.origin(id) != section_view.drawing.origin
        && ui.input(|input| input.pointer.primary_pressed())
    {
        controls.send(SelectionAction::Select(vec![id]));
    }
    let start = ui.input(|input| input.pointer.press_origin());
    let is_new =
        drag.is_none() && response.drag_started_by(egui::PointerButton::Primary) && start.is_some_and(is_on_run);
    let ways = section_view.drawing.free_ways();
    if is_new {
        let moving = if let [way] = ways[..] { Grip::Axis(way) } else { Grip::Plane([right, up]) };
        controls.send(DragAction::Steer(if tool == Tool::Reroute { Grip::Pull(ways[0]) } else { moving }));
    }
    let is_held = is_new || drag.is_some_and(|drag| drag.is_steered && drag.grip != Grip::Map);
    if let Some((start, now)) = start.zip(response.interact_pointer_pos())
        && is_held
    {
        let snap = controls.settings.snap;
        let snapped = |length: f64| if snap > 0.0 { (length / snap).round() * snap } else { length };
        let parts = ways.iter().map(|&way| way * snapped(section_view.offset(now - start).dot(way)));
        // Elbows take a run one way at a time.
        let by = match tool {
            Tool::Reroute => parts.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default(),
            _ => parts.sum::<Vec3>(),
        };
        if drag.is_none_or(|drag| drag.wanted != Some(Reach::Offset(by))) {
            controls.send(DragAction::Offset(by));
        }
    }
    if is_held && !ui.input(|input| input.pointer.primary_down()) {
        controls.send(DragAction::End);
    }
}
