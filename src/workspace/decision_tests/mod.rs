//! Decisions over new exports, several savers and BCF, on jobs of ducts through beams.

mod job;

mod exchanging;
mod following;
mod meetings;
mod saving;
mod weeks;
