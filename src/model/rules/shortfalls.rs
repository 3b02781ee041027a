//! What a rule was meant to check, and could not.

use super::headroom;
use super::set::{Field, NamedSets, Set};
use super::settings::Rule;
use crate::model::Building;
use crate::model::rooms::Room;
use crate::words::abridged;

/// A warning names this many rooms.
const NAMED: usize = 5;

/// What a rule overlooks though its sets have members. `rooms` are those that it has chosen, if it chooses any.
pub(super) fn oversights(building: &Building, rule: &Rule, named: &NamedSets, rooms: Option<&[Room]>) -> Vec<String> {
    let mut causes = Vec::new();
    for set in &rule.sets {
        find_lists(building, set, named, &mut causes);
    }
    for entry in rule.rooms.iter().filter(|entry| entry.contains(',')) {
        if headroom::rooms_named(building, std::slice::from_ref(entry)).is_empty() {
            causes.push(list_in_one_entry("room", entry));
        }
    }
    if rule.between_files && building.files.len() < 2 {
        causes.push("it checks only between files, and there is one file, so it checked nothing".into());
    }
    match rooms {
        Some([]) => causes.push(format!("no room is named {}, so it checked nothing", rule.rooms.join(" or "))),
        Some(rooms) => {
            let bare =
                Vec::from_iter(rooms.iter().filter(|room| !has_floor(building, room)).map(|room| room.name.clone()));
            if !bare.is_empty() {
                causes.push(format!(
                    "there is no floor slab under {}, so headroom was not checked there",
                    abridged(&bare, NAMED)
                ));
            }
        }
        None => {}
    }
    causes.into_iter().map(|cause| format!("rule \"{}\": {cause}", rule.name)).collect()
}

fn has_floor(building: &Building, room: &Room) -> bool {
    let around = room.obb.aabb().grown(1.0);
    let mut near = building.search(move |bounds| bounds.overlaps(&around));
    near.any(|id| headroom::is_floor(building, id) && headroom::carries(&building.element(id).solid, room))
}

fn list_in_one_entry(noun: &str, entry: &str) -> String {
    format!("no {noun} is `{entry}`; if that is a list, give each as an entry of its own")
}

/// Notes each entry that has a comma in it and matches nothing.
fn find_lists(building: &Building, set: &Set, named: &NamedSets, causes: &mut Vec<String>) {
    for set in set.with_exceptions() {
        for field in Field::ALL {
            for entry in set.entries(field).iter().filter(|entry| entry.contains(',')) {
                if !Set::of_entries(field, &[entry]).members(building, named).contains(&true) {
                    causes.push(list_in_one_entry(field.noun(), entry));
                }
            }
        }
        if let Some(within) = set.within.as_ref().and_then(|name| named.get(name)) {
            find_lists(building, within, named, causes);
        }
    }
}
