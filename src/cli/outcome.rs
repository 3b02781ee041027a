//! What decides the exit status of a command that ran to its end.

/// What a command that ran to its end found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Clean,
    /// Open clashes, an incomplete check, a hit on a route, a conflict that could not be resolved, or a wrong answer.
    Findings,
}
