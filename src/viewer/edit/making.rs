//! Making a plan at once, and having what it does reported.

use super::tally::Tally;
use super::wording::remarks;
use crate::model::ElementId;
use crate::resolve::{LooseEnds, Plan};
use crate::scene::Clashes;
use crate::viewer::notice::Notice;
use crate::viewer::settings::Settings;
use crate::workspace::Editor;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;

#[derive(SystemParam)]
pub(super) struct Making<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub editor: Editor<'w>,
    pub settings: Res<'w, Settings>,
    clashes: Res<'w, Clashes>,
}

impl Making<'_, '_> {
    pub fn say(&mut self, text: String) {
        self.commands.trigger(Notice::News(text));
    }

    /// Proposes a plan. What limited it, and what it has fixed and made, is said once that is known.
    pub fn follow(&mut self, label: &str, plan: &Plan) {
        let layout = self.editor.layout();
        let remark = remarks(layout, plan, &LooseEnds::of(layout, plan), self.settings.units);
        self.follow_with(label, plan, remark);
    }

    pub fn follow_with(&mut self, label: &str, plan: &Plan, remark: Option<String>) {
        if plan.changes_nothing() {
            return remark.into_iter().for_each(|sentence| self.say(sentence));
        }
        self.reported(plan.touched(), remark, |editor| editor.propose_plan(label, plan));
    }

    /// Makes a `change` to these elements, which returns the new parts that it has made.
    pub fn reported(
        &mut self,
        elements: impl Iterator<Item = ElementId>,
        remark: Option<String>,
        change: impl FnOnce(&mut Editor) -> Vec<ElementId>,
    ) {
        let mut tally = Tally::default();
        tally.take_in(elements, self.editor.layout(), &self.clashes);
        tally.touched.extend(change(&mut self.editor));
        tally.remark = remark;
        self.commands.insert_resource(tally);
    }
}
