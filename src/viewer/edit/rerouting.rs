//! The changes to a run that are typed or clicked, and take effect at once.

use super::active_segment::ActiveSegment;
use super::making::Making;
use super::tools::ToolOptions;
use super::wording::name;
use crate::geometry::Vec3;
use crate::model::{ElementId, Size};
use crate::resolve::editing::{self, Height, Levelled, Scope};
use crate::resolve::reroute::Tracks;
use crate::resolve::{MayMove, Plan};
use crate::viewer::camera::View;
use crate::viewer::selection::{Selection, SelectionAction};
use crate::words::counted;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;

#[derive(Event, Clone, Copy, Debug)]
pub enum RunAction {
    /// Moves the active segment across its straight, with those beside it that are selected.
    Offset(Vec3),
    /// Gives the active segment, or its run, another section.
    Section(Size),
    /// Brings the active segment to this height above its floor.
    LevelStretch(f64),
    /// The same for the whole runs of the selection.
    LevelRuns(f64),
    /// Brings the runs of the other selected elements to the height of the last.
    Align,
    RemoveCorner(ElementId),
    /// Moves the selected lights and diffusers.
    MoveTerminals(Vec3),
    /// Makes the proposal with this number again, on each floor that is like its own.
    Repeat(u32),
}

#[derive(SystemParam)]
pub(super) struct Rerouting<'w, 's> {
    making: Making<'w, 's>,
    selection: Res<'w, Selection>,
    tools: Res<'w, ToolOptions>,
    view: Res<'w, View>,
    active_segment: Option<Res<'w, ActiveSegment>>,
}

pub(super) fn act(action: On<RunAction>, mut rerouting: Rerouting) {
    let stretch = rerouting.active_segment.as_ref().map(|active_segment| active_segment.stretch);
    let elements = rerouting.selection.elements.clone();
    let layout = rerouting.making.editor.layout();
    let may_move = rerouting.may_move();
    let ToolOptions { angle, held, resizes_run, .. } = *rerouting.tools;
    match (*action, stretch) {
        (RunAction::Offset(by), Some(stretch)) => {
            let plan = editing::offset(layout, &stretch, &elements, by, angle, may_move);
            rerouting.making.follow("Offset", &plan);
        }
        (RunAction::Section(size), Some(stretch)) => {
            let resize = if resizes_run { editing::resize_run } else { editing::resize };
            let plan = resize(layout, &stretch, size, held, may_move);
            rerouting.making.follow("Resize", &plan);
        }
        (RunAction::LevelStretch(height), Some(stretch)) => {
            rerouting.level(Scope::Stretch(&stretch), Height::AboveFloor(height))
        }
        (RunAction::Offset(_) | RunAction::Section(_) | RunAction::LevelStretch(_), None) => {}
        (RunAction::LevelRuns(height), _) => rerouting.level(Scope::Runs(&elements), Height::AboveFloor(height)),
        (RunAction::Align, _) => rerouting.align(&elements),
        (RunAction::RemoveCorner(fitting), _) => {
            let plan = editing::remove_corner(layout, fitting, may_move);
            rerouting.making.follow("Remove a corner", &plan);
        }
        (RunAction::MoveTerminals(by), _) => {
            let plan = editing::move_terminals(layout, &elements, by, may_move);
            rerouting.making.follow("Move by a tile", &plan);
        }
        (RunAction::Repeat(number), _) => rerouting.repeat(number),
    }
    if elements.iter().any(|&id| !rerouting.making.editor.layout().is_present(id)) {
        let point = stretch.map_or(rerouting.view.camera.target, |stretch| stretch.middle());
        rerouting.making.commands.trigger(SelectionAction::ReplaceAbsent(point));
    }
}

impl Rerouting<'_, '_> {
    fn may_move(&self) -> MayMove {
        self.tools.may_move(self.making.editor.layout())
    }

    fn level(&mut self, scope: Scope, height: Height) {
        let layout = self.making.editor.layout();
        let Levelled { plan, left } =
            editing::level(layout, scope, self.tools.face, height, self.tools.angle, self.may_move());
        match left[..] {
            [first, ..] if plan.limit.is_none() => {
                let others = if left.len() > 1 {
                    format!(", nor for {}", counted(left.len() - 1, "other"))
                } else {
                    String::new()
                };
                let remark = format!("There is no room to level {}{others}.", name(layout, first));
                self.making.follow_with("Level", &plan, Some(remark));
            }
            _ => self.making.follow("Level", &plan),
        }
    }

    fn align(&mut self, elements: &[ElementId]) {
        let layout = self.making.editor.layout();
        let Some((&last, others)) = elements.split_last() else { return };
        let track = Tracks::of(layout).through(last);
        let leg = track
            .as_ref()
            .and_then(|track| track.leg_of(layout.building.host_or_self(last)).map(|index| &track.legs[index]));
        match leg.filter(|leg| leg.is_level()) {
            Some(leg) => self.level(Scope::Runs(others), Height::World(self.tools.face.level_of(leg))),
            None => self.making.say("Select a level straight last, to align the others with.".into()),
        }
    }

    fn repeat(&mut self, number: u32) {
        let editor = &self.making.editor;
        let Some(proposal) = editor.proposals().get(number) else { return };
        let plans = editing::on_like_floors(editor.layout(), proposal);
        if plans.is_empty() {
            return self.making.say("No other floor has the same run, unchanged, in the same place.".into());
        }
        let remark = format!("Fix {number} is repeated on {}.", counted(plans.len(), "floor"));
        self.making.reported(plans.iter().flat_map(Plan::touched), Some(remark), |editor| {
            let mut made = Vec::new();
            editor.propose_each("Repeat a fix", &plans, |layout, plan| {
                let (parts, operations) = plan.reserved_in(layout);
                made.extend(parts);
                Some(operations)
            });
            made
        });
    }
}
