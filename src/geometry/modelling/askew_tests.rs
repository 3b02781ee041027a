//! Cuts whose faces are meant to coincide with their wall's, and miss by microns.

use super::boolean::{Operator, combine};
use crate::geometry::{Aabb, Affine, Obb, Quat, Solid, Soup, Vec3, primitives};
use crate::testing::fuzz_rounds;
use fastrand::Rng;

/// By axis, where faces lie. The first and the last are beyond the wall, and those along Y part its layers.
const PLANES: [&[f64]; 3] = [
    &[-1.0, 0.0, 0.15, 1.2, 2.1, 6.0, 7.0],
    &[-0.5, 0.0, 0.02, 0.1, 0.3, 0.315, 0.8],
    &[-1.0, 0.0, 0.9, 2.1, 2.8, 4.0],
];
const MISSES: [f64; 8] = [1e-8, 3e-7, 1e-6, 3e-6, 5e-6, 1e-5, 2e-5, 4e-5];

fn block(bounds: Aabb) -> Soup {
    primitives::cuboid(&Obb::aligned(bounds))
}

fn layers(random: &mut Rng) -> Vec<Aabb> {
    let mut faces = vec![0.0];
    faces.extend([0.02, 0.1, 0.3].into_iter().filter(|_| random.bool()));
    faces.push(0.315);
    faces.windows(2).map(|y| Aabb { min: Vec3::new(0.0, y[0], 0.0), max: Vec3::new(6.0, y[1], 2.8) }).collect()
}

fn cutter(random: &mut Rng) -> Aabb {
    let ranges = PLANES.map(|planes| {
        let low = random.usize(..planes.len() - 1);
        [planes[low], planes[random.usize(low + 1..planes.len())]]
    });
    Aabb { min: ranges.map(|range| range[0]).into(), max: ranges.map(|range| range[1]).into() }
}

/// Each corner is off by itself, or the whole is sheared, or turned.
fn askew(mut soup: Soup, random: &mut Rng) -> Soup {
    let miss = random.choice(MISSES).unwrap();
    let bounds = soup.bounds();
    let manner = random.u8(..3);
    let [along, towards] = [random.usize(..3), random.usize(..3)];
    let mut off = || (Vec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0) * miss;
    let turn = Quat::from_scaled_axis(off() / bounds.size().length());
    for vertex in &mut soup.vertices {
        match manner {
            0 => *vertex += off(),
            1 => vertex[towards] += miss * (vertex[along] - bounds.min[along]) / bounds.size()[along],
            _ => *vertex = bounds.center() + turn * (*vertex - bounds.center()),
        }
    }
    soup
}

fn cells() -> Vec<Aabb> {
    let mut cells = Vec::new();
    for x in PLANES[0].windows(2) {
        for y in PLANES[1].windows(2) {
            for z in PLANES[2].windows(2) {
                cells.push(Aabb { min: Vec3::new(x[0], y[0], z[0]), max: Vec3::new(x[1], y[1], z[1]) });
            }
        }
    }
    cells
}

fn check_cut(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let layers = layers(&mut random);
    let cutters: Vec<Aabb> = (0..random.usize(1..4)).map(|_| cutter(&mut random)).collect();
    let place = match random.u8(..3) {
        0 => Affine::IDENTITY,
        1 => Affine::from_rotation_z(random.f64()),
        _ => Affine::from_rotation_translation(Quat::from_rotation_z(random.f64()), Vec3::new(5e5, 54e5, 90.0)),
    };
    let wall = Soup::of_all(&Vec::from_iter(layers.iter().copied().map(block))).mapped(&place);
    let soups: Vec<Soup> = cutters.iter().map(|&bounds| askew(block(bounds), &mut random).mapped(&place)).collect();
    let steps: Vec<_> = soups.iter().map(|soup| (Operator::Difference, soup)).collect();
    let cut = combine(&wall, &steps).unwrap_or_else(|flaw| panic!("seed {seed}: {flaw}"));
    let solid = Solid::from_soup(&cut);
    let mut volume = 0.0;
    for cell in cells() {
        let holds = |bounds: &Aabb| bounds.contains(cell.center());
        let is_left = layers.iter().any(holds) && !cutters.iter().any(holds);
        let is_found = solid.as_ref().is_some_and(|solid| solid.contains(place.transform_point3(cell.center())));
        assert_eq!(is_found, is_left, "seed {seed}: {cell:?}");
        if is_left {
            volume += cell.size().element_product();
        }
    }
    assert!((cut.volume() - volume).abs() <= wall.area() * 5e-5, "seed {seed}: {} is not {volume}", cut.volume());
}

#[test]
fn a_layered_wall_keeps_its_exact_volume_when_its_cutters_are_microns_askew() {
    (0..fuzz_rounds(400) as u64).for_each(check_cut);
}
