//! True sections across and along the selected run. The section pane and the "where it fits" map draw them.

mod drawing;
mod figure;
mod gaps;
mod lanes;

pub use drawing::{Drawing, Facing};
pub use figure::Figure;

use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::scene::Stage;
use crate::viewer::advisor::Advisor;
use crate::viewer::camera::View;
use crate::viewer::document::ProjectOpened;
use crate::viewer::selection::SelectionContext;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

/// The pane shows between these heights of the building, and this one at first.
const HEIGHTS: [f64; 2] = [0.4, 2.0 * drawing::HALF_HEIGHT];
const USUAL_HEIGHT: f64 = 1.9;
/// For a small pipe it starts closer: at this many times the pipe's size, and no closer than this.
const SIZES_SHOWN: f64 = 15.0;
const CLOSEST_AT_FIRST: f64 = 0.8;

pub fn plugin(app: &mut App) {
    app.init_resource::<Sections>().add_observer(act).add_observer(forget);
    app.add_systems(Update, redraw.in_set(Stage::Review));
}

#[derive(Event, Clone, Copy, Debug)]
pub enum SectionAction {
    /// `None` closes the pane.
    Show(Option<Facing>),
    /// The pane shows this many times as much.
    Zoom(f64),
}

/// What the sections are of. Their planes stay where they are while that is dragged.
#[derive(Clone, Copy, PartialEq)]
struct Subject {
    origin: ElementId,
    clash: Option<usize>,
}

#[derive(Resource)]
pub struct Sections {
    /// What the pane shows, while it is open.
    pub pane: Option<Facing>,
    /// How much of the building it shows, from its top to its bottom.
    pub height: f64,
    subject: Option<Subject>,
    drawings: Vec<Drawing>,
}

impl Default for Sections {
    fn default() -> Self {
        Self { pane: None, height: USUAL_HEIGHT, subject: None, drawings: Vec::new() }
    }
}

impl Sections {
    pub fn drawing(&self, facing: Facing) -> Option<&Drawing> {
        self.drawings.iter().find(|drawing| drawing.facing == facing)
    }
}

fn act(action: On<SectionAction>, mut sections: ResMut<Sections>) {
    match *action {
        SectionAction::Show(facing) => sections.pane = facing,
        SectionAction::Zoom(factor) => sections.height = (sections.height * factor).clamp(HEIGHTS[0], HEIGHTS[1]),
    }
}

fn forget(_: On<ProjectOpened>, mut sections: ResMut<Sections>) {
    sections.subject = None;
    sections.drawings.clear();
}

fn redraw(context: SelectionContext, view: Res<View>, advisor: Res<Advisor>, mut sections: ResMut<Sections>) {
    let layout = &context.layout;
    let element = context.selection.elements.first().map(|&id| layout.building.host_or_self(id));
    let clash = context.selection.clashes.first().copied();
    let subject = element.map(|id| Subject { origin: layout.building.origin(id), clash });
    if std::mem::replace(&mut sections.subject, subject) != subject {
        // A corridor stays where it is when another of its runs is taken hold of.
        let origin = subject.filter(|subject| subject.clash.is_none()).map(|subject| subject.origin);
        sections
            .drawings
            .retain(|drawing| drawing.lanes().any(|lane| Some(layout.building.origin(lane.element)) == origin));
        if sections.drawings.is_empty() {
            let size = element.and_then(|id| layout.building.service_size(id));
            sections.height =
                size.map_or(USUAL_HEIGHT, |size| (size * SIZES_SHOWN).clamp(CLOSEST_AT_FIRST, USUAL_HEIGHT));
        }
        for drawing in &mut sections.drawings {
            drawing.origin = origin.unwrap_or(drawing.origin);
            drawing.redraw(layout);
        }
    }
    let wanted = [sections.pane, advisor.wants_map().then_some(Facing::Across)];
    sections.drawings.retain(|drawing| wanted.contains(&Some(drawing.facing)));
    if layout.is_changed() {
        sections.drawings.iter_mut().for_each(|drawing| drawing.redraw(layout));
    }
    let Some(element) = element else { return };
    let place = context.clash_in_view().map_or(view.camera.target, |record| Vec3::from_array(record.seen.point));
    for facing in wanted.into_iter().flatten() {
        if sections.drawing(facing).is_none() {
            sections.drawings.push(Drawing::new(layout, element, facing, place, view.camera.right()));
        }
    }
}
