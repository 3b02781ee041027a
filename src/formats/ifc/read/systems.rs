//! The system that an element belongs to, and the trade that the kind of that system implies.

use super::products::Classes;
use crate::formats::ifc::relations::Relations;
use crate::formats::ifc::step::Step;
use crate::model::Service;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The values of `IfcDistributionSystemEnum` and `IfcDistributionPortTypeEnum`, and Revit's classifications of
/// systems. Heating and air conditioning are left out, since ducts and pipes both carry them.
const KINDS: [(Service, &str); 3] = [
    (Service::Ducts, "DUCT VENTILATION EXHAUST SUPPLYAIR RETURNAIR EXHAUSTAIR OTHERAIR"),
    (
        Service::Pipes,
        "PIPE CHEMICAL CHILLEDWATER COMPRESSEDAIR CONDENSERWATER DOMESTICCOLDWATER DOMESTICHOTWATER DRAINAGE \
         FIREPROTECTION FUEL GAS OIL RAINWATER REFRIGERATION SEWAGE STORMWATER VACUUM VENT WASTEWATER WATERSUPPLY \
         SANITARY HYDRONICSUPPLY HYDRONICRETURN FIREPROTECTIONWET FIREPROTECTIONDRY",
    ),
    (
        Service::Electrical,
        "CABLE CABLECARRIER AUDIOVISUAL COMMUNICATION CONTROL DATA EARTHING ELECTRICAL ELECTROACOUSTIC LIGHTING \
         LIGHTNINGPROTECTION POWERGENERATION SECURITY SIGNAL TELEPHONE TV POWER FIREALARM",
    ),
];

fn service_of(kind: &str) -> Option<Service> {
    static BY_KIND: LazyLock<FxHashMap<&str, Service>> = LazyLock::new(|| {
        KINDS.into_iter().flat_map(|(service, list)| list.split_whitespace().map(move |kind| (kind, service))).collect()
    });
    let letters: String =
        kind.chars().filter(|&letter| letter != ' ').map(|letter| letter.to_ascii_uppercase()).collect();
    BY_KIND.get(letters.as_str()).copied()
}

pub struct Systems<'a> {
    relations: &'a Relations,
    /// By system, its name and its trade.
    systems: FxHashMap<u32, (String, Option<Service>)>,
    /// By element, what its ports say. Equipment with both a duct and a cable has `None`.
    by_ports: FxHashMap<u32, Option<Service>>,
}

impl<'a> Systems<'a> {
    pub fn new(classes: &Classes, step: &Step, relations: &'a Relations) -> Self {
        let mut systems = FxHashMap::default();
        for &group in relations.systems.values().flatten().filter(|&&group| classes.is(group, "IfcSystem")) {
            systems.entry(group).or_insert_with(|| {
                let system = step.get(group);
                let is_circuit = step.type_of(group).ends_with("CIRCUIT");
                let service = service_of(system.at(6).text()).or(is_circuit.then_some(Service::Electrical));
                (system.at(2).text().to_owned(), service)
            });
        }
        let mut by_ports = FxHashMap::default();
        // The ports of IFC2X3 have no kind.
        for (&port, &owner) in relations.port_owner.iter().filter(|_| !step.is_ifc2x3()) {
            if let Some(service) = step.pick(port, [8, 9]).iter().find_map(|kind| service_of(kind.text())) {
                let known = by_ports.entry(owner).or_insert(Some(service));
                *known = known.filter(|known| *known == service);
            }
        }
        Self { relations, systems, by_ports }
    }

    /// The systems of an element, or else of the innermost of its wholes that has any.
    fn of(&self, lineage: &[u32]) -> Vec<&(String, Option<Service>)> {
        let own = |id: &u32| -> Vec<_> {
            self.relations.systems.get(id).into_iter().flatten().filter_map(|group| self.systems.get(group)).collect()
        };
        lineage.iter().map(own).find(|systems| !systems.is_empty()).unwrap_or_default()
    }

    /// Revit's IFC2X3 exports often give the system only as a property.
    pub fn name<'p>(&self, lineage: &[u32], property: impl Fn(&str) -> Option<&'p str>) -> String {
        let names: Vec<&str> = self.of(lineage).into_iter().map(|(name, _)| name.as_str()).collect();
        if names.is_empty() { property("System Name").unwrap_or_default().into() } else { names.join(", ") }
    }

    pub fn service<'p>(&self, lineage: &[u32], property: impl Fn(&str) -> Option<&'p str>) -> Option<Service> {
        let by_ports = self.by_ports.get(&lineage[0]).copied().flatten();
        let by_system = || self.of(lineage).into_iter().find_map(|(_, service)| *service);
        by_ports.or_else(by_system).or_else(|| service_of(property("System Classification")?))
    }
}
