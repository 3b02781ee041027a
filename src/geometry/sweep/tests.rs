use super::volume::SweptVolume;
use super::{edges, first_impact, meshes};
use crate::geometry::{Obb, Pose, SKIN, Solid, Vec3, turn_from_degrees};
use crate::testing::*;
use parry3d::query::{ShapeCastOptions, cast_shapes};
use parry3d::shape::ConvexPolyhedron;

#[test]
fn both_methods_agree_with_each_other_and_with_parry() {
    let (mut random, mut hits) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..400 {
        let start = vector(&mut random).normalize() * 3.6;
        let (mover, obstacle, by) =
            (random_hull(&mut random).moved(start), random_hull(&mut random), vector(&mut random) * 3.0 - start * 1.3);
        let [a, b] = [&mover, &obstacle].map(|solid| solid.convex().unwrap());
        let [p, q] = [&a, &b].map(|convex| ConvexPolyhedron::from_convex_hull(&convex.vertices).unwrap());
        let cast = cast_shapes(
            &Pose::IDENTITY,
            by,
            &p,
            &Pose::IDENTITY,
            Vec3::ZERO,
            &q,
            ShapeCastOptions::with_max_time_of_impact(1.0),
        )
        .unwrap();
        let (by_edges, by_mesh) = (
            edges::first_impact(&a, by, &b),
            meshes::first_impact(&mover, by.normalize(), by.length(), &obstacle, SKIN),
        );
        assert_eq!([SweptVolume::new(&a, by).meets(&b), by_edges.is_some(), by_mesh.is_some()], [cast.is_some(); 3]);
        for impact in by_edges.iter().chain(&by_mesh) {
            hits += 1;
            assert_near(impact.distance, cast.unwrap().time_of_impact * by.length(), 1e-4);
            assert!(obstacle.closest_surface_point(impact.point()).distance(impact.point()) < 1e-3);
        }
    }
    assert!((200..700).contains(&hits), "{hits}");
}

#[test]
fn a_fast_move_does_not_jump_a_thin_sheet() {
    let impact =
        first_impact(&block([0.0; 3], [0.1; 3]), Vec3::X * 500.0, &block([7.0, -1.0, -1.0], [7.002, 1.0, 1.0]), 0.001)
            .unwrap();
    assert_near(impact.distance, 6.9, 1e-9);
    assert_eq!((impact.region_name(), impact.region.len(), impact.normal), ("patch", 4, Vec3::NEG_X));
}

#[test]
fn a_bolt_swallowed_by_the_swept_volume_is_hit() {
    let (unit, bolt) = (block([0.0; 3], [1.0; 3]), solid(&[pipe(0.008, [3.0, 0.5, 0.45], [3.0, 0.5, 0.55])]));
    assert!(SweptVolume::new(&unit.convex().unwrap(), Vec3::X * 9.0).meets(&bolt.convex().unwrap()));
    let impact = first_impact(&unit, Vec3::X * 9.0, &bolt, 0.001).unwrap();
    assert_near(impact.distance, 1.992, 1e-6);
    assert_eq!(impact.region_name(), "line");
}

#[test]
fn crossing_edges_meet_in_a_point() {
    let lower = Solid::cuboid(Obb::new(Vec3::ZERO, Vec3::new(2.0, 0.1, 0.1), turn_from_degrees([45.0, 0.0, 0.0])));
    let upper = Solid::cuboid(Obb::new(Vec3::Z, Vec3::new(0.1, 2.0, 0.1), turn_from_degrees([0.0, 45.0, 0.0])));
    let impact = first_impact(&upper, Vec3::NEG_Z * 3.0, &lower, 0.001).unwrap();
    assert_near(impact.distance, 1.0 - 0.2 * 2f64.sqrt(), 1e-9);
    assert_eq!(impact.region_name(), "point");
}

#[test]
fn sliding_and_passing_between_flanges_are_no_hits() {
    let (beam, resting) = (solid(&[i_beam()]), block([0.0, -0.05, 0.2], [0.2, 0.05, 0.3]));
    assert!(first_impact(&resting, Vec3::X * 9.0, &beam, 0.001).is_none());
    assert_near(first_impact(&resting, Vec3::NEG_Z, &beam, 0.001).unwrap().distance, 0.0, 1e-9);
    let between = block([-1.0, 0.02, -0.1], [-0.5, 0.09, 0.1]);
    assert!(first_impact(&between, Vec3::X * 9.0, &beam, 0.001).is_none());
    assert_near(first_impact(&between.moved(Vec3::X * 2.0), Vec3::Z, &beam, 0.001).unwrap().distance, 0.08, 1e-9);
    assert_near(
        meshes::first_approach(&resting.moved(Vec3::Z), Vec3::NEG_Z * 5.0, &beam, 0.05).unwrap().distance,
        0.95,
        1e-6,
    );
}
