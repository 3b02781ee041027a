//! Drawing arrows, clouds and text on the view.

use super::active_viewpoint::ActiveViewpoint;
use super::look::Look;
use crate::geometry::Vec3;
use crate::review::meeting::{Mark, Shape};
use crate::viewer::dialog::{Dialog, DialogAction, Naming};
use crate::viewer::notice::Notice;
use crate::workspace::Editor;
use bevy::ecs::prelude::*;
use bevy_egui::egui::Pos2;

/// An arrow or a cloud that is shorter than this many points was a slip of the hand.
const SHORTEST: f32 = 8.0;

#[derive(Event, Clone, Debug)]
pub enum MarkAction {
    /// The pointer is pressed here. Text asks for its words.
    Begin(Shape, Pos2),
    Stretch(Pos2),
    Finish,
    Write(String),
    RemoveLast,
    Clear,
}

/// The mark that is being drawn.
#[derive(Resource, Default)]
pub struct Sketch(pub Option<Mark>);

pub(super) fn act(
    action: On<MarkAction>,
    mut commands: Commands,
    mut editor: Editor,
    look: Look,
    mut active_viewpoint: ResMut<ActiveViewpoint>,
    mut sketch: ResMut<Sketch>,
) {
    let lens = look.view.lens();
    let camera = look.view.camera;
    let on_sheet = |position: Pos2| lens.on_plane(position, camera.target, camera.forward()).unwrap_or(camera.target);
    match action.event().clone() {
        MarkAction::Begin(shape, position) => {
            if let Some(subject) = active_viewpoint.subject()
                && !active_viewpoint.is_in_sight(&look, editor.ledger())
            {
                *active_viewpoint = ActiveViewpoint::default();
                commands.trigger(Notice::News(format!(
                    "{subject} is out of the picture, so the mark is not on its view. Shift+I raises an issue with it."
                )));
            }
            if let Shape::Text(_) = shape {
                commands.trigger(DialogAction::Open(Dialog::Name(Naming::Text, String::new())));
            }
            let from = on_sheet(position).to_array();
            let axes = [camera.right().to_array(), camera.up().to_array()];
            sketch.0 = Some(Mark { on: active_viewpoint.holder.clone(), shape, from, to: from, axes });
        }
        MarkAction::Stretch(position) => {
            if let Some(mark) = &mut sketch.0 {
                mark.to = on_sheet(position).to_array();
            }
        }
        MarkAction::Finish => {
            let Some(mark) = sketch.0.take() else { return };
            let [from, to] = [mark.from, mark.to].map(|point| lens.project(Vec3::from_array(point)));
            if from.distance(to) >= SHORTEST {
                add(mark, &mut editor, &look, &active_viewpoint);
            }
        }
        MarkAction::Write(words) => {
            if let Some(mark) = sketch.0.take() {
                add(Mark { shape: Shape::Text(words), ..mark }, &mut editor, &look, &active_viewpoint);
            }
        }
        MarkAction::RemoveLast => {
            let last = editor.ledger().meeting.marks.iter().rposition(|mark| mark.on == active_viewpoint.holder);
            let Some(last) = last else { return };
            editor.review("Rub out a mark", &[], |ledger| _ = ledger.meeting.marks.remove(last));
        }
        MarkAction::Clear => {
            editor.review("Rub out the marks", &[], |ledger| {
                ledger.meeting.marks.retain(|mark| mark.on != active_viewpoint.holder);
            });
        }
    }
}

/// The issue keeps the view that the mark was drawn from.
fn add(mark: Mark, editor: &mut Editor, look: &Look, active_viewpoint: &ActiveViewpoint) {
    let view = active_viewpoint.view(look, editor.layout());
    editor.review("Draw on the view", &[], |ledger| {
        ledger.meeting.marks.push(mark);
        if let Some(subject) = active_viewpoint.subject() {
            ledger.remember(subject, Some(view));
        }
    });
}
