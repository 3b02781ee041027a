//! A search for many fixes on another thread, and its proposals while they wait for a decision.

use crate::resolve::batch::{Entry, Goal, Order, PendingFixes, Question, Resolution, Why, resolve};
use crate::scene::Layout;
use crate::viewer::job::Job;
use bevy::ecs::prelude::*;
use std::time::Duration;

/// What came of asking for another fix.
pub(super) enum Answer {
    /// With its number.
    Another(usize),
    /// The one that had this number is back.
    NoOther(usize),
}

/// It exists from the start of the search until its list is closed.
#[derive(Resource)]
pub struct BatchResolve {
    pub pending_fixes: PendingFixes,
    /// How many conflicts it was asked to clear.
    pub before: usize,
    /// The number of the proposal that the user is at.
    pub current: Option<usize>,
    /// A search stopped on an internal error, so some conflicts were never tried.
    pub has_failed: bool,
    questions: Vec<Question>,
    order: Order,
    job: Option<Job<Resolution>>,
    /// The proposal that another is being sought for, and then those that rested on it.
    replaced: Vec<Entry>,
}

impl BatchResolve {
    pub(super) fn start(layout: &Layout, order: Order, time: Option<Duration>) -> Self {
        let goals = order.goals.clone();
        let mut batch_resolve = Self {
            pending_fixes: PendingFixes::default(),
            before: goals.len(),
            current: None,
            has_failed: false,
            questions: Vec::new(),
            order,
            job: None,
            replaced: Vec::new(),
        };
        batch_resolve.search(layout, goals);
        if let Some((job, time)) = batch_resolve.job.as_ref().zip(time) {
            job.progress.cancel_after(time);
        }
        batch_resolve
    }

    /// Seeks fixes for `goals`, on top of the proposals that wait.
    fn search(&mut self, layout: &Layout, goals: Vec<Goal>) {
        let mut layout = layout.clone();
        let waiting = self.pending_fixes.waiting().to_vec();
        let order = Order { goals, ..self.order.clone() };
        self.job = Some(Job::searching(move |progress, results| {
            for entry in waiting {
                if let Some(plan) = entry.step.plan_in(&layout) {
                    plan.assume_in(&mut layout);
                }
            }
            results.send(resolve(layout, &order, progress)).ok();
        }));
    }

    /// What the search is doing, and what share of it is done; `None` once it has ended.
    pub fn progress(&self) -> Option<(String, f32)> {
        self.job.as_ref().map(|job| job.progress.get())
    }

    /// Those that would still settle something.
    pub fn open_questions(&self) -> impl Iterator<Item = &Question> {
        let is_left = |goal: &Goal| self.pending_fixes.unresolved.iter().any(|left| left.goal == *goal);
        self.questions.iter().filter(move |question| question.goals.iter().any(is_left))
    }

    pub fn is_searching(&self) -> bool {
        self.job.is_some()
    }

    /// The search ends with what it has found.
    pub(super) fn stop(&self) {
        if let Some(job) = &self.job {
            job.progress.cancel();
        }
    }

    /// Drops a proposal, and plans those that rest on it again.
    pub(super) fn reject(&mut self, layout: &Layout, number: usize) {
        let dropped = self.turn_down(number);
        let Some((own, dependents)) = dropped.split_first() else { return };
        self.pending_fixes.give_up(&own.step, &Why::Refused);
        if !dependents.is_empty() {
            self.search(layout, goals_of(dependents));
        }
    }

    pub(super) fn seek_another(&mut self, layout: &Layout, number: usize) {
        self.replaced = self.turn_down(number);
        self.search(layout, goals_of(&self.replaced));
    }

    /// Returns its entry, and then those of the proposals that rest on it.
    fn turn_down(&mut self, number: usize) -> Vec<Entry> {
        let dropped = self.pending_fixes.take(&self.pending_fixes.with_dependents(number));
        self.order.refused.extend(dropped.first().map(|entry| entry.step.clone()));
        dropped
    }

    /// Takes in what the search has found.
    pub(super) fn collect(&mut self) -> Option<Answer> {
        let mut answer = None;
        while let Some(found) = self.job.as_mut().and_then(Job::poll) {
            for planned in found.fixes {
                self.pending_fixes.push(planned);
            }
            self.pending_fixes.unresolved.extend(found.unresolved);
            self.questions.extend(found.questions);
            answer = self.answer();
        }
        if self.job.take_if(|job| job.is_finished()).is_some_and(|job| job.has_failed()) {
            self.has_failed = true;
            // Whatever was to be replaced comes back.
            self.answer();
        }
        answer
    }

    fn answer(&mut self) -> Option<Answer> {
        let replaced = std::mem::take(&mut self.replaced);
        let has_any = |entry: &Entry, goals: &[Goal]| entry.step.goals.iter().any(|goal| goals.contains(goal));
        let own = replaced.first()?;
        if let Some(other) = self.pending_fixes.waiting().iter().find(|entry| has_any(entry, &own.step.goals)) {
            return Some(Answer::Another(other.number));
        }
        let number = own.number;
        let goals = goals_of(&replaced);
        let found = self.pending_fixes.waiting().iter().filter(|entry| has_any(entry, &goals));
        self.pending_fixes.take(&Vec::from_iter(found.map(|entry| entry.number)));
        self.pending_fixes.put_back(replaced);
        Some(Answer::NoOther(number))
    }
}

fn goals_of(entries: &[Entry]) -> Vec<Goal> {
    entries.iter().flat_map(|entry| entry.step.goals.iter().copied()).collect()
}
