//! Which lesson is open.

use super::board::Unfolded;
use super::framing::Framing;
use super::lesson::Lesson;
use super::lessons::{self, Axes};
use super::question::Vote;
use crate::lessons::LESSONS;
use crate::scene::Check;
use crate::viewer::document::ProjectOpened;
use crate::viewer::edit::name;
use crate::viewer::projector::Projector;
use crate::viewer::selection::SelectionContext;
use crate::viewer::settings::Settings;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::state::prelude::*;
use bevy_egui::egui::Rect;
use std::sync::Arc;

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
    /// Puts the other panels away, and shows the shadows of the pair in view with their working.
    ShowPair,
    TogglePresenting,
    ToggleAnswer,
    NextLine,
    Reset,
    /// Leaves the lesson, or else the projector's view of the model.
    Close,
}

/// What is taught, and how it starts.
pub(super) struct Subject {
    /// Its index in [`LESSONS`]. A pair from the open building has none.
    pub index: Option<usize>,
    pub start: Arc<dyn Fn() -> Box<dyn Lesson> + Send + Sync>,
}

impl Subject {
    fn numbered(index: usize) -> Self {
        Self { index: Some(index), start: Arc::new(move || lessons::start(index)) }
    }
}

#[derive(Resource)]
pub struct Classroom {
    /// The picture with the working under it, in points.
    pub rect: Rect,
    subject: Subject,
    pub(super) lesson: Box<dyn Lesson>,
    pub(super) framing: Framing,
    pub(super) vote: Vote,
    /// The side panel has the scene's numbers, in place of the lesson's controls.
    pub(super) shows_inputs: bool,
    pub(super) unfolded: Unfolded,
    /// The working as it was in the last frame.
    pub(super) last_working: Vec<String>,
    pub(super) board: BoardSize,
}

/// The most that the board has needed in this part of the lesson, so that the picture does not jump at every step.
#[derive(Default)]
pub(super) struct BoardSize {
    pub conclusion: f32,
    pub working: f32,
    pub part: Option<&'static str>,
    pub is_large: bool,
}

impl Default for Classroom {
    fn default() -> Self {
        Self::new(Subject::numbered(0))
    }
}

impl Classroom {
    fn new(subject: Subject) -> Self {
        let lesson = (subject.start)();
        let framing = Framing::new(lesson.outlook());
        let vote = Vote::default();
        let unfolded = if lesson.starts_folded() { Unfolded::FOLDED } else { Unfolded::All };
        Self {
            rect: Rect::ZERO,
            subject,
            lesson,
            framing,
            vote,
            unfolded,
            last_working: Vec::new(),
            shows_inputs: false,
            board: BoardSize::default(),
        }
    }

    /// The lesson's index in [`LESSONS`], unless it explains a clash.
    pub fn index(&self) -> Option<usize> {
        self.subject.index
    }

    pub fn title(&self) -> String {
        self.index().map_or("Explain this clash".into(), |index| format!("{}. {}", index + 1, LESSONS[index].title))
    }

    pub fn is_busy(&self) -> bool {
        self.lesson.is_busy()
    }
}

#[derive(SystemParam)]
pub(super) struct Door<'w> {
    classroom: ResMut<'w, Classroom>,
    screen: Res<'w, State<Screen>>,
    next: ResMut<'w, NextState<Screen>>,
    check: Check<'w>,
}

impl Door<'_> {
    pub fn open(&mut self, subject: Subject) {
        *self.classroom = Classroom::new(subject);
        self.classroom.lesson.see_model(&self.check);
        NextState::set_if_neq(&mut self.next, Screen::Lesson);
    }

    fn is_in_lesson(&self) -> bool {
        *self.screen == Screen::Lesson
    }
}

pub(super) fn act(
    action: On<LessonAction>,
    mut door: Door,
    mut projector: ResMut<Projector>,
    context: SelectionContext,
    settings: Res<Settings>,
) {
    match *action {
        LessonAction::Open(index) => door.open(Subject::numbered(index)),
        LessonAction::Explain => {
            let Some(pair) = context.pair() else { return };
            let layout = &context.layout;
            let solids = pair.map(|id| layout.solid(id));
            let explanation = layout.checker.explain(&layout.building, pair, solids);
            let names = pair.map(|id| name(layout, id));
            let same_class = layout.building.same_class(pair);
            let lesson = Axes::of_pair(solids.map(Clone::clone), names, &explanation, same_class, settings.units);
            door.open(Subject { index: None, start: Arc::new(move || Box::new(lesson.clone())) });
        }
        LessonAction::ShowPair => projector.is_on_model = true,
        LessonAction::TogglePresenting => projector.is_large = !projector.is_large,
        LessonAction::ToggleAnswer => {
            projector.hides_answer = !projector.hides_answer;
            if projector.hides_answer {
                door.classroom.unfolded.forget_results();
            }
        }
        LessonAction::NextLine => {
            let classroom = &mut *door.classroom;
            classroom.unfolded = classroom.unfolded.with_next_line(classroom.last_working.len());
        }
        LessonAction::Reset => {
            let Subject { index, start } = &door.classroom.subject;
            let subject = Subject { index: *index, start: start.clone() };
            door.open(subject);
        }
        LessonAction::Close => {
            if !door.is_in_lesson() {
                *projector = Projector::default();
            }
            NextState::set_if_neq(&mut door.next, Screen::Model);
        }
    }
}

pub(super) fn make_way(opened: On<ProjectOpened>, mut door: Door, mut projector: ResMut<Projector>) {
    if door.classroom.lesson.see_model(&door.check) {
        return;
    }
    if !opened.continues {
        *projector = Projector::default();
    }
    NextState::set_if_neq(&mut door.next, Screen::Model);
}

pub(super) fn clear_away(mut classroom: ResMut<Classroom>, mut projector: ResMut<Projector>) {
    *classroom = Classroom::default();
    if !projector.is_on_model {
        *projector = Projector::default();
    }
}
