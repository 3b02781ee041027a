//! Benchmarks and audits that need no window. `docs/performance.md` gives the results.
//!
//! `cargo benchmark [PART…]` runs the named parts, or all of them. Those on real models look for
//! them in `PLENUM_MODELS`, by default `../shared/models`.

mod audit;
mod peers;
mod scale;
mod suggestions;

use plenum::internals::{Building, Draft, Layout, Loader, Method, Rules, Scene, Workspace};
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let [word, files @ ..] = &words[..]
        && word == peers::CHILD
    {
        return peers::child(files);
    }
    let parts: [(&str, fn()); 5] = [
        ("peers", peers::run),
        ("drag", scale::drag),
        ("scale", scale::whole),
        ("suggest", suggestions::run),
        ("audit", audit::run),
    ];
    for (name, run) in parts.into_iter().filter(|(name, _)| words.is_empty() || words.iter().any(|word| word == name)) {
        println!("\n== {name}");
        run();
    }
}

/// The models of one real set; `None`, with a message, if it is not there.
fn model_files(set: &str) -> Option<Vec<PathBuf>> {
    let folder = PathBuf::from(std::env::var_os("PLENUM_MODELS").unwrap_or("../shared/models".into())).join(set);
    let entries =
        std::fs::read_dir(&folder).inspect_err(|_| println!("skipped: {} is not there", folder.display())).ok()?;
    let mut files: Vec<PathBuf> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "ifc"))
        .collect();
    files.sort();
    Some(files)
}

fn load(files: &[PathBuf]) -> Building {
    Workspace::load(Draft::of_files(files).unwrap(), &Loader::default()).unwrap().building().clone()
}

fn scene(building: &Building, rules: Rules) -> Scene {
    Scene::new(Layout::new(building.clone(), rules), Method::Grid)
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}

/// The median and the 99th percentile, in milliseconds.
fn spread(mut times: Vec<Duration>) -> [f64; 2] {
    times.sort();
    [50, 99].map(|percent| {
        times.get(times.len().saturating_sub(1) * percent / 100).map_or(0.0, |time| time.as_secs_f64() * 1000.0)
    })
}

/// A run of a program: its output, its seconds, and the peak megabytes of it and its children together.
struct Run {
    output: serde_json::Value,
    seconds: f64,
    megabytes: u64,
}

/// Resident memory of a process and its children, where `/proc` tells it.
fn resident_kilobytes(pid: &str) -> u64 {
    let read = |path: PathBuf| std::fs::read_to_string(path).unwrap_or_default();
    let status = read(format!("/proc/{pid}/status").into());
    let own = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().trim_end_matches(" kB").parse().ok());
    let tasks = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let children: String = tasks.map(|task| read(task.path().join("children"))).collect();
    own.unwrap_or(0) + children.split_whitespace().map(resident_kilobytes).sum::<u64>()
}

fn watch(command: &mut std::process::Command) -> Run {
    let (output, started) = (tempfile::NamedTempFile::new().unwrap(), Instant::now());
    let mut child = command.stdout(output.reopen().unwrap()).stderr(std::process::Stdio::null()).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        peak = peak.max(resident_kilobytes(&child.id().to_string()));
        std::thread::sleep(Duration::from_millis(10));
    }
    let seconds = started.elapsed().as_secs_f64();
    Run {
        output: serde_json::from_slice(&std::fs::read(output.path()).unwrap()).unwrap(),
        seconds,
        megabytes: peak / 1024,
    }
}

/// `plenum check --format json` on `files`, with its cache in `home`.
fn check(files: &[PathBuf], home: &std::path::Path, flags: &[&str], threads: &str) -> Run {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_plenum"));
    watch(
        command
            .args(["check", "--format", "json"])
            .args(flags)
            .args(files)
            .env("PLENUM_HOME", home)
            .env("RAYON_NUM_THREADS", threads),
    )
}

impl Run {
    fn stage(&self, name: &str) -> f64 {
        self.output["stats"]["seconds"][name].as_f64().unwrap()
    }
}
