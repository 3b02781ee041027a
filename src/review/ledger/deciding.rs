//! Deciding about issues, whichever kind they are, and remembering how they were seen.

use crate::geometry::Pose;
use crate::review::listing::rows::Scope;
use crate::review::meeting::{Holder, RememberedView, SavedView, Subject, renumbered};
use crate::review::{Cause, Choice, Comment, Decided, Entry, Heading, Ledger, Record, Topic, is_default};
use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

impl Ledger {
    /// The records that a decision about `chosen` goes to. While any are open, the settled ones keep their status.
    pub fn affected_by(&self, choice: &Choice, chosen: &[usize]) -> Vec<usize> {
        let is_open = |index: &usize| self.records[*index].status.is_open();
        if matches!(choice, Choice::Status(_)) && chosen.iter().any(is_open) {
            return chosen.iter().copied().filter(is_open).collect();
        }
        chosen.to_vec()
    }

    /// What holds the value of `choice` for a clash: the issue of a conflict holds its heading.
    pub fn holder<'a>(&'a self, record: &'a Record, choice: &Choice) -> &'a dyn Decided {
        match record.issue_now().and_then(|number| self.issues.get(number)) {
            Some(issue) if choice.is_for_whole_issue() => issue,
            _ => record,
        }
    }

    /// Returns whether it changed anything.
    pub fn decide_on(&mut self, index: usize, entry: Entry) -> bool {
        let record = &mut self.records[index];
        match record.issue_now().and_then(|number| self.issues.get_mut(number)) {
            Some(issue) if entry.set.is_for_whole_issue() => issue.decide(entry),
            _ => record.decide(entry),
        }
    }

    /// A clash that is no longer a conflict keeps that of its old issue, until it is given one of its own.
    pub fn heading_of<'a>(&'a self, record: &'a Record) -> &'a Heading {
        let has_own = || {
            record.decided.history.iter().any(|entry| entry.set.is_for_whole_issue())
                || !is_default(&record.decided.heading)
        };
        match record.issue.and_then(|number| self.issues.get(number)) {
            Some(issue) if record.issue_now().is_some() || !has_own() => &issue.heading,
            _ => &record.decided.heading,
        }
    }

    /// Its own with that of its issue, oldest first.
    pub fn history_of(&self, record: &Record) -> Vec<Entry> {
        let mut history = record.decided.history.clone();
        if let Some(issue) =
            record.issue.and_then(|number| self.issues.get(number)).filter(|issue| !issue.history.is_empty())
        {
            history.extend_from_slice(&issue.history);
            history.sort_by_key(|entry| entry.date);
        }
        history
    }

    pub fn decide(&mut self, scope: &Scope, author: &str, choice: &Choice) {
        let entry = Entry::now(author, choice.clone(), Cause::Decision);
        for &index in &scope.records {
            self.decide_on(index, entry.clone());
        }
        for &index in &scope.topics {
            self.topics[index].decide_here(author, choice.clone());
        }
    }

    pub fn comment(&mut self, scope: &Scope, comment: &Comment) {
        for &index in &scope.records {
            self.records[index].decided.comments.push(comment.clone());
        }
        for &index in &scope.topics {
            self.topics[index].comments.push(comment.clone());
        }
    }

    pub fn raise(&mut self, topic: Topic) -> Subject {
        self.last_issue += 1;
        self.topics.push(Topic { number: self.last_issue, ..topic });
        Subject::Issue(self.last_issue)
    }

    /// Gives a number to each topic that has none, or whose number something else has.
    pub fn number_topics(&mut self) {
        if self.topics.is_empty() {
            return;
        }
        let mut taken: FxHashSet<u32> = self.issues.all().iter().map(|issue| issue.number).collect();
        self.last_issue = self.topics.iter().map(|topic| topic.number).fold(self.last_issue, u32::max);
        for topic in &mut self.topics {
            if topic.number == 0 || !taken.insert(topic.number) {
                self.last_issue += 1;
                topic.number = self.last_issue;
            }
        }
    }

    pub fn remembered(&self, subject: Subject) -> Option<&RememberedView> {
        self.views.iter().find(|remembered| remembered.of == subject)
    }

    pub fn view_of(&self, subject: Subject) -> Option<&SavedView> {
        self.remembered(subject)?.view.as_deref()
    }

    /// Whose view shows the subject. An issue that never had one takes that of one of its conflicts.
    pub fn lender_of_view(&self, subject: Subject) -> Subject {
        let is_member = |of: &Subject| match *of {
            Subject::Clash(number) => {
                self.index_of_number(number).is_some_and(|index| Subject::around(&self.records[index]) == subject)
            }
            Subject::Issue(_) => false,
        };
        if self.remembered(subject).is_some() {
            return subject;
        }
        let viewed = self.views.iter().filter(|remembered| remembered.view.is_some());
        viewed.map(|remembered| remembered.of).rfind(is_member).unwrap_or(subject)
    }

    pub fn remember(&mut self, subject: Subject, view: Option<SavedView>) {
        self.put_view(RememberedView { of: subject, date: Timestamp::now(), view: view.map(Arc::new) });
    }

    /// Its marks go too, since they were drawn for that view.
    pub fn forget_view(&mut self, subject: Subject) {
        self.remember(subject, None);
        self.meeting.marks.retain(|mark| mark.on != Holder::Subject(subject));
    }

    pub fn put_view(&mut self, view: RememberedView) {
        self.views.retain(|old| old.of != view.of);
        self.views.push(view);
    }

    /// Gives the heading, the place on the agenda, the marks and the view of each issue that has become part of another to that.
    /// `before` has the issue that each record was in.
    pub(in crate::review) fn follow_merged_issues(&mut self, before: &[Option<u32>]) {
        for (old, record) in before.iter().zip(&self.records) {
            if let (Some(old), Some(new)) = (*old, record.issue) {
                self.issues.pass_on(old, new);
            }
        }
        let standing = self.listed().filter(|(_, record)| !record.status.is_gone());
        let alive: FxHashSet<u32> = standing.filter_map(|(_, record)| record.issue).collect();
        let successor = |subject: Subject| match subject {
            Subject::Issue(old) if !alive.contains(&old) => {
                let members = before.iter().zip(&self.records).filter(|(was, _)| **was == Some(old));
                members.filter_map(|(_, record)| record.issue).find(|&new| new != old).map_or(subject, Subject::Issue)
            }
            _ => subject,
        };
        self.meeting.renumber(successor);
        self.views = renumbered(&self.views, successor);
    }

    /// Gives each conflict that an export has brought the owner and date of its issue, since those that had it may now be gone.
    /// `before` has the records from before the export.
    pub(in crate::review) fn pass_on_duties(&mut self, before: &[Record], date: Timestamp) {
        let (old, new) = self.records.split_at_mut(before.len());
        let mut of_issues = FxHashMap::<u32, Vec<Choice>>::default();
        for (record, _) in old.iter().zip(before).filter(|(_, was)| was.status.is_open()) {
            let Some(issue) = record.issue_now() else { continue };
            let given = of_issues.entry(issue).or_default();
            for choice in record.choices().into_iter().filter(|choice| choice.is_duty() && !choice.is_blank()) {
                if !given.iter().any(|earlier| earlier.rivals(&choice)) {
                    given.push(choice);
                }
            }
        }
        for record in new {
            for choice in record.issue_now().and_then(|issue| of_issues.get(&issue)).into_iter().flatten() {
                record.decide(Entry { date, ..Entry::now("", choice.clone(), Cause::Export) });
            }
        }
    }

    /// Takes the views and marks of these along with a model that is placed.
    pub(in crate::review) fn carry_views(&mut self, subjects: &FxHashSet<Subject>, motion: &Pose) {
        for remembered in self.views.iter_mut().filter(|remembered| subjects.contains(&remembered.of)) {
            if let Some(view) = &mut remembered.view {
                Arc::make_mut(view).viewpoint.place(motion);
            }
        }
        for mark in &mut self.meeting.marks {
            if matches!(mark.on, Holder::Subject(subject) if subjects.contains(&subject)) {
                mark.place(motion);
            }
        }
    }
}
