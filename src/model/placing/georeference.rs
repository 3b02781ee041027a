//! Where a file says that its coordinates are.

use crate::geometry::{Pose, Quat, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Georeference {
    pub map: Option<MapConversion>,
    /// The conversion is in property sets, as IFC2X3 has no entity for it.
    pub is_in_properties: bool,
    /// Its context's WorldCoordinateSystem, unless that is the identity.
    pub world_system: Option<MapConversion>,
    /// The origin of its site, and the site's turn as a quaternion.
    pub site: Option<([f64; 3], [f64; 4])>,
}

impl Georeference {
    pub fn site(&self) -> Pose {
        self.site.map_or(Pose::IDENTITY, |(origin, turn)| Pose::from_parts(origin.into(), Quat::from_array(turn)))
    }
}

/// Where a file's origin is on the map, and how its X axis is turned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapConversion {
    pub origin: [f64; 3],
    pub angle: f64,
    /// The length on the map of a true metre along each axis.
    #[serde(default = "unscaled")]
    pub scale: [f64; 3],
    pub system: String,
}

fn unscaled() -> [f64; 3] {
    MapConversion::IDENTITY.scale
}

impl MapConversion {
    pub const IDENTITY: Self = Self { origin: [0.0; 3], angle: 0.0, scale: [1.0; 3], system: String::new() };

    fn offset_on_map(&self, point: Vec3) -> Vec3 {
        Quat::from_rotation_z(self.angle) * (point * Vec3::from_array(self.scale))
    }

    pub fn on_map(&self, point: Vec3) -> Vec3 {
        Vec3::from_array(self.origin) + self.offset_on_map(point)
    }

    /// The conversion that applies `inner` first.
    pub fn after(&self, inner: &Self) -> Self {
        Self { origin: self.on_map(inner.origin.into()).to_array(), angle: self.angle + inner.angle, ..self.clone() }
    }

    /// Takes this file's coordinates to those of the file with the conversion `reference`. A building keeps its
    /// true size, so where the two scales differ, it is the point `middle` that lands exactly.
    pub fn relative_to(&self, reference: &Self, middle: Vec3) -> Pose {
        let anchor = if self.scale == reference.scale { Vec3::ZERO } else { middle };
        let offset = Vec3::from_array(self.origin) - Vec3::from_array(reference.origin) + self.offset_on_map(anchor);
        let landed = Quat::from_rotation_z(-reference.angle) * offset / Vec3::from_array(reference.scale);
        let turn = Quat::from_rotation_z(self.angle - reference.angle);
        Pose::from_parts(landed - turn * anchor, turn)
    }
}
