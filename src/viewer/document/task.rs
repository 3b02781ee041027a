//! Long work that the window waits for, with progress and cancel.

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::viewer::dialog::Dialog;
use crate::viewer::job::Job;
use crate::workspace::{Draft, Opened};
use bevy::ecs::prelude::*;
use std::path::PathBuf;

/// What the work being opened has to do with the work that is open.
#[derive(Clone, Debug)]
pub enum Lineage {
    /// Other work, from these files.
    Fresh(Vec<PathBuf>),
    /// The same project with other models.
    Continued,
    /// The same project, read again when it had nothing unsaved.
    Refreshed,
    /// Other work, from these files, with a model that had moved.
    Mended(Vec<PathBuf>),
    /// The unsaved work in this autosave.
    Recovered(PathBuf),
}

/// Work that cannot be opened until the user says what has become of one of its models.
#[derive(Resource)]
pub struct Stranded {
    pub draft: Draft,
    pub lineage: Lineage,
}

impl Lineage {
    /// What it becomes once a lost model is found or given up, and the work differs from its file.
    pub(super) fn mended(self) -> Self {
        match self {
            Self::Fresh(paths) => Self::Mended(paths),
            Self::Refreshed => Self::Continued,
            other => other,
        }
    }
}

pub enum Outcome {
    Opened(Box<Opened>, Lineage),
    /// It cannot go on without an answer.
    Asks(Dialog),
    /// The model with this key is not at `path`.
    Lost {
        work: Box<Stranded>,
        path: PathBuf,
        key: String,
    },
    Done(String),
}

#[derive(Resource, Default)]
pub struct Task(Option<Job<Result<Outcome>>>);

impl Task {
    /// Cancels any task that is running.
    pub fn start(&mut self, work: impl FnOnce(&Progress) -> Result<Outcome> + Send + 'static) {
        self.0 = Some(Job::start(work));
    }

    /// `None` while there is no task.
    pub fn progress(&self) -> Option<&Progress> {
        self.0.as_ref().map(|job| &job.progress)
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn cancel(&mut self) {
        self.0 = None;
    }

    pub(super) fn take_outcome(&mut self) -> Option<Result<Outcome>> {
        let job = self.0.as_mut()?;
        let crashed = || Err(Error::Request("That stopped on an internal error. The open work is unchanged.".into()));
        let outcome = job.poll().or_else(|| job.is_finished().then(crashed))?;
        self.0 = None;
        Some(outcome)
    }
}
