//! Beginning, steering and ending a drag.

use super::drawing::Drawing;
use super::state::{Drag, Grip, Reach};
use crate::geometry::Vec3;
use crate::model::length;
use crate::resolve::Plan;
use crate::scene::{Budget, Check, Clashes, Queue};
use crate::viewer::camera::{Lens, View};
use crate::viewer::document::ProjectOpened;
use crate::viewer::edit::{ActiveSegment, Centreline, Tally, ToolOptions, Unfinished, remarks};
use crate::viewer::notice::Notice;
use crate::viewer::selection::{Selection, SelectionAction};
use crate::viewer::settings::Settings;
use crate::workspace::Editor;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy_egui::egui::Pos2;
use std::time::Duration;

/// How long tests may take in one frame of a drag, and in any other frame.
const DRAG_BUDGET: Duration = Duration::from_millis(10);
const FRAME_BUDGET: Duration = Duration::from_millis(40);

#[derive(Event, Clone, Debug)]
pub enum DragAction {
    /// A press at `origin` has taken hold of the point `anchor`: by a handle's grip, or else freely.
    Press {
        grip: Option<Grip>,
        anchor: Vec3,
        origin: Pos2,
    },
    /// Begins a move that follows the pointer with no button down.
    Grab,
    /// Begins a drag in a drawing, which gives the offsets itself.
    Steer(Grip),
    /// Begins a new route for the selected run.
    Draw,
    /// Sets a point of the route that is being drawn, where the pointer is.
    Click,
    /// From now on the pointer is read in the section pane, or else in the view.
    ReadThrough(Option<Box<Lens>>),
    PointTo(Pos2),
    Offset(Vec3),
    /// X, Y and Z pick an axis, J goes on with an offset, and a length gives the distance.
    Type(String),
    Backspace,
    End,
    Cancel,
}

#[derive(SystemParam)]
pub(super) struct Dragging<'w, 's> {
    commands: Commands<'w, 's>,
    editor: Editor<'w>,
    tally: Option<ResMut<'w, Tally>>,
    clashes: Res<'w, Clashes>,
    selection: Res<'w, Selection>,
    tools: Res<'w, ToolOptions>,
    settings: Res<'w, Settings>,
    view: Res<'w, View>,
    active_segment: Option<Res<'w, ActiveSegment>>,
    centreline: Option<Res<'w, Centreline>>,
}

pub(super) fn act(action: On<DragAction>, mut dragging: Dragging, drag: Option<ResMut<Drag>>) {
    match (action.event().clone(), drag) {
        (DragAction::Press { grip, anchor, origin }, None) => dragging.begin(grip, |drag| drag.held_at(anchor, origin)),
        (DragAction::Grab, None) => dragging.begin(None, |mut drag| {
            drag.typed = Some(String::new());
            drag
        }),
        (DragAction::Steer(grip), None) => dragging.begin(Some(grip), |mut drag| {
            drag.is_steered = true;
            drag
        }),
        (DragAction::Draw, None) => {
            if let Some(centreline) = dragging.centreline.as_deref().cloned() {
                dragging.begin(Some(Grip::Draw), |mut drag| {
                    drag.drawing = Some(Drawing::new(centreline));
                    drag
                });
            }
        }
        (DragAction::Click, Some(mut drag)) => {
            let ends_route = drag.click();
            if ends_route {
                dragging.end(&mut drag);
            }
        }
        (DragAction::ReadThrough(lens), Some(mut drag)) => drag.lens = lens.map(|lens| *lens),
        (DragAction::PointTo(position), Some(mut drag)) => drag.follow_pointer(&dragging.view.lens(), position),
        (DragAction::Offset(by), Some(mut drag)) => drag.wanted = Some(Reach::Offset(by)),
        (DragAction::Type(text), Some(mut drag)) => dragging.take_text(&mut drag, &text),
        (DragAction::Backspace, Some(mut drag)) => {
            drag.take_back();
            drag.follow_last_pointer(&dragging.view.lens());
            dragging.follow_typed(&mut drag);
        }
        (DragAction::End, Some(mut drag)) => dragging.end(&mut drag),
        (DragAction::Cancel, _) => {
            dragging.editor.end_preview();
            dragging.commands.remove_resource::<Drag>();
            dragging.commands.remove_resource::<Tally>();
        }
        _ => {}
    }
}

impl Dragging<'_, '_> {
    fn begin(&mut self, grip: Option<Grip>, set_up: impl FnOnce(Drag) -> Drag) {
        let Some(&first) = self.selection.elements.first() else { return };
        let layout = self.editor.layout();
        let axes = self.tools.axes(&self.selection, layout);
        let grip = grip.unwrap_or_else(|| Grip::free(layout, first, axes, self.view.camera.forward()));
        let drag = Drag::new(
            layout.clone(),
            self.selection.elements.clone(),
            grip,
            &self.tools,
            self.settings.snap,
            self.active_segment.as_deref().copied(),
        );
        self.commands.remove_resource::<Unfinished>();
        self.commands.remove_resource::<Tally>();
        self.commands.insert_resource(set_up(drag));
    }

    fn take_text(&self, drag: &mut Drag, text: &str) {
        if drag.could_go_on && text.eq_ignore_ascii_case("j") {
            return drag.go_on();
        }
        let axis = ["x", "y", "z"].iter().position(|name| text.eq_ignore_ascii_case(name));
        match (axis, &mut drag.typed) {
            (Some(axis), _) if matches!(drag.grip, Grip::Axis(_) | Grip::Plane(_)) => {
                drag.grip = Grip::Axis(self.tools.axes(&self.selection, self.editor.layout())[axis]);
                drag.follow_last_pointer(&self.view.lens());
            }
            (None, Some(typed)) if !typed.is_empty() || !text.starts_with(char::is_alphabetic) => typed.push_str(text),
            _ => return,
        }
        self.follow_typed(drag);
    }

    fn follow_typed(&self, drag: &mut Drag) {
        let distance =
            drag.typed.as_ref().and_then(|typed| length::parse(typed, Some(self.settings.units.bare())).ok());
        if let (Grip::Axis(axis), Some(distance)) = (drag.grip, distance) {
            drag.wanted = Some(Reach::Offset(axis * distance));
        }
    }

    fn end(&mut self, drag: &mut Drag) {
        drag.replan();
        let remark = remarks(self.editor.layout(), &drag.plan, &drag.loose_ends, self.settings.units);
        match (&mut self.tally, remark) {
            (Some(tally), remark) => {
                tally.take_in(drag.moving(), self.editor.layout(), &self.clashes);
                tally.remark = remark;
            }
            (None, Some(remark)) => self.commands.trigger(Notice::News(remark)),
            (None, None) => {}
        }
        let parts = self.editor.propose_plan(drag.label(), &drag.plan);
        if let Some(tally) = &mut self.tally {
            tally.touched.extend(parts);
        }
        if let Some(offer) = drag.unfinished(self.editor.layout(), drag.plan.by) {
            self.commands.insert_resource(offer);
        }
        // The dot on a leg or a corner covers it, so a click on the dot selects it.
        if let Grip::Part(id, _) = drag.grip
            && drag.plan == Plan::default()
        {
            self.commands.trigger(SelectionAction::Select(vec![id]));
        }
        match drag.active_segment {
            Some(active_segment) if drag.plan.changes_nothing() => self.commands.insert_resource(active_segment),
            _ if drag.plan.refit.is_empty() => {}
            active_segment => {
                let middle =
                    active_segment.map_or(self.view.camera.target, |active_segment| active_segment.stretch.middle());
                self.commands.trigger(SelectionAction::ReplaceAbsent(middle + drag.plan.by));
            }
        }
        self.commands.remove_resource::<Drag>();
    }
}

/// Plans the drag once a frame, however many times the pointer has moved, and previews the plan.
pub(super) fn show_plan(
    mut commands: Commands,
    mut drag: If<ResMut<Drag>>,
    tally: Option<ResMut<Tally>>,
    mut editor: Editor,
    clashes: Res<Clashes>,
    queue: Res<Queue>,
) {
    // The clashes at the start are what the drag is measured against, so they must all be in.
    if tally.is_none() && queue.is_pending(editor.layout()) {
        return;
    }
    let is_new = drag.replan();
    let mut fresh = Tally::default();
    let is_first = tally.is_none();
    let own = tally.map_or(&mut fresh, ResMut::into_inner);
    own.take_in(drag.moving(), editor.layout(), &clashes);
    // A plan that has never changed anything is not shown, so that a stretch keeps the ends that it is given.
    if is_new && (!drag.plan.changes_nothing() || editor.is_previewing()) {
        own.touched.extend(editor.preview_plan(&drag.plan));
    }
    if is_first {
        commands.insert_resource(fresh);
    }
}

/// Says what a drag or an edit has done, once it has ended and that is known.
pub(super) fn announce(mut commands: Commands, tally: If<Res<Tally>>, drag: Option<Res<Drag>>, check: Check) {
    if drag.is_some() || check.is_pending() {
        return;
    }
    if let Some(news) = tally.news(&check.layout, &check.clashes) {
        commands.trigger(Notice::News(news));
    }
    commands.remove_resource::<Tally>();
}

pub(super) fn set_budget(drag: Option<Res<Drag>>, mut budget: ResMut<Budget>) {
    budget.0 = if drag.is_some() { DRAG_BUDGET } else { FRAME_BUDGET };
}

pub(super) fn forget(_: On<ProjectOpened>, mut commands: Commands) {
    commands.remove_resource::<Drag>();
    commands.remove_resource::<Tally>();
}
