//! What is remembered about each clash and topic, and how it follows the scene.

pub(super) mod attachment;
pub(super) mod comment;
pub(super) mod deciding;
pub(super) mod following;
pub(super) mod history;
pub(super) mod issues;
pub(super) mod record;
pub(super) mod records;
pub(super) mod rounds;
pub(super) mod status;
pub(super) mod subjects;
pub(super) mod topic;
