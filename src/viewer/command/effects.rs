//! What each command asks of the features.

use super::list::Command;
use super::situation::Situation;
use crate::formats::bcf::Version;
use crate::geometry::Vec3;
use crate::review::{Choice, Status};
use crate::viewer::advisor::{AdviceAction, FixPreviewAction, ResolveAction};
use crate::viewer::camera::CameraAction;
use crate::viewer::classroom::LessonAction;
use crate::viewer::dialog::{self, Dialog, DialogAction, Naming, NewIssue, Purpose};
use crate::viewer::document::DocumentAction;
use crate::viewer::drag::DragAction;
use crate::viewer::edit::{EditAction, Tool, ToolAction};
use crate::viewer::inspect::RouteAction;
use crate::viewer::measure::MeasureAction;
use crate::viewer::meeting_mode::SetMeetingMode;
use crate::viewer::placing::PlaceAction;
use crate::viewer::review::{AgendaAction, Decision, ExportOnly, Exported, ListAction};
use crate::viewer::section::{Facing, SectionAction};
use crate::viewer::selection::{SelectionAction, ShowAction};
use crate::viewer::settings::{ColourBy, LeftTab, RightTab, SettingsAction};
use crate::viewer::views::{MarkAction, ViewAction};
use bevy::ecs::prelude::{Commands, On};

const FROM_A_CORNER: Vec3 = Vec3::new(0.6, 1.0, -0.7);

fn ask_for(purpose: Purpose) -> DialogAction {
    DialogAction::Open(Dialog::System(purpose))
}

/// Whether a proposal that is being shown can stay in view.
fn only_looks(command: Command) -> bool {
    use Command::*;
    matches!(
        command,
        Next | Previous
            | FromTop
            | FromFront
            | FromSide
            | FromCorner
            | Orthographic
            | Ghost
            | SectionBox
            | Statistics
            | Plan
    )
}

pub(super) fn run(command: On<Command>, mut commands: Commands, now: Situation) {
    use Command::*;
    commands.trigger(DialogAction::ShowWelcome(*command == Welcome));
    if !only_looks(*command) {
        commands.trigger(FixPreviewAction::End);
    }
    let switching = |tool: Tool| ToolAction::Use(if now.tool() == tool { Tool::Move } else { tool });
    match *command {
        NewScene => commands.trigger(DocumentAction::LeaveFor(dialog::Next::Empty)),
        Open => commands.trigger(ask_for(Purpose::Open)),
        OpenDemo => commands.trigger(DocumentAction::LeaveFor(dialog::Next::Demo)),
        AddModels => commands.trigger(ask_for(Purpose::Add)),
        PlaceModel => commands.trigger(PlaceAction::Open(None)),
        Reload => commands.trigger(DocumentAction::Reload(None)),
        Save => commands.trigger(DocumentAction::Save(None)),
        UseTemplate => commands.trigger(ask_for(Purpose::UseTemplate)),
        SaveTemplate => commands.trigger(ask_for(Purpose::SaveTemplate)),
        SaveAs => commands.trigger(ask_for(Purpose::Save(None))),
        TakeList => commands.trigger(ExportOnly(Exported::List)),
        TakeAgenda => commands.trigger(ExportOnly(Exported::Agenda)),
        TakeSelection => commands.trigger(ExportOnly(Exported::Selection)),
        ExportWorkbook => commands.trigger(ask_for(Purpose::Workbook)),
        ExportChanges => commands.trigger(ask_for(Purpose::Changes)),
        ExportChangePage => commands.trigger(ask_for(Purpose::ChangePage)),
        ExportDrawings => commands.trigger(ask_for(Purpose::Drawings)),
        ExportRevit => commands.trigger(ask_for(Purpose::Revit)),
        ExportIfc => commands.trigger(ask_for(Purpose::Ifc)),
        ExportBcf2 => commands.trigger(ask_for(Purpose::Bcf(Version::V2_1))),
        ExportBcf3 => commands.trigger(ask_for(Purpose::Bcf(Version::V3_0))),
        ExportHtml => commands.trigger(ask_for(Purpose::Html)),
        ExportCsv => commands.trigger(ask_for(Purpose::Csv)),
        ExportOpenings => commands.trigger(ask_for(Purpose::OpeningsCsv)),
        ExportVoids => commands.trigger(ask_for(Purpose::Voids)),
        ExportPicture => commands.trigger(ask_for(Purpose::Picture)),
        ImportBcf => commands.trigger(ask_for(Purpose::ImportBcf)),
        Quit => commands.trigger(DocumentAction::LeaveFor(dialog::Next::Quit)),

        Undo => commands.trigger(EditAction::Undo),
        Redo => commands.trigger(EditAction::Redo),
        Escape if !now.tool().changes_elements() => {
            commands.trigger(MeasureAction::Pick(None));
            commands.trigger(ToolAction::Use(Tool::Move));
        }
        Escape => commands.trigger(SelectionAction::Escape),
        SelectRun => commands.trigger(SelectionAction::SelectRun),
        MoveTool => commands.trigger(ToolAction::Use(Tool::Move)),
        RotateTool => commands.trigger(switching(Tool::Rotate)),
        RerouteTool => commands.trigger(ToolAction::Use(Tool::Reroute)),
        ResizeTool => commands.trigger(ToolAction::Use(Tool::Resize)),
        MeasureTool => commands.trigger(switching(Tool::Measure)),
        MeasureGap => commands.trigger(MeasureAction::Gap),
        ClearMeasures => commands.trigger(MeasureAction::Clear),
        Grab => commands.trigger(DragAction::Grab),
        KeepConnected => commands.trigger(ToolAction::ToggleConnected),
        TakeEquipment => commands.trigger(ToolAction::ToggleEquipment),
        SlideToContact => commands.trigger(ToolAction::ToggleSlide),
        ElementAxes => commands.trigger(ToolAction::ToggleOwnAxes),
        Lock => commands.trigger(EditAction::ToggleLock),
        ResetPosition => commands.trigger(EditAction::ResetSelection),
        ResetAll => commands.trigger(EditAction::ResetAll),
        AddBox => commands.trigger(EditAction::AddBox),
        CopyBoxes => commands.trigger(EditAction::CopyBoxes),
        AccessZone => commands.trigger(EditAction::SetZone(!now.is_on(AccessZone))),
        Delete => commands.trigger(EditAction::Delete),

        FrameSelection => commands.trigger(SelectionAction::FrameSelection),
        FrameAll => commands.trigger(SelectionAction::FrameAll),
        FromTop => commands.trigger(CameraAction::LookAlong(Vec3::NEG_Z)),
        FromFront => commands.trigger(CameraAction::LookAlong(Vec3::Y)),
        FromSide => commands.trigger(CameraAction::LookAlong(Vec3::NEG_X)),
        FromCorner => commands.trigger(CameraAction::LookAlong(FROM_A_CORNER)),
        Orthographic => commands.trigger(CameraAction::Orthographic(!now.is_on(Orthographic))),
        Hide => commands.trigger(ShowAction::Hide),
        Isolate => commands.trigger(ShowAction::Isolate),
        ShowAll => commands.trigger(ShowAction::ShowAll),
        Ghost => commands.trigger(ShowAction::ToggleGhosts),
        SectionBox => commands.trigger(ShowAction::ToggleSection),
        AlignSection => commands.trigger(ShowAction::TurnSection(None)),
        Plan => commands.trigger(ShowAction::ShowPlan((!now.is_on(Plan)).then(|| now.storey()))),
        SectionAcross => commands.trigger(SectionAction::Show((!now.is_on(SectionAcross)).then_some(Facing::Across))),
        SectionAlong => commands.trigger(SectionAction::Show((!now.is_on(SectionAlong)).then_some(Facing::Along))),
        Solid => commands.trigger(ShowAction::ToggleSolid),
        ColourByTrade => commands.trigger(SettingsAction::ColourBy(ColourBy::Trade)),
        ColourBySystem => commands.trigger(SettingsAction::ColourBy(ColourBy::System)),
        ColourByFile => commands.trigger(SettingsAction::ColourBy(ColourBy::File)),
        Highlight => commands.trigger(SettingsAction::ToggleHighlight),
        FileColours => commands.trigger(SettingsAction::ToggleFileColours),
        Smooth => commands.trigger(SettingsAction::Smooth(!now.is_on(Smooth))),
        DarkTheme => commands.trigger(SettingsAction::ToggleDark),
        Statistics => commands.trigger(SettingsAction::ToggleStatistics),

        Next if now.lists_proposals() => commands.trigger(FixPreviewAction::Step(1)),
        Previous if now.lists_proposals() => commands.trigger(FixPreviewAction::Step(-1)),
        Next => commands.trigger(ListAction::Step(1)),
        Previous => commands.trigger(ListAction::Step(-1)),
        Coverage => commands.trigger(DialogAction::Open(Dialog::Coverage)),
        SectionEachClash => commands.trigger(SettingsAction::ToggleSectionOnStep),
        MarkNew => commands.trigger(Decision::Set(Choice::Status(Status::New))),
        MarkActive => commands.trigger(Decision::Set(Choice::Status(Status::Active))),
        MarkReviewed => commands.trigger(Decision::Set(Choice::Status(Status::Reviewed))),
        MarkApproved => commands.trigger(Decision::Set(Choice::Status(Status::Approved))),
        SetAside => commands.trigger(Decision::SetAside),
        BringBack => commands.trigger(Decision::BringBack(None)),
        ChooseAll => commands.trigger(ListAction::ChooseAll),
        MoreFixes => {
            commands.trigger(AdviceAction::ShowAll(!now.is_on(MoreFixes)));
            commands.trigger(SettingsAction::Right(RightTab::Clash));
        }
        Resolve => {
            commands.trigger(SettingsAction::Left(LeftTab::Changes));
            commands.trigger(ResolveAction::Start);
        }
        CheckRoute => {
            commands.trigger(RouteAction::Start);
            commands.trigger(SettingsAction::Right(RightTab::Element));
        }
        ShowToClass => commands.trigger(LessonAction::ShowPair),
        Explain => commands.trigger(LessonAction::Explain),

        Meeting => commands.trigger(SetMeetingMode(!now.is_on(Meeting))),
        OnAgenda => commands.trigger(AgendaAction::Toggle),
        Earlier => commands.trigger(AgendaAction::Shift(-1)),
        Later => commands.trigger(AgendaAction::Shift(1)),
        ClearAgenda => commands.trigger(AgendaAction::Clear),
        Raise => commands.trigger(DialogAction::Open(Dialog::Raise(NewIssue::default()))),
        Owners => commands.trigger(DialogAction::Open(Dialog::Owners)),
        SaveView => commands.trigger(DialogAction::Open(Dialog::Name(Naming::View, String::new()))),
        KeepView => commands.trigger(ViewAction::Keep),
        ResetView => commands.trigger(ViewAction::Reset),
        ArrowTool => commands.trigger(switching(Tool::Arrow)),
        CloudTool => commands.trigger(switching(Tool::Cloud)),
        TextTool => commands.trigger(switching(Tool::Text)),
        RubOut => commands.trigger(MarkAction::RemoveLast),
        RubOutAll => commands.trigger(MarkAction::Clear),

        Presentation => commands.trigger(LessonAction::TogglePresenting),
        HideAnswer => commands.trigger(LessonAction::ToggleAnswer),
        NextLine => commands.trigger(LessonAction::NextLine),
        ResetLesson => commands.trigger(LessonAction::Reset),
        SaveLesson => commands.trigger(ask_for(Purpose::Lesson)),
        CloseLesson | Welcome => commands.trigger(LessonAction::Close),
        Palette => commands.trigger(DialogAction::Open(Dialog::Palette)),
        Controls => commands.trigger(DialogAction::Open(Dialog::Help)),
    }
}
