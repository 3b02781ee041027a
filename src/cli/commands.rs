//! The commands, with their help.

use super::align::AlignArgs;
use super::args::Inputs;
use super::check::CheckArgs;
use super::exercises::ExercisesArgs;
use super::explain::ExplainArgs;
use super::export::ExportArgs;
use super::generate::GenerateArgs;
use super::level::LevelArgs;
use super::network::NetworkArgs;
use super::openings::OpeningsArgs;
use super::propose::{DeleteArgs, MoveArgs};
use super::resolve::ResolveArgs;
use super::review_args::ReviewArgs;
use super::suggest::SuggestArgs;
use super::sweep::SweepArgs;
use super::values::Format;
use clap::{Args, Parser, Subcommand};
use std::path::PathBuf;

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
