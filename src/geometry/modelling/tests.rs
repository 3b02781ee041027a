use super::boolean::{Operator, combine};
use super::curve::Curve;
use super::fill::add_face;
use super::section::{Region, Section};
use super::{CHORD, solids};
use crate::geometry::sharp_edges;
use crate::geometry::{Aabb, Affine, Obb, Solid, Soup, Vec3, primitives};
use crate::testing::*;
use fastrand::Rng;

fn rod(radius: f64, length: f64) -> Soup {
    let section = Section::new(&Region::new(Curve::ellipse(radius, radius).unwrap(), []), CHORD).unwrap();
    solids::extrude(&section, Vec3::Z * length, CHORD).unwrap()
}

/// Half of them have round figures, so that faces and edges often coincide.
fn random_solid(random: &mut Rng, is_on_grid: bool) -> Soup {
    if is_on_grid {
        let [center, half] = [vector(random), vector(random).abs() + 0.3].map(|part| (part * 4.0).round() / 4.0);
        return primitives::cuboid(&Obb::aligned(Aabb::around(center, half)));
    }
    let pose = Affine::from_rotation_translation(turn(random), vector(random) * 0.5);
    if random.bool() {
        rod(0.1 + random.f64() * 0.3, 1.5).mapped(&pose)
    } else {
        primitives::cuboid(&random_box(random))
    }
}

#[test]
fn a_boolean_is_closed_and_holds_the_points_that_its_operands_say() {
    let mut random = Rng::with_seed(16);
    for round in 0..fuzz_rounds(300) {
        let operands: Vec<Soup> = (0..4).map(|_| random_solid(&mut random, round % 2 == 0)).collect();
        let choices = [Operator::Union, Operator::Difference, Operator::Difference, Operator::Intersection];
        let steps: Vec<_> = operands[1..].iter().map(|soup| (choices[random.usize(..4)], soup)).collect();
        let result = Solid::from_soup(&combine(&operands[0], &steps).unwrap());
        assert!(result.as_ref().is_none_or(|solid| solid.shape.mesh().is_closed()), "round {round}");
        let solids: Vec<Solid> = operands.iter().map(|soup| Solid::from_soup(soup).unwrap()).collect();
        for point in (0..200).map(|_| vector(&mut random) * 1.5) {
            let apply = |inside: bool, ((operator, _), solid): (&(Operator, _), &Solid)| match operator {
                Operator::Union => inside || solid.contains(point),
                Operator::Difference => inside && !solid.contains(point),
                Operator::Intersection => inside && solid.contains(point),
            };
            let wanted = steps.iter().zip(&solids[1..]).fold(solids[0].contains(point), apply);
            assert_eq!(result.as_ref().is_some_and(|solid| solid.contains(point)), wanted, "round {round}");
        }
    }
}

#[test]
fn what_a_cut_leaves_and_what_it_takes_make_the_whole() {
    let mut random = Rng::with_seed(17);
    for round in 0..fuzz_rounds(200) {
        let [a, b] = [(); 2].map(|()| random_solid(&mut random, round % 2 == 0));
        let volume = |operator| combine(&a, &[(operator, &b)]).unwrap().volume();
        assert_near(volume(Operator::Difference) + volume(Operator::Intersection), a.volume(), 1e-5);
        assert_near(volume(Operator::Union) + volume(Operator::Intersection), a.volume() + b.volume(), 1e-5);
    }
}

#[test]
fn an_opening_leaves_no_skin_and_no_stray_edge_however_near_to_flush_it_is() {
    let far =
        Affine::from_rotation_translation(crate::geometry::Quat::from_rotation_z(0.7), Vec3::new(5e5, 54e5, 90.0));
    for short in [0.0, 1e-9, -1e-6, 3e-6, 2e-5, -0.1] {
        for place in [Affine::IDENTITY, far] {
            let wall = block_soup([0.0; 3], [6.0, 0.2, 3.0]).mapped(&place);
            let window = block_soup([1.0, short, 1.0], [2.0, 0.2 - short, 2.0]).mapped(&place);
            let door = block_soup([3.0, short, short], [4.0, 0.2 - short, 2.0]).mapped(&place);
            let cut = combine(&wall, &[(Operator::Difference, &window), (Operator::Difference, &door)]).unwrap();
            assert_near(cut.area(), 2.0 * 15.0 + 0.2 * (18.0 + 4.0 + 4.0), 0.002);
            if short <= 0.0 {
                let shape = Solid::from_soup(&cut).unwrap().shape;
                assert_eq!((shape.triangles.len(), sharp_edges(&shape).len()), (48, 36), "{short}");
            }
        }
    }
}

#[test]
fn a_cutter_that_is_not_closed_is_refused() {
    let mut open = block_soup([0.2; 3], [2.0; 3]);
    open.triangles.truncate(8);
    assert!(combine(&block_soup([0.0; 3], [1.0; 3]), &[(Operator::Difference, &open)]).is_err());
}

#[test]
fn faces_are_filled_whatever_their_holes_do() {
    let square = |[x, y]: [f64; 2], side: f64| [[x, y], [x + side, y], [x + side, y + side], [x, y + side]];
    let outline = square([0.0, 0.0], 10.0);
    for (holes, area) in [
        (vec![square([1.0, 1.0], 2.0)], 96.0),
        (vec![square([1.0, 1.0], 2.0), square([2.0, 2.0], 2.0)], 93.0),
        (vec![square([0.0, 4.0], 2.0), square([9.0, 9.0], 2.0), square([20.0, 0.0], 1.0)], 95.0),
    ] {
        let corners = std::iter::once(outline).chain(holes).flatten();
        let mut soup =
            Soup { vertices: corners.map(|[x, y]| Vec3::new(x, 0.6 * y, 0.8 * y)).collect(), triangles: vec![] };
        let rings: Vec<Vec<u32>> = (0..soup.vertices.len() as u32 / 4).map(|k| (4 * k..4 * k + 4).collect()).collect();
        add_face(&mut soup, &rings).unwrap();
        assert_near(soup.area(), area, 1e-9);
    }
}
