//! Bringing the lengths, areas, volumes and weights in a property set up to date with a new size.

use super::patches::Patches;
use super::writer::{Ref, escaped, list, real};

use crate::model::{Element, NominalSize, Part, Section, global_id};

/// A stated length is one of the element's own sizes if it is within this share of it.
const SAME_SIZE: f64 = 0.02;
const LENGTH_WORDS: [&str; 6] = ["length", "länge", "laenge", "longueur", "lengte", "longitud"];
/// The attribute of a property, and that of a quantity, which holds its value.
const OF_PROPERTY: usize = 2;
const OF_QUANTITY: usize = 3;

#[derive(Clone, Copy)]
pub struct Dimensions {
    length: f64,
    size: NominalSize,
}

impl Dimensions {
    pub fn of(element: &Element) -> Self {
        let obb = &element.solid.obb;
        let axis = element.spine.map_or(obb.axis(obb.half.max_position()), |spine| spine.axis());
        let length = element.spine.map_or(2.0 * obb.half.max_element(), |spine| spine.length());
        Self { length, size: Section::of(&element.solid, axis).size() }
    }

    pub fn of_part(part: &Part) -> Self {
        let size = part.ports[0].profile.nominal();
        Self { length: part.length(), size }
    }

    pub fn lengthened(self, by: f64) -> Self {
        Self { length: self.length + by, ..self }
    }

    fn perimeter(&self) -> f64 {
        let NominalSize { width, height, is_round } = self.size;
        if is_round { std::f64::consts::PI * width } else { 2.0 * (width + height) }
    }

    fn section(&self) -> f64 {
        let NominalSize { width, height, is_round } = self.size;
        width * height * if is_round { std::f64::consts::FRAC_PI_4 } else { 1.0 }
    }
}

#[derive(Clone, Copy)]
pub struct Resize {
    pub from: Dimensions,
    pub to: Dimensions,
    /// Metres in the file's length unit.
    pub unit: f64,
}

enum Restated {
    Same,
    /// The text of each attribute.
    Changed(Vec<String>),
    /// It gives the old size in words.
    Dropped,
}

fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() <= SAME_SIZE * b
}

impl Resize {
    fn keeps_section(&self) -> bool {
        is_near(self.to.size.width, self.from.size.width) && is_near(self.to.size.height, self.from.size.height)
    }

    /// What a value is multiplied by. `measure` is its type, and `name` is in small letters.
    fn factor(&self, measure: &str, name: &str, value: f64) -> f64 {
        let Self { from, to, .. } = self;
        let along = to.length / from.length;
        let [round, across] = if self.keeps_section() {
            [1.0; 2]
        } else {
            [to.perimeter() / from.perimeter(), to.section() / from.section()]
        };
        match measure {
            _ if measure.contains("PER") => 1.0,
            _ if measure.contains("LENGTH") => self.factor_for_length(name, value * self.unit),
            _ if measure.contains("AREA") && name.contains("section") => across,
            _ if measure.contains("VOLUME") && !measure.contains("RATE") => along * across,
            "IFCQUANTITYAREA" | "IFCAREAMEASURE" | "IFCQUANTITYWEIGHT" | "IFCMASSMEASURE" => along * round,
            _ => 1.0,
        }
    }

    /// A length that is none of the element's sizes, such as the thickness of its wall, stays.
    fn factor_for_length(&self, name: &str, metres: f64) -> f64 {
        let Self { from, to, .. } = self;
        let [is_width, is_height] = [from.size.width, from.size.height].map(|side| is_near(metres, side));
        let is_named_length = LENGTH_WORDS.iter().any(|word| name.contains(word));
        if is_near(metres, from.length) && (is_named_length || !(is_width || is_height)) {
            to.length / metres
        } else if is_named_length {
            to.length / from.length
        } else if self.keeps_section() {
            1.0
        } else if is_height && (!is_width || name.contains("height")) {
            to.size.height / metres
        } else if is_width {
            to.size.width / metres
        } else {
            1.0
        }
    }

    fn restate(&self, patches: &Patches, member: u32) -> Restated {
        let step = patches.step;
        let kind = step.type_of(member);
        let name = step.attribute(member, 0).text().to_lowercase();
        let place = if kind.starts_with("IFCQUANTITY") { OF_QUANTITY } else { OF_PROPERTY };
        let Some(value) = step.attribute(member, place).number() else {
            return if name.ends_with("size") && !self.keeps_section() { Restated::Dropped } else { Restated::Same };
        };
        let typed = step.attribute_text(member, place).split_once('(').map(|(measure, _)| measure);
        let factor = self.factor(typed.unwrap_or(kind), &name, value);
        if !factor.is_finite() || (factor - 1.0).abs() < 1e-6 {
            return Restated::Same;
        }
        let mut attributes = step.attribute_texts(member);
        let number = real(value * factor);
        attributes[place] = typed.map_or(number.clone(), |measure| format!("{measure}({number})"));
        Restated::Changed(attributes)
    }

    pub fn changes(&self, patches: &Patches, set: u32) -> bool {
        let Some(place) = members_of(patches, set) else { return false };
        let members = patches.step.attribute(set, place);
        members.references().any(|member| !matches!(self.restate(patches, member), Restated::Same))
    }

    /// Gives a product a copy of a set, with the values that its new size has. `id` is the product's GlobalId.
    pub fn give_copy(&self, patches: &mut Patches, set: u32, product: Ref, id: &str) {
        let step = patches.step;
        let Some(place) = members_of(patches, set) else { return };
        let mut members = Vec::new();
        for member in step.attribute(set, place).references() {
            match self.restate(patches, member) {
                Restated::Same => members.push(Ref(member)),
                Restated::Changed(texts) => {
                    members.push(patches.writer.add(format!("{}({})", step.type_of(member), escaped(&texts.join(",")))))
                }
                Restated::Dropped => {}
            }
        }
        if members.is_empty() {
            return;
        }
        let mut attributes = step.attribute_texts(set);
        let [own, link] = ["set", "link"].map(|what| global_id(&format!("{id} {what} {set} {}", attributes[0])));
        attributes[0] = format!("'{own}'");
        attributes[place] = list(members);
        let copy = patches.writer.add(format!("{}({})", step.type_of(set), escaped(&attributes.join(","))));
        patches.writer.add(format!("IFCRELDEFINESBYPROPERTIES('{link}',{},$,$,({product}),{copy})", attributes[1]));
    }
}

/// The attribute that lists the members of a set of properties or of quantities.
fn members_of(patches: &Patches, set: u32) -> Option<usize> {
    match patches.step.type_of(set) {
        "IFCPROPERTYSET" => Some(4),
        "IFCELEMENTQUANTITY" => Some(5),
        _ => None,
    }
}

/// Gives each stretched product copies of those of its sets that state its size. Others may share the old ones. Returns
/// the relationships that are left with no product. Each product comes with its GlobalId.
pub fn restate_stretched(patches: &mut Patches, stretched: &[(u32, &str, Resize)]) -> Result<Vec<u32>, String> {
    const PRODUCTS: usize = 4;
    let step = patches.step;
    let mut emptied = Vec::new();
    if stretched.is_empty() {
        return Ok(emptied);
    }
    for link in step.of_type("IFCRELDEFINESBYPROPERTIES") {
        let [products, set] = step.pick(link, [PRODUCTS, PRODUCTS + 1]);
        let Some(set) = set.reference() else { continue };
        let mut kept = Vec::new();
        for product in products.references() {
            match stretched.iter().find(|(entity, ..)| *entity == product) {
                Some((_, id, resize)) if resize.changes(patches, set) => {
                    resize.give_copy(patches, set, Ref(product), id)
                }
                _ => kept.push(Ref(product)),
            }
        }
        if kept.is_empty() && !products.items().is_empty() {
            emptied.push(link);
        } else if kept.len() < products.items().len() {
            patches.set(link, PRODUCTS, list(kept))?;
        }
    }
    Ok(emptied)
}
