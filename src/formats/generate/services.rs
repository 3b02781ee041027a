//! The ducts, pipes and trays of a wing. Each service has a lane of its own, so that the only
//! clashes are the planted ones.

use super::author::{Author, Label, Made, Section};
use super::bay::{Bay, Fault};
use super::fabric;
use super::runs::Run;
use super::site::Site;
use crate::geometry::Vec3;

/// Each lane's Y in its bay, and its height above the floor.
const SUPPLY: (f64, f64) = (1.6, 3.15);
const FLOW: (f64, f64) = (5.4, 3.3);
const RETURN_PIPE: (f64, f64) = (5.75, 3.3);
const TRAY: (f64, f64) = (6.5, 3.05);
const EXTRACT_Y: f64 = 4.4;
/// The top of the ceiling's grilles.
const CEILING: f64 = 2.45;
/// The length of flexible duct above an extract grille.
const FLEXIBLE: f64 = 0.4;

fn millimetres(section: Section) -> String {
    match section {
        Section::Round(radius) => format!("{:.0}", radius * 2000.0),
        Section::Rectangle(width, height) | Section::Steel(width, height) => {
            format!("{:.0}x{:.0}", width * 1000.0, height * 1000.0)
        }
    }
}

fn lay(
    author: &mut Author,
    bay: &Bay,
    (class, system): (&str, &'static str),
    name: &str,
    section: Section,
    path: &[Vec3],
) -> Run {
    let name = format!("{name} {}", millimetres(section));
    Run::lay(author, Label { class, name: &name, storey: bay.storey, system }, section, path)
}

fn grille(author: &mut Author, bay: &Bay, system: &'static str, name: &str, (duct, top): (&Made, Vec3)) {
    let label = Label { class: "IFCAIRTERMINAL", name, storey: bay.storey, system };
    let grille = author.prism(label, Section::Rectangle(0.6, 0.6), [top - Vec3::Z * 0.1, top]);
    author.connect(duct, &grille, top);
}

pub fn wing(site: &mut Site, bays: &[Bay]) {
    let first = &bays[0];
    let last = &bays[bays.len() - 1];
    // The main services have one straight in each bay, from a little inside the wing's two ends.
    let lane = |(y, z): (f64, f64)| -> Vec<Vec3> {
        let starts = bays.iter().enumerate().map(|(index, bay)| bay.at(if index == 0 { 0.5 } else { 0.3 }, y, z));
        starts.chain([last.at(last.width() - 0.5, y, z)]).collect()
    };
    let with_drops =
        |path: Vec<Vec3>| [&[path[0] - Vec3::Z * 0.8][..], &path, &[path[path.len() - 1] - Vec3::Z * 0.8]].concat();
    let (width, height, radius) = (site.pick(0.5, 0.05, 6), site.pick(0.3, 0.05, 3), site.pick(0.025, 0.0075, 4));
    let supply = lay(
        &mut site.hvac,
        first,
        ("IFCDUCTSEGMENT", "Supply air"),
        "Supply duct",
        Section::Rectangle(width, height),
        &lane(SUPPLY),
    );
    let heating = ("IFCPIPESEGMENT", "Heating");
    let flow = lay(&mut site.plumbing, first, heating, "Heating flow", Section::Round(radius), &with_drops(lane(FLOW)));
    let back = lay(
        &mut site.plumbing,
        first,
        heating,
        "Heating return",
        Section::Round(radius),
        &with_drops(lane(RETURN_PIPE)),
    );
    let trays = ("IFCCABLECARRIERSEGMENT", "Power");
    lay(&mut site.electrical, first, trays, "Cable tray", Section::Rectangle(0.3, 0.08), &lane(TRAY));

    for (index, bay) in bays.iter().enumerate() {
        let beam = fabric::structure(site, bay);
        let main = &supply.straights[index].0;
        if bay.has_wall {
            let sag = if bay.fault == Some(Fault::OpeningTooLow) { 0.12 } else { 0.0 };
            let holes = [
                (Section::Rectangle(width + 0.1, height + 0.1), SUPPLY.0, SUPPLY.1 - sag),
                (Section::Rectangle(0.7, 0.3), (FLOW.0 + RETURN_PIPE.0) / 2.0, FLOW.1),
                (Section::Rectangle(0.4, 0.2), TRAY.0, TRAY.1),
            ];
            let wall = fabric::wall(site, bay, &holes);
            site.plant(bay, Fault::OpeningTooLow, main, &wall);
        }
        for x in [site.pick(2.0, 0.05, 12), bay.width() - site.pick(1.2, 0.05, 12)] {
            branch(site, bay, main, bay.at(x, SUPPLY.0 + width / 2.0, SUPPLY.1));
        }
        extract_and_sprinkler(site, bay, &beam);

        let (pipe, ends) = &flow.straights[index + 1];
        let label = Label { class: "IFCCOVERING", name: "Pipe insulation", storey: bay.storey, system: heating.1 };
        let insulation = site.plumbing.prism(label, Section::Round(radius + 0.03), *ends);
        site.plumbing.relate("IFCRELCOVERSBLDGELEMENTS", pipe.entity, format_args!("({})", insulation.entity));

        let (x, z) =
            (site.pick(2.6, 0.05, 10), if bay.fault == Some(Fault::TrayInPipe) { RETURN_PIPE.1 + 0.03 } else { 2.85 });
        let spur = lay(
            &mut site.electrical,
            bay,
            trays,
            "Cable tray",
            Section::Rectangle(0.2, 0.06),
            &[bay.at(x, 5.6, z), bay.at(x, 6.95, z)],
        );
        site.plant(bay, Fault::TrayInPipe, spur.end(0).0, &back.straights[index + 1].0);
        for x in [2.4, bay.width() - 2.6] {
            let label = Label { class: "IFCLIGHTFIXTURE", name: "Light 1200", storey: bay.storey, system: "Lighting" };
            site.electrical.prism(
                label,
                Section::Rectangle(0.3, 0.08),
                [x, x + 1.2].map(|x| bay.at(x, 0.8, CEILING - 0.06)),
            );
        }
    }
}

/// A takeoff on the main's side, a round branch, an elbow, a drop and a diffuser.
fn branch(site: &mut Site, bay: &Bay, main: &Made, root: Vec3) {
    let (radius, length, system) = (site.pick(0.08, 0.02, 3), site.pick(0.9, 0.025, 20), "Supply air");
    let (start, corner) = (root + Vec3::Y * 0.1, root + Vec3::Y * length);
    let label = Label { class: "IFCDUCTFITTING", name: "Takeoff", storey: bay.storey, system };
    let takeoff = site.hvac.prism(label, Section::Round(radius + 0.015), [root, start]);
    let path = [start, corner, corner.with_z(bay.at(0.0, 0.0, CEILING).z)];
    let run = lay(&mut site.hvac, bay, ("IFCDUCTSEGMENT", system), "Supply branch", Section::Round(radius), &path);
    site.hvac.connect(main, &takeoff, root);
    site.hvac.connect(&takeoff, run.end(0).0, start);
    grille(&mut site.hvac, bay, system, "Supply diffuser", run.end(1));
}

/// A duct that rises from one grille, passes under the middle beam and drops to another, and a
/// sprinkler pipe that passes under the duct.
fn extract_and_sprinkler(site: &mut Site, bay: &Bay, beam: &Made) {
    let level = if bay.fault == Some(Fault::DuctInBeam) { site.pick(3.52, 0.03, 4) } else { 3.3 };
    let from = site.pick(1.8, 0.05, 10);
    let to = bay.width() - site.pick(1.0, 0.05, 10);
    let width = site.pick(0.35, 0.05, 4);
    let path = [(from, CEILING + FLEXIBLE), (from, level), (to, level), (to, CEILING + FLEXIBLE)]
        .map(|(x, z)| bay.at(x, EXTRACT_Y, z));
    let duct = lay(
        &mut site.hvac,
        bay,
        ("IFCDUCTSEGMENT", "Extract air"),
        "Extract duct",
        Section::Rectangle(width, 0.3),
        &path,
    );
    for (drop, top) in [0, 1].map(|end| duct.end(end)) {
        let flexible = lay(
            &mut site.hvac,
            bay,
            ("IFCDUCTSEGMENT", "Extract air"),
            "Flexible duct",
            Section::Round(0.125),
            &[top, top - Vec3::Z * FLEXIBLE],
        );
        site.hvac.connect(drop, flexible.end(0).0, top);
        grille(&mut site.hvac, bay, "Extract air", "Extract grille", flexible.end(1));
    }
    site.plant(bay, Fault::DuctInBeam, &duct.straights[1].0, beam);

    let x = bay.width() / 2.0 + site.pick(0.6, 0.05, 8);
    let level = if bay.fault == Some(Fault::PipeInDuct) { 3.2 } else { 2.95 };
    let path = [(3.85, CEILING), (3.85, level), (4.95, level), (4.95, CEILING)].map(|(y, z)| bay.at(x, y, z));
    let pipe =
        lay(&mut site.plumbing, bay, ("IFCPIPESEGMENT", "Sprinkler"), "Sprinkler pipe", Section::Round(0.025), &path);
    site.plant(bay, Fault::PipeInDuct, &pipe.straights[1].0, &duct.straights[1].0);
}

/// A socket on the floor. These make up the number of elements.
pub fn floor_box(site: &mut Site, bay: &Bay, round: u32) {
    let (x, y) = (1.5 + 0.25 * f64::from(round % 20), 0.6 + 0.25 * f64::from(round / 20));
    let label = Label { class: "IFCOUTLET", name: "Floor box", storey: bay.storey, system: "Power" };
    site.electrical.prism(label, Section::Rectangle(0.15, 0.15), [0.0, 0.05].map(|z| bay.at(x, y, z)));
}
