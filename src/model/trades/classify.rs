//! Judging each element's trade.
//!
//! The evidence, strongest first: its class and its type's, the kind of its system, what it is joined to, its own
//! names, the names in its run, its file's name, and the trade that fills its file.

use super::vocabulary::{has_word, service_in};
use crate::model::{Class, Facts, File, Trade};

const BY_CLASS: [(Trade, &str); 5] = [
    (
        Trade::Ducts,
        "IfcDuctSegment IfcDuctFitting IfcDuctSilencer IfcAirTerminal IfcAirTerminalBox IfcAirToAirHeatRecovery \
         IfcDamper IfcFan IfcUnitaryEquipment IfcHumidifier IfcEvaporativeCooler",
    ),
    (
        Trade::Pipes,
        "IfcPipeSegment IfcPipeFitting IfcValve IfcPump IfcBoiler IfcSanitaryTerminal IfcWasteTerminal IfcTank \
         IfcStackTerminal IfcSpaceHeater IfcFireSuppressionTerminal IfcInterceptor IfcChiller IfcLiquidTerminal",
    ),
    (
        Trade::Electrical,
        "IfcCableSegment IfcCableFitting IfcCableCarrierSegment IfcCableCarrierFitting IfcLightFixture IfcLamp \
         IfcOutlet IfcSwitchingDevice IfcJunctionBox IfcTransformer IfcProtectiveDevice IfcDistributionBoard \
         IfcElectricDistributionBoard IfcElectricDistributionPoint IfcElectricAppliance IfcElectricMotor \
         IfcElectricGenerator IfcElectricFlowStorageDevice IfcElectricTimeControl IfcAudioVisualAppliance \
         IfcCommunicationsAppliance IfcMotorConnection IfcSolarDevice",
    ),
    (
        Trade::Structure,
        "IfcBeam IfcColumn IfcSlab IfcFooting IfcPile IfcMember IfcPlate IfcFastener IfcMechanicalFastener \
         IfcReinforcingElement IfcDiscreteAccessory IfcElementAssembly",
    ),
    (Trade::Architecture, "IfcBuildingElement IfcBuiltElement IfcFurnishingElement IfcBuildingElementPart"),
];

fn of_lineage(lineage: &[String]) -> Option<Trade> {
    // A proxy is a building element only in name.
    let is_proxy = lineage.first().is_some_and(|name| name == "IfcBuildingElementProxy");
    let is_listed = |names: &str| names.split(' ').any(|name| lineage.iter().any(|own| own == name));
    BY_CLASS.iter().find(|(_, names)| !is_proxy && is_listed(names)).map(|(trade, _)| *trade)
}

/// What a class says alone. A layer or a proxy is of the trade of its whole, and so is a curtain wall's mullion.
fn of_class(class: &Class) -> Option<Trade> {
    let is_glazing =
        class.wholes.iter().any(|name| ["IfcCurtainWall", "IfcWindow", "IfcDoor"].contains(&name.as_str()));
    let is_mere_part = class.is_any(&["IfcBuildingElementPart", "IfcBuildingElementProxy"]);
    let is_in_assembly = class.wholes.first().is_some_and(|name| name == "IfcElementAssembly");
    let of_whole = if is_mere_part && !is_in_assembly { of_lineage(&class.wholes) } else { None };
    if is_glazing && !class.is("IfcDistributionElement") {
        return Some(Trade::Architecture);
    }
    if class.is_by_name { of_whole } else { of_whole.or_else(|| of_lineage(&class.lineage)) }
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::model) enum Evidence {
    /// From its class or its system, or it is no service.
    Firm(Trade),
    Named(Trade),
    None,
}

impl Evidence {
    pub fn of(class: &Class, facts: &Facts) -> Self {
        Self::given(of_class(class), class, facts)
    }

    fn given(by_class: Option<Trade>, class: &Class, facts: &Facts) -> Self {
        let is_glazing = || class.is_any(&["IfcMember", "IfcPlate"]) && has_word(&facts.name, "mullion glaz* curtain*");
        let by_name = || [&facts.type_name, &facts.name, &facts.system].into_iter().find_map(|name| service_in(name));
        match by_class.or(facts.system_trade.map(Trade::from)) {
            Some(Trade::Structure) if is_glazing() => Self::Firm(Trade::Architecture),
            Some(trade) => Self::Firm(trade),
            None if class.is("IfcDistributionElement") => {
                by_name().map_or(Self::None, |found| Self::Named(found.into()))
            }
            None => Self::Firm(Trade::Other),
        }
    }

    /// That of each of a file's elements.
    pub fn in_file(file: &File) -> Vec<Self> {
        use rayon::prelude::*;
        let classes = &file.model.classes;
        let by_class: Vec<Option<Trade>> = classes.iter().map(of_class).collect();
        let ported = file.model.ported_entities();
        let judge =
            |facts: &Facts| match Self::given(by_class[facts.class as usize], &classes[facts.class as usize], facts) {
                Self::Firm(Trade::Other) if ported.contains(&facts.entity) => Self::None,
                evidence => evidence,
            };
        file.model.facts.par_iter().map(judge).collect()
    }

    pub fn trade(self) -> Option<Trade> {
        match self {
            Self::Firm(trade) | Self::Named(trade) => Some(trade),
            Self::None => None,
        }
    }
}

/// How many speak for each trade.
#[derive(Clone, Copy, Default)]
pub(in crate::model) struct Votes([u32; Trade::ALL.len()]);

impl Votes {
    pub fn add(&mut self, trade: Trade) {
        self.0[trade as usize] += u32::from(trade.is_service());
    }

    pub fn winner(&self) -> Option<Trade> {
        Trade::ALL.into_iter().filter(|&trade| self.0[trade as usize] > 0).max_by_key(|&trade| self.0[trade as usize])
    }
}

/// The trade of a service in this file that nothing else speaks for.
pub(in crate::model) fn usual_trade(file: &File, evidence: &[Evidence]) -> Trade {
    let mut votes = Votes::default();
    evidence.iter().filter_map(|one| one.trade()).for_each(|trade| votes.add(trade));
    let by_name = service_in(&file.path.file_stem().unwrap_or_default().to_string_lossy()).map(Trade::from);
    by_name.or(votes.winner()).unwrap_or(Trade::Other)
}
