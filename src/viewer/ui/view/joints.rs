//! The centrelines, joints and open ends of the selected runs, while the Element tab lists them.

use crate::viewer::drag::Drag;
use crate::viewer::inspect::SelectedRuns;
use crate::viewer::pen::Pen;
use crate::viewer::settings::RightTab;
use crate::viewer::theme;
use crate::viewer::ui::controls::Controls;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;

/// They are drawn by the processor, so only this many of each are, and fewer have a label.
const MOST_DRAWN: usize = 400;
const MOST_LABELLED: usize = 8;

#[derive(SystemParam)]
pub struct DrawnJoints<'w> {
    selected: Res<'w, SelectedRuns>,
    drag: Option<Res<'w, Drag>>,
}

impl DrawnJoints<'_> {
    pub fn draw(&self, pen: &Pen, controls: &Controls) {
        let is_listed = controls.settings.right == RightTab::Element;
        if is_listed && self.drag.is_none() {
            self.joints(pen);
        }
        let is_moving_one = self.drag.as_ref().is_some_and(|drag| !drag.loose_ends.moved.is_empty());
        if is_listed || is_moving_one {
            for (count, end) in self.selected.open_ends.iter().take(MOST_DRAWN).enumerate() {
                pen.dot(end.at, 5.0, theme::CLEARANCE);
                if count < MOST_LABELLED {
                    pen.label(end.at, "open end", theme::CLEARANCE);
                }
            }
        }
    }

    fn joints(&self, pen: &Pen) {
        let legs = self.selected.runs.iter().flat_map(|run| run.centreline.points.windows(2));
        for leg in legs.take(MOST_DRAWN) {
            pen.dashed([leg[0], leg[1]], 1.2, theme::FOLLOWER);
        }
        let mut labels = 0;
        for (joint, at) in self.selected.joints.iter().take(MOST_DRAWN) {
            pen.dot(*at, 3.5, if joint.is_doubtful() { theme::CLEARANCE } else { theme::FOLLOWER });
            if joint.is_doubtful() && labels < MOST_LABELLED {
                pen.label(*at, "doubtful joint", theme::CLEARANCE);
                labels += 1;
            }
        }
    }
}
