//! Deciding what each system carries, from the evidence of all its members.

use super::graph::Graph;
use super::service::{Service, ServiceKind};
use crate::model::trades::vocabulary::FIXTURE_WORDS;
use crate::model::trades::vocabulary::has_word;
use crate::model::{Building, ElementId, Role, Trade};
use rustc_hash::FxHashMap;

const DRAIN_WORDS: &str = "drain drainage sewage sewer sanitary soil waste wastewater rainwater rain storm stormwater \
    foul dwv svp rwp downpipe gutter condensate trap siphon gully abwasser* schmutzwasser* regenwasser* fallrohr* \
    fallleitung* entwasserung* kondensat* bodenablauf* riool* riolering* afvoer* hemelwater* hwa vwa saneamiento \
    desague pluvial pluviales usees evacuation scarico esgoto avlop* spillvatten* viemari* kanalizac*";
const PRESSURE_WORDS: &str = "sprinkler hydronic heating chilled potable domestic gas steam refrigerant compressed \
    heizung* vorlauf* rucklauf* trinkwasser* kaltwasser* warmwasser* verwarming* chauffage calefaccion";
const PRESSURE_TERMINALS: [&str; 2] = ["IfcFireSuppressionTerminal", "IfcSpaceHeater"];
const PRESSURE_PLANT: [&str; 6] = ["IfcPump", "IfcValve", "IfcBoiler", "IfcChiller", "IfcHeatExchanger", "IfcCoil"];
/// A fixture's supply is narrower than this, and its drain is not. It allows for rounding.
const NARROWEST_DRAIN: f64 = 0.039;
/// A straight that is steeper than this, in percent, is a riser or part of an offset.
const STEEPEST_FALL: f64 = 15.0;
/// A smaller drop over one straight can come from rounding.
const LEAST_DROP: f64 = 0.002;
/// A fall is steady when this share of a system's level length has one.
const STEADY_SHARE: f64 = 0.2;

/// What has been seen of one system of pipes.
#[derive(Default)]
struct Signs {
    /// By the kind or the name of the system that a file puts its members in.
    is_called_drain: bool,
    is_called_pressure: bool,
    /// Parts that are named as a drain's, and fixtures that they leave.
    of_drain: usize,
    /// Sprinklers and radiators.
    pressure_terminals: usize,
    /// A pump or a valve is no proof, since a drain can have one too.
    has_pressure_plant: bool,
    /// A pipe that is wide enough for a drain ends at something that could be a fixture.
    meets_unknown_fixture: bool,
    level_length: f64,
    /// The fall and the length of each straight that has one.
    falls: Vec<[f64; 2]>,
}

impl Signs {
    fn service(mut self) -> Service {
        let is_surely_pressure = self.is_called_pressure || self.pressure_terminals > self.of_drain;
        let kind = if self.is_called_drain {
            ServiceKind::Drain
        } else if is_surely_pressure {
            ServiceKind::Pressure
        } else if self.of_drain > 0 {
            ServiceKind::Drain
        } else if self.has_pressure_plant {
            ServiceKind::Pressure
        } else if self.meets_unknown_fixture {
            ServiceKind::Drain
        } else {
            ServiceKind::Unknown
        };
        let falling: f64 = self.falls.iter().map(|[_, length]| length).sum();
        if is_surely_pressure || falling < STEADY_SHARE * self.level_length {
            self.falls.clear();
        }
        let longest = self.falls.iter().max_by(|a, b| a[1].total_cmp(&b[1]));
        Service { kind, fall: longest.map(|[fall, _]| *fall) }
    }
}

/// Remembers what it has found in each name, since most members of a system share theirs.
#[derive(Default)]
struct Reader<'a>(FxHashMap<(&'a str, &'static str), bool>);

impl<'a> Reader<'a> {
    fn finds(&mut self, words: &'static str, name: &'a str) -> bool {
        // Revit ends each name with the element's own number.
        let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        *self.0.entry((name, words)).or_insert_with(|| has_word(name, words))
    }

    fn finds_in_names(&mut self, words: &'static str, building: &'a Building, id: ElementId) -> bool {
        let facts = building.facts(id);
        self.finds(words, &facts.name) || self.finds(words, &facts.type_name)
    }

    fn read_part(&mut self, building: &'a Building, id: ElementId, signs: &mut Signs) {
        let facts = building.facts(id);
        match facts.system_kind {
            Some(ServiceKind::Drain) => signs.is_called_drain = true,
            Some(ServiceKind::Pressure) => signs.is_called_pressure = true,
            _ if self.finds(DRAIN_WORDS, &facts.system) => signs.is_called_drain = true,
            _ => signs.is_called_pressure |= self.finds(PRESSURE_WORDS, &facts.system),
        }
        let is_valve = building.class(id).is("IfcValve");
        signs.has_pressure_plant |= is_valve;
        let is_gutter = facts.predefined_type == "GUTTER";
        signs.of_drain += usize::from(is_gutter || (!is_valve && self.finds_in_names(DRAIN_WORDS, building, id)));
        if let Some((fall, length)) = slope(building, id) {
            signs.level_length += length;
            signs.falls.extend((fall > 0.0).then_some([fall, length]));
        }
        for plant in building.neighbours(id).filter(|&other| building.element(other).role == Role::Equipment) {
            self.read_plant(building, plant, width(building, id) >= NARROWEST_DRAIN, signs);
        }
    }

    fn read_plant(&mut self, building: &'a Building, id: ElementId, is_wide: bool, signs: &mut Signs) {
        let class = building.class(id);
        let has_no_class = !class.is("IfcDistributionElement") || class.lineage[0] == "IfcFlowTerminal";
        let is_gully = class.is_any(&["IfcWasteTerminal", "IfcStackTerminal", "IfcInterceptor"])
            || (has_no_class && self.finds_in_names(DRAIN_WORDS, building, id));
        let is_fixture =
            class.is("IfcSanitaryTerminal") || (has_no_class && self.finds_in_names(FIXTURE_WORDS, building, id));
        if is_gully || (is_fixture && is_wide) {
            signs.of_drain += 1;
        } else if class.is_any(&PRESSURE_TERMINALS) {
            signs.pressure_terminals += 1;
        } else if class.is_any(&PRESSURE_PLANT) || is_fixture {
            signs.has_pressure_plant = true;
        } else {
            signs.meets_unknown_fixture |= has_no_class && is_wide;
        }
    }
}

/// That of a straight, or of the widest straight that a fitting is joined to.
fn width(building: &Building, id: ElementId) -> f64 {
    let of_straight = |id: ElementId| building.element(id).size.map(|size| size.width);
    let of_neighbours = || building.neighbours(id).filter_map(of_straight).reduce(f64::max);
    of_straight(id).or_else(of_neighbours).unwrap_or(building.element(id).solid.obb.sorted_sizes()[0])
}

/// The fall in percent and the length of a straight that is about level.
fn slope(building: &Building, id: ElementId) -> Option<(f64, f64)> {
    let element = building.element(id);
    let (Role::Straight, Some(spine)) = (element.role, element.spine) else { return None };
    let step = spine.ends[1] - spine.ends[0];
    let drop = if step.z.abs() < LEAST_DROP { 0.0 } else { step.z.abs() };
    let fall = 100.0 * drop / step.truncate().length();
    (fall <= STEEPEST_FALL).then_some((fall, spine.length()))
}

fn is_pipe(building: &Building, id: ElementId) -> bool {
    building.element(id).trade == Trade::Pipes || building.class(id).is_any(&["IfcPipeSegment", "IfcPipeFitting"])
}

/// By system, the service of each that has pipes.
fn pipe_services(building: &Building) -> FxHashMap<ElementId, Service> {
    let mut reader = Reader::default();
    let mut signs = FxHashMap::<ElementId, Signs>::default();
    for id in building.loaded_ids().filter(|&id| building.element(id).role.is_part() && is_pipe(building, id)) {
        reader.read_part(building, id, signs.entry(building.system(id)).or_default());
    }
    signs.into_iter().map(|(system, signs)| (system, signs.service())).collect()
}

fn is_within([least, most]: [f64; 2], fall: f64) -> bool {
    (least - 1e-6..=most + 1e-6).contains(&fall)
}

impl Building {
    /// What a part's system carries. A steady fall within `drain_fall`, in percent, makes it a drain.
    pub fn service_kind(&self, id: ElementId, drain_fall: [f64; 2]) -> ServiceKind {
        let id = self.origin(self.host_or_self(id));
        let by_trade = match self.element(id).trade {
            Trade::Ducts => ServiceKind::Air,
            Trade::Electrical => ServiceKind::Cable,
            _ => ServiceKind::Unknown,
        };
        let services = self.services.get_or_init(|| pipe_services(self));
        match services.get(&self.system(id)) {
            Some(_) if !is_pipe(self, id) => by_trade,
            Some(Service { fall: Some(fall), .. }) if is_within(drain_fall, *fall) => ServiceKind::Drain,
            Some(Service { kind: ServiceKind::Unknown, .. }) | None => by_trade,
            Some(service) => service.kind,
        }
    }

    /// Whether it must never dip or rise: it is part of a drain, or it is a pipe that is laid to a fall.
    pub fn keeps_its_fall(&self, id: ElementId, drain_fall: [f64; 2]) -> bool {
        let id = self.origin(self.host_or_self(id));
        let falls = slope(self, id).is_some_and(|(fall, _)| is_within(drain_fall, fall));
        (falls && is_pipe(self, id)) || self.service_kind(id, drain_fall) == ServiceKind::Drain
    }
}
