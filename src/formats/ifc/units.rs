//! A file's units of length and angle.

use super::step::StepFile;

/// The most units that one may be defined through.
const MAX_CONVERSIONS: usize = 8;
const PREFIXES: [(&str, f64); 8] = [
    ("", 1.0),
    ("MILLI", 1e-3),
    ("CENTI", 1e-2),
    ("DECI", 0.1),
    ("KILO", 1e3),
    ("MICRO", 1e-6),
    ("DECA", 10.0),
    ("HECTO", 100.0),
];

/// The project's units in metres and radians, where it names them.
#[derive(Clone, Copy)]
pub struct Units {
    pub length: Option<f64>,
    pub angle: Option<f64>,
}

impl Units {
    pub fn read(step: &StepFile) -> Result<Self, String> {
        let project = step.first("IFCPROJECT").map(|id| step.get(id)).unwrap_or_default();
        let assigned = step.follow(project.at(8));
        let of_kind = |kind: &str| assigned.at(0).references().find(|&unit| step.get(unit).at(1).text() == kind);
        let length = |id: u32| {
            length_unit(step, id).ok_or_else(|| format!("its length unit (#{id}) is zero, negative or not a number"))
        };
        Ok(Self {
            length: of_kind("LENGTHUNIT").map(length).transpose()?,
            angle: of_kind("PLANEANGLEUNIT").and_then(|id| size(step, id)).map(exact_angle),
        })
    }

    /// Metres in the length unit, which is the metre if none is named.
    pub fn metres(&self) -> f64 {
        self.length.unwrap_or(1.0)
    }
}

/// Files round the degree, and 360 of those would be a full turn and a little more.
fn exact_angle(radians: f64) -> f64 {
    const ROUNDING: f64 = 0.005;
    let degree = 1f64.to_radians();
    if (radians / degree - 1.0).abs() < ROUNDING { degree } else { radians }
}

/// Metres in a length unit, or `None` if the entity is not one.
pub fn length_unit(step: &StepFile, id: u32) -> Option<f64> {
    if step.get(id).at(1).text() == "LENGTHUNIT" { size(step, id) } else { None }
}

/// How many of its SI unit a unit is.
fn size(step: &StepFile, mut id: u32) -> Option<f64> {
    let mut factor = 1.0;
    for _ in 0..MAX_CONVERSIONS {
        let unit = step.get(id);
        if step.type_of(id) == "IFCSIUNIT" {
            let (_, prefix) = PREFIXES.iter().find(|(name, _)| *name == unit.at(2).text())?;
            return Some(prefix * factor).filter(|size| size.is_normal() && *size > 0.0);
        }
        let measure = step.follow(unit.at(3));
        factor *= measure.at(0).number()?;
        id = measure.at(1).reference()?;
    }
    None
}
