//! What people write about a clash, and who wrote it when.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The present time to the second, which is all that most BCF tools keep.
pub fn this_second() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default()
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stamp {
    pub date: Timestamp,
    #[serde(default, skip_serializing_if = "is_default")]
    pub author: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comment {
    pub date: Timestamp,
    #[serde(default, skip_serializing_if = "is_default")]
    pub author: String,
    pub text: String,
    /// Empty for one that was written here and that nobody has edited.
    #[serde(default, skip_serializing_if = "is_default")]
    pub guid: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub edited: Option<Stamp>,
    /// The GUID of the viewpoint that it is about.
    #[serde(default, skip_serializing_if = "is_default")]
    pub viewpoint: String,
}

impl Comment {
    pub fn now(author: &str, text: &str) -> Self {
        Self { date: this_second(), author: author.into(), text: text.into(), ..Self::default() }
    }

    /// When it was written or last edited.
    pub fn last_date(&self) -> Timestamp {
        self.edited.as_ref().map_or(self.date, |edit| edit.date.max(self.date))
    }

    /// Whether the two are one comment, perhaps before and after an edit.
    pub fn is_same(&self, other: &Self) -> bool {
        if !self.guid.is_empty() && !other.guid.is_empty() {
            return self.guid == other.guid;
        }
        let is_edited = self.edited.is_some() || other.edited.is_some();
        self.date == other.date && self.author == other.author && (is_edited || self.text == other.text)
    }
}

/// Adds the comments that are new, and takes the later text of those that both have.
pub fn gather_comments(own: &mut Vec<Comment>, others: impl IntoIterator<Item = Comment>) {
    for other in others {
        match own.iter_mut().find(|known| known.is_same(&other)) {
            Some(known) if other.edited.is_some() && other.last_date() >= known.last_date() => *known = other,
            Some(_) => {}
            None => own.push(other),
        }
    }
    own.sort_by_key(|comment| comment.date);
}
