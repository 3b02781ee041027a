//! A new straight, elbow or transition. Its two ports say everything about its shape.

use super::profile::{Contour, Profile, arc_steps};
use crate::geometry::{Mat3, Pose, Quat, Solid, Soup, Vec2, Vec3};
use crate::model::{Edit, NominalSize};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PartKind {
    Straight,
    Elbow,
    /// An elbow of two straight pieces.
    Mitre,
    Transition,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Port {
    pub center: Vec3,
    /// From the first port of the part toward the second.
    pub direction: Vec3,
    /// The direction of the profile's width.
    pub across: Vec3,
    pub profile: Profile,
}

impl Port {
    pub fn up(&self) -> Vec3 {
        self.direction.cross(self.across)
    }

    pub fn moved(self, by: Vec3) -> Self {
        Self { center: self.center + by, ..self }
    }

    pub fn placed(self, pose: &Pose) -> Self {
        let [direction, across] = [self.direction, self.across].map(|way| pose.rotation * way);
        Self { center: pose.transform_point(self.center), direction, across, ..self }
    }

    /// The same opening, for a part that runs the other way.
    pub fn reversed(self) -> Self {
        Self { direction: -self.direction, across: -self.across, ..self }
    }

    /// How far the profile reaches from side to side along `way`, which lies across the port.
    pub fn depth(&self, way: Vec3) -> f64 {
        if self.profile.is_circle() {
            return self.profile.width;
        }
        Vec2::new(way.dot(self.across), way.dot(self.up())).abs().dot(self.profile.size())
    }

    /// With the side that lies flat as its width.
    pub fn size(&self) -> NominalSize {
        let stands_on_edge = self.across.z.abs() > self.up().z.abs() + 0.5;
        if stands_on_edge { self.profile.turned() } else { self.profile }.nominal()
    }

    /// Its axes, with Z along the part.
    pub fn axes(&self) -> Mat3 {
        Mat3::from_cols(self.across, self.up(), self.direction)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    pub kind: PartKind,
    pub ports: [Port; 2],
}

/// One cross-section of a part: its middle, the directions of its width and height, and its profile.
type Station = (Vec3, [Vec3; 2], Profile);

impl Part {
    /// The angle through which it turns.
    pub fn angle(&self) -> f64 {
        self.ports[0].direction.angle_between(self.ports[1].direction)
    }

    pub fn is_bend(&self) -> bool {
        matches!(self.kind, PartKind::Elbow | PartKind::Mitre)
    }

    /// Of an elbow, the distance from either port to the corner of its centre lines.
    fn reach(&self) -> f64 {
        self.ports[0].center.distance(self.ports[1].center) / (2.0 * (self.angle() / 2.0).cos())
    }

    /// Of an elbow, where its two centre lines meet.
    pub fn corner(&self) -> Vec3 {
        self.ports[0].center + self.ports[0].direction * self.reach()
    }

    /// Of an elbow, on its centre line.
    pub fn radius(&self) -> f64 {
        self.reach() / (self.angle() / 2.0).tan()
    }

    /// Along its centre line.
    pub fn length(&self) -> f64 {
        match self.kind {
            PartKind::Straight | PartKind::Transition => self.ports[0].center.distance(self.ports[1].center),
            PartKind::Elbow => self.radius() * self.angle(),
            PartKind::Mitre => 2.0 * self.reach(),
        }
    }

    pub fn middle(&self) -> Vec3 {
        self.ports[0].center.midpoint(self.ports[1].center)
    }

    /// Of an elbow, the direction from its first port to the centre of its bend.
    pub fn inward(&self) -> Vec3 {
        self.ports[1].direction.reject_from_normalized(self.ports[0].direction).normalize_or_zero()
    }

    pub fn placed(self, pose: &Pose) -> Self {
        Self { ports: self.ports.map(|port| port.placed(pose)), ..self }
    }

    pub fn moved(&self, by: Vec3) -> Self {
        Self { ports: self.ports.map(|port| port.moved(by)), ..*self }
    }

    pub fn reversed(self) -> Self {
        Self { ports: [self.ports[1].reversed(), self.ports[0].reversed()], ..self }
    }

    /// As it stands when its element has `edit`.
    pub(in crate::model) fn edited(self, element: &crate::model::Element, edit: &Edit) -> Self {
        let port = |port: Port| Port { center: edit.point(element, port.center), ..port.placed(&edit.motion(element)) };
        Self { ports: self.ports.map(port), ..self }
    }

    fn stations(&self) -> Vec<Station> {
        let [first, last] = self.ports.map(|port| (port.center, [port.across, port.up()], port.profile));
        let start = &self.ports[0];
        match self.kind {
            PartKind::Straight | PartKind::Transition => vec![first, last],
            PartKind::Mitre => {
                let normal = start.direction + self.ports[1].direction;
                let onto_mitre = |way: Vec3| way - start.direction * way.dot(normal) / start.direction.dot(normal);
                vec![first, (self.corner(), first.1.map(onto_mitre), start.profile), last]
            }
            PartKind::Elbow => {
                let to_center = self.inward() * self.radius();
                let pivot = start.direction.cross(self.inward());
                let steps = arc_steps(self.radius() + start.depth(self.inward()) / 2.0, self.angle());
                let station = |step: u32| {
                    let turn = Quat::from_axis_angle(pivot, self.angle() * f64::from(step) / f64::from(steps));
                    (start.center + to_center - turn * to_center, first.1.map(|way| turn * way), start.profile)
                };
                (0..steps).map(station).chain([last]).collect()
            }
        }
    }

    /// Its outline as it is seen along `view`, which lies across it.
    pub fn seen_along(&self, view: Vec3) -> Vec<Vec3> {
        let edges = self.stations().into_iter().map(|(center, [x, y], profile)| {
            let way = view.cross(x.cross(y)).normalize_or_zero();
            let reach = Vec2::new(way.dot(x), way.dot(y)).abs() * profile.size() / 2.0;
            let half = way * if profile.is_circle() { reach.length() } else { reach.element_sum() };
            (center + half, center - half)
        });
        let (one_side, other_side): (Vec<Vec3>, Vec<Vec3>) = edges.unzip();
        one_side.into_iter().chain(other_side.into_iter().rev()).collect()
    }

    pub fn soup(&self) -> Soup {
        let stations = self.stations();
        let steps = self.ports[0].profile.steps().max(self.ports[1].profile.steps());
        let rings = |is_inner: bool| -> Vec<Vec<Vec3>> {
            let ring = |(center, [x, y], profile): &Station| {
                let inset = if is_inner { profile.wall.unwrap_or_default() } else { 0.0 };
                let outline = profile.outline(steps, inset);
                outline.into_iter().map(|point| center + x * point.x + y * point.y).collect()
            };
            stations.iter().map(ring).collect()
        };
        let mut skin = rings(false);
        let profile = self.ports[0].profile;
        if profile.wall.is_none() {
            // A cap is a band from the outline to its own middle.
            let [first, last] = self.ports.map(|port| vec![port.center; skin[0].len()]);
            return bands(&[&[first][..], &skin, &[last]].concat(), true);
        }
        // The skin runs out along the outside, and back along the inside.
        let start = skin[0].clone();
        skin.extend(rings(true).into_iter().rev());
        skin.push(start);
        let mut soup = bands(&skin, profile.contour != Contour::Channel);
        if profile.contour == Contour::Channel {
            let count = stations.len();
            let rim = |corner: usize| -> Vec<Vec<Vec3>> {
                (0..count).map(|k| vec![skin[k][corner], skin[2 * count - 1 - k][corner]]).collect()
            };
            soup.append(&bands(&rim(0), false).inside_out());
            soup.append(&bands(&rim(skin[0].len() - 1), false));
        }
        soup
    }

    /// `None` for one that has no size.
    pub fn solid(&self) -> Option<Solid> {
        let start = &self.ports[0];
        let along = if self.is_bend() { start.direction + self.ports[1].direction } else { start.direction };
        let turn = Quat::from_rotation_arc(start.direction, along.try_normalize()?);
        Solid::along(&self.soup(), Mat3::from_quat(turn) * start.axes())
    }
}

/// The faces between each ring of points and the next.
fn bands(rings: &[Vec<Vec3>], is_closed: bool) -> Soup {
    let count = rings[0].len() as u32;
    let mut soup = Soup { vertices: rings.concat(), triangles: Vec::new() };
    for base in (0..rings.len() as u32 - 1).map(|ring| ring * count) {
        for side in 0..count - u32::from(!is_closed) {
            let [p, q] = [base + side, base + (side + 1) % count];
            soup.triangles.extend([[p, q, q + count], [p, q + count, p + count]]);
        }
    }
    soup
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_near;

    fn port(contour: Contour, wall: Option<f64>) -> Port {
        let height = if contour == Contour::Round { 0.4 } else { 0.2 };
        let profile = Profile { contour, width: 0.4, height, wall };
        Port { center: Vec3::new(5.0, 6.0, 7.0), direction: Vec3::X, across: Vec3::Y, profile }
    }

    #[test]
    fn every_part_is_closed_and_holds_its_section_times_its_length() {
        let circle = |diameter: f64| std::f64::consts::PI * diameter * diameter / 4.0;
        let sections = [
            (port(Contour::Rectangle, None), 0.08),
            (port(Contour::Rectangle, Some(0.01)), 0.08 - 0.38 * 0.18),
            (port(Contour::Channel, Some(0.01)), 0.08 - 0.38 * 0.19),
            (port(Contour::Round, None), circle(0.4)),
            (port(Contour::Round, Some(0.02)), circle(0.4) - circle(0.36)),
        ];
        for (start, area) in sections {
            let turn = Quat::from_rotation_z(0.6);
            let center = start.center + (Vec3::X + turn * Vec3::X) * 0.25;
            let turned = Port { center, direction: turn * Vec3::X, across: turn * Vec3::Y, ..start };
            let straight = Part { kind: PartKind::Straight, ports: [start, start.moved(Vec3::X * 2.0)] };
            let bends = [PartKind::Elbow, PartKind::Mitre].map(|kind| Part { kind, ports: [start, turned] });
            for part in bends.into_iter().chain([straight]) {
                assert!(part.solid().unwrap().shape.mesh().is_closed(), "{part:?}");
                assert_near(part.soup().volume() / (area * part.length()), 1.0, 0.005);
            }
            let (read, across) = Profile::of(&straight.solid().unwrap(), Vec3::X);
            assert!(read.matches(&start.profile), "{read:?}");
            assert!(across.abs_diff_eq(Vec3::Y, 1e-9));
            assert_near(read.wall.unwrap_or_default(), start.profile.wall.unwrap_or_default(), 1e-4);
        }
    }

    #[test]
    fn a_transition_from_round_to_rectangular_is_closed() {
        let ports = [port(Contour::Round, None), port(Contour::Rectangle, None).moved(Vec3::new(0.5, 0.0, -0.1))];
        let part = Part { kind: PartKind::Transition, ports };
        assert!(part.solid().unwrap().shape.mesh().is_closed());
        assert!(part.soup().volume() > 0.08 * 0.5);
    }

    #[test]
    fn equivalent_diameters_are_those_of_the_tables() {
        let of = |contour, width, height| Profile { contour, width, height, wall: None }.equivalent_diameter();
        assert_near(of(Contour::Rectangle, 0.4, 0.4), 0.437, 0.001);
        assert_near(of(Contour::Rectangle, 0.6, 0.3), 0.457, 0.001);
        assert_near(of(Contour::Round, 0.3, 0.3), 0.3, 1e-12);
    }
}
