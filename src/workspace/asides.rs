//! Saving and restoring the elements and families that are set aside.

use crate::formats::project::AsideEntry;
use crate::model::{AsideSubject, Asides};
use crate::review::{Finder, Identity};
use crate::scene::Layout;

pub(super) fn store(layout: &Layout) -> Vec<AsideEntry> {
    let entry = |(subject, reason): (&AsideSubject, &String)| {
        let (element, family) = match subject {
            AsideSubject::Element(id) => (Some(Identity::of(&layout.building, *id)), String::new()),
            AsideSubject::Family(name) => (None, name.clone()),
        };
        AsideEntry { element, family, reason: reason.clone() }
    };
    layout.asides().0.iter().map(entry).collect()
}

/// Those that apply, and those for elements that are not in the present models.
pub(super) fn restore(entries: &[AsideEntry], finder: &Finder) -> (Asides, Vec<AsideEntry>) {
    let mut asides = Asides::default();
    let mut held = Vec::new();
    for entry in entries {
        match entry.element.as_ref().map(|element| finder.find_surely(element)) {
            None => asides.set(AsideSubject::Family(entry.family.clone()), &entry.reason),
            Some(Some(id)) => asides.set(AsideSubject::Element(id), &entry.reason),
            Some(None) => held.push(entry.clone()),
        }
    }
    (asides, held)
}
