//! Whole checks of generated hospitals of up to a million elements.

use crate::hospital;
use crate::program::Program;

pub fn run() {
    for elements in [30_000, 300_000, 1_000_000] {
        let folder = tempfile::tempdir().unwrap();
        let files = hospital(elements, folder.path());
        let planted: Vec<serde_json::Value> =
            serde_json::from_slice(&std::fs::read(files[0].with_file_name("planted.txt")).unwrap()).unwrap();
        println!("{elements} elements, {} clashes planted", planted.len());
        for program in Program::all() {
            let [first, again] = [(); 2].map(|()| program.check(&files, &[]));
            println!(
                "  {}: {:.2} s, of which loading {:.2} s; {} MB; {} clashes; from the cache {:.2} s",
                program.name,
                first.seconds,
                first.stage("load"),
                first.megabytes,
                first.clashes().len(),
                again.seconds
            );
        }
    }
}
