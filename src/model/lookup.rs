//! Finding elements and places by the names that people use for them.

use super::Building;
use super::{ElementId, Facts};
use crate::geometry::Vec3;
use crate::geometry::lines::closest_on_segment;
use std::collections::BTreeSet;

impl Building {
    /// The elements that these GlobalIds or Tags mean, in order. An assembly's GlobalId means its parts.
    pub fn named(&self, names: &[String]) -> Vec<ElementId> {
        let names: BTreeSet<&str> = names.iter().map(String::as_str).filter(|name| !name.is_empty()).collect();
        if names.is_empty() {
            return Vec::new();
        }
        let is_named = |&id: &ElementId| {
            let facts = self.facts(id);
            let wholes = self.file(id).model.wholes.get(&facts.entity).into_iter().flatten();
            wholes.chain([&facts.id]).map(String::as_str).chain([facts.authoring_id()]).any(|name| names.contains(name))
        };
        self.ids().filter(is_named).collect()
    }

    /// The elements that `name` could mean: `ID` or `FILE#ID`, by id, or else by name, or else by Tag.
    pub fn find(&self, name: &str) -> Vec<ElementId> {
        let among = |file: Option<&str>, name: &str| {
            let in_file = |id: &ElementId| {
                let own = self.file(*id);
                file.is_none_or(|file| own.path.as_os_str() == file || own.name() == file || own.key == file)
            };
            let keys: [fn(&Facts) -> &str; 3] = [|facts| &facts.id, |facts| &facts.name, Facts::authoring_id];
            let by = |key: fn(&Facts) -> &str| {
                self.ids().filter(|&id| key(self.facts(id)) == name).filter(in_file).collect()
            };
            keys.into_iter().map(by).find(|found: &Vec<ElementId>| !name.is_empty() && !found.is_empty())
        };
        let in_a_file = || name.match_indices('#').find_map(|(at, _)| among(Some(&name[..at]), &name[at + 1..]));
        among(None, name).or_else(in_a_file).unwrap_or_default()
    }

    /// The grid crossing nearest to `point`, such as `B-3`; empty where no file has a grid.
    pub fn grid_crossing(&self, point: Vec3) -> String {
        let mut nearest: [Option<(f64, &str)>; 3] = [None; 3];
        for file in &self.files {
            let spot = file.world_from_file().inverse_transform_point(point).with_z(0.0);
            for axis in &file.model.grid {
                let to_side = |side: &[[f64; 3]]| {
                    closest_on_segment(spot, [side[0], side[1]].map(|end| Vec3::from_array(end).with_z(0.0)))
                        .distance(spot)
                };
                let distance = axis.points.windows(2).map(to_side).fold(f64::INFINITY, f64::min);
                let best = &mut nearest[usize::from(axis.family)];
                if best.is_none_or(|(least, _)| distance < least) {
                    *best = Some((distance, &axis.name));
                }
            }
        }
        let mut names: Vec<&str> = nearest.iter().flatten().map(|(_, name)| *name).take(2).collect();
        names.sort_by_key(|name| name.starts_with(|first: char| first.is_ascii_digit()));
        names.join("-")
    }
}
