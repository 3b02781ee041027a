//! The structure and walls of a bay.

use super::author::{Label, Made, Section};
use super::bay::{Bay, Fault, STOREY_HEIGHT};
use super::site::Site;
use crate::geometry::Vec3;

const SLAB: f64 = 0.2;
const COLUMN: f64 = 0.4;
const FLANGE: f64 = 0.2;
const SOFFIT: f64 = STOREY_HEIGHT - SLAB;
/// How far into its bay a wall stands.
const WALL_X: f64 = 1.0;

/// Builds the slab, columns and beams, and returns the beam across the middle of the bay.
pub fn structure(site: &mut Site, bay: &Bay) -> Made {
    let width = bay.width();
    let depth = bay.y[1] - bay.y[0];
    let label = |class, name| Label { class, name, storey: bay.storey, system: "" };
    let sides = |last: bool, far: f64| [Some(0.0), last.then_some(far)].into_iter().flatten();
    site.structure.prism(
        label("IFCSLAB", "Floor slab"),
        Section::Rectangle(width, depth),
        [-SLAB, 0.0].map(|z| bay.at(width / 2.0, depth / 2.0, z)),
    );
    for (x, y) in sides(bay.last[0], width).flat_map(|x| sides(bay.last[1], depth).map(move |y| (x, y))) {
        let mut column = || {
            site.structure.prism(
                label("IFCCOLUMN", "Column 400x400"),
                Section::Rectangle(COLUMN, COLUMN),
                [0.0, SOFFIT].map(|z| bay.at(x, y, z)),
            )
        };
        let first = column();
        if bay.fault == Some(Fault::CopiedColumn) && (x, y) == (0.0, 0.0) {
            let copy = column();
            site.plant(bay, Fault::CopiedColumn, &first, &copy);
        }
    }
    let mut beam = |height: f64, ends: [(f64, f64); 2]| {
        let name = format!("Beam I{:.0}", height * 1000.0);
        site.structure.prism(
            Label { name: &name, ..label("IFCBEAM", "") },
            Section::Steel(FLANGE, height),
            ends.map(|(x, y)| bay.at(x, y, SOFFIT - height / 2.0)),
        )
    };
    let main_depth = if width > 7.8 { 0.5 } else { 0.45 };
    sides(bay.last[1], depth).for_each(|y| _ = beam(main_depth, [(COLUMN / 2.0, y), (width - COLUMN / 2.0, y)]));
    sides(bay.last[0], width).for_each(|x| _ = beam(0.45, [(x, COLUMN / 2.0), (x, depth - COLUMN / 2.0)]));
    beam(0.4, [(width / 2.0, FLANGE / 2.0), (width / 2.0, depth - FLANGE / 2.0)])
}

/// A partition with a door, and an opening for each of `holes`: a section at a Y and Z of the bay.
pub fn wall(site: &mut Site, bay: &Bay, holes: &[(Section, f64, f64)]) -> Made {
    let author = &mut site.architecture;
    let depth = bay.y[1] - bay.y[0];
    let label = |class, name| Label { class, name, storey: bay.storey, system: "" };
    let wall = author.prism(
        label("IFCWALL", "Partition 150"),
        Section::Rectangle(0.15, depth - COLUMN),
        [0.0, 3.7].map(|z| bay.at(WALL_X, depth / 2.0, z)),
    );
    let through = |y: f64, z: f64, half: f64| [-half, half].map(|x| bay.at(WALL_X, y, z) + Vec3::X * x);
    for &(section, y, z) in holes {
        author.opening(&wall, section, through(y, z, 0.2));
    }
    let leaf = Section::Rectangle(1.0, 2.1);
    let doorway = author.opening(&wall, leaf, through(3.8, 1.05, 0.2));
    let door = author.prism(label("IFCDOOR", "Door 1000x2100"), leaf, through(3.8, 1.05, 0.025));
    author.relate("IFCRELFILLSELEMENT", doorway, door.entity);
    wall
}
