//! Making a plan of some routes: edits for what only moves or stretches, and new parts and joints for the rest.

use super::insulating::Insulation;
use super::route::{Piece, Route, RouteStep};
use super::track::{Leg, Outlet, SAME_LINE, Track};
use crate::geometry::Vec3;
use crate::model::network::{Graph, Joint};
use crate::model::{Edit, ElementId, Holder, NewJoint, NewPart, Part, PartKind};
use crate::resolve::{Cause, Limit, Plan};
use crate::scene::{JointKey, Layout};
use std::collections::BTreeMap;

/// Saving rounds a part's place, so what comes this near to its own place is in it.
const IN_PLACE: f64 = 1e-6;

struct Builder<'a> {
    layout: &'a Layout,
    plan: Plan,
    /// The joints at which another element takes the place of a leg.
    joints: BTreeMap<JointKey, NewJoint>,
}

/// The element that a straight length of a route has become.
#[derive(Clone, Copy)]
struct Straight {
    holder: Holder,
    /// That of an element which was there before. A joint's points are given without it.
    edit: Edit,
}

/// The routes must agree wherever their tracks meet.
pub fn build(layout: &Layout, routes: &[&Route]) -> Result<Plan, Limit> {
    let mut builder = Builder { layout, plan: Plan::default(), joints: BTreeMap::new() };
    let mut flexibles = BTreeMap::<ElementId, [Vec3; 2]>::new();
    for route in routes {
        builder.add_route(route)?;
        for (outlet, shift) in route.outlets() {
            if let Outlet::Flexible(at) = outlet {
                flexibles.entry(at.element).or_default()[at.end] = shift;
            }
        }
    }
    for (id, ends) in flexibles {
        builder.move_ends(id, ends);
    }
    let is_loaded = |joint: &NewJoint| match joint.holders {
        [Holder::Old(a), Holder::Old(b)] => layout.building.network.joins(a, b),
        _ => false,
    };
    builder.plan.refit.joints.extend(builder.joints.into_values().filter(|joint| !is_loaded(joint)));
    Ok(builder.plan)
}

fn is_piece(step: &RouteStep) -> bool {
    matches!(step, RouteStep::Piece(_))
}

/// Whether a leg lives on as one length of its own section, which no new fittings begin from.
fn is_kept(route: &Route, leg: usize) -> bool {
    let count = route.pieces().filter(|piece| piece.leg == leg).count();
    let is_alone = |steps: &[RouteStep]| match steps {
        [before, RouteStep::Piece(piece), RouteStep::Junction { .. }] => {
            piece.leg == leg && piece.lane.profile.is_none() && !is_piece(before)
        }
        _ => false,
    };
    count == 1 && route.steps.windows(3).any(is_alone) && closed_gaps(route, leg) == [0.0; 2]
}

/// How far each end of a leg is drawn out, to meet the straight that it stops short of. That is only done for a leg that changes.
fn closed_gaps(route: &Route, leg: usize) -> [f64; 2] {
    let own = &route.track.legs[leg];
    let is_as_it_was = |piece: &Piece| {
        piece.leg == leg
            && piece.lane.is_present()
            && piece.span[0].abs() + (piece.span[1] - own.length).abs() < SAME_LINE
    };
    if route.pieces().any(is_as_it_was) { [0.0; 2] } else { own.gaps }
}

impl Builder<'_> {
    fn add_route(&mut self, route: &Route) -> Result<(), Limit> {
        let track = &route.track;
        self.remove_what_is_replaced(route);
        let groups = Vec::from_iter(route.steps.chunk_by(|a, b| is_piece(a) && is_piece(b)));
        // The open end of what has been made since the last junction, and the leg that it comes from.
        let mut open: Option<(Holder, Vec3)> = None;
        let mut last_leg = 0;
        for (place, group) in groups.iter().enumerate() {
            match &group[0] {
                RouteStep::Junction { index, shift } => {
                    open = None;
                    for &member in &track.junctions[*index].members {
                        self.move_ends(member, [*shift; 2]);
                    }
                }
                RouteStep::Link { parts, .. } => {
                    for part in parts {
                        let holder = self.add_part(&track.legs[last_leg], *part)?;
                        self.join(open, (holder, part.ports[0].center));
                        open = Some((holder, part.ports[1].center));
                    }
                }
                RouteStep::Piece(_) => {
                    let pieces = Vec::from_iter(group.iter().filter_map(RouteStep::piece));
                    let beside = [&groups[place - 1][0], &groups[place + 1][0]];
                    let part = straight_of(route, &pieces, beside);
                    let straight = self.add_straight(route, &pieces, part)?;
                    self.rejoin_ends(track, &pieces, straight, beside);
                    self.rejoin_takeoffs(track, &pieces, straight);
                    let ends = part.ports.map(|port| self.unedited_end(straight, port.center));
                    self.join(open, (straight.holder, ends[0]));
                    open = Some((straight.holder, ends[1]));
                    last_leg = pieces[0].leg;
                }
            }
        }
        Ok(())
    }

    fn remove_what_is_replaced(&mut self, route: &Route) {
        let mut replaced = Vec::new();
        for (index, junction) in route.track.junctions.iter().enumerate() {
            if !route.steps.iter().any(|step| matches!(step, RouteStep::Junction { index: kept, .. } if *kept == index))
            {
                replaced.extend(&junction.members);
            }
        }
        for (index, leg) in route.track.legs.iter().enumerate() {
            if !is_kept(route, index) {
                replaced.push(leg.element);
            }
        }
        for id in replaced {
            self.plan.refit.removed.extend([id].into_iter().chain(self.layout.insulation_on(id)));
        }
    }

    fn move_ends(&mut self, id: ElementId, ends: [Vec3; 2]) {
        if ends.iter().any(|shift| shift.length() > IN_PLACE) {
            for member in [id].into_iter().chain(self.layout.insulation_on(id)) {
                self.plan.edits.push((member, self.layout.edit(member).with_ends_moved(ends)));
            }
        }
    }

    fn join(&mut self, before: Option<(Holder, Vec3)>, after: (Holder, Vec3)) {
        if let Some(before) = before {
            let joint = NewJoint { holders: [before.0, after.0], points: [before.1, after.1], on_side: false };
            self.plan.refit.joints.push(joint);
        }
    }

    /// The leg itself, stretched; or else the loaded straight that it is all that is left of; or else a new part.
    fn add_straight(&mut self, route: &Route, pieces: &[&Piece], part: Part) -> Result<Straight, Limit> {
        let leg = &route.track.legs[pieces[0].leg];
        if is_kept(route, pieces[0].leg) {
            let mut ends = [0, 1].map(|end| part.ports[end].center - leg.ends()[end]);
            if leg.is_reversed {
                ends.reverse();
            }
            self.move_ends(leg.element, ends);
            let edit = self.layout.edit(leg.element).with_ends_moved(ends);
            return Ok(Straight { holder: Holder::Old(leg.element), edit });
        }
        let origin = self.layout.building.origin(leg.element);
        if self.is_only_piece(route, origin)
            && pieces.iter().all(|piece| route.track.legs[piece.leg].gaps == [0.0; 2])
            && self.has_old_partners(route, pieces, origin)
            && let Some(edit) = self.edit_as(origin, if leg.is_reversed { part.reversed() } else { part })
        {
            for id in Insulation::all_on(self.layout, leg).iter().map(|cover| cover.origin).chain([origin]) {
                self.plan.refit.restored.push(id);
                self.plan.edits.push((id, edit));
            }
            return Ok(Straight { holder: Holder::Old(origin), edit });
        }
        Ok(Straight { holder: self.add_part(leg, part)?, edit: Edit::NONE })
    }

    /// Whether one straight length, and no fitting, is all that will be left of a loaded straight.
    fn is_only_piece(&self, route: &Route, origin: ElementId) -> bool {
        let building = &self.layout.building;
        let mut count = 0;
        let mut is_of_origin = false;
        for group in route.steps.chunk_by(|a, b| is_piece(a) && is_piece(b)) {
            match &group[0] {
                RouteStep::Piece(piece) => {
                    is_of_origin = building.origin(route.track.legs[piece.leg].element) == origin
                }
                RouteStep::Junction { .. } => is_of_origin = false,
                RouteStep::Link { .. } => {}
            }
            count += usize::from(is_of_origin);
        }
        let stays = |id: ElementId| self.layout.is_present(id) && !self.plan.refit.removed.contains(&id);
        count == 1 && !building.parts_of(origin).any(stays)
    }

    /// Whether the pieces are joined to all that is left of what a loaded straight is joined to in its file.
    fn has_old_partners(&self, route: &Route, pieces: &[&Piece], origin: ElementId) -> bool {
        let mut partners = Vec::new();
        for piece in pieces {
            let leg = &route.track.legs[piece.leg];
            let on_side = leg.takeoffs[piece.takeoffs.clone()].iter().filter_map(|takeoff| takeoff.joint.as_ref());
            partners.extend(leg.joints.iter().flatten().chain(on_side).map(|(_, joint)| joint.other(leg.element)));
        }

        let is_gone = |id: ElementId| {
            !self.plan.refit.restored.contains(&id)
                && (!self.layout.is_present(id) || self.plan.refit.removed.contains(&id))
        };
        self.layout.building.neighbours(origin).all(|id| is_gone(id) || partners.contains(&id))
    }

    /// The edit that makes a loaded straight take the place of `part`, if that is like it.
    fn edit_as(&self, origin: ElementId, Part { ports, .. }: Part) -> Option<Edit> {
        let building = &self.layout.building;
        let element = building.element(origin);
        let spine = element.spine?;
        let (profile, across) = building.profile(origin, &element.solid, spine.axis());
        let is_alike = profile.matches(&ports[0].profile)
            && spine.axis().distance(ports[0].direction) < IN_PLACE
            && (profile.is_circle() || across.distance(ports[0].across) < IN_PLACE);
        let shifts = [0, 1].map(|end| ports[end].center - spine.ends[end]);
        let shifts = shifts.map(|by| if by.length() > IN_PLACE { by } else { Vec3::ZERO });
        is_alike.then(|| Edit::NONE.with_ends_moved(shifts))
    }

    /// With its insulation. It runs the same way as the straight that it is a piece of.
    fn add_part(&mut self, leg: &Leg, part: Part) -> Result<Holder, Limit> {
        let stations = part.ports.map(|port| leg.station(port.center));
        let overhang = (stations[1] - leg.length).max(0.0) + stations[0].min(0.0);
        let aside = leg.across(part.middle() - leg.start.center);
        let shift = if aside.length() < SAME_LINE { leg.axis() * overhang } else { aside };
        let part = if leg.is_reversed { part.reversed() } else { part };
        let index = self.plan.refit.parts.len();
        let mut made = vec![(part, self.layout.building.origin(leg.element), None)];
        for cover in Insulation::all_on(self.layout, leg) {
            made.extend(cover.round(leg, &part).map(|round| (round, cover.origin, Some(index))));
        }
        for (part, origin, host) in made {
            let solid = part.solid().ok_or(Limit { element: leg.element, cause: Cause::NoRoom })?;
            self.plan.refit.parts.push(NewPart { part, solid, origin, host, shift });
        }
        Ok(Holder::New(index))
    }

    /// Where a point at one end of a straight is without its edit.
    fn unedited_end(&self, straight: Straight, point: Vec3) -> Vec3 {
        let Holder::Old(id) = straight.holder else { return point };
        let element = self.layout.building.element(id);
        let Some((own, now)) = element.spine.zip(straight.edit.spine(element)) else { return point };
        let end = now.nearest_end(point);
        own.ends[end] + straight.edit.turn.inverse() * (point - now.ends[end])
    }

    /// `beside` are the steps before and after the pieces.
    fn rejoin_ends(&mut self, track: &Track, pieces: &[&Piece], straight: Straight, beside: [&RouteStep; 2]) {
        for (end, piece) in [pieces[0], pieces[pieces.len() - 1]].into_iter().enumerate() {
            let leg = &track.legs[piece.leg];
            let RouteStep::Junction { shift, .. } = beside[end] else { continue };
            if !self.is_replaced(leg) {
                continue;
            }
            for (key, joint) in &leg.joints[end] {
                let point = self.unedited_end(straight, self.layout.joint_point(joint, leg.element) + *shift);
                self.rejoin((*key, *joint), leg.element, straight.holder, point);
            }
        }
    }

    fn rejoin_takeoffs(&mut self, track: &Track, pieces: &[&Piece], straight: Straight) {
        for piece in pieces {
            let leg = &track.legs[piece.leg];
            if !self.is_replaced(leg) {
                continue;
            }
            for takeoff in &leg.takeoffs[piece.takeoffs.clone()] {
                let Some((key, joint)) = takeoff.joint else { continue };
                let point = self.layout.joint_point(&joint, joint.other(leg.element)) + piece.shift_of(leg, takeoff);
                self.rejoin((key, joint), leg.element, straight.holder, point - straight.edit.offset);
            }
        }
    }

    fn is_replaced(&self, leg: &Leg) -> bool {
        self.plan.refit.removed.contains(&leg.element)
    }

    /// Puts `holder` in the place of `old` at one of its joints.
    fn rejoin(&mut self, (key, joint): (JointKey, Joint), old: ElementId, holder: Holder, point: Vec3) {
        let Joint { elements, points, on_side, .. } = joint;
        let new = self.joints.entry(key).or_insert(NewJoint { holders: elements.map(Holder::Old), points, on_side });
        let side = usize::from(elements[1] == old);
        new.holders[side] = holder;
        new.points[side] = point;
    }
}

/// The one straight that pieces in line make. `beside` are the steps before and after them.
fn straight_of(route: &Route, pieces: &[&Piece], beside: [&RouteStep; 2]) -> Part {
    let [first, last] = [pieces[0], pieces[pieces.len() - 1]];
    let leg = &route.track.legs[first.leg];
    let mut span = [first.span[0], leg.station(route.track.legs[last.leg].point(last.span[1]))];
    if matches!(beside[0], RouteStep::Junction { .. }) {
        span[0] -= closed_gaps(route, first.leg)[0];
    }
    if matches!(beside[1], RouteStep::Junction { .. }) {
        span[1] += closed_gaps(route, last.leg)[1];
    }
    Part { kind: PartKind::Straight, ports: span.map(|station| leg.port(station, &first.lane)) }
}
