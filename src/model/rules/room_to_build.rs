//! The usual rules for room to build and maintain. They are starting values, and no claim of compliance.

use super::headroom::rooms_named;
use super::set::{Field, Set};
use super::settings::{Keep, Rule};
use crate::model::{Building, Trade};

const CORRIDOR_WORDS: [&str; 10] =
    ["corridor", "hallway", "passage", "circulation", "flur", "korridor", "gang", "couloir", "pasillo", "corridoio"];

/// Each is known by its name, so that its figure and its sets can be changed.
pub fn rules(building: &Building) -> [Rule; 4] {
    let kinds = |kinds: &[&str]| Set::of_entries(Field::Kinds, kinds);
    let rule = |name: &str, keeps: Keep, clearance: f64, sets: [Set; 2]| Rule {
        name: name.into(),
        sets,
        clearance: Some(clearance),
        keeps,
        ..Rule::default()
    };
    let pipes_and_ducts = Set { trades: vec![Trade::Pipes, Trade::Ducts], ..Set::default() };
    // A sprinkler in a void stands over the ceiling, and one under it hangs through it.
    let not_ceilings = Set { except: Some(Box::new(kinds(&["ceiling"]))), ..Set::default() };
    [
        rule("Room above trays", Keep::Above, 0.3, [kinds(&["tray", "tray fitting"]), Set::default()]),
        rule("Room above panels", Keep::Above, 1.8, [kinds(&["distribution board"]), pipes_and_ducts]),
        rule("Room below sprinklers", Keep::Below, 0.45, [kinds(&["sprinkler"]), not_ceilings]),
        Rule {
            rooms: corridor_words(building),
            ..rule("Headroom in corridors", Keep::Headroom, 2.3, Default::default())
        },
    ]
}

/// Those that this building's rooms use, or else the first.
fn corridor_words(building: &Building) -> Vec<String> {
    let mut words = Vec::from(CORRIDOR_WORDS.map(String::from));
    words.retain(|word| !rooms_named(building, std::slice::from_ref(word)).is_empty());
    if words.is_empty() { vec![CORRIDOR_WORDS[0].into()] } else { words }
}
