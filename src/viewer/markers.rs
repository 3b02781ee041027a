//! A marker on each open issue in the list. Those that would cover each other on the screen become one.

use super::camera::{Lens, View};
use super::drag::Drag;
use super::review::ClashList;
use super::selection::{SelectionAction, SelectionContext};
use crate::geometry::{Aabb, Vec3};
use crate::review::key_plan::storey_of;
use crate::scene::Stage;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;
use bevy_egui::egui::{Pos2, Rect, Vec2};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// In points: the middles of two markers are no nearer than this, and a click within the other means one.
const SPACING: f32 = 32.0;
const REACH: f32 = 13.0;
/// Issues that lie within this of each other, as they are seen, would not part however near the view came.
const INSEPARABLE: f64 = 0.15;
/// A cluster is framed with this much round it.
const ROUND_CLUSTER: f64 = 0.8;

/// The list that the markers follow is brought up to date in [`Stage::Review`].
pub fn plugin(app: &mut App) {
    app.init_resource::<Markers>().add_observer(choose_by_box).add_systems(Update, place.in_set(Stage::Paint));
}

struct Issue {
    number: u32,
    point: Vec3,
    storey: usize,
    records: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Marker {
    pub place: Pos2,
    /// The number and the listed records of its worst issue.
    pub number: u32,
    pub records: Vec<usize>,
    /// How many issues it stands for.
    pub count: usize,
    /// What to frame to see them apart, if that would.
    pub spread: Option<Aabb>,
}

#[derive(Resource, Default)]
pub struct Markers {
    pub shown: Vec<Marker>,
    /// The box that is being drawn to choose issues.
    pub frame: Option<Rect>,
    issues: Vec<Issue>,
}

/// Choosing the issues in a box that is drawn on a plan.
#[derive(Event, Clone, Copy, Debug)]
pub enum BoxAction {
    Stretch(Rect),
    Finish,
}

fn choose_by_box(
    action: On<BoxAction>,
    mut commands: Commands,
    mut markers: ResMut<Markers>,
    context: SelectionContext,
    view: Res<View>,
) {
    if let BoxAction::Stretch(frame) = *action {
        markers.frame = Some(frame);
        return;
    }
    let Some((frame, plan)) = markers.frame.take().zip(context.cutaway.plan) else { return };
    let lens = view.lens();
    let inside =
        markers.issues.iter().filter(|issue| issue.storey == plan.storey && frame.contains(lens.project(issue.point)));
    let records = inside.flat_map(|issue| &issue.records).copied().collect();
    commands.trigger(SelectionAction::ChooseIssues { records, topics: Vec::new() });
}

impl Markers {
    pub fn at(&self, position: Pos2) -> Option<&Marker> {
        self.shown.iter().find(|marker| marker.place.distance(position) <= REACH)
    }
}

fn place(
    context: SelectionContext,
    list: Res<ClashList>,
    view: Res<View>,
    drag: Option<Res<Drag>>,
    mut markers: ResMut<Markers>,
) {
    if list.is_changed() || context.ledger.is_changed() {
        markers.issues = issues(&context, &list);
    }
    let cutaway = &context.cutaway;
    let in_view = context.clash_in_view().map(|record| record.issue_now());
    let is_looked_at =
        |issue: &Issue| in_view == Some(Some(issue.number)) && context.selection.clashes.len() <= issue.records.len();
    // They would hide what is being looked at closely.
    let are_wanted = drag.is_none() && !cutaway.ghosts && (in_view.is_none() || cutaway.plan.is_some());
    let is_shown = |issue: &&Issue| match (cutaway.plan, cutaway.section) {
        _ if !are_wanted || is_looked_at(issue) => false,
        (Some(plan), _) => issue.storey == plan.storey,
        (None, section) => section.is_none_or(|section| section.contains(issue.point)),
    };
    markers.shown = clustered(markers.issues.iter().filter(is_shown), &view.lens());
}

/// Worst first, as they are numbered. Each is marked at its first listed conflict.
fn issues(context: &SelectionContext, list: &ClashList) -> Vec<Issue> {
    let mut issues = BTreeMap::<u32, Issue>::new();
    for index in list.records() {
        let Some(record) = context.ledger.records.get(index).filter(|record| record.status.is_open()) else { continue };
        let Some(number) = record.issue_now() else { continue };
        let point = Vec3::from_array(record.seen.point);
        let new = || Issue { number, point, storey: storey_of(&context.layout, record), records: Vec::new() };
        issues.entry(number).or_insert_with(new).records.push(index);
    }
    issues.into_values().collect()
}

fn clustered<'a>(issues: impl Iterator<Item = &'a Issue>, lens: &Lens) -> Vec<Marker> {
    let mut clusters: Vec<(Marker, Aabb)> = Vec::new();
    let mut cells = FxHashMap::<[i32; 2], Vec<usize>>::default();
    for issue in issues.filter(|issue| lens.behind(issue.point) < 0.0) {
        let place = lens.project(issue.point);
        if !lens.rect.shrink2(Vec2::splat(REACH)).contains(place) {
            continue;
        }
        let [x, y] = [place.x, place.y].map(|along| (along / SPACING) as i32);
        let around = (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| [x, y]));
        let near = around
            .filter_map(|cell| cells.get(&cell))
            .flatten()
            .copied()
            .find(|&index| clusters[index].0.place.distance(place) < SPACING);
        let own = Aabb::of([issue.point]);
        if let Some(index) = near {
            let (marker, bounds) = &mut clusters[index];
            marker.count += 1;
            *bounds = bounds.union(&own);
        } else {
            cells.entry([x, y]).or_default().push(clusters.len());
            clusters.push((
                Marker { place, number: issue.number, records: issue.records.clone(), count: 1, spread: None },
                own,
            ));
        }
    }
    let finish = |(marker, bounds): (Marker, Aabb)| {
        let framed = bounds.grown(ROUND_CLUSTER);
        let would_part = bounds.size().reject_from_normalized(lens.axes[2].abs()).length() > INSEPARABLE;
        let is_nearer = framed.size().length() < lens.scale_at(bounds.center()) * f64::from(lens.rect.height());
        Marker { spread: (would_part && is_nearer).then_some(framed), ..marker }
    };
    clusters.into_iter().map(finish).collect()
}
