//! Measuring between corners, edges, faces and whole elements. A measurement stays with its elements as they move.

mod anchor;
mod span;

pub use anchor::Anchor;
pub use span::Mark;

use crate::geometry::Vec3;
use crate::review::meeting::Measurement;
use crate::scene::{Layout, Stage};
use crate::viewer::document::ProjectOpened;
use crate::viewer::selection::SelectionContext;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<Measures>().add_observer(act).add_observer(forget);
    app.add_systems(Update, follow.in_set(Measured).in_set(Stage::Review));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Measured;

#[derive(Event, Clone, Debug)]
pub enum MeasureAction {
    /// The pointer is over this.
    Point(Option<Anchor>),
    /// Begins a measurement here, or ends one. `None` drops the one that is begun.
    Pick(Option<Anchor>),
    /// The shortest gap of the two selected elements, or those of the clash in view.
    Gap,
    Clear,
    /// Those of a saved view take the place of the others. One whose element has moved since is left out.
    Restore(Vec<Measurement>),
}

#[derive(Resource, Default)]
pub struct Measures {
    pub pointed: Option<Anchor>,
    pub begun: Option<Anchor>,
    made: Vec<[Anchor; 2]>,
    /// The ends of each that is made, as the elements stand now.
    pub spans: Vec<[Vec3; 2]>,
    is_stale: bool,
}

impl Measures {
    pub fn is_empty(&self) -> bool {
        self.made.is_empty() && self.begun.is_none()
    }

    pub fn saved(&self, layout: &Layout) -> Vec<Measurement> {
        let save = |anchors: &[Anchor; 2]| {
            let elements = [anchors[0].element(layout)?, anchors[1].element(layout)?];
            Some(Measurement::new(layout, elements, span_of(anchors, layout)?, anchors.iter().all(Anchor::is_whole)))
        };
        self.made.iter().filter_map(save).collect()
    }
}

fn span_of([a, b]: &[Anchor; 2], layout: &Layout) -> Option<[Vec3; 2]> {
    Some(span::between(&a.mark(layout)?, &b.mark(layout)?))
}

fn anchors_of(saved: &Measurement, layout: &Layout) -> Option<[Anchor; 2]> {
    let elements = saved.elements_in(layout)?;
    Some([0, 1].map(|end| {
        let place = Vec3::from_array(saved.ends[end]);
        if saved.is_gap { Anchor::whole(elements[end], place) } else { Anchor::spot(layout, elements[end], place) }
    }))
}

fn act(action: On<MeasureAction>, context: SelectionContext, mut measures: ResMut<Measures>) {
    match *action.event() {
        MeasureAction::Point(anchor) => {
            measures.pointed = anchor;
            return;
        }
        MeasureAction::Pick(anchor) => match measures.begun.take() {
            Some(first) => measures.made.extend(anchor.map(|second| [first, second])),
            None => measures.begun = anchor,
        },
        MeasureAction::Gap => {
            let Some(pair) = context.pair() else { return };
            // Should one be cut into parts, the part nearest to the other takes its place.
            let near = |own: usize| {
                context.layout.solid(pair[own]).closest_surface_point(context.layout.solid(pair[1 - own]).obb.center)
            };
            let place = context.clash_in_view().map(|record| Vec3::from_array(record.seen.point));
            measures.made.push([0, 1].map(|own| Anchor::whole(pair[own], place.unwrap_or_else(|| near(own)))));
        }
        MeasureAction::Clear => *measures = Measures::default(),
        MeasureAction::Restore(ref saved) => {
            let made = saved.iter().filter_map(|saved| anchors_of(saved, &context.layout)).collect();
            *measures = Measures { made, ..Measures::default() };
        }
    }
    measures.is_stale = true;
}

fn forget(opened: On<ProjectOpened>, mut measures: ResMut<Measures>) {
    if !opened.has_same_ids {
        *measures = Measures::default();
    }
}

fn follow(layout: Res<Layout>, mut measures: ResMut<Measures>) {
    if measures.is_stale || (layout.is_changed() && !measures.made.is_empty()) {
        measures.spans = measures.made.iter().filter_map(|anchors| span_of(anchors, &layout)).collect();
        measures.is_stale = false;
    }
}
