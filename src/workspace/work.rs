//! Reading an open project as a whole.

use super::document::Document;
use crate::formats::Report;
use crate::model::Proposals;
use crate::model::length::Units;
use crate::progress::Progress;
use crate::resolve::changes::{Change, changes};
use crate::review::groups::{self, Grouping};
use crate::review::instructions::{Instruction, instructions};
use crate::review::{Ledger, Record, Round};
use crate::scene::{Clashes, Layout};
use crate::words::counted;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

/// A view of everything in a project.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub layout: &'a Layout,
    pub clashes: &'a Clashes,
    pub proposals: &'a Proposals,
    pub ledger: &'a Ledger,
    pub document: &'a Document,
}

/// Gives a system the [`Work`].
#[derive(SystemParam)]
pub struct OpenProject<'w> {
    pub layout: Res<'w, Layout>,
    pub clashes: Res<'w, Clashes>,
    pub proposals: Res<'w, Proposals>,
    pub ledger: Res<'w, Ledger>,
    pub document: Res<'w, Document>,
}

impl OpenProject<'_> {
    pub fn work(&self) -> Work<'_> {
        let Self { layout, clashes, proposals, ledger, document } = self;
        Work { layout, clashes, proposals, ledger, document }
    }
}

/// A copy of the [`Work`], for another thread to write files from.
pub struct Snapshot {
    layout: Layout,
    clashes: Clashes,
    proposals: Proposals,
    ledger: Ledger,
    document: Document,
}

impl Snapshot {
    pub fn work(&self) -> Work<'_> {
        let Self { layout, clashes, proposals, ledger, document } = self;
        Work { layout, clashes, proposals, ledger, document }
    }
}

impl<'a> Work<'a> {
    pub fn of(world: &'a World) -> Self {
        Self {
            layout: world.resource(),
            clashes: world.resource(),
            proposals: world.resource(),
            ledger: world.resource(),
            document: world.resource(),
        }
    }

    pub fn snapshot(self) -> Snapshot {
        Snapshot {
            layout: self.layout.clone(),
            clashes: self.clashes.clone(),
            proposals: self.proposals.clone(),
            ledger: self.ledger.clone(),
            document: self.document.clone(),
        }
    }

    pub fn changes(self) -> Vec<Change> {
        changes(self.layout, self.proposals)
    }

    pub fn instructions(self, units: Units) -> Vec<Instruction> {
        instructions(self.layout, self.proposals, self.ledger, units)
    }

    /// Why the check does not cover everything that was loaded. Empty when it does.
    pub fn shortfalls(self) -> Vec<String> {
        let building = &self.layout.building;
        let settled =
            (0..).zip(&building.files).filter(|(index, file)| !file.is_typed() && !building.is_adrift(*index));
        let others = settled.map(|(_, file)| file.name()).collect::<Vec<_>>().join(", ");
        let adrift = building.adrift().iter().map(|&file| {
            format!(
                "{}: its extent meets no other file's ({others}), so it is probably in the wrong place; \
                place it, or confirm that it belongs there, with `plenum align` or in the window",
                building.files[file as usize].path.display()
            )
        });
        adrift.chain(self.layout.checker.empty_sets()).chain(self.clashes.shortfalls()).collect()
    }

    /// Whether every element was checked, and every rule had something to check.
    pub fn is_complete(self) -> bool {
        self.layout.present_count() > 0 && self.layout.building.skipped_count() == 0 && self.shortfalls().is_empty()
    }

    /// Everything that the user should know before trusting the result.
    pub fn warnings(self) -> Vec<String> {
        let building = &self.layout.building;
        let mut all = self.shortfalls();
        if self.layout.present_count() == 0 {
            all.push("there are no elements, so nothing was checked".into());
        }
        for file in &building.files {
            let path = file.path.display();
            if !file.model.skipped.is_empty() {
                all.push(format!("{path}: {} could not be checked", counted(file.model.skipped.len(), "element")));
            }
            all.extend(file.model.warnings.iter().map(|warning| format!("{path}: {warning}")));
        }
        let is_marked_gone = |record: &&Record| record.status.is_gone() && record.was.is_none();
        for record in self.ledger.listed().map(|(_, record)| record).filter(is_marked_gone) {
            all.push(format!("clash {} is marked {}, but is still in the models", record.number, record.status.name()));
        }
        all.extend(self.document.doubts.iter().chain(&self.document.notes).cloned());
        all
    }

    /// A report on the records at `indices`.
    pub fn report(self, indices: impl IntoIterator<Item = usize>, grouping: Grouping) -> Report<'a> {
        let mut groups = groups::group(self.ledger, &self.layout.building, indices, grouping);
        if grouping == Grouping::Issue {
            groups::sort_worst_first(&mut groups, self.ledger, &self.layout.building);
            groups.sort_by_key(|group| group.members(self.ledger).all(|record| record.issue_now().is_none()));
        }
        Report {
            layout: self.layout,
            clashes: self.clashes,
            ledger: self.ledger,
            groups,
            fixes: self.instructions(Units::Millimetres),
            warnings: self.warnings(),
            revision: self.ledger.rounds.last().map(Round::summary),
            most_pictures: usize::MAX,
            author: user_name(),
            progress: Progress::default(),
        }
    }
}

/// The name that comments are signed with unless the user gives another.
pub fn user_name() -> String {
    ["USER", "USERNAME"].iter().find_map(|name| std::env::var(name).ok()).unwrap_or_default()
}
