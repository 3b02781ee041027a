//! The stock fittings, and filling the corners of a centreline with them.

use super::track::Leg;
use crate::geometry::{Quat, Vec3};
use crate::model::{Contour, FixLimits, Part, PartKind, Port, Profile, Trade};
use crate::scene::Layout;
use std::f64::consts::FRAC_PI_2;

/// Two fittings that are nearer than this meet.
const MEETING: f64 = 0.0003;
/// In degrees, how far a corner may be from a stock angle.
const ANGLE_SLACK: f64 = 0.5;
/// A rectangular elbow turns about one of its sides. It can take up about 3° from that.
const MOST_SKEW: f64 = 0.05;
/// The least that is left on the inside of a bend.
const THROAT: f64 = 0.01;
/// A transition may lean this much further than holding one of its faces needs, and so save two elbows.
const LEAN: f64 = 0.05;
const SHORTEST_TRANSITION: f64 = 0.1;
/// The loss coefficient of a mitred elbow, by its angle in degrees (ASHRAE, 1989).
const MITRE_LOSSES: [(f64, f64); 4] = [(30.0, 0.16), (45.0, 0.34), (60.0, 0.55), (90.0, 1.2)];
/// That of a gentle transition.
const TRANSITION_LOSS: f64 = 0.05;

/// A make of elbow, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bend {
    UsualRadius,
    ShortRadius,
    Mitre,
}

/// The elbows of one offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub bend: Bend,
    pub degrees: f64,
}

/// What is in stock for one leg.
pub struct Catalogue<'a> {
    limits: &'a FixLimits,
    trade: Trade,
    cover: f64,
    /// In degrees, in order of preference.
    angles: Vec<f64>,
    chosen_angle: Option<f64>,
}

impl<'a> Catalogue<'a> {
    /// With `chosen_angle`, in degrees, offsets have that and no other.
    pub fn new(layout: &'a Layout, leg: &Leg, chosen_angle: Option<f64>) -> Self {
        let building = &layout.building;
        let limits = &layout.rules().fixes;
        let is_pipe = building.class(building.origin(leg.element)).is("IfcPipeSegment");
        let trade = if is_pipe { Trade::Pipes } else { building.element(leg.element).trade };
        let mut angles = if trade == Trade::Pipes { limits.pipe_angles.clone() } else { limits.duct_angles.clone() };
        if trade == Trade::Ducts && leg.start.profile.is_circle() {
            angles.push(FixLimits::FLATTEST_ELBOW);
        }
        Self { limits, trade, cover: leg.cover, angles, chosen_angle }
    }

    /// In degrees.
    pub fn angles(&self) -> &[f64] {
        &self.angles
    }

    pub fn bends(&self) -> &'static [Bend] {
        match self.trade {
            Trade::Ducts => &[Bend::UsualRadius, Bend::ShortRadius, Bend::Mitre],
            _ => &[Bend::UsualRadius, Bend::ShortRadius],
        }
    }

    /// Best first.
    pub fn styles(&self) -> Vec<Style> {
        let angles = if self.chosen_angle.is_some() { self.chosen_angle.as_slice() } else { &self.angles };
        let mut styles = Vec::new();
        for &bend in self.bends() {
            styles.extend(angles.iter().map(|&degrees| Style { bend, degrees }));
        }
        // The flattest elbows make very long offsets, so they serve only where no other radiused one does.
        styles.sort_by_key(|style| (style.bend == Bend::Mitre, style.degrees <= FixLimits::FLATTEST_ELBOW));
        styles
    }

    fn is_in_stock(&self, angle: f64) -> bool {
        self.angles.iter().chain(&self.chosen_angle).any(|stock| (angle.to_degrees() - stock).abs() <= ANGLE_SLACK)
    }

    /// From either port of an elbow to its corner, where it turns from `port` toward `way`.
    fn reach(&self, port: &Port, way: Vec3, angle: f64, bend: Bend) -> f64 {
        let depth = port.depth(way);
        let outside = depth / 2.0 + self.cover;
        let is_tray = self.trade == Trade::Electrical && port.profile.contour != Contour::Round;
        let radius = match bend {
            Bend::Mitre => return outside * (angle / 2.0).tan() + THROAT,
            _ if is_tray => self.limits.tray_radius,
            Bend::UsualRadius => self.limits.bend_radius * depth,
            Bend::ShortRadius => self.limits.short_radius * depth,
        };
        radius.max(outside + THROAT) * (angle / 2.0).tan()
    }

    /// The least that two radiused elbows take a run along `way`.
    pub fn least_rise(&self, port: &Port, way: Vec3) -> f64 {
        let rise = |style: &Style| {
            let angle = style.degrees.to_radians();
            (2.0 * self.reach(port, way, angle, style.bend) + self.limits.straight) * angle.sin()
        };
        self.styles().iter().filter(|style| style.bend != Bend::Mitre).map(rise).fold(f64::INFINITY, f64::min)
    }

    /// The elbows at `corners` and the straights between them, for a run that comes along `entry` and leaves along `exit`.
    /// `None` if an angle is not in stock, or two corners are too near each other.
    pub fn fill(&self, entry: &Port, corners: &[Vec3], exit: Vec3, bend: Bend) -> Option<Vec<Part>> {
        let mut frames = vec![*entry];
        let mut reaches = Vec::new();
        for (index, &corner) in corners.iter().enumerate() {
            let before = frames[index];
            let direction = corners.get(index + 1).map_or(Some(exit), |&next| (next - corner).try_normalize())?;
            let angle = before.direction.angle_between(direction);
            let way = direction.reject_from_normalized(before.direction).try_normalize()?;
            let skew = way.dot(before.across).abs().min(way.dot(before.up()).abs());
            if !self.is_in_stock(angle) || (skew > MOST_SKEW && !before.profile.is_circle()) {
                return None;
            }
            let across = Quat::from_rotation_arc(before.direction, direction) * before.across;
            frames.push(Port { direction, across, ..before });
            reaches.push(self.reach(&before, way, angle, bend));
        }
        // The legs of two mitres can be made longer, so that they meet.
        if let (Bend::Mitre, [first, second]) = (bend, corners) {
            let between = first.distance(*second) - reaches[0] - reaches[1];
            if (0.0..self.limits.straight).contains(&between) {
                reaches.iter_mut().for_each(|reach| *reach += between / 2.0);
            }
        }

        let kind = if bend == Bend::Mitre { PartKind::Mitre } else { PartKind::Elbow };
        let mut parts: Vec<Part> = Vec::new();
        for (index, (&corner, &reach)) in corners.iter().zip(&reaches).enumerate() {
            let [before, after] = [frames[index], frames[index + 1]];
            let first = Port { center: corner - before.direction * reach, ..before };
            if let Some(last) = parts.last().map(|part| part.ports[1]) {
                let between = (first.center - last.center).dot(before.direction);
                if between >= self.limits.straight - 1e-9 {
                    parts.push(Part { kind: PartKind::Straight, ports: [last, first] });
                } else if between.abs() > MEETING {
                    return None;
                }
            }
            parts.push(Part { kind, ports: [first, Port { center: corner + after.direction * reach, ..after }] });
        }
        Some(parts)
    }

    /// The fittings that lead from `start` to a parallel line that is `rise` away, and to `profile` there.
    pub fn offset(&self, start: Port, rise: Vec3, profile: Profile, style: Style) -> Option<Vec<Part>> {
        if profile.matches(&start.profile) {
            return self.two_elbows(start, rise, style);
        }
        let end = Port { profile, ..start };
        let way = rise.normalize_or_zero();
        let held = ((start.depth(way) - end.depth(way)).abs() / 2.0).min(rise.length());
        if rise.length() <= held + LEAN {
            return Some(vec![self.transition(start, profile, rise)]);
        }
        // The elbows are of the flatter section, which needs the smaller radius.
        let rest = rise - way * held;
        if end.depth(way) < start.depth(way) {
            let transition = self.transition(start, profile, way * held);
            return Some([vec![transition], self.two_elbows(transition.ports[1], rest, style)?].concat());
        }
        let mut parts = self.two_elbows(start, rest, style)?;
        parts.push(self.transition(parts.last()?.ports[1], profile, way * held));
        Some(parts)
    }

    fn two_elbows(&self, start: Port, rise: Vec3, style: Style) -> Option<Vec<Part>> {
        let advance = start.direction * rise.length() / style.degrees.to_radians().tan();
        let parts = self.fill(&start, &[start.center, start.center + rise + advance], start.direction, style.bend)?;
        let back = start.center - parts.first()?.ports[0].center;
        Some(parts.iter().map(|part| part.moved(back)).collect())
    }

    /// The way that the air flows is seldom known, so every side keeps to the angle for one that widens.
    fn transition(&self, start: Port, profile: Profile, rise: Vec3) -> Part {
        let growth = (profile.size() - start.profile.size()).abs() / 2.0;
        let steepest = (growth.x + rise.dot(start.across).abs()).max(growth.y + rise.dot(start.up()).abs());
        let length = (steepest / self.limits.transition.to_radians().tan()).max(SHORTEST_TRANSITION);
        let end = Port { profile, ..start.moved(start.direction * length + rise) };
        Part { kind: PartKind::Transition, ports: [start, end] }
    }
}

/// Its loss coefficient.
pub fn loss_of(part: &Part) -> f64 {
    let degrees = part.angle().to_degrees();
    match part.kind {
        PartKind::Straight => 0.0,
        PartKind::Transition => TRANSITION_LOSS,
        PartKind::Mitre => MITRE_LOSSES.iter().find(|(angle, _)| degrees <= angle + 0.5).unwrap_or(&MITRE_LOSSES[3]).1,
        PartKind::Elbow => {
            // Of a 90° elbow, at a radius of 1 and of 1.5 diameters.
            let [tight, wide] =
                if part.ports[0].profile.contour == Contour::Round { [0.26, 0.17] } else { [0.20, 0.13] };
            let wideness = (2.0 * (part.radius() / part.ports[0].depth(part.inward()) - 1.0)).clamp(0.0, 1.0);
            (tight + (wide - tight) * wideness) * part.angle() / FRAC_PI_2
        }
    }
}
