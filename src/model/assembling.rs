//! Making a building from its files: the elements, and then their joints, trades, floors and rooms.

use super::floors::Level;
use super::network::ChosenJoints;
use super::placing::adrift;
use super::rooms::{Room, Rooms};
use super::trades::classify::{self, Evidence};
use super::trades::run_trades;
use super::{Building, ground, network};
use super::{ChosenTrades, Construct, Element, Facts, File, Placement, Placing, PropertySet, Provision, Role};
use crate::geometry::Solid;
use rayon::prelude::*;
use std::sync::Arc;

/// A file's elements, each with its role and with the trade that it has until its joints are known.
fn elements_of(file: &File, index: u32, solids: Vec<Solid>, evidence: &[Evidence]) -> Vec<Element> {
    let usual = classify::usual_trade(file, evidence);
    let ported = file.model.ported_entities();
    let constructs: Vec<Construct> = file.model.classes.iter().map(Construct::of_class).collect();
    let demolishing: Vec<bool> = file.model.property_sets.iter().map(PropertySet::says_demolished).collect();
    let element = |((solid, facts), evidence): ((Solid, &Facts), &Evidence)| {
        let role = match Role::of(&file.model.classes[facts.class as usize], facts) {
            _ if solid.is_zone() => Role::Other,
            // Plant is often exported as a proxy, and only its ports show that it holds a run.
            Role::Other if ported.contains(&facts.entity) => Role::Equipment,
            role => role,
        };
        let class = facts.class as usize;
        let construct = constructs[class].refined(&file.model.classes[class], facts, &solid);
        let is_demolished = facts.property_sets.iter().any(|&set| demolishing[set as usize]);
        Element { is_demolished, ..Element::new(index, solid, role, evidence.trade().unwrap_or(usual), construct) }
    };
    solids.into_par_iter().zip(&file.model.facts).zip(evidence).map(element).collect()
}

fn rooms_of(building: &Building) -> Rooms {
    let mut all = Vec::new();
    for index in building.files_by_fabric() {
        let file = &building.files[index as usize];
        let pose = file.world_from_file();
        let mut own = Vec::from_iter(file.model.spaces.iter().filter_map(|raw| Room::new(raw, &pose)));
        // A space for a whole flat or storey holds the rooms that are asked for.
        own.sort_by(|a, b| a.area().total_cmp(&b.area()));
        all.extend(own);
    }
    Rooms::new(all)
}

impl Building {
    /// `files` holds each file with the solids of its facts, in the file's own coordinates.
    pub fn new(files: Vec<(File, Vec<Solid>)>) -> Self {
        let in_world = |(file, solids): (File, Vec<Solid>)| {
            let pose = file.world_from_file();
            (file, solids.into_iter().map(|solid| solid.placed(&pose)).collect())
        };
        Self::of_placed(files.into_iter().map(in_world), Arc::default(), Vec::new())
    }

    /// The same, with the solids in the world.
    fn of_placed(
        files: impl Iterator<Item = (File, Vec<Solid>)>,
        chosen_joints: Arc<ChosenJoints>,
        levels: Vec<Level>,
    ) -> Self {
        let mut building = Self::default();
        building.chosen_joints = chosen_joints;
        let mut evidence = Vec::new();
        for (file, solids) in files {
            let own = Evidence::in_file(&file);
            let elements = elements_of(&file, building.files.len() as u32, solids, &own);
            Arc::make_mut(&mut building.provisions).extend(Provision::all_in(building.files.len() as u32, &file));
            building.push_file(file, &elements);
            building.loaded_mut().extend(elements);
            evidence.extend(own);
        }
        ground::settle(&mut building);
        network::connect(&mut building);
        run_trades::follow_joints(&mut building, &evidence);
        building.loaded_mut().iter_mut().for_each(|element| element.judged_trade = element.trade);
        building.adrift = adrift::find(&building.files, &building.extents);
        building.choose_levels(levels);
        building.rooms = Arc::new(rooms_of(&building));
        building.trades = building.loaded.iter().map(|element| element.trade).collect();
        building
    }

    /// The same building, with the same ids, and with these joints made and ruled out by hand.
    pub fn with_joints(&self, chosen: ChosenJoints) -> Self {
        let files = self.files.iter().zip(&self.file_starts).map(|(file, &start)| {
            let own = &self.loaded[start..start + file.model.facts.len()];
            (File::clone(file), own.iter().map(|element| element.solid.clone()).collect())
        });
        let mut building = Self::of_placed(files, Arc::new(chosen), self.floors.chosen().to_vec());
        building.added = self.added.clone();
        building.choose_trades(ChosenTrades::clone(&self.chosen_trades));
        building
    }

    /// The same building, with the same ids, and with one model placed otherwise by hand.
    pub fn with_placement(&self, index: u32, by_hand: Option<Placement>) -> Self {
        let files = (0..).zip(&self.files).zip(&self.file_starts).map(|((own, file), &start)| {
            let placing = if own == index { Placing { by_hand, ..file.placing.clone() } } else { file.placing.clone() };
            let placed = File { placing, ..File::clone(file) };
            let [old, new] = [file.world_from_file(), placed.world_from_file()];
            let motion = new * old.inverse();
            let carry = |element: &Element| match old.rotation == new.rotation {
                true => element.solid.moved(new.translation - old.translation),
                false => element.solid.placed(&motion),
            };
            (placed, self.loaded[start..start + file.model.facts.len()].iter().map(carry).collect())
        });
        let mut building = Self::of_placed(files, self.chosen_joints.clone(), self.floors.chosen().to_vec());
        building.added = self.added.clone();
        let [old, new] = [self, &building].map(|building| building.files[index as usize].world_from_file());
        for (place, _) in self.added_ids().enumerate().filter(|(_, id)| self.element(*id).file == index) {
            building.added.change(place, |addition| addition.carry(&(new * old.inverse())));
        }
        building.choose_trades(ChosenTrades::clone(&self.chosen_trades));
        building
    }
}
