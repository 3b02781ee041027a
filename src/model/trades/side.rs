//! Whether an element is a service or a part of the building's fabric.

use super::vocabulary::service_in;
use crate::model::{Class, Element, Facts, Role, Trade};

/// A file with less than this share of fabric is a model of services.
const LEAST_FABRIC: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Service,
    Fabric,
    Unknown,
}

impl Side {
    /// What a proxy in a file of these elements is likely to be.
    pub(in crate::model) fn usual_among(elements: &[Element]) -> Self {
        let count = |is: fn(Trade) -> bool| elements.iter().filter(|element| is(element.trade)).count() as f64;
        let [fabric, services] = [count(Trade::is_fabric), count(Trade::is_service)];
        if fabric + services == 0.0 {
            Self::Unknown
        } else if fabric < LEAST_FABRIC * (fabric + services) {
            Self::Service
        } else {
            Self::Fabric
        }
    }

    /// `usual` is what an element of its file is likely to be.
    pub(in crate::model) fn of(element: &Element, class: &Class, facts: &Facts, usual: Self) -> Self {
        if element.trade.is_fabric() && element.role != Role::Insulation {
            return Self::Fabric;
        }
        if element.trade.is_service() || element.role.is_in_run() || element.host.is_some() {
            return Self::Service;
        }
        if element.role == Role::Insulation && element.trade.is_fabric() {
            // Insulation that covers no service is a layer of the building.
            return usual;
        }
        if class.is("IfcElement") && !class.is("IfcBuildingElementProxy") {
            Self::Fabric
        } else if facts.system_trade.is_some() || service_in(&facts.name).is_some() {
            Self::Service
        } else {
            usual
        }
    }
}
