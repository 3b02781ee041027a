//! The figures for the page's SVG: key plans and the trend's chart.

use crate::geometry::{Aabb, Vec2, Vec3};
use crate::model::Building;
use crate::model::length::round_to;
use crate::review::key_plan::KeyPlan;
use crate::review::listing::trend::{self, Trend};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// A key plan is drawn in a square of this size, with this margin. The template has the same size.
const PLAN_SIZE: f64 = 200.0;
const PLAN_MARGIN: f64 = 8.0;
/// The chart's bars stand side by side in this width, none takes more than this, and the tallest is this high.
const CHART_WIDTH: f64 = 640.0;
const WIDEST_SLOT: f64 = 110.0;
const CHART_HEIGHT: f64 = 130.0;
/// So many dates fit under the chart.
const MOST_BARS: usize = 10;

/// A place on a key plan.
#[derive(Serialize)]
pub struct Spot {
    pub floor: usize,
    at: [f64; 2],
}

impl Spot {
    /// `bounds` are the whole building's.
    pub fn new(bounds: &Aabb, floor: usize, point: Vec3) -> Self {
        Self { floor, at: on_plan(bounds, point.truncate()) }
    }
}

fn on_plan(bounds: &Aabb, point: Vec2) -> [f64; 2] {
    let scale = (PLAN_SIZE - 2.0 * PLAN_MARGIN) / bounds.size().truncate().max_element().max(f64::EPSILON);
    let offset = (point - bounds.center().truncate()) * scale;
    [offset.x, -offset.y].map(|part| round_to((PLAN_SIZE / 2.0 + part).clamp(0.0, PLAN_SIZE), 1))
}

/// Each floor with the path of its walls.
pub fn key_plans(building: &Building, floors: BTreeSet<usize>) -> Vec<(usize, String)> {
    let path = |plan: KeyPlan| -> String {
        let lines = plan.walls.iter().map(|wall| wall.map(|end| on_plan(&plan.bounds, end)));
        lines.map(|[[x1, y1], [x2, y2]]| format!("M{x1} {y1}L{x2} {y2}")).collect()
    };
    floors.into_iter().map(|floor| (floor, path(KeyPlan::of(building, floor)))).collect()
}

/// A bar for each point, with a part for each trade. Heights go up from zero. Of many rounds, the early ones are left out.
pub fn chart(trend: &Trend) -> Value {
    let trades = trend.trades();
    let points = trend.latest(MOST_BARS);
    let slot = (CHART_WIDTH / points.len() as f64).min(WIDEST_SLOT);
    let height = |count: usize| round_to(count as f64 * CHART_HEIGHT / trend.most().max(1) as f64, 1);
    let colour = |trade| trend::colour(trade).map(|part| format!("{part:02x}")).concat();
    let mut bars = Vec::new();
    for (place, point) in points.iter().enumerate() {
        let mut below = 0;
        let mut parts = Vec::new();
        for &trade in &trades {
            let count = point.open[trade as usize];
            below += count;
            parts.push(json!({"top": height(below), "height": height(count), "colour": colour(trade), "count": count}));
        }
        bars.push(json!({
            "name": point.name, "date": point.date, "middle": round_to((place as f64 + 0.5) * slot, 1), "parts": parts,
            "total": point.total(), "top": height(point.total()), "overdue": point.overdue, "overdue_height": height(point.overdue),
        }));
    }
    let legend: Vec<Value> = trades.iter().map(|&trade| json!([trade.name(), colour(trade)])).collect();
    json!({"bars": bars, "bar_width": round_to(slot / 2.0, 1), "trades": legend})
}
