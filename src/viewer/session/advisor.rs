//! The searches that run off the main thread: suggestions, the map, and "Fix what you can".

use super::Session;
use crate::model::{ElementId, Pair};
use crate::resolve::fit_map::FitMap;
use crate::resolve::fix_all::{self, Fix};
use crate::resolve::suggest::{self, Advice};
use crate::resolve::{Mode, Trial};
use crate::viewer::job::Job;
use crate::viewer::settings::{RightTab, Settings};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Everything that an answer depends on. When it changes, the search stops and starts again.
#[derive(Clone, PartialEq)]
pub struct Question {
    pub element: ElementId,
    /// The one clash to clear; `None` for all of the element's.
    pub only: Option<ElementId>,
    mode: Mode,
    reach: f64,
    epoch: u64,
}

enum Found {
    Advice(usize, Advice),
    Map(FitMap),
}

#[derive(Default)]
pub struct Batch {
    pub job: Option<Job<Option<Fix>>>,
    pub fixes: Vec<Fix>,
    pub tried: usize,
    pub total: usize,
}

pub struct Advisor {
    pub reach: f64,
    /// Clear only the clash in view, and not all of the element's.
    pub only_this: bool,
    pub question: Option<Question>,
    /// How many clashes were to be cleared, and how.
    pub advice: Option<(usize, Advice)>,
    pub map: Option<Arc<FitMap>>,
    pub batch: Option<Batch>,
    job: Option<Job<Found>>,
}

impl Default for Advisor {
    fn default() -> Self {
        Self {
            reach: suggest::DEFAULT_REACH,
            only_this: false,
            question: None,
            advice: None,
            map: None,
            batch: None,
            job: None,
        }
    }
}

impl Advisor {
    pub fn is_working(&self) -> bool {
        self.job.is_some() || self.batch.as_ref().is_some_and(|batch| batch.job.is_some())
    }

    fn collect(&mut self) {
        while let Some(found) = self.job.as_mut().and_then(Job::poll) {
            match found {
                Found::Advice(targets, advice) => self.advice = Some((targets, advice)),
                Found::Map(map) => self.map = Some(Arc::new(map)),
            }
        }
        self.job.take_if(|job| job.is_finished());
        if let Some(batch) = &mut self.batch {
            while let Some(fix) = batch.job.as_mut().and_then(Job::poll) {
                batch.tried += 1;
                batch.fixes.extend(fix);
            }
            batch.job.take_if(|job| job.is_finished());
        }
    }
}

impl Session {
    pub(super) fn advise(&mut self, settings: &Settings, is_shown: bool) {
        self.advisor.collect();
        if self.drag.is_some() {
            return;
        }
        let element = <[ElementId; 1]>::try_from(&self.selection[..])
            .ok()
            .filter(|_| is_shown && settings.right == RightTab::Fix);
        let question = element.map(|[element]| {
            let only = self
                .pair()
                .filter(|_| self.advisor.only_this)
                .and_then(|both| both.into_iter().find(|&other| other != element));
            Question { element, only, mode: self.mode(), reach: self.advisor.reach, epoch: self.epoch }
        });
        if question == self.advisor.question {
            return;
        }
        let layout = self.layout();
        let start = |Question { element, only, mode, reach, .. }: Question| {
            Job::streaming(move |progress, results| {
                let mut targets = layout.clashing_with(element);
                targets.retain(|&other| only.is_none_or(|only| only == other));
                let mut trial = Trial::new(&layout, element, targets, mode);
                let mut advice = suggest::suggest(&mut trial, reach, progress.flag());
                advice.suggestions.retain(suggest::Suggestion::is_gain);
                results.send(Found::Advice(trial.targets.len(), advice)).ok();
                if let Ok(axes) = suggest::free_axes(&layout, element).try_into() {
                    FitMap::new(axes, reach).fill(&mut trial, |map| results.send(Found::Map(map.clone())).is_ok());
                }
            })
        };
        let advisor = &mut self.advisor;
        (advisor.job, advisor.question, advisor.advice, advisor.map) =
            (question.clone().map(start), question, None, None);
    }

    /// Starts "Fix what you can" on the open clashes of the list.
    pub fn fix_listed(&mut self) {
        let records = self
            .list
            .groups
            .iter()
            .flat_map(|group| &group.records)
            .map(|&index| &self.workspace.ledger.records[index]);
        let clashes: Vec<Pair> =
            records.filter(|record| record.status.is_open()).filter_map(|record| record.both()).collect();
        let (layout, mode, reach, total) = (self.layout(), self.mode(), self.advisor.reach, clashes.len());
        let job = Job::streaming(move |progress, results| {
            fix_all::fix_all((*layout).clone(), &clashes, mode, reach, progress.flag(), |fix| _ = results.send(fix))
        });
        self.advisor.batch = Some(Batch { job: Some(job), total, ..Batch::default() });
    }

    /// Applies fixes as one undo step, each checked again on top of those before it.
    pub fn accept_fixes(&mut self, fixes: Vec<Fix>) {
        let (mut layout, mut edits, mut stale) = ((*self.layout()).clone(), BTreeMap::new(), 0);
        for fix in &fixes {
            match fix.replan(&layout, self.mode()) {
                Some(plan) => {
                    layout.apply(&plan.edits);
                    edits.extend(plan.edits);
                }
                None => stale += 1,
            }
        }
        self.apply("Fix", edits);
        self.message =
            (stale > 0).then(|| format!("{stale} of the {} moves no longer fit, and were left out.", fixes.len()));
    }
}
