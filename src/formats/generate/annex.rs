//! The demo's laboratory, whose three clashes no plain move clears: plant holds each run at both ends.

use super::author::{Author, Label, Section};
use super::site::Site;
use crate::geometry::Vec3;

/// It stands beside the wards, between these values of X and Y.
const X: [f64; 2] = [0.0, 12.0];
const Y: [f64; 2] = [-7.5, -1.5];
const CEILING: f64 = 2.7;
const SOFFIT: f64 = 4.0;
const BEAMS_X: f64 = 5.0;
const WALL_X: f64 = 10.8;

fn label<'a>(class: &'a str, name: &'a str, system: &'static str) -> Label<'a> {
    Label { class, name, storey: 0, system }
}

/// A straight along X, with a machine at each end. Each is given with its section.
pub(super) fn held_run(
    author: &mut Author,
    straight: (Label, Section),
    machine: (Label, Section),
    [from, to]: [Vec3; 2],
) {
    let made = author.prism(straight.0, straight.1, [from, to]);
    for (end, way) in [(from, Vec3::NEG_X), (to, Vec3::X)] {
        let machine = author.prism(machine.0, machine.1, [end, end + way * 0.4]);
        author.connect(&made, &machine, end);
    }
}

pub fn laboratory(site: &mut Site) {
    let middle = Vec3::new(X[0].midpoint(X[1]), Y[0].midpoint(Y[1]), 0.0);
    let depth = Y[1] - Y[0];
    let upright = |at: Vec3, levels: [f64; 2]| levels.map(|z| at.with_z(z));
    site.structure.prism(
        label("IFCSLAB", "Floor slab", ""),
        Section::Rectangle(X[1] - X[0], depth),
        upright(middle, [-0.2, 0.0]),
    );
    for y in [Y[0] + 0.2, middle.y, Y[1] - 0.2] {
        let column = label("IFCCOLUMN", "Column 400x400", "");
        site.structure.prism(column, Section::Rectangle(0.4, 0.4), upright(Vec3::new(BEAMS_X, y, 0.0), [0.0, SOFFIT]));
    }
    for (name, height, ends) in [
        ("Concrete beam 600", 0.6, [middle.y + 0.2, Y[1] - 0.4]),
        ("Concrete beam 900", 0.9, [Y[0] + 0.4, middle.y - 0.2]),
    ] {
        let ends = ends.map(|y| Vec3::new(BEAMS_X, y, SOFFIT - height / 2.0));
        site.structure.prism(label("IFCBEAM", name, ""), Section::Rectangle(0.4, height), ends);
    }
    let walkway = label("IFCSLAB", "Roof walkway", "");
    site.structure.prism(
        walkway,
        Section::Rectangle(1.0, depth),
        upright(middle.with_x(BEAMS_X), [SOFFIT, SOFFIT + 0.2]),
    );
    let wall = label("IFCWALL", "Fire wall 200", "");
    site.architecture.prism(wall, Section::Rectangle(0.2, depth), upright(middle.with_x(WALL_X), [0.0, SOFFIT]));
    for y in [middle.y - depth / 4.0, middle.y + depth / 4.0] {
        let panel = Section::Rectangle(WALL_X - 0.1 - X[0], depth / 2.0 - 0.8);
        let center = Vec3::new(X[0].midpoint(WALL_X - 0.1), y, 0.0);
        site.architecture.prism(label("IFCCOVERING", "Ceiling", ""), panel, upright(center, [CEILING, CEILING + 0.02]));
    }

    let ducts = [
        ("Laboratory supply 500x300", "Laboratory supply", 0.5, 0.3, -3.0, 3.35),
        ("Fume extract 400x400", "Fume extract", 0.4, 0.4, -6.0, 3.0),
    ];
    for (name, system, width, height, y, z) in ducts {
        let ends = [1.0, 9.0].map(|x| Vec3::new(x, y, z));
        held_run(
            &mut site.hvac,
            (label("IFCDUCTSEGMENT", name, system), Section::Rectangle(width, height)),
            (label("IFCFAN", "Fan", system), Section::Rectangle(0.7, 0.5)),
            ends,
        );
    }
    let system = "Chilled water";
    let ends = [9.8, 11.5].map(|x| Vec3::new(x, middle.y, 3.3));
    held_run(
        &mut site.plumbing,
        (label("IFCPIPESEGMENT", "Chilled water 100", system), Section::Round(0.05)),
        (label("IFCPUMP", "Pump", system), Section::Round(0.15)),
        ends,
    );
}
