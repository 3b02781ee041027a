//! `plenum generate`.

use super::output;
use super::values::Format;
use crate::error::Result;
use crate::formats::generate::{Hospital, MOST_ELEMENTS};
use crate::formats::ifc::Loader;
use crate::words::counted;
use clap::Args;
use std::path::PathBuf;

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

pub fn run(args: &GenerateArgs, loader: &Loader) -> Result<()> {
    let hospital =
        output::with_progress(&loader.progress, || Hospital::new(args.elements as usize, args.seed, &loader.progress));
    let paths: Vec<String> = hospital.write(&args.output)?.iter().map(|path| path.display().to_string()).collect();
    let json = serde_json::json!({"elements": args.elements, "files": paths, "planted": hospital.planted});
    let (elements, planted) =
        (counted(args.elements as usize, "element"), counted(hospital.planted.len(), "planted clash"));
    output::result(args.format, &json, || {
        format!("{}\n{elements}, with {planted} listed in planted.txt.\n", paths.join("\n"))
    })
}
