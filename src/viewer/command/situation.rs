//! Which commands can be run, and which switches are on.

use super::list::Command;
use super::menus::Menu;
use crate::model::Proposals;
use crate::resolve::Mode;
use crate::review::openings::Openings;
use crate::review::{Choice, Status};
use crate::viewer::advisor::{AdviceOptions, BatchResolve};
use crate::viewer::camera::View;
use crate::viewer::classroom::Screen;
use crate::viewer::edit::{Tool, ToolOptions};
use crate::viewer::measure::Measures;
use crate::viewer::meeting_mode::MeetingMode;
use crate::viewer::projector::Projector;
use crate::viewer::render::Renderer;
use crate::viewer::review::{ClashList, Exported, place_of};
use crate::viewer::section::{Facing, Sections};
use crate::viewer::selection::SelectionContext;
use crate::viewer::settings::{ColourBy, LeftTab, RightTab, Settings};
use crate::viewer::views::ActiveViewpoint;
use crate::workspace::{FirstCheck, History};
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::state::prelude::*;

#[derive(SystemParam)]
pub struct Situation<'w> {
    context: SelectionContext<'w>,
    settings: Res<'w, Settings>,
    tools: Res<'w, ToolOptions>,
    advice: Res<'w, AdviceOptions>,
    view: Res<'w, View>,
    list: Res<'w, ClashList>,
    openings: Res<'w, Openings>,
    history: Res<'w, History>,
    proposals: Res<'w, Proposals>,
    screen: Res<'w, State<Screen>>,
    projector: Res<'w, Projector>,
    measures: Res<'w, Measures>,
    sections: Res<'w, Sections>,
    mode: Res<'w, MeetingMode>,
    exported: Res<'w, Exported>,
    active_viewpoint: Res<'w, ActiveViewpoint>,
    first_check: Option<Res<'w, FirstCheck>>,
    batch_resolve: Option<Res<'w, BatchResolve>>,
    renderer: Option<Res<'w, Renderer>>,
}

impl Situation<'_> {
    fn is_in_lesson(&self) -> bool {
        *self.screen == Screen::Lesson
    }

    fn is_teaching(&self) -> bool {
        self.is_in_lesson() || self.projector.is_on_model
    }

    pub fn is_in_meeting(&self) -> bool {
        self.mode.0 && !self.is_in_lesson()
    }

    pub fn is_in_first_check(&self) -> bool {
        self.first_check.is_some()
    }

    pub fn tool(&self) -> Tool {
        self.tools.tool
    }

    pub fn lists_proposals(&self) -> bool {
        self.settings.left == LeftTab::Changes
            && self.batch_resolve.as_ref().is_some_and(|batch_resolve| batch_resolve.current.is_some())
    }

    pub fn can_nudge(&self) -> bool {
        !self.is_in_lesson() && !self.mode.0 && !self.is_in_first_check() && !self.context.selection.elements.is_empty()
    }

    pub fn is_enabled(&self, command: Command) -> bool {
        self.why_not(command).is_none()
    }

    /// What keeps a command from acting, if anything does.
    pub fn why_not(&self, command: Command) -> Option<&'static str> {
        use Command::*;
        let SelectionContext { selection, layout, cutaway, ledger, .. } = &self.context;
        let has_selection = (!selection.elements.is_empty(), "select an element first");
        let has_openings = (self.openings.iter().next().is_some(), "no run needs an opening");
        let has_clashes = (!self.list.items.is_empty(), "no clash is listed");
        let has_agenda = (!ledger.meeting.agenda.is_empty(), "nothing is on the agenda");
        let has_issues = (selection.has_issues(), "choose a clash first");
        // What acts on the building waits while a lesson hides that.
        let needs_building = || {
            let menus = [Menu::Edit, Menu::View, Menu::Display, Menu::Review, Menu::Meeting];
            matches!(command, PlaceModel | Reload)
                || (command != DarkTheme && menus.iter().any(|menu| menu.has(command)))
        };
        let (is_met, reason) = match command {
            _ if self.is_in_lesson() && needs_building() => (false, "go back to the model first"),
            _ if self.projector.is_on_model && self.waits_for_class(command) => (false, "go back to the model first"),
            _ if self.is_in_meeting() && self.waits_for_meeting(command) => (false, "leave meeting mode first"),
            _ if self.is_in_first_check() && self.waits_for_check(command) => (false, "wait for the check to finish"),
            _ if is_exported_in_part(command) && *self.exported == Exported::Agenda && !has_agenda.0 => has_agenda,
            _ if is_exported_in_part(command) && *self.exported == Exported::Selection && !has_issues.0 => has_issues,
            Presentation | HideAnswer | CloseLesson => (self.is_teaching(), "open a lesson, or show a pair to a class"),
            NextLine | ResetLesson | SaveLesson => (self.is_in_lesson(), "open a lesson first"),
            ExportChanges | ExportChangePage | ExportDrawings | ExportRevit | ExportIfc | ResetAll => {
                (!self.proposals.is_empty(), "nothing has been changed")
            }
            ExportBcf2 | ExportBcf3 if *self.exported == Exported::List => has_clashes,
            ExportOpenings | ExportVoids => has_openings,
            Next | Previous if self.lists_proposals() => return None,
            Next | Previous if self.settings.left == LeftTab::Openings => has_openings,
            Next | Previous if self.settings.left == LeftTab::Agenda => has_agenda,
            Next | Previous | ChooseAll => has_clashes,
            SetAside => {
                (!selection.clashes.is_empty() || selection.single().is_some(), "choose a clash or one element first")
            }
            BringBack => (self.is_aside_in_view(), "choose a clash that was set aside"),
            ClearAgenda | TakeAgenda => has_agenda,
            Earlier | Later => (place_of(selection, ledger).is_some(), "go to an issue on the agenda first"),
            KeepView | ResetView => (self.active_viewpoint.subject().is_some(), "go to an issue first"),
            RubOut | RubOutAll => {
                (self.active_viewpoint.marks(ledger).next().is_some(), "nothing is drawn on this view")
            }
            Undo => (self.history.next_undo().is_some(), "there is nothing to take back"),
            Redo => (self.history.next_redo().is_some(), "nothing has been undone"),
            TakeEquipment => (self.tools.keeps_connected, "switch on Keep connected first"),
            PlaceModel => (layout.building.files.iter().any(|file| !file.is_typed()), "open a model first"),
            CopyBoxes | AccessZone => (selection.typed(layout).next().is_some(), "select a typed-in box first"),
            SelectRun | Grab | Lock | ResetPosition | Delete => has_selection,
            FrameSelection | Hide | Isolate | MoreFixes | CheckRoute => has_selection,
            SectionAcross | SectionAlong if !self.is_on(command) => has_selection,
            MarkNew | MarkActive | MarkReviewed | MarkApproved | OnAgenda | TakeSelection => has_issues,
            Explain | ShowToClass | MeasureGap => {
                (self.context.pair().is_some(), "choose a clash, or select two elements")
            }
            Smooth => (self.renderer.as_ref().is_none_or(|renderer| renderer.can_smooth), "OpenGL cannot do this"),
            ClearMeasures => (!self.measures.is_empty(), "nothing is measured"),
            Plan => (!layout.building.floors.distinct().is_empty(), "no storey of these models has a level"),
            SectionBox | AlignSection | Solid | Ghost if cutaway.plan.is_some() => (false, "leave the plan first"),
            AlignSection if cutaway.section.is_none() => (false, "switch on the section box first"),
            AlignSection => has_selection,
            _ => return None,
        };
        (!is_met).then_some(reason)
    }

    /// Whether it could move something, or leads to a panel that meeting mode does not show.
    fn waits_for_meeting(&self, command: Command) -> bool {
        use Command::*;
        match command {
            Undo => self.history.undo_changes_more_than_review(),
            Redo => self.history.redo_changes_more_than_review(),
            Escape | SelectRun => false,
            PlaceModel | MoreFixes | Resolve | CheckRoute | ShowToClass => true,
            _ => Menu::Edit.has(command),
        }
    }

    /// Whether it leads to a panel that the projector's view of the model does not show.
    fn waits_for_class(&self, command: Command) -> bool {
        use Command::*;
        Menu::Meeting.has(command)
            || matches!(command, PlaceModel | MoreFixes | Resolve | CheckRoute | SectionAcross | SectionAlong)
    }

    /// Whether it could move something, start the check again, or use what is not measured yet.
    fn waits_for_check(&self, command: Command) -> bool {
        use Command::*;
        match command {
            ImportBcf | SetAside | BringBack => true,
            Next | Previous => self.settings.left != LeftTab::Clashes,
            _ => self.waits_for_meeting(command) || Menu::Export.has(command),
        }
    }

    /// The storey that the view is on.
    pub fn storey(&self) -> usize {
        self.context.storey(self.view.camera.target)
    }

    /// False for a command that is no switch.
    pub fn is_on(&self, command: Command) -> bool {
        use Command::*;
        match command {
            MoveTool => self.tools.tool == Tool::Move,
            RotateTool => self.tools.tool == Tool::Rotate,
            RerouteTool => self.tools.tool == Tool::Reroute,
            ResizeTool => self.tools.tool == Tool::Resize,
            MeasureTool => self.tools.tool == Tool::Measure,
            ArrowTool => self.tools.tool == Tool::Arrow,
            CloudTool => self.tools.tool == Tool::Cloud,
            TextTool => self.tools.tool == Tool::Text,
            MoreFixes => self.advice.shows_all && self.settings.right == RightTab::Clash,
            Meeting => self.mode.0,
            OnAgenda => self.is_on_agenda(),
            TakeList => *self.exported == Exported::List,
            TakeAgenda => *self.exported == Exported::Agenda,
            TakeSelection => *self.exported == Exported::Selection,
            KeepConnected => self.tools.keeps_connected,
            TakeEquipment => self.tools.mode() == Mode::WithEquipment,
            SlideToContact => self.tools.slides,
            ElementAxes => self.tools.own_axes,
            Lock => self.context.selection.is_locked(&self.context.layout),
            AccessZone => {
                self.context.selection.typed(&self.context.layout).any(|id| self.context.layout.solid(id).is_zone())
            }
            Orthographic => self.view.camera.orthographic,
            Ghost => self.context.cutaway.ghosts,
            SectionBox => self.context.cutaway.section_box().is_some(),
            Plan => self.context.cutaway.plan.is_some(),
            SectionAcross => self.sections.pane == Some(Facing::Across),
            SectionAlong => self.sections.pane == Some(Facing::Along),
            Solid => self.context.cutaway.is_solid,
            ColourByTrade => self.colours_by(ColourBy::Trade),
            ColourBySystem => self.colours_by(ColourBy::System),
            ColourByFile => self.colours_by(ColourBy::File),
            Highlight => self.settings.highlight,
            FileColours => self.settings.file_colours,
            Smooth => self.renderer.as_ref().is_some_and(|renderer| renderer.smooths(&self.settings)),
            DarkTheme => self.settings.dark,
            Statistics => self.settings.statistics,
            SectionEachClash => self.settings.section_on_step,
            MarkNew => self.has_status(Status::New),
            MarkActive => self.has_status(Status::Active),
            MarkReviewed => self.has_status(Status::Reviewed),
            MarkApproved => self.has_status(Status::Approved),
            Presentation => self.projector.is_large,
            HideAnswer => self.projector.hides_answer,
            _ => false,
        }
    }

    fn colours_by(&self, subject: ColourBy) -> bool {
        !self.settings.file_colours && self.settings.colour_by == subject
    }

    fn is_aside_in_view(&self) -> bool {
        self.context.clash_in_view().is_some_and(|record| record.why_aside(&self.context.layout).is_some())
    }

    fn is_on_agenda(&self) -> bool {
        let subjects = self.context.selection.subjects(&self.context.ledger);
        !subjects.is_empty() && subjects.iter().all(|subject| self.context.ledger.meeting.agenda.contains(subject))
    }

    fn has_status(&self, status: Status) -> bool {
        let ledger = &self.context.ledger;
        let chosen = self.context.selection.scope(ledger);
        let records = ledger.affected_by(&Choice::Status(status), &chosen.records);
        !chosen.is_empty()
            && records.into_iter().all(|index| ledger.records[index].status == status)
            && chosen.topics.into_iter().all(|index| ledger.topics[index].standing() == status)
    }
}

/// Whether it is an export that takes the list, the agenda or the selection.
fn is_exported_in_part(command: Command) -> bool {
    use Command::*;
    Menu::Export.has(command) && !matches!(command, TakeList | TakeAgenda | TakeSelection | ExportPicture)
}
