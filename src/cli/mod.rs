//! The command line. `docs/command-line.md` describes it.

mod align;
mod args;
mod check;
mod check_json;
mod exercises;
mod explain;
mod export;
mod generate;
mod info;
mod openings;
mod output;
mod propose;
mod resolve;
mod review;
mod review_args;
mod review_edits;
mod scope;
mod suggest;
mod sweep;

pub use args::ViewArgs;
pub use output::print;

use crate::error::{Error, Result};
use crate::formats::files;
use crate::formats::ifc::{self, Loader};
use crate::lessons::find;
use crate::model::ElementId;
use crate::workspace::{Draft, Workspace};
use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use std::path::Path;
use std::process::ExitCode;

/// What a command that ran to its end found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Clean,
    /// Open clashes, an incomplete check, a hit on a route, a conflict that could not be resolved, or a wrong answer.
    Findings,
}

/// What the viewer is asked to show.
pub enum Launch {
    Files(ViewArgs),
    Lesson(String),
}

/// Runs the program. `view` opens the window.
pub fn run(view: impl FnOnce(Launch, Loader) -> Result<()>) -> ExitCode {
    let cli = Cli::parse();
    let loader = Loader::standard();
    let loader = if cli.no_cache { Loader { cache: None, ..loader } } else { loader };
    let clean = |()| Outcome::Clean;
    let result = match cli.command {
        None => view(Launch::Files(cli.view), loader).map(clean),
        Some(Command::Lesson(args)) if args.list => output::lessons(args.format).map(clean),
        Some(Command::Lesson(args)) => {
            find(args.name.as_deref()).and_then(|name| view(Launch::Lesson(name.into()), loader)).map(clean)
        }
        Some(Command::Exercises(args)) => exercises::run(&args),
        Some(Command::Check(args)) => check::run(&args, &loader),
        Some(Command::Openings(args)) => openings::run(&args, &loader).map(clean),
        Some(Command::Info(args)) => info::run(&args, &loader).map(clean),
        Some(Command::Explain(args)) => explain::run(&args, &loader).map(clean),
        Some(Command::Sweep(args)) => sweep::run(&args, &loader),
        Some(Command::Move(args)) => propose::shift(&args, &loader).map(clean),
        Some(Command::Delete(args)) => propose::delete(&args, &loader).map(clean),
        Some(Command::Suggest(args)) => suggest::run(&args, &loader).map(clean),
        Some(Command::Resolve(args)) => resolve::run(&args, &loader),
        Some(Command::Export(args)) => export::run(&args, &loader).map(clean),
        Some(Command::Review(args)) => review::run(&args, &loader).map(clean),
        Some(Command::Align(args)) => align::run(&args, &loader).map(clean),
        Some(Command::Generate(args)) => generate::run(&args, &loader).map(clean),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "plenum", &mut script);
            output::print(&script).map(clean)
        }
        Some(Command::ReadIfc { file }) => {
            return if ifc::serve(&file) { ExitCode::SUCCESS } else { ExitCode::from(2) };
        }
    };
    match result {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) => {
            output::note(&format!("plenum: {error}"));
            ExitCode::from(2)
        }
    }
}

/// Loads a draft with a progress bar, and prints its warnings. With `check`, it also finds the clashes.
fn open(draft: Draft, loader: &Loader, check: bool) -> Result<Workspace> {
    let open = if check { Workspace::open } else { Workspace::load };
    let workspace = output::with_progress(&loader.progress, || open(draft, loader))?;
    warn(&workspace);
    Ok(workspace)
}

fn warn(workspace: &Workspace) {
    workspace.work().warnings().iter().for_each(|warning| output::note(&format!("warning: {warning}")));
}

/// Saves, and says if that took a merge.
fn save(workspace: &mut Workspace, path: &Path) -> Result<()> {
    let saved = workspace.save_once(path)?;
    if saved.was_merged {
        output::note(&format!(
            "{} was saved by someone else meanwhile, and now holds their changes too.",
            path.display()
        ));
    }
    for sentence in saved.renumbered.sentences() {
        output::note(&sentence);
    }
    Ok(())
}

/// A saved project, for the commands that need one.
fn project(path: &Path) -> Result<Draft> {
    if !files::is_project(path) {
        let cause =
            "this command needs a project (.plenum or .json); make one with `plenum check FILE… --save PROJECT`";
        return Err(Error::file(path, cause));
    }
    Draft::of_files(&[path.into()])
}

/// The one element that `name` means.
fn element(workspace: &Workspace, name: &str) -> Result<ElementId> {
    let building = workspace.building();
    let (present, removed): (Vec<_>, Vec<_>) =
        building.find(name).into_iter().partition(|&id| workspace.layout().is_present(id));
    match present[..] {
        [id] => Ok(id),
        [] if !removed.is_empty() => Err(Error::Request(format!("the project proposes removing `{name}`"))),
        [] => Err(Error::Request(format!("no element has the id or name `{name}`"))),
        ref several => {
            let choices: Vec<String> = several
                .iter()
                .take(4)
                .map(|&id| format!("{}#{}", building.file(id).path.display(), building.facts(id).id))
                .collect();
            Err(Error::Request(format!(
                "{} elements answer to `{name}`; pick one as FILE#ID, such as {}",
                several.len(),
                choices.join(" or ")
            )))
        }
    }
}
