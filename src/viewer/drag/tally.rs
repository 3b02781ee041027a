//! What a drag does to the clashes of what it moves.

use super::state::Drag;
use crate::model::{ElementId, Pair};
use crate::scene::{Check, Clashes};
use crate::viewer::notice::Notice;
use bevy::ecs::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// It exists from a drag's first preview until the last verdict on its move is in.
#[derive(Resource, Default)]
pub struct Tally {
    /// Everything that has moved at any time in this drag.
    pub touched: FxHashSet<ElementId>,
    /// The clashes that those had before.
    before: FxHashSet<Pair>,
    /// What else there is to say when the drag has ended.
    pub(super) remark: Option<String>,
}

pub struct Balance {
    pub fixed: usize,
    pub new: Vec<Pair>,
    pub remaining: usize,
}

impl std::fmt::Display for Balance {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} fixed, {} new, {} remaining", self.fixed, self.new.len(), self.remaining)
    }
}

impl Tally {
    /// Notes the clashes of what the drag is about to move for the first time.
    pub(super) fn take_in(&mut self, drag: &Drag, clashes: &Clashes) {
        let moving = drag.plan.moved().chain(drag.elements.iter().copied());
        let joining: Vec<ElementId> = moving.filter(|id| !self.touched.contains(id)).collect();
        let pairs = joining.iter().flat_map(|&id| clashes.of(id)).map(|(pair, _)| pair);
        self.before.extend(pairs.filter(|pair| pair.iter().all(|id| !self.touched.contains(id))));
        self.touched.extend(joining);
    }

    pub fn balance(&self, clashes: &Clashes) -> Balance {
        let now: BTreeSet<Pair> = self.touched.iter().flat_map(|&id| clashes.of(id)).map(|(pair, _)| pair).collect();
        let (old, new): (Vec<Pair>, Vec<Pair>) = now.into_iter().partition(|pair| self.before.contains(pair));
        Balance { fixed: self.before.len() - old.len(), new, remaining: old.len() }
    }
}

/// Says what a drag has done, once it has ended and that is known.
pub(super) fn announce(mut commands: Commands, tally: If<Res<Tally>>, drag: Option<Res<Drag>>, check: Check) {
    if drag.is_some() || check.is_pending() {
        return;
    }
    let balance = tally.balance(&check.clashes);
    let figures = (balance.fixed + balance.new.len() > 0).then(|| format!("{balance}."));
    let sentences: Vec<String> = figures.into_iter().chain(tally.remark.clone()).collect();
    if !sentences.is_empty() {
        commands.trigger(Notice::News(sentences.join(" ")));
    }
    commands.remove_resource::<Tally>();
}
