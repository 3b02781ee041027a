//! Splitting triangles into shells that face outward.
//!
//! Real exports have elements of many overlapping shells, and shells that are open, inside out,
//! mixed in winding or drawn twice. An element is the union of its shells.

use super::triangle::{Triangle, area_vector, centroid, gather, solid_angle};
use super::{Aabb, Mat3, SKIN, Vec3};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// The area vectors of a closed surface sum to zero. This share of the area is left for `f32` rounding.
const LEAK: f64 = 1e-5;
/// A closed surface gives one volume along every axis, to within this share.
const VOLUME_SLACK: f64 = 1e-3;
/// A sample is drawn this share of the way in, off a face that it may have in common with the host.
const INWARD: f64 = 1e-3;

pub(super) const NO_NEIGHBOUR: u32 = u32::MAX;

pub(super) struct RawShell {
    pub triangles: Vec<[u32; 3]>,
    /// It has a proper inside.
    pub closed: bool,
    /// Its patches meet at edges that are not shared by exactly two triangles.
    pub is_pieced: bool,
}

/// One side of one triangle.
#[derive(Clone, Copy, Default)]
pub(super) struct EdgeUse {
    low: u32,
    high: u32,
    /// `3 * triangle + side`.
    pub slot: u32,
}

/// Calls `visit` with the uses of each edge.
pub(super) fn for_each_edge(vertex_count: usize, triangles: &[[u32; 3]], visit: impl FnMut(&[EdgeUse])) {
    let mut uses = Vec::with_capacity(triangles.len() * 3);
    for &[a, b, c] in triangles {
        for [from, to] in [[a, b], [b, c], [c, a]] {
            uses.push(EdgeUse { low: from.min(to), high: from.max(to), slot: uses.len() as u32 });
        }
    }
    let uses = counting_sort(&counting_sort(&uses, vertex_count, |edge| edge.high), vertex_count, |edge| edge.low);
    uses.chunk_by(|a, b| (a.low == b.low) & (a.high == b.high)).for_each(visit);
}

/// It keeps the order of equals. Two passes cost less than sorting each vertex's handful, which is all wrong guesses.
fn counting_sort(uses: &[EdgeUse], vertex_count: usize, vertex: impl Fn(&EdgeUse) -> u32) -> Vec<EdgeUse> {
    let mut starts = vec![0u32; vertex_count + 1];
    for edge in uses {
        starts[vertex(edge) as usize + 1] += 1;
    }
    for index in 1..starts.len() {
        starts[index] += starts[index - 1];
    }
    let mut sorted = vec![EdgeUse::default(); uses.len()];
    for edge in uses {
        let start = &mut starts[vertex(edge) as usize];
        sorted[*start as usize] = *edge;
        *start += 1;
    }
    sorted
}

/// For each side of each triangle, the side that it meets, where exactly two share the edge.
pub(super) fn neighbours(vertex_count: usize, triangles: &[[u32; 3]]) -> Vec<u32> {
    let mut across = vec![NO_NEIGHBOUR; triangles.len() * 3];
    for_each_edge(vertex_count, triangles, |uses| {
        if let [EdgeUse { slot: p, .. }, EdgeUse { slot: q, .. }] = *uses {
            across[p as usize] = q;
            across[q as usize] = p;
        }
    });
    across
}

pub(super) fn split(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Vec<RawShell> {
    let (mut shells, loose): (Vec<_>, Vec<_>) =
        patches(vertices.len(), triangles).into_iter().partition(|patch| patch.closed);
    if !loose.is_empty() {
        shells.extend(gather_loose(vertices, loose));
    }
    orient(vertices, shells)
}

/// Groups triangles across edges that exactly two share, and gives each group the winding that
/// most of it has.
fn patches(vertex_count: usize, triangles: &[[u32; 3]]) -> Vec<RawShell> {
    let across = neighbours(vertex_count, triangles);
    let mut flipped: Vec<Option<bool>> = vec![None; triangles.len()];
    let mut found = Vec::new();
    let mut members = Vec::new();
    for seed in 0..triangles.len() {
        if flipped[seed].is_some() {
            continue;
        }
        flipped[seed] = Some(false);
        members.clear();
        members.push(seed);
        let mut next = 0;
        let mut closed = true;
        while let Some(&here) = members.get(next) {
            next += 1;
            for side in 0..3 {
                let slot = across[here * 3 + side];
                if slot == NO_NEIGHBOUR {
                    closed = false;
                    continue;
                }
                let other = slot as usize / 3;
                if flipped[other].is_none() {
                    let runs_same_way = triangles[here][side] == triangles[other][slot as usize % 3];
                    flipped[other] = flipped[here].map(|flip| flip != runs_same_way);
                    members.push(other);
                }
            }
        }
        let most = members.iter().filter(|&&i| flipped[i] == Some(true)).count() * 2 > members.len();
        let wound = |&i: &usize| if flipped[i] == Some(most) { triangles[i] } else { reversed(triangles[i]) };
        found.push(RawShell {
            triangles: members.iter().map(wound).collect(),
            closed: closed && members.len() > 2,
            is_pieced: false,
        });
    }
    found
}

/// Makes shells of the patches that are not closed by their own edges.
fn gather_loose(vertices: &[Vec3], loose: Vec<RawShell>) -> Vec<RawShell> {
    let all: Vec<[u32; 3]> = loose.iter().flat_map(|patch| patch.triangles.iter().copied()).collect();
    let mut seen = FxHashSet::default();
    let sorted = |mut triangle: [u32; 3]| {
        triangle.sort_unstable();
        triangle
    };
    let once: Vec<[u32; 3]> = all.iter().copied().filter(|&triangle| seen.insert(sorted(triangle))).collect();
    if once.len() * 2 <= all.len() {
        // Drawn twice, often once for each side.
        return split(vertices, &once);
    }
    let mut sealed = Vec::new();
    let mut open = Vec::new();
    for group in touching_groups(vertices.len(), loose) {
        if is_sealed(vertices, &group) {
            sealed.push(RawShell { triangles: group, closed: true, is_pieced: true });
        } else {
            open.extend(group);
        }
    }
    if !open.is_empty() {
        sealed.push(RawShell { closed: is_sealed(vertices, &open), triangles: open, is_pieced: true });
    }
    sealed
}

/// Merges patches that share a vertex.
fn touching_groups(vertex_count: usize, patches: Vec<RawShell>) -> Vec<Vec<[u32; 3]>> {
    fn root(parents: &mut [u32], mut vertex: u32) -> usize {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex as usize
    }
    let mut parents: Vec<u32> = (0..vertex_count as u32).collect();
    for &[a, b, c] in patches.iter().flat_map(|patch| &patch.triangles) {
        for other in [b, c] {
            let (p, q) = (root(&mut parents, a), root(&mut parents, other));
            parents[p] = q as u32;
        }
    }
    let mut groups = BTreeMap::<usize, Vec<[u32; 3]>>::new();
    for patch in patches {
        groups.entry(root(&mut parents, patch.triangles[0][0])).or_default().extend(patch.triangles);
    }
    groups.into_values().collect()
}

/// Whether a surface has no real holes, even if its edges do not pair up, as at T-junctions.
///
/// By the divergence theorem a closed surface has ∮ n dA = 0 and ∮ p nᵀ dA = V·I. A hole breaks
/// the first, and two facing holes, as in an open duct, break the second.
fn is_sealed(vertices: &[Vec3], triangles: &[[u32; 3]]) -> bool {
    let origin = vertices[triangles[0][0] as usize];
    let mut flux = Vec3::ZERO;
    let mut moments = Mat3::ZERO;
    let mut area = 0.0;
    for triangle in triangles {
        let corners = gather(vertices, triangle);
        let (n, p) = (area_vector(&corners) / 2.0, centroid(&corners) - origin);
        flux += n;
        moments += Mat3::from_cols(p * n.x, p * n.y, p * n.z);
        area += n.length();
    }
    let volume = (moments.x_axis.x + moments.y_axis.y + moments.z_axis.z) / 3.0;
    volume.abs() > area * SKIN / 2.0
        && flux.length() < LEAK * area
        && moments.abs_diff_eq(Mat3::IDENTITY * volume, VOLUME_SLACK * volume.abs())
}

/// Turns shells outward. A shell wound against the one around it is a cavity, and joins that one.
fn orient(vertices: &[Vec3], shells: Vec<RawShell>) -> Vec<RawShell> {
    let corners = |triangle: &[u32; 3]| gather(vertices, triangle);
    let mut measured: Vec<(RawShell, Aabb, f64)> = (shells.into_iter())
        .map(|shell| {
            let bounds = Aabb::of(shell.triangles.as_flattened().iter().map(|&index| vertices[index as usize]));
            let cone = |triangle: Triangle| area_vector(&triangle).dot(triangle[0] - bounds.center());
            let volume = shell.triangles.iter().map(corners).map(cone).sum();
            (shell, bounds, volume)
        })
        .collect();
    measured.sort_by(|a, b| f64::total_cmp(&b.2.abs(), &a.2.abs()));
    let mixed = measured.iter().any(|shell| shell.2 < 0.0) && measured.iter().any(|shell| shell.2 > 0.0);
    let mut outer: Vec<(RawShell, Aabb, f64)> = Vec::new();
    for (shell, bounds, volume) in measured {
        let surrounds = |(host, around, host_volume): &&mut (RawShell, Aabb, f64)| {
            let inside = |point: Vec3| {
                let angle: f64 = host.triangles.iter().map(|triangle| solid_angle(&corners(triangle), point)).sum();
                angle.abs() > std::f64::consts::TAU
            };
            let mut samples = shell.triangles.iter().step_by(shell.triangles.len() / 8 + 1);
            host_volume * volume < 0.0
                && around.grown(SKIN).holds(&bounds)
                && samples.all(|triangle| inside(centroid(&corners(triangle)).lerp(bounds.center(), INWARD)))
        };
        match if mixed { outer.iter_mut().rev().find(surrounds) } else { None } {
            Some((host, ..)) => {
                host.closed &= shell.closed;
                host.is_pieced |= shell.is_pieced;
                host.triangles.extend(shell.triangles);
            }
            None => outer.push((shell, bounds, volume)),
        }
    }
    let outward = |(mut shell, _, volume): (RawShell, Aabb, f64)| {
        if volume < 0.0 {
            shell.triangles.iter_mut().for_each(|triangle| *triangle = reversed(*triangle));
        }
        shell
    };
    outer.into_iter().map(outward).collect()
}

fn reversed([a, b, c]: [u32; 3]) -> [u32; 3] {
    [a, c, b]
}
