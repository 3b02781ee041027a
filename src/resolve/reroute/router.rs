//! Deciding where a change must stop, and cutting a straight there.

use super::assembly::assemble;
use super::course::{Course, Gap};
use super::links::Kit;
use super::request::Request;
use super::room::find_cut;
use super::spread::{Lines, Passage, Spread};
use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::resolve::{Limit, Plan};
use crate::scene::Layout;

/// Each round cuts at least one straight, and most requests need two or three.
const MOST_ROUNDS: usize = 16;
/// A branch of more elements than this is left where it is, at the price of two elbows.
const MOST_FOLLOWERS: usize = 12;

pub struct Router<'a> {
    layout: &'a Layout,
    request: Request,
    lines: Lines,
    /// Each with the key of its line.
    cuts: Vec<(ElementId, Gap)>,
}

impl<'a> Router<'a> {
    pub fn new(layout: &'a Layout, request: Request) -> Self {
        Self { layout, request, lines: Lines::default(), cuts: Vec::new() }
    }

    fn start(&self) -> Spread<'_> {
        Spread::new(self.layout, &self.request, &self.lines, &self.cuts)
    }

    /// Cuts each pulled line as near to its stretch as there is room, and then each large branch that would follow.
    pub fn confine(&mut self) {
        let mut cutter = Cutter::new(self.start());
        let pulled = cutter.spread.courses.iter().filter_map(|(&key, course)| Some((key, course.pulled?, course.ends)));
        for (line, span, ends) in Vec::from_iter(pulled) {
            for end in (0..2).filter(|&end| span[end] != ends[end]) {
                cutter.cut(Passage { line, stations: [span[end], ends[end]] });
            }
        }
        let made = cutter.made;
        self.cuts.extend(made);

        let mut cutter = Cutter::new(self.start().run());
        let steps = cutter.spread.steps.clone();
        let mut behind = vec![1; steps.len()];
        for (index, step) in steps.iter().enumerate().rev() {
            if let Some(before) = step.before {
                behind[before] += behind[index];
            }
        }
        for index in (0..steps.len()).filter(|&index| behind[index] > MOST_FOLLOWERS) {
            cutter.cut_before(Some(index), None);
        }
        let made = cutter.made;
        self.cuts.extend(made);
    }

    /// The plan, with a cut on the way to each limit; or a limit that no cut gets round.
    pub fn plan(&mut self) -> Result<Plan, Limit> {
        let mut rounds = 0;
        loop {
            let mut spread = self.start().run();
            if spread.limits.is_empty() {
                match assemble(&spread) {
                    Ok(plan) => return Ok(plan),
                    Err(limits) => spread.limits = limits,
                }
            }
            let limits = std::mem::take(&mut spread.limits);
            let mut cutter = Cutter::new(spread);
            let mut uncut = None;
            for &(limit, step) in &limits {
                if !cutter.cut_before(step, None) {
                    uncut.get_or_insert(limit);
                }
            }
            let made = cutter.made;
            rounds += 1;
            if made.is_empty() || rounds == MOST_ROUNDS {
                return Err(uncut.unwrap_or(limits[0].0));
            }
            self.cuts.extend(made);
        }
    }

    /// Cuts the way to each element, so that it stays where it is at the point that is given with it.
    /// Returns the indices of those that no cut can spare.
    pub fn spare(&mut self, elements: &[(ElementId, Vec3)]) -> Vec<usize> {
        let mut cutter = Cutter::new(self.start().run());
        let mut unspared = Vec::new();
        for (index, &(id, point)) in elements.iter().enumerate() {
            if !cutter.spare(self.layout.building.carrier(id), point) {
                unspared.push(index);
            }
        }
        let made = cutter.made;
        self.cuts.extend(made);
        unspared
    }

    /// The least that the pulled lines can be offset along `way` with elbows of a listed angle.
    pub fn least_rise(&self, way: Vec3) -> f64 {
        let lines = self.request.pulls.iter().filter_map(|pull| self.lines.of(self.layout, pull.element));
        lines.map(|line| Kit::new(self.layout, &line, None).least_rise(&line.levels[0], way)).fold(0.0, f64::max)
    }
}

/// Makes cuts in one spread.
struct Cutter<'a> {
    spread: Spread<'a>,
    made: Vec<(ElementId, Gap)>,
}

impl<'a> Cutter<'a> {
    fn new(spread: Spread<'a>) -> Self {
        Self { spread, made: Vec::new() }
    }

    fn spare(&mut self, id: ElementId, point: Vec3) -> bool {
        let is_of = |course: &&Course| course.line.origin == self.spread.layout.building.origin(id);
        let course = self.spread.courses.values().find(is_of);
        let key = course.map_or(id, |course| course.line.key());
        let Some(&arrival) = self.spread.arrivals.get(&key) else { return false };
        let last = course.map(|course| {
            let station = course.line.station(point);
            let from = course.pulled.map_or(arrival.station, |[first, last]| station.clamp(first, last));
            Passage { line: key, stations: [from, station] }
        });
        self.cut_before(arrival.step, last)
    }

    /// Cuts the earliest passage that has room, of those that lead to `step` and then `last`.
    fn cut_before(&mut self, step: Option<usize>, last: Option<Passage>) -> bool {
        let steps = &self.spread.steps;
        let trail = std::iter::successors(step, |&index| steps[index].before);
        let mut passages: Vec<Passage> =
            last.into_iter().chain(trail.filter_map(|index| steps[index].passage)).collect();
        if !self.spread.request.cuts_late {
            passages.reverse();
        }
        passages.iter().any(|passage| self.is_cut(passage)) || passages.into_iter().any(|passage| self.cut(passage))
    }

    fn is_cut(&self, &Passage { line, stations: [from, to] }: &Passage) -> bool {
        let lies_between = |gap: &Gap| (from.min(to)..=from.max(to)).contains(&gap.span[gap.anchor]);
        from != to
            && self
                .made
                .iter()
                .any(|(own, gap)| *own == line && lies_between(gap) && gap.anchor == usize::from(to < from))
    }

    fn cut(&mut self, Passage { line, stations }: Passage) -> bool {
        let Some(course) = self.spread.courses.get_mut(&line) else { return false };
        let Some(gap) = find_cut(self.spread.layout, self.spread.request, course, stations) else { return false };
        course.cut(gap);
        self.made.push((line, gap));
        true
    }
}
