//! The joints that have been decided so far.

use crate::geometry::Vec3;
use crate::geometry::faces::FlatFace;
use crate::model::network::chosen::Tie;
use crate::model::network::joint::{Evidence, Fit, Joint};
use crate::model::network::loaded::Network;
use crate::model::spine::JOINT_REACH;
use crate::model::{Building, ElementId, Pair, Role, pair};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Faces within about 25° of each other point the same way.
const SAME_WAY: f64 = 0.9;
/// A joint is on a face when it is within this share of the face's radius of its axis.
const ON_AXIS: f64 = 0.75;
/// No more fittings than this lie between two parts at one junction, as two flanges do.
const MOST_BETWEEN: usize = 2;

/// An end of a part, or a face that could be one, in the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Opening {
    pub owner: ElementId,
    pub face: FlatFace,
}

/// A joint that could be made.
#[derive(Clone, Copy, Debug)]
pub(super) struct Match {
    /// Where the second is the host of the first, its face means nothing.
    pub ends: [Opening; 2],
    pub point: Vec3,
    pub fit: Fit,
    pub on_side: bool,
}

impl Opening {
    /// Whether it is surely an end. Any flat side of a rectangular fitting could pass for one.
    pub fn is_sure(&self, building: &Building) -> bool {
        self.face.is_round || building.element(self.owner).role == Role::Straight
    }
}

impl Match {
    /// An end that meets something which has no face to match it.
    pub fn ending_in(end: Opening, other: ElementId, fit: Fit) -> Self {
        let theirs = Opening { owner: other, face: FlatFace { normal: -end.face.normal, ..end.face } };
        Self { ends: [end, theirs], point: end.face.center, fit, on_side: false }
    }

    pub fn on_side_of(end: Opening, host: ElementId) -> Self {
        Self { on_side: true, ..Self::ending_in(end, host, Fit::Side) }
    }

    pub fn elements(&self) -> [ElementId; 2] {
        self.ends.map(|end| end.owner)
    }
}

/// Two elements that ports or the user say are joined.
pub(super) struct Named {
    pub pair: Pair,
    pub evidence: Evidence,
    /// Where a port is, if that is near both.
    pub point: Option<Vec3>,
}

pub(super) struct Draft<'a> {
    pub building: &'a Building,
    named: FxHashMap<Pair, Evidence>,
    joints: Vec<Joint>,
    /// By joint, the face of each of its elements.
    faces: Vec<[FlatFace; 2]>,
    at: Vec<SmallVec<[u32; 4]>>,
}

impl<'a> Draft<'a> {
    pub fn new(building: &'a Building, named: &[Named]) -> Self {
        let named = named.iter().map(|named| (named.pair, named.evidence)).collect();
        let at = vec![SmallVec::new(); building.loaded().len()];
        Self { building, named, joints: Vec::new(), faces: Vec::new(), at }
    }

    /// Whether ports or the user say that the two are joined.
    pub fn is_named(&self, [a, b]: [ElementId; 2]) -> bool {
        self.named.contains_key(&pair(a, b))
    }

    /// What the user has said of the two, or else of their families.
    pub fn tie(&self, [a, b]: [ElementId; 2]) -> Option<Tie> {
        let chosen = self.building.chosen_joints();
        let has_families = chosen.families().next().is_some();
        let of_families = || has_families.then(|| chosen.of_families([a, b].map(|id| self.building.family(id))))?;
        chosen.pairs.get(&pair(a, b)).copied().or_else(of_families)
    }

    /// Whether a joint between the two could still be made. What stays is not joined to what is to be demolished.
    pub fn may_join(&self, [a, b]: [ElementId; 2]) -> bool {
        let is_allowed = match self.tie([a, b]) {
            Some(tie) => tie == Tie::Joined,
            None => self.building.is_demolished(a) == self.building.is_demolished(b),
        };
        is_allowed && a != b && self.joints_of(a).all(|joint| joint.other(a) != b)
    }

    pub fn add(&mut self, found: Match) {
        let elements = found.elements();
        if !self.may_join(elements) {
            return;
        }
        let evidence = match self.named.get(&pair(elements[0], elements[1])) {
            _ if self.tie(elements) == Some(Tie::Joined) => Evidence::User,
            Some(&evidence) => evidence,
            None => Evidence::Shape,
        };
        for id in elements {
            self.at[id.index()].push(self.joints.len() as u32);
        }
        self.joints.push(Joint {
            elements,
            points: [found.point; 2],
            on_side: found.on_side,
            evidence,
            fit: found.fit,
        });
        self.faces.push(found.ends.map(|end| end.face));
    }

    pub fn joints_of(&self, id: ElementId) -> impl Iterator<Item = &Joint> {
        self.at[id.index()].iter().map(|&index| &self.joints[index as usize])
    }

    pub fn is_loose(&self, id: ElementId) -> bool {
        self.at[id.index()].is_empty()
    }

    /// The faces by which an element is joined, each with its joint.
    pub fn joined_ends(&self, id: ElementId) -> impl Iterator<Item = (FlatFace, &Joint)> {
        self.at[id.index()].iter().filter_map(move |&index| {
            let joint = &self.joints[index as usize];
            let is_at_end = !joint.is_hosted_by(id) && joint.fit != Fit::Mounted;
            is_at_end.then(|| (self.faces[index as usize][usize::from(joint.elements[1] == id)], joint))
        })
    }

    /// The joint that an end has. All the faces of a socket count as one end.
    pub fn joint_at(&self, end: &Opening) -> Option<&Joint> {
        let is_same = |other: &FlatFace| {
            let aside = (other.center - end.face.center).reject_from_normalized(end.face.normal).length();
            let reach = JOINT_REACH.max(ON_AXIS * end.face.radius.max(other.radius));
            other.normal.dot(end.face.normal) > SAME_WAY && aside <= reach
        };
        self.joined_ends(end.owner).find(|(face, _)| is_same(face)).map(|(_, joint)| joint)
    }

    pub fn is_free(&self, end: &Opening) -> bool {
        self.joint_at(end).is_none()
    }

    /// Leaves out the ends that have been taken, and those of what has been found to be mounted.
    pub fn keep_free(&self, ends: &mut Vec<Opening>) {
        ends.retain(|end| self.is_free(end) && !self.is_mounted(end.owner));
    }

    pub fn is_mounted(&self, id: ElementId) -> bool {
        self.joints_of(id).any(|joint| joint.fit == Fit::Mounted && joint.elements[0] == id)
    }

    /// Whether only a fitting or two, such as a coupling, lie between them.
    pub fn are_linked(&self, [a, b]: [ElementId; 2]) -> bool {
        self.leads_to(a, b, MOST_BETWEEN)
    }

    fn leads_to(&self, from: ElementId, to: ElementId, fittings: usize) -> bool {
        self.joints_of(from).map(|joint| joint.other(from)).any(|next| {
            let may_pass = fittings > 0 && self.building.element(next).role == Role::Fitting;
            next == to || (may_pass && self.leads_to(next, to, fittings - 1))
        })
    }

    /// The joints, and the ends of what is no straight: those of its joints, and then the `open` ones.
    pub fn finish(self, open: &[Opening]) -> Network {
        let has_no_spine = |id: &ElementId| matches!(self.building.element(*id).role, Role::Fitting | Role::Flexible);
        let mut ends = FxHashMap::<ElementId, Vec<FlatFace>>::default();
        for id in self.building.loaded_ids().filter(has_no_spine) {
            let own = ends.entry(id).or_default();
            for (face, joint) in self.joined_ends(id) {
                // Where a tee is missing, one end has two joints.
                if self.joint_at(&Opening { owner: id, face }) == Some(joint) {
                    own.push(if joint.fit.is_gap() { face } else { FlatFace { center: joint.points[0], ..face } });
                }
            }
        }
        for end in open.iter().filter(|end| has_no_spine(&end.owner)) {
            ends.entry(end.owner).or_default().push(end.face);
        }
        Network { joints: self.joints, at: self.at, ends, ..Network::default() }
    }
}
