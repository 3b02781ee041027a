//! Whether one saved operation still fits the models, or a new export has adopted it.

use super::refits;
use crate::formats::fingerprint::fingerprint_text;
use crate::formats::project::{MoveEntry, Project, RefitEntry};
use crate::geometry::{Quat, Vec3, turn_from_degrees};
use crate::model::network::Joint;
use crate::model::{Building, ElementId, Movement, Operation, Refit};
use crate::review::{Finder, Identity, SAME_PLACE, look_alikes};

const ELSEWHERE: &str = "its model now has it somewhere else";
const ABSENT: &str = "it is not in its model any more";

pub(super) enum Fate {
    Applies(Vec<Operation>),
    Refits(Refit),
    /// The models already have it.
    Adopted,
    /// It does not fit the models. The words say what it is and why not.
    Misfit {
        what: String,
        why: &'static str,
    },
}

pub(super) struct Restorer<'a> {
    pub building: &'a Building,
    pub finder: &'a Finder<'a>,
    /// The keys of the models that were exported anew.
    pub exported: &'a [&'a str],
    /// The keys of those that are all there, in a new export or among new models. Only they confirm a removal.
    pub confirming: &'a [&'a str],
    pub project: &'a Project,
}

impl Restorer<'_> {
    fn is_new_export(&self, element: &Identity) -> bool {
        self.exported.contains(&element.model.as_str())
    }

    /// How far the file now has an element from where it was remembered.
    fn drift(&self, id: ElementId, element: &Identity) -> f64 {
        element.bounds.map_or(0.0, |bounds| self.finder.distance(id, &bounds))
    }

    /// Whether the element's box differs from the remembered one only because it is meshed or aligned better now.
    fn is_only_remeshed(&self, id: ElementId, element: &Identity) -> bool {
        let fingerprint = self.building.file(id).fingerprint.map(fingerprint_text);
        let mut coarse =
            self.project.coarse_moves.iter().filter(|coarse| Some(&coarse.fingerprint) == fingerprint.as_ref());
        let Some(coarse) = coarse.find(|coarse| coarse.id == element.id && coarse.id == self.building.facts(id).id)
        else {
            return false;
        };
        // With no clash to tell, a box that has kept its size was moved by an export.
        let size = self.building.element(id).solid.tight_bounds().size();
        coarse.was_in_force
            || element.bounds.is_some_and(|old| !Identity::unflatten(&old).size().abs_diff_eq(size, SAME_PLACE))
    }

    pub(super) fn fate_of_move(&self, entry: &MoveEntry) -> Fate {
        let misfit = |why| Fate::Misfit { what: format!("move of {}", entry.element.label()), why };
        let Some(id) = self.finder.find(&entry.element) else { return misfit(ABSENT) };
        let from_old_place =
            if self.is_only_remeshed(id, &entry.element) { 0.0 } else { self.drift(id, &entry.element) };
        let from_new_place = entry.to.map_or(f64::INFINITY, |to| self.finder.distance(id, &to));
        let has_left = from_old_place > SAME_PLACE;
        let has_arrived = from_new_place <= SAME_PLACE && from_new_place < from_old_place;
        if has_arrived && (has_left || self.is_new_export(&entry.element)) {
            return Fate::Adopted;
        }
        if has_left {
            return misfit(ELSEWHERE);
        }
        let stretch = entry.stretch.map_or(Vec3::ZERO, Vec3::from_array);
        let bow = entry.bow.map_or(Vec3::ZERO, Vec3::from_array);
        let turn = entry.rotation.map_or(Quat::IDENTITY, turn_from_degrees);
        Fate::Applies(vec![Operation::Move(id, Movement { stretch, bow, turn, offset: entry.by.into() })])
    }

    pub(super) fn fate_of_removal(&self, element: &Identity, twins: usize) -> Fate {
        let misfit = |why| Fate::Misfit { what: format!("removal of {}", element.label()), why };
        let file = self.building.files.iter().find(|file| file.key == element.model);
        if file.is_some_and(|file| file.model.skipped.iter().any(|skipped| skipped.id == element.id)) {
            return misfit("it is still in its model, but could not be loaded");
        }
        // Removing the one that is left of a pair of duplicates would leave none.
        let only_twins_are_left = twins > 0 && look_alikes(self.building, element).len() <= twins;
        let in_place = |id: ElementId| self.drift(id, element) <= SAME_PLACE;
        match self.finder.find(element) {
            Some(id) if !in_place(id) => misfit(ELSEWHERE),
            Some(id) if !only_twins_are_left => Fate::Applies(vec![Operation::Remove(id)]),
            _ if self.confirming.contains(&element.model.as_str()) => Fate::Adopted,
            _ => misfit(
                "it is not in its model, but neither is much else, as if this were the wrong file or only a part",
            ),
        }
    }

    pub(super) fn fate_of_join(&self, between: &[Identity; 2], points: &[[f64; 3]; 2], on_side: bool) -> Fate {
        let misfit = |why| Fate::Misfit { what: format!("joint at {}", between[0].label()), why };
        let [Some(a), Some(b)] = between.each_ref().map(|element| self.finder.find(element)) else {
            return misfit(ABSENT);
        };
        if between.iter().any(|element| self.is_new_export(element)) && self.building.network.joins(a, b) {
            return Fate::Adopted;
        }
        if a == b || self.drift(a, &between[0]).max(self.drift(b, &between[1])) > SAME_PLACE {
            return misfit(ELSEWHERE);
        }
        let joint = Joint::made([a, b], points.map(Vec3::from_array), on_side);
        Fate::Applies(vec![Operation::Join(joint)])
    }

    pub(super) fn fate_of_refit(&self, entry: &RefitEntry) -> Fate {
        let in_place =
            |element: &Identity| self.finder.find(element).filter(|&id| self.drift(id, element) <= SAME_PLACE);
        let is_exported_anew = entry.replaces.iter().any(|element| self.is_new_export(element));
        match refits::restore(entry, in_place) {
            Ok(refit) => Fate::Refits(refit),
            Err(_) if is_exported_anew && refits::is_adopted(entry, self.building) => Fate::Adopted,
            Err(element) => {
                let why = if self.finder.find(element).is_some() { ELSEWHERE } else { ABSENT };
                Fate::Misfit { what: format!("rerouting at {}", element.label()), why }
            }
        }
    }
}
