//! Which handles are shown, and how a move treats the run.

use crate::geometry::Vec3;
use crate::resolve::Mode;
use crate::scene::Layout;
use crate::viewer::selection::Selection;
use bevy::ecs::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Move,
    Rotate,
    Resize,
}

#[derive(Event, Clone, Copy, Debug)]
pub enum ToolAction {
    Use(Tool),
    ToggleConnected,
    ToggleEquipment,
    ToggleSlide,
    ToggleOwnAxes,
}

#[derive(Resource)]
pub struct ToolOptions {
    pub tool: Tool,
    pub keeps_connected: bool,
    pub takes_equipment: bool,
    pub slides: bool,
    pub own_axes: bool,
}

impl Default for ToolOptions {
    fn default() -> Self {
        Self { tool: Tool::Move, keeps_connected: true, takes_equipment: false, slides: false, own_axes: false }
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
    }
}
