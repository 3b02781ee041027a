//! Filling flat outlines with triangles, by constrained Delaunay triangulation.

use super::{Flaw, TOO_MANY_TRIANGLES};
use crate::geometry::{Soup, Vec2, Vec3};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation, mitigate_underflow};

/// Looking for crossings costs the square of the number of edges.
const MOST_TO_UNCROSS: usize = 20_000;
const TANGLED: Flaw = "has an outline that is too tangled to fill";

/// The indices of two points. The material lies on its left.
pub type Edge = [u32; 2];

#[derive(Clone, Debug)]
pub struct Filled {
    /// Those that were given, and then any at which edges cross.
    pub points: Vec<Vec2>,
    /// Anticlockwise.
    pub triangles: Vec<[u32; 3]>,
}

pub fn ring_edges(ring: &[u32]) -> impl Iterator<Item = Edge> + '_ {
    (0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]])
}

/// Fills what the edges wind round anticlockwise. Points that no edge uses become corners inside it.
pub fn fill(points: Vec<Vec2>, edges: &[Edge]) -> Result<Filled, Flaw> {
    if let Some(triangles) = convex_strip(&points, edges).or_else(|| triangulate(&points, edges)) {
        return Ok(Filled { points, triangles });
    }
    if edges.len() > MOST_TO_UNCROSS {
        return Err(TANGLED);
    }
    let (points, edges) = uncrossed(points, edges)?;
    Ok(Filled { triangles: triangulate(&points, &edges).ok_or(TANGLED)?, points })
}

/// The usual case of one convex ring that takes the points in order.
fn convex_strip(points: &[Vec2], edges: &[Edge]) -> Option<Vec<[u32; 3]>> {
    let count = points.len();
    let is_one_ring = count >= 3
        && edges.len() == count
        && (0..count).all(|index| edges[index] == [index as u32, ((index + 1) % count) as u32]);
    let side = |index: usize| points[(index + 1) % count] - points[index % count];
    let turns =
        || (0..count).map(|index| side(index).perp_dot(side(index + 1)).atan2(side(index).dot(side(index + 1))));
    let is_convex = || turns().all(|turn| turn > 1e-6) && turns().sum::<f64>() < 1.5 * std::f64::consts::TAU;
    if !(is_one_ring && is_convex()) {
        return None;
    }
    let mut triangles = Vec::with_capacity(count - 2);
    let [mut low, mut high] = [0, count as u32 - 1];
    while high - low > 1 {
        if triangles.len() % 2 == 0 {
            triangles.push([low, low + 1, high]);
            low += 1;
        } else {
            triangles.push([low, high - 1, high]);
            high -= 1;
        }
    }
    Some(triangles)
}

/// `None` if edges cross.
fn triangulate(points: &[Vec2], edges: &[Edge]) -> Option<Vec<[u32; 3]>> {
    let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut handles = Vec::with_capacity(points.len());
    // By vertex, the first of the points that lie there.
    let mut indices = Vec::with_capacity(points.len());
    for (index, point) in (0..).zip(points) {
        let handle = mesh.insert(mitigate_underflow(Point2::new(point.x, point.y))).ok()?;
        indices.extend((handle.index() == indices.len()).then_some(index));
        handles.push(handle);
    }
    // By directed edge, how much the winding number rises from its right to its left.
    let mut rises = vec![0; mesh.num_directed_edges()];
    for [from, to] in edges.iter().map(|edge| edge.map(|end| handles[end as usize])).filter(|[from, to]| from != to) {
        for part in Some(mesh.try_add_constraint(from, to)).filter(|parts| !parts.is_empty())? {
            rises[part.index()] += 1;
            rises[part.rev().index()] -= 1;
        }
    }

    let mut triangles = Vec::new();
    let mut is_reached = vec![false; mesh.num_all_faces()];
    let mut open: Vec<_> = mesh.convex_hull().map(|edge| (edge.rev(), 0)).collect();
    while let Some((edge, winding_on_right)) = open.pop() {
        let Some(face) = edge.face().as_inner().filter(|face| !is_reached[face.index()]) else { continue };
        is_reached[face.index()] = true;
        let winding = winding_on_right + rises[edge.index()];
        if winding > 0 {
            triangles.push(face.vertices().map(|vertex| indices[vertex.index()]));
        }
        open.extend(face.adjacent_edges().map(|side| (side.rev(), winding)));
    }
    Some(triangles)
}

/// The same outline with a point wherever two edges cross.
fn uncrossed(mut points: Vec<Vec2>, edges: &[Edge]) -> Result<(Vec<Vec2>, Vec<Edge>), Flaw> {
    /// Crossings that are nearer than this to each other, or to a corner, are that one point.
    const SAME_POINT: f64 = 1e-9;
    let mut cuts: Vec<Vec<(f64, u32)>> = edges.iter().map(|&[from, to]| vec![(0.0, from), (1.0, to)]).collect();
    for (first, second) in (0..edges.len()).flat_map(|first| (0..first).map(move |second| (first, second))) {
        let [[p, p_end], [q, q_end]] = [first, second].map(|edge| edges[edge].map(|end| points[end as usize]));
        let across = (p_end - p).perp_dot(q_end - q);
        let shares = [(q - p).perp_dot(q_end - q) / across, (q - p).perp_dot(p_end - p) / across];
        if !shares.iter().all(|share| (-SAME_POINT..=1.0 + SAME_POINT).contains(share)) {
            continue;
        }
        let crossing = p.lerp(p_end, shares[0]);
        let known = cuts[first].iter().chain(&cuts[second]).map(|&(_, index)| index);
        let index = known.into_iter().find(|&index| points[index as usize].distance(crossing) < SAME_POINT);
        let index = index.unwrap_or_else(|| {
            points.push(crossing);
            points.len() as u32 - 1
        });
        cuts[first].push((shares[0], index));
        cuts[second].push((shares[1], index));
        if points.len() > MOST_TO_UNCROSS * 4 {
            return Err(TOO_MANY_TRIANGLES);
        }
    }
    let mut parts = Vec::new();
    for mut along in cuts {
        along.sort_by(|a, b| a.0.total_cmp(&b.0));
        parts.extend(along.windows(2).map(|ends| [ends[0].1, ends[1].1]));
    }
    Ok((points, parts))
}

/// Adds the flat face that `edges` bound, among the soup's vertices. They run anticlockwise about `normal`.
pub fn add_bounded(soup: &mut Soup, normal: Vec3, edges: &[Edge]) -> Result<(), Flaw> {
    let Some(&[first, _]) = edges.first() else { return Ok(()) };
    let origin = soup.vertices[first as usize];
    let (x, y) = normal.any_orthonormal_pair();
    let mut corners: Vec<u32> = edges.iter().map(|edge| edge[0]).collect();
    let places: rustc_hash::FxHashMap<u32, u32> = corners.iter().copied().zip(0..).collect();
    let local = edges.iter().map(|edge| Some([*places.get(&edge[0])?, *places.get(&edge[1])?]));
    let local: Vec<Edge> = local.collect::<Option<_>>().ok_or("has an outline that is not closed")?;
    let flat = |&corner: &u32| {
        let offset = soup.vertices[corner as usize] - origin;
        Vec2::new(offset.dot(x), offset.dot(y))
    };
    let filled = fill(corners.iter().map(flat).collect(), &local)?;
    for crossing in &filled.points[corners.len()..] {
        corners.push(soup.vertices.len() as u32);
        soup.vertices.push(origin + x * crossing.x + y * crossing.y);
    }
    soup.triangles.extend(filled.triangles.iter().map(|triangle| triangle.map(|index| corners[index as usize])));
    Ok(())
}

/// Adds a flat face. Its largest ring is the outline and says which way it faces, and the others are holes.
pub fn add_face(soup: &mut Soup, rings: &[Vec<u32>]) -> Result<(), Flaw> {
    if let [ring] = rings
        && let [a, b, c] = ring[..]
    {
        soup.triangles.push([a, b, c]);
        return Ok(());
    }
    let area = |ring: &Vec<u32>| -> Vec3 {
        let offset = |index: u32| soup.vertices[index as usize] - soup.vertices[ring[0] as usize];
        ring_edges(ring).map(|[from, to]| offset(from).cross(offset(to))).sum()
    };
    let areas: Vec<Vec3> = rings.iter().map(area).collect();
    let outline = (0..rings.len()).max_by(|&a, &b| areas[a].length_squared().total_cmp(&areas[b].length_squared()));
    let Some(normal) = outline.and_then(|outline| areas[outline].try_normalize()) else { return Ok(()) };
    let mut edges = Vec::new();
    for (index, ring) in rings.iter().enumerate() {
        let is_backward = Some(index) != outline && areas[index].dot(normal) > 0.0;
        edges.extend(ring_edges(ring).map(|[from, to]| if is_backward { [to, from] } else { [from, to] }));
    }
    add_bounded(soup, normal, &edges)
}
