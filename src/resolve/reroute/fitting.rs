//! Filling a course with parts.

use super::course::{Course, Gap};
use super::line::Link;
use super::links::{Kit, SAME_LEVEL};
use super::room::{free_spans, occupied};
use crate::geometry::Vec3;
use crate::model::{Part, PartKind};
use crate::scene::Layout;

/// In order along the line; `None` if some fittings have no room.
pub(super) fn parts_of(layout: &Layout, course: &Course, angle: Option<f64>) -> Option<Vec<Part>> {
    let line = &course.line;
    let kit = Kit::new(layout, line, angle);
    let straight = layout.rules().fixes.straight;
    let mut links: Vec<Link> = Vec::new();
    for index in 0..course.gaps.len() {
        let from = links.last().map_or(course.ends[0], |link| link.span[1] + straight);
        let to = course.gaps.get(index + 1).map_or(course.ends[1], |next| next.span[0] - straight);
        let mut link = kept(course, index).or_else(|| designed(layout, &kit, course, index, [from, to]))?;
        // A straight that is too short to make is done without.
        let [before, after] = [link.span[0] - course.ends[0], course.ends[1] - link.span[1]];
        if before < straight && links.is_empty() {
            link = slid(link, line.axis(), -before);
        } else if after < straight && index + 1 == course.gaps.len() {
            link = slid(link, line.axis(), after);
        }
        (link.span[0] > from - SAME_LEVEL && link.span[1] < course.ends[1] + SAME_LEVEL).then_some(())?;
        links.push(link);
    }

    let mut parts = Vec::new();
    let mut from = course.ends[0];
    for (index, leg) in course.legs.iter().enumerate() {
        let to = links.get(index).map_or(course.ends[1], |link| link.span[0]);
        if to - from > SAME_LEVEL {
            parts.push(Part { kind: PartKind::Straight, ports: [from, to].map(|at| line.port(at, &leg.level)) });
        }
        if let Some(link) = links.get(index) {
            parts.extend(&link.parts);
            from = link.span[1];
        }
    }
    Some(parts).filter(|parts| !parts.is_empty())
}

fn moved(parts: &[Part], by: Vec3) -> Vec<Part> {
    parts.iter().map(|part| Part { ports: part.ports.map(|port| port.moved(by)), ..*part }).collect()
}

fn slid(link: Link, axis: Vec3, by: f64) -> Link {
    Link { span: link.span.map(|station| station + by), parts: moved(&link.parts, axis * by) }
}

/// The fittings that are in a gap already, if the legs on its two sides have moved alike.
fn kept(course: &Course, index: usize) -> Option<Link> {
    let old = course.gaps[index].link?;
    let line = &course.line;
    let [now, before] = [[0, 1].map(|k| course.legs[index + k].level), [0, 1].map(|k| line.levels[old + k])];
    let by = now[0].place - before[0].place;
    let is_alike =
        (0..2).all(|k| now[k].profile == before[k].profile && now[k].place.distance(before[k].place + by) < 1e-9);
    is_alike.then(|| Link { span: line.links[old].span, parts: moved(&line.links[old].parts, by) })
}

/// The best fittings that fit in the gap, or else in all the room beyond its anchor.
fn designed(layout: &Layout, kit: &Kit, course: &Course, index: usize, within: [f64; 2]) -> Option<Link> {
    let [first, second] = [course.legs[index], course.legs[index + 1]];
    let Gap { span, anchor, link } = course.gaps[index];
    let [first_moves, second_moves] = [first, second].map(|leg| (leg.is_pulled, leg.level != leg.home));
    let anchor = if link.is_some() { usize::from(second_moves > first_moves) } else { anchor };
    let edge = span[anchor];
    let free = free_spans(within, occupied(layout, course));
    let around = free.into_iter().find(|free| free[0] - SAME_LEVEL <= edge && edge <= free[1] + SAME_LEVEL)?;
    let room = (around[1 - anchor] - edge).abs();

    let designs = kit.designs(&first.level, &second.level);
    let best_within = |length: f64| designs.iter().find(|design| design.length <= length + 1e-6);
    let design = best_within(span[1] - span[0]).filter(|_| link.is_none()).or_else(|| best_within(room))?;
    let from = edge - anchor as f64 * design.length;
    Some(slid(Link { span: [0.0, design.length], parts: design.parts.clone() }, course.line.axis(), from))
}
