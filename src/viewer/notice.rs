//! The line above the view that says how something ended. Any feature triggers a [`Notice`].

use crate::error::{Error, Result};
use bevy::app::App;
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<Noticeboard>().add_observer(post);
}

#[derive(Event, Clone, Debug, Default, PartialEq)]
pub enum Notice {
    /// Takes down whatever is posted.
    #[default]
    None,
    /// It gives way to whatever the user does next.
    News(String),
    /// It stays until it is dismissed.
    Error(String),
}

impl Notice {
    pub fn wait_for_check() -> Self {
        Self::News("Nothing can be changed until the check is done.".into())
    }

    /// A cancelled action needs no message.
    pub fn of(outcome: Result<String>) -> Self {
        match outcome {
            Ok(text) => Self::News(text),
            Err(Error::Cancelled) => Self::None,
            Err(error) => Self::Error(error.to_string()),
        }
    }
}

#[derive(Resource, Default)]
pub struct Noticeboard(pub Notice);

fn post(notice: On<Notice>, mut board: ResMut<Noticeboard>) {
    board.0 = notice.event().clone();
}
