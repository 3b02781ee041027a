//! The rest of a first check, on a thread of its own, so that it waits for no frame.

use crate::progress::{Progress, on_own_threads};
use crate::scene::{Interim, Scene, SceneData};
use bevy_ecs::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// How long the engine runs between looks at the cancel flag.
pub(super) const SLICE: Duration = Duration::from_millis(100);
/// Each report has the building repainted. So one comes only when the check has run this many times as long as at the last.
const BETWEEN_REPORTS: f64 = 1.5;

/// It stops when it is dropped.
pub(super) struct CheckThread {
    /// Until the first frame has been made.
    waiting: Option<Box<SceneData>>,
    running: Option<JoinHandle<SceneData>>,
    report: Arc<Mutex<Option<Interim>>>,
    progress: Progress,
}

impl CheckThread {
    pub fn for_scene(scene: SceneData) -> Self {
        Self { waiting: Some(Box::new(scene)), running: None, report: Arc::default(), progress: Progress::default() }
    }

    /// Starts the thread, or gives the world what it has found since.
    pub fn look_in(&mut self, world: &mut World) {
        if let Some(scene) = self.waiting.take() {
            let (report, progress) = (self.report.clone(), self.progress.clone());
            let check = move || finished(*scene, &report, &progress);
            self.running = Some(std::thread::spawn(|| on_own_threads(check)));
        } else if let Some(thread) = self.running.take_if(|thread| thread.is_finished()) {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).hand_back(world);
        } else if self.running.is_some()
            && let Some(interim) = self.report.lock().unwrap_or_else(PoisonError::into_inner).take()
        {
            interim.show(world);
        }
    }
}

impl Drop for CheckThread {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

fn finished(data: SceneData, report: &Mutex<Option<Interim>>, progress: &Progress) -> SceneData {
    let started = Instant::now();
    let mut reported = Duration::ZERO;
    let mut scene = Scene::of(data);
    let mut had_conflicts = false;
    while scene.is_busy() && progress.proceed().is_ok() {
        scene.update(SLICE);
        let has_conflicts = scene.has_all_conflicts();
        // The list of issues is waiting for the conflicts, so they are reported at once.
        if has_conflicts != had_conflicts || started.elapsed() > reported.mul_f64(BETWEEN_REPORTS) {
            had_conflicts = has_conflicts;
            *report.lock().unwrap_or_else(PoisonError::into_inner) = Some(scene.interim());
            reported = started.elapsed();
        }
    }
    SceneData::take(scene.app.world_mut())
}
