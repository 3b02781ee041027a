//! What clashes, issues and topics have in common: fields that people decide, and the history of those.

use super::history::{Cause, Choice, Entry};
use jiff::Timestamp;

pub trait Decided {
    /// The value of each thing that can be decided, always in one order.
    fn choices(&self) -> Vec<Choice>;
    /// Sets a value without a line in the history.
    fn set(&mut self, choice: Choice);
    /// Oldest first.
    fn history(&self) -> &[Entry];
    fn history_mut(&mut self) -> &mut Vec<Entry>;

    fn is_news(&self, choice: &Choice) -> bool {
        !self.choices().contains(choice)
    }

    /// Makes a decision and notes it in the history. Returns whether it changed anything.
    fn decide(&mut self, entry: Entry) -> bool {
        let is_news = self.is_news(&entry.set);
        if is_news {
            self.set(entry.set.clone());
            self.history_mut().push(entry);
        }
        is_news
    }

    /// When a person last gave a value to the thing that `choice` is a value for.
    fn last_decided(&self, choice: &Choice) -> Option<Timestamp> {
        let entries = self.history().iter().filter(|entry| entry.cause != Cause::Export && entry.set.rivals(choice));
        entries.map(|entry| entry.date).max()
    }

    /// For undo and redo, once it has taken the place of `old`. The history grows, because a report may have gone out in
    /// between. Only an import is taken back without a trace, so that it can be made again; then this returns false.
    fn note_undoing(&mut self, old: &dyn Decided) -> bool {
        let imports = |history: &[Entry]| history.iter().filter(|entry| entry.cause == Cause::Bcf).count();
        if imports(self.history()) != imports(old.history()) {
            return false;
        }
        let changed = self.choices().into_iter().filter(|choice| !old.choices().contains(choice));
        let undone = changed.map(|choice| Entry::now("", choice, Cause::Undo));
        *self.history_mut() = old.history().iter().cloned().chain(undone).collect();
        true
    }
}
