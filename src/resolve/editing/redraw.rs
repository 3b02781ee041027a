//! Drawing a new route between two points of a run.

use crate::geometry::lines::{closest_on_lines, closest_on_segment};
use crate::geometry::{Quat, Vec3, across};
use crate::model::{ElementId, Part, Port};
use crate::resolve::reroute::{Catalogue, Lane, Leg, Piece, Route, RouteStep, SAME_LINE, Track, Tracks, build};
use crate::resolve::{Cause, Limit, MayMove, Plan};
use crate::scene::Layout;
use std::rc::Rc;

/// The leg that is nearest to a point, and the station on it.
fn place_on(track: &Track, point: Vec3) -> Option<(usize, f64)> {
    let distance = |leg: &Leg| closest_on_segment(point, leg.ends()).distance(point);
    let (index, leg) = track.legs.iter().enumerate().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))?;
    Some((index, leg.station(point).clamp(0.0, leg.length)))
}

/// The corners that a sketch comes to when each of its legs turns from the one before by a stock angle. The first is on `leg`.
/// Returns them, and the port that arrives at the last.
fn stock_corners(leg: &Leg, angles: &[f64], points: &[Vec3]) -> (Vec<Vec3>, Port) {
    let mut port = leg.port(leg.station(points[0]), &Lane::default());
    let mut corners = vec![port.center];
    for &point in &points[1..] {
        let sides = if port.profile.is_circle() { across(port.direction) } else { [port.across, port.up()] };
        let mut headings = vec![port.direction];
        for (side, degrees) in sides.into_iter().flat_map(|side| angles.iter().map(move |degrees| (side, degrees))) {
            let (sine, cosine) = degrees.to_radians().sin_cos();
            headings.extend([-side, side].map(|side| port.direction * cosine + side * sine));
        }
        let toward = point - port.center;
        let direction =
            headings.into_iter().max_by(|a, b| a.dot(toward).total_cmp(&b.dot(toward))).unwrap_or(port.direction);
        if direction == port.direction {
            corners.pop();
        }
        let across = Quat::from_rotation_arc(port.direction, direction) * port.across;
        port = Port { center: port.center + toward.project_onto_normalized(direction), direction, across, ..port };
        corners.push(port.center);
    }
    (corners, port)
}

/// What an unfinished sketch, which begins on the run of `element`, comes to with stock angles.
pub fn snapped(layout: &Layout, element: ElementId, points: &[Vec3]) -> Vec<Vec3> {
    let Some(track) = Tracks::of(layout).through(element) else { return Vec::new() };
    let Some((index, _)) = points.first().and_then(|&point| place_on(&track, point)) else { return Vec::new() };
    // Which way the run is followed is not known until the sketch ends, so the one that fits it better is shown.
    let both_ways = [track.legs[index].clone(), track.reversed().legs[track.legs.len() - 1 - index].clone()];
    let sketches = both_ways.map(|leg| stock_corners(&leg, Catalogue::new(layout, &leg, None).angles(), points).0);
    let misfit = |corners: &Vec<Vec3>| -> f64 {
        let to_nearest = |point: &Vec3| corners.iter().map(|corner| corner.distance(*point)).fold(f64::MAX, f64::min);
        points.iter().map(to_nearest).sum()
    };
    sketches.into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or_default()
}

/// The ways to finish `corners` on the line of a leg, from the `port` that arrives at the last.
fn endings(corners: &[Vec3], port: &Port, to: &Leg, angles: &[f64]) -> Vec<Vec<Vec3>> {
    let mut endings = Vec::new();
    if let Some([along, _]) = closest_on_lines(port.center, port.direction, to.start.center, to.axis()) {
        let crossing = port.center + port.direction * along;
        if to.across(crossing - to.start.center).length() < SAME_LINE {
            endings.push([&corners[..corners.len() - 1], &[crossing]].concat());
        }
    }
    let foot = to.point(to.station(port.center));
    for degrees in angles {
        endings.push([corners, &[foot + to.axis() * foot.distance(port.center) / degrees.to_radians().tan()]].concat());
    }
    endings
}

/// The first and the last of `points` are on the run of `element`, and the others are its new corners, roughly.
pub fn redraw(layout: &Layout, element: ElementId, points: &[Vec3], may_move: MayMove) -> Plan {
    let plan = route_through(layout, element, points, may_move).and_then(|route| build(layout, &[&route]));
    plan.unwrap_or_else(Plan::refused)
}

fn route_through(layout: &Layout, element: ElementId, points: &[Vec3], may_move: MayMove) -> Result<Route, Limit> {
    let no_stock = Limit { element, cause: Cause::NoStock };
    let ([first, .., last], Some(mut track)) = (points, Tracks::new(layout, may_move, Vec::new()).through(element))
    else {
        return Err(no_stock);
    };
    if place_on(&track, *last) < place_on(&track, *first) {
        track = Rc::new(track.reversed());
    }
    let [(from, _), (to, _)] = [place_on(&track, *first).ok_or(no_stock)?, place_on(&track, *last).ok_or(no_stock)?];
    let parts = parts_between(layout, [&track.legs[from], &track.legs[to]], points).ok_or(no_stock)?;
    let end = track.legs[from].station(parts[0].ports[0].center);
    let start = track.legs[to].station(parts[parts.len() - 1].ports[1].center);
    check_what_is_left_out(layout, &track, [(from, end), (to, start)])?;

    let mut steps = Vec::new();
    let mut link = Some(RouteStep::Link { parts, style: None });
    for (index, leg) in track.legs.iter().enumerate() {
        let piece = |span: [f64; 2]| {
            let before = |station: f64| {
                leg.takeoffs.iter().filter(|takeoff| takeoff.extent[0] + takeoff.extent[1] < 2.0 * station).count()
            };
            let takeoffs = if span[0] == 0.0 { 0 } else { before(span[0]) }..if span[1] == leg.length {
                leg.takeoffs.len()
            } else {
                before(span[1])
            };
            RouteStep::Piece(Piece { leg: index, lane: Lane::default(), span, takeoffs, slide: 0.0 })
        };
        if index <= from || index > to {
            steps.push(RouteStep::Junction { index, shift: Vec3::ZERO });
            steps.push(piece([0.0, if index == from { end } else { leg.length }]));
        }
        if index == to {
            steps.extend(link.take());
            steps.push(piece([start, leg.length]));
        }
    }
    steps.push(RouteStep::Junction { index: track.legs.len(), shift: Vec3::ZERO });
    Ok(Route { track, steps })
}

/// The best stock parts for a sketch from one leg to another, with a transition if their sections differ.
fn parts_between(layout: &Layout, [from, to]: [&Leg; 2], points: &[Vec3]) -> Option<Vec<Part>> {
    let catalogue = Catalogue::new(layout, from, None);
    let (goal, sketch) = points.split_last()?;
    let (corners, port) = stock_corners(from, catalogue.angles(), sketch);
    let mut endings = endings(&corners, &port, to, catalogue.angles());
    let miss = |corners: &Vec<Vec3>| corners.last().map_or(0.0, |last| last.distance(*goal));
    endings.sort_by(|a, b| miss(a).total_cmp(&miss(b)));
    let fill = |corners: &Vec<Vec3>| {
        catalogue.bends().iter().find_map(|&bend| catalogue.fill(&from.start, corners, to.axis(), bend))
    };
    let mut parts = endings.iter().find_map(fill)?;
    let exit = parts.last()?.ports[1];
    if !to.section_of(&exit)?.matches(&to.start.profile) {
        let start = Port { center: exit.center, profile: to.section_of(&exit)?, ..to.start };
        parts.extend(catalogue.offset(start, Vec3::ZERO, to.start.profile, *catalogue.styles().first()?)?);
    }
    Some(parts)
}

/// Only bare straights, elbows and transitions may lie between the two places, each of which is a leg and a station.
fn check_what_is_left_out(
    layout: &Layout,
    track: &Track,
    [(from, end), (to, start)]: [(usize, f64); 2],
) -> Result<(), Limit> {
    let straight = layout.rules().fixes.straight;
    for (index, leg) in track.legs.iter().enumerate().take(to + 1).skip(from) {
        let refusal = |cause| Err(Limit { element: leg.element, cause });
        let gone = [if index == from { end } else { f64::MIN }, if index == to { start } else { f64::MAX }];
        if !leg.can_be_cut {
            return refusal(Cause::Locked);
        }
        if (index == from && end < straight + leg.sockets[0])
            || (index == to && start > leg.length - straight - leg.sockets[1])
        {
            return refusal(Cause::NoRoom);
        }
        if let Some(takeoff) = leg.takeoffs.iter().find(|own| own.extent[1] > gone[0] && own.extent[0] < gone[1]) {
            let element = takeoff.joint.map_or(leg.element, |(_, joint)| joint.other(leg.element));
            return Err(Limit { element, cause: Cause::Irreplaceable });
        }
        let junction = &track.junctions[index];
        if index > from && !junction.is_replaceable {
            let element = junction.members.first().copied().unwrap_or(leg.element);
            return Err(Limit { element, cause: Cause::Irreplaceable });
        }
    }
    Ok(())
}
