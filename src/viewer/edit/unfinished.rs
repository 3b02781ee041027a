//! The offer to go on with an offset, where a connected move has met a limit.

use crate::geometry::Vec3;
use crate::model::length::UNSEEN;
use crate::model::{ElementId, Proposals};
use crate::resolve::editing::go_on;
use crate::resolve::{Limit, MayMove, Plan};
use crate::scene::Layout;
use crate::viewer::meeting_mode::MeetingMode;
use crate::viewer::selection::Selection;
use bevy::ecs::prelude::*;

/// The plan for the rest of the move. It exists until the proposals or the selection change, or it may no longer be made.
#[derive(Resource)]
pub struct Unfinished(pub Plan);

impl Unfinished {
    /// `None` where no offset gets round the limit.
    pub fn of(
        layout: &Layout,
        selection: &[ElementId],
        limit: Option<Limit>,
        rest: Vec3,
        may_move: MayMove,
    ) -> Option<Self> {
        if limit.is_none() || rest.length() <= UNSEEN {
            return None;
        }
        let plan = go_on(layout, selection, rest, None, may_move);
        (!plan.refit.is_empty()).then_some(Self(plan))
    }
}

pub(super) fn expire(
    mut commands: Commands,
    offer: Option<Res<Unfinished>>,
    layout: Res<Layout>,
    proposals: Res<Proposals>,
    selection: Res<Selection>,
    meeting: Res<MeetingMode>,
) {
    let Some(offer) = offer else { return };
    let is_stale = !offer.is_changed() && (proposals.is_changed() || selection.is_changed());
    if is_stale || meeting.0 || offer.0.touched().any(|id| layout.is_locked(id)) {
        commands.remove_resource::<Unfinished>();
    }
}
