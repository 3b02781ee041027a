//! What the fields of the rules need.

use crate::viewer::review::{Overview, Stock};
use crate::viewer::ui::controls::Controls;
use std::cell::RefCell;

/// The name of the rule that a job starts with.
pub const EVERYTHING: &str = "Everything";

pub struct Context<'a, 'w, 's> {
    pub controls: &'a Controls<'w, 's>,
    pub overview: &'a Overview,
    pub stock: &'a Stock,
    /// Which sets of the open rule are unfolded, and so are coloured in the view.
    pub open_sets: RefCell<[bool; 2]>,
}
