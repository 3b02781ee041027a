//! The shape of a stretched element: an extrusion if it was one, and otherwise a mesh. Its axis is stretched too,
//! and its other representations, its colours and its layers are kept.

use super::part_shape;
use super::patches::Patches;
use super::writer::{Ref, Writer, escaped, list};
use crate::formats::ifc::axes::{self, pose_of};
use crate::formats::ifc::placement::Placements;
use crate::formats::ifc::shape::{Representations, Source, curve};
use crate::formats::ifc::value::Value;
use crate::geometry::modelling::CHORD;
use crate::geometry::{Mat3, Pose, Soup, Vec3};
use crate::model::{Edit, Element};
use rustc_hash::FxHashMap;

/// Lengths that differ by less than this are the same.
const EXACT: f64 = 2e-5;
/// The attribute of a product that holds its shape, and that of a layer which lists what is on it.
const SHAPE: usize = 6;
const ON_LAYER: usize = 2;

pub struct Stretch<'a> {
    pub element: &'a Element,
    pub edit: &'a Edit,
    /// The product's original place in the world.
    pub frame: Pose,
}

impl Stretch<'_> {
    /// Where it takes a point of the product's own coordinates.
    fn of(&self, point: Vec3) -> Vec3 {
        self.frame.inverse_transform_point(self.edit.stretched(self.element, self.frame.transform_point(point)))
    }
}

/// What a new representation holds.
struct Contents {
    kind: &'static str,
    /// Each new item, after the old one that it stands for.
    items: Vec<(u32, Ref)>,
}

pub struct Reshaper<'a> {
    placements: Placements<'a>,
    /// By item, the `IfcStyledItem` that colours it.
    styles: FxHashMap<u32, u32>,
    /// By item or representation, its layer.
    layers: FxHashMap<u32, u32>,
}

impl<'a> Reshaper<'a> {
    pub fn new(placements: Placements<'a>) -> Self {
        let step = placements.step;
        let styles =
            step.of_type("IFCSTYLEDITEM").filter_map(|id| Some((step.get(id).at(0).reference()?, id))).collect();
        let mut layers = FxHashMap::default();
        for (layer, _) in step.all().filter(|(_, name)| name.starts_with("IFCPRESENTATIONLAYER")) {
            layers.extend(step.get(layer).at(ON_LAYER).references().map(|member| (member, layer)));
        }
        Self { placements, styles, layers }
    }

    /// Gives a product a new `IfcProductDefinitionShape`.
    pub fn stretch(&self, patches: &mut Patches, product: u32, stretch: &Stretch) -> Result<(), String> {
        let step = self.placements.step;
        let old_shape = step.get(product).at(SHAPE).reference().ok_or("it has no shape")?;
        let bodies = Representations::of(step, product).bodies;
        let mut representations = Vec::new();
        for old in step.get(old_shape).at(2).references() {
            let identifier = step.get(old).at(1).text().to_lowercase();
            let contents = match identifier.as_str() {
                _ if bodies.first() == Some(&old) => Some(self.body(&mut patches.writer, &bodies, stretch)),
                _ if bodies.contains(&old) => continue,
                // These say its old size over again.
                "box" | "body-fallback" => continue,
                "axis" => self.axis(&mut patches.writer, old, stretch),
                _ => None,
            };
            representations.push(self.representation(patches, old, contents)?);
        }
        let [name, description] = [0, 1].map(|attribute| escaped(step.attribute_text(old_shape, attribute)));
        let shape = format!("IFCPRODUCTDEFINITIONSHAPE({name},{description},{})", list(representations));
        let shape = patches.writer.add(shape);
        patches.set(product, SHAPE, shape)
    }

    /// A copy of a representation, with other contents if any are given.
    fn representation(&self, patches: &mut Patches, old: u32, contents: Option<Contents>) -> Result<Ref, String> {
        let step = self.placements.step;
        let mut attributes = step.attribute_texts(old);
        if let Some(Contents { kind, items }) = contents {
            attributes.splice(2.min(attributes.len()).., [format!("'{kind}'"), list(items.iter().map(|(_, new)| new))]);
            for (old_item, new) in items {
                self.keep_style(patches, old_item, new);
                self.keep_layer(patches, old_item, new)?;
            }
        }
        let new = patches.writer.add(format_args!("{}({})", step.type_of(old), escaped(&attributes.join(","))));
        self.keep_layer(patches, old, new).map(|()| new)
    }

    fn keep_layer(&self, patches: &mut Patches, old: u32, new: Ref) -> Result<(), String> {
        let Some(&layer) = self.layers.get(&old) else { return Ok(()) };
        let members = list(patches.get(layer).at(ON_LAYER).references().map(Ref).chain([new]));
        patches.set(layer, ON_LAYER, members)
    }

    fn body(&self, writer: &mut Writer, bodies: &[u32], stretch: &Stretch) -> Contents {
        let step = self.placements.step;
        let of_body = |&body: &u32| self.solids(step.get(body).at(3), Pose::IDENTITY, 0);
        let solids = bodies.iter().map(of_body).collect::<Option<Vec<_>>>().unwrap_or_default().concat();
        let is_straight = stretch.element.spine.is_some_and(|spine| spine.cuffs.is_none());
        if is_straight && !solids.is_empty() {
            let extrude = |&(item, pose): &(u32, Pose)| Some((item, self.extrusion(writer, item, &pose, stretch)?));
            if let Some(items) = solids.iter().map(extrude).collect() {
                return Contents { kind: "SweptSolid", items };
            }
        }
        let solid = stretch.edit.before_deforming(stretch.element);
        let vertices =
            solid.vertices().map(|vertex| stretch.of(stretch.frame.inverse_transform_point(vertex))).collect();
        let soup = Soup { vertices, triangles: solid.shape.triangles.to_vec() };
        let old = solids.first().map_or(0, |(item, _)| *item);
        let (kind, item) = part_shape::mesh(writer, step, &soup);
        Contents { kind, items: vec![(old, item)] }
    }

    /// Gives a new item the colour and the layer of a product's body.
    pub fn dress_like(&self, patches: &mut Patches, product: u32, new: Ref) -> Result<(), String> {
        let step = self.placements.step;
        let Some(&body) = Representations::of(step, product).bodies.first() else { return Ok(()) };
        let items = self.solids(step.get(body).at(3), Pose::IDENTITY, 0).unwrap_or_default();
        let old = items.first().map_or(body, |(item, _)| *item);
        self.keep_style(patches, old, new);
        self.keep_layer(patches, if self.layers.contains_key(&old) { old } else { body }, new)
    }

    fn keep_style(&self, patches: &mut Patches, old: u32, new: Ref) {
        if let Some(&styled) = self.styles.get(&old) {
            patches
                .writer
                .add(format_args!("IFCSTYLEDITEM({new},{},$)", self.placements.step.attribute_text(styled, 1)));
        }
    }

    /// The corners of a curve, in metres.
    fn corners(&self, id: u32) -> Option<Vec<Vec3>> {
        let source = Source::new(self.placements.step, self.placements.units);
        curve(&source.entity(id).ok()?).ok()?.points(CHORD).ok()
    }

    fn axis(&self, writer: &mut Writer, old: u32, stretch: &Stretch) -> Option<Contents> {
        let representation = self.placements.step.get(old);
        let mut lines = Vec::new();
        for (item, pose) in self.solids(representation.at(3), Pose::IDENTITY, 0)? {
            let corners: Vec<Vec3> = self.corners(item)?.into_iter().map(|corner| stretch.of(pose * corner)).collect();
            lines.push((item, corners));
        }
        let is_level = lines.iter().flat_map(|(_, corners)| corners).all(|corner| corner.z.abs() < EXACT);
        let is_flat = is_level && representation.at(2).text() == "Curve2D";
        let mut items = Vec::new();
        for (item, corners) in lines {
            let points =
                list(corners.iter().map(|corner| writer.point(&corner.to_array()[..if is_flat { 2 } else { 3 }])));
            items.push((item, writer.add(format_args!("IFCPOLYLINE({points})"))));
        }
        let in_space = if self.placements.step.is_ifc2x3() { "GeometricCurveSet" } else { "Curve3D" };
        Some(Contents { kind: if is_flat { "Curve2D" } else { in_space }, items })
    }

    /// The items with their poses, looking through mapped items. `None` if a mapping scales or mirrors.
    fn solids(&self, items: &Value, pose: Pose, depth: u32) -> Option<Vec<(u32, Pose)>> {
        /// Real files map shapes two or three levels deep.
        const DEEPEST: u32 = 4;
        let step = self.placements.step;
        let reading = Source::new(step, self.placements.units);
        let mut found = Vec::new();
        for id in items.references() {
            if step.type_of(id) != "IFCMAPPEDITEM" {
                found.push((id, pose));
                continue;
            }
            let item = reading.entity(id).ok()?;
            let source = item.follow(0).ok()?;
            let map = item.follow(1).ok()?.operator().ok()? * source.axes(0);
            let is_rigid = (map.matrix3 * map.matrix3.transpose()).abs_diff_eq(Mat3::IDENTITY, 1e-9);
            if depth > DEEPEST || !is_rigid || map.matrix3.determinant() < 0.0 {
                return None;
            }
            found.extend(self.solids(step.follow(source.at(1)).at(3), pose * pose_of(&map), depth + 1)?);
        }
        Some(found)
    }

    /// The extrusion stretched along its depth or within its profile, if it can be.
    fn extrusion(&self, writer: &mut Writer, item: u32, pose: &Pose, stretch: &Stretch) -> Option<Ref> {
        let placements = &self.placements;
        let step = placements.step;
        let solid = step.get(item);
        if step.type_of(item) != "IFCEXTRUDEDAREASOLID" {
            return None;
        }
        let profile = solid.at(0).reference()?;
        let frame = *pose * placements.axes(solid.at(1));
        let path =
            axes::vector(step, solid.at(2))?.try_normalize()? * solid.at(3).number()? * placements.units.metres();
        // The stretch is affine, so in the solid's frame it is a shift of the origin and this linear map.
        let origin = stretch.of(frame.translation);
        let linear = |vector: Vec3| frame.rotation.inverse() * (stretch.of(frame.transform_point(vector)) - origin);
        // Exports round their vertices, so the axis found from them can be a hair off the solid's own.
        let keeps = |axis: Vec3| linear(axis * 0.1).distance(axis * 0.1) < EXACT;
        let profile = if keeps(Vec3::X) && keeps(Vec3::Y) {
            Ref(profile)
        } else if linear(Vec3::X).z.abs().max(linear(Vec3::Y).z.abs()) < EXACT {
            self.profile(writer, profile, &linear)?
        } else {
            return None;
        };
        let (direction, depth) = linear(path).normalize_and_length();
        let axes = writer.axes(&Pose::from_parts(origin, frame.rotation));
        let direction = writer.direction(&direction.to_array());
        Some(writer.add(format!("IFCEXTRUDEDAREASOLID({profile},{axes},{direction},{})", writer.length(depth))))
    }

    /// Revit often extrudes a short duct across its length, which is then a side of the profile.
    fn profile(&self, writer: &mut Writer, id: u32, linear: &impl Fn(Vec3) -> Vec3) -> Option<Ref> {
        let placements = &self.placements;
        let step = placements.step;
        let profile = step.get(id);
        let corners: Vec<Vec3> = match step.type_of(id) {
            "IFCRECTANGLEPROFILEDEF" => {
                let frame = placements.axes(profile.at(2));
                let (x, y) = (
                    profile.at(3).number()? * placements.units.metres() / 2.0,
                    profile.at(4).number()? * placements.units.metres() / 2.0,
                );
                [(-x, -y), (x, -y), (x, y), (-x, y)].map(|(x, y)| frame.transform_point(Vec3::new(x, y, 0.0))).to_vec()
            }
            "IFCARBITRARYCLOSEDPROFILEDEF" => {
                let curve = profile.at(2).reference().filter(|&curve| step.type_of(curve) == "IFCPOLYLINE")?;
                let mut corners = self.corners(curve)?;
                corners.truncate(
                    corners.len().checked_sub(usize::from(corners.first()?.distance(*corners.last()?) < EXACT))?,
                );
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
