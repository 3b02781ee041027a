//! A file or a folder for each lesson.

mod two_boxes;

mod axes;
mod blocks;
mod boxes_lie;
mod clearance;
mod depth;
mod hierarchies;
mod homework;
mod moving;
mod phases;
mod plan;
mod sweep_and_prune;
mod where_it_fits;

pub use axes::Axes;

use super::lesson::Lesson;
use crate::lessons::LESSONS;

/// The lesson with this index in [`LESSONS`], as it starts.
pub fn start(index: usize) -> Box<dyn Lesson> {
    fn new<L: Lesson + Default + 'static>() -> Box<dyn Lesson> {
        Box::<L>::default()
    }
    const IN_ORDER: [fn() -> Box<dyn Lesson>; LESSONS.len()] = [
        new::<plan::Plan>,
        new::<axes::Axes>,
        new::<depth::Depth>,
        new::<sweep_and_prune::SweepAndPrune>,
        new::<hierarchies::Hierarchies>,
        new::<clearance::Clearance>,
        new::<blocks::Blocks>,
        new::<moving::Moving>,
        new::<boxes_lie::BoxesLie>,
        new::<phases::Phases>,
        new::<where_it_fits::WhereItFits>,
        new::<homework::Homework>,
    ];
    IN_ORDER[index]()
}
