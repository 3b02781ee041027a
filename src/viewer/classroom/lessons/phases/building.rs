//! The same count on the open model, made on another thread.

use crate::broad_phase::Method;
use crate::geometry::{Obb, Solid};
use crate::lessons::funnel::{Funnel, Sieve};
use crate::scene::{Check, Layout};
use crate::viewer::classroom::stage::Stage;
use crate::viewer::job::Job;
use crate::viewer::theme;

/// The processor draws these in every frame, so a larger building is shown by a fair sample.
const MOST_DRAWN: usize = 5000;

#[derive(Default)]
pub enum Building {
    #[default]
    None,
    /// Why it cannot be counted.
    Refused(String),
    Waiting(Box<Layout>),
    Counting(Job<Funnel>),
    Counted(Funnel),
}

impl Building {
    pub fn of(check: &Check) -> Self {
        match check.clashes.shortfalls().next() {
            Some(shortfall) => Self::Refused(shortfall),
            None if check.layout.present_count() < 2 => Self::None,
            None => Self::Waiting(Box::new(check.layout.clone())),
        }
    }

    /// Starts the count, or takes its result.
    pub fn go_on(&mut self) {
        *self = match std::mem::take(self) {
            Self::Waiting(layout) => Self::Counting(Job::searching(move |_, results| {
                let solids: Vec<Solid> = layout.present().map(|id| layout.solid(id).clone()).collect();
                _ = results.send(Funnel::of(&solids, Method::Grid));
            })),
            Self::Counting(mut job) => match job.poll() {
                Some(funnel) => Self::Counted(funnel),
                None if job.is_finished() => Self::Refused("the count failed".into()),
                None => Self::Counting(job),
            },
            other => other,
        };
    }

    pub fn funnel(&self) -> Option<&Funnel> {
        if let Self::Counted(funnel) = self { Some(funnel) } else { None }
    }
}

fn sample<T>(all: &[T]) -> impl Iterator<Item = &T> {
    all.iter().step_by(all.len().div_ceil(MOST_DRAWN).max(1))
}

/// The elements' boxes in plan, and with a `sieve` a dot for each pair that it leaves.
pub fn draw(stage: &Stage, funnel: &Funnel, sieve: Option<Sieve>) {
    let pen = &stage.pen;
    for bounds in sample(&funnel.boxes) {
        let corners = Obb::aligned(*bounds).corners();
        pen.fill(&Obb::FACES[5].map(|corner| corners[corner]), theme::veil(theme::SIDES[1], 0.1));
    }
    let pairs = sieve.and_then(|sieve| funnel.pairs(sieve)).unwrap_or_default();
    let radius = if pairs.len() > MOST_DRAWN / 10 { 1.0 } else { 2.5 };
    for pair in sample(pairs) {
        let [a, b] = pair.map(|id| funnel.boxes[id as usize]);
        let shared = a.intersection(&b);
        pen.painter.circle_filled(pen.lens.project(shared.center()), radius, theme::WRONG);
    }
}
