//! Boxes and hulls that are typed into a project.

use super::values::{Length, Rotation};
use crate::formats::ifc::class_named;
use crate::geometry::{Aabb, Form, Mat3, Obb, Quat, Solid, Substance, Vec3, degrees_from_turn, turn_from_degrees};
use crate::model::length::round_to;
use crate::model::{Facts, Model};
use serde::{Deserialize, Serialize};

pub const TYPED_COLOUR: [u8; 4] = [176, 184, 194, 255];
/// A plan's rectangles are drawn this tall.
const PLAN_HEIGHT: f64 = 0.2;
const DEFAULT_CLASS: &str = "IfcBuildingElementProxy";

type Point = Vec<Length>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TypedElement {
    pub id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    class: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    center: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    half_size: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<Rotation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hull: Option<Vec<Point>>,
    /// It is an access zone, and not material.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    zone: bool,
}

impl TypedElement {
    /// The entry for a solid that is a box, or else for its convex hull.
    pub fn of(id: &str, name: &str, class: &str, solid: &Solid) -> Self {
        let count = if solid.shape.form == Form::Plan { 2 } else { 3 };
        let point = |vector: Vec3| vector.to_array()[..count].iter().map(|&part| Length::Metres(part)).collect();
        let named =
            Self { id: id.into(), name: name.into(), class: class.into(), zone: solid.is_zone(), ..Self::default() };
        let obb = &solid.obb;
        if solid.shape.form == Form::Mesh {
            return Self { hull: Some(solid.vertices().map(point).collect()), ..named };
        }
        if obb.axes == Mat3::IDENTITY {
            return Self { min: Some(point(obb.center - obb.half)), max: Some(point(obb.center + obb.half)), ..named };
        }
        let angles = degrees_from_turn(Quat::from_mat3(&obb.axes)).map(|angle| round_to(angle, 9));
        let rotation = Some(if count == 2 { Rotation::Plan(angles[2]) } else { Rotation::Space(angles) });
        Self { center: Some(point(obb.center)), half_size: Some(point(obb.half)), rotation, ..named }
    }

    /// This element with the place and size of another.
    pub fn in_shape_of(&self, other: &Self) -> Self {
        Self {
            id: self.id.clone(),
            name: self.name.clone(),
            class: self.class.clone(),
            zone: self.zone,
            ..other.clone()
        }
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        [&self.min, &self.max, &self.center, &self.half_size].into_iter().flatten().chain(self.hull.iter().flatten())
    }

    pub(super) fn is_plan(&self) -> bool {
        self.points().any(|point| point.len() == 2)
    }

    pub(super) fn settle(&mut self, index: usize, unit: f64) -> Result<(), String> {
        if self.id.is_empty() {
            self.id = if self.name.is_empty() { format!("element {}", index + 1) } else { self.name.clone() };
        }
        let points = [&mut self.min, &mut self.max, &mut self.center, &mut self.half_size].into_iter().flatten();
        let settled =
            points.chain(self.hull.iter_mut().flatten()).flatten().try_for_each(|length| length.settle(unit).map(drop));
        settled.and_then(|()| self.solid().map(drop)).map_err(|cause| format!("element `{}`: {cause}", self.id))
    }

    pub fn solid(&self) -> Result<Solid, String> {
        self.shape().map(|solid| if self.zone { solid.made_of(Substance::Zone, None) } else { solid })
    }

    fn shape(&self) -> Result<Solid, String> {
        let count = self.points().next().map_or(3, Vec::len);
        if !(2..=3).contains(&count) || self.points().any(|point| point.len() != count) {
            return Err("give three coordinates throughout, or two throughout for a plan".into());
        }
        let vector = |point: &Point, z: f64| {
            Vec3::new(point[0].metres(), point[1].metres(), point.get(2).map_or(z, |z| z.metres()))
        };
        let turn = match self.rotation {
            Some(Rotation::Space(_)) if count == 2 => return Err("a plan's rotation is one angle".into()),
            Some(Rotation::Space(angles)) => turn_from_degrees(angles),
            Some(Rotation::Plan(angle)) => turn_from_degrees([0.0, 0.0, angle]),
            None => Quat::IDENTITY,
        };
        let (bounds, fault) = match (&self.min, &self.max, &self.center, &self.half_size, &self.hull) {
            (Some(min), Some(max), None, None, None) => (
                Obb::aligned(Aabb { min: vector(min, 0.0), max: vector(max, PLAN_HEIGHT) }),
                "`max` must exceed `min` on every axis; a size is zero or negative",
            ),
            (None, None, Some(center), Some(half), None) => (
                Obb::new(vector(center, PLAN_HEIGHT / 2.0), vector(half, PLAN_HEIGHT / 2.0), turn),
                "`half_size` must be positive on every axis; a size is zero or negative",
            ),
            (None, None, None, None, Some(_)) if count == 2 || self.rotation.is_some() => {
                return Err("a hull takes points of three coordinates, and no rotation".into());
            }
            (None, None, None, None, Some(points)) => {
                let points: Vec<Vec3> = points.iter().map(|point| vector(point, 0.0)).collect();
                return Solid::hull(&points)
                    .ok_or_else(|| "its hull is flat; give at least four points that are not in one plane".into());
            }
            _ => return Err("give `min` and `max`, or `center` and `half_size`, or `hull`".into()),
        };
        let form = if count == 2 { Form::Plan } else { Form::Box };
        (bounds.half.min_element() > 0.0)
            .then(|| Solid::of_box(Obb::new(bounds.center, bounds.half, turn), form))
            .ok_or_else(|| fault.into())
    }
}

/// The facts and solids of typed-in elements.
pub fn typed_model(elements: &[TypedElement]) -> Result<(Model, Vec<Solid>), String> {
    let mut model = Model { unit: 1.0, ..Model::default() };
    for (entity, element) in (1..).zip(elements) {
        let class = class_named(Some(element.class.trim()).filter(|name| !name.is_empty()).unwrap_or(DEFAULT_CLASS));
        let index = model.classes.iter().position(|known| *known == class).unwrap_or_else(|| {
            model.warnings.extend(
                (!class.is("IfcRoot"))
                    .then(|| format!("`{}` is not an IFC class, so rules match it only by that name", class.name)),
            );
            model.classes.push(class);
            model.classes.len() - 1
        });
        let name = if element.name.is_empty() { &element.id } else { &element.name }.clone();
        model.facts.push(Facts {
            id: element.id.clone(),
            entity,
            name,
            class: index as u32,
            colour: TYPED_COLOUR,
            ..Facts::default()
        });
    }
    Ok((model, elements.iter().map(TypedElement::solid).collect::<Result<_, _>>()?))
}
