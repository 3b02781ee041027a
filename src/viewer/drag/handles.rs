//! Where the handles are: those that move, turn and resize the selection, and those of the section box.
//! `input` presses them and `ui/view` draws them.

use super::handle::{Form, Handle, Handles, Hold, MOST_FACING_ARROW};
use super::run_handles::of_centreline;
use super::state::{Drag, Grip, LEAST_FACING};
use crate::geometry::{Obb, Vec3};
use crate::model::{ElementId, Role};
use crate::viewer::camera::{Lens, View};
use crate::viewer::edit::{ActiveSegment, Centreline, Tool, ToolOptions};
use crate::viewer::meeting_mode::MeetingMode;
use crate::viewer::selection::SelectionContext;
use crate::viewer::theme;
use crate::workspace::FirstCheck;
use bevy::ecs::prelude::*;

/// A ring is too near to edge on to be turned when its axis has less than this along the line of sight.
const LEAST_FACING_RING: f64 = 0.12;
const RING_POINTS: u32 = 48;
/// A tile spans these shares of the arrows beside it.
const TILE: [f64; 2] = [0.3, 0.52];
/// The handles stand this many of their lengths to one side of a clash in view, so as not to cover it.
const ASIDE: f64 = 2.1;
const LEAST_ASIDE: f64 = 1.5;
/// The section box's knob is this share of the way out to its side, since a box often fills the view.
const KNOB_OUT: f64 = 0.55;
/// The middle of a larger selection is taken from this many of its elements.
const MOST_CENTRED: usize = 1000;

pub(super) fn place(
    context: SelectionContext,
    view: Res<View>,
    tools: Res<ToolOptions>,
    drag: Option<Res<Drag>>,
    (active_segment, centreline): (Option<Res<ActiveSegment>>, Option<Res<Centreline>>),
    (mode, first_check): (Res<MeetingMode>, Option<Res<FirstCheck>>),
    mut handles: ResMut<Handles>,
) {
    if mode.0 || tools.tool.shape().is_some() {
        return handles.0.clear();
    }
    let lens = view.lens();
    let mut all: Vec<Handle> = context.cutaway.section_box().into_iter().flat_map(of_section).collect();
    if first_check.is_none() && !context.selection.elements.is_empty() && !context.selection.is_locked(&context.layout)
    {
        let is_in_use = |handle: &Handle| match (&drag, handle.hold) {
            (Some(drag), Hold::Selection { grip, .. }) => grip == drag.grip,
            _ => true,
        };
        all.extend(of_selection(&context, &lens, &tools).into_iter().filter(is_in_use));
        let active_segment = drag.as_ref().map_or(active_segment.as_deref().copied(), |drag| drag.active_segment);
        let moved = drag.as_ref().map_or(Vec3::ZERO, |drag| drag.plan.by);
        let for_runs = match active_segment {
            Some(active_segment) => of_active_segment(&active_segment, moved, &lens, tools.tool),
            None => of_flexible(&context, &lens, tools.tool),
        };
        all.extend(for_runs.into_iter().filter(is_in_use));
        if let Some(centreline) = centreline
            && drag.is_none()
        {
            let mut marks = of_centreline(&centreline, active_segment.as_ref(), &lens);
            marks.retain(|mark| all.iter().all(|other| other.is_clear_of(&lens, mark)));
            all.extend(marks);
        }
    }
    all.retain(|handle| lens.behind(handle.spot()) < 0.0);
    handles.0 = all;
}

/// The axis, the side and the middle of each face of a box.
fn faces(obb: Obb) -> impl Iterator<Item = (usize, f64, Vec3)> {
    (0..3)
        .flat_map(move |axis| [-1.0, 1.0].map(|side| (axis, side, obb.center + obb.axis(axis) * obb.half[axis] * side)))
}

fn of_section(section: Obb) -> impl Iterator<Item = Handle> {
    let squares = faces(section).map(move |(axis, side, point)| {
        let is_upper = side > 0.0;
        let words = if is_upper { "Section +" } else { "Section −" };
        Handle::new(Form::Square(point), Hold::Section { is_upper, point, along: section.axis(axis) }, words, axis)
    });
    let knob = Form::Knob(section.world_point(Vec3::X * section.half.x * KNOB_OUT));
    let pivot = section.center;
    squares.chain([Handle::new(knob, Hold::SectionTurn { pivot }, "Turn the section box about ", 2)])
}

/// Where the handles stand: the point of the selection nearest to the middle of the view, so that
/// those of a long duct stay in sight.
fn origin(context: &SelectionContext, lens: &Lens, tool: Tool) -> Vec3 {
    let (Some(id), Tool::Move) = (context.selection.single(), tool) else {
        return context.layout.bounds_of(context.selection.elements.iter().take(MOST_CENTRED).copied()).center();
    };
    let obb = context.layout.solid(id).obb;
    let target = lens.camera.target;
    let axis = obb.half.max_position();
    let on_axis = |along: f64| obb.center + obb.axis(axis) * along.clamp(-obb.half[axis], obb.half[axis]);
    let nearest = on_axis(obb.local_point(target)[axis]);
    if context.selection.clashes.is_empty() {
        return nearest;
    }
    // They go along the element as far as it lets them, and the rest of the way to the left of it.
    let right = lens.axes[0];
    let aside = lens.scale_at(target) * theme::HANDLE * ASIDE;
    let slid = on_axis(obb.local_point(target)[axis] + slide_aside(lens, obb.axis(axis), target));
    let apart = f64::from(lens.project(slid).distance(lens.project(target)));
    if apart > theme::HANDLE * LEAST_ASIDE {
        return slid;
    }
    let short = lens.project(slid).x - lens.project(target - right * aside).x;
    slid - right * f64::from(short) * lens.scale_at(slid)
}

/// How far along `axis` from a clash at `point` handles must stand to keep clear of it, to the left or below.
fn slide_aside(lens: &Lens, axis: Vec3, point: Vec3) -> f64 {
    let [right, up, forward] = lens.axes;
    let seen = axis.reject_from_normalized(forward);
    -seen.dot(right + up * 0.5).signum() * lens.scale_at(point) * theme::HANDLE * ASIDE
        / seen.length().max(LEAST_FACING)
}

fn of_selection(context: &SelectionContext, lens: &Lens, tools: &ToolOptions) -> Vec<Handle> {
    let center = origin(context, lens, tools.tool);
    let size = lens.scale_at(center) * theme::HANDLE;
    let axes = tools.axes(&context.selection, &context.layout);
    let hold = |grip: Grip| Hold::Selection { grip, anchor: center };
    let mut found = Vec::new();
    for (axis, &direction) in axes.iter().enumerate() {
        let [u, v] = [1, 2].map(|step| axes[(axis + step) % 3]);
        let at = |along_u: f64, along_v: f64| center + (u * along_u + v * along_v) * size;
        let facing = direction.dot(lens.axes[2]).abs();
        if tools.tool == Tool::Move && facing > LEAST_FACING {
            let [near, far] = TILE;
            let tile = Form::Tile([at(near, near), at(far, near), at(far, far), at(near, far)]);
            found.push(Handle::new(tile, hold(Grip::Plane([u, v])), "Move across ", axis));
        }
        if tools.tool == Tool::Move && facing < MOST_FACING_ARROW {
            let arrow = Form::Arrow([center, center + direction * size]);
            found.push(Handle::new(arrow, hold(Grip::Axis(direction)), "Move along ", axis));
        }
        if tools.tool == Tool::Rotate && facing > LEAST_FACING_RING {
            let angles = (0..RING_POINTS).map(|step| std::f64::consts::TAU * f64::from(step) / f64::from(RING_POINTS));
            let ring = Form::Ring(angles.map(|angle| at(angle.cos(), angle.sin())).collect());
            found.push(Handle::new(ring, hold(Grip::Turn(direction)), "Turn about ", axis));
        }
    }
    if let Some(id) = context.selection.resizable(&context.layout)
        && tools.tool == Tool::Resize
    {
        for (axis, side, point) in faces(context.layout.solid(id).obb) {
            let hold = Hold::Selection { grip: Grip::Face { axis, side }, anchor: point };
            found.push(Handle::new(Form::Knob(point), hold, if side > 0.0 { "Resize + " } else { "Resize − " }, axis));
        }
    }
    found
}

/// An arrow along each of `ways` that can be seen, lettered as the nearest axis of the world.
fn pulling_arrows(center: Vec3, ways: &[Vec3], lens: &Lens) -> Vec<Handle> {
    let arrow = |&way: &Vec3| {
        let axis = way.abs().max_position();
        let way = way * way[axis].signum();
        let form = Form::Arrow([center, center + way * lens.scale_at(center) * theme::HANDLE]);
        Handle::new(form, Hold::Selection { grip: Grip::Pull(way), anchor: center }, "Offset along ", axis)
    };
    ways.iter().filter(|way| way.dot(lens.axes[2]).abs() < MOST_FACING_ARROW).map(arrow).collect()
}

fn of_active_segment(active_segment: &ActiveSegment, moved: Vec3, lens: &Lens, tool: Tool) -> Vec<Handle> {
    let ActiveSegment { stretch, profile, sides, is_duct, .. } = *active_segment;
    let center = stretch.middle() + moved;
    let knob = |point: Vec3, grip: Grip, way: Vec3, label: &str| Handle {
        form: Form::Knob(point),
        hold: Hold::Selection { grip, anchor: point },
        axis: way.abs().max_position(),
        label: label.into(),
    };
    let mut found = Vec::new();
    if tool == Tool::Reroute {
        // They stand off to one side, like those of a move, since the stretch is at the clash.
        let aside = stretch.axis() * slide_aside(lens, stretch.axis(), center);
        found.extend(pulling_arrows(center + aside, &sides, lens));
    } else if is_duct {
        for (size, side, label) in
            [(0, -1.0, "Left side"), (0, 1.0, "Right side"), (1, -1.0, "Bottom face"), (1, 1.0, "Top face")]
        {
            let is_seen = sides[size].dot(lens.axes[2]).abs() < MOST_FACING_ARROW;
            let point = center + sides[size] * side * profile.size()[size] / 2.0;
            found.extend(is_seen.then(|| knob(point, Grip::Section { size, side }, sides[size], label)));
        }
    } else {
        return found;
    }
    for (end, label) in ["Start of the stretch", "End of the stretch"].into_iter().enumerate() {
        let point = stretch.ends[end] + moved;
        found.push(Handle { form: Form::Square(point), ..knob(point, Grip::End(end), stretch.axis(), label) });
    }
    found
}

fn of_flexible(context: &SelectionContext, lens: &Lens, tool: Tool) -> Vec<Handle> {
    let building = &context.layout.building;
    let is_flexible = |id: &ElementId| building.element(building.host_or_self(*id)).role == Role::Flexible;
    match context.selection.single() {
        Some(id) if tool == Tool::Reroute && is_flexible(&id) => {
            pulling_arrows(context.layout.solid(id).obb.center, &Vec3::AXES, lens)
        }
        _ => Vec::new(),
    }
}
