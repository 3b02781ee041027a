//! Lower bounds on the depth of two meshes.
//!
//! A point `a` deep in one solid and `b` deep in the other proves a depth of at least `a + b`: the
//! two balls about it keep overlapping under any shorter move. Probes look for such points, starting
//! where the surfaces meet. Each shell is tested on its own, since a face buried in a neighbouring
//! shell would otherwise make a deep point look shallow.

use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::triangle::Meeting;
use crate::geometry::{Mat3, Mesh, Obb, SKIN, Shell, Vec3};

/// Faces this nearly opposed are flush, with no material between them to probe.
const FLUSH: f64 = 0.02;
/// A probe that leaves by a face this opposed to the one it entered has crossed a wall.
const OPPOSED: f64 = -0.9;
/// The middle of a wall is half its thickness deep. This leaves room for facets.
const MIDDLE_OF_WALL: f64 = 0.35;
/// How many of the best probes are walked to the middle of the shared material.
const CENTRED: usize = 3;
/// Depths that differ by less than this differ by rounding.
const SAME_DEPTH: f64 = 1e-9;
/// How many meetings are probed to measure an overlap.
const SAMPLES: usize = 24;

/// One shell of one mesh, queried in B's frame.
#[derive(Clone, Copy)]
struct Side<'a> {
    mesh: &'a Mesh,
    shell: &'a Shell,
    frame: &'a Obb,
}

impl<'a> Side<'a> {
    fn both(pair: &'a MeshPair, [of_a, of_b]: [&'a Shell; 2]) -> [Self; 2] {
        const OWN_FRAME: &Obb = &Obb { center: Vec3::ZERO, axes: Mat3::IDENTITY, half: Vec3::ZERO };
        [Self { mesh: pair.a, shell: of_a, frame: &pair.a_frame }, Self { mesh: pair.b, shell: of_b, frame: OWN_FRAME }]
    }

    fn exit(&self, from: Vec3, direction: Vec3, limit: f64) -> Option<(f64, Vec3)> {
        let from = self.frame.local_point(from);
        let direction = self.frame.local_direction(direction);
        self.mesh.exit(self.shell, from, direction, limit).map(|(length, normal)| (length, self.frame.axes * normal))
    }

    /// The nearest point of the surface, unless one is nearer than `least`.
    fn closest(&self, point: Vec3, least: f64) -> Option<Vec3> {
        let local = self.frame.local_point(point);
        let found = self.mesh.closest_on_shell(self.shell, local, least);
        (found.distance_squared(local) >= least * least).then(|| self.frame.world_point(found))
    }

    fn contains(&self, point: Vec3) -> bool {
        self.mesh.shell_contains(self.shell, self.frame.local_point(point))
    }

    fn is_sheet(&self) -> bool {
        !self.shell.closed && self.mesh.inner_point(self.shell).is_none()
    }
}

/// A point that lies in both solids.
#[derive(Clone, Copy)]
struct Witness<'a> {
    point: Vec3,
    depths: [f64; 2],
    /// The nearest point on either surface.
    wall: Vec3,
    sides: [Side<'a>; 2],
}

impl<'a> Witness<'a> {
    /// The witness at `point`, if it is inside both shells, proves more than `least`, and is `radius` deep in each.
    fn at(point: Vec3, sides: [Side<'a>; 2], least: f64, radius: f64) -> Option<Self> {
        // B has the fewer triangles.
        let on_b = sides[1].closest(point, radius)?;
        let nearest = [sides[0].closest(point, radius)?, on_b];
        let depths = [nearest[0].distance(point), nearest[1].distance(point)];
        let inside = |k: usize| depths[k] < 1e-9 || sides[k].contains(point);
        let wall = nearest[usize::from(depths[1] < depths[0])];
        (depths[0] + depths[1] > least && inside(0) && inside(1)).then_some(Self { point, depths, wall, sides })
    }

    fn reach(&self) -> f64 {
        self.depths[0] + self.depths[1]
    }

    fn radius(&self) -> f64 {
        self.depths[0].min(self.depths[1])
    }

    /// Steps away from the nearest wall toward the middle of the chord across the shared material.
    fn step_inward(&self) -> Option<Self> {
        let away = (self.point - self.wall).try_normalize()?;
        let step = (chord(self.sides, self.point, away)?.0 - self.radius()) / 2.0;
        let mut tries = [1.0, 0.4, 0.1].into_iter().filter(|share| step * share > self.radius() * 0.005 + 1e-7);
        let radius = (self.radius() - SAME_DEPTH).max(0.0);
        tries.find_map(|share| Self::at(self.point + away * step * share, self.sides, 0.0, radius))
    }

    fn walk_inward(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), Self::step_inward).take(8)
    }
}

/// How far a ray stays in both shells, and the shell and normal by which it leaves.
fn chord(sides: [Side; 2], from: Vec3, direction: Vec3) -> Option<(f64, usize, Vec3)> {
    let first = sides[0].exit(from, direction, f64::MAX).map(|(length, normal)| (length, 0, normal));
    let limit = first.map_or(f64::MAX, |exit| exit.0);
    if limit <= SKIN {
        return first;
    }
    sides[1].exit(from, direction, limit).map(|(length, normal)| (length, 1, normal)).or(first)
}

/// What the probes found.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Evidence {
    /// The greatest `a + b` seen.
    pub reach: f64,
    /// That point was in two closed shells, so the bound is certain.
    pub proven: bool,
    /// One solid crosses a wall of the other, or is buried in it.
    pub passes_through: bool,
}

struct Prober<'a> {
    pair: &'a MeshPair<'a>,
    evidence: Evidence,
    witnesses: Vec<Witness<'a>>,
    /// Where two sheets cross. They have no inside for a witness to be in.
    crossing: Option<Vec3>,
    /// When the thickest place is sought, points that are not this deep in both solids are passed over.
    least_radius: f64,
}

impl<'a> Prober<'a> {
    fn new(pair: &'a MeshPair<'a>) -> Self {
        Self { pair, evidence: Evidence::default(), witnesses: Vec::new(), crossing: None, least_radius: 0.0 }
    }

    fn sides(&self, a: &'a Shell, b: &'a Shell) -> [Side<'a>; 2] {
        Side::both(self.pair, [a, b])
    }

    fn sides_of(&self, [i, j]: [usize; 2]) -> [Side<'a>; 2] {
        self.sides(self.pair.a.shell_of(i), self.pair.b.shell_of(j))
    }

    fn record(&mut self, witness: Witness<'a>) {
        if witness.reach() > self.evidence.reach {
            self.evidence.reach = witness.reach();
            self.evidence.proven = witness.sides.iter().all(|side| side.shell.closed);
        }
        self.witnesses.push(witness);
    }

    fn try_point(&mut self, point: Vec3, sides: [Side<'a>; 2], least: f64) -> bool {
        Witness::at(point, sides, least.max(SKIN), self.least_radius).map(|witness| self.record(witness)).is_some()
    }

    /// Casts from the meeting into both solids, and tests the middle of the chord. Points that
    /// cannot prove more than `least` are passed over.
    fn probe(&mut self, meeting: &Meeting, indices: [usize; 2], least: f64) {
        let sides = self.sides_of(indices);
        let (inward, opening) = (-meeting.normals[0] - meeting.normals[1]).normalize_and_length();
        let from = meeting.middle();
        if opening > FLUSH
            && let Some((length, side, normal)) = chord(sides, from, inward)
            && length > SKIN.max(2.0 * self.least_radius)
        {
            let through = normal.dot(meeting.normals[side]) < OPPOSED && !self.evidence.passes_through;
            let found = self.try_point(from + inward * length / 2.0, sides, if through { 0.0 } else { least });
            // A sliver along a wall's rim also runs from face to face, but nowhere near the wall's middle.
            let wall = length * inward.dot(normal);
            let in_middle = self.witnesses.last().is_some_and(|witness| witness.depths[side] > MIDDLE_OF_WALL * wall);
            self.evidence.passes_through |= through && found && in_middle;
        }
        if sides.iter().any(|side| !side.shell.closed) {
            self.probe_surfaces(meeting, indices, least);
            if meeting.crosses && sides.iter().all(Side::is_sheet) {
                (self.crossing, self.evidence.passes_through) = (Some(from), true);
            }
        }
    }

    /// Follows each triangle from the meeting toward its corner deepest in the other solid.
    fn probe_surfaces(&mut self, meeting: &Meeting, indices: [usize; 2], least: f64) {
        let sides = self.sides_of(indices);
        let from = meeting.middle();
        for (own, triangle) in [self.pair.triangle_a(indices[0]), self.pair.b.triangle(indices[1])].iter().enumerate() {
            let height = |corner: &Vec3| meeting.normals[1 - own].dot(*corner - from);
            let deepest = triangle.iter().min_by(|p, q| height(p).total_cmp(&height(q))).expect("three corners");
            if -height(deepest) > least.max(SKIN) {
                let (direction, length) = (*deepest - from).normalize_and_length();
                let exit = sides[1 - own].exit(from, direction, length);
                self.try_point(from + direction * exit.map_or(length, |exit| exit.0 / 2.0), sides, least);
            }
        }
    }

    /// Tries one inner point of each shell in the other mesh, which finds buried shells.
    fn probe_shells(&mut self, enough: f64) {
        let a = self.pair.a;
        let b = self.pair.b;
        let frame = &self.pair.a_frame;
        let a_in_b = frame.aabb();
        let b_in_a =
            Obb { center: frame.local_point(Vec3::ZERO), axes: frame.axes.transpose(), half: self.pair.world.half }
                .aabb();
        let inner = |mesh: &Mesh, shell: &Shell| mesh.inner_point(shell).unwrap_or_else(|| mesh.surface_point(shell));
        let near_a = a.shells.iter().filter(|shell| b_in_a.contains(a.shell_bounds(shell).center()));
        let near_b = b.shells.iter().filter(|shell| a_in_b.contains(b.shell_bounds(shell).center()));
        let from_a = near_a.flat_map(|shell| {
            let point = frame.world_point(inner(a, shell));
            b.shells.iter().filter(move |host| b.shell_contains(host, point)).map(move |host| (point, shell, host))
        });
        let from_b = near_b.flat_map(|shell| {
            let point = inner(b, shell);
            let local = frame.local_point(point);
            a.shells.iter().filter(move |host| a.shell_contains(host, local)).map(move |host| (point, host, shell))
        });
        for (point, in_a, in_b) in from_a.chain(from_b) {
            let untouched = self.witnesses.is_empty();
            let found = self.try_point(point, self.sides(in_a, in_b), 0.0);
            self.evidence.passes_through |= found && untouched;
            if self.evidence.reach > enough {
                return;
            }
        }
    }

    /// Drops the witnesses that will not be centred, and asks more than theirs of any new one.
    fn keep_thickest(&mut self) {
        self.witnesses.sort_by(|p, q| q.radius().total_cmp(&p.radius()));
        self.witnesses.truncate(CENTRED);
        self.least_radius = self.witnesses.get(CENTRED - 1).map_or(0.0, |last| last.radius() + SAME_DEPTH);
    }

    fn centre_best(&mut self, score: fn(&Witness) -> f64) {
        self.witnesses.sort_by(|p, q| score(q).total_cmp(&score(p)));
        self.witnesses.truncate(CENTRED);
        for witness in self.witnesses.clone() {
            witness.walk_inward().skip(1).for_each(|step| self.record(step));
        }
    }
}

/// Probes until a depth above `tolerance` is shown, or there is nothing left to try.
pub(super) fn gather(pair: &MeshPair, tolerance: f64) -> Evidence {
    let mut prober = Prober::new(pair);
    let mut meetings = Vec::new();
    let settled = pair.any_meeting(|meeting, indices| {
        prober.probe(meeting, indices, prober.evidence.reach);
        meetings.push((*meeting, indices));
        prober.evidence.reach > tolerance
    });
    if !settled {
        prober.probe_shells(tolerance);
    }
    if prober.evidence.reach > 0.0 && prober.evidence.reach <= tolerance {
        prober.centre_best(|witness| witness.reach());
        for (meeting, indices) in &meetings {
            if prober.evidence.reach > tolerance {
                break;
            }
            prober.probe_surfaces(meeting, *indices, tolerance);
        }
    }
    prober.evidence
}

pub(super) fn penetrates(pair: &MeshPair) -> bool {
    let evidence = gather(pair, SKIN);
    evidence.reach > SKIN || evidence.passes_through
}

/// The thickest place found in the shared material.
pub(super) struct Core<'a> {
    pub point: Vec3,
    /// The diameter of the ball about `point` that lies in both solids.
    pub thickness: f64,
    /// A depth that is certain.
    pub proven: f64,
    /// The shells that `point` is in, if they are closed.
    sides: Option<[Side<'a>; 2]>,
}

impl Core<'_> {
    /// How far A can go along the unit `direction`, up to about `limit`, and still share a piece of the line through
    /// the point with B. That is A's material behind the point and B's ahead of it.
    pub fn held_for(&self, direction: Vec3, limit: f64) -> f64 {
        let Some([a, b]) = self.sides else { return 0.0 };
        let chord = |side: Side, way: Vec3| side.exit(self.point, way, limit).map_or(limit, |(length, _)| length);
        let ahead = chord(b, direction);
        if ahead >= limit {
            return ahead;
        }
        ahead + chord(a, -direction)
    }
}

pub(super) fn core<'a>(pair: &'a MeshPair, meetings: &[(Meeting, [usize; 2])]) -> Option<Core<'a>> {
    let mut prober = Prober::new(pair);
    let stride = meetings.len() / SAMPLES + 1;
    for offset in 0..stride {
        for (meeting, indices) in meetings.iter().skip(offset).step_by(stride) {
            prober.probe(meeting, *indices, 0.0);
            prober.keep_thickest();
        }
        if !prober.witnesses.is_empty() {
            break;
        }
    }
    prober.probe_shells(f64::INFINITY);
    prober.centre_best(|witness| witness.radius());
    let proven = if prober.evidence.proven { prober.evidence.reach } else { 0.0 };
    let best = prober.witnesses.iter().max_by(|p, q| p.radius().total_cmp(&q.radius()));
    let Some(best) = best else {
        return prober.crossing.map(|point| Core { point, thickness: 0.0, proven, sides: None });
    };
    let is_inside = best.radius() > SKIN && best.sides.iter().all(|side| side.shell.closed);
    Some(Core { point: best.point, thickness: 2.0 * best.radius(), proven, sides: is_inside.then_some(best.sides) })
}
