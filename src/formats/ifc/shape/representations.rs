//! Which of a product's representations are its material, and which its access zone.

use crate::formats::ifc::step::StepFile;
use crate::formats::ifc::value::Value;

/// Where there is no `Body`, these stand in for one.
const AS_GOOD_AS_BODY: [&str; 5] = ["body-fallback", "facetation", "mesh", "brep", ""];
/// The types of representation that hold no surface.
const DRAWN_TYPES: [&str; 4] = ["curve", "point", "annotation", "text"];
/// Lines, symbols and light, which a product without any material may well have.
const DRAWN: [&str; 7] = ["axis", "footprint", "annotation", "profile", "plan", "lighting", "cog"];

#[derive(Default)]
pub struct Representations {
    pub bodies: Vec<u32>,
    pub zones: Vec<u32>,
    /// With no body, one that shows that the product should have had one, and its identifier.
    pub sketch: Option<(u32, String)>,
}

impl Representations {
    pub fn of(step: &StepFile, product: u32) -> Self {
        let mut found = Self::default();
        let mut stand_ins = Vec::new();
        let Some(definition) = step.attribute(product, 6).reference() else { return found };
        for id in step.attribute(definition, 2).references() {
            let [context, own, kind] = step.pick(id, [0, 1, 2]);
            let own = own.text().trim();
            let context = if own.is_empty() { step.follow(&context) } else { Value::Null };
            let identifier = if context.at(6).reference().is_some() { context.at(0).text() } else { own };
            let kind = kind.text().to_lowercase();
            let is_drawn = || DRAWN_TYPES.iter().any(|word| kind.contains(word));
            match identifier.to_lowercase().as_str() {
                "body" => found.bodies.push(id),
                "clearance" => found.zones.push(id),
                name if is_drawn() || DRAWN.contains(&name) => {}
                name if AS_GOOD_AS_BODY.contains(&name) && kind != "boundingbox" => stand_ins.push(id),
                _ => found.sketch = Some((id, if identifier.is_empty() { "Box" } else { identifier }.into())),
            }
        }
        if found.bodies.is_empty() {
            found.bodies = stand_ins;
        }
        if !found.bodies.is_empty() {
            found.sketch = None;
        }
        found
    }
}
