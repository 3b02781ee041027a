//! Closest points of lines and segments.

use super::Vec3;

/// The dot products that say where the lines `p + s u` and `q + t v` are closest, with `w = q − p`.
///
/// The joining segment is perpendicular to both lines, so `uu s − uv t = uw` and `uv s − vv t = vw`.
pub struct LinkEquations {
    pub uu: f64,
    pub uv: f64,
    pub vv: f64,
    pub uw: f64,
    pub vw: f64,
}

impl LinkEquations {
    #[inline]
    pub fn new(p: Vec3, u: Vec3, q: Vec3, v: Vec3) -> Self {
        let w = q - p;
        Self { uu: u.dot(u), uv: u.dot(v), vv: v.dot(v), uw: u.dot(w), vw: v.dot(w) }
    }

    /// `s` and `t`, or `None` for parallel lines, which are equally close everywhere.
    #[inline]
    pub fn solve(&self) -> Option<[f64; 2]> {
        let &Self { uu, uv, vv, uw, vw } = self;
        let determinant = uu * vv - uv * uv;
        (determinant > 1e-14 * uu * vv).then(|| [(vv * uw - uv * vw) / determinant, (uv * uw - uu * vw) / determinant])
    }
}

/// The parameters `s`, `t` at which `p + s u` and `q + t v` are closest, unless they are parallel.
#[inline]
pub fn closest_on_lines(p: Vec3, u: Vec3, q: Vec3, v: Vec3) -> Option<[f64; 2]> {
    LinkEquations::new(p, u, q, v).solve()
}

#[inline]
pub fn closest_on_segment(point: Vec3, [from, to]: [Vec3; 2]) -> Vec3 {
    let along = to - from;
    from + along * ((point - from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// The closest point on each of two segments.
#[inline]
pub fn closest_on_segments(a: [Vec3; 2], b: [Vec3; 2]) -> [Vec3; 2] {
    let s = closest_on_lines(a[0], a[1] - a[0], b[0], b[1] - b[0]).map_or(0.0, |[s, _]| s.clamp(0.0, 1.0));
    let on_b = closest_on_segment(a[0].lerp(a[1], s), b);
    [closest_on_segment(on_b, a), on_b]
}

/// The part of a segment where `height` is at most zero. `height` must be linear.
pub fn clip_segment([from, to]: [Vec3; 2], height: impl Fn(Vec3) -> f64) -> Option<[Vec3; 2]> {
    let (start, end) = (height(from), height(to));
    let crossing = || from.lerp(to, start / (start - end));
    match (start <= 0.0, end <= 0.0) {
        (true, true) => Some([from, to]),
        (true, false) => Some([from, crossing()]),
        (false, true) => Some([crossing(), to]),
        (false, false) => None,
    }
}

/// The sides of a closed polygon.
#[inline]
pub fn sides(polygon: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> + '_ {
    (0..polygon.len()).map(|i| [polygon[i], polygon[if i + 1 == polygon.len() { 0 } else { i + 1 }]])
}

/// The part of a convex polygon where `height` is at most zero. `height` must be linear.
pub fn clip_polygon(polygon: &[Vec3], height: impl Fn(Vec3) -> f64) -> smallvec::SmallVec<[Vec3; 9]> {
    let mut kept = smallvec::SmallVec::new();
    for [from, to] in sides(polygon) {
        let (start, end) = (height(from), height(to));
        if start <= 0.0 {
            kept.push(from);
        }
        if (start <= 0.0) != (end <= 0.0) {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}

/// The convex outline of points in one plane, anticlockwise about `normal`, without the points
/// that lie within `slack` of a straight side. Points in a line give two ends; one spot gives one.
pub fn outline(points: &[Vec3], normal: Vec3, slack: f64) -> Vec<Vec3> {
    let Some(&any) = points.first() else { return Vec::new() };
    let furthest = |score: &dyn Fn(Vec3) -> f64| {
        points.iter().copied().max_by(|&p, &q| score(p).total_cmp(&score(q))).unwrap_or(any)
    };
    let start = furthest(&|p| p.distance_squared(any));
    let end = furthest(&|p| p.distance_squared(start));
    if start.distance(end) <= slack {
        return vec![start];
    }
    // Quickhull: push each side out to the point furthest beyond it.
    let mut hull = vec![start, end];
    let mut side = 0;
    while side < hull.len() {
        let from = hull[side];
        let to = hull[(side + 1) % hull.len()];
        let outward = (to - from).cross(normal).normalize_or_zero();
        let beyond = furthest(&|p| (p - from).dot(outward));
        if (beyond - from).dot(outward) > slack && !hull.contains(&beyond) {
            hull.insert(side + 1, beyond);
        } else {
            side += 1;
        }
    }
    hull
}
