//! Showing one proposal in the building, before and after, without making it.

use super::batch_resolve::BatchResolve;
use crate::drawing::{Sketch, views_of};
use crate::geometry::{Obb, Vec3};
use crate::model::length::Units;
use crate::model::{Construct, ElementId};
use crate::resolve::batch::PlannedFix;
use crate::viewer::notice::Notice;
use crate::viewer::selection::SelectionAction;
use crate::viewer::settings::Settings;
use crate::workspace::Editor;
use bevy::ecs::prelude::*;

/// A face whose normal has more than this along the line of sight is turned to the camera.
const FACING: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Before,
    After,
}

#[derive(Event, Clone, Debug)]
pub enum FixPreviewAction {
    /// Goes to the proposal with this number.
    Show(usize),
    /// Goes this many places on in the list, or shows the current proposal if none is shown yet.
    Step(isize),
    /// Shows the current proposal from where the camera is.
    Compare(Phase),
    End,
}

/// It exists while a proposal is shown. The layout then has a preview of it, and of all that it rests on.
#[derive(Resource)]
pub struct FixPreview {
    pub phase: Phase,
    /// What the proposal changes, as it stands in this phase.
    pub changed: Vec<ElementId>,
    pub obstacles: Vec<ElementId>,
    /// What else is there to judge it against, apart from what would hide it.
    pub neighbours: Vec<ElementId>,
    /// From the side, and in plan.
    pub views: [Sketch; 2],
}

pub(super) fn act(
    action: On<FixPreviewAction>,
    mut commands: Commands,
    mut editor: Editor,
    batch_resolve: Option<ResMut<BatchResolve>>,
    fix_preview: Option<Res<FixPreview>>,
    settings: Res<Settings>,
) {
    let wanted = batch_resolve.and_then(|mut batch_resolve| {
        let (number, phase) = wanted(&batch_resolve, &action, fix_preview.is_some())?;
        batch_resolve.current = Some(number);
        Some((batch_resolve, number, phase))
    });
    let shown = wanted.as_ref().and_then(|(batch_resolve, number, phase)| {
        let numbers = batch_resolve.pending_fixes.with_foundations(*number);
        let steps: Vec<&PlannedFix> =
            numbers.iter().filter_map(|&own| Some(&batch_resolve.pending_fixes.entry(own)?.step)).collect();
        Some((preview(&mut editor, &steps, *phase, settings.units)?, *steps.last()?))
    });
    let Some((shown, step)) = shown else {
        if wanted.is_some() {
            commands.trigger(Notice::News("That proposal no longer fits what has been changed since.".into()));
        }
        if wanted.is_some() || fix_preview.is_some() {
            editor.end_preview();
            commands.remove_resource::<FixPreview>();
            commands.trigger(SelectionAction::LeavePlace);
        }
        return;
    };
    if fix_preview.is_none() || !matches!(*action, FixPreviewAction::Compare(_)) {
        commands.trigger(SelectionAction::ShowPlace { bounds: step.bounds, direction: step.side_view });
    }
    commands.insert_resource(shown);
}

/// The number of the proposal to show, and how.
fn wanted(batch_resolve: &BatchResolve, action: &FixPreviewAction, is_showing: bool) -> Option<(usize, Phase)> {
    let waiting = batch_resolve.pending_fixes.waiting();
    match *action {
        FixPreviewAction::Show(number) => Some((batch_resolve.pending_fixes.entry(number)?.number, Phase::After)),
        FixPreviewAction::Step(by) => {
            let place = waiting.iter().position(|entry| Some(entry.number) == batch_resolve.current);
            let next = place.map_or(0, |place| place.saturating_add_signed(if is_showing { by } else { 0 }));
            Some((waiting.get(next).or(waiting.last())?.number, Phase::After))
        }
        FixPreviewAction::Compare(phase) => {
            Some((batch_resolve.pending_fixes.entry(batch_resolve.current?)?.number, phase))
        }
        FixPreviewAction::End => None,
    }
}

/// Of the last of `steps`.
fn preview(editor: &mut Editor, steps: &[&PlannedFix], phase: Phase, units: Units) -> Option<FixPreview> {
    let (own, foundations) = steps.split_last()?;
    editor.preview_steps(foundations)?;
    let plan = own.plan_in(editor.layout())?;
    let views = views_of(editor.layout(), &own.fix, &plan, &own.elements_of_goals(), units);
    let changed = match phase {
        Phase::After => editor.preview_steps(steps)?,
        Phase::Before => plan.touched().collect(),
    };
    let layout = editor.layout();
    let is_in_goal = |id: &ElementId| own.goals.iter().any(|goal| goal.origins.contains(&layout.building.origin(*id)));
    let mut near = layout.near(&own.bounds);
    let place = layout.solid(own.fix.element).obb.center;
    // What would cover the fix stays ghosted.
    near.retain(|&id| {
        !(layout.building.element(id).construct.is_flat_host() && covers(&layout.solid(id).obb, place, own.side_view))
    });
    let (obstacles, mut neighbours): (Vec<_>, Vec<_>) = near.into_iter().partition(is_in_goal);
    let depth = |id: ElementId| layout.solid(id).obb.center.dot(own.side_view);
    let is_behind = |id: ElementId| depth(id) + layout.solid(id).obb.radius(own.side_view) > depth(own.fix.element);
    neighbours.retain(|&id| is_behind(id) && layout.building.element(id).construct != Construct::Wall);
    Some(FixPreview { phase, changed, obstacles, neighbours, views })
}

/// Whether a wall or slab is turned to a camera that looks along `view`, and is on the near side of `place`.
fn covers(host: &Obb, place: Vec3, view: Vec3) -> bool {
    let normal = host.axis(host.half.min_position());
    let facing = normal.dot(view);
    facing.abs() > FACING && (host.center - place).dot(normal) * facing < 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::turn_from_degrees;

    #[test]
    fn a_slab_covers_a_fix_under_it_only_from_above() {
        let slab = Obb::new(Vec3::new(20.0, 0.0, 3.1), Vec3::new(30.0, 30.0, 0.1), turn_from_degrees([0.0; 3]));
        let views = [Vec3::new(0.3, 0.0, -0.95), Vec3::Z, Vec3::X];
        assert_eq!(views.map(|view| covers(&slab, Vec3::Z * 2.9, view)), [true, false, false]);
        assert!(!covers(&slab, Vec3::Z * 3.4, views[0]));
    }
}
