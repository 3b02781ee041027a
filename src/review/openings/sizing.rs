//! From the outlines of services in a host to openings of buildable sizes.

use crate::geometry::lines::{closest_on_segment, outline, sides};
use crate::geometry::{Mat3, Obb, Vec3, across, shadow_of};
use crate::model::{ElementId, OpeningRules, pair};
use crate::scene::Layout;
use crate::scene::nature::{HostFaces, cuts_for};

/// Sizes are rounded up to this, unless they are over a step by less than the facets of a mesh account for.
const STEP: f64 = 0.01;
const FACET_ERROR: f64 = 0.0009;
/// An outline keeps the corners that stand out by more than this.
const DETAIL: f64 = 1e-4;
/// The same for one that is made again at each merge, where what is left out would add up.
const DUST: f64 = 1e-8;
/// The sides of an octagon are this near to its circle.
const LEAST_ROUND: f64 = 0.92;
/// One opening goes through all the layers of a wall, and a cavity of this width between them.
const WIDEST_CAVITY: f64 = 0.2;
/// The cosine of 3°.
const SQUARE_ON: f64 = 0.9986;
/// The cosine of 0.25°.
const SAME_HEADING: f64 = 0.999_99;

/// Where one service crosses a host.
#[derive(Clone, Debug)]
pub struct Cut {
    pub service: ElementId,
    pub host: ElementId,
    /// What the rules ask of the two. An opening with a smaller gap would not settle their clash.
    clearance: f64,
    pub faces: HostFaces,
    /// Convex, and midway between the faces.
    pub outline: Vec<Vec3>,
    is_square_on: bool,
    /// The directions that an opening in a floor might best lie in.
    headings: [Vec3; 2],
}

impl Cut {
    pub fn all_of(layout: &Layout, service: ElementId, host: ElementId) -> Vec<Self> {
        let spine = layout.edit(service).spine(layout.building.element(service)).filter(|spine| spine.cuffs.is_none());
        let cut = |(faces, corners): (HostFaces, Vec<Vec3>)| {
            let flat: Vec<Vec3> = corners.into_iter().map(|corner| faces.onto_middle(corner)).collect();
            let heading = |id: ElementId| {
                let obb = &layout.solid(id).obb;
                let flattest = obb.local_direction(faces.normal).abs().min_position();
                obb.axis(flattest).reject_from_normalized(faces.normal).normalize()
            };
            Self {
                service,
                host,
                clearance: layout.limits(pair(service, host)).map_or(0.0, |limits| limits.clearance),
                faces,
                outline: outline(&flat, faces.normal, DETAIL),
                is_square_on: spine.is_none_or(|spine| spine.axis().dot(faces.normal).abs() >= SQUARE_ON),
                headings: [host, service].map(heading),
            }
        };
        cuts_for(layout, service, host).into_iter().map(cut).collect()
    }

    pub fn gap(&self, oversize: f64) -> f64 {
        oversize.max(self.clearance)
    }

    /// Its outline, on both faces.
    fn corners(&self) -> impl Iterator<Item = Vec3> {
        let half = self.faces.normal * self.faces.thickness() / 2.0;
        self.outline.iter().flat_map(move |&corner| [corner - half, corner + half])
    }
}

/// Cuts that share an opening, with its size.
pub struct Hole<'a> {
    pub cuts: Vec<&'a Cut>,
    pub obb: Obb,
    pub is_round: bool,
    extent: Extent,
}

/// All that the size of an opening depends on. It does not grow with the number of cuts, so neither does a merge.
struct Extent {
    /// Those of a convex prism round the cuts.
    corners: Vec<Vec3>,
    normal: Vec3,
    headings: Vec<Vec3>,
    oversize: f64,
    is_square_on: bool,
}

impl Extent {
    fn of(cut: &Cut, oversize: f64) -> Self {
        Self {
            corners: cut.corners().collect(),
            normal: cut.faces.normal,
            headings: cut.headings.to_vec(),
            oversize: cut.gap(oversize),
            is_square_on: cut.is_square_on,
        }
    }

    fn joined(mut self, other: Self) -> Self {
        let origin = self.corners[0];
        let offsets: Vec<Vec3> = self.corners.iter().chain(&other.corners).map(|&corner| corner - origin).collect();
        let flat: Vec<Vec3> = offsets.iter().map(|offset| offset.reject_from_normalized(self.normal)).collect();
        let faces = shadow_of(&offsets, self.normal).map(|depth| origin + self.normal * depth);
        self.corners =
            outline(&flat, self.normal, DUST).into_iter().flat_map(|corner| faces.map(|face| face + corner)).collect();
        for heading in other.headings {
            if self.headings.iter().all(|own| own.dot(heading).abs() < SAME_HEADING) {
                self.headings.push(heading);
            }
        }
        Self {
            oversize: self.oversize.max(other.oversize),
            is_square_on: self.is_square_on && other.is_square_on,
            ..self
        }
    }
}

fn rounded_up(length: f64) -> f64 {
    ((length - FACET_ERROR) / STEP).ceil().max(1.0) * STEP
}

/// The box round some points that has these two of its axes.
fn box_along(corners: &[Vec3], width: Vec3, normal: Vec3) -> Obb {
    let axes = Mat3::from_cols(width, normal.cross(width), normal);
    let shadows = [0, 1, 2].map(|axis| shadow_of(corners, axes.col(axis)));
    let middle = Vec3::from_array(shadows.map(|[low, high]| low.midpoint(high)));
    Obb { center: axes * middle, axes, half: Vec3::from_array(shadows.map(|[low, high]| (high - low) / 2.0)) }
}

impl<'a> Hole<'a> {
    fn around(cuts: Vec<&'a Cut>, extent: Extent) -> Self {
        let Extent { normal, oversize, .. } = extent;
        // Working about one corner keeps full precision at survey coordinates.
        let origin = extent.corners[0];
        let corners: Vec<Vec3> = extent.corners.iter().map(|&corner| corner - origin).collect();
        let grown = |obb: &Obb| [obb.half.x, obb.half.y].map(|half| rounded_up(2.0 * (half + oversize)));
        let tight = if normal.z.abs() > SQUARE_ON {
            let headings = extent.headings.iter().map(|way| way.reject_from(normal).normalize());
            let nearest_to_x = |way: Vec3| if way.x.abs() >= way.y.abs() { way } else { normal.cross(way) };
            let boxes = headings.map(|way| box_along(&corners, nearest_to_x(way), normal));
            boxes.min_by_key(|obb| (grown(obb).iter().product::<f64>() * 1e6).round() as u64)
        } else {
            None
        };
        let tight = tight.unwrap_or_else(|| box_along(&corners, -across(normal)[0], normal));

        let flat: Vec<Vec3> = corners.iter().map(|&corner| tight.local_point(corner).with_z(0.0)).collect();
        let radius = flat.iter().map(|corner| corner.length()).fold(0.0, f64::max);
        let is_circle = || {
            let is_far = |side: [Vec3; 2]| closest_on_segment(Vec3::ZERO, side).length() >= LEAST_ROUND * radius;
            sides(&outline(&flat, Vec3::Z, DETAIL)).all(is_far)
        };
        let is_round = extent.is_square_on && is_circle();
        let [width, height] = if is_round { [rounded_up(2.0 * (radius + oversize)); 2] } else { grown(&tight) };
        let half = Vec3::new(width / 2.0, height / 2.0, tight.half.z);
        Self { cuts, obb: Obb { half, ..tight.moved(origin) }, is_round, extent }
    }

    /// Whether there would be less than `least` of the host left between the two.
    fn is_within(&self, other: &Self, least: f64) -> bool {
        let offset = self.obb.local_point(other.obb.center).abs();
        if offset.length() > self.obb.half.length() + other.obb.half.length() + least + WIDEST_CAVITY {
            return false;
        }
        let reach = |hole: &Self, axis: usize| {
            if hole.is_round && axis < 2 { 0.0 } else { hole.obb.radius(self.obb.axis(axis)) }
        };
        let [x, y, z] = [0, 1, 2].map(|axis| (offset[axis] - reach(self, axis) - reach(other, axis)).max(0.0));
        let radii: f64 = [self, other].iter().filter(|hole| hole.is_round).map(|hole| hole.obb.half.x).sum();
        let gap = x.hypot(y) - radii;
        self.cuts[0].faces.lies_like(&other.cuts[0].faces)
            && z <= WIDEST_CAVITY
            && (gap < least - FACET_ERROR || gap <= 0.0)
    }
}

/// The openings for all the cuts in one host, or in the parts of one. One that grows by merging can reach, and take in, another.
pub fn holes<'a>(cuts: impl IntoIterator<Item = &'a Cut>, rules: OpeningRules) -> Vec<Hole<'a>> {
    let mut holes: Vec<Hole> = Vec::new();
    for cut in cuts {
        let mut hole = Hole::around(vec![cut], Extent::of(cut, rules.oversize));
        while let Some(place) = holes.iter().position(|other| other.is_within(&hole, rules.merge)) {
            let Hole { mut cuts, extent, .. } = holes.remove(place);
            cuts.extend(hole.cuts);
            hole = Hole::around(cuts, extent.joined(hole.extent));
        }
        holes.push(hole);
    }
    holes
}
