//! The commands and their flags.

use super::exercises::ExercisesArgs;
use super::review_args::ReviewArgs;
use super::scope::ScopeArgs;
use super::values::{Format, duration, offset, one_of, signed_length, size};
use crate::broad_phase::Method;
use crate::error::Result;
use crate::formats::bcf;
use crate::formats::generate::MOST_ELEMENTS;
use crate::formats::project::Project;
use crate::geometry::Vec3;
use crate::model::Nature;
use crate::model::rules::IgnoreRules;
use crate::resolve::{AllowedKind, Mode};
use crate::review::listing::groups::Grouping;
use crate::workspace::Draft;
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  plenum                                   open the demo
  plenum hvac.ifc structure.ifc            open models in the viewer
  plenum check *.ifc --clearance 50mm      list clashes
  plenum check *.ifc --nature conflict --group issue
                                           list the issues, worst first
  plenum openings *.ifc -o voids.ifc       write the openings that runs need
  plenum check *.ifc -o clashes.bcf        write them as BCF
  plenum suggest *.ifc --element ID        find where a duct fits
  plenum resolve *.ifc -o fixed.plenum     fix all that can be fixed
  plenum lesson shadows                    teach separating axes

A length is 50mm, 0.05m, 2in or 1'6\". An ID is a GlobalId, a typed-in element's id, or a name or Tag
that only one element has; FILE#ID picks among repeats.
Exit status: 0 clean; 1 open clashes, an incomplete check or a hit on a route; 2 an error.";

/// A live 3D clash checker for IFC building models.
#[derive(Parser)]
#[command(name = "plenum", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub view: ViewArgs,
    /// Read and check every model afresh, and keep nothing in the cache
    #[arg(long, global = true)]
    pub no_cache: bool,
}

#[derive(Args)]
pub struct ViewArgs {
    /// Models (.ifc, .ifczip) and projects (.plenum, .json) to open; with none, the demo
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Draw N frames of a fixed camera path off screen at 1280 × 720, print their times, and exit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frame_times: Option<u32>,
}

#[derive(Subcommand)]
pub enum Command {
    /// List clashes
    #[command(
        after_help = "Examples:\n  plenum check hvac.ifc structure.ifc --tolerance 5mm\n  plenum check *.ifc --rules rules.plenum --save week1.plenum -o report.html\n  plenum check job.plenum --agenda -o minutes.xlsx"
    )]
    Check(CheckArgs),
    /// List the openings that the penetrations need, or write them as provisions for voids
    #[command(
        after_help = "Examples:\n  plenum openings *.ifc -o openings.csv\n  plenum openings job.plenum --oversize 50mm -o voids.ifc"
    )]
    Openings(OpeningsArgs),
    /// Show the schema, units, extent, classes and joints of models, and what could not be loaded
    #[command(after_help = "Example:\n  plenum info hvac.ifc --format json")]
    Info(Inputs),
    /// List the systems, runs, joints and open ends, or join or part two ends by hand
    #[command(
        after_help = "Examples:\n  plenum network *.ifc --format json\n  plenum network job.plenum --join D1 AHU-1 -o job.plenum"
    )]
    Network(NetworkArgs),
    /// Show the separating axis table of one pair
    #[command(after_help = "Example:\n  plenum explain scene.json --pair B1 D1")]
    Explain(ExplainArgs),
    /// List what an element would hit on its way
    #[command(after_help = "Example:\n  plenum sweep *.ifc --element AHU-1 --by -4,0,0 --by 0,2.5,0")]
    Sweep(SweepArgs),
    /// Move an element, with its run, and save the result as a project
    #[command(after_help = "Example:\n  plenum move *.ifc --element D1 --by 0,0,-150mm -o fixed.plenum")]
    Move(MoveArgs),
    /// Bring the level stretches of runs to one height, and save the result as a project
    #[command(after_help = "Example:\n  plenum level *.ifc --element D1 --underside 2700mm -o fixed.plenum")]
    Level(LevelArgs),
    /// Propose removing elements, such as a duplicate, and save the result as a project
    #[command(after_help = "Example:\n  plenum delete job.plenum --element C7 -o job.plenum")]
    Delete(DeleteArgs),
    /// Find moves, reroutes and resizes that clear an element's clashes and create none
    #[command(after_help = "Example:\n  plenum suggest *.ifc --element D1 --clearance 25mm")]
    Suggest(SuggestArgs),
    /// Fix as many conflicts of ducts, pipes and trays as can be fixed, and save the result as a project
    #[command(
        after_help = "Examples:\n  plenum resolve *.ifc --with-equipment -o fixed.plenum\n  plenum resolve job.plenum --allow moves --lock plumbing.ifc --time 2m -o job.plenum\n\nCtrl+C stops the search, and saves what it has found."
    )]
    Resolve(ResolveArgs),
    /// Write a project's proposals as a change list or as edited IFC copies
    #[command(after_help = "Example:\n  plenum export fixed.plenum --changes changes.csv --ifc edited")]
    Export(ExportArgs),
    /// Record decisions, set an agenda, raise an issue, swap in a new export, or import BCF
    #[command(
        after_help = "Examples:\n  plenum review job.plenum --clash 12 --status approved --comment \"Sleeved\"\n  plenum review job.plenum --issue 4 --owner Ventilation --due 2027-01-15 --priority High --agenda add\n  plenum review job.plenum --replace hvac.ifc hvac-rev2.ifc"
    )]
    Review(Box<ReviewArgs>),
    /// Place a model that is in the wrong place, or see what the files suggest
    #[command(
        after_help = "Examples:\n  plenum align job.plenum\n  plenum align job.plenum --model hvac.ifc --by 0,0,-31.2 --turn 90"
    )]
    Align(AlignArgs),
    /// Open an interactive lesson
    #[command(after_help = "Examples:\n  plenum lesson --list\n  plenum lesson shadows")]
    Lesson(LessonArgs),
    /// Set seeded exercises, check answers to them, or write a worksheet with its key
    #[command(
        after_help = "Examples:\n  plenum exercises --seed 7\n  plenum exercises --seed 7 --answer 1=0.25 --answer 4=6\n  plenum exercises --seed 7 --topic plan --count 4 -o worksheet.html"
    )]
    Exercises(ExercisesArgs),
    /// Write a synthetic hospital as IFC, one file per trade
    #[command(after_help = "Example:\n  plenum generate --elements 30000 --seed 1 -o hospital")]
    Generate(GenerateArgs),
    /// Print a shell completion script
    #[command(after_help = "Example:\n  plenum completions bash > ~/.local/share/bash-completion/completions/plenum")]
    Completions { shell: clap_complete::Shell },
    /// The child process that meshes one model. Not for scripts.
    #[command(hide = true)]
    ReadIfc { file: PathBuf },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    Table,
    Json,
    Csv,
    Html,
    Bcf,
    Xlsx,
}

#[derive(Args)]
pub struct Inputs {
    /// Models (.ifc, .ifczip) and projects (.plenum, .json)
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct RuleArgs {
    /// How far solids may reach into each other and only touch [default: 1mm]
    #[arg(long, value_name = "LEN", value_parser = size, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// How far apart solids must stay [default: 0]
    #[arg(long, value_name = "LEN", value_parser = size, allow_hyphen_values = true)]
    clearance: Option<f64>,
    /// Use the rules of this project
    #[arg(long, value_name = "PROJECT")]
    rules: Option<PathBuf>,
    /// Switch off the rules that ignore intended contact
    #[arg(long)]
    all_pairs: bool,
}

impl RuleArgs {
    pub fn apply(&self, mut draft: Draft) -> Result<Draft> {
        let mut rules = match &self.rules {
            Some(path) => Project::read(path)?.rule_set(),
            None => draft.project.rule_set(),
        };
        rules.limits.tolerance = self.tolerance.unwrap_or(rules.limits.tolerance);
        rules.limits.clearance = self.clearance.unwrap_or(rules.limits.clearance);
        if self.all_pairs {
            rules.ignore = IgnoreRules::NONE;
        }
        draft.project.set_rules(&rules);
        Ok(draft)
    }
}

#[derive(Args)]
pub struct CheckArgs {
    /// Models (.ifc, .ifczip) and projects (.plenum, .json)
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub rules: RuleArgs,
    /// List only clashes of these natures, and exit by them [default: all]
    #[arg(long, value_delimiter = ',', value_parser = one_of(&Nature::ALL, Nature::name))]
    pub nature: Vec<Nature>,
    #[command(flatten)]
    pub scope: ScopeArgs,
    /// How to find candidate pairs; all give the same clashes
    #[arg(long, value_parser = one_of(&Method::ALL, Method::name), default_value = "grid")]
    pub broad_phase: Method,
    /// The kind of report [default: by the ending of -o, or else table]
    #[arg(long, value_enum)]
    pub format: Option<ReportFormat>,
    /// Write the report here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Save the models, rules and numbered clashes as a project
    #[arg(long, value_name = "PROJECT")]
    pub save: Option<PathBuf>,
    /// How to group clashes in a report; `pattern` and `issue` make a table of those too [default: issue for HTML, Excel, and BCF of chosen issues; or else none]
    #[arg(long, value_parser = one_of(Grouping::ALL, Grouping::name))]
    pub group: Option<Grouping>,
    /// The version of BCF to write
    #[arg(long, value_parser = one_of(&bcf::Version::ALL, bcf::Version::name), default_value = "2.1")]
    pub bcf_version: bcf::Version,
    /// Give only the first N groups of HTML, Excel or BCF a picture
    #[arg(long, value_name = "N")]
    pub max_pictures: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OpeningsFormat {
    Table,
    Json,
    Csv,
    Ifc,
}

#[derive(Args)]
pub struct OpeningsArgs {
    /// Models (.ifc, .ifczip) and projects (.plenum, .json)
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The gap all round a service [default: 25mm]
    #[arg(long, value_name = "LEN", value_parser = size, allow_hyphen_values = true)]
    pub oversize: Option<f64>,
    /// Openings closer than this become one [default: 100mm]
    #[arg(long, value_name = "LEN", value_parser = size, allow_hyphen_values = true)]
    pub merge: Option<f64>,
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[command(flatten)]
    pub rules: RuleArgs,
    /// What to write [default: by the ending of -o, or else table]
    #[arg(long, value_enum)]
    pub format: Option<OpeningsFormat>,
    /// Write it here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct ExplainArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The two elements, A and B
    #[arg(long, num_args = 2, value_name = "ID", required = true, action = clap::ArgAction::Set)]
    pub pair: Vec<String>,
    #[command(flatten)]
    pub rules: RuleArgs,
}

#[derive(Args)]
pub struct SweepArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The element to carry
    #[arg(long, value_name = "ID")]
    pub element: String,
    /// One leg of the route; bare numbers are metres. Repeat it for more legs
    #[arg(long, value_name = "X,Y,Z", value_parser = offset, allow_hyphen_values = true, required = true)]
    pub by: Vec<Vec3>,
}

#[derive(Args)]
pub struct Mover {
    /// The element to move
    #[arg(long, value_name = "ID")]
    pub element: String,
    /// Move the element alone, even if that opens its joints
    #[arg(long)]
    rigid: bool,
    /// Let terminals and equipment go with the run, where they would hold it
    #[arg(long, conflicts_with = "rigid")]
    with_equipment: bool,
}

impl Mover {
    pub fn mode(&self) -> Mode {
        match (self.rigid, self.with_equipment) {
            (true, _) => Mode::Rigid,
            (_, true) => Mode::WithEquipment,
            _ => Mode::Connected,
        }
    }
}

#[derive(Args)]
pub struct MoveArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub mover: Mover,
    /// The move; bare numbers are metres
    #[arg(long, value_name = "X,Y,Z", value_parser = offset, allow_hyphen_values = true)]
    pub by: Vec3,
    /// The project to save
    #[arg(short, long, value_name = "PROJECT")]
    pub output: PathBuf,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("height").args(["underside", "centre", "top"]).required(true))]
pub struct LevelArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    /// An element of the run; repeat it for several runs
    #[arg(long, value_name = "ID", required = true)]
    pub element: Vec<String>,
    /// The height of the underside above the storey
    #[arg(long, value_name = "LEN", value_parser = signed_length, allow_hyphen_values = true)]
    pub underside: Option<f64>,
    /// Or that of the centre line
    #[arg(long, value_name = "LEN", value_parser = signed_length, allow_hyphen_values = true, alias = "center")]
    pub centre: Option<f64>,
    /// Or that of the top
    #[arg(long, value_name = "LEN", value_parser = signed_length, allow_hyphen_values = true)]
    pub top: Option<f64>,
    /// Let in-line equipment go with its run
    #[arg(long)]
    pub with_equipment: bool,
    /// The project to save
    #[arg(short, long, value_name = "PROJECT")]
    pub output: PathBuf,
}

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

#[derive(Args)]
pub struct DeleteArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The element to remove, with its insulation; repeat it for several
    #[arg(long, value_name = "ID", required = true)]
    pub element: Vec<String>,
    /// The project to save
    #[arg(short, long, value_name = "PROJECT")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct SuggestArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub mover: Mover,
    /// Let grilles, diffusers and lights go with the run, as long as they stay seated
    #[arg(long, conflicts_with = "rigid")]
    pub with_terminals: bool,
    #[command(flatten)]
    pub rules: RuleArgs,
    /// The longest move to consider
    #[arg(long, value_name = "LEN", value_parser = size, default_value = "1m")]
    pub reach: f64,
    /// Make the fix with this number, and save it
    #[arg(long, value_name = "N", requires = "output")]
    pub take: Option<usize>,
    /// The project to save it in
    #[arg(short, long, value_name = "PROJECT", requires = "take")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct ResolveArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The project to save
    #[arg(short, long, value_name = "PROJECT")]
    pub output: PathBuf,
    /// Try only this element's conflicts; repeat it for several
    #[arg(long, value_name = "ID")]
    pub element: Vec<String>,
    /// The kinds of fix to use
    #[arg(long, value_delimiter = ',', value_parser = one_of(&AllowedKind::ALL, AllowedKind::name), default_value = "moves,offsets,reroutes,resizes")]
    pub allow: Vec<AllowedKind>,
    /// Let in-line equipment and hung plant move
    #[arg(long)]
    pub with_equipment: bool,
    /// Let grilles, diffusers and lights move, as long as they stay seated
    #[arg(long)]
    pub with_terminals: bool,
    /// Change nothing in this model; repeat it for several
    #[arg(long, value_name = "FILE")]
    pub lock: Vec<PathBuf>,
    /// Stop searching after this long, such as 90s or 2m, and keep what has been found
    #[arg(long, value_name = "DURATION", value_parser = duration, allow_hyphen_values = true)]
    pub time: Option<Duration>,
    /// The longest move to consider
    #[arg(long, value_name = "LEN", value_parser = size, default_value = "1m")]
    pub reach: f64,
    #[command(flatten)]
    pub rules: RuleArgs,
}

#[derive(Args)]
pub struct ExportArgs {
    /// The project whose proposals to write
    pub project: PathBuf,
    /// Write the list of changes as CSV
    #[arg(long, value_name = "FILE.csv")]
    pub changes: Option<PathBuf>,
    /// Write a plan of each storey, and each fix in words and in two views, as a PDF to scale
    #[arg(long, value_name = "FILE.pdf")]
    pub drawings: Option<PathBuf>,
    /// Write the same as an HTML page
    #[arg(long, value_name = "FILE.html")]
    pub html: Option<PathBuf>,
    /// Write each fix as centrelines, in its model's own coordinates
    #[arg(long, value_name = "FILE.json")]
    pub fixes: Option<PathBuf>,
    /// Write that file and a pyRevit script that applies it into this folder. The script has not been run in Revit
    #[arg(long, value_name = "DIR")]
    pub revit: Option<PathBuf>,
    /// Write edited copies of the models into this folder
    #[arg(long, value_name = "DIR")]
    pub ifc: Option<PathBuf>,
    /// Write its rules, sets, limits, owners and decisions about families, to open with another job's models
    #[arg(long, value_name = "FILE.plenum")]
    pub template: Option<PathBuf>,
    #[command(flatten)]
    pub scope: ScopeArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct AlignArgs {
    pub project: PathBuf,
    /// The model to place, by its file or key
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// Move it this far from where it stands, and save; 0,0,0 confirms that it is in its place
    #[arg(long, value_name = "X,Y,Z", value_parser = offset, allow_hyphen_values = true, requires = "model")]
    pub by: Option<Vec3>,
    /// First turn it anticlockwise, about the upright through its own origin
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, requires = "model")]
    pub turn: Option<f64>,
    /// Put it back where the files have it, and save
    #[arg(long, requires = "model", conflicts_with_all = ["by", "turn"])]
    pub reset: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct LessonArgs {
    /// The lesson's name or number; with none, the first
    pub name: Option<String>,
    /// Name the lessons
    #[arg(long)]
    pub list: bool,
    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct GenerateArgs {
    /// How many elements
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_ELEMENTS as u64))]
    pub elements: u64,
    /// The same seed gives the same files
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}
