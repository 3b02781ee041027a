//! Deciding about issues, whichever kind they are, and remembering how they were seen.

use crate::geometry::Pose;
use crate::review::listing::rows::Scope;
use crate::review::meeting::{Holder, RememberedView, SavedView, Subject, renumbered};
use crate::review::{Cause, Choice, Comment, Entry, Ledger, Record, Topic};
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
        if !choice.is_for_whole_issue() {
            return chosen.to_vec();
        }
        let subjects: FxHashSet<Subject> = chosen.iter().map(|&index| Subject::around(&self.records[index])).collect();
        self.listed()
            .filter(|(_, record)| subjects.contains(&Subject::around(record)))
            .map(|(index, _)| index)
            .collect()
    }

    pub fn decide(&mut self, scope: &Scope, author: &str, choice: &Choice) {
        let entry = Entry::now(author, choice.clone(), Cause::Decision);
        for &index in &scope.records {
            self.records[index].decide(entry.clone());
        }
        for &index in &scope.topics {
            self.topics[index].decide(author, choice.clone());
        }
    }

    pub fn comment(&mut self, scope: &Scope, comment: &Comment) {
        for &index in &scope.records {
            self.records[index].comments.push(comment.clone());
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
        let mut taken: FxHashSet<u32> = self.records.iter().filter_map(|record| record.issue).collect();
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

    /// Gives the place on the agenda, the marks and the view of each issue that has become part of another to that.
    /// `before` has the issue that each record was in.
    pub(in crate::review) fn follow_merged_issues(&mut self, before: &[Option<u32>]) {
        let standing = self.listed().filter(|(_, record)| !record.status.is_gone());
        let alive: FxHashSet<u32> = standing.filter_map(|(_, record)| record.issue).collect();
        let heir = |subject: Subject| match subject {
            Subject::Issue(old) if !alive.contains(&old) => {
                let members = before.iter().zip(&self.records).filter(|(was, _)| **was == Some(old));
                members.filter_map(|(_, record)| record.issue).find(|&new| new != old).map_or(subject, Subject::Issue)
            }
            _ => subject,
        };
        self.meeting.renumber(heir);
        self.views = renumbered(&self.views, heir);
    }

    /// Gives each conflict that an export has brought what its issue had, since those that had it may now be gone.
    /// `before` has the records from before the export.
    pub(in crate::review) fn pass_on_particulars(&mut self, before: &[Record], date: Timestamp) {
        let (old, new) = self.records.split_at_mut(before.len());
        let mut of_issues = FxHashMap::<u32, Vec<Choice>>::default();
        for (record, _) in old.iter().zip(before).filter(|(_, was)| was.status.is_open()) {
            let Some(issue) = record.issue_now() else { continue };
            let given = of_issues.entry(issue).or_default();
            for choice in record.choices().into_iter().filter(|choice| choice.is_particular() && !choice.is_blank()) {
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
