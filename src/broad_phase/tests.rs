use super::{BroadPhase, Method};
use crate::geometry::{Aabb, Vec3};
use crate::testing::vector;
use std::collections::BTreeSet;

#[test]
fn incremental_results_equal_brute_force_after_any_changes() {
    for (seed, method) in (0..12).zip(Method::ALL.into_iter().cycle()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut phase, mut boxes, mut pairs) =
            (BroadPhase::new(method), vec![Aabb::EMPTY; 120], BTreeSet::<[u32; 2]>::new());
        for round in 0..150 {
            let ids: BTreeSet<u32> = (0..if round % 40 == 0 { 100 } else { 3 }).map(|_| random.u32(..120)).collect();
            for &id in &ids {
                boxes[id as usize] = match random.u8(..12) {
                    0 => Aabb::EMPTY,
                    1 => Aabb::around(vector(&mut random) * 50.0, Vec3::splat(40.0)),
                    2..6 if !boxes[id as usize].is_empty() => boxes[id as usize].moved(vector(&mut random)),
                    // Whole numbers make boxes that touch and share their minima.
                    _ => Aabb::around((vector(&mut random) * 10.0).round(), (vector(&mut random).abs() * 3.0).ceil()),
                };
            }
            let found = phase.update(&ids.iter().map(|&id| (id, boxes[id as usize])).collect::<Vec<_>>());
            pairs.retain(|pair| pair.iter().all(|id| !ids.contains(id)));
            assert!(found.pairs.iter().all(|&pair| pairs.insert(pair)), "{method:?} repeated a pair");
            let all = (0..120u32).flat_map(|a| (a + 1..120).map(move |b| [a, b]));
            assert_eq!(
                pairs,
                all.filter(|&[a, b]| boxes[a as usize].overlaps(&boxes[b as usize])).collect(),
                "{method:?}"
            );
        }
    }
}
