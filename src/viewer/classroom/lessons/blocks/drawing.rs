//! The picture of each query's answer.

use crate::geometry::convex::Face;
use crate::geometry::lines::closest_on_lines;
use crate::geometry::{Aabb, Vec3};
use crate::lessons::working::blocks::ON_PLANE;
use crate::viewer::classroom::lesson::metres;
use crate::viewer::classroom::stage::Stage;
use crate::viewer::theme;

/// The ends of the shortest link between two lines, and how far along each line those are.
pub fn link([[p, p_end], [q, q_end]]: [[Vec3; 2]; 2]) -> Option<([Vec3; 2], [f64; 2])> {
    let [s, t] = closest_on_lines(p, p_end - p, q, q_end - q)?;
    Some(([p.lerp(p_end, s), q.lerp(q_end, t)], [s, t]))
}

pub fn lines(stage: &Stage, lines: [[Vec3; 2]; 2]) {
    let Some((link, _)) = link(lines) else { return };
    for ((ends, closest), colour) in lines.into_iter().zip(link).zip(theme::SIDES) {
        stage.pen.dashed([ends[0], closest], 1.0, colour);
        stage.pen.keep_off(ends);
    }
    stage.pen.dimension(link, &metres(link[0].distance(link[1])), theme::GOOD);
    stage.pen.label(link[0], "P", theme::SIDES[0]);
    stage.pen.label(link[1], "Q", theme::SIDES[1]);
}

/// Each face's outward normal, with its name.
pub fn normals(stage: &Stage, faces: &[(&str, Face)]) {
    for (name, face) in faces {
        stage.direction(name, face.middle(), face.normal, 1.4, stage.pen.colours.quiet);
    }
}

pub fn point(stage: &Stage, faces: &[(&str, Face)], point: Vec3) {
    for (_, face) in faces.iter().filter(|(_, face)| face.height(point) > ON_PLANE) {
        stage.pen.sheet(&face.corners, theme::GOOD);
        let foot = point - face.normal * face.height(point);
        stage.pen.dimension([foot, point], &metres(face.height(point)), theme::GOOD);
    }
}

/// Where the segment meets each plane. A meeting beyond its ends is left to the board.
pub fn segment(stage: &Stage, faces: &[(&str, Face)], segment: [Vec3; 2]) {
    let pen = &stage.pen;
    pen.keep_off([segment[0], segment[0].midpoint(segment[1])]);
    pen.keep_off([segment[1], segment[0].midpoint(segment[1])]);
    for (name, face) in faces {
        let Some(share) = face.crossing(segment).filter(|share| (0.0..=1.0).contains(share)) else { continue };
        let place = segment[0].lerp(segment[1], share);
        if face.hit(segment).is_some() {
            pen.sheet(&face.corners, theme::OUTLINE);
            pen.dot(place, 5.0, theme::OUTLINE);
            pen.label(place, &format!("{name}: a hit"), theme::OUTLINE);
        } else {
            pen.dashed([face.middle(), place], 1.0, pen.colours.quiet);
            pen.dot(place, 4.0, pen.colours.quiet);
            pen.label(place, &format!("{name}: its plane only"), pen.colours.quiet);
        }
    }
}

/// The line of the two planes with each polygon's interval beside it, and the cuts on every face.
pub fn surface(stage: &Stage, faces: &[(&str, Face)], chosen: &Face, surface: &Face) {
    let pen = &stage.pen;
    for cut in faces.iter().filter_map(|(_, face)| face.cut(surface)) {
        pen.line(cut, 1.5, theme::OUTLINE);
    }
    let Some(line) = surface.line_with(chosen) else { return };
    let intervals = [surface.interval(chosen, line), chosen.interval(surface, line)];
    let ends = Aabb::of(intervals.into_iter().flatten().flatten());
    if ends.is_empty() {
        return;
    }
    let reach = line * (ends.size().length() / 2.0 + stage.ems(1.5));
    pen.arrow([ends.center() - reach, ends.center() + reach], 1.2, pen.colours.text);
    pen.label(ends.center() + reach, "L", pen.colours.text);
    let aside = line.cross(pen.lens.axes[2]).normalize_or(pen.lens.axes[1]) * stage.ems(0.55);
    for ((interval, colour), lift) in intervals.into_iter().zip(theme::SIDES).zip([aside, -aside]) {
        if let Some(interval) = interval {
            pen.line(interval.map(|end| end + lift), 6.0, colour);
        }
    }
    pen.marked_lines(surface.cut(chosen).as_slice(), theme::OUTLINE);
}
