//! Loading models through the cache, and in a process of their own.
//!
//! A stack overflow in the IFC library cannot be caught, so the meshing runs in a child process
//! whose death is an ordinary error. That also makes cancelling immediate.

use super::source;
use crate::error::{Error, InFile, Result};
use crate::formats::cache::{self, Contents, Entry};
use crate::formats::ifc::Loaded;
use crate::formats::{files, folders};
use crate::progress::Progress;
use rayon::prelude::*;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// The child's lines on standard error start with one of these.
const PROGRESS: &str = "progress ";
const REFUSED: &str = "refused ";

#[derive(Clone, Debug, Default)]
pub struct Loader {
    /// The program to mesh in, which must answer `read-ifc` by calling [`serve`]. `None` meshes here.
    pub helper: Option<PathBuf>,
    pub cache: Option<PathBuf>,
    pub progress: Progress,
}

impl Loader {
    /// The loader of the `plenum` program itself.
    pub fn standard() -> Self {
        let helper = std::env::current_exe().ok().filter(|program| program.is_file());
        Self { helper, cache: Some(folders::cache()), progress: Progress::default() }
    }

    pub fn load_all(&self, paths: &[&Path]) -> Result<Vec<Loaded>> {
        self.progress.proceed()?;
        let cached: Vec<Option<Loaded>> = paths.par_iter().with_max_len(1).map(|path| self.cached(path)).collect();
        let others = paths.iter().zip(&cached).filter(|(_, cached)| cached.is_none()).map(|(path, _)| *path);
        let mut fresh = self.read_all(&Vec::from_iter(others))?.into_iter();
        Ok(cached.into_iter().filter_map(|cached| cached.or_else(|| fresh.next())).collect())
    }

    fn entry(&self, fingerprint: u64) -> Option<Entry> {
        self.cache.as_ref().map(|folder| Entry::new(folder, fingerprint, Contents::Meshes))
    }

    fn cached(&self, path: &Path) -> Option<Loaded> {
        let fingerprint = self.cache.as_ref().and_then(|_| files::hash(path).ok())?;
        self.entry(fingerprint)?.fetch().filter(|loaded: &Loaded| loaded.fingerprint == fingerprint)
    }

    /// Reads two files at a time, since the start and the end of each use only one core.
    fn read_all(&self, paths: &[&Path]) -> Result<Vec<Loaded>> {
        let size = |path: &&Path| std::fs::metadata(path).map_or(1.0, |about| about.len() as f32 + 1.0);
        let sizes: Vec<f32> = paths.iter().map(size).collect();
        let (next, shares) = (AtomicUsize::new(0), Mutex::new(vec![0.0; paths.len()]));
        let load = |index: usize| {
            let doing = format!("Reading {}", paths[index].file_name().unwrap_or_default().to_string_lossy());
            let report = |share: f32| {
                if let Ok(mut shares) = shares.lock() {
                    shares[index] = share * sizes[index];
                    self.progress.set(&doing, shares.iter().sum::<f32>() / sizes.iter().sum::<f32>());
                }
            };
            report(0.0);
            let loaded = self.read(paths[index], &report);
            report(1.0);
            if loaded.is_err() {
                next.store(paths.len(), Ordering::Relaxed);
            }
            (index, loaded)
        };
        let work = || {
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&i| i < paths.len())
                .map(load)
                .collect::<Vec<_>>()
        };
        let mut results = std::thread::scope(|scope| {
            let other = scope.spawn(work);
            let mut results = work();
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            results
        });
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, loaded)| loaded).collect()
    }

    fn read(&self, path: &Path, report: &(dyn Fn(f32) + Sync)) -> Result<Loaded> {
        self.progress.proceed()?;
        files::check_readable(path)?;
        let (loaded, encoded): (Loaded, _) = match &self.helper {
            Some(program) => {
                let encoded = self.ask(program, path, report)?;
                (cache::decode(&encoded).ok_or("the IFC reader's answer was damaged").in_file(path)?, Some(encoded))
            }
            None => (source::read(path, files::read(path)?, report).in_file(path)?, None),
        };
        if let Some(entry) = self.entry(loaded.fingerprint) {
            entry.store(&encoded.unwrap_or_else(|| cache::encode(&loaded)));
        }
        Ok(loaded)
    }

    fn ask(&self, program: &Path, path: &Path, report: &(dyn Fn(f32) + Sync)) -> Result<Vec<u8>> {
        let mut command = Command::new(program);
        command.args(["read-ifc", "--"]).arg(path).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // A window with no console would otherwise open one for each file that it reads.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            windows_sys::Win32::System::Threading::DETACHED_PROCESS,
        );
        let mut child =
            command.spawn().map_err(|cause| format!("the IFC reader could not be started ({cause})")).in_file(path)?;
        let (mut output, messages) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let mut answer = Vec::new();
        let mut refusal = None;
        std::thread::scope(|scope| {
            let reading = scope.spawn(|| output.read_to_end(&mut answer).is_ok());
            scope.spawn(|| {
                for line in BufReader::new(messages).lines().map_while(std::result::Result::ok) {
                    if let Some(Ok(share)) = line.strip_prefix(PROGRESS).map(str::parse) {
                        report(share);
                    }
                    refusal = cause_in(&line).map(String::from).or(refusal.take());
                }
            });
            while !reading.is_finished() {
                if self.progress.proceed().is_err() {
                    child.kill().ok();
                }
                std::thread::sleep(Duration::from_millis(2));
            }
        });
        let status = child.wait().in_file(path)?;
        self.progress.proceed()?;
        let crashed = || {
            format!(
                "the IFC reader stopped on it ({status}); the file may be damaged, or too large for the memory here"
            )
        };
        if status.success() { Ok(answer) } else { Err(Error::file(path, refusal.unwrap_or_else(crashed))) }
    }
}

/// Why the child gave up, if this line of its own or of Rust's runtime says.
fn cause_in(line: &str) -> Option<&str> {
    if line.ends_with("has overflowed its stack") {
        Some("the IFC library ran out of stack on it; export the model again with simpler geometry")
    } else if line.starts_with("memory allocation of") {
        Some("there is not enough memory to read it; export it in parts")
    } else {
        line.strip_prefix(REFUSED)
    }
}

/// The child's side: meshes one file onto standard output. Returns whether it succeeded.
pub fn serve(path: &Path) -> bool {
    let say = |line: String| _ = writeln!(std::io::stderr(), "{line}");
    let bytes = files::read(path).map_err(|error| match error {
        Error::File { cause, .. } => cause,
        other => other.to_string(),
    });
    match bytes.and_then(|bytes| source::read(path, bytes, &|share| say(format!("{PROGRESS}{share}")))) {
        Ok(loaded) => {
            let mut output = std::io::stdout().lock();
            let is_sent = output.write_all(&cache::encode(&loaded)).and_then(|()| output.flush()).is_ok();
            // Freeing it piece by piece takes longer than the exit that follows.
            std::mem::forget(loaded);
            is_sent
        }
        Err(cause) => {
            say(format!("{REFUSED}{}", cause.replace('\n', " ")));
            false
        }
    }
}
