//! The corridor that a section across a run shows: the runs that go the same way, each in its lane and on its layer.

use super::figure::Figure;
use crate::geometry::{Vec2, Vec3};
use crate::model::{Construct, ElementId, Role};
use crate::scene::Layout;

/// The cosine of about 5°.
const PARALLEL: f64 = 0.996;
/// A corridor with no walls reaches this far to each side, and up and down.
const HALF_WIDTH: f64 = 2.5;
const HALF_HEIGHT: f64 = 1.2;

#[derive(Clone, Copy, Debug)]
pub struct Lane {
    pub element: ElementId,
    /// Its lowest and its highest corner, with its insulation.
    pub corners: [Vec2; 2],
}

/// Runs that lie side by side, so that none of them could pass over another.
#[derive(Clone, Debug)]
pub struct Layer {
    /// From left to right.
    pub lanes: Vec<Lane>,
    pub corners: [Vec2; 2],
}

fn corners_of(points: impl Iterator<Item = Vec2>) -> Option<[Vec2; 2]> {
    points.map(|point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

/// From the top down. The figures are cut across `along`, with the drawing's own run at their origin.
pub(super) fn layers(layout: &Layout, figures: &[Figure], along: Vec3) -> Vec<Layer> {
    let building = &layout.building;
    let [left, right] = sides(layout, figures);
    let mut lanes = Vec::new();
    for figure in figures.iter().filter(|figure| building.element(figure.element).role == Role::Straight) {
        let element = figure.element;
        let is_parallel = layout
            .edit(element)
            .spine(building.element(element))
            .is_some_and(|spine| spine.axis().dot(along).abs() > PARALLEL);
        let own = figures.iter().filter(|other| building.host_or_self(other.element) == element);
        let Some(corners) = corners_of(own.flat_map(|figure| figure.cut.sides().flatten())) else {
            continue;
        };
        if !is_parallel {
            continue;
        }
        let middle = corners[0].midpoint(corners[1]);
        if (left..right).contains(&middle.x) && middle.y.abs() < HALF_HEIGHT {
            lanes.push(Lane { element, corners });
        }
    }
    lanes.sort_by(|a, b| b.corners[1].y.total_cmp(&a.corners[1].y));
    let mut layers: Vec<Layer> = Vec::new();
    for lane in lanes {
        let is_beside = |own: &Lane| own.corners[0].y < lane.corners[1].y;
        match layers.last_mut().filter(|layer| layer.lanes.iter().all(is_beside)) {
            Some(layer) => {
                layer.corners = [layer.corners[0].min(lane.corners[0]), layer.corners[1].max(lane.corners[1])];
                layer.lanes.push(lane);
            }
            None => layers.push(Layer { lanes: vec![lane], corners: lane.corners }),
        }
    }
    for layer in &mut layers {
        layer.lanes.sort_by(|a, b| a.corners[0].x.total_cmp(&b.corners[0].x));
    }
    layers
}

/// Where the nearest wall is on each side.
fn sides(layout: &Layout, figures: &[Figure]) -> [f64; 2] {
    let mut sides = [-HALF_WIDTH, HALF_WIDTH];
    for wall in figures.iter().filter(|figure| layout.building.element(figure.element).construct == Construct::Wall) {
        match corners_of(wall.cut.sides().flatten()) {
            Some([low, high]) if low.y > 0.0 || high.y < 0.0 => {}
            Some([_, high]) if high.x < 0.0 => sides[0] = sides[0].max(high.x),
            Some([low, _]) if low.x > 0.0 => sides[1] = sides[1].min(low.x),
            _ => {}
        }
    }
    sides
}
