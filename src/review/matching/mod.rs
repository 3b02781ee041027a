//! Finding remembered elements and clashes again, after a fix or a new export.

pub(super) mod finder;
pub(super) mod identity;
pub(super) mod pieces;
pub(super) mod succession;
