//! Reading tracks from the network.

use super::cluster::{Cluster, Exit, Seed, end_at};
use super::track::{Connection, Junction, Leg, Outlet, SpineEnd, Takeoff, Track};
use crate::geometry::{Obb, Quat, Vec3, across};
use crate::model::network::{Fit, Graph, Joint, anchors, ends};
use crate::model::{ElementId, Port, Role, Section, Trade};
use crate::resolve::may_move::{MayMove, is_unbridged};
use crate::resolve::precedence::{area, is_drain};
use crate::resolve::seating::grid_of;
use crate::resolve::{Cause, Limit};
use crate::scene::{JointKey, Layout};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The ends of a fitting that turns are more than about 3° from opposite.
const IN_LINE: f64 = -0.9986;

/// The tracks of one layout, each read once.
pub struct Tracks<'a> {
    layout: &'a Layout,
    may_move: MayMove,
    /// Equipment that may move whatever `may_move` says, because the user has taken hold of it.
    chosen: Vec<ElementId>,
    known: FxHashMap<ElementId, Rc<Track>>,
}

impl<'a> Tracks<'a> {
    pub fn new(layout: &'a Layout, may_move: MayMove, chosen: Vec<ElementId>) -> Self {
        Self { layout, may_move, chosen, known: FxHashMap::default() }
    }

    /// For looking at tracks, where it does not matter what could move.
    pub fn of(layout: &'a Layout) -> Self {
        Self::new(layout, MayMove::of(layout, false), Vec::new())
    }

    /// `None` for a flexible duct, for equipment that stays put, and for what is in no run.
    pub fn through(&mut self, id: ElementId) -> Option<Rc<Track>> {
        let id = self.layout.building.host_or_self(id);
        if let Some(track) = self.known.get(&id) {
            return Some(track.clone());
        }
        let track = Rc::new(match self.layout.building.element(id).role {
            _ if !self.layout.is_present(id) || self.is_held(id) => return None,
            Role::Straight => self.along(id)?,
            Role::Fitting | Role::Equipment => self.around(id)?,
            Role::Flexible | Role::Insulation | Role::Other => return None,
        });
        self.known.extend(track.elements().map(|id| (id, track.clone())));
        Some(track)
    }

    fn is_held(&self, id: ElementId) -> bool {
        // A terminal in a tiled ceiling moves by whole tiles, and so never just goes along with its run.
        !self.chosen.contains(&id) && (self.may_move.holds(self.layout, id) || grid_of(self.layout, id).is_some())
    }

    fn cluster(&self, seed: Seed) -> Cluster {
        Cluster::around(self.layout, seed, |id| self.is_held(id))
    }

    fn around(&self, member: ElementId) -> Option<Track> {
        let cluster = self.cluster(Seed::Member(member));
        match cluster.own_ends(self.layout).first() {
            Some(end) => self.along(end.element),
            None => Some(Track { junctions: vec![self.junction(&cluster, &[])], legs: Vec::new() }),
        }
    }

    fn along(&self, straight: ElementId) -> Option<Track> {
        let mut track = Track { junctions: Vec::new(), legs: vec![self.leg(straight)?] };
        self.extend(&mut track);
        // The first leg has no junction before it yet, so the track is turned round and extended there.
        track = track.reversed();
        self.extend(&mut track);
        track = track.reversed();
        track.square_round_risers();
        Some(track)
    }

    /// Adds junctions and legs after the last leg, up to and with the junction at which the track ends.
    fn extend(&self, track: &mut Track) {
        while let Some(last) = track.legs.last() {
            let end = SpineEnd { element: last.element, end: usize::from(!last.is_reversed) };
            let cluster = self.cluster(Seed::End(end));
            let own = cluster.own_ends(self.layout);
            if !own.contains(&end) {
                return track.junctions.push(self.branch_end(&cluster, &own, end));
            }
            let Some(next) = own.iter().find(|other| **other != end) else {
                return track.junctions.push(self.junction(&cluster, &own));
            };
            let is_ring = track.leg_of(next.element).is_some();
            let leg = if is_ring { None } else { self.leg(next.element) };
            let Some(mut leg) = leg else {
                let outlets = vec![Outlet::Held(Limit { element: next.element, cause: Cause::Loop })];
                return track.junctions.push(Junction { outlets, ..Junction::default() });
            };
            if next.end == 1 {
                leg.reverse();
            }
            track.junctions.push(self.junction(&cluster, &own));
            track.legs.push(leg);
        }
    }

    /// The junction at the `end` of a branch, whose cluster belongs to another track.
    fn branch_end(&self, cluster: &Cluster, own: &[SpineEnd], end: SpineEnd) -> Junction {
        let outlet = match own.first().map(|end| end.element).or(cluster.members.first().copied()) {
            Some(element) => Outlet::Track { connection: Connection::End(end), element },
            None => Outlet::Held(Limit { element: end.element, cause: Cause::OpenEnd }),
        };
        let mut junction = Junction { outlets: vec![outlet], ..Junction::default() };
        self.add_holds(&mut junction, end.element, Some(end.end));
        junction
    }

    fn junction(&self, cluster: &Cluster, own: &[SpineEnd]) -> Junction {
        let mut junction = Junction { members: cluster.members.clone(), ..Junction::default() };
        for &end in cluster.ends.iter().filter(|end| !own.contains(end)) {
            junction.outlets.push(Outlet::Track { connection: Connection::End(end), element: end.element });
        }
        junction.outlets.extend(cluster.exits.iter().map(|exit| self.outlet(exit)));
        for &member in &cluster.members {
            self.add_holds(&mut junction, member, None);
        }
        for end in own {
            self.add_holds(&mut junction, end.element, Some(end.end));
        }
        if let ([member], [], []) = (&cluster.members[..], &cluster.ends[..], &cluster.exits[..])
            && self.layout.building.element(*member).role == Role::Fitting
        {
            junction.outlets.push(Outlet::Held(Limit { element: *member, cause: Cause::Loose }));
        }
        junction.is_replaceable = own.len() == 2
            && junction.outlets.is_empty()
            && junction.loose_ends == 0
            && cluster.members.iter().all(|&member| self.is_elbow_or_transition(member));
        junction
    }

    fn is_elbow_or_transition(&self, id: ElementId) -> bool {
        let building = &self.layout.building;
        if building.is_part(id) {
            return true;
        }
        let own = ends(self.layout, id);
        let [first, second] = &own[..] else { return false };
        let sizes = Vec::from_iter(self.layout.neighbours(id).filter_map(|other| building.element(other).size));
        let changes_size = matches!(sizes[..], [a, b] if a != b);
        building.class(id).is("IfcFlowFitting") && (first.outward.dot(second.outward) > IN_LINE || changes_size)
    }

    /// Adds the lock and the anchors of a member, or those at one `end` of a straight.
    fn add_holds(&self, junction: &mut Junction, id: ElementId, end: Option<usize>) {
        let layout = self.layout;
        if let Some(element) = layout.insulation_on(id).chain([id]).find(|&id| layout.is_locked(id)) {
            junction.outlets.push(Outlet::Held(Limit { element, cause: Cause::Locked }));
        }
        for (_, joint) in layout.intact_joints(id) {
            let is_here = end.is_none() || end_at(layout, id, joint).map(|own| own.end) == end;
            if is_here && joint.fit == Fit::MissingBend && self.may_move.supplies(joint) && is_unbridged(layout, joint)
            {
                junction.lacks_elbow = Some(id);
            }
        }
        let spine = layout.edit(id).spine(layout.building.element(id));
        for anchor in anchors(layout, id).iter().filter(|anchor| !anchor.is_on_side) {
            if end.zip(spine).is_some_and(|(end, spine)| spine.nearest_end(anchor.point) != end) {
                continue;
            }
            match (self.may_move.limit_at(layout, id, anchor), anchor.joint) {
                (Some(limit), _) => junction.outlets.push(Outlet::Held(limit)),
                (None, Some(joint)) if self.may_move.supplies(&joint) => {}
                (None, _) => junction.loose_ends += 1,
            }
        }
    }

    fn outlet(&self, &Exit { key, ref joint, other }: &Exit) -> Outlet {
        let held = |cause| Outlet::Held(Limit { element: other, cause });
        if self.layout.is_locked(other) {
            return held(Cause::Locked);
        }
        if self.layout.building.element(other).role == Role::Flexible {
            return end_at(self.layout, other, joint).map_or(held(Cause::OverBent), Outlet::Flexible);
        }
        if self.is_held(other) {
            return held(Cause::Equipment);
        }
        Outlet::Track { connection: Connection::Side(key), element: other }
    }

    fn leg(&self, id: ElementId) -> Option<Leg> {
        let layout = self.layout;
        let building = &layout.building;
        let spine = layout.edit(id).spine(building.element(id))?;
        let origin = building.origin(id);
        let mut leg = Leg {
            element: id,
            start: layout.part(id).map(|part| part.ports[0]).or_else(|| first_port(layout, id))?,
            length: spine.length(),
            is_reversed: false,
            cover: cover(layout, id, spine.axis()),
            takeoffs: Vec::new(),
            joints: Default::default(),
            sockets: [0.0; 2],
            gaps: [0.0; 2],
            can_be_cut: !building.file(id).is_typed()
                && !layout.insulation_on(id).chain([id]).any(|id| layout.is_locked(id)),
            is_drain: is_drain(layout, id),
            is_duct: building.element(id).trade == Trade::Ducts && !building.class(origin).is("IfcPipeSegment"),
        };
        if leg.start.profile.is_circle() {
            leg.start.across = across(leg.axis())[0];
        }
        for (key, joint) in layout.intact_joints(id) {
            match end_at(layout, id, joint) {
                Some(SpineEnd { end, .. }) => {
                    leg.sockets[end] = leg.sockets[end].max(socket(layout, &leg, joint, end));
                    if self.closes(id, joint) {
                        leg.gaps[end] = gap_ahead(layout, &leg, joint.other(id), end);
                    }
                    leg.joints[end].push((key, *joint));
                }
                None => leg.takeoffs.push(self.takeoff(&leg, key, joint)),
            }
        }
        for anchor in anchors(layout, id).iter().filter(|anchor| anchor.is_on_side) {
            leg.takeoffs.extend(self.may_move.limit_at(layout, id, anchor).map(|limit| Takeoff {
                outlet: Outlet::Held(limit),
                joint: None,
                body: Obb::new(anchor.point, Vec3::ZERO, Quat::IDENTITY),
                extent: [leg.station(anchor.point); 2],
            }));
        }
        leg.takeoffs.sort_by(|a, b| (a.extent[0] + a.extent[1]).total_cmp(&(b.extent[0] + b.extent[1])));
        Some(leg)
    }

    /// Whether a straight that moves is to be drawn out across the gap at one of its joints. Of two in line, that one is
    /// whose section fits within the other's.
    fn closes(&self, id: ElementId, joint: &Joint) -> bool {
        let layout = self.layout;
        let other = joint.other(id);
        let fits_within = || {
            let [own, theirs] = [id, other].map(|id| layout.building.element(id).size);
            own.zip(theirs).is_none_or(|(own, theirs)| own.width <= theirs.width && own.height <= theirs.height)
        };
        let is_its_gap = match joint.fit {
            Fit::MissingTakeoff => true,
            Fit::MissingLength => (area(layout, id), id) < (area(layout, other), other) && fits_within(),
            _ => false,
        };
        is_its_gap && self.may_move.supplies(joint) && is_unbridged(layout, joint)
    }

    fn takeoff(&self, leg: &Leg, key: JointKey, joint: &Joint) -> Takeoff {
        let other = joint.other(leg.element);
        let station = leg.station(self.layout.joint_point(joint, other));
        let body = self.layout.solid(other).obb;
        // A long branch that leaves at a slant covers much more than the hole that it sits on.
        let reach = body.radius(leg.axis()).min(body.sorted_sizes()[1]);
        let middle = leg.station(body.center).clamp(station - reach, station + reach);
        let outlet = self.outlet(&Exit { key, joint: *joint, other });
        Takeoff { outlet, joint: Some((key, *joint)), body, extent: [middle - reach, middle + reach] }
    }
}

/// Of a loaded straight as it stands.
fn first_port(layout: &Layout, id: ElementId) -> Option<Port> {
    let spine = layout.edit(id).spine(layout.building.element(id))?;
    let direction = spine.axis();
    let (profile, across) = layout.building.profile(id, layout.solid(id), direction);
    let across = across.reject_from_normalized(direction).try_normalize()?;
    Some(Port { center: spine.ends[0], direction, across, profile })
}

/// How far a straight's insulation or its flanges stand out, at the most.
fn cover(layout: &Layout, id: ElementId, axis: Vec3) -> f64 {
    let own = Section::of(layout.solid(id), axis);
    let obb = &layout.solid(id).obb;
    let upward = obb.local_direction(axis.cross(own.across)).abs().max_position();
    let flange = obb.half[upward] - own.height / 2.0;
    let thickness = |insulation: ElementId| (Section::of(layout.solid(insulation), axis).height - own.height) / 2.0;
    layout.insulation_on(id).map(thickness).fold(flange.max(0.0), f64::max)
}

/// How far one end of a leg lies within what it is joined to.
fn socket(layout: &Layout, leg: &Leg, joint: &Joint, end: usize) -> f64 {
    if !matches!(joint.fit, Fit::PushedIn | Fit::EndsIn | Fit::Mounted) {
        return 0.0;
    }
    let inward = if end == 0 { leg.axis() } else { -leg.axis() };
    let within = layout.solid(joint.other(leg.element)).obb.clip_line(leg.ends()[end], inward);
    within.map_or(0.0, |[_, leave]| leave.max(0.0))
}

/// How far it is from one end of a leg to the `host` that it points at.
fn gap_ahead(layout: &Layout, leg: &Leg, host: ElementId, end: usize) -> f64 {
    let outward = if end == 0 { -leg.axis() } else { leg.axis() };
    let (start, solid) = (leg.ends()[end], layout.solid(host));
    // A hollow duct has nothing on its centre line.
    let to_box = || solid.obb.clip_line(start, outward).map(|[enter, _]| enter.max(0.0));
    solid.cast(start, outward, [0.0, f64::MAX]).or_else(to_box).unwrap_or_default()
}
