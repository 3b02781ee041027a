//! System fonts for text in scripts that the shipped fonts lack. They are looked for when such text is
//! first drawn, so it does not matter where the text came from.

use crate::viewer::job::Job;
use crate::viewer::theme;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, FontData, Shape};
use std::collections::BTreeSet;
use std::sync::Arc;

/// More fonts than this would cost more memory than their scripts are likely to be worth.
const MOST_FONTS: usize = 8;

#[derive(Resource, Default)]
pub struct Fonts {
    /// Every letter beyond ASCII that has been drawn.
    seen: BTreeSet<char>,
    found: Vec<Arc<FontData>>,
    search: Option<Job<Found>>,
}

struct Found {
    fonts: Vec<Arc<FontData>>,
    /// Letters that no installed font has.
    lacking: BTreeSet<char>,
}

impl Fonts {
    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Call it once the frame is drawn. Returns a letter that turns out to be in no font.
    pub fn update(&mut self, context: &egui::Context) -> Option<char> {
        if let Some(search) = &mut self.search {
            let result = search.poll();
            self.search.take_if(|search| search.is_finished());
            let Found { fonts, lacking } = result?;
            self.found.extend(fonts);
            theme::set_fonts(context, &self.found);
            return lacking.first().copied();
        }
        let new: Vec<char> = drawn_letters(context).difference(&self.seen).copied().collect();
        self.seen.extend(&new);
        let font = egui::FontId::proportional(1.0);
        let lacking: BTreeSet<char> =
            new.into_iter().filter(|&letter| !context.fonts_mut(|fonts| fonts.has_glyph(&font, letter))).collect();
        if !lacking.is_empty() {
            let room = MOST_FONTS - self.found.len();
            self.search = Some(Job::start(move |_| covering(lacking, room)));
        }
        None
    }
}

/// The visible letters beyond ASCII in this frame's text.
fn drawn_letters(context: &egui::Context) -> BTreeSet<char> {
    let layers: Vec<_> = context.memory(|memory| memory.layer_ids().chain([egui::LayerId::background()]).collect());
    context.graphics(|graphics| {
        let shapes = layers.into_iter().filter_map(|layer| graphics.get(layer)).flat_map(|list| list.all_entries());
        let texts = shapes.filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) => Some(text.galley.text()),
            _ => None,
        });
        let is_visible = |letter: &char| !(letter.is_ascii() || letter.is_whitespace() || letter.is_control());
        texts.flat_map(str::chars).filter(is_visible).collect()
    })
}

/// At most `room` installed fonts that between them have `letters`, as far as any do.
fn covering(mut letters: BTreeSet<char>, room: usize) -> Found {
    let mut installed = fontdb::Database::new();
    installed.load_system_fonts();
    let mut faces: Vec<&fontdb::FaceInfo> =
        installed.faces().filter(|face| face.style == fontdb::Style::Normal).collect();
    faces.sort_by_key(|face| {
        (face.weight != fontdb::Weight::NORMAL, !face.post_script_name.contains("Sans"), face.monospaced)
    });
    let mut fonts = Vec::new();
    for face in faces {
        if letters.is_empty() || fonts.len() == room {
            break;
        }
        let take = |bytes: &[u8], index: u32| {
            let font = ttf_parser::Face::parse(bytes, index).ok()?;
            let before = letters.len();
            letters.retain(|&letter| font.glyph_index(letter).is_none());
            (letters.len() < before).then(|| Arc::new(FontData { index, ..FontData::from_owned(bytes.to_vec()) }))
        };
        fonts.extend(installed.with_face_data(face.id, take).flatten());
    }
    Found { fonts, lacking: letters }
}
