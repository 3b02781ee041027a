//! A wall, slab, roof or ceiling as it is at one place: two parallel faces.

use super::reason::Witnesses;
use crate::geometry::lines::clip_polygon;
use crate::geometry::triangle::{area_vector, normal};
use crate::geometry::{Aabb, DisjointSets, Form, Mat3, Obb, Solid, Vec3, across, shadow_of};
use crate::model::{ElementId, Side};
use crate::scene::layout::Layout;
use std::collections::BTreeMap;

/// A host whose box is no thicker than this, and [`FLAT_RATIO`] times as wide, is as good as its box.
const FLAT_THICKNESS: f64 = 0.45;
const FLAT_RATIO: f64 = 3.0;
/// Nothing thicker than this is a wall or slab.
const THICKEST: f64 = 2.0;
/// The layers of one element can have a cavity of this width between them.
const WIDEST_CAVITY: f64 = 0.35;
/// The faces within this distance of a place say which way the wall or slab lies there.
const NEIGHBOURHOOD: f64 = 0.6;
/// Faces within about 20° of each other lie the same way.
const ALIKE: f64 = 0.94;
/// Over a width, a curved face leaves its plane by no more than this share of it.
const MOST_BOW: f64 = 0.15;
const NEAR: f64 = 0.02;
/// A hole that is up to twice as wide as what is in it, and this much more, was cut for that.
const HOLE_SLACK: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HostFaces {
    pub normal: Vec3,
    /// Where its two faces are along the normal, the lower value first.
    pub levels: [f64; 2],
}

/// A piece of one of a host's triangles.
struct Piece {
    corners: Vec<Vec3>,
    normal: Vec3,
}

impl Piece {
    fn area(&self) -> f64 {
        let fan = self.corners.windows(2).map(|ends| area_vector(&[self.corners[0], ends[0], ends[1]]).length());
        fan.sum()
    }
}

/// The parts of a solid's surface that lie in a box.
fn pieces_in(solid: &Solid, region: &Obb) -> Vec<Piece> {
    let mesh = solid.shape.mesh();
    let bounds = Aabb::of(region.corners().map(|corner| solid.obb.local_point(corner)));
    let piece = |index: usize| {
        let triangle = mesh.triangle(index).map(|corner| solid.obb.world_point(corner));
        let mut corners = triangle.into_iter().collect::<smallvec::SmallVec<_>>();
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            corners = clip_polygon(&corners, |point| sign * region.local_point(point)[axis] - region.half[axis]);
        }
        if corners.len() < 3 {
            return None;
        }
        Some(Piece { normal: normal(&triangle)?, corners: corners.to_vec() })
    };
    mesh.triangles_near(&bounds).into_iter().filter_map(piece).collect()
}

impl HostFaces {
    /// The wall or slab across one axis of a box.
    pub fn across_box(obb: &Obb, axis: usize) -> Self {
        let normal = obb.axis(axis);
        let middle = obb.center.dot(normal);
        Self { normal, levels: [middle - obb.half[axis], middle + obb.half[axis]] }.upright()
    }

    /// The wall or slab of a host that is the same everywhere.
    pub fn of_flat(host: &Solid) -> Option<Self> {
        let thin = host.obb.half.min_position();
        let half = host.obb.half[thin];
        let is_wide = (1..3).all(|step| host.obb.half[(thin + step) % 3] >= FLAT_RATIO * half);
        let is_flat = host.shape.form != Form::Mesh || (2.0 * half <= FLAT_THICKNESS && is_wide);
        is_flat.then(|| Self::across_box(&host.obb, thin))
    }

    /// The wall or slab round `place`, a point on the host's surface, as far as `spread` to each side.
    pub fn at(host: &Solid, place: Vec3, spread: f64) -> Option<Self> {
        if let Some(flat) = Self::of_flat(host) {
            return Some(flat);
        }
        let pieces = pieces_in(host, &Obb { center: place, axes: host.obb.axes, half: Vec3::splat(NEIGHBOURHOOD) });
        let faces: Vec<(Vec3, f64)> = pieces.iter().map(|piece| (piece.normal, piece.area())).collect();
        let support = |way: Vec3| -> Vec3 {
            let alike = faces.iter().filter(|(normal, _)| normal.dot(way).abs() > ALIKE);
            alike.map(|(normal, area)| *normal * normal.dot(way).signum() * *area).sum()
        };
        let best = faces.iter().map(|(normal, _)| support(*normal)).max_by(|a, b| a.length().total_cmp(&b.length()))?;
        let mean = best.try_normalize()?;
        // Edges and fillets pull the mean a little off a face that is truly flat.
        let exact =
            faces.iter().filter(|(normal, _)| normal.dot(mean).abs() > 0.9999).max_by(|a, b| a.1.total_cmp(&b.1));
        let found = Self::through(host, place, exact.map_or(mean, |(normal, _)| *normal))?;
        let is_thin = found.thickness() <= 2.0 * host.obb.half.min_element() + NEAR;
        is_thin.then(|| found.widened(host, place, spread).upright())
    }

    /// The faces of the material on the line through `place`, with any cavity between its layers.
    fn through(host: &Solid, place: Vec3, normal: Vec3) -> Option<Self> {
        let level = place.dot(normal);
        let column = Self { normal, levels: [level - THICKEST, level + THICKEST] }.block(place, NEAR);
        let facing = pieces_in(host, &column).into_iter().filter(|piece| piece.normal.dot(normal).abs() > 0.5);
        let mut faces: Vec<(f64, f64)> =
            facing.map(|piece| (piece.corners[0].dot(normal), piece.normal.dot(normal).signum())).collect();
        faces.sort_by(|a, b| (a.0 - level).abs().total_cmp(&(b.0 - level).abs()));
        let mut levels = [level; 2];
        let mut has_stopped = [false; 2];
        for (at, facing) in faces.iter().copied() {
            let side = usize::from(at > level);
            let is_way_out = (facing > 0.0) == (side == 1);
            has_stopped[side] |= !is_way_out && (at - levels[side]).abs() > WIDEST_CAVITY;
            if !has_stopped[side] {
                levels[side] = at;
            }
        }
        (!faces.is_empty()).then_some(Self { normal, levels })
    }

    /// Thick enough to hold a face that bows.
    fn widened(self, host: &Solid, place: Vec3, spread: f64) -> Self {
        let pieces = pieces_in(host, &self.grown(MOST_BOW * 2.0 * spread).block(place, spread));
        let facing = pieces.into_iter().filter(|piece| piece.normal.dot(self.normal).abs() > 0.5);
        let [low, high] = shadow_of(&Vec::from_iter(facing.flat_map(|piece| piece.corners)), self.normal);
        Self { levels: [self.levels[0].min(low), self.levels[1].max(high)], ..self }
    }

    /// The same wall or slab, with its normal pointing up, or else toward +X or +Y.
    fn upright(self) -> Self {
        let leading = [self.normal.z, self.normal.x, self.normal.y].into_iter().find(|part| part.abs() > 0.1);
        match leading.is_some_and(|part| part < 0.0) {
            true => Self { normal: -self.normal, levels: [-self.levels[1], -self.levels[0]] },
            false => self,
        }
    }

    /// The part of it within `spread` of `place`.
    fn block(&self, place: Vec3, spread: f64) -> Obb {
        let [side, _] = across(self.normal);
        let axes = Mat3::from_cols(side, self.normal.cross(side), self.normal);
        Obb { center: self.onto_middle(place), axes, half: Vec3::new(spread, spread, self.thickness() / 2.0) }
    }

    pub fn thickness(&self) -> f64 {
        self.levels[1] - self.levels[0]
    }

    pub fn middle(&self) -> f64 {
        self.levels[0].midpoint(self.levels[1])
    }

    pub fn grown(&self, by: f64) -> Self {
        Self { levels: [self.levels[0] - by, self.levels[1] + by], ..*self }
    }

    pub fn holds(&self, point: Vec3) -> bool {
        (self.levels[0]..=self.levels[1]).contains(&point.dot(self.normal))
    }

    pub fn onto_middle(&self, point: Vec3) -> Vec3 {
        point + self.normal * (self.middle() - point.dot(self.normal))
    }

    pub fn lies_like(&self, other: &Self) -> bool {
        self.normal.dot(other.normal).abs() > ALIKE
    }

    /// How far a box stands out beyond each face. It is negative where it stops short of that face.
    pub fn overhangs(&self, obb: &Obb) -> [f64; 2] {
        let [middle, radius] = [obb.center.dot(self.normal), obb.radius(self.normal)];
        [self.levels[0] - (middle - radius), middle + radius - self.levels[1]]
    }

    /// Each triangle of a solid that reaches between the faces, with the corners of its part there.
    fn clipped<'a>(&self, solid: &'a Solid) -> impl Iterator<Item = ([u32; 3], Vec<Vec3>)> + use<'a> {
        let normal = solid.obb.local_direction(self.normal);
        let [low, high] = self.levels.map(|level| level - solid.obb.center.dot(self.normal));
        solid.shape.triangles.iter().zip(solid.shape.local_triangles()).filter_map(move |(indices, triangle)| {
            let [least, most] = shadow_of(&triangle, normal);
            (most >= low && least <= high).then(|| {
                let above = clip_polygon(&triangle, |point| low - point.dot(normal));
                let between = clip_polygon(&above, |point| point.dot(normal) - high);
                (*indices, between.into_iter().map(|corner| solid.obb.world_point(corner)).collect())
            })
        })
    }

    /// The corners of the part of a solid that lies between the faces.
    pub fn clip(&self, solid: &Solid) -> Vec<Vec3> {
        self.clipped(solid).flat_map(|(_, corners)| corners).collect()
    }

    /// The same, for each piece that hangs together.
    pub fn clip_in_pieces(&self, solid: &Solid) -> Vec<Vec<Vec3>> {
        let triangles: Vec<_> = self.clipped(solid).collect();
        let mut sets = DisjointSets::new(solid.shape.vertices.len());
        for ([a, b, c], _) in &triangles {
            sets.join(*a as usize, *b as usize);
            sets.join(*a as usize, *c as usize);
        }
        let mut pieces = BTreeMap::<usize, Vec<Vec3>>::new();
        for (indices, corners) in triangles {
            pieces.entry(sets.leader(indices[0] as usize)).or_default().extend(corners);
        }
        pieces.into_values().filter(|corners| !corners.is_empty()).collect()
    }

    /// Whether the solid has material between the faces at `point`.
    fn is_filled_by(&self, solid: &Solid, point: Vec3) -> bool {
        let middle = self.onto_middle(point);
        let half = self.thickness() / 2.0 + NEAR;
        solid.cast(middle, self.normal, [-half, half]).is_some() || solid.contains(middle)
    }

    /// Whether `point` is over the host, or in a hole of it that was cut for something `width` wide.
    pub fn spans(&self, host: &Solid, point: Vec3, width: f64) -> bool {
        let is_hemmed_in = |way: Vec3| {
            let widest = 2.0 * width + HOLE_SLACK;
            let [ahead, behind] = [way, -way].map(|way| host.cast(self.onto_middle(point), way, [0.0, widest]));
            ahead.zip(behind).is_some_and(|(ahead, behind)| ahead + behind <= widest)
        };
        self.is_filled_by(host, point) || across(self.normal).into_iter().all(is_hemmed_in)
    }

    /// Whether another wall or slab carries this one on at `point`, as the next length of wall or the next plank does.
    pub fn goes_on_at(&self, layout: &Layout, point: Vec3, rests_on: &mut Witnesses) -> bool {
        let middle = self.onto_middle(point);
        let carries_on = |id: ElementId| {
            let solid = layout.solid(id);
            let own = Self::at(solid, solid.closest_surface_point(middle), 0.0);
            own.is_some_and(|own| {
                own.lies_like(self) && own.grown(NEAR).holds(middle) && own.is_filled_by(solid, middle)
            })
        };
        flat_hosts_near(layout, &Aabb::around(middle, Vec3::splat(NEAR)))
            .inspect(|id| rests_on.push(*id))
            .any(carries_on)
    }
}

pub fn is_flat_host(layout: &Layout, id: ElementId) -> bool {
    let element = layout.building.element(id);
    element.construct.is_flat_host() && !element.is_demolished && layout.building.side(id) == Side::Fabric
}

pub fn flat_hosts_near<'a>(layout: &'a Layout, bounds: &Aabb) -> impl Iterator<Item = ElementId> + use<'a> {
    layout.near(bounds).into_iter().filter(|&id| is_flat_host(layout, id))
}
