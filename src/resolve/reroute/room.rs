//! Where on a line there is room for new fittings.

use super::course::{Course, Gap};
use super::line::Level;
use super::links::{Design, Kit};
use super::request::Request;
use crate::geometry::{Mat3, Obb, Vec3, silhouette};
use crate::model::ElementId;
use crate::scene::Layout;

/// A fitting keeps this far from a takeoff, and from a wall that its run passes through.
const MARGIN: f64 = 0.025;
/// What only touches the line is not in its way.
const TOUCH: f64 = 0.002;

/// A range of stations, lowest first.
type Span = [f64; 2];

/// The first place from `from` toward `to` where the leg there can go back to where it lay. Radiused elbows
/// further on are preferred to mitred ones.
pub(super) fn find_cut(layout: &Layout, request: &Request, course: &Course, [from, to]: [f64; 2]) -> Option<Gap> {
    let line = &course.line;
    let leg = course.legs[course.leg_at(from)];
    let can_be_cut =
        !layout.building.file(line.origin).is_typed() && !line.elements(layout).any(|id| layout.is_locked(id));
    if !can_be_cut || leg.level.is_same(&leg.home) {
        return None;
    }
    let anchor = usize::from(to < from);
    let [first, second] = if anchor == 0 { [leg.level, leg.home] } else { [leg.home, leg.level] };
    let designs = Kit::new(layout, line, request.angle).designs(&first, &second);

    let straight = layout.rules().fixes.straight;
    let mut within = [from.min(to).max(course.ends[0]), from.max(to).min(course.ends[1])];
    let index = course.leg_at(from);
    if let Some(before) = index.checked_sub(1) {
        within[0] = within[0].max(course.gaps[before].span[1] + straight);
    }
    if let Some(after) = course.gaps.get(index) {
        within[1] = within[1].min(after.span[0] - straight);
    }
    if designs.iter().all(|design| design.length > within[1] - within[0]) {
        return None;
    }
    let mut taken = occupied(layout, course);
    if request.avoids {
        taken.extend(obstacles(layout, course, within, [leg.home, leg.level]));
    }
    let mut free = free_spans(within, taken);
    if anchor == 1 {
        free.reverse();
    }
    let place = |may_be_mitred: bool| {
        free.iter().find_map(|span| {
            let fits = |design: &&Design| design.length <= span[1] - span[0] && (may_be_mitred || !design.is_mitred());
            let length = designs.iter().find(fits)?.length;
            Some(if anchor == 0 { [span[0], span[0] + length] } else { [span[1] - length, span[1]] })
        })
    };
    let span = place(!request.avoids).or_else(|| place(true))?;
    Some(Gap { span, anchor, link: None })
}

/// The stations that takeoffs sit on, and those that are inside a socket or plant.
pub(super) fn occupied(layout: &Layout, course: &Course) -> Vec<Span> {
    let mut spans = Vec::new();
    for attachment in &course.line.attachments {
        match attachment.end {
            None => spans.push([attachment.extent[0] - MARGIN, attachment.extent[1] + MARGIN]),
            Some(end) if attachment.entry > TOUCH => {
                let reach = attachment.entry + layout.rules().fixes.straight;
                spans.push([course.ends[end] - reach, course.ends[end] + reach]);
            }
            Some(_) => {}
        }
    }
    spans
}

/// What is left of `within`, in order.
pub(super) fn free_spans(within: Span, mut taken: Vec<Span>) -> Vec<Span> {
    taken.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut free = Vec::new();
    let mut from = within[0];
    for [start, end] in taken.into_iter().chain([[within[1], f64::INFINITY]]) {
        if start.min(within[1]) > from {
            free.push([from, start.min(within[1])]);
        }
        from = from.max(end);
    }
    free
}

/// The stations at which something stands in the band that the line crosses between two levels.
fn obstacles(layout: &Layout, course: &Course, within: Span, levels: [Level; 2]) -> Vec<Span> {
    let line = &course.line;
    let [across, up] = line.sides();
    let axes = Mat3::from_cols(across, up, line.axis());
    let cover = line.cover(layout);
    let middle = (within[0] + within[1]) / 2.0;
    let [low, high] = [-1.0, 1.0].map(|side: f64| {
        levels.map(|level| {
            axes.transpose() * level.place + side * (level.profile.size() / 2.0 + cover - TOUCH).extend(0.0)
        })
    });
    let [low, high] = [low[0].min(low[1]), high[0].max(high[1])];
    let place = axes * low.midpoint(high);
    let center = line.port(middle, &Level { place, ..levels[0] }).center;
    let margin = MARGIN.max(layout.rules().fixes.gap);
    let band = Obb { center, axes, half: (high - low) / 2.0 + Vec3::Z * ((within[1] - within[0]) / 2.0 + margin) };

    let is_own = |id: ElementId| {
        let id = layout.building.carrier(id);
        line.members.contains(&id) || line.attachments.iter().any(|attachment| attachment.other == id)
    };
    let near = layout.near(&band.aabb()).into_iter().filter(|&id| !is_own(id));
    let seen = near.filter_map(|id| silhouette(layout.solid(id), &band));
    seen.map(|bounds| [middle + bounds.min.z - margin, middle + bounds.max.z + margin]).collect()
}
