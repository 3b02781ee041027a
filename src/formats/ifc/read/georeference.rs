//! What a model says about where its coordinates are.

use crate::formats::ifc::axes::axes;
use crate::formats::ifc::step::StepFile;
use crate::formats::ifc::units::length_unit;
use crate::geometry::{Affine, Vec3};
use crate::model::length::LONGEST;
use crate::model::{Georeference, MapConversion};

/// No map projection stretches lengths by more than this share. A scale beyond it has the units wrong.
const MOST_STRETCH: f64 = 0.02;
/// No place on a map is further than this from its origin.
const FURTHEST_ON_MAP: f64 = 1e8;
/// The properties that stand for the attributes of an `IfcMapConversion`, from its third on.
const PROPERTIES: [&str; 6] = ["Eastings", "Northings", "OrthogonalHeight", "XAxisAbscissa", "XAxisOrdinate", "Scale"];

/// `unit` is the metres in the file's length unit.
pub fn read(step: &StepFile, unit: f64, warnings: &mut Vec<String>) -> Georeference {
    let own = conversion(step, unit).or_else(|| rigid_operation(step, unit));
    let is_in_properties = own.is_none();
    let map = own.or_else(|| conversion_in_properties(step, unit));
    Georeference {
        is_in_properties: is_in_properties && map.is_some(),
        map,
        world_system: world_system(step, unit, warnings),
        site: None,
    }
}

fn conversion(step: &StepFile, unit: f64) -> Option<MapConversion> {
    let conversion = step.get(step.first("IFCMAPCONVERSION").or_else(|| step.first("IFCMAPCONVERSIONSCALED"))?);
    let system = step.follow(conversion.at(1));
    let map_unit = system.at(6).reference().and_then(|unit| length_unit(step, unit));
    let factors = [8, 9, 10].map(|attribute| conversion.at(attribute).number().unwrap_or(1.0));
    from_numbers(std::array::from_fn(|k| conversion.at(k + 2).number()), factors, map_unit, unit, system.at(0).text())
}

/// IFC4X3's plain shift. One that is given as a longitude and a latitude says nothing about a map.
fn rigid_operation(step: &StepFile, unit: f64) -> Option<MapConversion> {
    let id = step.of_type("IFCRIGIDOPERATION").find(|&id| !step.attribute_text(id, 2).contains("ANGLE"))?;
    let operation = step.get(id);
    let system = step.follow(operation.at(1));
    let map_unit = system.at(6).reference().and_then(|unit| length_unit(step, unit));
    let [east, north, height] = [2, 3, 4].map(|attribute| operation.at(attribute).number());
    from_numbers([east, north, height, None, None, None], [1.0; 3], map_unit, unit, system.at(0).text())
}

fn conversion_in_properties(step: &StepFile, unit: f64) -> Option<MapConversion> {
    if !step.is_ifc2x3() {
        return None;
    }
    let properties = |name: &str| {
        let quoted = format!("'{name}'");
        let set =
            step.of_type("IFCPROPERTYSET").find(|&id| step.attribute_text(id, 2).eq_ignore_ascii_case(&quoted))?;
        Some(step.get(set).at(4).references().map(|id| step.get(id)).collect::<Vec<_>>())
    };
    let conversion = properties("ePSet_MapConversion")?;
    let system = properties("ePSet_ProjectedCRS").unwrap_or_default();
    let named = |set: &[crate::formats::ifc::value::Value], name: &str| {
        set.iter().find(|property| property.at(0).text().eq_ignore_ascii_case(name)).cloned().unwrap_or_default()
    };
    let map_unit = named(&conversion, PROPERTIES[0]).at(3).reference().and_then(|unit| length_unit(step, unit));
    let numbers = PROPERTIES.map(|name| named(&conversion, name).at(2).number());
    from_numbers(numbers, [1.0; 3], map_unit, unit, named(&system, "Name").at(2).text())
}

/// `numbers` are as [`PROPERTIES`] names them.
fn from_numbers(
    [east, north, height, x, y, scale]: [Option<f64>; 6],
    factors: [f64; 3],
    map_unit: Option<f64>,
    unit: f64,
    system: &str,
) -> Option<MapConversion> {
    let is_likely = |stretch: &f64| (stretch - 1.0).abs() < MOST_STRETCH;
    let scale = scale.unwrap_or(1.0);
    let origin = Vec3::new(east?, north?, height.unwrap_or_default());
    // The scale turns the file's unit into the map's, so where the map names none, the scale can tell it.
    let is_in_metres = is_likely(&(scale / unit)) || origin.length() * unit > FURTHEST_ON_MAP;
    let map_unit = map_unit.unwrap_or(if is_in_metres { 1.0 } else { unit });
    // Many files leave the units out of it.
    let stretch = [scale * map_unit / unit, scale].into_iter().find(is_likely).unwrap_or(1.0);
    let conversion = MapConversion {
        origin: (origin * map_unit).to_array(),
        angle: y.unwrap_or_default().atan2(x.unwrap_or(1.0)),
        scale: factors.map(|factor| stretch * Some(factor).filter(is_likely).unwrap_or(1.0)),
        system: system.into(),
    };
    conversion.origin.iter().all(|part| part.abs() < LONGEST).then_some(conversion)
}

/// That of the context of the 3D model, unless it is the identity.
fn world_system(step: &StepFile, unit: f64, warnings: &mut Vec<String>) -> Option<MapConversion> {
    let contexts = step.of_type("IFCGEOMETRICREPRESENTATIONCONTEXT").map(|id| step.get(id));
    let solid = contexts.filter(|context| context.at(2).number() == Some(3.0));
    let context = solid.min_by_key(|context| !context.at(1).text().eq_ignore_ascii_case("Model"))?;
    let frame = Some(axes(step, unit, context.at(4))).filter(|frame| !frame.abs_diff_eq(Affine::IDENTITY, 1e-9))?;
    if frame.matrix3.z_axis.distance(Vec3::Z) > 1e-6 || frame.translation.length() > LONGEST {
        warnings.push("its WorldCoordinateSystem is tilted or too far away, and is not applied".into());
        return None;
    }
    let angle = frame.matrix3.x_axis.truncate().to_angle();
    Some(MapConversion { origin: frame.translation.to_array(), angle, ..MapConversion::IDENTITY })
}
