//! Knowing a topic again after a server has given it a new GUID.

use super::guids::{clash_guid, group_guid, is_own_view, own_view_head, topic_mark};
use super::note::Note;
use crate::review::{Ledger, Record, Topic};
use rustc_hash::{FxHashMap, FxHashSet};

/// Gives each such topic back the GUID that it left with. One that stands beside its original is a copy that somebody
/// made, and stays a topic of its own.
pub fn restore_guids(ledger: &Ledger, topics: &mut [Topic]) {
    let of_clashes = ledger.records.iter().flat_map(|record| [clash_guid(record), group_guid(record)]);
    let known: FxHashSet<String> = of_clashes.chain(ledger.topics.iter().map(|topic| topic.guid.clone())).collect();
    let mut present: FxHashSet<String> = topics.iter().map(|topic| topic.guid.clone()).collect();
    if present.is_subset(&known) {
        return;
    }
    let by_mark: FxHashMap<String, &String> = known.iter().map(|guid| (topic_mark(guid), guid)).collect();
    let by_view: FxHashMap<String, &String> = known.iter().map(|guid| (own_view_head(guid), guid)).collect();
    let head_length = own_view_head("").len();
    for topic in topics.iter_mut().filter(|topic| !known.contains(&topic.guid)) {
        let note = Note::read(&topic.description);
        let of_view = topic.viewpoints.iter().find_map(|view| by_view.get(view.guid.get(..head_length)?));
        let original = by_mark.get(&note.topic).or(of_view).map(|&guid| guid.clone());
        let original = original.or_else(|| by_selection(ledger, topic, &note)).or_else(|| by_creation(ledger, topic));
        let Some(original) = original.filter(|guid| present.insert(guid.clone())) else { continue };
        // Our own viewpoint comes first, and must not pass for one that somebody added.
        if !note.found.is_empty()
            && !topic.viewpoints.iter().any(|view| is_own_view(&original, &view.guid))
            && let [only] = &mut topic.viewpoints[..]
        {
            only.guid = own_view_head(&original);
        }
        topic.guid = original;
    }
}

/// For a note that does not name its topic, as none did before version 3: the clashes whose elements it selects.
fn by_selection(ledger: &Ledger, topic: &Topic, note: &Note) -> Option<String> {
    if note.exported.is_none() || !note.topic.is_empty() {
        return None;
    }
    let selected = &topic.viewpoints.first()?.selected;
    let is_selected = |record: &&Record| selected.contains(&record.a.id) && selected.contains(&record.b.id);
    if let Some(&oldest) = note.members.iter().min() {
        return Some(&ledger.records[ledger.index_of_number(oldest)?]).filter(is_selected).map(group_guid);
    }
    match Vec::from_iter(ledger.records.iter().filter(is_selected))[..] {
        [only] => Some(clash_guid(only)),
        _ => None,
    }
}

/// Another tool's topic goes back without a note unless something was decided about it here.
fn by_creation(ledger: &Ledger, topic: &Topic) -> Option<String> {
    let created = topic.details.created.as_ref()?.date;
    let is_same = |known: &&Topic| {
        known.details.created.as_ref().is_some_and(|own| own.date == created)
            && known.title == topic.title
            && known.description == topic.description
    };
    match Vec::from_iter(ledger.topics.iter().filter(is_same))[..] {
        [only] => Some(only.guid.clone()),
        _ => None,
    }
}
