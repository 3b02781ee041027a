//! Meshed models kept on disk, by the hash of the file. Any of it may be deleted or damaged.

use super::{Loaded, fingerprint};
use std::path::{Path, PathBuf};

/// Raise this whenever the same file would load differently.
const FORMAT: u32 = 5;
/// The least recently used entries go once the cache is larger than this.
const MAX_BYTES: u64 = 2 << 30;

/// The model as bytes, behind a checksum.
pub fn encode(loaded: &Loaded) -> Vec<u8> {
    let mut bytes = postcard::to_extend(loaded, vec![0; 8]).expect("plain data always serialises");
    let checksum = fingerprint(&bytes[8..]);
    bytes[..8].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

pub fn decode(bytes: &[u8]) -> Option<Loaded> {
    let (checksum, body) = bytes.split_first_chunk::<8>()?;
    (u64::from_le_bytes(*checksum) == fingerprint(body)).then(|| postcard::from_bytes(body).ok())?
}

fn entry(folder: &Path, fingerprint: u64) -> PathBuf {
    folder.join(format!("{fingerprint:016x}-{}-{FORMAT}.meshes", env!("CARGO_PKG_VERSION")))
}

pub fn fetch(folder: &Path, fingerprint: u64) -> Option<Loaded> {
    let path = entry(folder, fingerprint);
    let loaded = decode(&std::fs::read(&path).ok()?).filter(|loaded| loaded.fingerprint == fingerprint)?;
    std::fs::File::options()
        .write(true)
        .open(&path)
        .and_then(|file| file.set_modified(std::time::SystemTime::now()))
        .ok();
    Some(loaded)
}

/// A failure only means that the next load is slower, and a torn write fails its checksum.
pub fn store(folder: &Path, fingerprint: u64, encoded: &[u8]) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    std::fs::write(entry(folder, fingerprint), encoded)?;
    let ours = std::fs::read_dir(folder)?
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|ending| ending == "meshes"));
    let mut entries: Vec<_> = ours.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
    entries.sort_by_key(|(about, _)| std::cmp::Reverse(about.modified().ok()));
    let mut total = 0;
    for (about, path) in entries {
        total += about.len();
        if total > MAX_BYTES {
            std::fs::remove_file(path)?;
        }
    }
    Ok(())
}
