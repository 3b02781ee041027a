//! Finding system fonts for names in scripts that the shipped font lacks.

use crate::model::Building;
use bevy_egui::egui::FontData;
use std::collections::BTreeSet;
use std::sync::Arc;

/// More fonts than this would cost more memory than their scripts are likely to be worth.
const MOST_FONTS: usize = 6;

/// The letters in a building's names that are beyond Latin, Greek, Cyrillic and common symbols.
pub fn unusual_letters(building: &Building) -> BTreeSet<char> {
    let mut letters = BTreeSet::new();
    for file in &building.files {
        let (model, name) = (&file.model, file.name());
        let of_elements = model.facts.iter().flat_map(|facts| [&facts.name, &facts.system, &facts.type_name]);
        let of_properties =
            model.property_sets.iter().flat_map(|set| &set.values).flat_map(|(name, value)| [name, value]);
        let texts =
            of_elements.chain(of_properties).chain(model.storeys.iter().map(|storey| &storey.name)).chain([&name]);
        letters.extend(
            texts.filter(|text| !text.is_ascii()).flat_map(|text| text.chars()).filter(|&letter| is_unusual(letter)),
        );
    }
    letters
}

pub fn is_unusual(letter: char) -> bool {
    letter.is_alphabetic() && !matches!(letter, '\0'..='\u{52f}' | '\u{1e00}'..='\u{22ff}')
}

/// Installed fonts that between them have `letters`, as far as any do.
pub fn covering(mut letters: BTreeSet<char>) -> Vec<Arc<FontData>> {
    let mut installed = fontdb::Database::new();
    installed.load_system_fonts();
    let mut faces: Vec<&fontdb::FaceInfo> =
        installed.faces().filter(|face| face.style == fontdb::Style::Normal).collect();
    faces.sort_by_key(|face| {
        (face.weight != fontdb::Weight::NORMAL, !face.post_script_name.contains("Sans"), face.monospaced)
    });
    let mut found = Vec::new();
    for face in faces {
        if letters.is_empty() || found.len() == MOST_FONTS {
            break;
        }
        let take = |bytes: &[u8], index: u32| {
            let (font, before) = (ttf_parser::Face::parse(bytes, index).ok()?, letters.len());
            letters.retain(|&letter| font.glyph_index(letter).is_none());
            (letters.len() < before).then(|| Arc::new(FontData { index, ..FontData::from_owned(bytes.to_vec()) }))
        };
        found.extend(installed.with_face_data(face.id, take).flatten());
    }
    found
}
