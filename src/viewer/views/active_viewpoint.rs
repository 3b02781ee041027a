//! An issue is shown as it was left, and remembers what is changed while it is in view.

use super::look::{Look, Outline};
use crate::geometry::Vec3;
use crate::review::Ledger;
use crate::review::meeting::{Holder, Mark, SavedView, Subject};
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use crate::viewer::measure::MeasureAction;
use crate::viewer::selection::{Arrived, Cutaway, Selection, SelectionAction};
use crate::workspace::Editor;
use bevy::ecs::prelude::*;

/// Two cameras that orbit points this close together look at the same thing.
const SAME_TARGET: f64 = 0.001;

/// The issue or the named view that the window is at.
#[derive(Resource, Default)]
pub struct ActiveViewpoint {
    pub holder: Holder,
    /// The record in view, unless it is a topic or a named view.
    record: Option<usize>,
    /// As it was last seen. `None` until the view has been taken up.
    outline: Option<Outline>,
    /// What another tool has drawn on the view.
    pub lines: Vec<[Vec3; 2]>,
}

/// The issue in view is to remember what the window shows.
#[derive(Event)]
pub(super) struct Remember;

impl ActiveViewpoint {
    pub(super) fn to(holder: Holder) -> Self {
        Self { holder, ..Self::default() }
    }

    pub fn subject(&self) -> Option<Subject> {
        if let Holder::Subject(subject) = self.holder { Some(subject) } else { None }
    }

    pub fn marks<'a>(&'a self, ledger: &'a Ledger) -> impl Iterator<Item = &'a Mark> {
        ledger.meeting.marks_on(&self.holder)
    }

    pub(super) fn take_up(&mut self, view: &SavedView, commands: &mut Commands) {
        self.lines = view.viewpoint.lines.iter().map(|line| line.map(Vec3::from_array)).collect();
        commands.trigger(SelectionAction::ShowView(Box::new(view.clone())));
        commands.trigger(MeasureAction::Restore(view.measurements.clone()));
    }

    /// What the window shows, for the issue to remember.
    pub(super) fn view(&self, look: &Look, layout: &Layout) -> SavedView {
        let mut view = look.saved(layout);
        view.viewpoint.lines = self.lines.iter().map(|line| line.map(|end| end.to_array())).collect();
        view
    }

    /// A view that has lost sight of its issue is no view of it, unless it was kept on purpose.
    pub(super) fn is_in_sight(&self, look: &Look, ledger: &Ledger) -> bool {
        let target = self.subject().and_then(|subject| ledger.view_of(subject)?.target());
        let Some(first) = self.record else { return target.is_none_or(|target| look.shows(target)) };
        let issue = Subject::around(&ledger.records[first]);
        let mut chosen = look.selection.clashes.iter().map(|&index| &ledger.records[index]);
        chosen.any(|record| Subject::around(record) == issue && look.shows(record.seen.point.into()))
            || target.is_some_and(|target| target.distance(look.view.camera.target) < SAME_TARGET)
    }

    fn is_over(&self, look: &Look, ledger: &Ledger) -> bool {
        match (&self.holder, self.record) {
            (Holder::Nobody, _) => false,
            (Holder::View(name), _) => {
                let Some(view) = ledger.meeting.view_named(name) else { return true };
                view.target().is_some_and(|target| !look.shows(target))
            }
            (Holder::Subject(_), Some(record)) => look.selection.clashes.first() != Some(&record),
            (Holder::Subject(subject), None) => {
                look.selection.topic_in_view(ledger).is_none_or(|topic| *subject != Subject::Issue(topic.number))
            }
        }
    }
}

pub(super) fn arrive(
    _: On<Arrived>,
    mut commands: Commands,
    ledger: Res<Ledger>,
    selection: Res<Selection>,
    cutaway: Res<Cutaway>,
    mut active_viewpoint: ResMut<ActiveViewpoint>,
) {
    let topic = selection.topic_in_view(&ledger);
    let of_topic = topic.map(|topic| Subject::Issue(topic.number));
    let Some(subject) = of_topic.or_else(|| Subject::of(&ledger, &selection.clashes)) else { return };
    let subject = ledger.lender_of_view(subject);
    if active_viewpoint.holder != Holder::Nobody {
        commands.trigger(MeasureAction::Clear);
    }
    *active_viewpoint =
        ActiveViewpoint { record: selection.clashes.first().copied(), ..ActiveViewpoint::to(Holder::Subject(subject)) };
    // Someone who steps through clashes in a plan stays in the plan.
    if cutaway.plan.is_some() && topic.is_none() {
        return;
    }
    if let Some(view) = ledger.view_of(subject) {
        active_viewpoint.take_up(view, &mut commands);
    } else if let Some(viewpoint) = topic.and_then(|topic| topic.viewpoints.first()) {
        active_viewpoint.take_up(&SavedView::of_viewpoint(viewpoint), &mut commands);
    }
}

pub(super) fn watch(
    mut commands: Commands,
    look: Look,
    ledger: Res<Ledger>,
    mut active_viewpoint: ResMut<ActiveViewpoint>,
) {
    if active_viewpoint.is_over(&look, &ledger) {
        if look.selection.interrupted.is_none() {
            *active_viewpoint = ActiveViewpoint::default();
        }
        return;
    }
    // A pan that leaves the issue passes through views that have it at the very edge.
    if active_viewpoint.subject().is_none() || look.view.is_held {
        return;
    }
    let outline = look.outline();
    let has_changed = active_viewpoint.outline.as_ref().is_some_and(|old| *old != outline);
    active_viewpoint.bypass_change_detection().outline = Some(outline);
    if has_changed && look.cutaway.is_own_view() && active_viewpoint.is_in_sight(&look, &ledger) {
        commands.trigger(Remember);
    }
}

pub(super) fn remember(_: On<Remember>, mut editor: Editor, look: Look, active_viewpoint: Res<ActiveViewpoint>) {
    let Some(subject) = active_viewpoint.subject() else { return };
    let view = active_viewpoint.view(&look, editor.layout());
    editor.remember_view(subject, view);
}

/// A glance at the whole building, or at a view that someone has sent, is no change to the issue's own.
pub(super) fn overlook_jump(action: On<SelectionAction>, mut active_viewpoint: ResMut<ActiveViewpoint>) {
    if matches!(action.event(), SelectionAction::FrameAll | SelectionAction::ShowView(_)) {
        active_viewpoint.outline = None;
    }
}

pub(super) fn forget(opened: On<ProjectOpened>, mut active_viewpoint: ResMut<ActiveViewpoint>) {
    if !opened.has_same_ids {
        *active_viewpoint = ActiveViewpoint::default();
    }
}
