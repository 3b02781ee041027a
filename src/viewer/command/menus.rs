//! Where each command stands in the menus.

use super::list::Command;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
pub enum Menu {
    File,
    Edit,
    View,
    Display,
    Review,
    Meeting,
    Export,
    Learn,
    Help,
}

/// A menu within a menu, for choices that are not fixed commands.
#[derive(Clone, Copy, strum::IntoStaticStr)]
pub enum Submenu {
    #[strum(to_string = "Open recent")]
    Recent,
    #[strum(to_string = "Replace a model")]
    Replace,
    #[strum(to_string = "Remove a model")]
    Remove,
    Nudge,
    Snap,
    Units,
}

#[derive(Clone, Copy)]
pub enum Item {
    Run(Command),
    Sub(Submenu),
    /// An entry for each lesson.
    Lessons,
    Line,
}

impl Menu {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn items(self) -> &'static [Item] {
        use Command::*;
        use Item::*;
        match self {
            Self::File => &[
                Run(NewScene),
                Run(Open),
                Run(OpenDemo),
                Sub(Submenu::Recent),
                Run(AddModels),
                Run(Reload),
                Sub(Submenu::Replace),
                Sub(Submenu::Remove),
                Run(PlaceModel),
                Line,
                Run(Save),
                Run(SaveAs),
                Line,
                Run(UseTemplate),
                Run(SaveTemplate),
                Run(ImportBcf),
                Line,
                Run(Quit),
            ],
            Self::Edit => &[
                Run(Undo),
                Run(Redo),
                Run(Escape),
                Run(SelectRun),
                Line,
                Run(MoveTool),
                Run(RotateTool),
                Run(RerouteTool),
                Run(ResizeTool),
                Run(Grab),
                Sub(Submenu::Nudge),
                Line,
                Run(KeepConnected),
                Run(TakeEquipment),
                Run(SlideToContact),
                Run(ElementAxes),
                Sub(Submenu::Snap),
                Line,
                Run(Lock),
                Run(ResetPosition),
                Run(ResetAll),
                Line,
                Run(AddBox),
                Run(CopyBoxes),
                Run(AccessZone),
                Run(Delete),
            ],
            Self::View => &[
                Run(FrameSelection),
                Run(FrameAll),
                Line,
                Run(FromTop),
                Run(FromFront),
                Run(FromSide),
                Run(FromCorner),
                Run(Orthographic),
                Line,
                Run(Hide),
                Run(Isolate),
                Run(ShowAll),
                Line,
                Run(Plan),
                Run(SectionAcross),
                Run(SectionAlong),
                Run(SectionBox),
                Run(AlignSection),
            ],
            Self::Display => &[
                Run(Solid),
                Run(Ghost),
                Run(Highlight),
                Line,
                Run(ColourByTrade),
                Run(ColourBySystem),
                Run(ColourByFile),
                Run(FileColours),
                Line,
                Run(Smooth),
                Run(DarkTheme),
                Run(Statistics),
                Sub(Submenu::Units),
            ],
            Self::Review => &[
                Run(Next),
                Run(Previous),
                Run(ChooseAll),
                Run(Coverage),
                Run(SectionEachClash),
                Line,
                Run(MarkNew),
                Run(MarkActive),
                Run(MarkReviewed),
                Run(MarkApproved),
                Run(SetAside),
                Run(BringBack),
                Line,
                Run(MoreFixes),
                Run(Resolve),
                Run(CheckRoute),
                Run(Explain),
                Run(ShowToClass),
                Line,
                Run(MeasureTool),
                Run(MeasureGap),
                Run(ClearMeasures),
            ],
            Self::Meeting => &[
                Run(Meeting),
                Line,
                Run(OnAgenda),
                Run(Earlier),
                Run(Later),
                Run(ClearAgenda),
                Line,
                Run(Raise),
                Run(Owners),
                Line,
                Run(SaveView),
                Run(KeepView),
                Run(ResetView),
                Line,
                Run(ArrowTool),
                Run(CloudTool),
                Run(TextTool),
                Run(RubOut),
                Run(RubOutAll),
            ],
            Self::Export => &[
                Run(TakeList),
                Run(TakeAgenda),
                Run(TakeSelection),
                Line,
                Run(ExportHtml),
                Run(ExportWorkbook),
                Run(ExportBcf2),
                Run(ExportBcf3),
                Run(ExportCsv),
                Line,
                Run(ExportOpenings),
                Run(ExportVoids),
                Line,
                Run(ExportDrawings),
                Run(ExportChangePage),
                Run(ExportChanges),
                Run(ExportRevit),
                Run(ExportIfc),
                Line,
                Run(ExportPicture),
            ],
            Self::Learn => &[
                Lessons,
                Line,
                Run(Presentation),
                Run(HideAnswer),
                Run(NextLine),
                Run(ResetLesson),
                Run(SaveLesson),
                Run(CloseLesson),
            ],
            Self::Help => &[Run(Palette), Run(Controls), Run(Welcome)],
        }
    }

    pub fn commands(self) -> impl Iterator<Item = Command> {
        self.items().iter().filter_map(|item| if let Item::Run(command) = *item { Some(command) } else { None })
    }

    pub fn has(self, command: Command) -> bool {
        self.commands().any(|own| own == command)
    }
}
