//! Carrying a line's insulation over to its new parts.

use super::line::Line;
use crate::geometry::Vec2;
use crate::model::{Contour, ElementId, Part, Port, Profile};
use crate::scene::Layout;
use std::collections::BTreeMap;

/// Insulation often stops this far short of the end of its straight.
const SHORT_OF_END: f64 = 0.03;

/// One piece of insulation, as its file has it.
pub(super) struct Cover {
    pub origin: ElementId,
    /// The stations that it covers now.
    span: [f64; 2],
    /// How much wider and higher it is than what it covers.
    growth: Vec2,
    own: Profile,
    host: Contour,
}

impl Cover {
    pub fn all_on(layout: &Layout, line: &Line) -> Vec<Self> {
        let building = &layout.building;
        let mut spans = BTreeMap::<ElementId, [f64; 2]>::new();
        for rider in line.members.iter().flat_map(|&member| layout.riders(member)) {
            let obb = &layout.solid(rider).obb;
            let [middle, reach] = [line.station(obb.center), obb.radius(line.axis()) + SHORT_OF_END];
            let span = spans.entry(building.origin(rider)).or_insert([middle; 2]);
            *span = [span[0].min(middle - reach), span[1].max(middle + reach)];
        }
        let Some(spine) = building.element(line.origin).spine else { return Vec::new() };
        let profile = |id: ElementId| Profile::of(&building.element(id).solid, spine.axis()).0;
        let cover = |(origin, span)| {
            let [own, host] = [origin, line.origin].map(profile);
            Self { origin, span, growth: own.size() - host.size(), own, host: host.contour }
        };
        spans.into_iter().map(cover).collect()
    }

    /// `None` for a part where there was no such insulation.
    pub fn round(&self, line: &Line, part: &Part) -> Option<Part> {
        let station = line.station(part.middle()).clamp(0.0, line.length);
        let grown = |port: Port| {
            let size = port.profile.size() + self.growth;
            let contour = if port.profile.contour == self.host { self.own.contour } else { port.profile.contour };
            Port { profile: Profile { contour, width: size.x, height: size.y, wall: self.own.wall }, ..port }
        };
        (self.span[0]..=self.span[1]).contains(&station).then(|| Part { ports: part.ports.map(grown), ..*part })
    }
}
