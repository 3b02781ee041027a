//! Whether the app has anything left to do. An idle window draws nothing.

use super::action::Action;
use super::advisor::{Advisor, BatchResolve};
use super::classroom::{Classroom, Screen};
use super::dialog::{ChosenFiles, Dialog};
use super::document::Task;
use super::input::Inbox;
use super::render::{PictureWanted, Renderer};
use super::ui::Fonts;
use crate::scene::Check;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::state::prelude::*;

#[derive(SystemParam)]
pub struct Activity<'w> {
    check: Check<'w>,
    actions: Res<'w, Messages<Action>>,
    inbox: Res<'w, Inbox>,
    files: Res<'w, ChosenFiles>,
    screen: Res<'w, NextState<Screen>>,
    renderer: Option<Res<'w, Renderer>>,
    picture: Option<Res<'w, PictureWanted>>,
    task: Res<'w, Task>,
    fonts: Res<'w, Fonts>,
    advisor: Res<'w, Advisor>,
    batch_resolve: Option<Res<'w, BatchResolve>>,
    classroom: Res<'w, Classroom>,
    dialog: Option<Res<'w, Dialog>>,
}

impl Activity<'_> {
    /// The next frame has work waiting for it.
    pub fn needs_frame(&self) -> bool {
        (self.check.is_busy() && !self.check.is_elsewhere())
            || !self.actions.is_empty()
            || !self.inbox.is_empty()
            || !self.files.is_empty()
            || !matches!(*self.screen, NextState::Unchanged)
            || self.renderer.as_ref().is_some_and(|renderer| renderer.is_filling_in())
            || self.picture.is_some()
    }

    /// Another thread has work in hand, which is to be looked in on now and then.
    pub fn has_jobs(&self) -> bool {
        self.has_long_job()
            || self.fonts.is_searching()
            || self.advisor.is_searching()
            || self.classroom.is_busy()
            || self.batch_resolve.as_ref().is_some_and(|batch_resolve| batch_resolve.is_searching())
            || matches!(self.dialog.as_deref(), Some(Dialog::System(_)))
    }

    /// A project is being opened, checked or exported, and every frame takes time from that.
    pub fn has_long_job(&self) -> bool {
        self.task.is_running() || self.check.is_elsewhere()
    }

    pub fn is_busy(&self) -> bool {
        self.needs_frame() || self.has_jobs()
    }
}
