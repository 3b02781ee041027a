//! The one message that input and panels send, and the one system that carries it out.

use super::advisor::{AdviceAction, FixPreview, FixPreviewAction, ResolveAction};
use super::camera::CameraAction;
use super::classroom::LessonAction;
use super::command::{Command, KeyPress};
use super::dialog::DialogAction;
use super::document::{DocumentAction, ProjectOpened};
use super::drag::{Drag, DragAction, Steered};
use super::edit::{EditAction, RunAction, ToolAction};
use super::inspect::RouteAction;
use super::markers::BoxAction;
use super::measure::MeasureAction;
use super::meeting_mode::{MeetingMode, SetMeetingMode};
use super::notice::Notice;
use super::paint::Hover;
use super::placing::PlaceAction;
use super::review::{AgendaAction, Decision, ExportOnly, FilterAction, ListAction, UseMethod};
use super::section::SectionAction;
use super::selection::{SelectionAction, ShowAction, TreeAction};
use super::settings::SettingsAction;
use super::views::{MarkAction, ViewAction};
use crate::review::Choice;
use crate::scene::Stage;
use crate::workspace::FirstCheck;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_message::<Action>().add_observer(forget);
    app.add_systems(Update, dispatch.in_set(Stage::Act).before(Steered));
}

macro_rules! actions {
    ($($variant:ident($event:ty),)*) => {
        /// Something that the user asks for. Each variant holds the event that one feature observes.
        #[derive(Message, Clone, Debug)]
        pub enum Action {
            $($variant($event),)*
        }

        impl Action {
            fn trigger(self, world: &mut World) {
                match self {
                    $(Self::$variant(event) => world.trigger(event),)*
                }
            }
        }

        $(impl From<$event> for Action {
            fn from(event: $event) -> Self {
                Self::$variant(event)
            }
        })*
    };
}

actions! {
    Advice(AdviceAction),
    Agenda(AgendaAction),
    Box(BoxAction),
    Camera(CameraAction),
    Command(Command),
    Decision(Decision),
    Dialog(DialogAction),
    Document(DocumentAction),
    Drag(DragAction),
    Edit(EditAction),
    Export(ExportOnly),
    Filter(FilterAction),
    FixPreview(FixPreviewAction),
    Hover(Hover),
    Key(KeyPress),
    Lesson(LessonAction),
    List(ListAction),
    Mark(MarkAction),
    Measure(MeasureAction),
    Meeting(SetMeetingMode),
    Method(UseMethod),
    Notice(Notice),
    Place(PlaceAction),
    Resolve(ResolveAction),
    Route(RouteAction),
    Run(RunAction),
    Section(SectionAction),
    Selection(SelectionAction),
    Settings(SettingsAction),
    Show(ShowAction),
    Tool(ToolAction),
    Tree(TreeAction),
    View(ViewAction),
}

impl Action {
    /// A drag is planned on the project and the selection as they were when it began. So it is
    /// cancelled by anything that is not known to leave those alone.
    fn lets_drag_go_on(&self) -> bool {
        match self {
            Self::Drag(_) | Self::Key(_) | Self::Camera(_) | Self::Measure(_) | Self::Section(_) => true,
            Self::Settings(_) | Self::Notice(_) | Self::Hover(_) | Self::Tree(_) => true,
            Self::List(action) => !matches!(
                action,
                ListAction::Open(_) | ListAction::OpenTopic(_) | ListAction::ExtendTo(_) | ListAction::Step(_)
            ),
            _ => false,
        }
    }

    /// A command is refused with its reason, so only what the pointer and the panels send is meant here.
    fn may_move_something(&self) -> bool {
        matches!(
            self,
            Self::Drag(_) | Self::Edit(_) | Self::Run(_) | Self::Advice(_) | Self::Resolve(_) | Self::Place(_)
        )
    }

    /// Other rules may be the very thing to shorten the check, and only the start of a drag needs refusing.
    fn waits_for_first_check(&self) -> bool {
        match self {
            Self::Edit(EditAction::SetRules { .. }) | Self::Advice(_) => false,
            // A new nature would have the check start again.
            Self::Decision(decision) => matches!(
                decision,
                Decision::Set(Choice::Nature(_))
                    | Decision::FamilyNature(..)
                    | Decision::SetAside
                    | Decision::BringBack(_)
            ),
            Self::Drag(action) => {
                matches!(action, DragAction::Press { .. } | DragAction::Grab | DragAction::Draw | DragAction::Steer(_))
            }
            _ => self.may_move_something(),
        }
    }

    /// A preview shows what is not made yet, so nothing else may see the project while it lasts. A key becomes a
    /// command, and a command decides for itself.
    fn keeps_fix_preview(&self) -> bool {
        match self {
            Self::FixPreview(_) | Self::Key(_) | Self::Command(_) | Self::Camera(_) => true,
            // Nothing is selected, so no drag can begin.
            Self::Drag(_) => true,
            Self::Measure(MeasureAction::Point(_)) => true,
            Self::Notice(_) | Self::Hover(_) | Self::Resolve(ResolveAction::Stop) => true,
            Self::Show(action) => matches!(
                action,
                ShowAction::MoveSectionSide { .. } | ShowAction::TurnSection(_) | ShowAction::ShowPlan(_)
            ),
            Self::Settings(action) => !matches!(action, SettingsAction::Left(_)),
            _ => false,
        }
    }
}

/// Carries out the actions in order, each to its end before the next.
fn dispatch(world: &mut World) {
    let actions: Vec<Action> = world.resource_mut::<Messages<Action>>().drain().collect();
    for action in actions {
        if world.resource::<MeetingMode>().0 && action.may_move_something() {
            continue;
        }
        if world.contains_resource::<FirstCheck>() && action.waits_for_first_check() {
            world.trigger(Notice::wait_for_check());
            continue;
        }
        if world.contains_resource::<Drag>() && !action.lets_drag_go_on() {
            world.trigger(DragAction::Cancel);
            world.flush();
        }
        if world.contains_resource::<FixPreview>() && !action.keeps_fix_preview() {
            world.trigger(FixPreviewAction::End);
            world.flush();
        }
        action.trigger(world);
        world.flush();
    }
}

/// Actions that are waiting may name elements of the project before.
fn forget(_: On<ProjectOpened>, mut actions: ResMut<Messages<Action>>) {
    actions.clear();
}
