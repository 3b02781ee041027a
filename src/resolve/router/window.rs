//! Looking along a leg: the box that it sweeps between two lanes, and how much of that an obstacle takes up.

use crate::geometry::lines::{clip_segment, sides};
use crate::geometry::{Aabb, Mat3, Obb, Solid, Vec3, silhouette};
use crate::resolve::Limit;
use crate::resolve::reroute::{Lane, Leg};

/// What only touches the side of a run is not in its way.
pub(super) const TOUCH: f64 = 0.001;

/// What one obstacle takes up of a window along a leg.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sight {
    pub limit: Limit,
    /// From the leg's start: Y is the way from one lane to the other, and Z the station.
    pub bounds: Aabb,
    pub margin: f64,
    pub is_crossed: bool,
}

impl Sight {
    pub fn of(solid: &Solid, limit: Limit, margin: f64, leg: &Leg, window: &Obb) -> Option<Self> {
        let bounds = taken_by(solid, window)?.moved(window.local_direction(window.center - leg.start.center));
        Some(Self { limit, bounds, margin, is_crossed: false })
    }

    /// The stations at which an offset cannot begin whose parts have these outlines, in the frame of `bounds`.
    pub fn ruling_out(&self, outlines: &[Vec<Vec3>], cover: f64) -> Option<[f64; 2]> {
        let bounds = self.bounds.grown(cover + self.margin - TOUCH);
        // How far along the offset its outlines lie on a level with the obstacle.
        let mut level = [f64::MAX, f64::MIN];
        for [from, to] in outlines.iter().flat_map(|outline| sides(outline)) {
            let above = clip_segment([from, to], |point| bounds.min.y - point.y);
            for point in above.and_then(|side| clip_segment(side, |point| point.y - bounds.max.y)).into_iter().flatten()
            {
                level = [level[0].min(point.z), level[1].max(point.z)];
            }
        }
        (level[0] <= level[1]).then(|| [bounds.min.z - TOUCH - level[1], bounds.max.z + TOUCH - level[0]])
    }

    pub fn span(&self) -> [f64; 2] {
        [self.bounds.min.z - self.margin, self.bounds.max.z + self.margin]
    }
}

/// The way from one lane to another, or else the leg's own up.
pub(super) fn way_between(leg: &Leg, [from, to]: [&Lane; 2]) -> Vec3 {
    let rise = to.shift - from.shift;
    if rise.length() < TOUCH { leg.sides()[1] } else { rise.normalize() }
}

/// The box that holds a leg on both lanes, between two stations, with `margin` all round its section.
pub(super) fn window(leg: &Leg, lanes: [&Lane; 2], span: [f64; 2], margin: f64) -> Obb {
    let way = way_between(leg, lanes);
    let axes = Mat3::from_cols(way.cross(leg.axis()), way, leg.axis());
    let mut bounds = Aabb::EMPTY;
    for (lane, station) in lanes.into_iter().zip(span) {
        let port = leg.port(0.0, lane);
        let half = Vec3::new(port.depth(axes.x_axis), port.depth(way), 0.0) / 2.0;
        let grown = half + Vec3::new(1.0, 1.0, 0.0) * (leg.cover + margin - TOUCH);
        bounds = bounds.union(&Aabb::around((axes.transpose() * lane.shift).with_z(station), grown));
    }
    Obb { center: leg.start.center + axes * bounds.center(), axes, half: bounds.size() / 2.0 }
}

/// What a solid and its access zone take up of a window, in the window's frame.
pub fn taken_by(solid: &Solid, window: &Obb) -> Option<Aabb> {
    let mut taken = Aabb::EMPTY;
    for solid in [solid].into_iter().chain(solid.zone().as_ref()) {
        taken = taken.union(&silhouette(solid, window).unwrap_or(Aabb::EMPTY));
        // An end of the window that is deep inside the solid meets none of its surface.
        for side in [-1.0, 1.0] {
            let end = Vec3::Z * side * window.half.z;
            if solid.obb.contains(window.world_point(end)) && solid.contains(window.world_point(end)) {
                taken = taken.union(&Aabb::around(end, window.half.with_z(0.0)));
            }
        }
    }
    (!taken.is_empty()).then_some(taken)
}

/// How far `body` must go along `way` to have `margin` between it and a solid. `None` if that is not in line with it.
pub fn distance_past(solid: &Solid, body: &Obb, way: Vec3, margin: f64, reach: f64) -> Option<f64> {
    let flattest = (0..3).map(|index| body.axis(index)).min_by(|a, b| a.dot(way).abs().total_cmp(&b.dot(way).abs()));
    let side = flattest.unwrap_or(Vec3::X).reject_from_normalized(way).normalize();
    let axes = Mat3::from_cols(side, way.cross(side), way);
    let half = Vec3::from_array([0, 1, 2].map(|index| body.radius(axes.col(index))));
    // The window goes on past the reach, so that what ends beyond it is seen to be too far.
    let growth = Vec3::new(margin - TOUCH, margin - TOUCH, reach + margin);
    let window = Obb { center: body.center + way * reach, axes, half: (half + growth).max(Vec3::splat(TOUCH)) };
    taken_by(solid, &window).map(|taken| taken.max.z + reach + half.z + margin)
}
