//! Merging topics into the review.

use super::answer::{Answer, Outcome};
use super::guids::{clash_guid, comment_guid, group_guid, is_own_view};
use super::note::{Note, without_note};
use super::recognise::restore_guids;
use crate::review::meeting::{RememberedView, SavedView, Subject};
use crate::review::{Comment, Ledger, Status, Topic};
use crate::scene::Layout;
use crate::words::{abridged, counted};
use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// A warning names this many clashes.
const NAMED: usize = 20;

/// What an import did to one clash, in words.
#[derive(Clone, Debug, Serialize)]
pub struct ClashUpdate {
    pub clash: u32,
    pub changes: Vec<String>,
}

impl std::fmt::Display for ClashUpdate {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Clash {}: {}", self.clash, self.changes.join("; "))
    }
}

/// What an import did.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Imported {
    /// Topics that are about this project's clashes, whether or not they changed any.
    pub own_topics: usize,
    pub clashes_updated: usize,
    pub other_topics: usize,
    pub updates: Vec<ClashUpdate>,
    pub warnings: Vec<String>,
}

impl std::fmt::Display for Imported {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let own = counted(self.own_topics, "topic");
        let other = counted(self.other_topics, "other topic");
        write!(f, "{own} matched, {} updated, {other} imported", counted(self.clashes_updated, "clash"))
    }
}

/// Takes in a topic that is not about one of our clashes. What an export from here added to it is taken off again.
fn take_other(ledger: &mut Ledger, mut topic: Topic) {
    let note = Note::read(&topic.description);
    topic.description = without_note(&topic.description);
    let Some(known) = ledger.topics.iter().find(|known| known.guid == topic.guid) else {
        return ledger.topics.push(topic);
    };
    // A comment that was written here went out with a GUID, and its author may have been filled in.
    let is_ours = |theirs: &Comment| known.comments.iter().any(|own| comment_guid(&known.guid, own) == theirs.guid);
    topic.comments.retain(|theirs| theirs.edited.is_some() || !is_ours(theirs));
    if note.viewed.is_some() {
        let subject = Subject::Issue(known.number);
        let own = topic.viewpoints.extract_if(.., |view| is_own_view(&topic.guid, &view.guid)).next();
        let is_later = |date: &Timestamp| ledger.remembered(subject).is_none_or(|ours| ours.date < *date);
        if let Some((view, date)) = own.zip(note.viewed.filter(is_later)) {
            ledger.put_view(RememberedView { of: subject, date, view: Some(SavedView::of_viewpoint(&view).into()) });
        }
    }
    topic.join(&mut ledger.topics, note.exported.as_ref());
}

/// Our own topics update their clashes. Others are kept as they are.
pub fn merge(ledger: &mut Ledger, layout: &Layout, mut topics: Vec<Topic>) -> Imported {
    restore_guids(ledger, &mut topics);
    let mut ours = FxHashMap::default();
    for (index, record) in ledger.records.iter().enumerate().rev() {
        ours.insert(clash_guid(record), (index, false));
        ours.insert(group_guid(record), (index, true));
    }
    let mut imported = Imported::default();
    let mut outcome = Outcome::default();
    for topic in topics {
        let Some(&(oldest, is_group)) = ours.get(&topic.guid) else {
            take_other(ledger, topic);
            imported.other_topics += 1;
            continue;
        };
        imported.own_topics += 1;
        if Status::from_word(&topic.status).is_none() && !topic.status.is_empty() {
            let Topic { title, status, .. } = &topic;
            imported
                .warnings
                .push(format!("topic \"{title}\": the status \"{status}\" is not one of Plenum's, and was left out"));
        }
        let mut note = Note::read(&topic.description);
        let listed: Option<Vec<usize>> = note.members.iter().map(|&number| ledger.index_of_number(number)).collect();
        // The numbers are trusted only if they are this project's.
        let members = listed.filter(|listed| is_group && listed.iter().min() == Some(&oldest)).unwrap_or(vec![oldest]);
        if note.found.len() != members.len() {
            note.found.clear();
        }
        Answer::new(&topic, note, members, layout).take_into(ledger, &mut outcome);
    }
    let changes: BTreeMap<u32, Vec<String>> = outcome.changes;
    imported.updates = changes.into_iter().map(|(clash, changes)| ClashUpdate { clash, changes }).collect();
    imported.clashes_updated = imported.updates.len();
    let warning = |words: &str, numbers: BTreeSet<u32>| {
        let names: Vec<String> = numbers.iter().map(|number| format!("#{number}")).collect();
        (!names.is_empty()).then(|| format!("{words}: {}", abridged(&names, NAMED)))
    };
    imported.warnings.extend(warning(
        "statuses that differ with no date or comment behind them were left as they are here",
        outcome.undated,
    ));
    imported.warnings.extend(warning("decisions made here after the changes in the file were kept", outcome.overtaken));
    imported
        .warnings
        .extend(warning("decisions here that differ from an unchanged topic were kept", outcome.unchanged));
    imported
}
