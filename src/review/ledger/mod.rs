//! What is remembered about each clash and topic, and how it follows the scene.

pub(super) mod approval;
pub(super) mod attachment;
pub(super) mod comment;
pub(super) mod decided;
pub(super) mod deciding;
pub(super) mod following;
pub(super) mod gathering;
pub(super) mod heading;
pub(super) mod history;
pub(super) mod hole;
pub(super) mod issue;
pub(super) mod seen;

pub(super) mod record;
pub(super) mod records;
pub(super) mod rounds;
pub(super) mod status;
pub(super) mod subjects;
pub(super) mod topic;
