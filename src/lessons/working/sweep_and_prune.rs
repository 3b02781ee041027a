//! The box tests of one sweep, in the order in which a line that passes along X comes to them.

use super::line::Line;
use super::term::figure;
use crate::broad_phase::sorted_list::{Entry, SortedList};
use crate::geometry::SKIN;

pub struct BoxTest {
    /// The box that the line was already in, and the one that it has just come to.
    pub pair: [Entry; 2],
    pub overlaps: bool,
}

pub fn tests(list: &SortedList) -> Vec<BoxTest> {
    let mut tests = Vec::new();
    list.sweep(|a, b, overlaps| tests.push(BoxTest { pair: [*a, *b], overlaps }));
    tests.sort_by_key(|test| list.entries().iter().position(|entry| entry.id == test.pair[1].id));
    tests
}

impl BoxTest {
    /// `names` go by the entries' ids. The boxes have `coordinates` axes that count.
    pub fn line(&self, names: &[&str], coordinates: usize) -> Line {
        let [earlier, later] = self.pair.map(|entry| names[entry.id as usize]);
        let [a, b] = self.pair.map(|entry| entry.bounds);
        let other_axis = |axis: usize| {
            let verb = match a.gaps(&b)[axis] {
                ..0.0 => "overlap",
                ..SKIN => "only touch",
                _ => "have a gap",
            };
            format!("On {} they {verb}.", ["X", "Y", "Z"][axis])
        };
        let others = Vec::from_iter((1..coordinates).map(other_axis)).join(" ");
        let (start, end) = (figure(b.min.x), figure(a.max.x));
        let outcome = if self.overlaps { "Kept." } else { "Dropped." };
        Line::given(format!("{later} starts at {start}, before {earlier} ends at {end}. {others} {outcome}"))
            .finding(!self.overlaps)
    }
}
