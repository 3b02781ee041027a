//! Bringing clashes into view, in 3D or in the plan that is open.

use super::focus::{Focus, turned_section};
use crate::geometry::{Aabb, Obb, Quat, Vec3};
use crate::review::key_plan::storey_of;
use crate::viewer::camera::{Camera, CameraAction};
use crate::viewer::settings::Settings;
use bevy::ecs::prelude::*;

/// A plan shows this far to each side of a clash.
const ROUND_CLASH_IN_PLAN: f64 = 3.0;

pub(super) fn round_clash(point: Vec3) -> Aabb {
    Aabb::around(point, Vec3::splat(ROUND_CLASH_IN_PLAN))
}

/// Clashes or a topic have been brought into view.
#[derive(Event)]
pub struct Arrived;

impl Focus<'_> {
    pub fn show_clashes(&mut self, records: Vec<usize>, camera: Camera, settings: &Settings, commands: &mut Commands) {
        let Some(framing) = self.choose(records) else { return };
        if self.cutaway.plan.is_some() {
            let storey = storey_of(&self.layout, &self.ledger.records[self.selection.clashes[0]]);
            self.show_plan(storey, camera);
            commands.trigger(CameraAction::Frame(round_clash(framing.target).union(&framing.section)));
        } else {
            let turn = Quat::from_rotation_z(self.heading().unwrap_or_default());
            let around = turned_section(&framing.section, turn);
            let section = Obb::new(turn * around.center(), around.size() / 2.0, turn);
            self.cutaway.section = (settings.section_on_step || framing.is_wide()).then_some(section);
            commands.trigger(CameraAction::ShowClash(framing));
        }
        commands.trigger(Arrived);
    }
}
