//! Reading within limits, telling what a file is, and paths.

use crate::error::{Error, InFile, Result};
use crate::model::rules::pattern::Pattern;
use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// The largest file that is read, and the most that an archive may unpack to.
pub const MAX_BYTES: u64 = 2 << 30;
/// No real model packs better than this, so an archive that claims to is refused unread.
const MAX_PACKING: u64 = 500;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    check_readable(path)?;
    std::fs::read(path).in_file(path)
}

/// The hash of a file's bytes. It never holds them all.
pub fn hash(path: &Path) -> Result<u64> {
    const BLOCK: usize = 1 << 17;
    check_readable(path)?;
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    let mut file = BufReader::with_capacity(BLOCK, std::fs::File::open(path).in_file(path)?);
    while let block @ [_, ..] = file.fill_buf().in_file(path)? {
        hasher.update(block);
        let length = block.len();
        file.consume(length);
    }
    Ok(hasher.digest())
}

pub fn check_readable(path: &Path) -> Result<()> {
    let about = std::fs::metadata(path).in_file(path)?;
    if !about.is_file() {
        return Err(Error::file(
            path,
            if about.is_dir() { "this is a folder; name the files in it" } else { "this is not an ordinary file" },
        ));
    }
    if about.len() > MAX_BYTES {
        return Err(Error::file(path, format!("the file is larger than the limit of {} GiB", MAX_BYTES >> 30)));
    }
    Ok(())
}

/// The paths with each `*` or `?` in a file's name filled in, as neither Windows' shells nor a text field do.
pub fn expanded(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if path.exists() || !name.contains(['*', '?']) {
            all.push(path.clone());
            continue;
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let pattern = Pattern::whole(&name);
        let entries = std::fs::read_dir(folder).in_file(path)?;
        let names = entries.flatten().map(|entry| entry.file_name());
        let is_meant = |name: &str| pattern.matches(name) && !name.starts_with('.');
        let mut found: Vec<PathBuf> =
            names.filter(|name| is_meant(&name.to_string_lossy())).map(|name| path.with_file_name(name)).collect();
        if found.is_empty() {
            return Err(Error::file(path, "no file matches this"));
        }
        found.sort();
        all.append(&mut found);
    }
    Ok(all)
}

/// One entry of an archive, unpacked in memory. Its name is never used as a path.
pub fn unzip<R: Read + Seek>(
    archive: &mut zip::ZipArchive<R>,
    index: usize,
    limit: u64,
) -> std::result::Result<Vec<u8>, String> {
    let damaged = |cause: &dyn std::fmt::Display| format!("the archive is damaged ({cause})");
    let entry = archive.by_index(index).map_err(|cause| damaged(&cause))?;
    let size = entry.size();
    if size > limit || size > entry.compressed_size().saturating_mul(MAX_PACKING).max(1 << 24) {
        return Err(format!(
            "the archive unpacks to {} MiB, which is beyond the limit of {} MiB or {MAX_PACKING} times its packed size",
            size >> 20,
            limit >> 20
        ));
    }
    let mut bytes = Vec::new();
    entry.take(size + 1).read_to_end(&mut bytes).map_err(|cause| damaged(&cause))?;
    if bytes.len() as u64 > size { Err(damaged(&"an entry is larger than it says")) } else { Ok(bytes) }
}

/// The bytes as UTF-8 if a byte-order mark says that they are UTF-16, and otherwise as they are.
pub fn from_utf16(bytes: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) if encoding != encoding_rs::UTF_8 => {
            Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes())
        }
        _ => Cow::Borrowed(bytes),
    }
}

/// Text in UTF-8, in UTF-16 with a byte-order mark, or else in Latin-1.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = if std::str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    encoding.decode(bytes).0
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_project(path: &Path) -> bool {
    matches!(extension(path).as_str(), "plenum" | "json")
}

/// What a file is, in words with advice, if it is recognisably something that Plenum cannot read.
pub fn foreign(path: &Path, bytes: &[u8]) -> Option<String> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]).to_lowercase();
    let start = start.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']);
    let export =
        |what: &str| format!("this is {what}, which Plenum cannot read; export it as IFC (.ifc) and open that");
    Some(match extension(path).as_str() {
        "rvt" | "rfa" | "rte" => export("a Revit file"),
        "nwd" | "nwc" | "nwf" => export("a Navisworks file"),
        "dwg" | "dxf" => export("a DWG or DXF drawing"),
        "ifcxml" => export("an ifcXML file"),
        "bcf" | "bcfzip" => "this is a BCF file; open the models first, then import it".into(),
        _ if start.is_empty() && bytes.len() <= 1024 => "the file is empty".into(),
        _ if start.starts_with("version https://git-lfs") => {
            "this is a Git LFS pointer, not the file itself; run `git lfs pull`".into()
        }
        _ if start.starts_with('<') && (start.contains("<html") || start.contains("<!doctype html")) => {
            "this is a web page, not a model; download the file itself".into()
        }
        _ if start.starts_with('<') => export("an XML file such as ifcXML"),
        _ if bytes.starts_with(b"\xD0\xCF\x11\xE0") => export("a Revit or Office file"),
        _ if bytes.starts_with(b"AC10") => export("a DWG drawing"),
        _ if start.starts_with("#lcu") => export("a Navisworks file"),
        _ => return None,
    })
}

/// Refuses an output path that is, or is named like, a model.
pub fn refuse_model(path: &Path) -> Result<()> {
    let mut start = Vec::new();
    if path.is_file() {
        std::fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).ok();
    }
    let is_model =
        matches!(extension(path).as_str(), "ifc" | "ifczip") || memchr::memmem::find(&start, b"ISO-10303-21").is_some();
    if is_model { Err(Error::file(path, "Plenum never writes over a model file; choose another name")) } else { Ok(()) }
}

/// The path with links followed, as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => resolved(folder).join(name),
        _ => path.clone(),
    })
}

pub fn same_file(a: &Path, b: &Path) -> bool {
    resolved(a) == resolved(b)
}

/// The way from `folder` to `path` with forward slashes, or the whole path if they share no root.
pub fn relative(path: &Path, folder: &Path) -> String {
    let path = resolved(path);
    let way = pathdiff::diff_paths(&path, resolved(folder)).unwrap_or(path);
    way.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
