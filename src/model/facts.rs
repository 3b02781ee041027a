//! What one file says about its elements. Lengths are metres in the file's own coordinates.

use super::network::ServiceKind;
use super::{Georeference, ServiceTrade};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Model {
    /// `IFC4` and the like; empty for typed-in elements.
    pub schema: String,
    /// The GlobalId of its `IfcProject`, and the time in its header, as BCF names a model by them.
    pub project: String,
    pub time_stamp: String,
    /// Metres in the file's length unit.
    pub unit: f64,
    pub facts: Vec<Facts>,
    pub classes: Vec<Class>,
    pub storeys: Vec<Storey>,
    pub grid: Vec<GridAxis>,
    pub property_sets: Vec<PropertySet>,
    pub ports: Vec<PortJoint>,
    /// By entity, the GlobalIds of the elements that it is a part of.
    pub wholes: BTreeMap<u32, Vec<String>>,
    pub georeference: Georeference,
    pub provisions: Vec<RawProvision>,
    pub spaces: Vec<RawSpace>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    /// The GlobalId, or the id given in a project file.
    pub id: String,
    /// The entity's `#number` in its IFC file. The three relations below use these numbers.
    pub entity: u32,
    pub name: String,
    pub tag: String,
    /// An index into [`Model::classes`].
    pub class: u32,
    pub predefined_type: String,
    pub type_name: String,
    pub system: String,
    /// The trade that the kind of its system, or of its ports, says.
    pub system_trade: Option<ServiceTrade>,
    /// For a pipe, whether that kind is one of drains or of pressure pipes.
    pub system_kind: Option<ServiceKind>,
    /// An index into [`Model::storeys`].
    pub storey: Option<u32>,
    pub colour: [u8; 4],
    /// Indices into [`Model::property_sets`]: its own, its type's, and those of what it is a part of.
    pub property_sets: Vec<u32>,
    /// The outermost element that this one is a part of.
    pub assembly: Option<u32>,
    /// The element that this one covers.
    pub covers: Option<u32>,
    /// The element whose opening this one fills.
    pub fills: Option<u32>,
}

impl Facts {
    /// The name, or the id where there is none.
    pub fn label(&self) -> &str {
        if self.name.is_empty() { &self.id } else { &self.name }
    }

    /// The authoring tool's own id: the Tag, or else the number that Revit leaves at the end of the name.
    pub fn authoring_id(&self) -> &str {
        let in_name = self.name.rsplit_once(':').map(|(_, last)| last.trim());
        let in_name = in_name.filter(|last| last.len() >= 4 && last.bytes().all(|byte| byte.is_ascii_digit()));
        if self.tag.is_empty() { in_name.unwrap_or_default() } else { &self.tag }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    /// As the file gives it, such as `IfcFlowSegment`.
    pub name: String,
    /// Every class that it counts as, itself and its supertypes included. An IFC2X3 `IfcFlowSegment`
    /// typed as a duct has `IfcDuctSegment` here.
    pub lineage: Vec<String>,
    /// Only its name says that it is of the narrowest of those.
    pub is_by_name: bool,
    /// The same for the elements that it is a part of, innermost first. Rules count it as these too.
    pub wholes: Vec<String>,
}

impl Class {
    pub fn is(&self, name: &str) -> bool {
        self.lineage.iter().any(|ancestor| ancestor == name)
    }

    pub fn is_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.is(name))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Storey {
    pub name: String,
    /// The floor's Z, if the file gives one.
    pub elevation: Option<f64>,
    /// The entity number of its building, of which a file can have several.
    pub building: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GridAxis {
    pub name: String,
    /// The axis as a polyline.
    pub points: Vec<[f64; 3]>,
    /// 0, 1 or 2 for the grid's U, V or W axes. A crossing takes axes of two families.
    pub family: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PropertySet {
    pub name: String,
    pub values: Vec<(String, String)>,
}

impl PropertySet {
    /// Whether it marks its elements for demolition, as IFC's common sets, Archicad or Revit do.
    pub(super) fn says_demolished(&self) -> bool {
        self.values.iter().any(|(name, value)| {
            let is_any = |words: &[&str]| words.iter().any(|word| value.trim().eq_ignore_ascii_case(word));
            match name.as_str() {
                "Status" | "Renovation Status" | "Umbau-Status" => {
                    is_any(&["demolish", "demolished", "to be demolished", "abbruch"])
                }
                "Phase Demolished" => !is_any(&["", "-", "none", "<none>", "keine"]),
                _ => false,
            }
        })
    }
}

/// Two elements joined by ports.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PortJoint {
    pub entities: [u32; 2],
    /// Where a port is, if either has a placement.
    pub point: Option<[f64; 3]>,
}

/// An element of which some or all could not be made, and so is not checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skipped {
    pub id: String,
    pub name: String,
    pub reason: String,
}

/// A provision for a void, as its file has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RawProvision {
    pub id: String,
    pub name: String,
    pub vertices: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

/// A room, as its file has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RawSpace {
    pub name: String,
    pub vertices: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Model {
    /// Those with a port that is connected to another.
    pub(super) fn ported_entities(&self) -> FxHashSet<u32> {
        self.ports.iter().flat_map(|port| port.entities).collect()
    }
}
