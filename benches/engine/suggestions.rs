//! Suggestions for every clinic duct segment that clashes with the structure.

use crate::{load, model_files, scene, spread, timed};
use plenum::internals::*;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

/// How many of the ducts with no fix get an exhaustive search.
const SAMPLE: usize = 12;

pub fn run() {
    let Some(files) = model_files("clinic") else { return };
    let building = load(&files);
    let against_structure = Rule { sets: [Trade::Ducts, Trade::Structure].map(Set::of_trade), ..Rule::default() };
    let mut checked = scene(&building, Rules { rules: vec![against_structure], ..Rules::default() });
    checked.settle();
    let ducts: BTreeSet<ElementId> = checked
        .clashes()
        .iter()
        .flat_map(|(pair, _)| pair)
        .filter(|&id| building.class(id).is("IfcDuctSegment"))
        .collect();
    let modes = [Mode::Rigid, Mode::Connected, Mode::WithEquipment];
    // Against everything, the grid search for runs that take their equipment along would add many minutes.
    for (name, rules, modes) in [
        ("ducts against structure", checked.layout().rules().clone(), &modes[..]),
        ("everything against everything", Rules::default(), &modes[..2]),
    ] {
        println!("{name}: {} duct segments", ducts.len());
        for &mode in modes {
            trial(scene(&building, rules.clone()), &ducts, mode);
        }
    }
}

fn verdicts(scene: &mut Scene) -> BTreeSet<[ElementId; 2]> {
    while scene.is_pending() {
        scene.update(std::time::Duration::from_secs(60));
    }
    scene.clashes().iter().map(|(pair, _)| pair).collect()
}

fn trial(mut scene: Scene, ducts: &BTreeSet<ElementId>, mode: Mode) {
    let before = verdicts(&mut scene);
    let layout = scene.layout().clone();
    let start = |id: ElementId| {
        let targets = layout
            .clashing_with(id)
            .into_iter()
            .filter(|&other| layout.building.element(other).trade == Trade::Structure);
        Trial::new(&layout, id, targets.collect(), mode)
    };
    let (mut times, mut unfixed, mut fixed, mut confirmed) = (Vec::new(), Vec::new(), 0, 0);
    for &id in ducts {
        let (advice, time) = timed(|| suggest(&mut start(id), DEFAULT_REACH, &AtomicBool::new(false)));
        times.push(time);
        let Some(best) = advice.suggestions.iter().find(|found| !found.is_partial()) else {
            unfixed.push(id);
            continue;
        };
        let mut moved = layout.clone();
        moved.assume(&best.plan.edits);
        let after = verdicts(&mut Scene::new(moved, Method::Grid));
        fixed += 1;
        confirmed += usize::from(
            after.is_subset(&before) && start(id).targets.iter().all(|&other| !after.contains(&pair(id, other))),
        );
    }
    let has_free_cell = |&&id: &&ElementId| {
        let (mut trial, axes) = (start(id), free_axes(&layout, id));
        let cells = (-40..=40).flat_map(|i| (-40..=40).map(move |j| (f64::from(i) * 0.025, f64::from(j) * 0.025)));
        cells
            .filter(|(u, v)| u.hypot(*v) <= DEFAULT_REACH)
            .any(|(u, v)| trial.outcome(axes[0] * u + axes[axes.len() - 1] * v, false) == Outcome::Free)
    };
    let sample: Vec<&ElementId> = unfixed.iter().step_by(unfixed.len() / SAMPLE + 1).collect();
    let ([median, slow], missed) = (spread(times), sample.iter().copied().filter(has_free_cell).count());
    println!(
        "  {mode:?}: {fixed} fixed, {confirmed} confirmed by a fresh check; median {median:.0} ms, p99 {slow:.0} ms; the grid finds a fix for {missed} of {} without",
        sample.len()
    );
    assert_eq!(fixed, confirmed, "a suggestion made a false claim");
}
