//! Carrying a leg's insulation over to its new parts.

use super::track::Leg;
use crate::geometry::Vec2;
use crate::model::{Contour, ElementId, Part, Port, Profile};
use crate::scene::Layout;

/// Insulation often stops this far short of the end of its straight.
const SHORT_OF_END: f64 = 0.03;

/// One piece of insulation, as its file has it.
pub(super) struct Insulation {
    pub origin: ElementId,
    /// The stations that it covers now.
    span: [f64; 2],
    /// How much wider and higher it is than what it covers.
    growth: Vec2,
    own: Profile,
    host: Contour,
}

impl Insulation {
    pub fn all_on(layout: &Layout, leg: &Leg) -> Vec<Self> {
        let building = &layout.building;
        let host = building.origin(leg.element);
        let Some(spine) = building.element(host).spine else { return Vec::new() };
        let mut covers = Vec::new();
        for insulation in layout.insulation_on(leg.element) {
            let obb = &layout.solid(insulation).obb;
            let [middle, reach] = [leg.station(obb.center), obb.radius(leg.axis()) + SHORT_OF_END];
            let origin = building.origin(insulation);
            let [own, host] = [origin, host].map(|id| Profile::of(&building.element(id).solid, spine.axis()).0);
            let span = [middle - reach, middle + reach];
            covers.push(Self { origin, span, growth: own.size() - host.size(), own, host: host.contour });
        }
        covers
    }

    /// `None` for a part where there was no such insulation.
    pub fn round(&self, leg: &Leg, part: &Part) -> Option<Part> {
        let station = leg.station(part.middle()).clamp(0.0, leg.length);
        let grown = |port: Port| {
            let size = port.profile.size() + self.growth;
            let contour = if port.profile.contour == self.host { self.own.contour } else { port.profile.contour };
            Port { profile: Profile { contour, width: size.x, height: size.y, wall: self.own.wall }, ..port }
        };
        (self.span[0]..=self.span[1]).contains(&station).then(|| Part { ports: part.ports.map(grown), ..*part })
    }
}
