//! What each thing that a route does costs, in fittings. The present route costs nothing to keep.

use crate::geometry::Vec3;
use crate::model::{Part, PartKind};
use crate::resolve::reroute::{Connection, SAME_LINE, loss_of};
use rustc_hash::FxHashMap;

/// For each metre by which the run changes lanes. It pays on the way out and on the way back.
pub(super) const PER_METRE_ASIDE: f64 = 1.5;
/// For each metre that is off its line. It is low, so that one long drop beats two dips.
pub(super) const PER_METRE_ALONG: f64 = 0.12;
pub(super) const PER_ELEMENT: f64 = 0.2;
pub const PER_MACHINE: f64 = 1.0;
/// Whatever is really at an open end must be moved too.
pub const PER_OPEN_END: f64 = 3.0;
/// A new section is two more sizes to order and to hang, besides its transitions.
pub const NEW_SECTION: f64 = 3.5;
/// A conflict that would cost more than this to clear is left.
pub(super) const PER_CONFLICT: f64 = 24.0;
/// A branch that keeps its conflicts will need about one dip of its own.
pub(super) const OWN_DIP: f64 = 5.0;
/// For each metre that is not where the user wants it.
pub(super) const PER_METRE_UNMET: f64 = 40.0;
/// What is saved by doing without a fitting that an earlier fix added.
pub(super) const SAVED_PART: f64 = 1.0;
/// The same by hand. Nothing is known there of what an earlier fix avoids, so this only decides between equals.
pub(super) const SAVED_BY_HAND: f64 = 0.05;
/// For each metre beyond a stretch that the user has marked out, and that is off its line too.
pub(super) const PER_METRE_UNASKED: f64 = 4.0;
/// For each junction of the model that is replaced.
pub(super) const PER_REPLACED: f64 = 0.3;
/// However much a link saves, it costs this share of its own fittings, so that no step is free.
pub(super) const LEAST_SHARE: f64 = 0.1;
/// A search for a fix expects to pay this for each metre up to the last need, and this for coming back from a new lane. Either can be
/// a little too much, which makes it much quicker and seldom changes the route.
pub(super) const EXPECTED_PER_METRE: f64 = 0.2;
pub(super) const EXPECTED_RETURN: f64 = 1.0;
pub const PER_LOSS: f64 = 2.0;
/// A fitter would rather take a whole branch along than bring it back to its old line, and rather move a run than jog it
/// by less than `JOG`.
const BACK_TO_LINE: f64 = 3.0;
const PER_JOG: f64 = 2.0;
const JOG: f64 = 0.1;
/// The guess for a branch that has not been routed yet, and for one that has failed to follow the same way.
const UNTRIED: f64 = 0.3;
const FAILED_BEFORE: f64 = 10.0;
/// A branch that cannot follow one shift cannot follow another that is this near to it.
const AS_BAD: f64 = 0.03;
/// The cosine of about 18°.
const SAME_WAY: f64 = 0.95;

pub(super) fn of_parts(parts: &[Part]) -> f64 {
    let fittings = parts.iter().filter(|part| part.kind != PartKind::Straight);
    fittings.map(|part| 1.0 + PER_LOSS * loss_of(part)).sum()
}

/// What an offset costs besides its parts. `is_follower` says that it is in a branch of the run that is fixed.
pub(super) fn of_offset(rise: f64, is_follower: bool) -> f64 {
    let of_branch = if is_follower { BACK_TO_LINE } else { 0.0 };
    let of_jog = if rise < JOG { PER_JOG } else { 0.0 };
    of_branch + of_jog
}

/// What it costs to have branches follow. Each is routed only once a route has counted on it.
#[derive(Default)]
pub(super) struct Prices {
    /// Those that are decided already, and so cost nothing.
    pub settled: Vec<Connection>,
    /// Those of branches that have conflicts of their own to clear.
    pub troubled: Vec<Connection>,
    /// Each shift that was tried, with its cost if the branch could follow.
    tried: FxHashMap<Connection, Vec<(Vec3, Option<f64>)>>,
}

impl Prices {
    /// `None` if the branch is known not to follow.
    pub fn of(&self, connection: Connection, shift: Vec3) -> Option<f64> {
        if self.settled.contains(&connection) {
            return Some(0.0);
        }
        if shift.length() < SAME_LINE {
            return Some(if self.troubled.contains(&connection) { OWN_DIP } else { 0.0 });
        }
        let mut guess = UNTRIED;
        for &(tried, cost) in self.tried.get(&connection).into_iter().flatten() {
            if tried.distance(shift) < SAME_LINE {
                return cost;
            }
            if cost.is_none() && tried.distance(shift) < AS_BAD {
                return None;
            }
            if tried.normalize().dot(shift.normalize()) > SAME_WAY {
                guess = guess.max(cost.unwrap_or(FAILED_BEFORE));
            }
        }
        Some(guess)
    }

    pub fn learn(&mut self, connection: Connection, shift: Vec3, cost: Option<f64>) {
        self.tried.entry(connection).or_default().insert(0, (shift, cost));
    }
}
