//! Fixes for every clinic duct segment that clashes with the structure, with all four models loaded.

use crate::{CLINIC, load, model_files, scene, spread, timed};
use plenum::internals::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicBool;

type Pair = [ElementId; 2];

pub fn run() {
    let Some(files) = model_files(CLINIC) else { return };
    let building = load(&files);
    let mut checked = scene(&building, Rules::default());
    let before = verdicts(&mut checked);
    let mut ducts = BTreeMap::<ElementId, Vec<Pair>>::new();
    for [duct, other] in before.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
        if building.class(duct).is("IfcDuctSegment") && building.element(other).trade == Trade::Structure {
            ducts.entry(duct).or_default().push(pair(duct, other));
        }
    }
    // As in the window, a duct that has conflicts is not asked to leave the slab that it rises through as well.
    for (&duct, clashes) in &mut ducts {
        let conflicts = Vec::from_iter(targets(checked.layout(), duct).into_iter().map(|other| pair(duct, other)));
        if clashes.iter().any(|clash| conflicts.contains(clash)) {
            clashes.retain(|clash| conflicts.contains(clash));
        }
    }
    println!("{} duct segments", ducts.len());
    for mode in [Mode::Connected, Mode::WithEquipment] {
        trial(checked.layout(), &before, &ducts, mode);
    }
}

/// As pairs of the elements in the files.
fn verdicts(scene: &mut Scene) -> BTreeSet<Pair> {
    while scene.is_pending() {
        scene.update(std::time::Duration::from_secs(60));
    }
    scene.clashes().iter().map(|(pair, _)| scene.layout().building.origins(pair)).collect()
}

/// A fresh check of the whole building: the clashes are gone, and only a penetration has passed to another element.
fn is_confirmed(layout: &Layout, before: &BTreeSet<Pair>, clashes: &[Pair], fix: &Fix) -> bool {
    let after = verdicts(&mut Scene::new(fix.plan.carried_out(layout).0, Method::Grid));
    let is_in_sheet = |pair: &Pair| pair.iter().any(|&id| layout.building.element(id).construct.is_flat_host());
    after.difference(before).all(is_in_sheet)
        && clashes.iter().chain(&fix.cleared).all(|clash| !after.contains(clash) || is_in_sheet(clash))
}

fn trial(layout: &Layout, before: &BTreeSet<Pair>, ducts: &BTreeMap<ElementId, Vec<Pair>>, mode: Mode) {
    let mut times = Vec::new();
    let mut kinds = BTreeMap::<&str, usize>::new();
    let mut reasons = BTreeMap::<String, usize>::new();
    for (&element, clashes) in ducts {
        let fix_request = FixRequest::new(element, clashes.clone(), mode, DEFAULT_REACH);
        let (ranking, time) = timed(|| advise(layout, &fix_request, &AtomicBool::new(false)));
        times.push(time);
        match ranking.fixes.first().filter(|fix| fix.is_complete()) {
            Some(fix) => {
                let name = layout.building.label(element);
                assert!(is_confirmed(layout, before, clashes, fix), "a fix for {name} made a false claim");
                *kinds.entry(fix.kind.name()).or_default() += 1;
            }
            None => *reasons.entry(format!("{:?}", ranking.reasons.first().map(|limit| limit.cause))).or_default() += 1,
        }
    }
    let [median, slow] = spread(times);
    let fixed: usize = kinds.values().sum();
    println!("  {mode:?}: {fixed} fixed and confirmed by a fresh check; median {median:.0} ms, p99 {slow:.0} ms");
    println!("    best fix: {kinds:?}\n    no fix: {reasons:?}");
}
