//! The files in an archive, unpacked within limits.

use crate::formats::files::{self, file_name};
use encoding_rs::{Encoding, UTF_8};
use std::collections::BTreeMap;

/// The largest file within an archive, and the most that all of them may unpack to.
const MAX_ENTRY: u64 = 64 << 20;
const MAX_TOTAL: u64 = 1 << 30;

pub struct Archive<'a> {
    zip: zip::ZipArchive<std::io::Cursor<&'a [u8]>>,
    /// By name, in small letters and with forward slashes, each entry's index.
    entries: BTreeMap<String, usize>,
    /// How many more bytes may be unpacked.
    room: u64,
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, String> {
        let zip = zip::ZipArchive::new(std::io::Cursor::new(bytes))
            .map_err(|cause| format!("this is not a BCF archive ({cause})"))?;
        let entry = |index: usize| Some((zip.name_for_index(index)?.ok()?.replace('\\', "/").to_lowercase(), index));
        Ok(Self { entries: (0..zip.len()).filter_map(entry).collect(), zip, room: MAX_TOTAL })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.entries.keys()
    }

    /// The file that `path` leads to from a topic's folder. Failing that, the one of its name in that folder.
    pub fn file(&mut self, folder: &str, path: &str) -> Result<Option<Vec<u8>>, String> {
        let path = path.replace('\\', "/").to_lowercase();
        let mut steps = Vec::new();
        for step in folder.split('/').chain(path.split('/')) {
            match step {
                "" | "." => {}
                ".." => _ = steps.pop(),
                name => steps.push(name),
            }
        }
        let places = [steps.join("/"), format!("{folder}{}", file_name(&path))];
        match places.iter().find_map(|place| self.entries.get(place)) {
            Some(&index) if !file_name(&path).is_empty() => {
                let bytes = files::unzip(&mut self.zip, index, MAX_ENTRY.min(self.room))?;
                self.room -= bytes.len() as u64;
                Ok(Some(bytes))
            }
            _ => Ok(None),
        }
    }

    /// The same as text, in the encoding that its XML declaration names.
    pub fn xml(&mut self, folder: &str, path: &str) -> Result<Option<String>, String> {
        let Some(bytes) = self.file(folder, path)? else { return Ok(None) };
        let text = files::decode(&bytes, declared_encoding(&bytes).unwrap_or(UTF_8));
        text.map(|text| Some(text.into_owned())).map_err(|cause| format!("{folder}{path}: {cause}"))
    }
}

fn declared_encoding(xml: &[u8]) -> Option<&'static Encoding> {
    let start = &xml[..memchr::memchr(b'>', xml)? + 1];
    let Ok(quick_xml::events::Event::Decl(declaration)) = quick_xml::Reader::from_reader(start).read_event() else {
        return None;
    };
    // A declaration that reads as ASCII is not in UTF-16, whatever it says.
    Some(Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())?.output_encoding())
}
