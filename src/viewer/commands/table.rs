//! The list of commands, in the order of the menus.

use super::Menu::{Edit, File, Help, Learn, Review, View};
use super::{Command, Submenu, command};
use crate::formats::bcf::Version;
use crate::geometry::Vec3;
use crate::resolve::Mode;
use crate::review::Status;
use crate::viewer::classroom::Classroom;
use crate::viewer::dialogs::Dialog;
use crate::viewer::documents::{Next, Purpose};
use crate::viewer::session::Tool;
use crate::viewer::settings::{LeftTab, RightTab};
use crate::viewer::shell::Viewer;
use bevy_egui::egui::{Key, KeyboardShortcut, Modifiers};

const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn ctrl_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

const fn alt(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::ALT, key)
}

fn has_selection(viewer: &Viewer) -> bool {
    !viewer.session.selection.is_empty()
}

fn has_clash(viewer: &Viewer) -> bool {
    !viewer.session.chosen.is_empty()
}

fn has_rows(viewer: &Viewer) -> bool {
    !viewer.session.list.groups.is_empty()
}

fn has_moves(viewer: &Viewer) -> bool {
    !viewer.session.workspace.scene.edits().is_empty()
}

fn has_boxes(viewer: &Viewer) -> bool {
    !viewer.session.selected_typed().is_empty()
}

fn in_lesson(viewer: &Viewer) -> bool {
    viewer.classroom.is_some()
}

fn flip(switch: &mut bool) {
    *switch = !*switch;
}

fn step(viewer: &mut Viewer, by: isize) {
    viewer.session.step(by, &viewer.settings);
}

fn with_lesson(viewer: &mut Viewer, change: fn(&mut Classroom)) {
    if let Some(classroom) = &mut viewer.classroom {
        change(classroom);
    }
}

#[rustfmt::skip]
pub static ALL: &[Command] = &[
    command(File, "New scene", "Start an empty scene for typed-in boxes", |v| v.leave_for(Next::Empty)).keys(&[ctrl(Key::N)]),
    command(File, "Open…", "Open IFC models or a project", |v| v.ask_for_file(Purpose::Open)).keys(&[ctrl(Key::O)]),
    command(File, "Open the demo", "A small ceiling void with a dozen clashes", |v| v.leave_for(Next::Demo)).then(Submenu::Recent),
    command(File, "Add models…", "Open more models beside these", |v| v.ask_for_file(Purpose::Add)).keys(&[ctrl_shift(Key::O)]),
    command(File, "Reload models", "Read the model files again, keeping decisions", |v| v.reload(|_| Ok(()))).keys(&[key(Key::F5)]).then(Submenu::Replace),
    command(File, "Save", "Save rules, moves and decisions as a project", |v| v.save(None)).keys(&[ctrl(Key::S)]).group(),
    command(File, "Save as…", "Save the project under another name", |v| v.ask_for_file(Purpose::Save(None))).keys(&[ctrl_shift(Key::S)]),
    command(File, "Export change list…", "The moves as CSV, to retype in the authoring tool", |v| v.ask_for_file(Purpose::Changes)).when(has_moves).group(),
    command(File, "Export edited IFC…", "Copies of the models with the moves made", |v| v.ask_for_file(Purpose::Ifc)).when(has_moves),
    command(File, "Export BCF 2.1…", "A topic for each listed clash or group", |v| v.ask_for_file(Purpose::Bcf(Version::V2_1))).when(has_rows),
    command(File, "Export BCF 3.0…", "A topic for each listed clash or group", |v| v.ask_for_file(Purpose::Bcf(Version::V3_0))).when(has_rows),
    command(File, "Export HTML report…", "The listed clashes with pictures, in one file", |v| v.ask_for_file(Purpose::Html)),
    command(File, "Export clashes as CSV…", "The listed clashes for a spreadsheet", |v| v.ask_for_file(Purpose::Csv)),
    command(File, "Export view as PNG…", "A picture of the view", |v| v.ask_for_file(Purpose::Picture)),
    command(File, "Import BCF…", "Take in statuses, comments and others' topics", |v| v.ask_for_file(Purpose::ImportBcf)).group(),
    command(File, "Quit", "Close Plenum", |v| v.leave_for(Next::Quit)).keys(&[ctrl(Key::Q)]).group(),

    command(Edit, "Undo", "Take back the last move, decision, rule or lock", |v| v.session.undo()).keys(&[ctrl(Key::Z)]).when(|v| v.session.workspace.history.next_undo().is_some()),
    command(Edit, "Redo", "Make that change again", |v| v.session.redo()).keys(&[ctrl(Key::Y), ctrl_shift(Key::Z)]).when(|v| v.session.workspace.history.next_redo().is_some()),
    command(Edit, "Cancel or deselect", "Cancel a drag; else leave the clash; else deselect", |v| v.session.escape()).keys(&[key(Key::Escape)]),
    command(Edit, "Select the whole run", "Everything joined to the selection, up to equipment", |v| v.session.select_run()).keys(&[key(Key::Tab)]).when(has_selection),
    command(Edit, "Move", "Handles that move along axes and in planes", |v| v.session.tool = Tool::Move).keys(&[key(Key::M)]).switch(|v| v.session.tool == Tool::Move).group(),
    command(Edit, "Rotate", "Rings that turn the selection", |v| v.session.tool = Tool::Rotate).keys(&[key(Key::R)]).switch(|v| v.session.tool == Tool::Rotate),
    command(Edit, "Resize", "Handles on the faces of a typed-in box", |v| v.session.tool = Tool::Resize).keys(&[key(Key::S)]).switch(|v| v.session.tool == Tool::Resize),
    command(Edit, "Grab", "Move with the pointer; then X, Y or Z, a number, and Enter", |v| v.session.grab()).keys(&[key(Key::G)]).when(has_selection).then(Submenu::Nudge),
    command(Edit, "Keep connected", "Fittings follow and straights stretch; off moves the selection alone", |v| flip(&mut v.session.keeps_connected)).keys(&[key(Key::C)]).switch(|v| v.session.keeps_connected).group(),
    command(Edit, "Take equipment", "Terminals and equipment go with the run, where they would hold it", |v| flip(&mut v.session.takes_equipment)).keys(&[key(Key::Q)]).when(|v| v.session.keeps_connected).switch(|v| v.session.mode() == Mode::WithEquipment),
    command(Edit, "Slide to contact", "Stop at the first obstacle or clearance, and slide along it", |v| flip(&mut v.session.slides)).keys(&[key(Key::T)]).switch(|v| v.session.slides),
    command(Edit, "Element axes", "Handles follow the element's own axes, not the world's", |v| flip(&mut v.session.own_axes)).keys(&[key(Key::E)]).switch(|v| v.session.own_axes).then(Submenu::Snap),
    command(Edit, "Lock", "A locked element cannot be moved", |v| v.session.toggle_lock()).keys(&[key(Key::L)]).when(has_selection).switch(|v| v.session.is_selection_locked()).group(),
    command(Edit, "Reset position", "Put the selection and its run back where the file has them", |v| v.session.reset_selection()).keys(&[alt(Key::G)]).when(has_selection),
    command(Edit, "Reset all moves", "Put everything back where the files have it", |v| v.session.reset_all()).when(has_moves),
    command(Edit, "Add a box", "A typed-in box in the middle of the view", |v| v.session.add_box()).keys(&[ctrl(Key::B)]).group(),
    command(Edit, "Copy boxes", "Copy the selected typed-in elements", |v| v.session.copy_typed()).keys(&[ctrl(Key::D)]).when(has_boxes),
    command(Edit, "Delete boxes", "Delete the selected typed-in elements", |v| v.session.delete_typed()).keys(&[key(Key::Delete)]).when(has_boxes),

    command(View, "Frame selection", "Fill the view with the selection", |v| v.session.frame_selection()).keys(&[key(Key::F)]).when(has_selection),
    command(View, "Frame everything", "Fill the view with all that is shown", |v| v.session.frame_all()).keys(&[key(Key::Home)]),
    command(View, "From the top", "Look straight down", |v| v.session.camera.look_along(Vec3::NEG_Z)).keys(&[ctrl(Key::Num1)]).group(),
    command(View, "From the front", "Look along +Y", |v| v.session.camera.look_along(Vec3::Y)).keys(&[ctrl(Key::Num2)]),
    command(View, "From the side", "Look along −X", |v| v.session.camera.look_along(Vec3::NEG_X)).keys(&[ctrl(Key::Num3)]),
    command(View, "From a corner", "Look down at a slant", |v| v.session.camera.look_along(Vec3::new(0.6, 1.0, -0.7))).keys(&[ctrl(Key::Num4)]),
    command(View, "Orthographic", "Draw without perspective", |v| flip(&mut v.session.camera.orthographic)).keys(&[key(Key::O)]).switch(|v| v.session.camera.orthographic),
    command(View, "Hide", "Hide the selection; it is still checked", |v| v.session.hide_selection()).keys(&[key(Key::H)]).when(has_selection).group(),
    command(View, "Isolate", "Hide all but the selection", |v| v.session.isolate_selection()).keys(&[key(Key::I)]).when(has_selection),
    command(View, "Show all", "Undo hiding and ghosting", |v| v.session.show_all()).keys(&[alt(Key::H)]),
    command(View, "Ghost the rest", "Draw all but the selection faintly", |v| flip(&mut v.session.ghosts)).keys(&[key(Key::V)]).switch(|v| v.session.ghosts),
    command(View, "Section box", "Cut away what is outside a box; drag its handles", |v| v.session.toggle_section()).keys(&[key(Key::B)]).switch(|v| v.session.section.is_some()),
    command(View, "Highlight clashes", "Colour the elements that have open clashes", |v| flip(&mut v.settings.highlight)).switch(|v| v.settings.highlight).group(),
    command(View, "Colours from the files", "The models' own colours, in place of quiet ones by trade", |v| flip(&mut v.settings.file_colours)).switch(|v| v.settings.file_colours),
    command(View, "Smooth edges", "Slow without a graphics card", |v| v.settings.smooth = Some(!v.session.is_smooth)).switch(|v| v.session.is_smooth),
    command(View, "Dark theme", "Switch between dark and light", |v| flip(&mut v.settings.dark)).switch(|v| v.settings.dark).in_lessons_too(),
    command(View, "Statistics", "Test counts and frame times", |v| flip(&mut v.settings.statistics)).keys(&[key(Key::F3)]).switch(|v| v.settings.statistics).then(Submenu::Units),

    command(Review, "Next", "Go to the next listed clash or group", |v| step(v, 1)).keys(&[key(Key::N)]).when(has_rows),
    command(Review, "Previous", "Go to the previous listed clash or group", |v| step(v, -1)).keys(&[key(Key::P)]).when(has_rows),
    command(Review, "What was checked", "The files, how they line up, and what was left out", |v| v.dialog = Some(Dialog::Coverage)).keys(&[key(Key::F2)]),
    command(Review, "Section each clash", "Put a section box round each clash that you step to", |v| flip(&mut v.settings.section_on_step)).switch(|v| v.settings.section_on_step),
    command(Review, "New", "Nobody has looked at it", |v| v.session.set_status(Status::New)).keys(&[key(Key::Num1)]).when(has_clash).switch(|v| v.session.has_status(Status::New)).group(),
    command(Review, "Active", "It needs fixing", |v| v.session.set_status(Status::Active)).keys(&[key(Key::Num2)]).when(has_clash).switch(|v| v.session.has_status(Status::Active)),
    command(Review, "Reviewed", "Looked at, and still open", |v| v.session.set_status(Status::Reviewed)).keys(&[key(Key::Num3)]).when(has_clash).switch(|v| v.session.has_status(Status::Reviewed)),
    command(Review, "Approved", "It may stay as it is", |v| v.session.set_status(Status::Approved)).keys(&[key(Key::Num4)]).when(has_clash).switch(|v| v.session.has_status(Status::Approved)),
    command(Review, "Suggest moves", "Find where the selected element fits", |v| v.settings.right = RightTab::Fix).keys(&[key(Key::W)]).when(has_selection).group(),
    command(Review, "Fix what you can", "Look for a fix for each open clash in the list", |v| { v.settings.left = LeftTab::Changes; v.session.fix_listed() }).when(has_rows),
    command(Review, "Check a route", "See what the selected element would hit on its way", |v| v.settings.right = RightTab::Route).when(has_selection),
    command(Review, "Explain this clash", "Step through the pair's separating axes", |v| v.classroom = Classroom::explaining(&v.session, v.settings.units)).keys(&[key(Key::X)]).when(|v| v.session.pair().is_some()),

    command(Learn, "Presentation", "Large type on a light background", |v| with_lesson(v, |lesson| flip(&mut lesson.presenting))).keys(&[key(Key::F11)]).when(in_lesson).switch(|v| v.classroom.as_ref().is_some_and(|lesson| lesson.presenting)).group(),
    command(Learn, "Hide the answer", "Ask the room first", |v| with_lesson(v, |lesson| flip(&mut lesson.hides_answer))).keys(&[key(Key::A)]).when(in_lesson).switch(|v| v.classroom.as_ref().is_some_and(|lesson| lesson.hides_answer)),
    command(Learn, "Reset", "Put the lesson back as it started", |v| with_lesson(v, Classroom::reset)).keys(&[key(Key::Backspace)]).when(in_lesson),
    command(Learn, "Save scene…", "The lesson's solids as a project file to share", |v| v.ask_for_file(Purpose::Lesson)).when(in_lesson),
    command(Learn, "Back to the model", "Close the lesson", |v| v.classroom = None).keys(&[key(Key::Escape)]).when(in_lesson),

    command(Help, "Controls", "List the mouse controls and shortcuts", |v| v.dialog = Some(Dialog::Help)).keys(&[key(Key::F1)]),
    command(Help, "Welcome", "Show the first screen again", |v| (v.welcome, v.classroom) = (true, None)),
];
