//! The lessons' names. Their pictures are in the viewer, but a server can still list them.

use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub struct Entry {
    pub name: &'static str,
    pub title: &'static str,
}

pub const LESSONS: [Entry; 12] = [
    Entry { name: "shadows", title: "Shadows in plan" },
    Entry { name: "axes", title: "Fifteen axes" },
    Entry { name: "depth", title: "Depth: overlap and push" },
    Entry { name: "sweep-and-prune", title: "Sweep and prune" },
    Entry { name: "hierarchies", title: "Bounding volume hierarchies" },
    Entry { name: "clearance", title: "Touching, clearance and duplicates" },
    Entry { name: "blocks", title: "Building blocks" },
    Entry { name: "moving", title: "Moving solids" },
    Entry { name: "boxes-lie", title: "When boxes lie" },
    Entry { name: "phases", title: "Broad phase, then narrow phase" },
    Entry { name: "where-it-fits", title: "Where it fits" },
    Entry { name: "exercises", title: "Exercises" },
];

pub fn index_of(name: &str) -> Option<usize> {
    LESSONS.iter().position(|lesson| lesson.name == name)
}

/// The name of the lesson with this name or number; with none, of the first.
pub fn find(wanted: Option<&str>) -> Result<&'static str> {
    let wanted = wanted.unwrap_or("1");
    let found = (1..).zip(LESSONS).find(|(number, lesson): &(u32, Entry)| {
        lesson.name.eq_ignore_ascii_case(wanted) || number.to_string() == wanted
    });
    let names = || LESSONS.map(|lesson| lesson.name).join(", ");
    found
        .map(|(_, lesson)| lesson.name)
        .ok_or_else(|| Error::Request(format!("there is no lesson `{wanted}`; choose from {}", names())))
}
