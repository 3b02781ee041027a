//! Units and placements.

use super::step::Step;
use super::value::Value;
use crate::geometry::{Mat3, Pose, Quat, Vec3};
use rustc_hash::FxHashMap;

/// The longest chain of placements. Real files have fewer than ten links.
const MAX_CHAIN: usize = 64;

/// Metres in a length unit, or `None` if the entity is not one.
pub fn length_unit(step: &Step, id: u32) -> Option<f64> {
    let (mut id, mut factor) = (id, 1.0);
    for _ in 0..8 {
        let unit = Some(step.get(id)).filter(|unit| unit.at(1).text() == "LENGTHUNIT")?;
        if step.type_of(id) == "IFCSIUNIT" {
            let prefixes = [
                ("", 1.0),
                ("MILLI", 1e-3),
                ("CENTI", 1e-2),
                ("DECI", 0.1),
                ("KILO", 1e3),
                ("MICRO", 1e-6),
                ("DECA", 10.0),
                ("HECTO", 100.0),
            ];
            return prefixes.iter().find(|(name, _)| *name == unit.at(2).text()).map(|(_, size)| size * factor);
        }
        let measure = step.follow(unit.at(3));
        (id, factor) = (measure.at(1).reference()?, factor * measure.at(0).number()?);
    }
    None
}

/// Metres in the project's length unit, if it names one.
pub fn project_unit(step: &Step) -> Option<f64> {
    let (project, _) = step.all().find(|(_, name)| *name == "IFCPROJECT")?;
    step.follow(step.get(project).at(8)).at(0).references().find_map(|unit| length_unit(step, unit))
}

/// The coordinates of the point or direction that `value` refers to.
pub fn vector(step: &Step, value: &Value) -> Option<Vec3> {
    let entity = step.follow(value);
    let parts = entity.at(0);
    Some(Vec3::new(parts.at(0).number()?, parts.at(1).number()?, parts.at(2).number().unwrap_or_default()))
}

/// The frame with the given Z, and X as near to the given one as it can be.
pub fn frame(origin: Vec3, z: Option<Vec3>, x: Option<Vec3>) -> Pose {
    let z = z.and_then(Vec3::try_normalize).unwrap_or(Vec3::Z);
    let across = |x: Vec3| Some(x.reject_from_normalized(z)).filter(|x| x.length() > 1e-9);
    let x = x.and_then(across).or_else(|| across(Vec3::X)).unwrap_or(Vec3::Y).normalize();
    Pose::from_parts(origin, Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)))
}

/// Resolves placements to metres in the file's coordinates.
pub struct Placements<'a> {
    pub step: &'a Step,
    pub unit: f64,
    parents: FxHashMap<u32, Pose>,
}

impl<'a> Placements<'a> {
    pub fn new(step: &'a Step) -> Self {
        Self { step, unit: project_unit(step).unwrap_or(1.0), parents: FxHashMap::default() }
    }

    /// An `IfcAxis2Placement2D` or `3D`. An absent one is the identity.
    pub fn axes(&self, value: &Value) -> Pose {
        let (step, axes) = (self.step, self.step.follow(value));
        let origin = vector(step, axes.at(0)).unwrap_or_default() * self.unit;
        match axes.items().len() {
            2 => frame(origin, None, vector(step, axes.at(1))),
            _ => frame(origin, vector(step, axes.at(1)), vector(step, axes.at(2))),
        }
    }

    /// An `IfcLocalPlacement` with all its parents. `Ok(None)` if the chain has another kind in it.
    pub fn world(&mut self, value: &Value) -> Result<Option<Pose>, String> {
        let (mut chain, mut next, mut pose) = (Vec::new(), value.reference(), Pose::IDENTITY);
        while let Some(id) = next {
            if let Some(known) = self.parents.get(&id) {
                pose = *known;
                break;
            }
            match self.step.type_of(id) {
                "IFCLOCALPLACEMENT" => {}
                "IFCGRIDPLACEMENT" | "IFCLINEARPLACEMENT" => return Ok(None),
                _ => return Err(format!("its placement refers to #{id}, which is missing or is no placement")),
            }
            if chain.len() == MAX_CHAIN {
                return Err(format!("its placements form a cycle, or a chain longer than the limit of {MAX_CHAIN}"));
            }
            let link = self.step.get(id);
            chain.push((id, self.axes(link.at(1))));
            next = link.at(0).reference();
        }
        for (depth, (id, local)) in chain.into_iter().enumerate().rev() {
            pose *= local;
            if depth > 0 {
                self.parents.insert(id, pose);
            }
        }
        Ok(Some(pose))
    }
}
