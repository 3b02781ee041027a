//! Which lesson is open, and how it is shown.

use super::lesson::Lesson;
use super::{axes, blocks, boxes_lie, clearance, depth, hierarchies, moving, plan, sweep_and_prune};
use crate::error::{Error, Result};
use crate::formats::project::{Project, TypedElement};
use crate::lessons::LESSONS;
use crate::viewer::camera::Camera;
use crate::viewer::dialog::{FilesChosen, Purpose};
use crate::viewer::document::ProjectOpened;
use crate::viewer::edit::name;
use crate::viewer::notice::Notice;
use crate::viewer::selection::Sight;
use crate::viewer::settings::Settings;
use bevy::ecs::prelude::*;
use bevy::state::prelude::*;
use bevy_egui::egui::Rect;
use std::path::Path;

/// What fills the window.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Model,
    Lesson,
}

#[derive(Event, Clone, Copy, Debug)]
pub enum LessonAction {
    /// Opens the lesson with this index in [`LESSONS`].
    Open(usize),
    /// Opens the stepping view on the pair in view.
    Explain,
    TogglePresenting,
    ToggleAnswer,
    Reset,
    Close,
}

enum Subject {
    Numbered(usize),
    /// A pair from the open building.
    Pair(Box<axes::Axes>),
}

impl Subject {
    fn start(&self) -> Box<dyn Lesson> {
        fn new<L: Lesson + Default + 'static>() -> Box<dyn Lesson> {
            Box::<L>::default()
        }
        const IN_ORDER: [fn() -> Box<dyn Lesson>; LESSONS.len()] = [
            new::<plan::Plan>,
            new::<axes::Axes>,
            new::<depth::Depth>,
            new::<sweep_and_prune::SweepAndPrune>,
            new::<hierarchies::Hierarchies>,
            new::<clearance::Clearance>,
            new::<blocks::Blocks>,
            new::<moving::Moving>,
            new::<boxes_lie::BoxesLie>,
        ];
        match self {
            Self::Pair(pair) => pair.clone(),
            Self::Numbered(index) => IN_ORDER[*index](),
        }
    }
}

#[derive(Resource)]
pub struct Classroom {
    pub presenting: bool,
    pub hides_answer: bool,
    /// The picture with the sentence under it, in points.
    pub rect: Rect,
    subject: Subject,
    pub(super) lesson: Box<dyn Lesson>,
    pub(super) camera: Camera,
    /// The answer that the room gave to the check.
    pub(super) given: Option<usize>,
}

impl Default for Classroom {
    fn default() -> Self {
        let subject = Subject::Numbered(0);
        let lesson = subject.start();
        let camera = lesson.camera();
        Self { presenting: false, hides_answer: false, rect: Rect::ZERO, subject, lesson, camera, given: None }
    }
}

impl Classroom {
    /// The lesson's index in [`LESSONS`], unless it explains a clash.
    pub fn index(&self) -> Option<usize> {
        if let Subject::Numbered(index) = self.subject { Some(index) } else { None }
    }

    fn reset(&mut self) {
        self.lesson = self.subject.start();
        self.camera = self.lesson.camera();
        self.given = None;
    }

    fn save(&self, path: &Path) -> Result<()> {
        if Project::read(path).is_ok_and(|old| old.has_decisions() || !old.models.is_empty()) {
            return Err(Error::file(path, "it is a project with models or decisions; choose another name"));
        }
        let mut project = Project::default();
        project.elements =
            self.lesson.solids().iter().map(|(name, solid)| TypedElement::of(name, "", "", solid)).collect();
        project.save(path)
    }
}

pub(super) fn act(
    action: On<LessonAction>,
    mut classroom: ResMut<Classroom>,
    mut screen: ResMut<NextState<Screen>>,
    sight: Sight,
    settings: Res<Settings>,
) {
    let mut open = |subject: Subject| {
        classroom.subject = subject;
        classroom.reset();
        NextState::set_if_neq(&mut screen, Screen::Lesson);
    };
    match *action {
        LessonAction::Open(index) => open(Subject::Numbered(index)),
        LessonAction::Explain => {
            let Some(pair) = sight.pair() else { return };
            let layout = &sight.layout;
            let solids = pair.map(|id| layout.solid(id));
            let explanation = layout.checker.explain(&layout.building, pair, solids);
            let names = pair.map(|id| name(layout, id));
            let same_class = layout.building.same_class(pair);
            let lesson = axes::Axes::of_pair(solids.map(Clone::clone), names, &explanation, same_class, settings.units);
            open(Subject::Pair(Box::new(lesson)));
        }
        LessonAction::TogglePresenting => classroom.presenting = !classroom.presenting,
        LessonAction::ToggleAnswer => classroom.hides_answer = !classroom.hides_answer,
        LessonAction::Reset => classroom.reset(),
        LessonAction::Close => NextState::set_if_neq(&mut screen, Screen::Model),
    }
}

pub(super) fn save(chosen: On<FilesChosen>, mut commands: Commands, classroom: Res<Classroom>) {
    if let Purpose::Lesson = chosen.purpose {
        let path = &chosen.paths[0];
        commands.trigger(Notice::of(classroom.save(path).map(|()| format!("Saved {}", path.display()))));
    }
}

pub(super) fn make_way(_: On<ProjectOpened>, mut commands: Commands) {
    commands.trigger(LessonAction::Close);
}

pub(super) fn clear_away(mut classroom: ResMut<Classroom>) {
    *classroom = Classroom::default();
}
