//! The demo's crowded corridor. Five services meet a beam, and a pier under it leaves them room only in two layers.

use super::annex::held_run;
use super::author::{Label, Section};
use super::bay::STOREY_HEIGHT;
use super::site::Site;
use crate::geometry::Vec3;

/// It is a bridge on the upper storey beside the laboratory, between these values of X and along this value of Y.
const X: [f64; 2] = [13.0, 21.4];
const Y: f64 = -4.5;
const HALF_WIDTH: f64 = 1.0;
const WALL: f64 = 0.15;
const CEILING: f64 = 2.5;
const BEAM: [f64; 2] = [3.4, 4.0];
const PIER: f64 = 0.55;
/// The height of the tops of the ducts and the tray, and of the pipes' centre lines.
const TOPS: f64 = 3.46;

fn label<'a>(class: &'a str, name: &'a str, system: &'static str) -> Label<'a> {
    Label { class, name, storey: 1, system }
}

pub fn corridor(site: &mut Site) {
    let length = X[1] - X[0];
    let at = |aside: f64, z: f64| Vec3::new(X[0].midpoint(X[1]), Y + aside, STOREY_HEIGHT + z);
    let whole = Section::Rectangle(length, 2.0 * (HALF_WIDTH + WALL));
    site.structure.prism(label("IFCSLAB", "Floor slab", ""), whole, [at(0.0, -0.2), at(0.0, 0.0)]);
    for x in [X[0] + 0.2, X[1] - 0.2] {
        let column = Label { storey: 0, ..label("IFCCOLUMN", "Column 400x400", "") };
        site.structure.prism(
            column,
            Section::Rectangle(0.4, 0.4),
            [-STOREY_HEIGHT, -0.2].map(|z| at(0.0, z).with_x(x)),
        );
    }
    let beam = [-HALF_WIDTH, HALF_WIDTH].map(|aside| at(aside, BEAM[0].midpoint(BEAM[1])));
    site.structure.prism(label("IFCBEAM", "Transfer beam 600", ""), Section::Rectangle(0.4, BEAM[1] - BEAM[0]), beam);
    let pier = [0.0, BEAM[0]].map(|z| at(HALF_WIDTH - PIER / 2.0, z));
    site.structure.prism(label("IFCCOLUMN", "Pier 400x550", ""), Section::Rectangle(0.4, PIER), pier);
    let walkway = [at(0.0, BEAM[1]), at(0.0, BEAM[1] + 0.2)];
    site.structure.prism(
        label("IFCSLAB", "Roof walkway", ""),
        Section::Rectangle(1.0, 2.0 * (HALF_WIDTH + WALL)),
        walkway,
    );
    for side in [-1.0, 1.0] {
        let ends = [0.0, BEAM[1]].map(|z| at(side * (HALF_WIDTH + WALL / 2.0), z));
        site.architecture.prism(label("IFCWALL", "Corridor wall 150", ""), Section::Rectangle(length, WALL), ends);
    }
    let ceiling = [CEILING, CEILING + 0.02].map(|z| at(-PIER / 2.0, z));
    site.architecture.prism(
        label("IFCCOVERING", "Ceiling", ""),
        Section::Rectangle(length, 2.0 * HALF_WIDTH - PIER),
        ceiling,
    );

    let ends = |aside: f64, z: f64| [X[0] + 0.5, X[1] - 0.5].map(|x| at(aside, z).with_x(x));
    let ducts = [
        ("Corridor supply 500x300", "Corridor supply", 0.5, 0.3, -0.7),
        ("Corridor extract 400x250", "Corridor extract", 0.4, 0.25, -0.2),
    ];
    for (name, system, width, height, aside) in ducts {
        let duct = (label("IFCDUCTSEGMENT", name, system), Section::Rectangle(width, height));
        let fan = (label("IFCFAN", "Fan", system), Section::Rectangle(width, height + 0.1));
        held_run(&mut site.hvac, duct, fan, ends(aside, TOPS - height / 2.0));
    }
    let tray = (label("IFCCABLECARRIERSEGMENT", "Corridor tray 300x60", "Power"), Section::Rectangle(0.3, 0.06));
    let board = (label("IFCELECTRICDISTRIBUTIONBOARD", "Distribution board", "Power"), Section::Rectangle(0.3, 0.3));
    held_run(&mut site.electrical, tray, board, ends(0.2, TOPS - 0.03));
    for (name, aside) in [("Corridor flow 100", 0.8), ("Corridor return 100", 0.6)] {
        let pipe = (label("IFCPIPESEGMENT", name, "Chilled water"), Section::Round(0.05));
        let pump = (label("IFCPUMP", "Pump", "Chilled water"), Section::Round(0.075));
        held_run(&mut site.plumbing, pipe, pump, ends(aside, TOPS));
    }
}
