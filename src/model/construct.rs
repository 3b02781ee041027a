//! What an element is in the building, as far as the nature of a clash depends on it.

use super::{Class, Facts};
use crate::geometry::Solid;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Construct {
    Wall,
    Slab,
    Roof,
    Ceiling,
    /// Flooring, cladding and the like.
    Finish,
    /// With the braces, plates and bolts of a frame.
    Beam,
    Column,
    Door,
    Window,
    /// With ramps and landings.
    Stair,
    /// The terrain, in which anything may be buried.
    Ground,
    Other,
}

const BY_CLASS: [(Construct, &[&str]); 9] = [
    (Construct::Wall, &["IfcWall"]),
    (Construct::Slab, &["IfcSlab"]),
    (Construct::Roof, &["IfcRoof"]),
    (Construct::Finish, &["IfcCovering"]),
    (Construct::Beam, &["IfcBeam", "IfcMember", "IfcPlate", "IfcFastener", "IfcMechanicalFastener"]),
    (Construct::Column, &["IfcColumn", "IfcPile"]),
    (Construct::Door, &["IfcDoor"]),
    (Construct::Window, &["IfcWindow"]),
    (Construct::Stair, &["IfcStair", "IfcStairFlight", "IfcRamp", "IfcRampFlight"]),
];

impl Construct {
    /// What a class says alone. A layer or a proxy is what its whole is.
    pub(super) fn of_class(class: &Class) -> Self {
        let among = |lineage: &[String]| {
            let row = |name: &String| BY_CLASS.iter().find(|(_, names)| names.contains(&name.as_str()));
            lineage.iter().find_map(row).map_or(Self::Other, |(construct, _)| *construct)
        };
        match (among(&class.lineage), among(&class.wholes)) {
            (Self::Slab, whole @ (Self::Stair | Self::Roof)) => whole,
            (Self::Other, whole) if class.is_any(&["IfcBuildingElementPart", "IfcBuildingElementProxy"]) => whole,
            (own, _) => own,
        }
    }

    /// Made more exact by an element's predefined type and its shape.
    pub(super) fn refined(self, class: &Class, facts: &Facts, solid: &Solid) -> Self {
        let obb = &solid.obb;
        let lies_flat = || obb.axis(obb.half.min_position()).z.abs() > 0.5;
        let is_in_curtain_wall = class.wholes.iter().any(|name| name == "IfcCurtainWall");
        let is_panel = class.is("IfcPlate") && (is_in_curtain_wall || facts.predefined_type == "CURTAIN_PANEL");
        match (self, facts.predefined_type.as_str()) {
            _ if solid.is_zone() => Self::Other,
            // A ceiling of tiles is often drawn as a curtain wall that lies flat.
            _ if is_panel && lies_flat() => Self::Ceiling,
            (Self::Slab, "ROOF") | (Self::Finish, "ROOFING") => Self::Roof,
            (Self::Slab, "LANDING") => Self::Stair,
            (Self::Finish, "CEILING") => Self::Ceiling,
            (Self::Finish, "" | "USERDEFINED") if lies_flat() => Self::Ceiling,
            _ => self,
        }
    }

    /// Whether a run can pass through an opening in it, and a device can sit in it.
    pub fn is_flat_host(self) -> bool {
        matches!(self, Self::Wall | Self::Slab | Self::Roof | Self::Ceiling | Self::Finish)
    }
}
