//! Decisions over new exports, several savers and BCF, on jobs of ducts through beams.

mod job;

mod approving;
mod combining;
mod deleting;
mod exchanging;
mod following;
mod meetings;
mod replacing;
mod saving;
mod weeks;
