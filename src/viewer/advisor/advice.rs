//! Suggested fixes for the selected element's issue, and the map of where it fits.

use crate::drawing::{Sketch, sketch_of_fix};
use crate::model::length::Units;
use crate::model::{ElementId, Nature, Pair, pair};
use crate::resolve::batch::advise;
use crate::resolve::fit_map::{FitMap, Subject};
use crate::resolve::fixes::{DEFAULT_REACH, FixRequest, Ranking};
use crate::resolve::{Mode, free_axes, targets};
use crate::review::Record;
use crate::scene::Layout;
use crate::viewer::document::ProjectOpened;
use crate::viewer::edit::ToolOptions;
use crate::viewer::job::Job;
use crate::viewer::projector::Projector;
use crate::viewer::selection::SelectionContext;
use crate::viewer::settings::{RightTab, Settings};
use crate::workspace::FirstCheck;
use bevy::ecs::prelude::*;
use std::collections::BTreeSet;

/// A shorter reach would find nothing. A longer one would make the map's cells too coarse to trust.
const REACHES: [f64; 2] = [0.05, 5.0];

#[derive(Event, Clone, Debug)]
pub enum AdviceAction {
    Reach(f64),
    OnlyThisClash(bool),
    ShowAll(bool),
}

#[derive(Resource)]
pub struct AdviceOptions {
    pub reach: f64,
    /// Clear only the clash in view, and not its whole issue.
    pub only_this_clash: bool,
    /// Every fix is shown with the map of free places, and not the best alone.
    pub shows_all: bool,
}

impl Default for AdviceOptions {
    fn default() -> Self {
        Self { reach: DEFAULT_REACH, only_this_clash: false, shows_all: false }
    }
}

/// With the layout, everything that an answer depends on.
#[derive(Clone, Copy, PartialEq)]
struct Question {
    element: ElementId,
    /// The one clash to clear; `None` for its whole issue.
    only: Option<ElementId>,
    mode: Mode,
    reach: f64,
    units: Units,
    wants_map: bool,
}

pub struct Answer {
    /// How many clashes were to be cleared.
    pub targets: usize,
    /// The numbers of the issues that they are in.
    pub issues: BTreeSet<u32>,
    pub ranking: Ranking,
    /// One for each fix.
    pub sketches: Vec<Sketch>,
}

enum Found {
    Answer(Answer),
    Map(FitMap),
}

#[derive(Resource, Default)]
pub struct Advisor {
    pub answer: Option<Answer>,
    pub map: Option<FitMap>,
    /// The search stopped on an internal error.
    pub has_failed: bool,
    question: Option<Question>,
    job: Option<Job<Found>>,
}

impl Advisor {
    /// The element that the answer is about, and how its run follows.
    pub fn subject(&self) -> Option<(ElementId, Mode)> {
        self.question.map(|question| (question.element, question.mode))
    }

    pub fn wants_map(&self) -> bool {
        self.question.is_some_and(|question| question.wants_map)
    }

    pub fn is_searching(&self) -> bool {
        self.job.is_some()
    }
}

pub(super) fn act(action: On<AdviceAction>, mut options: ResMut<AdviceOptions>) {
    match *action {
        AdviceAction::Reach(reach) => options.reach = reach.clamp(REACHES[0], REACHES[1]),
        AdviceAction::OnlyThisClash(is_on) => options.only_this_clash = is_on,
        AdviceAction::ShowAll(is_on) => options.shows_all = is_on,
    }
}

pub(super) fn forget(_: On<ProjectOpened>, mut advisor: ResMut<Advisor>) {
    *advisor = Advisor::default();
}

/// Starts the search afresh when the question or the layout changes. Approvals are part of the layout.
pub(super) fn ask(
    context: SelectionContext,
    settings: Res<Settings>,
    tools: Res<ToolOptions>,
    options: Res<AdviceOptions>,
    projector: Res<Projector>,
    first_check: Option<Res<FirstCheck>>,
    mut advisor: ResMut<Advisor>,
) {
    let is_shown = settings.right == RightTab::Clash && !projector.is_on_model && first_check.is_none();
    let element = if is_shown { context.selection.single() } else { None };
    let element = element.filter(|&element| options.shows_all || is_worth_asking(&context, element));
    let question = element.map(|element| {
        let pair = if options.only_this_clash && options.shows_all { context.pair() } else { None };
        let only = pair.and_then(|both| both.into_iter().find(|&other| other != element));
        Question {
            element,
            only,
            mode: tools.mode(),
            reach: options.reach,
            units: settings.units,
            wants_map: options.shows_all,
        }
    });
    // The ledger follows the layout by some frames, and it is what knows the issues.
    if question != advisor.question || context.layout.is_changed() || context.ledger.is_changed() {
        let job = question.map(|question| search(&context, question));
        *advisor = Advisor { question, job, ..Advisor::default() };
    }
}

/// Nobody wants to be offered a fix that moves a slab, or one for a clash that needs none, without asking for it.
fn is_worth_asking(context: &SelectionContext, element: ElementId) -> bool {
    let is_service = |id: ElementId| !context.layout.building.element(id).trade.is_fabric();
    match context.clash_in_view() {
        Some(record) => {
            record.seen.nature == Nature::Conflict && record.both().is_some_and(|both| both.into_iter().any(is_service))
        }
        None => is_service(element),
    }
}

fn search(
    context: &SelectionContext,
    Question { element, only, mode, reach, units, wants_map }: Question,
) -> Job<Found> {
    let layout = context.layout.clone();
    let open = context.ledger.listed().map(|(_, record)| record).filter(|record| record.status.is_open());
    let in_issues: Vec<(u32, Pair)> =
        open.filter_map(|record| record.issue_now().zip(record.both().map(|[a, b]| pair(a, b)))).collect();
    let issue_in_view = context.clash_in_view().and_then(Record::issue_now);
    Job::searching(move |progress, results| {
        let mut targets = targets(&layout, element);
        targets.retain(|&other| only.is_none_or(|only| only == other));
        let own = targets.iter().map(|&other| pair(element, other)).collect();
        let in_issues = if only.is_some() { &[] } else { &in_issues[..] };
        let (issues, clashes) = with_their_issues(&layout, own, in_issues, issue_in_view);
        let fix_request = FixRequest::new(element, clashes.into_iter().collect(), mode, reach);
        let ranking = advise(&layout, &fix_request, progress.flag());
        let sketches = ranking.fixes.iter().map(|fix| sketch_of_fix(&layout, fix, units)).collect();
        results.send(Found::Answer(Answer { targets: fix_request.clashes.len(), issues, ranking, sketches })).ok();
        if wants_map && let Ok(axes) = free_axes(&layout, element).try_into() {
            let mut subject = Subject::new(&layout, element, targets, mode);
            FitMap::new(axes, reach).fill(&mut subject, |map| results.send(Found::Map(map.clone())).is_ok());
        }
    })
}

/// The issues of an element's `own` clashes, and all the clashes to clear. If one of those issues is in view, it is taken alone.
/// An element that is clear itself has what is left of the issue in view.
fn with_their_issues(
    layout: &Layout,
    own: BTreeSet<Pair>,
    in_issues: &[(u32, Pair)],
    in_view: Option<u32>,
) -> (BTreeSet<u32>, BTreeSet<Pair>) {
    let issues: BTreeSet<u32> =
        in_issues.iter().filter(|(_, clash)| own.contains(clash)).map(|(issue, _)| *issue).collect();
    let (issues, mut clashes) = match in_view.filter(|issue| issues.contains(issue) || own.is_empty()) {
        Some(issue) => ([issue].into(), BTreeSet::new()),
        None => (issues, own),
    };
    let standing = in_issues.iter().filter(|(issue, [a, b])| issues.contains(issue) && layout.clash(*a, *b).is_some());
    clashes.extend(standing.map(|(_, clash)| *clash));
    (issues, clashes)
}

pub(super) fn collect(mut advisor: ResMut<Advisor>) {
    while let Some(found) = advisor.job.as_mut().and_then(Job::poll) {
        match found {
            Found::Answer(answer) => advisor.answer = Some(answer),
            Found::Map(map) => advisor.map = Some(map),
        }
    }
    if let Some(job) = advisor.job.take_if(|job| job.is_finished()) {
        advisor.has_failed = job.has_failed();
    }
}
