//! Each search in lanes against the exact scalar test of every triangle, or of every pair.

use super::mesh_pair::{MeshPair, Visit};
use super::sweep::passage::{Facing, facing, passage};
use super::triangle::{self, line_hit};
use super::{Aabb, Pose, Quat, SKIN, Solid, Vec3};
use crate::testing::*;
use fastrand::Rng;
use std::collections::BTreeSet;

const GRAZE: f64 = SKIN / 2.0;

/// Slabs of up to 80 m, beams, pipes and hulls. Their faces are often flush, or about a skin from it.
fn random_pair(random: &mut Rng) -> [Solid; 2] {
    let mut one = || {
        let shape = match random.u8(..5) {
            0 => block([-40.0 * random.f64(), -0.1, -0.2], [40.0 * random.f64(), 30.0 * random.f64(), 0.2]),
            1 => solid(&[i_beam()]),
            2 => solid(&[pipe(0.2, [-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]), pipe(0.1, [0.0, 0.0, -0.2], [0.0, 0.0, 0.2])]),
            3 => block([0.0, -0.1, 0.0], [0.4, 0.1, 0.2]).divided(0.2),
            _ => random_hull(random),
        };
        let nudge = vector(random) * [0.0, SKIN, 2.0 * SKIN, 0.1][random.usize(..4)];
        let by = (vector(random) * 2.0).round() * 0.1 + nudge;
        let turns =
            [Quat::IDENTITY, Quat::from_rotation_z(90f64.to_radians()), Quat::from_rotation_y(1e-5), turn(random)];
        shape.placed(&Pose::from_parts(by, turns[random.usize(..4)]))
    };
    let pair = [one(), one()];
    let far = Pose::from_parts(vector(random) * 1e6, turn(random));
    if random.bool() { pair } else { pair.map(|solid| solid.placed(&far)) }
}

fn random_direction(random: &mut Rng) -> Vec3 {
    let axis = Vec3::AXES[random.usize(..3)] * if random.bool() { 1.0 } else { -1.0 };
    (axis + vector(random) * [0.0, 1e-5, 5.0][random.usize(..3)]).normalize()
}

fn every_pair(pair: &MeshPair, is_wanted: impl Fn(&Visit) -> bool) -> BTreeSet<[usize; 2]> {
    let all = (0..pair.a.indices.len()).flat_map(|i| (0..pair.b.indices.len()).map(move |j| [i, j]));
    all.filter(|&[i, j]| is_wanted(&Visit { a: &pair.triangle_a(i), b: &pair.b.triangle(j), indices: [i, j] }))
        .collect()
}

fn gap(visit: &Visit) -> f64 {
    let [on_a, on_b] = triangle::closest_points(visit.a, visit.b);
    on_a.distance(on_b)
}

#[test]
fn no_sieve_holds_back_a_pair_that_the_exact_test_wants() {
    let mut random = Rng::with_seed(1);
    let mut counts = [0; 4];
    for _ in 0..fuzz_rounds(150) {
        let [a, b] = random_pair(&mut random);
        let pair = MeshPair::new(&a, &b);
        let direction = random_direction(&mut random);
        let limit = random.f64();
        let mut found: [BTreeSet<[usize; 2]>; 4] = Default::default();
        pair.any_meeting(|_, indices| !found[0].insert(indices));
        pair.any_passing(direction, GRAZE, 1e-7, |visit| !found[1].insert(visit.indices));
        pair.leaving_along(direction, GRAZE, limit, |visit| (found[2].insert(visit.indices), limit).1);
        pair.along(direction, 0.0, limit, |visit| (found[3].insert(visit.indices), limit).1);

        let passes = |visit: &Visit| passage(visit.a, visit.b, direction, GRAZE);
        let is_ahead = |visit: &Visit| passes(visit).is_some_and(|pass| pass.leave > 0.0 && pass.enter <= limit);
        let wanted = [
            every_pair(&pair, |visit| triangle::meeting(visit.a, visit.b).is_some() && gap(visit) <= SKIN),
            every_pair(&pair, |visit| passes(visit).is_some() && gap(visit) <= 1e-7),
            every_pair(&pair, |visit| is_ahead(visit) && facing(visit.a, visit.b, direction) == Facing::Leaving),
            every_pair(&pair, is_ahead),
        ];
        for sieve in 0..4 {
            assert!(wanted[sieve].is_subset(&found[sieve]), "sieve {sieve} along {direction}");
            counts[sieve] += wanted[sieve].len();
        }
    }
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}

#[test]
fn the_closest_pair_is_the_closest_of_all() {
    let mut random = Rng::with_seed(2);
    for _ in 0..fuzz_rounds(40) {
        let [a, b] = random_pair(&mut random);
        let a = a.moved(vector(&mut random) * 3.0);
        let pair = MeshPair::new(&a, &b);
        let [on_a, on_b] = pair.closest_points(f64::MAX, 0.0).unwrap();
        assert!(every_pair(&pair, |visit| gap(visit) < on_a.distance(on_b) - 1e-7).is_empty());
    }
}

#[test]
fn points_rays_and_boxes_find_what_every_triangle_gives() {
    let mut random = Rng::with_seed(3);
    let mut hits = 0;
    for _ in 0..fuzz_rounds(400) {
        let [solid, _] = random_pair(&mut random);
        let mesh = solid.shape.mesh();
        let triangles = || (0..mesh.indices.len()).map(|index| mesh.triangle(index));
        let near = mesh.triangle(random.usize(..mesh.indices.len()));
        let point = near[0].lerp(near[1], random.f64()) + vector(&mut random) * [1e-6, 0.1, 100.0][random.usize(..3)];

        let least =
            triangles().map(|own| triangle::closest_point(&own, point).distance(point)).fold(f64::MAX, f64::min);
        assert_near(mesh.closest_point(point).distance(point), least, 1e-12);

        let direction = if random.bool() { random_direction(&mut random) } else { (near[2] - point).normalize() };
        let from = -random.f64();
        let all = triangles().filter_map(|own| line_hit(&own, point, direction)).filter(|&t| t >= from);
        let first = all.reduce(f64::min);
        assert_near(mesh.cast(point, direction, [from, f64::MAX]).unwrap_or(-1.0), first.unwrap_or(-1.0), 1e-9);
        hits += usize::from(first.is_some());

        let bounds = Aabb::around(point, vector(&mut random).abs());
        let listed = mesh.triangles_near(&bounds);
        assert!(
            triangles().enumerate().all(|(index, own)| !Aabb::of(own).overlaps(&bounds) || listed.contains(&index))
        );
    }
    assert!(hits > 100);
}
