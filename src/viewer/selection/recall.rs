//! Taking up a saved view, and giving it up again.

use super::cutaway::StoreyPlan;
use super::focus::{Focus, SECTION_MARGIN};
use super::state::Shown;
use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::review::framing::FIELD_OF_VIEW;
use crate::review::key_plan::storey_at;
use crate::review::meeting::SavedView;
use crate::viewer::camera::Camera;
use rustc_hash::FxHashSet;

/// Another tool's camera looks at least this far ahead, and this far if there is nothing to look at.
const NEAREST_TARGET: f64 = 1.0;
const USUAL_TARGET: f64 = 10.0;
/// The least distance for its orthographic camera, whose height may be given as zero.
const NEAREST_CAMERA: f64 = 0.1;

impl Focus<'_> {
    /// Takes up what a view selects, hides and cuts away. Returns its camera, if it has one.
    pub fn take_up(&mut self, saved: &SavedView, camera: Camera) -> Option<Camera> {
        let view = &saved.viewpoint;
        let is_passing = self.selection.has_issues();
        let hidden = std::mem::replace(&mut self.hidden.0, view.hidden(&self.layout));
        let before = self.set_aside.0.take().unwrap_or(Shown { hidden, is_solid: self.cutaway.is_solid });
        self.set_aside.0 = is_passing.then_some(before);
        if self.selection.clashes.is_empty() {
            self.selection.elements = self.layout.building.named(&view.selected);
            self.selection.elements.retain(|&id| self.layout.is_present(id));
        }

        let section = view.section(self.visible_bounds().grown(SECTION_MARGIN));
        let before = self.cutaway.plan.map_or(camera, |plan| plan.before);
        self.cutaway.reset(saved.ghosts, section);
        let slice = if saved.plan { section } else { None };
        self.cutaway.plan = slice.map(|slice| StoreyPlan {
            storey: storey_at(&self.layout.building, slice.center),
            before,
            is_passing,
        });
        // Another tool's view does not say how the fabric is drawn.
        if saved.distance.is_some() && !saved.ghosts && !saved.plan {
            self.cutaway.is_solid = !saved.see_through;
        }
        self.camera_of(saved, camera)
    }

    /// If an issue is in its own view, what is hidden next is hidden in that view only.
    pub fn keep_to_issue(&mut self) {
        let is_at_issue = self.selection.has_issues() || self.selection.interrupted.is_some();
        if is_at_issue && self.cutaway.is_own_view() && self.set_aside.0.is_none() {
            self.set_aside.0 = Some(Shown { hidden: self.hidden.0.clone(), is_solid: self.cutaway.is_solid });
        }
    }

    /// The change outlasts the issue in view.
    pub fn change_hidden_for_good(&mut self, change: impl Fn(&mut FxHashSet<ElementId>)) {
        change(&mut self.hidden.0);
        if let Some(before) = &mut self.set_aside.0 {
            change(&mut before.hidden);
        }
    }

    /// Shows the building as it was before an issue's own view was taken up.
    pub fn leave_view(&mut self) {
        if let Some(before) = self.set_aside.0.take() {
            self.hidden.0 = before.hidden;
            self.cutaway.is_solid = before.is_solid;
        }
        if self.cutaway.plan.is_some_and(|plan| plan.is_passing) {
            self.cutaway.reset(false, None);
        }
    }

    fn camera_of(&self, saved: &SavedView, mut camera: Camera) -> Option<Camera> {
        let view = &saved.viewpoint;
        let direction = Vec3::from_array(view.direction).try_normalize()?;
        let eye = Vec3::from_array(view.eye);
        let reach = saved.distance.unwrap_or_else(|| self.reach_from(eye, direction));
        camera.look_along(direction);
        camera.stand_up(view.up.into());
        camera.field_of_view = view.field_of_view.unwrap_or(FIELD_OF_VIEW);
        camera.target = eye + direction * reach;
        camera.orthographic = view.height.is_some();
        camera.distance = view.height.map_or(reach, |height| (height / (2.0 * camera.spread())).max(NEAREST_CAMERA));
        Some(camera)
    }

    /// How far ahead the selection lies, or else all that is shown.
    fn reach_from(&self, eye: Vec3, direction: Vec3) -> f64 {
        let selected = self.selection.bounds(&self.layout);
        let subject = if selected.is_empty() { self.visible_bounds() } else { selected };
        if subject.is_empty() { USUAL_TARGET } else { (subject.center() - eye).dot(direction).max(NEAREST_TARGET) }
    }
}
