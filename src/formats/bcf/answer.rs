//! What one of our own topics, when it comes back, changes in its clashes.
//!
//! A field counts only if somebody changed it after the export, or if the export was another person's
//! and they had decided it. Each change is taken once, however often the file is imported.

use super::guids::{comment_guid, guid_in_topic, is_own_view};
use super::note::{self, Found, Note};
use super::xml::xml_text;
use crate::review::meeting::{RememberedView, SavedView, Subject};
use crate::review::viewpoint::Viewpoint;
use crate::review::{
    Approval, Cause, Choice, Comment, Decided, Details, Entry, Fields, Hole, Ledger, Record, Stamp, Status, Topic,
    approval_holds, this_second,
};
use crate::scene::Layout;
use jiff::Timestamp;
use std::collections::{BTreeMap, BTreeSet};

/// What an import has done so far, by clash number.
#[derive(Default)]
pub struct Outcome {
    pub changes: BTreeMap<u32, Vec<String>>,
    /// The topic has another status, but nothing shows that a person gave it.
    pub undated: BTreeSet<u32>,
    /// Somebody changed the topic, but a decision here is later.
    pub overtaken: BTreeSet<u32>,
    /// Nobody changed the topic, and it is out of date.
    pub unchanged: BTreeSet<u32>,
}

impl Outcome {
    fn note(&mut self, record: &Record, change: String) {
        self.changes.entry(record.number).or_default().push(change);
    }
}

enum Verdict {
    Take(Stamp),
    Undated,
    Overtaken,
    Unchanged,
}

pub struct Answer<'a> {
    topic: &'a Topic,
    note: Note,
    /// Indices into the ledger, in the order of the note.
    members: Vec<usize>,
    /// Stands for the export that the topic comes from. Empty if its note is gone.
    export: String,
    layout: &'a Layout,
}

impl<'a> Answer<'a> {
    pub fn new(topic: &'a Topic, note: Note, members: Vec<usize>, layout: &'a Layout) -> Self {
        let export = if note.exported.is_some() { note.fingerprint() } else { String::new() };
        Self { topic, note, members, export, layout }
    }

    pub fn take_into(&self, ledger: &mut Ledger, outcome: &mut Outcome) {
        let records: Vec<&Record> = self.members.iter().map(|&index| &ledger.records[index]).collect();
        let ours = note::summary(ledger, &records);
        let is_new = |comment: &&Comment| records.iter().all(|record| !self.knows(record, comment));
        let new_comments: Vec<&Comment> = self.topic.comments.iter().filter(is_new).collect();
        let is_unknown = |view: &&Viewpoint| {
            !is_own_view(&self.topic.guid, &view.guid)
                && records.iter().flat_map(|record| &record.decided.viewpoints).all(|known| !known.is_copied_by(view))
        };
        let new_views: Vec<&Viewpoint> = self.topic.viewpoints.iter().filter(is_unknown).collect();
        let evidence = self.evidence(&new_comments);
        let topic = self.topic;
        let given = |choice: Choice| (!choice.is_blank()).then_some(choice);
        let said: Fields<Option<Choice>> = [
            Status::from_word(&topic.status).map(Choice::Status),
            // Some tools drop fields that they do not use, so a blank one clears nothing.
            given(Choice::Assignee(topic.assignee.clone())),
            given(Choice::Due(topic.due)),
            self.note.given_title(&topic.title).map(Choice::Title).and_then(given),
            given(Choice::Priority(topic.details.priority.clone())),
            given(Choice::Labels(topic.details.labels.clone())),
        ];
        for (place, &index) in self.members.iter().enumerate() {
            let found_on = ledger.found_on(&ledger.records[index]);
            for (field, choice) in said.iter().enumerate() {
                let Some(choice) = choice.as_ref().filter(|&choice| *choice != ours[field]) else { continue };
                // Another of its conflicts has taken this to the issue already.
                if choice.is_for_whole_issue() && !ledger.holder(&ledger.records[index], choice).is_news(choice) {
                    continue;
                }
                let record = &ledger.records[index];
                match self.judge(ledger.holder(record, choice), field, choice, &ours[field], evidence.as_ref()) {
                    Verdict::Take(stamp) => self.take(ledger, place, choice, stamp, outcome),
                    Verdict::Undated => _ = outcome.undated.insert(record.number),
                    Verdict::Overtaken => _ = outcome.overtaken.insert(record.number),
                    Verdict::Unchanged => _ = outcome.unchanged.insert(record.number),
                }
            }
            let record = &mut ledger.records[index];
            self.take_comments(record, &new_comments, outcome);
            // Pictures and documents are large, so a group's go to one of its clashes.
            let is_first = self.members.iter().min() == Some(&index);
            if is_first {
                self.take_viewpoints(record, outcome);
            }
            self.take_details(record, found_on, is_first, outcome);
        }

        self.take_view(ledger, &new_views, outcome);
    }

    /// A view that was set up in another copy of the project stands if it is the later. One that another tool has
    /// added becomes the view of an issue that has none.
    fn take_view(&self, ledger: &mut Ledger, new_views: &[&Viewpoint], outcome: &mut Outcome) {
        let Some(subject) = Subject::of(ledger, &self.members) else { return };
        let of_issue = ledger.remembered(ledger.lender_of_view(Subject::around(&ledger.records[self.members[0]])));
        let known = ledger.remembered(subject).or(of_issue).map(|remembered| remembered.date);
        if let Some(date) = self.note.viewed.filter(|&date| Some(date) > known)
            && let Some(view) = self.topic.viewpoints.iter().find(|view| is_own_view(&self.topic.guid, &view.guid))
        {
            let view = SavedView { ghosts: true, ..SavedView::of_viewpoint(view) };
            ledger.put_view(RememberedView { of: subject, date, view: Some(view.into()) });
            outcome.note(&ledger.records[self.members[0]], "its view".into());
        } else if let Some(view) = new_views.iter().find(|view| view.has_camera() && ledger.view_of(subject).is_none())
        {
            ledger.remember(subject, Some(SavedView::of_viewpoint(view)));
        }
    }

    /// The latest sign that a person has worked on the topic since it was exported.
    fn evidence(&self, new_comments: &[&Comment]) -> Option<Stamp> {
        let modified = self.topic.details.modified.clone().filter(|stamp| Some(stamp.date) != self.note.modified);
        let comments =
            new_comments.iter().map(|comment| Stamp { date: comment.last_date(), author: comment.author.clone() });
        comments.chain(modified).max_by_key(|stamp| stamp.date)
    }

    /// What to do about a field in which the topic says `choice`, and our clashes together say `ours`.
    fn judge(
        &self,
        holder: &dyn Decided,
        field: usize,
        choice: &Choice,
        ours: &Choice,
        evidence: Option<&Stamp>,
    ) -> Verdict {
        let is_status = matches!(choice, Choice::Status(_));
        let claims_fix = matches!(choice, Choice::Status(status) if status.is_gone());
        // A claim that the clash has gone is also overtaken by an export that still has it.
        let entries = holder
            .history()
            .iter()
            .filter(|entry| entry.set.rivals(choice) && (claims_fix || entry.cause != Cause::Export));
        let is_later = |date: Timestamp| entries.clone().all(|entry| entry.date < date);
        let now = || Stamp { date: Timestamp::now(), author: String::new() };
        let Some(exported) = self.note.exported.as_ref().map(|exported| &exported[field]) else {
            return match evidence {
                Some(stamp) if is_later(stamp.date) => Verdict::Take(stamp.clone()),
                Some(_) => Verdict::Overtaken,
                None if is_status => Verdict::Undated,
                None if ours.is_blank() && entries.count() == 0 => Verdict::Take(now()),
                None => Verdict::Overtaken,
            };
        };
        let taken = entries.clone().rfind(|entry| entry.answers == self.export);
        let last_said = taken.map_or(exported, |entry| &entry.set);
        if choice == last_said {
            let theirs = self.note.decided[field].filter(|&date| taken.is_none() && is_later(date));
            let author = self.topic.details.modified.as_ref().map(|stamp| stamp.author.clone()).unwrap_or_default();
            return theirs.map_or(Verdict::Unchanged, |date| Verdict::Take(Stamp { date, author }));
        }
        // We still say what they started from, or nobody here has said anything.
        let is_unopposed =
            ours == last_said || holder.last_decided(choice) == self.note.decided[field] && !self.note.found.is_empty();
        match evidence {
            Some(stamp) if taken.is_some_and(|entry| stamp.date <= entry.date) => Verdict::Overtaken,
            Some(stamp) if is_unopposed || is_later(stamp.date) => Verdict::Take(stamp.clone()),
            None if is_status => Verdict::Undated,
            None if is_unopposed && taken.is_none() => Verdict::Take(now()),
            _ => Verdict::Overtaken,
        }
    }

    /// `place` is that of the clash among the members.
    fn take(&self, ledger: &mut Ledger, place: usize, choice: &Choice, stamp: Stamp, outcome: &mut Outcome) {
        let index = self.members[place];
        let before = ledger.records[index].status;
        // A group that was open, and is now open in another way, says nothing about its approved members.
        let was_open = matches!(&self.note.exported, Some([Choice::Status(status), ..]) if status.is_open());
        let stays_open = was_open && matches!(choice, Choice::Status(status) if status.is_open());
        if self.members.len() > 1 && stays_open && !before.is_open() {
            return;
        }
        let Stamp { date, author } = stamp;
        if !ledger.decide_on(
            index,
            Entry { date, author, set: choice.clone(), cause: Cause::Bcf, answers: self.export.clone() },
        ) {
            return;
        }
        let mut words = match choice {
            Choice::Status(_) => format!("{} → {choice}", before.name()),
            _ => choice.to_string(),
        };
        let is_reshaped = ledger.rounds.iter().any(|round| round.reshaped.contains(&ledger.records[index].number));
        let record = &mut ledger.records[index];
        if let Some(&Found { kind, size, point, hole }) = self.note.found.get(place)
            && *choice == Choice::Status(Status::Approved)
        {
            // A topic without its hole is older than any round that notes what it has reshaped.
            let hole = hole.or(is_reshaped.then(|| Hole::unknown(point)));
            record.decided.approval = Some(Approval { kind, size, point, hole, nature: record.seen.nature });
            if !before.is_gone() && record.both().is_some_and(|both| !approval_holds(record, both, self.layout)) {
                words += " as it was exported, but it has grown since, or moved, and stays open";
            }
        }
        outcome.note(record, words);
    }

    /// Whether `theirs` is the comment that we have as `own`.
    fn is_copy(&self, own: &Comment, theirs: &Comment) -> bool {
        let exported_as = comment_guid(&self.topic.guid, own);
        let has_guid = theirs.guid == exported_as || theirs.guid == guid_in_topic(&self.topic.guid, &exported_as);
        has_guid || (own.date.as_second() == theirs.date.as_second() && xml_text(&own.text) == theirs.text)
    }

    fn knows(&self, record: &Record, theirs: &Comment) -> bool {
        let is_withdrawn = record.decided.history.iter().any(|entry| entry.set == Choice::Withdrawn(theirs.date));
        let was_ours =
            theirs.guid == comment_guid(&self.topic.guid, &Comment { guid: String::new(), ..theirs.clone() });
        (is_withdrawn && was_ours) || record.decided.comments.iter().any(|own| self.is_copy(own, theirs))
    }

    fn take_comments(&self, record: &mut Record, new_comments: &[&Comment], outcome: &mut Outcome) {
        let mut changes = Vec::new();
        for theirs in &self.topic.comments {
            let Some(own) = record.decided.comments.iter_mut().find(|own| self.is_copy(own, theirs)) else { continue };
            let is_later =
                own.edited.as_ref().is_none_or(|ours| theirs.edited.as_ref().is_some_and(|edit| edit.date > ours.date));
            if xml_text(&own.text) != theirs.text && is_later && !theirs.text.is_empty() {
                own.guid = comment_guid(&self.topic.guid, own);
                own.text.clone_from(&theirs.text);
                // The edit gets a date in any case, so that an older copy cannot take it back.
                own.edited =
                    theirs.edited.clone().or(Some(Stamp { date: this_second(), author: theirs.author.clone() }));
                changes.push(format!("a comment edited to \"{}\"", own.text));
            }
        }
        for &comment in new_comments {
            record.decided.comments.push(comment.clone());
            changes.push(format!("a comment from {}", comment.author));
        }
        if !new_comments.is_empty() {
            record.decided.comments.sort_by_key(|comment| comment.date);
        }
        for change in changes {
            outcome.note(record, change);
        }
    }

    fn take_viewpoints(&self, record: &mut Record, outcome: &mut Outcome) {
        let topic = &self.topic.guid;
        for view in self.topic.viewpoints.iter().filter(|view| !is_own_view(topic, &view.guid)) {
            if record.decided.viewpoints.iter().all(|known| !known.is_copied_by(view)) {
                record.decided.viewpoints.push(view.clone());
                outcome.note(record, "a viewpoint".into());
            }
        }
    }

    /// `found_on` is the creation date that we write when the record keeps none.
    fn take_details(&self, record: &mut Record, found_on: Option<Timestamp>, takes_files: bool, outcome: &mut Outcome) {
        let known = record.decided.details.as_deref().cloned().unwrap_or_default();
        let mut theirs =
            Details { files: Vec::new(), priority: String::new(), labels: Vec::new(), ..self.topic.details.clone() };
        theirs.modified.take_if(|stamp| Some(stamp.date) == self.note.modified);
        theirs.created.take_if(|stamp| known.created.is_none() && Some(stamp.date) == found_on);
        if theirs.kind == "Clash" {
            theirs.kind.clear();
        }
        if !takes_files {
            theirs.documents.clear();
            theirs.snippet = None;
        }
        theirs.keep_attachments(&known);
        let says = |details: &Details| Details { created: None, modified: None, ..details.clone() };
        // Without a date, what the topic has can fill a blank, but may be older than what is here.
        let has_more = theirs.documents.len() > known.documents.len();
        let is_later = has_more || theirs.modified_date() > known.modified_date() || says(&known) == Details::default();
        if is_later && says(&theirs) != says(&known) {
            outcome.note(
                record,
                Some(theirs.in_words()).filter(|words| !words.is_empty()).unwrap_or("other fields".into()),
            );
        }
        if is_later && outcome.changes.contains_key(&record.number) {
            theirs.created = theirs.created.or(known.created);
            record.decided.details = (theirs != Details::default()).then(|| Box::new(theirs));
        }
    }
}
