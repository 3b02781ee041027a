//! The four building blocks: two lines, and a point, a segment and a surface against a convex solid.

use super::line::{Line, Tone, point};
use super::term::{Term, figure, number, written};
use crate::geometry::Vec3;
use crate::geometry::convex::{Convex, Face};
use crate::geometry::lines::LinkEquations;

const FACE_NAMES: [&str; 6] = ["Left", "Right", "Front", "Back", "Bottom", "Top"];
/// A part of a unit normal below this is rounding.
const NONE: f64 = 1e-9;

/// A point that is nearer than this to a plane is on it.
pub const ON_PLANE: f64 = 1e-9;

/// The faces of an upright box, or of one that tapers upward, in the order of their names.
pub fn named_faces(solid: &Convex) -> Vec<(&'static str, Face)> {
    let place = |face: &Face| {
        let level = face.normal.truncate().abs();
        let axis = if level.length() < NONE { 2 } else { usize::from(level.y > level.x) };
        2 * axis + usize::from(face.normal[axis] > 0.0)
    };
    let mut faces = solid.faces.clone();
    faces.sort_by_key(place);
    faces.into_iter().map(|face| (FACE_NAMES[place(&face)], face)).collect()
}

/// `a s − b t = c`, with the signs as someone would write them.
fn equation([of_s, of_t, total]: [f64; 3]) -> String {
    let sign = if of_t < 0.0 { "+" } else { "−" };
    format!("{} s {sign} {} t = {}", written(of_s, 4), written(of_t.abs(), 4), written(total, 4))
}

/// Each line is given by two of its points.
pub fn two_lines([[p, p_end], [q, q_end]]: [[Vec3; 2]; 2]) -> Vec<Line> {
    let (u, v) = (p_end - p, q_end - q);
    let equations = LinkEquations::new(p, u, q, v);
    let LinkEquations { uu, uv, vv, uw, vw } = equations;
    let with_numbers = |words: &str, numbers: [f64; 3]| Line::given(words).then(format!(", so {}", equation(numbers)));
    let mut lines = vec![
        Line::given(format!("P = p + s u, with p = {} and u = {}", point(p, 3), point(u, 3))).toned(Tone::Side(0)),
        Line::given(format!("Q = q + t v, with q = {} and v = {}", point(q, 3), point(v, 3))).toned(Tone::Side(1)),
        with_numbers("PQ is square to u: (u · u) s − (u · v) t = u · (q − p)", [uu, uv, uw]),
        with_numbers("PQ is square to v: (u · v) s − (v · v) t = v · (q − p)", [uv, vv, vw]),
    ];
    let Some([s, t]) = equations.solve() else {
        if uu > 0.0 && vv > 0.0 {
            let link = q - p - u * (uw / uu);
            lines.push(
                Line::sum("s", &(number(uw) / number(uu)), uw / uu)
                    .then(" for t = 0, since both equations say the same"),
            );
            lines.push(Line::sum("Distance PQ", &Term::length(link), link.length()).then(" m"));
        }
        return lines;
    };
    let product = |a: f64, b: f64| number(a) * number(b);
    let determinant = || product(uu, vv) - number(uv).squared();
    let [on_p, on_q] = [p + u * s, q + v * t];
    let place = |name: &str, at: Vec3| format!(", so {name} is {}", point(at, 3));
    lines.extend([
        Line::sum("s", &((product(vv, uw) - product(uv, vw)) / determinant()), s).then(place("P", on_p)),
        Line::sum("t", &((product(uv, uw) - product(uu, vw)) / determinant()), t).then(place("Q", on_q)),
        Line::sum("Distance PQ", &Term::length(on_q - on_p), on_p.distance(on_q)).then(" m"),
    ]);
    lines
}

/// The axes on which a face's normal has a part.
fn leaning(face: &Face) -> impl Iterator<Item = usize> {
    (0..3).filter(|&axis| face.normal[axis].abs() > NONE)
}

/// The height above a face's plane, as a formula such as `−0.6 x + 0.8 z − 1`.
fn height_formula(face: &Face) -> String {
    let parts = leaning(face).map(|axis| (face.normal[axis], [" x", " y", " z"][axis]));
    let signed = |(factor, letter): (f64, &str)| {
        let size = Some(written(factor.abs(), 4)).filter(|size| size != "1" || letter.is_empty());
        let amount = format!("{}{letter}", size.unwrap_or_default());
        format!(" {} {}", if factor < 0.0 { "−" } else { "+" }, amount.trim_start())
    };
    let all: String = parts.chain([(face.height(Vec3::ZERO), "")]).map(signed).collect();
    all.strip_prefix(" + ").map_or_else(|| all.replacen(" − ", "−", 1), String::from)
}

pub fn point_in(faces: &[(&str, Face)], at: Vec3) -> Vec<Line> {
    let of_face = |(name, face): &(&str, Face)| {
        let products = Term::sum(leaning(face).map(|axis| number(face.normal[axis]) * number(at[axis])));
        let term = products - number(-face.height(Vec3::ZERO));
        let line = Line::sum(&format!("{name}: h = {}", height_formula(face)), &term, face.height(at));
        match face.height(at) {
            height if height > ON_PLANE => line.then(": in front").toned(Tone::Clear),
            height if height > -ON_PLANE => line.then(": on it"),
            _ => line.then(": behind"),
        }
    };
    let opening = format!("The point is (x, y, z) = {}, and h is its height above a face's plane.", point(at, 3));
    std::iter::once(Line::given(opening)).chain(faces.iter().map(of_face)).collect()
}

pub fn segment_against(faces: &[(&str, Face)], segment: [Vec3; 2]) -> Vec<Line> {
    let of_face = |(name, face): &(&str, Face)| {
        let lead = format!("{name}, h = {}: t", height_formula(face));
        let Some(share) = face.crossing(segment) else {
            return Line::equals(&lead, "none, since the segment runs parallel to it");
        };
        let [start, end] = segment.map(|end| face.height(end));
        let line = Line::sum(&lead, &(number(start) / (number(start) - number(end))), share);
        match face.hit(segment) {
            Some(_) => line.then(": a hit").toned(Tone::Clash),
            None if (0.0..=1.0).contains(&share) => line.then(": off the face"),
            None => line.then(": past an end"),
        }
    };
    let [p, q] = segment.map(|end| point(end, 3));
    let opening = format!("From p = {p} to q = {q}, a plane is met at t = h(p) / (h(p) − h(q)).");
    std::iter::once(Line::given(opening)).chain(faces.iter().map(of_face)).collect()
}

pub fn surface_against(surface: &Face, name: &str, face: &Face) -> Vec<Line> {
    let name = name.to_lowercase();
    let [n, m] = [surface, face].map(|polygon| point(polygon.normal, 3));
    let mut lines = vec![Line::given(format!("The surface's normal is n = {n}, and the {name} face's is m = {m}."))];
    let lead = "The planes meet in a line along n × m";
    let cross = point(surface.normal.cross(face.normal), 3);
    let Some(line) = surface.line_with(face) else {
        lines.push(Line::equals(lead, cross).then(": they are parallel"));
        return lines;
    };
    lines.push(Line::equals(lead, cross).then(format!(", or at length 1, L = {}", point(line, 3))));
    let intervals = [surface.interval(face, line), face.interval(surface, line)];
    for (side, owner) in ["surface".into(), format!("{name} face")].iter().enumerate() {
        let covered = intervals[side].map_or("None: it lies wholly to one side of the other's plane.".into(), |ends| {
            let [from, to] = ends.map(|end| figure(end.dot(line)));
            format!("From {} to {}, which along L is {from} to {to}.", point(ends[0], 3), point(ends[1], 3))
        });
        lines.push(Line::asking(&format!("The {owner}'s interval?"), covered).toned(Tone::Side(side)));
    }
    let lead = "Shared = first end − last start";
    let [Some(a), Some(b)] = intervals.map(|interval| Some(interval?.map(|end| end.dot(line)))) else {
        lines.push(Line::equals(lead, "nothing").finding(true));
        return lines;
    };
    let term = Term::least([a[1], b[1]]) - Term::greatest([a[0], b[0]]);
    lines.push(match surface.cut(face) {
        Some([from, to]) => Line::sum(lead, &term, from.distance(to)).then(" m: a cut").finding(false),
        None => Line::sum(lead, &term, a[1].min(b[1]) - a[0].max(b[0])).then(" m: no cut").finding(true),
    });
    lines
}
