//! The commands. Each one's comment is its tooltip.

use bevy::ecs::event::Event;
use strum::EnumMessage;

#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, EnumMessage, strum::IntoStaticStr, strum::VariantArray)]
pub enum Command {
    /// Start an empty scene for typed-in boxes
    #[strum(to_string = "New scene")]
    NewScene,
    /// Open IFC models or a project
    #[strum(to_string = "Open…")]
    Open,
    /// A small building with clashes to fix
    #[strum(to_string = "Open the demo")]
    OpenDemo,
    /// Open more models beside these
    #[strum(to_string = "Add models…")]
    AddModels,
    /// Move and turn a model that is in the wrong place
    #[strum(to_string = "Place a model")]
    PlaceModel,
    /// Read the model files again, and take in what others have saved
    #[strum(to_string = "Reload models")]
    Reload,
    /// Save rules, proposals and decisions as a project
    Save,
    /// Save the project under another name
    #[strum(to_string = "Save as…")]
    SaveAs,
    /// Take a firm's rules, sets, limits, owners and decisions about families into this job
    #[strum(to_string = "Use a template…")]
    UseTemplate,
    /// Save the rules, sets, limits, owners and decisions about families for other jobs
    #[strum(to_string = "Save as template…")]
    SaveTemplate,
    /// Exports take the listed issues, and every opening and change
    #[strum(to_string = "Take the list")]
    TakeList,
    /// Exports take only the issues on the agenda, with their openings and fixes
    #[strum(to_string = "Take the agenda")]
    TakeAgenda,
    /// Exports take only the chosen issues, with their openings and fixes
    #[strum(to_string = "Take the selection")]
    TakeSelection,
    /// The proposals as CSV, to retype in the authoring tool
    #[strum(to_string = "Export change list as CSV…")]
    ExportChanges,
    /// A plan of each storey, and each fix in words and in two views, to scale
    #[strum(to_string = "Export drawings as PDF…")]
    ExportDrawings,
    /// The fixes as centrelines, with a pyRevit script that applies them. It has not been run in Revit
    #[strum(to_string = "Export a script for Revit…")]
    ExportRevit,
    /// The drawings and their words as one page
    #[strum(to_string = "Export change list as HTML…")]
    ExportChangePage,
    /// Copies of the models with the proposals carried out
    #[strum(to_string = "Export edited IFC…")]
    ExportIfc,
    /// A topic for each listed clash or group
    #[strum(to_string = "Export BCF 2.1…")]
    ExportBcf2,
    /// A topic for each listed clash or group
    #[strum(to_string = "Export BCF 3.0…")]
    ExportBcf3,
    /// The minutes: actions by owner, the trend, and each issue with its picture
    #[strum(to_string = "Export HTML report…")]
    ExportHtml,
    /// Sheets of issues, clashes, openings and changes, with pictures
    #[strum(to_string = "Export Excel workbook…")]
    ExportWorkbook,
    /// The clashes as plain text, for other programs
    #[strum(to_string = "Export clashes as CSV…")]
    ExportCsv,
    /// The schedule of openings, for a spreadsheet
    #[strum(to_string = "Export openings as CSV…")]
    ExportOpenings,
    /// The openings as provisions for voids, for the architect to link in
    #[strum(to_string = "Export openings as IFC voids…")]
    ExportVoids,
    /// A picture of the view
    #[strum(to_string = "Export view as PNG…")]
    ExportPicture,
    /// Take in statuses, comments and others' topics
    #[strum(to_string = "Import BCF…")]
    ImportBcf,
    /// Close Plenum
    Quit,
    /// Take back the last proposal, decision, rule or lock
    Undo,
    /// Make that change again
    Redo,
    /// Cancel a drag; else leave the clash; else deselect
    #[strum(to_string = "Cancel or deselect")]
    Escape,
    /// The run from one branch or plant to the next; again, all that is joined to it, up to plant
    #[strum(to_string = "Select the whole run")]
    SelectRun,
    /// Handles that move along axes and in planes
    #[strum(to_string = "Move")]
    MoveTool,
    /// Rings that turn the selection
    #[strum(to_string = "Rotate")]
    RotateTool,
    /// Edit the centreline of a run: pull a stretch, a leg or a corner, type a height, or draw a new route
    #[strum(to_string = "Reroute")]
    RerouteTool,
    /// Handles on the section of a duct, or on the faces of a typed-in box
    #[strum(to_string = "Resize")]
    ResizeTool,
    /// Click two corners, edges or faces; with Ctrl, a click takes the whole element
    #[strum(to_string = "Measure")]
    MeasureTool,
    /// The shortest gap between two selected elements, or those of the clash in view
    #[strum(to_string = "Measure the gap")]
    MeasureGap,
    /// Take all measurements out of the view
    #[strum(to_string = "Clear measurements")]
    ClearMeasures,
    /// Move with the pointer; then X, Y or Z, a number, and Enter
    Grab,
    /// Fittings follow and straights stretch; off moves the selection alone
    #[strum(to_string = "Keep connected")]
    KeepConnected,
    /// Terminals and equipment go with the run, where they would hold it
    #[strum(to_string = "Take equipment")]
    TakeEquipment,
    /// Stop at the first obstacle or clearance, and slide along it
    #[strum(to_string = "Slide to contact")]
    SlideToContact,
    /// Handles follow the element's own axes, not the world's
    #[strum(to_string = "Element axes")]
    ElementAxes,
    /// A locked element cannot be moved
    Lock,
    /// Put the selection and its run back where the file has them
    #[strum(to_string = "Reset position")]
    ResetPosition,
    /// Put everything back where the files have it
    #[strum(to_string = "Reset all moves")]
    ResetAll,
    /// A typed-in box in the middle of the view
    #[strum(to_string = "Add a box")]
    AddBox,
    /// Copy the selected typed-in elements
    #[strum(to_string = "Copy boxes")]
    CopyBoxes,
    /// Make the selected typed-in boxes air that must be kept free, or material again
    #[strum(to_string = "Access zone")]
    AccessZone,
    /// Propose removing the selection from its model; a typed-in box just goes
    Delete,
    /// Fill the view with the selection
    #[strum(to_string = "Frame selection")]
    FrameSelection,
    /// Fill the view with all that is shown
    #[strum(to_string = "Frame everything")]
    FrameAll,
    /// Look straight down
    #[strum(to_string = "From the top")]
    FromTop,
    /// Look along +Y
    #[strum(to_string = "From the front")]
    FromFront,
    /// Look along −X
    #[strum(to_string = "From the side")]
    FromSide,
    /// Look down at a slant
    #[strum(to_string = "From a corner")]
    FromCorner,
    /// Draw without perspective
    Orthographic,
    /// Hide the selection; it is still checked
    Hide,
    /// Hide all but the selection
    Isolate,
    /// Undo hiding and ghosting
    #[strum(to_string = "Show all")]
    ShowAll,
    /// Draw all but the selection faintly
    #[strum(to_string = "Ghost the rest")]
    Ghost,
    /// Cut away what is outside a box; drag its handles
    #[strum(to_string = "Section box")]
    SectionBox,
    /// Turn the section box to follow the selected element
    #[strum(to_string = "Turn the box to the selection")]
    AlignSection,
    /// The plan of the storey that the view is on, cut at the services
    Plan,
    /// A true section across the selected run, with the 3D view
    #[strum(to_string = "Section across")]
    SectionAcross,
    /// A true section along the selected run, with the 3D view
    #[strum(to_string = "Section along")]
    SectionAlong,
    /// Draw walls, slabs and structure solid, and not see-through
    #[strum(to_string = "Solid building")]
    Solid,
    /// A quiet colour for each trade
    #[strum(to_string = "Colour by trade")]
    ColourByTrade,
    /// A colour for each of the largest systems
    #[strum(to_string = "Colour by system")]
    ColourBySystem,
    /// A colour for each model
    #[strum(to_string = "Colour by file")]
    ColourByFile,
    /// Colour the elements that have open clashes
    #[strum(to_string = "Highlight clashes")]
    Highlight,
    /// The colours that the models themselves give
    #[strum(to_string = "Colours from the files")]
    FileColours,
    /// Smooth edges, and shade in the corners. Slow without a graphics card
    #[strum(to_string = "Smooth and shade")]
    Smooth,
    /// Switch between dark and light
    #[strum(to_string = "Dark theme")]
    DarkTheme,
    /// Test counts and frame times
    Statistics,
    /// Go to the next in the list, or on the agenda while that is shown
    Next,
    /// Go to the previous in the list, or on the agenda while that is shown
    Previous,
    /// The files, how they line up, and what was left out
    #[strum(to_string = "What was checked")]
    Coverage,
    /// Put a section box round each clash that you step to
    #[strum(to_string = "Section each clash")]
    SectionEachClash,
    /// Nobody has looked at it
    #[strum(to_string = "New")]
    MarkNew,
    /// It needs fixing
    #[strum(to_string = "Active")]
    MarkActive,
    /// Looked at, and still open
    #[strum(to_string = "Reviewed")]
    MarkReviewed,
    /// It may stay as it is
    #[strum(to_string = "Approved")]
    MarkApproved,
    /// Take clashes, an element or a family off the list as a fault of the modelling, with a reason
    #[strum(to_string = "Set aside…")]
    SetAside,
    /// List again what was set aside, with the element or family that took it along
    #[strum(to_string = "Bring back")]
    BringBack,
    /// Choose all that is listed. In a plan, Shift + drag chooses the issues in a box
    #[strum(to_string = "Select all")]
    ChooseAll,
    /// The other fixes for the selected element's issue, the limits of the search, and a map of where it fits
    #[strum(to_string = "More fixes")]
    MoreFixes,
    /// Find fixes for many conflicts together, to accept or reject
    #[strum(to_string = "Resolve")]
    Resolve,
    /// See what the selected element would hit on its way
    #[strum(to_string = "Check a route")]
    CheckRoute,
    /// Step through the pair's separating axes
    #[strum(to_string = "Explain this clash")]
    Explain,
    /// Large type, the picture and the decision. Nothing can be moved
    #[strum(to_string = "Meeting mode")]
    Meeting,
    /// Put the chosen issues on the agenda, or take them off
    #[strum(to_string = "On the agenda")]
    OnAgenda,
    /// Move the issue in view one place up the agenda
    #[strum(to_string = "Earlier")]
    Earlier,
    /// Move the issue in view one place down the agenda
    #[strum(to_string = "Later")]
    Later,
    /// Take everything off the agenda
    #[strum(to_string = "Clear the agenda")]
    ClearAgenda,
    /// A new issue about what the view shows, which need not be a clash
    #[strum(to_string = "Raise an issue…")]
    Raise,
    /// The names to pick from, and a default for each trade
    #[strum(to_string = "Owners…")]
    Owners,
    /// Keep the camera, the section and what is hidden under a name
    #[strum(to_string = "Save the view…")]
    SaveView,
    /// The issue in view opens like this from now on, even in a plan or with its clash out of sight
    #[strum(to_string = "Keep this view")]
    KeepView,
    /// The issue in view forgets its view and marks, and is framed afresh
    #[strum(to_string = "Reset its view")]
    ResetView,
    /// Drag to draw an arrow on the view
    #[strum(to_string = "Arrow")]
    ArrowTool,
    /// Drag to draw a cloud on the view
    #[strum(to_string = "Cloud")]
    CloudTool,
    /// Click to write on the view
    #[strum(to_string = "Text")]
    TextTool,
    /// Remove the mark that was last drawn on this view
    #[strum(to_string = "Rub out the last mark")]
    RubOut,
    /// Remove every mark from this view
    #[strum(to_string = "Rub out all marks")]
    RubOutAll,
    /// Put the other panels away, and work the test on the pair's shadows under the view
    #[strum(to_string = "Show to a class")]
    ShowToClass,
    /// Large type on a light background
    Presentation,
    /// Ask the room first
    #[strum(to_string = "Hide the answer")]
    HideAnswer,
    /// Write one more line of the working, with its result
    #[strum(to_string = "Next line")]
    NextLine,
    /// Put the lesson back as it was opened
    #[strum(to_string = "Reset")]
    ResetLesson,
    /// Save the scene as a file that opens as this lesson
    #[strum(to_string = "Save scene…")]
    SaveLesson,
    /// Close the lesson, or bring back the panels
    #[strum(to_string = "Back to the model")]
    CloseLesson,
    /// Find any command by its name
    #[strum(to_string = "Find a command…")]
    Palette,
    /// List the mouse controls and shortcuts
    Controls,
    /// Show the first screen again
    Welcome,
}

impl Command {
    pub fn label(self) -> &'static str {
        self.into()
    }

    pub fn tip(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }
}
