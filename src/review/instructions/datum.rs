//! What places along a straight are measured from: the nearest grid line that crosses it, or else one of its ends.

use crate::geometry::{Vec2, Vec3};
use crate::model::Building;
use crate::model::length::Units;

/// A grid line that is further away than this is of less use than the straight's own end.
const FURTHEST_GRID: f64 = 8.0;
/// The sine of the flattest angle at which a grid line counts as crossing.
const LEAST_CROSSING: f64 = 0.5;
/// A place that is nearer than this to the datum is at it.
const AT_DATUM: f64 = 0.001;

pub(super) struct Datum {
    /// Such as `grid C` or `its −X end`.
    name: String,
    pub origin: Vec3,
    /// Distances count along this, which is the straight's axis or its reverse.
    pub way: Vec3,
}

/// The world axis that is nearest to `way`, as moves are named.
fn way_name(way: Vec3) -> &'static str {
    let axis = way.abs().max_position();
    [["−X", "+X"], ["−Y", "+Y"], ["down", "up"]][axis][usize::from(way[axis] > 0.0)]
}

impl Datum {
    /// For what lies between `first` and `last`, on a straight with these `ends`. It lies before them or behind them.
    pub fn of(building: &Building, ends: [Vec3; 2], [first, last]: [Vec3; 2]) -> Self {
        let axis = (ends[1] - ends[0]).normalize_or(Vec3::X);
        let length = (last - first).dot(axis);
        let distance = |along: f64| (-along).max(along - length);
        let crossings = grid_crossings(building, first, axis)
            .into_iter()
            .filter(|(_, along)| (0.0..FURTHEST_GRID).contains(&distance(*along)));
        if let Some((name, along)) = crossings.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))) {
            return Self {
                name: format!("grid {name}"),
                origin: first + axis * along,
                way: if along > 0.0 { -axis } else { axis },
            };
        }
        let end = usize::from(ends[1].distance(last) < ends[0].distance(first) - 1e-6);
        let way = if end == 0 { axis } else { -axis };
        let side = match way_name(-way) {
            "up" => "upper",
            "down" => "lower",
            level => level,
        };
        Self { name: format!("its {side} end"), origin: ends[end], way }
    }

    pub fn distance(&self, point: Vec3) -> f64 {
        (point - self.origin).dot(self.way)
    }

    /// Such as `400 mm +X of grid C`, or `its −X end`.
    pub fn place(&self, distance: f64, units: Units) -> String {
        if distance.abs() < AT_DATUM {
            return self.name.clone();
        }
        format!("{} {} of {}", units.show(distance.abs()), way_name(self.way * distance), self.name)
    }

    /// Such as `from 400 mm to 900 mm +X of grid C`. The lesser distance comes first.
    pub fn between(&self, [from, to]: [f64; 2], units: Units) -> String {
        let start = if from >= AT_DATUM { units.show(from) } else { self.place(from, units) };
        format!("from {start} to {}", self.place(to, units))
    }
}

/// Each grid line that the line through `point` crosses in plan, with how far along `axis` that is.
fn grid_crossings(building: &Building, point: Vec3, axis: Vec3) -> Vec<(&str, f64)> {
    let mut found = Vec::new();
    for file in &building.files {
        let in_plan =
            |corner: [f64; 3]| -> Vec2 { (file.world_from_file().transform_point(corner.into()) - point).truncate() };
        for line in &file.model.grid {
            for side in line.points.windows(2) {
                let [from, to] = [side[0], side[1]].map(in_plan);
                let crossing = axis.truncate().perp_dot(to - from);
                let share = from.perp_dot(axis.truncate()) / crossing;
                if crossing.abs() > LEAST_CROSSING * from.distance(to) && (0.0..=1.0).contains(&share) {
                    found.push((line.name.as_str(), from.perp_dot(to - from) / crossing));
                }
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_never_zero_or_less_from_its_datum() {
        let datum = Datum::of(&Building::default(), [Vec3::ZERO, Vec3::X * 9.0], [Vec3::ZERO, Vec3::X]);
        let words = [[0.4, 0.9], [0.0, 0.9], [-0.2, 0.0]].map(|span| datum.between(span, Units::Millimetres));
        assert_eq!(
            words,
            [
                "from 400 mm to 900 mm +X of its −X end",
                "from its −X end to 900 mm +X of its −X end",
                "from 200 mm −X of its −X end to its −X end"
            ]
        );
    }
}
