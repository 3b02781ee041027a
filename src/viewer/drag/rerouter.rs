//! The plans for the handles of the Reroute and Resize tools.

use crate::geometry::Vec3;
use crate::model::{ElementId, Size};
use crate::resolve::editing::{Held, Stretch, bow, go_on, offset, resize, resize_run};
use crate::resolve::{MayMove, Plan};
use crate::scene::Layout;
use crate::viewer::edit::{ActiveSegment, ToolOptions};

/// The active segment and the tools' options, as they were when the drag began.
pub(super) struct Rerouter {
    pub active_segment: Option<ActiveSegment>,
    pub may_move: MayMove,
    angle: Option<f64>,
    held: Held,
    resizes_run: bool,
}

impl Rerouter {
    pub fn new(layout: &Layout, tools: &ToolOptions, active_segment: Option<ActiveSegment>) -> Self {
        let ToolOptions { angle, held, resizes_run, .. } = *tools;
        Self { active_segment, may_move: tools.may_move(layout), angle, held, resizes_run }
    }

    pub fn pull(&self, layout: &Layout, elements: &[ElementId], by: Vec3) -> Plan {
        match &self.active_segment {
            Some(active_segment) => offset(layout, &active_segment.stretch, elements, by, self.angle, self.may_move),
            None => bow(layout, elements[0], by),
        }
    }

    /// Moves whole legs or corners.
    pub fn carry(&self, layout: &Layout, elements: &[ElementId], by: Vec3) -> Plan {
        go_on(layout, elements, by, self.angle, self.may_move)
    }

    /// Moves a leg from one point of it to an end, which makes a step at that point.
    pub fn step(&self, layout: &Layout, stretch: &Stretch, by: Vec3) -> Plan {
        offset(layout, stretch, &[], by, self.angle, self.may_move)
    }

    /// Moving the end of a stretch that has no fittings yet changes nothing in the building.
    pub fn with_ends_of(&self, layout: &Layout, elements: &[ElementId], moved: Option<ActiveSegment>) -> Plan {
        let stretch = moved.map(|active_segment| active_segment.stretch).filter(|stretch| stretch.is_again);
        stretch
            .map(|stretch| offset(layout, &stretch, elements, Vec3::ZERO, self.angle, self.may_move))
            .unwrap_or_default()
    }

    /// The top or bottom that is not pulled stays. The two sides move alike.
    pub fn resize(&self, layout: &Layout, size: usize, side: f64, growth: f64) -> Plan {
        let Some(active_segment) = &self.active_segment else { return Plan::default() };
        let step = layout.rules().fixes.size_step;
        let stepped = |size: f64| (size / step).round().max(1.0) * step;
        let (size, held) = match size {
            0 => (Size::Width(stepped(active_segment.profile.width + 2.0 * growth)), self.held),
            _ => (
                Size::Height(stepped(active_segment.profile.height + growth)),
                if side > 0.0 { Held::Bottom } else { Held::Top },
            ),
        };
        let resize = if self.resizes_run { resize_run } else { resize };
        resize(layout, &active_segment.stretch, size, held, self.may_move)
    }
}
