//! Which handles are shown, and how a move treats the run.

use crate::geometry::Vec3;
use crate::resolve::editing::{Face, Held};
use crate::resolve::{MayMove, Mode};
use crate::review::meeting::Shape;
use crate::scene::Layout;
use crate::viewer::selection::Selection;
use bevy::ecs::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Move,
    Rotate,
    Reroute,
    Resize,
    Measure,
    Arrow,
    Cloud,
    Text,
}

impl Tool {
    /// What it draws on the view.
    pub fn shape(self) -> Option<Shape> {
        match self {
            Self::Arrow => Some(Shape::Arrow),
            Self::Cloud => Some(Shape::Cloud),
            Self::Text => Some(Shape::Text(String::new())),
            Self::Move | Self::Rotate | Self::Reroute | Self::Resize | Self::Measure => None,
        }
    }

    pub fn changes_elements(self) -> bool {
        matches!(self, Self::Move | Self::Rotate | Self::Reroute | Self::Resize)
    }
}

#[derive(Event, Clone, Copy, Debug)]
pub enum ToolAction {
    Use(Tool),
    ToggleConnected,
    ToggleEquipment,
    ToggleSlide,
    ToggleOwnAxes,
    Angle(Option<f64>),
    Hold(Held),
    Face(Face),
    ToggleWholeRun,
}

#[derive(Resource)]
pub struct ToolOptions {
    pub tool: Tool,
    pub keeps_connected: bool,
    pub takes_equipment: bool,
    pub slides: bool,
    pub own_axes: bool,
    /// Of new elbows, in degrees; `None` for the first that fits.
    pub angle: Option<f64>,
    /// The face that stays when a height is typed, or a width changes.
    pub held: Held,
    /// What a typed height is of.
    pub face: Face,
    /// A resize is of the whole run, and not of the stretch.
    pub resizes_run: bool,
}

impl Default for ToolOptions {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            keeps_connected: true,
            takes_equipment: false,
            slides: false,
            own_axes: false,
            angle: None,
            held: Held::default(),
            face: Face::default(),
            resizes_run: false,
        }
    }
}

impl ToolOptions {
    pub fn mode(&self) -> Mode {
        match (self.keeps_connected, self.takes_equipment) {
            (false, _) => Mode::Rigid,
            (true, false) => Mode::Connected,
            (true, true) => Mode::WithEquipment,
        }
    }

    pub fn may_move(&self, layout: &Layout) -> MayMove {
        MayMove::of(layout, self.takes_equipment)
    }

    /// The directions that the handles and the keys call X, Y and Z.
    pub fn axes(&self, selection: &Selection, layout: &Layout) -> [Vec3; 3] {
        match selection.elements.first() {
            Some(&id) if self.own_axes || self.tool == Tool::Resize => {
                [0, 1, 2].map(|axis| layout.solid(id).obb.axis(axis))
            }
            _ => Vec3::AXES,
        }
    }
}

pub(super) fn act(action: On<ToolAction>, mut tools: ResMut<ToolOptions>) {
    match *action {
        ToolAction::Use(tool) => tools.tool = tool,
        ToolAction::ToggleConnected => tools.keeps_connected = !tools.keeps_connected,
        ToolAction::ToggleEquipment => tools.takes_equipment = !tools.takes_equipment,
        ToolAction::ToggleSlide => tools.slides = !tools.slides,
        ToolAction::ToggleOwnAxes => tools.own_axes = !tools.own_axes,
        ToolAction::Angle(angle) => tools.angle = angle,
        ToolAction::Hold(held) => tools.held = held,
        ToolAction::Face(face) => tools.face = face,
        ToolAction::ToggleWholeRun => tools.resizes_run = !tools.resizes_run,
    }
}
