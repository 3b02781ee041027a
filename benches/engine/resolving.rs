//! Whether the time of `resolve` grows with the job: the clinic, and eight of it side by side.

use crate::{CLINIC, load, model_files, scene, tiled, timed};
use plenum::internals::*;

const COPIES: u32 = 8;

fn seconds(name: &str, building: &Building) -> f64 {
    let mut workspace = Workspace::over(scene(building, Rules::default()));
    workspace.settle();
    let layout = workspace.layout();
    let goals = workspace.ledger().listed().filter_map(|(_, record)| record.goal(building)).collect();
    let order = Order::new(layout, goals, Mode::Connected, DEFAULT_REACH, AllowedKind::ALL.into());
    let (resolution, time) = timed(|| resolve(layout.clone(), &order, &Default::default()));
    let [all, left] = [order.goals.len(), resolution.unresolved.len()];
    println!("{name}: {} of {all} conflicts cleared in {:.1} s", all - left, time.as_secs_f64());
    time.as_secs_f64()
}

pub fn run() {
    let Some(clinic) = model_files(CLINIC).map(|files| load(&files)) else { return };
    let one = seconds("clinic", &clinic);
    let many = seconds("clinic tiled", &tiled(&clinic, COPIES));
    println!("{COPIES} clinics against one: {:.1} times", many / one);
}
