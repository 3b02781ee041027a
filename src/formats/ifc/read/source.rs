//! From a file's bytes to its text, and on to its model.

use super::reading;
use crate::formats::files;
use crate::formats::fingerprint::fingerprint;
use crate::formats::ifc::{Loaded, step};
use encoding_rs::{Encoding, UTF_8};
use std::path::Path;

/// The STEP text in a file's bytes: unzipped, and not UTF-16.
pub(in crate::formats::ifc) fn unwrap(path: &Path, mut bytes: Vec<u8>) -> Result<Vec<u8>, String> {
    if bytes.starts_with(b"PK") && files::foreign(path, &bytes).is_none() {
        let mut archive = zip::ZipArchive::new(std::io::Cursor::new(bytes))
            .map_err(|cause| format!("the archive is damaged or cut short ({cause})"))?;
        let names: Vec<String> = (0..archive.len())
            .map(|i| archive.name_for_index(i).and_then(Result::ok).map(|name| name.to_lowercase()).unwrap_or_default())
            .collect();
        let models: Vec<usize> = (0..names.len()).filter(|&i| is_model(&names[i])).collect();
        bytes = match models[..] {
            [index] => files::unzip(&mut archive, index, files::MAX_BYTES)?,
            [] => return Err("the archive holds no .ifc file; export the model as IFC".into()),
            _ => return Err(format!("the archive holds {} .ifc files; unpack it and open those", models.len())),
        };
    }
    // The scanner reads bytes, and steps over UTF-8's mark.
    if let Some((encoding, _)) = Encoding::for_bom(&bytes)
        && encoding != UTF_8
    {
        bytes = encoding.decode(&bytes).0.into_owned().into_bytes();
    }
    files::foreign(path, &bytes).map_or(Ok(bytes), Err)
}

/// `name` is that of an entry of an archive, in small letters. A Mac packs a file's attributes beside it, as `._NAME`.
fn is_model(name: &str) -> bool {
    let last = files::file_name(name);
    last.ends_with(".ifc") && !last.starts_with("._")
}

/// Reads and meshes a model in this process. `progress` gets the share done.
pub fn read(path: &Path, bytes: Vec<u8>, progress: &(dyn Fn(f32) + Sync)) -> Result<Loaded, String> {
    let fingerprint = fingerprint(&bytes);
    let step = step::StepFile::parse(unwrap(path, bytes)?)?;
    Ok(Loaded { fingerprint, ..reading::read(&step, progress)? })
}
