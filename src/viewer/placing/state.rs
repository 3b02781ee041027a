//! The model that is being placed.

use crate::geometry::Vec3;
use crate::model::placing::alignment::{Advice, advise};
use crate::model::placing::placement::best_fit;
use crate::model::{Building, ElementId, Placement};
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use crate::viewer::meeting_mode::SetMeetingMode;
use bevy::ecs::prelude::*;

/// It exists while the panel is open.
#[derive(Resource)]
pub struct Placer {
    pub file: u32,
    pub advice: Advice,
    /// While points are being picked, those so far. Each on this model is followed by its match on another.
    pub picks: Option<Vec<Vec3>>,
}

impl Placer {
    pub(super) fn new(building: &Building, file: u32) -> Self {
        Self { file, advice: advise(building, file), picks: None }
    }

    pub fn wants_own_point(&self) -> bool {
        self.picks.as_ref().is_some_and(|picks| picks.len() % 2 == 0)
    }

    /// Whether the next point can be picked on this element.
    pub fn may_pick(&self, building: &Building, id: ElementId) -> bool {
        (building.element(id).file == self.file) == self.wants_own_point()
    }

    /// The placement that brings the picked pairs together, once there is a pair. The first pair meets exactly,
    /// and a second gives the turn.
    pub fn matching(&self, building: &Building) -> Option<Placement> {
        let (pairs, _) = self.picks.as_ref()?.as_chunks::<2>();
        let [from, to] = *pairs.first()?;
        let mut motion = best_fit(pairs);
        motion.translation = to - motion.rotation * from;
        Some(Placement::of_motion(&motion, building.files[self.file as usize].world_from_file().translation))
    }
}

pub(super) fn refresh(
    opened: On<ProjectOpened>,
    mut commands: Commands,
    layout: Res<Layout>,
    placer: Option<Res<Placer>>,
) {
    match placer {
        Some(placer) if opened.has_same_ids => commands.insert_resource(Placer::new(&layout.building, placer.file)),
        _ => commands.remove_resource::<Placer>(),
    }
}

pub(super) fn close_for_meeting(_: On<SetMeetingMode>, mut commands: Commands) {
    commands.remove_resource::<Placer>();
}
