//! `plenum info`.

use super::args::Inputs;
use super::loading::load;
use super::output::{self, point, point_text};
use crate::error::Result;
use crate::formats::ifc::Loader;
use crate::geometry::Aabb;
use crate::model::floors::Floor;
use crate::model::length::Units;
use crate::model::network::Evidence;
use crate::model::{File, Trade};
use crate::words::{counted, grouped};
use crate::workspace::Draft;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
struct FileInfo<'a> {
    file: String,
    schema: &'a str,
    units: String,
    metres_per_unit: f64,
    elements: usize,
    triangles: usize,
    extent: Option<Extent>,
    placed: String,
    storeys: Vec<&'a str>,
    classes: BTreeMap<&'a str, usize>,
    trades: BTreeMap<Trade, usize>,
    joints: JointCounts,
}

#[derive(Serialize)]
struct Extent {
    min: [f64; 3],
    max: [f64; 3],
}

#[derive(Default, Serialize)]
struct JointCounts {
    ports: usize,
    inferred: usize,
}

fn unit_name(metres: f64) -> String {
    let known = [(1.0, "m"), (0.01, "cm"), (0.001, "mm"), (0.3048, "ft"), (0.0254, "in")];
    known
        .iter()
        .find(|(size, _)| (size - metres).abs() < 1e-9)
        .map_or_else(|| format!("{metres} m"), |(_, name)| (*name).into())
}

pub fn run(args: &Inputs, loader: &Loader) -> Result<()> {
    let workspace = load(Draft::of_files(&args.files)?, loader)?;
    let building = workspace.building();
    let describe = |(index, file): (u32, &'_ std::sync::Arc<File>)| {
        let model = &building.files[index as usize].model;
        let ids = || workspace.layout().present().filter(|&id| building.element(id).file == index);
        let bounds = Aabb::of_boxes(ids().map(|id| building.element(id).solid.tight_bounds()));
        let mut classes = BTreeMap::new();
        ids().for_each(|id| *classes.entry(building.class(id).name.as_str()).or_default() += 1);
        let mut trades = BTreeMap::new();
        ids().for_each(|id| *trades.entry(building.element(id).trade).or_default() += 1);
        let joints = building.network.joints.iter().filter(|joint| building.element(joint.elements[0]).file == index);
        let inferred = joints.clone().filter(|joint| joint.evidence != Evidence::Ports).count();
        FileInfo {
            file: file.path.display().to_string(),
            schema: if file.is_typed() { "project" } else { &model.schema },
            units: unit_name(model.unit),
            metres_per_unit: model.unit,
            elements: ids().count(),
            triangles: ids().map(|id| building.element(id).solid.shape.triangles.len()).sum(),
            extent: (!bounds.is_empty()).then(|| Extent { min: point(bounds.min), max: point(bounds.max) }),
            storeys: model.storeys.iter().map(|storey| storey.name.as_str()).collect(),
            placed: file.placing.describe(Units::Metres),
            classes,
            trades,
            joints: JointCounts { ports: joints.count() - inferred, inferred },
        }
    };
    let files: Vec<FileInfo> = (0..).zip(&building.files).map(describe).collect();
    let floors = building.floors.distinct();
    let levels = Vec::from_iter(floors.iter().map(|floor| {
        serde_json::json!({"name": floor.name, "elevation": output::metres(floor.level), "guessed": floor.is_guessed})
    }));
    let json = serde_json::json!({
        "version": 1, "elements": workspace.layout().present_count(), "files": files,
        "levels": levels, "rooms": building.rooms.names(), "skipped": output::skipped(building), "warnings": workspace.work().warnings(),
    });
    output::result(args.format, &json, || {
        files.iter().map(text).collect::<String>() + &levels_table(&floors) + &output::skipped_table(building)
    })
}

fn levels_table(floors: &[&Floor]) -> String {
    if floors.is_empty() {
        return String::new();
    }
    let row = |floor: &&Floor| {
        vec![
            floor.name.clone(),
            Units::Metres.show(floor.level),
            if floor.is_guessed { "guessed" } else { "given" }.into(),
        ]
    };
    output::table("Level|>Elevation|How", floors.iter().rev().map(row))
}

fn text(info: &FileInfo) -> String {
    let extent = info.extent.as_ref().map_or("none".into(), |extent| {
        format!("({}) to ({}) m", point_text(extent.min.into()), point_text(extent.max.into()))
    });
    let trades = info.trades.iter().map(|(trade, count)| format!("{} {}", trade.name(), grouped(*count as u64)));
    let facts = [
        ("Schema", info.schema.to_owned()),
        ("Units", info.units.clone()),
        ("Placed", info.placed.clone()),
        ("Extent", extent),
        ("Contents", format!("{}, {}", counted(info.elements, "element"), counted(info.triangles, "triangle"))),
        ("Trades", trades.collect::<Vec<_>>().join(", ")),
        ("Storeys", info.storeys.join(", ")),
        ("Joints", format!("{} from ports, {} inferred", info.joints.ports, info.joints.inferred)),
    ];
    let facts = output::table(
        &format!("File|{}", info.file.replace('|', " ")),
        facts.map(|(name, value)| vec![name.into(), value]),
    );
    let classes = output::table(
        "Class|>Count",
        info.classes.iter().map(|(class, count)| vec![(*class).into(), grouped(*count as u64)]),
    );
    format!("{facts}\n{classes}\n")
}
