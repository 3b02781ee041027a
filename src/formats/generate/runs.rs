//! Runs of straights and elbows, joined by ports.

use super::author::{Author, Label, Made, Section};
use crate::geometry::primitives::{Profile, profile_axes};
use crate::geometry::{Mat3, Pose, Quat, Vec3};

const ELBOW_STEPS: u32 = 5;
const ELBOW_SIDES: usize = 12;

pub struct Run {
    pub straights: Vec<(Made, [Vec3; 2])>,
}

impl Run {
    /// Lays `label`'s straights along `path`, with an elbow at each right angle. The path must start
    /// or turn in a vertical plane if the section is rectangular.
    pub fn lay(author: &mut Author, label: Label, section: Section, path: &[Vec3]) -> Self {
        let bend = match section {
            Section::Round(radius) => 2.0 * radius,
            Section::Rectangle(_, height) | Section::Steel(_, height) => height,
        };
        let heading = |leg: usize| (path[leg + 1] - path[leg]).normalize();
        let turns =
            |corner: usize| corner > 0 && corner + 1 < path.len() && heading(corner - 1).dot(heading(corner)) < 0.5;
        let level = (0..path.len() - 1).map(heading).find(|way| way.z.abs() < 0.5).unwrap_or(Vec3::X);
        let (mut straights, mut previous) = (Vec::new(), None::<Made>);
        for leg in 0..path.len() - 1 {
            let trim = |corner: usize| heading(leg) * if turns(corner) { bend } else { 0.0 };
            let ends = [path[leg] + trim(leg), path[leg + 1] - trim(leg + 1)];
            let upright = match section {
                Section::Rectangle(width, height) if profile_axes(heading(leg))[0].dot(level).abs() > 0.5 => {
                    Section::Rectangle(height, width)
                }
                _ => section,
            };
            let straight = author.prism(label, upright, ends);
            previous.iter().for_each(|previous| author.connect(previous, &straight, ends[0]));
            previous = Some(straight.clone());
            if turns(leg + 1) {
                let elbow = elbow(author, label, section, bend, ends[1], [heading(leg), heading(leg + 1)]);
                author.connect(&straight, &elbow, ends[1]);
                previous = Some(elbow);
            }
            straights.push((straight, ends));
        }
        Self { straights }
    }

    /// The element at the start (0) or the end (1), and the point where it ends.
    pub fn end(&self, end: usize) -> (&Made, Vec3) {
        let (made, ends) = &self.straights[end * (self.straights.len() - 1)];
        (made, ends[end])
    }
}

/// A quarter turn that starts at `from` along its own Z and leaves along its own Y.
fn elbow(
    author: &mut Author,
    label: Label,
    section: Section,
    bend: f64,
    from: Vec3,
    [enter, leave]: [Vec3; 2],
) -> Made {
    let make = || {
        let station = |step: u32| {
            let turn = Quat::from_rotation_x(-std::f64::consts::FRAC_PI_2 * f64::from(step) / f64::from(ELBOW_STEPS));
            [(Vec3::Y - turn * Vec3::Y) * bend, Vec3::X, turn * Vec3::Y]
        };
        let profile = match section {
            Section::Round(radius) => Profile::circle(radius, ELBOW_SIDES),
            Section::Rectangle(width, height) | Section::Steel(width, height) => Profile::rectangle(width, height),
        };
        profile.loft(&(0..=ELBOW_STEPS).map(station).collect::<Vec<_>>())
    };
    let pose = Pose::from_parts(from, Quat::from_mat3(&Mat3::from_cols(leave.cross(enter), leave, enter)));
    let (class, name) = (label.class.replace("SEGMENT", "FITTING"), format!("{} elbow", label.name));
    author.copy(Label { class: &class, name: &name, ..label }, &pose, format!("{section:?}"), make)
}
