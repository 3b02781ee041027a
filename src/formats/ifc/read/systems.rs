//! The system that an element belongs to, and what the kind of that system implies.

use super::products::Classes;
use crate::formats::ifc::relations::Relations;
use crate::formats::ifc::step::StepFile;
use crate::model::ServiceTrade;
use crate::model::network::ServiceKind;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The values of `IfcDistributionSystemEnum` and `IfcDistributionPortTypeEnum`, and Revit's classifications of
/// systems. Heating and air conditioning are left out, since ducts and pipes both carry them.
const KINDS: [(ServiceTrade, Option<ServiceKind>, &str); 5] = [
    (ServiceTrade::Ducts, None, "DUCT VENTILATION EXHAUST SUPPLYAIR RETURNAIR EXHAUSTAIR OTHERAIR"),
    (ServiceTrade::Pipes, None, "PIPE"),
    (ServiceTrade::Pipes, Some(ServiceKind::Drain), "DRAINAGE RAINWATER SEWAGE STORMWATER VENT WASTEWATER SANITARY"),
    (
        ServiceTrade::Pipes,
        Some(ServiceKind::Pressure),
        "CHEMICAL CHILLEDWATER COMPRESSEDAIR CONDENSERWATER DOMESTICCOLDWATER DOMESTICHOTWATER FIREPROTECTION FUEL GAS \
         OIL REFRIGERATION VACUUM WATERSUPPLY HYDRONICSUPPLY HYDRONICRETURN FIREPROTECTIONWET FIREPROTECTIONDRY",
    ),
    (
        ServiceTrade::Electrical,
        None,
        "CABLE CABLECARRIER AUDIOVISUAL COMMUNICATION CONTROL DATA EARTHING ELECTRICAL ELECTROACOUSTIC LIGHTING \
         LIGHTNINGPROTECTION POWERGENERATION SECURITY SIGNAL TELEPHONE TV POWER FIREALARM",
    ),
];

/// Ducts and pipes both carry these. A pipe that does is under pressure.
const HEATING_AND_COOLING: [&str; 2] = ["HEATING", "AIRCONDITIONING"];

/// What the kind of a system or of a port implies.
#[derive(Clone, Copy, Default)]
pub struct Implied {
    pub trade: Option<ServiceTrade>,
    pub service: Option<ServiceKind>,
}

impl Implied {
    fn by(kind: &str) -> Self {
        static BY_KIND: LazyLock<FxHashMap<&str, Implied>> = LazyLock::new(|| {
            let mut all = FxHashMap::default();
            for (trade, service, kinds) in KINDS {
                all.extend(kinds.split_whitespace().map(|kind| (kind, Implied { trade: Some(trade), service })));
            }
            all.extend(
                HEATING_AND_COOLING.map(|kind| (kind, Implied { trade: None, service: Some(ServiceKind::Pressure) })),
            );
            all
        });
        let letters: String =
            kind.chars().filter(|&letter| letter != ' ').map(|letter| letter.to_ascii_uppercase()).collect();
        BY_KIND.get(letters.as_str()).copied().unwrap_or_default()
    }

    /// What it leaves open is taken from `other`.
    fn or(self, other: Self) -> Self {
        Self { trade: self.trade.or(other.trade), service: self.service.or(other.service) }
    }
}

pub struct Systems<'a> {
    relations: &'a Relations,
    /// By system, its name and its kind.
    systems: FxHashMap<u32, (String, Implied)>,
    /// By element, what its ports say. Equipment with both a duct and a cable has no trade.
    by_ports: FxHashMap<u32, Implied>,
}

impl<'a> Systems<'a> {
    pub fn new(classes: &Classes, step: &StepFile, relations: &'a Relations) -> Self {
        let mut systems = FxHashMap::default();
        for &group in relations.systems.values().flatten().filter(|&&group| classes.is(group, "IfcSystem")) {
            systems.entry(group).or_insert_with(|| {
                let system = step.get(group);
                let is_circuit = step.type_of(group).ends_with("CIRCUIT");
                let by_class = Implied { trade: is_circuit.then_some(ServiceTrade::Electrical), service: None };
                (system.at(2).text().to_owned(), Implied::by(system.at(6).text()).or(by_class))
            });
        }
        let mut by_ports = FxHashMap::<u32, Implied>::default();
        // The ports of IFC2X3 have no kind.
        if !step.is_ifc2x3() {
            for (&port, &owner) in relations.port_owner.iter() {
                let [kind, system] = step.pick(port, [8, 9]).map(|kind| Implied::by(kind.text()));
                let own = kind.or(system);
                if own.trade.is_some() {
                    let known = by_ports.entry(owner).or_insert(own);
                    known.trade = known.trade.filter(|trade| Some(*trade) == own.trade);
                    if known.service != Some(ServiceKind::Drain) {
                        known.service = own.service.or(known.service);
                    }
                }
            }
        }
        Self { relations, systems, by_ports }
    }

    /// The systems of an element, or else of the innermost of its wholes that has any.
    fn of(&self, lineage: &[u32]) -> Vec<&(String, Implied)> {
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

    pub fn kind<'p>(&self, lineage: &[u32], property: impl Fn(&str) -> Option<&'p str>) -> Implied {
        let by_ports = self.by_ports.get(&lineage[0]).copied().unwrap_or_default();
        let by_systems = self.of(lineage).into_iter().fold(by_ports, |known, (_, implied)| known.or(*implied));
        by_systems.or(property("System Classification").map(Implied::by).unwrap_or_default())
    }
}
