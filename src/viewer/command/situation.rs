//! Which commands can be run, and which switches are on.

use super::list::Command;
use super::menus::Menu;
use crate::model::Proposals;
use crate::resolve::Mode;
use crate::review::Status;
use crate::review::openings::Openings;
use crate::viewer::advisor::Glimpse;
use crate::viewer::camera::View;
use crate::viewer::classroom::{Classroom, Screen};
use crate::viewer::edit::{Tool, ToolOptions};
use crate::viewer::render::Renderer;
use crate::viewer::review::ClashList;
use crate::viewer::selection::Sight;
use crate::viewer::settings::{LeftTab, Settings};
use crate::workspace::History;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::state::prelude::*;

#[derive(SystemParam)]
pub struct Situation<'w> {
    sight: Sight<'w>,
    settings: Res<'w, Settings>,
    tools: Res<'w, ToolOptions>,
    view: Res<'w, View>,
    list: Res<'w, ClashList>,
    openings: Res<'w, Openings>,
    history: Res<'w, History>,
    proposals: Res<'w, Proposals>,
    screen: Res<'w, State<Screen>>,
    classroom: Res<'w, Classroom>,
    glimpse: Option<Res<'w, Glimpse>>,
    renderer: Option<Res<'w, Renderer>>,
}

impl Situation<'_> {
    fn is_in_lesson(&self) -> bool {
        *self.screen == Screen::Lesson
    }

    pub fn shows_proposal(&self) -> bool {
        self.glimpse.is_some()
    }

    pub fn can_nudge(&self) -> bool {
        !self.is_in_lesson() && !self.sight.selection.elements.is_empty()
    }

    pub fn is_enabled(&self, command: Command) -> bool {
        use Command::*;
        let selection = &self.sight.selection;
        // What acts on the building waits while a lesson hides that.
        let needs_building =
            || command != DarkTheme && [Menu::Edit, Menu::View, Menu::Review].iter().any(|menu| menu.has(command));
        match command {
            _ if self.is_in_lesson() && needs_building() => false,
            Presentation | HideAnswer | ResetLesson | SaveLesson | CloseLesson => self.is_in_lesson(),
            ExportChanges | ExportChangePage | ExportIfc | ResetAll => !self.proposals.is_empty(),
            ExportBcf2 | ExportBcf3 => !self.list.groups.is_empty() || !self.sight.ledger.topics.is_empty(),
            ExportOpenings | ExportVoids => self.openings.iter().next().is_some(),
            Next | Previous if self.settings.left == LeftTab::Openings => self.openings.iter().next().is_some(),
            Next | Previous => self.shows_proposal() || !self.list.groups.is_empty(),
            Undo => self.history.next_undo().is_some(),
            Redo => self.history.next_redo().is_some(),
            TakeEquipment => self.tools.keeps_connected,
            PlaceModel => !self.is_in_lesson() && self.sight.layout.building.files.iter().any(|file| !file.is_typed()),
            CopyBoxes | AccessZone => selection.typed(&self.sight.layout).next().is_some(),
            SelectRun | Grab | Lock | ResetPosition | Delete => !selection.elements.is_empty(),
            FrameSelection | Hide | Isolate | SuggestMoves | CheckRoute => !selection.elements.is_empty(),
            MarkNew | MarkActive | MarkReviewed | MarkApproved => !selection.clashes.is_empty(),
            Explain => self.sight.pair().is_some(),
            _ => true,
        }
    }

    /// False for a command that is no switch.
    pub fn is_on(&self, command: Command) -> bool {
        use Command::*;
        match command {
            MoveTool => self.tools.tool == Tool::Move,
            RotateTool => self.tools.tool == Tool::Rotate,
            OffsetTool => self.tools.tool == Tool::Offset,
            ResizeTool => self.tools.tool == Tool::Resize,
            KeepConnected => self.tools.keeps_connected,
            TakeEquipment => self.tools.mode() == Mode::WithEquipment,
            SlideToContact => self.tools.slides,
            ElementAxes => self.tools.own_axes,
            Lock => self.sight.selection.is_locked(&self.sight.layout),
            AccessZone => {
                self.sight.selection.typed(&self.sight.layout).any(|id| self.sight.layout.solid(id).is_zone())
            }
            Orthographic => self.view.camera.orthographic,
            Ghost => self.sight.cutaway.ghosts,
            SectionBox => self.sight.cutaway.section.is_some(),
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
            Presentation => self.classroom.presenting,
            HideAnswer => self.classroom.hides_answer,
            _ => false,
        }
    }

    fn has_status(&self, status: Status) -> bool {
        let ledger = &self.sight.ledger;
        let records = self.sight.selection.awaiting_status(ledger);
        !records.is_empty() && records.into_iter().all(|index| ledger.records[index].status == status)
    }
}
