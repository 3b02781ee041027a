//! What the user can ask of a model's place.

use super::state::Placer;
use crate::geometry::{Aabb, Vec3};
use crate::model::Placement;
use crate::viewer::camera::CameraAction;
use crate::viewer::notice::Notice;
use crate::viewer::selection::SelectionAction;
use crate::viewer::settings::Settings;
use crate::workspace::Editor;
use bevy::ecs::prelude::*;

/// Two pairs give a shift and a turn, and a third would add nothing.
const MOST_PICKS: usize = 4;

#[derive(Event, Clone, Debug)]
pub enum PlaceAction {
    /// Opens the panel for a model. With none, it is the first that is adrift, or else the last.
    Open(Option<u32>),
    Close,
    /// Moves a model further from where it stands. No move at all confirms its place.
    Place(u32, Placement),
    Reset(u32),
    /// Starts or stops picking matching points.
    Picking(bool),
    Pick(Vec3),
    /// Fills the view with this model, or with all the others.
    Show {
        is_own: bool,
    },
}

pub(super) fn act(
    action: On<PlaceAction>,
    mut commands: Commands,
    mut editor: Editor,
    placer: Option<ResMut<Placer>>,
    settings: Res<Settings>,
) {
    let building = &editor.layout().building;
    let mut place = |editor: &mut Editor, file: u32, further: Option<Placement>| {
        let was_adrift = editor.layout().building.is_adrift(file);
        if editor.place(file, further) {
            let placed = &editor.layout().building.files[file as usize];
            commands.trigger(Notice::News(format!(
                "{} is placed {}.",
                placed.name(),
                placed.placing.describe(settings.units)
            )));
        }
        if was_adrift != editor.layout().building.is_adrift(file) {
            commands.trigger(SelectionAction::FrameAll);
        }
    };
    match (action.event().clone(), placer) {
        (PlaceAction::Open(file), _) => {
            let last = building.files.iter().rposition(|file| !file.is_typed()).map(|index| index as u32);
            if let Some(file) = file
                .or(building.adrift().first().copied())
                .or(building.misplaced().first().map(|(file, _)| *file))
                .or(last)
            {
                commands.insert_resource(Placer::new(building, file));
            }
        }
        (PlaceAction::Close, _) => commands.remove_resource::<Placer>(),
        (PlaceAction::Place(file, further), _) => place(&mut editor, file, Some(further)),
        (PlaceAction::Reset(file), _) => place(&mut editor, file, None),
        (PlaceAction::Picking(is_on), Some(mut placer)) => {
            placer.picks = is_on.then(Vec::new);
            // Ghosts cannot be picked, so any clash in view is left.
            commands.trigger(SelectionAction::Escape);
        }
        (PlaceAction::Pick(point), Some(mut placer)) => {
            let picks = placer.picks.get_or_insert_default();
            picks.push(point);
            if picks.len() == MOST_PICKS {
                let further = placer.matching(building);
                placer.picks = None;
                place(&mut editor, placer.file, further);
            }
        }
        (PlaceAction::Show { is_own }, Some(placer)) => {
            let extents = (0..).zip(building.extents()).filter(|(file, _)| (*file == placer.file) == is_own);
            commands.trigger(CameraAction::Frame(Aabb::of_boxes(extents.map(|(_, extent)| *extent))));
        }
        (_, None) => {}
    }
}
