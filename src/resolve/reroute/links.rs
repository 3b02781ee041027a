//! The fittings that lead from one level of a line to another.

use super::line::{Level, Line};
use crate::geometry::{Quat, Vec3};
use crate::model::{Contour, FixLimits, Part, PartKind, Port, Trade};
use crate::scene::Layout;

/// Levels that differ by less than this are one.
pub(super) const SAME_LEVEL: f64 = 0.0003;
/// A rectangular elbow turns about one of its sides. It can take up about 3° from that.
const MOST_SKEW: f64 = 0.05;
/// The least that is left on the inside of a bend.
const THROAT: f64 = 0.01;
/// A transition may lean this much further than holding one of its faces needs, and so save two elbows.
const LEAN: f64 = 0.05;
const SHORTEST_TRANSITION: f64 = 0.1;

/// One way to make a link. It starts at station zero.
#[derive(Clone, Debug)]
pub(super) struct Design {
    pub parts: Vec<Part>,
    pub length: f64,
}

impl Design {
    pub fn is_mitred(&self) -> bool {
        self.parts.iter().any(|part| part.kind == PartKind::Mitre)
    }
}

#[derive(Clone, Copy)]
struct Bend {
    kind: PartKind,
    angle: f64,
    /// From either port to the corner.
    reach: f64,
}

/// What one line's fittings are made from.
pub(super) struct Kit<'a> {
    line: &'a Line,
    limits: &'a FixLimits,
    trade: Trade,
    cover: f64,
    /// In degrees.
    chosen_angle: Option<f64>,
}

impl<'a> Kit<'a> {
    pub fn new(layout: &'a Layout, line: &'a Line, chosen_angle: Option<f64>) -> Self {
        let building = &layout.building;
        let is_pipe = building.class(line.origin).is("IfcPipeSegment");
        let trade = if is_pipe { Trade::Pipes } else { building.element(line.origin).trade };
        Self { line, limits: &layout.rules().fixes, trade, cover: line.cover(layout), chosen_angle }
    }

    /// Best first. There is none for a rectangular section that would have to step up and sideways at once.
    pub fn designs(&self, from: &Level, to: &Level) -> Vec<Design> {
        let start = self.line.port(0.0, from);
        let rise = to.place - from.place;
        let alternatives = if from.profile.matches(&to.profile) {
            self.jogs(start, rise)
        } else {
            self.with_transition(start, to, rise)
        };
        let design =
            |parts: Vec<Part>| Design { length: self.line.station(parts[parts.len() - 1].ports[1].center), parts };
        alternatives.into_iter().map(design).collect()
    }

    fn with_transition(&self, start: Port, to: &Level, rise: Vec3) -> Vec<Vec<Part>> {
        let end = Port { profile: to.profile, ..start };
        let way = rise.normalize_or_zero();
        let held = ((start.depth(way) - end.depth(way)).abs() / 2.0).min(rise.length());
        if rise.length() <= held + LEAN {
            return vec![vec![self.transition(start, to, rise)]];
        }
        // The elbows are of the flatter section, which needs the smaller radius.
        let rest = rise - way * held;
        if end.depth(way) < start.depth(way) {
            let transition = self.transition(start, to, way * held);
            let jogs = self.jogs(transition.ports[1], rest).into_iter();
            return jogs.map(|jog| [vec![transition], jog].concat()).collect();
        }
        let finish = |mut jog: Vec<Part>| {
            jog.push(self.transition(jog[jog.len() - 1].ports[1], to, way * held));
            jog
        };
        self.jogs(start, rest).into_iter().map(finish).collect()
    }

    /// The way that the air flows is seldom known, so every side keeps to the angle for one that widens.
    fn transition(&self, start: Port, to: &Level, rise: Vec3) -> Part {
        let growth = (to.profile.size() - start.profile.size()).abs() / 2.0;
        let [sideways, upward] = self.line.sides().map(|side| rise.dot(side).abs());
        let steepest = (growth.x + sideways).max(growth.y + upward);
        let length = (steepest / self.limits.transition.to_radians().tan()).max(SHORTEST_TRANSITION);
        let end = Port { profile: to.profile, ..start.moved(start.direction * length + rise) };
        Part { kind: PartKind::Transition, ports: [start, end] }
    }

    fn jogs(&self, start: Port, rise: Vec3) -> Vec<Vec<Part>> {
        let (way, height) = rise.normalize_and_length();
        let skew = self.line.sides().map(|side| way.dot(side).abs()).into_iter().fold(1.0, f64::min);
        if !start.profile.is_circle() && skew > MOST_SKEW {
            return Vec::new();
        }
        self.bends(&start, way, height).into_iter().map(|bend| jog(start, way, height, bend)).collect()
    }

    /// In radians.
    fn angles(&self) -> Vec<f64> {
        let degrees = match (self.chosen_angle, self.trade) {
            (Some(chosen), _) => vec![chosen],
            (None, Trade::Pipes) => self.limits.pipe_angles.clone(),
            (None, _) => [&self.limits.duct_angles[..], &[FixLimits::FLATTEST_ELBOW]].concat(),
        };
        degrees.into_iter().map(f64::to_radians).collect()
    }

    /// The usual radius, and the one for where space is short.
    fn radii(&self, start: &Port, way: Vec3) -> [f64; 2] {
        let depth = start.depth(way);
        let is_tray = self.trade == Trade::Electrical && start.profile.contour != Contour::Round;
        let usual = [self.limits.bend_radius, self.limits.short_radius].map(|ratio| ratio * depth);
        let radii = if is_tray { [self.limits.tray_radius; 2] } else { usual };
        radii.map(|radius| radius.max(depth / 2.0 + self.cover + THROAT))
    }

    /// The least rise that two elbows of a listed angle make.
    pub fn least_rise(&self, level: &Level, way: Vec3) -> f64 {
        let [_, radius] = self.radii(&self.line.port(0.0, level), way);
        self.angles().into_iter().map(|angle| 2.0 * radius * (1.0 - angle.cos())).fold(f64::INFINITY, f64::min)
    }

    fn bends(&self, start: &Port, way: Vec3, height: f64) -> Vec<Bend> {
        let radii = self.radii(start, way);
        // Elbows that would leave too short a straight between them are made to meet.
        let fitted = |kind: PartKind, angle: f64, reach: f64, least_reach: f64| {
            let meeting = height / angle.sin() / 2.0;
            let reach = if 2.0 * (meeting - reach) >= self.limits.straight { reach } else { meeting };
            (reach >= least_reach - 1e-9).then_some(Bend { kind, angle, reach })
        };
        let mut bends = Vec::new();
        for radius in radii {
            for angle in self.angles() {
                let [reach, least] = [radius, radii[1]].map(|radius| radius * (angle / 2.0).tan());
                bends.extend(fitted(PartKind::Elbow, angle, reach, least));
            }
        }
        let is_too_small = bends.is_empty();
        if height < 2.0 * radii[1] && (is_too_small || (self.trade != Trade::Pipes && self.chosen_angle.is_none())) {
            // A made-to-measure set, at whatever angle gives the rise.
            let angle = (1.0 - height / (2.0 * radii[1])).acos();
            bends.push(Bend { kind: PartKind::Elbow, angle, reach: height / angle.sin() / 2.0 });
        }
        if self.trade == Trade::Ducts {
            for angle in self.angles() {
                let reach = (start.depth(way) / 2.0 + self.cover) * (angle / 2.0).tan() + THROAT;
                bends.extend(fitted(PartKind::Mitre, angle, reach, reach));
            }
        }
        bends
    }
}

/// Two elbows, with a straight between them unless they meet.
fn jog(start: Port, way: Vec3, height: f64, Bend { kind, angle, reach }: Bend) -> Vec<Part> {
    let turn = Quat::from_axis_angle(start.direction.cross(way), angle);
    let slant = turn * start.direction;
    let first_corner = start.center + start.direction * reach;
    let second_corner = first_corner + slant * height / angle.sin();
    let slanted = |center: Vec3| Port { center, direction: slant, across: turn * start.across, ..start };
    let between = [slanted(first_corner + slant * reach), slanted(second_corner - slant * reach)];
    let end = Port { center: second_corner + start.direction * reach, ..start };

    let mut parts = vec![Part { kind, ports: [start, between[0]] }];
    if between[0].center.distance(between[1].center) > SAME_LEVEL {
        parts.push(Part { kind: PartKind::Straight, ports: between });
    }
    parts.push(Part { kind, ports: [between[1], end] });
    parts
}
