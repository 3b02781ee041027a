//! What the steps of a campaign add up to.

use super::step::Step;
use crate::model::{Building, Trade};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work {
    pub fittings: usize,
    pub added_length: f64,
}

pub fn work_by_trade<'a>(building: &Building, steps: impl IntoIterator<Item = &'a Step>) -> BTreeMap<Trade, Work> {
    let mut trades = BTreeMap::<Trade, Work>::new();
    for step in steps {
        let own = Work {
            fittings: step.fix.fittings.saturating_sub(step.making_way.iter().map(|way| way.fittings).sum()),
            added_length: step.fix.added_length - step.making_way.iter().map(|way| way.added_length).sum::<f64>(),
        };
        let others = step
            .making_way
            .iter()
            .map(|way| (way.element, Work { fittings: way.fittings, added_length: way.added_length }));
        for (element, work) in others.chain([(step.fix.element, own)]) {
            let total = trades.entry(building.element(element).trade).or_default();
            total.fittings += work.fittings;
            total.added_length += work.added_length;
        }
    }
    trades
}
