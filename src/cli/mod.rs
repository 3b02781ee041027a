//! The command line. `docs/command-line.md` describes it.

mod align;
mod args;
mod check;
mod check_json;
mod commands;
mod effect;
mod exercises;
mod explain;
mod export;
mod generate;
mod info;
mod level;
mod loading;
mod network;
mod openings;
mod outcome;
mod output;
mod propose;
mod resolve;
mod review;
mod review_args;
mod review_edits;
mod scope;
mod suggest;
mod sweep;
mod values;

pub use commands::ViewArgs;
use outcome::Outcome;
pub use output::print;

use crate::error::Result;
use crate::formats::ifc::{self, Loader};
use crate::lessons::find;
use clap::{CommandFactory, Parser};
use commands::{Cli, Command};
use std::process::ExitCode;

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
        Some(Command::Network(args)) => network::run(&args, &loader).map(clean),
        Some(Command::Explain(args)) => explain::run(&args, &loader).map(clean),
        Some(Command::Sweep(args)) => sweep::run(&args, &loader),
        Some(Command::Move(args)) => propose::shift(&args, &loader).map(clean),
        Some(Command::Level(args)) => level::run(&args, &loader).map(clean),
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
