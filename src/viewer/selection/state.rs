//! The selection's resources, and what follows from them.

use super::cutaway::Cutaway;
use crate::geometry::{Aabb, Form, Vec3};
use crate::model::ElementId;
use crate::review::framing::would_hide;
use crate::review::key_plan::{storey_at, storey_of};
use crate::review::listing::Scope;
use crate::review::listing::filter::Order;
use crate::review::meeting::Subject;
use crate::review::{Ledger, Record, Topic};
use crate::scene::Layout;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use rustc_hash::FxHashSet;

#[derive(Resource, Default)]
pub struct Selection {
    /// All are present, except while a drag shows new parts in the place of one.
    pub elements: Vec<ElementId>,
    /// The chosen records of the ledger. The first is the clash in view.
    pub clashes: Vec<usize>,
    /// The row of the shadows panel that is drawn in the view.
    pub axis: Option<usize>,
    /// The numbers of the chosen topics. With no clash chosen, the first is in view.
    pub topics: Vec<u32>,
    /// The clash that the last click left. Hiding what was clicked goes back to it.
    pub interrupted: Option<Interrupted>,
}

pub struct Interrupted {
    pub(super) clashes: Vec<usize>,
    pub(super) elements: Vec<ElementId>,
    pub(super) ghosts: bool,
}

impl Selection {
    pub fn single(&self) -> Option<ElementId> {
        if let [id] = self.elements[..] { Some(id) } else { None }
    }

    pub fn clash_in_view<'a>(&self, ledger: &'a Ledger) -> Option<&'a Record> {
        self.clashes.first().map(|&index| &ledger.records[index])
    }

    pub fn topic_in_view<'a>(&self, ledger: &'a Ledger) -> Option<&'a Topic> {
        if !self.clashes.is_empty() {
            return None;
        }
        let number = self.topics.first()?;
        ledger.topics.iter().find(|topic| topic.number == *number)
    }

    pub fn has_issues(&self) -> bool {
        !self.clashes.is_empty() || !self.topics.is_empty()
    }

    /// The chosen clashes and topics.
    pub fn scope(&self, ledger: &Ledger) -> Scope {
        let topics = self.topics.iter().filter_map(|&number| Subject::Issue(number).topic(ledger)).collect();
        Scope { records: self.clashes.clone(), topics, order: Order::Number, is_picked: true }
    }

    /// What stands for them on an agenda, each once.
    pub fn subjects(&self, ledger: &Ledger) -> Vec<Subject> {
        let of_clashes = self.clashes.iter().map(|&index| Subject::around(&ledger.records[index]));
        let of_topics = self.topics.iter().map(|&number| Subject::Issue(number));
        let mut seen = FxHashSet::default();
        of_clashes.chain(of_topics).filter(|&subject| seen.insert(subject)).collect()
    }

    /// The two selected elements, or else those of the clash in view.
    pub fn pair(&self, ledger: &Ledger, layout: &Layout) -> Option<[ElementId; 2]> {
        let selected: Option<[ElementId; 2]> = self.elements[..].try_into().ok();
        let in_view = self.clash_in_view(ledger);
        let [a, b] = selected.or_else(|| in_view?.both())?;
        // A straight that a fix has cut is stood for by its piece at the clash.
        let point = in_view.map_or_else(|| layout.bounds_of([a, b]).center(), |record| record.seen.point.into());
        Some([layout.stand_in(a, point)?, layout.stand_in(b, point)?])
    }

    pub fn bounds(&self, layout: &Layout) -> Aabb {
        layout.bounds_of(self.elements.iter().copied())
    }

    pub fn is_locked(&self, layout: &Layout) -> bool {
        self.elements.iter().any(|&id| layout.is_locked(id))
    }

    pub fn typed(&self, layout: &Layout) -> impl Iterator<Item = ElementId> {
        self.elements.iter().copied().filter(|&id| layout.building.file(id).is_typed())
    }

    /// The one selected element, if it is a typed-in box that may be resized.
    pub fn resizable(&self, layout: &Layout) -> Option<ElementId> {
        let id = self.single()?;
        let is_box = layout.building.file(id).is_typed() && layout.solid(id).shape.form != Form::Mesh;
        (is_box && !layout.is_locked(id)).then_some(id)
    }
}

/// Elements that are not drawn. They are still checked.
#[derive(Resource, Default)]
pub struct Hidden(pub FxHashSet<ElementId>);

/// How the building was shown before an issue's own view took its place.
#[derive(Resource, Default)]
pub(super) struct SetAside(pub Option<Shown>);

pub(super) struct Shown {
    pub hidden: FxHashSet<ElementId>,
    pub is_solid: bool,
}

/// Reads what is selected and shown.
#[derive(SystemParam)]
pub struct SelectionContext<'w> {
    pub layout: Res<'w, Layout>,
    pub ledger: Res<'w, Ledger>,
    pub selection: Res<'w, Selection>,
    pub hidden: Res<'w, Hidden>,
    pub cutaway: Res<'w, Cutaway>,
}

impl SelectionContext<'_> {
    pub fn is_visible(&self, id: ElementId) -> bool {
        !self.hidden.0.contains(&id) && self.layout.is_present(id)
    }

    pub fn clash_in_view(&self) -> Option<&Record> {
        self.selection.clash_in_view(&self.ledger)
    }

    /// The other chosen conflicts of the issue in view.
    pub fn rest_of_issue(&self) -> impl Iterator<Item = &Record> {
        let chosen = self.selection.clashes.iter().map(|&index| &self.ledger.records[index]);
        chosen.filter(|record| self.clash_in_view().is_some_and(|leader| record.is_beside(leader)))
    }

    /// That of the plan, or the clash in view, or the selection, or else of `target`.
    pub fn storey(&self, target: Vec3) -> usize {
        let of_clash = || self.clash_in_view().map(|record| storey_of(&self.layout, record));
        let point = self.selection.elements.first().map_or(target, |&id| self.layout.solid(id).obb.center);
        self.cutaway
            .plan
            .map(|plan| plan.storey)
            .or_else(of_clash)
            .unwrap_or_else(|| storey_at(&self.layout.building, point))
    }

    pub fn pair(&self) -> Option<[ElementId; 2]> {
        self.selection.pair(&self.ledger, &self.layout)
    }

    /// The other element of the clash in view, if it is as broad as a wall or the selected one is buried in it.
    /// It is then only outlined, since a solid would hide what there is to see.
    pub fn outlined_obstacle(&self) -> Option<ElementId> {
        if self.cutaway.plan.is_some() {
            return None;
        }
        let [a, b] = self.pair()?;
        let own = self.selection.single()?;
        let other = if self.layout.building.origin(own) == self.layout.building.origin(a) { b } else { a };
        would_hide(self.layout.solid(other), self.layout.solid(own)).then_some(other)
    }
}
