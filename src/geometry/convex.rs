//! Convex solids as faces and edges, and the building-block queries on them.

use super::lines::{outline, sides};
use super::shells::{NO_NEIGHBOUR, neighbours};
use super::triangle::{self, area_vector};
use super::{Mesh, Obb, Vec3};

/// How far a vertex may stand proud of a face in a solid that still counts as convex.
const FLATNESS: f64 = 1e-5;
/// With more faces than this, testing edge pairs costs more than descending the hierarchy.
const MAX_FACES: usize = 400;

/// A flat convex polygon, anticlockwise about its outward unit normal.
#[derive(Clone, Debug)]
pub struct Face {
    pub normal: Vec3,
    pub corners: Vec<Vec3>,
}

impl Face {
    pub fn new(corners: Vec<Vec3>) -> Option<Self> {
        let origin = *corners.first()?;
        let area: Vec3 = sides(&corners).map(|[p, q]| (p - origin).cross(q - origin)).sum();
        Some(Self { normal: area.try_normalize()?, corners })
    }

    /// How far `point` is in front of the face's plane.
    pub fn height(&self, point: Vec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }

    pub fn moved(&self, by: Vec3) -> Self {
        Self { normal: self.normal, corners: self.corners.iter().map(|&corner| corner + by).collect() }
    }

    /// Whether it looks along `direction`, and so leads in a move that way.
    pub fn faces(&self, direction: Vec3) -> bool {
        self.normal.dot(direction) > 1e-9
    }

    pub fn middle(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / self.corners.len() as f64
    }

    /// Whether a point of the plane is within the polygon.
    fn encloses(&self, point: Vec3) -> bool {
        sides(&self.corners).all(|[p, q]| (q - p).cross(self.normal).normalize_or_zero().dot(point - p) <= FLATNESS)
    }

    /// Where the line through a segment meets the plane, from 0 at its start to 1 at its end.
    pub fn crossing(&self, [from, to]: [Vec3; 2]) -> Option<f64> {
        let (start, end) = (self.height(from), self.height(to));
        ((start - end).abs() > 1e-12).then(|| start / (start - end))
    }

    /// Where a segment meets the plane, if that is within both the segment and the polygon.
    pub fn hit(&self, segment: [Vec3; 2]) -> Option<Vec3> {
        let share = self.crossing(segment).filter(|share| (0.0..=1.0).contains(share))?;
        Some(segment[0].lerp(segment[1], share)).filter(|&point| self.encloses(point))
    }

    /// The unit direction of the line in which two planes meet.
    pub fn line_with(&self, other: &Self) -> Option<Vec3> {
        Some(self.normal.cross(other.normal)).filter(|line| line.length() > 1e-9).map(Vec3::normalize)
    }

    /// The ends of what the polygon covers of the `line` in which its plane meets another, in order along that.
    pub fn interval(&self, plane: &Self, line: Vec3) -> Option<[Vec3; 2]> {
        let snapped = |&corner: &Vec3| Some(plane.height(corner)).filter(|h| h.abs() > 1e-9).unwrap_or(0.0);
        let heights: Vec<f64> = self.corners.iter().map(snapped).collect();
        let meets = heights.iter().any(|&h| h >= 0.0) && heights.iter().any(|&h| h <= 0.0);
        meets.then(|| triangle::cut(&self.corners, heights, line))
    }

    /// The segment in which two faces cut each other: their planes meet in a line, each polygon
    /// clips that line to an interval, and the intervals overlap or don't.
    pub fn cut(&self, other: &Self) -> Option<[Vec3; 2]> {
        let line = self.line_with(other)?;
        let (mine, theirs) = (self.interval(other, line)?, other.interval(self, line)?);
        let start = if (mine[0] - theirs[0]).dot(line) > 0.0 { mine[0] } else { theirs[0] };
        let end = if (mine[1] - theirs[1]).dot(line) < 0.0 { mine[1] } else { theirs[1] };
        ((end - start).dot(line) >= 0.0).then_some([start, end])
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Runs anticlockwise round the first face.
    pub ends: [Vec3; 2],
    pub faces: [usize; 2],
}

#[derive(Clone, Debug)]
pub struct Convex {
    pub vertices: Vec<Vec3>,
    pub faces: Vec<Face>,
    pub edges: Vec<Edge>,
}

impl Convex {
    pub(super) fn of_mesh(mesh: &Mesh) -> Option<Self> {
        if mesh.shells.len() != 1 || !mesh.is_closed() {
            return None;
        }
        let supports =
            |normal: Vec3, on_plane: Vec3| mesh.vertices.iter().all(|&v| normal.dot(v - on_plane) <= FLATNESS);
        // Most meshes fail on one of a few faces, so try those before sorting them all.
        let mut samples = (0..mesh.indices.len()).step_by(mesh.indices.len() / 6 + 1).map(|i| mesh.triangle(i));
        if samples.any(|t| area_vector(&t).length() > 1e-4 && !supports(area_vector(&t).normalize(), t[0])) {
            return None;
        }
        // Large triangles go first, so that slivers join their planes instead of starting wobbly ones.
        let mut order: Vec<usize> = (0..mesh.indices.len()).collect();
        order.sort_by_cached_key(|&i| std::cmp::Reverse(area_vector(&mesh.triangle(i)).length_squared().to_bits()));
        let (mut faces, mut face_of) = (Vec::<Face>::new(), vec![0; order.len()]);
        for index in order {
            let corners = mesh.triangle(index);
            let holds = |face: &Face| corners.iter().all(|&corner| face.height(corner).abs() <= FLATNESS);
            face_of[index] = faces.iter().position(holds).unwrap_or(faces.len());
            if face_of[index] == faces.len() {
                let normal =
                    triangle::normal(&corners).filter(|&n| faces.len() < MAX_FACES && supports(n, corners[0]))?;
                faces.push(Face { normal, corners: Vec::new() });
            }
            faces[face_of[index]].corners.extend(corners);
        }
        let mut edges = Vec::new();
        for (slot, &across) in neighbours(mesh.vertices.len(), &mesh.indices).iter().enumerate() {
            let other = (across != NO_NEIGHBOUR).then_some(across as usize / 3)?;
            let corners = mesh.triangle(slot / 3);
            let pair = [face_of[slot / 3], face_of[other]];
            if pair[0] < pair[1] {
                edges.push(Edge { ends: [corners[slot % 3], corners[(slot + 1) % 3]], faces: pair });
            }
        }
        faces.iter_mut().for_each(|face| face.corners = outline(&face.corners, face.normal, 1e-9));
        (faces.len() >= 4).then(|| Self { vertices: mesh.vertices.to_vec(), faces, edges })
    }

    pub fn placed(&self, frame: &Obb) -> Self {
        let place = |points: &[Vec3]| points.iter().map(|&point| frame.world_point(point)).collect();
        let face = |face: &Face| Face { normal: frame.axes * face.normal, corners: place(&face.corners) };
        let edge = |edge: &Edge| Edge { ends: edge.ends.map(|end| frame.world_point(end)), faces: edge.faces };
        let (faces, edges) = (self.faces.iter().map(face).collect(), self.edges.iter().map(edge).collect());
        Self { vertices: place(&self.vertices), faces, edges }
    }

    /// A point is inside when it is behind every face.
    pub fn contains(&self, point: Vec3) -> bool {
        self.faces.iter().all(|face| face.height(point) <= 0.0)
    }

    /// Where a segment passes through the surface, in order along it: its meetings with the faces'
    /// planes that lie within both the segment and the face.
    pub fn segment_hits(&self, [from, to]: [Vec3; 2]) -> Vec<Vec3> {
        let mut hits: Vec<Vec3> = self.faces.iter().filter_map(|face| face.hit([from, to])).collect();
        hits.sort_by(|p, q| p.distance_squared(from).total_cmp(&q.distance_squared(from)));
        hits.dedup_by(|p, q| p.distance(*q) <= FLATNESS);
        hits
    }

    /// The segments in which a flat surface cuts this solid's faces.
    pub fn surface_cuts<'a>(&'a self, surface: &'a Face) -> impl Iterator<Item = [Vec3; 2]> + 'a {
        self.faces.iter().filter_map(|face| face.cut(surface))
    }
}
