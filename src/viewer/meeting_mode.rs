//! Meeting mode: large type, the picture and the decision. Nothing in the building can be moved in it.

use super::document::ProjectOpened;
use super::settings::{LeftTab, RightTab, SettingsAction};
use crate::review::Ledger;
use bevy::app::App;
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<MeetingMode>().add_observer(act).add_observer(end);
}

#[derive(Resource, Default)]
pub struct MeetingMode(pub bool);

#[derive(Event, Clone, Copy, Debug)]
pub struct SetMeetingMode(pub bool);

fn act(set: On<SetMeetingMode>, mut commands: Commands, ledger: Res<Ledger>, mut mode: ResMut<MeetingMode>) {
    mode.0 = set.0;
    if mode.0 {
        let left = if ledger.meeting.agenda.is_empty() { LeftTab::Clashes } else { LeftTab::Agenda };
        commands.trigger(SettingsAction::Left(left));
        commands.trigger(SettingsAction::Right(RightTab::Issue));
    }
}

fn end(opened: On<ProjectOpened>, mut mode: ResMut<MeetingMode>) {
    mode.0 &= opened.continues;
}
