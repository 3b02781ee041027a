//! Work that is kept on disk so as not to be done again. Any of it may be deleted or damaged.
//!
//! An entry is used only by the very build that wrote it, so no change to the code can meet a stale one.

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{SystemTime, UNIX_EPOCH};
use xxhash_rust::xxh3::xxh3_64;

/// The least recently used entries go once the cache is larger than this.
const MAX_BYTES: u64 = 2 << 30;

/// The version, size and date of this program, hashed.
static BUILD: LazyLock<Option<[u8; 8]>> = LazyLock::new(|| {
    let about = std::env::current_exe().ok()?.metadata().ok()?;
    let date = about.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(xxh3_64(format!("{} {} {date:?}", env!("CARGO_PKG_VERSION"), about.len()).as_bytes()).to_le_bytes())
});

/// What an entry holds. Its name is the ending of the entry's file.
#[derive(Clone, Copy, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Contents {
    Meshes,
    Results,
}

#[derive(Clone)]
pub struct Entry {
    folder: PathBuf,
    name: String,
}

/// A value as bytes, behind a checksum.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_io(value, vec![0; 8]).expect("plain data always serialises");
    let checksum = xxh3_64(&bytes[8..]);
    bytes[..8].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (checksum, body) = bytes.split_first_chunk::<8>()?;
    (u64::from_le_bytes(*checksum) == xxh3_64(body)).then(|| postcard::from_bytes(body).ok())?
}

impl Entry {
    pub fn new(folder: &Path, key: u64, contents: Contents) -> Self {
        Self { folder: folder.into(), name: format!("{key:016x}.{contents}") }
    }

    pub fn fetch<T: DeserializeOwned>(&self) -> Option<T> {
        let path = self.folder.join(&self.name);
        let value = decode(std::fs::read(&path).ok()?.strip_prefix(&(*BUILD)?)?)?;
        std::fs::File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now())).ok();
        Some(value)
    }

    /// `encoded` is from [`encode`]. A failure only means that the next run is slower, and a torn write fails its checksum.
    pub fn store(&self, encoded: &[u8]) {
        self.write(encoded).and_then(|()| trim(&self.folder)).ok();
    }

    fn write(&self, encoded: &[u8]) -> std::io::Result<()> {
        let Some(build) = *BUILD else { return Ok(()) };
        std::fs::create_dir_all(&self.folder)?;
        let mut file = std::fs::File::create(self.folder.join(&self.name))?;
        file.write_all(&build)?;
        file.write_all(encoded)
    }
}

fn trim(folder: &Path) -> std::io::Result<()> {
    let is_ours = |entry: &std::fs::DirEntry| super::files::extension(&entry.path()).parse::<Contents>().is_ok();
    let ours = std::fs::read_dir(folder)?.flatten().filter(is_ours);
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
