//! What planned fixes add up to.

use super::planned::PlannedFix;
use crate::model::{Building, Trade};
use crate::resolve::fixes::Fix;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work {
    /// Less than none where the steps simplify earlier fixes.
    pub fittings: i64,
    pub added_length: f64,
}

impl Work {
    fn add(&mut self, fix: &Fix, times: i64) {
        self.fittings += times * (fix.fittings as i64 - fix.fittings_saved as i64);
        self.added_length += times as f64 * fix.added_length;
    }
}

pub fn work_by_trade<'a>(
    building: &Building,
    steps: impl IntoIterator<Item = &'a PlannedFix>,
) -> BTreeMap<Trade, Work> {
    let mut trades = BTreeMap::<Trade, Work>::new();
    for step in steps {
        let own = building.element(step.fix.element).trade;
        trades.entry(own).or_default().add(&step.fix, 1);
        // A step's own figures include those of the runs that make way, which may be of another trade.
        for other in &step.making_way {
            trades.entry(own).or_default().add(other, -1);
            trades.entry(building.element(other.element).trade).or_default().add(other, 1);
        }
    }
    trades
}
