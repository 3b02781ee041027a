//! New parts and their joints, as a project file has them. Their lengths are always metres.

use crate::geometry::Vec3;
use crate::model::length::{LONGEST, round_to};
use crate::model::{Part, PartKind, Port, Profile, centreline, chains};
use crate::review::Identity;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// Directions are saved finely enough for a long straight to keep its ends.
const DECIMALS: usize = 12;
const POINT_DECIMALS: usize = 5;
/// What a part can sensibly be. Beyond these, its mesh could fill the memory.
const SIZES: RangeInclusive<f64> = 1e-4..=20.0;
const BEND_LENGTHS: RangeInclusive<f64> = 1e-6..=200.0;
const BEND_ANGLES: RangeInclusive<f64> = 1e-4..=2.0;
const UNIT_SLACK: f64 = 1e-3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartEntry {
    /// An index into the straights, or their insulation, that the parts replace.
    pub of: usize,
    kind: PartKind,
    ports: [PortEntry; 2],
    /// For insulation, the index of the part that it covers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub covers: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PortEntry {
    at: [f64; 3],
    direction: [f64; 3],
    across: [f64; 3],
    section: Profile,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum HolderEntry {
    Part(usize),
    Element(Box<Identity>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JointEntry {
    pub between: [HolderEntry; 2],
    pub points: [[f64; 3]; 2],
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub on_side: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RefitEntry {
    pub replaces: Vec<Identity>,
    /// The new centreline of each straight. It follows from the parts.
    #[serde(default)]
    pub centrelines: Vec<Vec<[f64; 3]>>,
    pub parts: Vec<PartEntry>,
    pub joints: Vec<JointEntry>,
}

impl PartEntry {
    pub fn new(part: &Part, of: usize, covers: Option<usize>) -> Self {
        let tidy = |vector: Vec3, decimals: usize| vector.to_array().map(|part| round_to(part, decimals));
        let port = |port: Port| PortEntry {
            at: tidy(port.center, DECIMALS - 3),
            direction: tidy(port.direction, DECIMALS),
            across: tidy(port.across, DECIMALS),
            section: port.profile,
        };
        Self { of, kind: part.kind, ports: part.ports.map(port), covers }
    }

    pub fn part(&self) -> Part {
        let port = |entry: PortEntry| Port {
            center: entry.at.into(),
            direction: entry.direction.into(),
            across: entry.across.into(),
            profile: entry.section,
        };
        Part { kind: self.kind, ports: self.ports.map(port) }
    }

    fn is_sound(&self) -> bool {
        let part = self.part();
        let is_sound = |port: &Port| {
            let size = port.profile.size();
            port.center.abs().max_element() <= LONGEST
                && [port.direction, port.across, port.up()].iter().all(|way| (way.length() - 1.0).abs() < UNIT_SLACK)
                && size.to_array().iter().all(|size| SIZES.contains(size))
                && port.profile.wall.is_none_or(|wall| wall > 0.0 && 2.0 * wall < size.min_element())
        };
        let bends_soundly = BEND_ANGLES.contains(&part.angle()) && BEND_LENGTHS.contains(&part.length());
        part.ports.iter().all(is_sound) && (!part.is_bend() || bends_soundly)
    }
}

impl RefitEntry {
    /// Brings `centrelines` up to date with the parts.
    pub fn trace_centrelines(&mut self) {
        self.centrelines.clear();
        for origin in 0..self.replaces.len() {
            let own = self.parts.iter().filter(|entry| entry.of == origin && entry.covers.is_none());
            let parts = Vec::from_iter(own.map(PartEntry::part));
            for chain in chains(&parts) {
                let points = centreline(&Vec::from_iter(chain.into_iter().map(|place| parts[place])));
                self.centrelines.push(
                    points.iter().map(|point| point.to_array().map(|part| round_to(part, POINT_DECIMALS))).collect(),
                );
            }
        }
    }

    pub fn identities(&self) -> impl Iterator<Item = &Identity> {
        let holders = self.joints.iter().flat_map(|joint| &joint.between);
        let joined = holders
            .filter_map(|holder| if let HolderEntry::Element(element) = holder { Some(&**element) } else { None });
        self.replaces.iter().chain(joined)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        for (index, entry) in self.parts.iter().enumerate() {
            let is_bare = |host: usize| self.parts.get(host).is_some_and(|host| host.covers.is_none());
            if entry.of >= self.replaces.len() || !entry.covers.is_none_or(is_bare) {
                return Err(format!("part {index} refers to something that is not there"));
            }
            if !entry.is_sound() {
                return Err(format!("part {index} has a size, a direction or a place that no part can have"));
            }
        }
        for joint in &self.joints {
            let is_absent =
                |holder: &HolderEntry| matches!(holder, HolderEntry::Part(index) if *index >= self.parts.len());
            let is_far = joint.points.iter().flatten().any(|part| part.abs() > LONGEST);
            if is_far || joint.between[0] == joint.between[1] || joint.between.iter().any(is_absent) {
                return Err("a joint is too far away, or not between two parts".into());
            }
        }
        Ok(())
    }
}
