//! Work on another thread, which stops when nobody wants it any more.

use crate::progress::Progress;
use bevy::platform::cell::SyncCell;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

pub struct Job<T> {
    results: SyncCell<Receiver<T>>,
    pub progress: Progress,
    finished: bool,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work`, which may send any number of results.
    pub fn streaming(work: impl FnOnce(&Progress, &Sender<T>) + Send + 'static) -> Self {
        let (sender, results) = channel();
        let progress = Progress::default();
        let shared = progress.clone();
        std::thread::spawn(move || work(&shared, &sender));
        Self { results: SyncCell::new(results), progress, finished: false }
    }

    /// The same, with threads of its own, so that its parallel work never holds up that of a frame.
    pub fn searching(work: impl FnOnce(&Progress, &Sender<T>) + Send + 'static) -> Self {
        Self::streaming(|progress, results| match rayon::ThreadPoolBuilder::new().build() {
            Ok(threads) => threads.install(|| work(progress, results)),
            Err(_) => work(progress, results),
        })
    }

    pub fn start(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        Self::streaming(|progress, results| _ = results.send(work(progress)))
    }

    /// The next result that is ready.
    pub fn poll(&mut self) -> Option<T> {
        let next = self.results.get().try_recv();
        self.finished = matches!(next, Err(TryRecvError::Disconnected));
        next.ok()
    }

    /// The work has ended, by returning or by a panic, and every result has been taken.
    pub fn is_finished(&self) -> bool {
        self.finished
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
