//! What a line is to become: a level for each of its legs, and the gaps between them that fittings will fill.

use super::line::{Attachment, Level, Line, Link};
use super::links::SAME_LEVEL;
use super::request::Pull;
use crate::geometry::Vec3;
use std::rc::Rc;

#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub level: Level,
    /// Where it lay before.
    pub home: Level,
    /// It is where the request puts it, and follows nothing.
    pub is_pulled: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub span: [f64; 2],
    /// The end of the span that stays put when the fittings need more or less than that.
    pub anchor: usize,
    /// The line's link that stands here, if it need not be designed anew.
    pub link: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Course {
    pub line: Rc<Line>,
    pub ends: [f64; 2],
    pub legs: Vec<Leg>,
    pub gaps: Vec<Gap>,
    /// The stations that the request asks for.
    pub pulled: Option<[f64; 2]>,
}

impl Level {
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.place.distance(other.place) < SAME_LEVEL && self.profile.matches(&other.profile)
    }
}

impl Course {
    /// The line as it is.
    pub fn new(line: Rc<Line>) -> Self {
        let legs = line.levels.iter().map(|&level| Leg { level, home: level, is_pulled: false }).collect();
        let gap = |(index, link): (usize, &Link)| Gap { span: link.span, anchor: 0, link: Some(index) };
        let gaps = line.links.iter().enumerate().map(gap).collect();
        Self { ends: [0.0, line.length], legs, gaps, pulled: None, line }
    }

    /// `middle` is that of the pulled element.
    pub fn pull(&mut self, pull: &Pull, middle: Vec3, by: Vec3) {
        let mut span = pull.stretch.map(|point| self.line.station(point).clamp(0.0, self.line.length));
        span.sort_by(f64::total_cmp);
        let [first, last] = if pull.is_again { [self.line.station(middle); 2] } else { span }.map(|at| self.leg_at(at));
        let own = self.legs[self.leg_at(self.line.station(middle))].home;
        for leg in &mut self.legs[first..=last] {
            let place = if pull.is_levelled { own } else { leg.home }.place + self.line.across(by);
            leg.level = Level { place, profile: pull.profile.unwrap_or(leg.home.profile) };
            leg.is_pulled = true;
        }
        self.pulled = Some(span);
        if let Some(before) = first.checked_sub(1).filter(|_| pull.is_again) {
            self.gaps[before] = Gap { span: [span[0]; 2], anchor: 1, link: None };
        }
        if let Some(after) = self.gaps.get_mut(last).filter(|_| pull.is_again) {
            *after = Gap { span: [span[1]; 2], anchor: 0, link: None };
        }
    }

    pub fn leg_at(&self, station: f64) -> usize {
        self.gaps.iter().take_while(|gap| gap.span[0] + gap.span[1] < 2.0 * station).count()
    }

    pub fn leg_of(&self, attachment: &Attachment) -> usize {
        attachment.end.map_or_else(|| self.leg_at(attachment.station), |end| end * self.gaps.len())
    }

    /// Splits a leg. The piece on the far side from the anchor stays where it lay.
    pub fn cut(&mut self, gap: Gap) {
        let index = self.leg_at(gap.span[gap.anchor]);
        let home = self.legs[index].home;
        self.legs.insert(index + 1 - gap.anchor, Leg { level: home, home, is_pulled: false });
        self.gaps.insert(index, gap);
    }

    /// Joins neighbouring legs that have come to lie on one level.
    pub fn merge_level_legs(&mut self) {
        for index in (0..self.gaps.len()).rev() {
            if self.legs[index].level.is_same(&self.legs[index + 1].level) {
                self.gaps.remove(index);
                self.legs.remove(if self.legs[index].is_pulled { index } else { index + 1 });
            }
        }
    }

    pub fn is_changed(&self) -> bool {
        self.ends != [0.0, self.line.length]
            || self.gaps.iter().any(|gap| gap.link.is_none())
            || self.gaps.len() != self.line.links.len()
            || self.legs.iter().any(|leg| leg.level != leg.home)
    }
}
