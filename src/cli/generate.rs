//! `plenum generate`.

use super::args::GenerateArgs;
use super::output;
use crate::error::Result;
use crate::formats::generate::Hospital;
use crate::formats::ifc::Loader;
use crate::words::counted;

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
