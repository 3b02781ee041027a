//! Undo and redo of edits.

use super::Scene;
use crate::model::{Edit, ElementId};

struct Step {
    label: String,
    /// Each element with its edit before and after.
    changes: Vec<(ElementId, [Edit; 2])>,
}

#[derive(Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
}

impl History {
    /// Applies `edits` as one step. Returns whether anything changed.
    pub fn apply(
        &mut self,
        scene: &mut Scene,
        label: &str,
        edits: impl IntoIterator<Item = (ElementId, Edit)>,
    ) -> bool {
        let changes = edits.into_iter().map(|(id, after)| (id, [scene.edit(id), after]));
        let changes: Vec<_> = changes.filter(|(_, [before, after])| before != after).collect();
        if changes.is_empty() {
            return false;
        }
        scene.request(changes.iter().map(|&(id, [_, after])| (id, after)));
        self.done.push(Step { label: label.into(), changes });
        self.undone.clear();
        true
    }

    pub fn next_undo(&self) -> Option<&str> {
        self.done.last().map(|step| step.label.as_str())
    }

    pub fn next_redo(&self) -> Option<&str> {
        self.undone.last().map(|step| step.label.as_str())
    }

    pub fn undo(&mut self, scene: &mut Scene) {
        replay(&mut self.done, &mut self.undone, 0, scene);
    }

    pub fn redo(&mut self, scene: &mut Scene) {
        replay(&mut self.undone, &mut self.done, 1, scene);
    }
}

fn replay(from: &mut Vec<Step>, to: &mut Vec<Step>, side: usize, scene: &mut Scene) {
    if let Some(step) = from.pop() {
        scene.request(step.changes.iter().map(|&(id, edits)| (id, edits[side])));
        to.push(step);
    }
}
