//! `plenum network`.

use super::loading::{element, load, open, save};
use super::output::{self, metres, point, point_text};
use crate::error::Result;
use crate::formats::ElementRef;
use crate::formats::files::refuse_model;
use crate::formats::ifc::Loader;

use super::args::Inputs;
use crate::model::length::Units;
use crate::model::network::{Evidence, Joint, Node, OpenEnd, Run, Tie, TieScope, open_ends};
use crate::model::{Building, ElementId};
use crate::scene::Layout;
use crate::words::{abridged, counted, grouped};
use crate::workspace::{Draft, Workspace};
use clap::Args;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// A row of the table names this many of a system's plant.
const NAMED_PLANT: usize = 2;

#[derive(Args)]
#[command(group = clap::ArgGroup::new("tie").args(["join", "part"]).requires("output"))]
pub struct NetworkArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    /// Take these two elements as joined
    #[arg(long, value_name = "ID", num_args = 2)]
    pub join: Vec<String>,
    /// Take these two elements as not joined
    #[arg(long, value_name = "ID", num_args = 2)]
    pub part: Vec<String>,
    /// Do so wherever their two families meet
    #[arg(long, requires = "tie")]
    pub families: bool,
    /// The project to save
    #[arg(short, long, value_name = "PROJECT", requires = "tie")]
    pub output: Option<PathBuf>,
}

/// The network as the proposals leave it.
struct Survey<'a> {
    layout: &'a Layout,
    joints: Vec<Joint>,
    runs: Vec<Run>,
    /// Each as indices into `runs`.
    systems: Vec<Vec<usize>>,
    open_ends: Vec<OpenEnd>,
}

pub fn run(args: &NetworkArgs, loader: &Loader) -> Result<()> {
    let draft = Draft::of_files(&args.inputs.files)?;
    let workspace = match &args.output {
        Some(path) => {
            refuse_model(path)?;
            let mut workspace = open(draft, loader)?;
            tie(&mut workspace, args)?;
            save(&mut workspace, path)?;
            workspace
        }
        None => load(draft, loader)?,
    };
    let survey = Survey::of(workspace.layout());
    output::result(args.inputs.format, &survey.json(&workspace), || survey.text())
}

fn tie(workspace: &mut Workspace, args: &NetworkArgs) -> Result<()> {
    let (names, tie) = if args.join.is_empty() { (&args.part, Tie::Parted) } else { (&args.join, Tie::Joined) };
    let scope = if args.families { TieScope::Families } else { TieScope::Elements };
    for names in names.chunks(2) {
        let both = [element(workspace, &names[0])?, element(workspace, &names[1])?];
        workspace.editor().tie(both, scope, Some(tie))?;
    }
    workspace.settle();
    Ok(())
}

impl<'a> Survey<'a> {
    fn of(layout: &'a Layout) -> Self {
        let joints: BTreeMap<_, &Joint> = layout.present().flat_map(|id| layout.intact_joints(id)).collect();
        let runs = Run::all_through(layout, layout.present());
        let mut systems = BTreeMap::<ElementId, Vec<usize>>::new();
        let open_ends = open_ends(layout, runs.iter().flat_map(|run| run.path.iter().copied()));
        for (index, run) in runs.iter().enumerate() {
            systems.entry(layout.building.system(run.path[0])).or_default().push(index);
        }
        let joints = joints.into_values().copied().collect();
        Self { layout, joints, runs, systems: systems.into_values().collect(), open_ends }
    }

    fn plant_of(&self, system: &[usize]) -> BTreeSet<ElementId> {
        system.iter().flat_map(|&run| self.runs[run].plant()).collect()
    }

    /// What the files call it.
    fn names_of(&self, system: &[usize]) -> Vec<&str> {
        let parts = system.iter().flat_map(|&run| &self.runs[run].path);
        let names = parts.map(|&id| self.layout.building.facts(id).system.as_str()).filter(|name| !name.is_empty());
        BTreeSet::from_iter(names).into_iter().collect()
    }

    fn service_of(&self, run: usize) -> &'static str {
        self.layout.service_kind(self.runs[run].path[0]).name()
    }

    fn json(&self, workspace: &Workspace) -> Value {
        let building = &self.layout.building;
        let mut systems = Vec::new();
        let mut system_numbers = vec![0; self.runs.len()];
        for (number, system) in (1..).zip(&self.systems) {
            system.iter().for_each(|&run| system_numbers[run] = number);
            systems.push(json!({
                "number": number,
                "service": self.service_of(system[0]),
                "names": self.names_of(system),
                "runs": Vec::from_iter(system.iter().map(|run| run + 1)),
                "plant": references(building, self.plant_of(system)),
            }));
        }
        let open_end = |end: &OpenEnd| {
            let faces = end.faces.map(|id| ElementRef::new(building, id));
            json!({"element": ElementRef::new(building, end.element), "point": point(end.at), "faces": faces})
        };
        json!({
            "version": 1,
            "systems": systems,
            "runs": Vec::from_iter(system_numbers.into_iter().enumerate().map(|(run, system)| self.run_json(run, system))),
            "joints": Vec::from_iter(self.joints.iter().map(|joint| self.joint_json(joint))),
            "open_ends": Vec::from_iter(self.open_ends.iter().map(open_end)),
            "skipped": output::skipped(building),
            "warnings": workspace.work().warnings(),
        })
    }

    fn run_json(&self, index: usize, system: usize) -> Value {
        let building = &self.layout.building;
        let run = &self.runs[index];
        let node = |node: Node| json!({"kind": <&str>::from(node), "element": node.element().map(|id| ElementRef::new(building, id))});
        json!({
            "number": index + 1,
            "system": system,
            "service": self.service_of(index),
            "sizes": run.sizes(building, Units::Millimetres),
            "length": metres(run.centreline.length()),
            "ends": run.nodes.map(node),
            "members": references(building, run.members()),
            "insulation": references(building, run.members().flat_map(|id| self.layout.insulation_on(id))),
            "takeoffs": references(building, run.takeoffs.iter().copied()),
            "centreline": Vec::from_iter(run.centreline.points.iter().copied().map(point)),
            "unread": references(building, run.centreline.unread.iter().copied()),
        })
    }

    fn joint_json(&self, joint: &Joint) -> Value {
        let [a, b] = joint.elements.map(|id| ElementRef::new(&self.layout.building, id));
        json!({
            "a": a,
            "b": b,
            "evidence": <&str>::from(joint.evidence),
            "fit": <&str>::from(joint.fit),
            "doubtful": joint.is_doubtful(),
            "point": point(self.layout.joint_point(joint, joint.elements[0])),
        })
    }

    fn text(&self) -> String {
        let building = &self.layout.building;
        let system_row = |(number, system): (u32, &Vec<usize>)| {
            let length: f64 = system.iter().map(|&run| self.runs[run].centreline.length()).sum();
            let plant: Vec<String> = self.plant_of(system).into_iter().map(|id| building.label(id).into()).collect();
            vec![
                number.to_string(),
                self.service_of(system[0]).into(),
                self.names_of(system).join(", "),
                grouped(system.len() as u64),
                format!("{length:.1} m"),
                abridged(&plant, NAMED_PLANT),
            ]
        };
        let open_row = |end: &OpenEnd| {
            let faces = end.faces.map_or("", |id| building.label(id));
            vec![
                building.label(end.element).into(),
                building.facts(end.element).id.clone(),
                point_text(end.at),
                faces.into(),
            ]
        };
        let parts = [
            output::table(">System|Service|Name|>Runs|>Length|Ends at", (1..).zip(&self.systems).map(system_row)),
            output::table("Open end of|Id|At (m)|Faces", self.open_ends.iter().map(open_row)),
            output::skipped_table(building),
            self.totals(),
        ];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    fn totals(&self) -> String {
        let count =
            |evidence: Evidence| grouped(self.joints.iter().filter(|joint| joint.evidence == evidence).count() as u64);
        let doubtful = self.joints.iter().filter(|joint| joint.is_doubtful()).count();
        format!(
            "{}, {} and {}. {}: {} by ports, {} by shape and {} by hand, with {} in doubt.\n",
            counted(self.systems.len(), "system"),
            counted(self.runs.len(), "run"),
            counted(self.open_ends.len(), "open end"),
            counted(self.joints.len(), "joint"),
            count(Evidence::Ports),
            count(Evidence::Shape),
            count(Evidence::User),
            grouped(doubtful as u64),
        )
    }
}

fn references(building: &Building, ids: impl IntoIterator<Item = ElementId>) -> Vec<ElementRef<'_>> {
    ids.into_iter().map(|id| ElementRef::new(building, id)).collect()
}
