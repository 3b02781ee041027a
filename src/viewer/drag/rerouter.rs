//! The plans for the handles of the Offset and Resize tools.

use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::resolve::Plan;
use crate::resolve::reroute::{Freedom, Held, Size, bow, offset, resize};
use crate::scene::Layout;
use crate::viewer::edit::Workpiece;

/// The workpiece and the tools' options, as they were when the drag began.
pub(super) struct Rerouter {
    pub workpiece: Option<Workpiece>,
    pub angle: Option<f64>,
    pub held: Held,
    pub freedom: Freedom,
}

impl Rerouter {
    pub fn pull(&self, layout: &Layout, elements: &[ElementId], by: Vec3) -> Plan {
        match &self.workpiece {
            Some(workpiece) => offset(layout, &workpiece.stretch, elements, by, self.angle, self.freedom),
            None => bow(layout, elements[0], by),
        }
    }

    /// Moving the end of a stretch that has no fittings yet changes nothing in the building.
    pub fn with_ends_of(&self, layout: &Layout, elements: &[ElementId], moved: Option<Workpiece>) -> Plan {
        let stretch = moved.map(|workpiece| workpiece.stretch).filter(|stretch| stretch.is_again);
        stretch
            .map(|stretch| offset(layout, &stretch, elements, Vec3::ZERO, self.angle, self.freedom))
            .unwrap_or_default()
    }

    /// The top or bottom that is not pulled stays. The two sides move alike.
    pub fn resize(&self, layout: &Layout, size: usize, side: f64, growth: f64) -> Plan {
        let Some(workpiece) = &self.workpiece else { return Plan::default() };
        let step = layout.rules().fixes.size_step;
        let stepped = |size: f64| (size / step).round().max(1.0) * step;
        let (size, held) = match size {
            0 => (Size::Width(stepped(workpiece.profile.width + 2.0 * growth)), self.held),
            _ => (
                Size::Height(stepped(workpiece.profile.height + growth)),
                if side > 0.0 { Held::Bottom } else { Held::Top },
            ),
        };
        resize(layout, &workpiece.stretch, size, held, self.freedom)
    }
}
