//! The shape of a stretched element: an extrusion if it was one, and otherwise a mesh.

use super::facts::curve_points;
use super::placement::{self, Placements};
use super::step::Step;
use super::value::Value;
use super::writer::{Ref, Writer, list};
use crate::geometry::{Pose, Soup, Vec3};
use crate::model::{Edit, Element};
use rustc_hash::FxHashMap;

/// Lengths that differ by less than this are the same.
const EXACT: f64 = 2e-5;

pub struct Reshaper<'a> {
    step: &'a Step,
    /// By item, the `IfcStyledItem` that colours it.
    styles: FxHashMap<u32, u32>,
}

impl<'a> Reshaper<'a> {
    pub fn new(step: &'a Step) -> Self {
        let styled = step.all().filter(|(_, name)| *name == "IFCSTYLEDITEM");
        Self { step, styles: styled.filter_map(|(id, _)| Some((step.get(id).at(0).reference()?, id))).collect() }
    }

    /// Writes the new `IfcProductDefinitionShape`. `frame` is the product's original place in the world.
    pub fn stretched(
        &self,
        writer: &mut Writer,
        placements: &Placements,
        entity: u32,
        (element, edit): (&Element, &Edit),
        frame: &Pose,
    ) -> Result<Ref, String> {
        let step = self.step;
        let shapes: Vec<Value> =
            step.follow(step.get(entity).at(6)).at(2).references().map(|id| step.get(id)).collect();
        let body =
            shapes.iter().find(|shape| shape.at(1).text() == "Body").or(shapes.last()).ok_or("it has no shape")?;
        let context = Ref(body.at(0).reference().ok_or("its shape has no context")?);
        let stretch =
            |point: Vec3| frame.inverse_transform_point(edit.stretched(element, frame.transform_point(point)));

        let solids = self.solids(placements, body.at(3), Pose::IDENTITY, 0).unwrap_or_default();
        let is_straight = element.spine.is_some_and(|spine| spine.cuffs.is_none());
        let extrude = |&(item, pose): &(u32, Pose)| {
            self.extrusion(writer, placements, item, &pose, &stretch).map(|new| (item, new))
        };
        let extrusions: Option<Vec<(u32, Ref)>> =
            (is_straight && !solids.is_empty()).then(|| solids.iter().map(extrude).collect()).flatten();
        let (kind, items) = extrusions.map(|items| ("SweptSolid", items)).unwrap_or_else(|| {
            let vertices =
                element.solid.vertices().map(|vertex| stretch(frame.inverse_transform_point(vertex))).collect();
            let soup = Soup { vertices, triangles: element.solid.shape.triangles.to_vec() };
            let old = solids.first().map_or(0, |(item, _)| *item);
            if step.schema.starts_with("IFC2") {
                ("Brep", vec![(old, writer.faceted_brep(&soup))])
            } else {
                ("Tessellation", vec![(old, writer.face_set(&soup))])
            }
        });
        for (old, new) in &items {
            if let Some(styles) =
                self.styles.get(old).and_then(|&styled| step.attribute_texts(styled).into_iter().nth(1))
            {
                writer.add(format_args!("IFCSTYLEDITEM({new},{styles},$)"));
            }
        }
        let shape = writer.add(format_args!(
            "IFCSHAPEREPRESENTATION({context},'Body','{kind}',{})",
            list(items.iter().map(|(_, new)| new))
        ));
        Ok(writer.add(format_args!("IFCPRODUCTDEFINITIONSHAPE($,$,({shape}))")))
    }

    /// The items with their poses, looking through mapped items. `None` if a mapping scales or mirrors.
    fn solids(&self, placements: &Placements, items: &Value, pose: Pose, depth: u32) -> Option<Vec<(u32, Pose)>> {
        let (step, mut found) = (self.step, Vec::new());
        for id in items.references() {
            if step.type_of(id) != "IFCMAPPEDITEM" {
                found.push((id, pose));
                continue;
            }
            let item = step.get(id);
            let (source, target) = (step.follow(item.at(0)), step.follow(item.at(1)));
            let vector = |index: usize| placement::vector(step, target.at(index));
            let mapping = placement::frame(vector(2)? * placements.unit, vector(4), vector(0));
            let unscaled =
                [3, 5, 6].iter().all(|&k| target.at(k).number().is_none_or(|scale| (scale - 1.0).abs() < 1e-9));
            if depth > 4 || !unscaled || vector(1).is_some_and(|y| y.dot(mapping.rotation * Vec3::Y) < 0.0) {
                return None;
            }
            let inner = pose * mapping * placements.axes(source.at(0));
            found.extend(self.solids(placements, step.follow(source.at(1)).at(3), inner, depth + 1)?);
        }
        Some(found)
    }

    /// The extrusion stretched along its depth or within its profile, if it can be.
    fn extrusion(
        &self,
        writer: &mut Writer,
        placements: &Placements,
        item: u32,
        pose: &Pose,
        stretch: &impl Fn(Vec3) -> Vec3,
    ) -> Option<Ref> {
        let (step, solid) = (self.step, self.step.get(item));
        let profile = solid.at(0).reference().filter(|_| step.type_of(item) == "IFCEXTRUDEDAREASOLID")?;
        let frame = *pose * placements.axes(solid.at(1));
        let path = placement::vector(step, solid.at(2))?.try_normalize()? * solid.at(3).number()? * placements.unit;
        // The stretch is affine, so in the solid's frame it is a shift of the origin and this linear map.
        let origin = stretch(frame.translation);
        let linear = |vector: Vec3| frame.rotation.inverse() * (stretch(frame.transform_point(vector)) - origin);
        // Exports round their vertices, so the axis found from them can be a hair off the solid's own.
        let keeps = |axis: Vec3| linear(axis * 0.1).distance(axis * 0.1) < EXACT;
        let profile = if keeps(Vec3::X) && keeps(Vec3::Y) {
            Ref(profile)
        } else if linear(Vec3::X).z.abs().max(linear(Vec3::Y).z.abs()) < EXACT {
            self.profile(writer, placements, profile, &linear)?
        } else {
            return None;
        };
        let (direction, depth) = linear(path).normalize_and_length();
        let (axes, direction) =
            (writer.axes(&Pose::from_parts(origin, frame.rotation)), writer.direction(&direction.to_array()));
        Some(writer.add(format!("IFCEXTRUDEDAREASOLID({profile},{axes},{direction},{})", writer.length(depth))))
    }

    /// Revit often extrudes a short duct across its length, which is then a side of the profile.
    fn profile(
        &self,
        writer: &mut Writer,
        placements: &Placements,
        id: u32,
        linear: &impl Fn(Vec3) -> Vec3,
    ) -> Option<Ref> {
        let (step, profile) = (self.step, self.step.get(id));
        let corners: Vec<Vec3> = match step.type_of(id) {
            "IFCRECTANGLEPROFILEDEF" => {
                let frame = placements.axes(profile.at(2));
                let (x, y) =
                    (profile.at(3).number()? * placements.unit / 2.0, profile.at(4).number()? * placements.unit / 2.0);
                [(-x, -y), (x, -y), (x, y), (-x, y)].map(|(x, y)| frame.transform_point(Vec3::new(x, y, 0.0))).to_vec()
            }
            "IFCARBITRARYCLOSEDPROFILEDEF" => {
                let curve = profile.at(2).reference().filter(|&curve| step.type_of(curve) == "IFCPOLYLINE")?;
                let mut corners: Vec<Vec3> =
                    curve_points(step, curve).into_iter().map(|corner| corner * placements.unit).collect();
                corners.truncate(corners.len().checked_sub(usize::from(corners.first() == corners.last()))?);
                corners
            }
            _ => return None,
        };
        let points: Vec<Ref> =
            corners.into_iter().map(|corner| writer.point(&linear(corner).truncate().to_array())).collect();
        let curve = writer.add(format_args!("IFCPOLYLINE({})", list(points.iter().chain(points.first()))));
        Some(writer.add(format_args!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{curve})")))
    }
}
