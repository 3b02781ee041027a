//! The items of a representation, each made by the reader for its kind.

use super::colours::Colours;
use super::entity::{Entity, Fault, Made};
use super::{booleans, faces, sweeps};
use crate::formats::ifc::lite::class_named;
use crate::geometry::Soup;
use crate::geometry::modelling::{MAX_TRIANGLES, TOO_MANY_TRIANGLES};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Items that are only drawn, and have no surface.
const DRAWN: [&str; 6] =
    ["IfcCurve", "IfcPoint", "IfcTextLiteral", "IfcAnnotationFillArea", "IfcLightSource", "IfcPlacement"];

#[derive(Clone)]
pub struct Item {
    pub soup: Soup,
    pub colour: Option<[u8; 4]>,
    /// It is a network of triangles that stands for the ground.
    pub is_terrain: bool,
}

/// What a mapped representation gave.
struct Known {
    items: Vec<Item>,
    faults: Vec<Fault>,
    doubts: Vec<Fault>,
}

pub struct Items {
    pub colours: Colours,
    /// By representation and the bits of its chord.
    known: Mutex<FxHashMap<(u32, u64), Arc<Known>>>,
}

impl Items {
    pub fn new(colours: Colours) -> Self {
        Self { colours, known: Mutex::default() }
    }

    /// Those that cannot be made are noted in the entity's source.
    pub fn of(&self, representation: &Entity) -> Vec<Item> {
        self.listed(representation, 3)
    }

    fn listed(&self, owner: &Entity, attribute: usize) -> Vec<Item> {
        let mut items = Vec::new();
        let mut triangles = 0;
        for item in owner.follow_all(attribute) {
            let made = owner.source.survive(item.and_then(|item| self.item(&item))).unwrap_or_default();
            triangles += made.iter().map(|item| item.soup.triangles.len()).sum::<usize>();
            if triangles > MAX_TRIANGLES {
                return owner.source.survive(Err(owner.fault(TOO_MANY_TRIANGLES))).unwrap_or_default();
            }
            items.extend(made);
        }
        items
    }

    fn item(&self, entity: &Entity) -> Made<Vec<Item>> {
        let mut items = match entity.kind {
            "IFCMAPPEDITEM" => self.mapped(entity)?,
            "IFCGEOMETRICSET" | "IFCGEOMETRICCURVESET" => self.listed(entity, 0),
            kind => match solid(entity) {
                Ok(soup) => vec![Item { soup, colour: None, is_terrain: kind == "IFCTRIANGULATEDIRREGULARNETWORK" }],
                Err(_) if class_named(kind).is_any(&DRAWN) => Vec::new(),
                Err(fault) => return Err(fault),
            },
        };
        for item in &mut items {
            item.colour = item.colour.or(self.colours.of_item(entity.id));
        }
        Ok(items)
    }

    fn mapped(&self, entity: &Entity) -> Made<Vec<Item>> {
        let source = entity.follow(0)?;
        let map = entity.follow(1)?.operator()? * source.axes(0);
        let representation = source.follow(1)?.mapped_by(&map);
        let key = (representation.id, representation.chord.to_bits());
        let lock = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let found = lock().get(&key).cloned();
        let known = found.unwrap_or_else(|| {
            let [faults, doubts] = [entity.source.faults.take(), entity.source.doubts.take()];
            let items = self.of(&representation);
            let known = Arc::new(Known {
                items,
                faults: entity.source.faults.replace(faults),
                doubts: entity.source.doubts.replace(doubts),
            });
            // Running out is this element's fault, and says nothing about the shape that it shares.
            if !entity.source.is_exhausted() {
                lock().insert(key, known.clone());
            }
            known
        });
        entity.source.faults.borrow_mut().extend(known.faults.first().cloned());
        entity.source.doubts.borrow_mut().extend(known.doubts.first().cloned());
        Ok(known.items.iter().cloned().map(|item| Item { soup: item.soup.mapped(&map), ..item }).collect())
    }
}

fn solid(entity: &Entity) -> Made<Soup> {
    match entity.kind {
        "IFCEXTRUDEDAREASOLID" | "IFCEXTRUDEDAREASOLIDTAPERED" => sweeps::extrusion(entity),
        "IFCREVOLVEDAREASOLID" | "IFCREVOLVEDAREASOLIDTAPERED" => sweeps::revolution(entity),
        "IFCSURFACECURVESWEPTAREASOLID"
        | "IFCFIXEDREFERENCESWEPTAREASOLID"
        | "IFCDIRECTRIXDERIVEDREFERENCESWEPTAREASOLID" => sweeps::along_curve(entity),
        "IFCSWEPTDISKSOLID" | "IFCSWEPTDISKSOLIDPOLYGONAL" => sweeps::disk(entity),
        "IFCBLOCK" | "IFCRECTANGULARPYRAMID" | "IFCRIGHTCIRCULARCYLINDER" | "IFCRIGHTCIRCULARCONE" | "IFCSPHERE" => {
            sweeps::primitive(entity)
        }
        "IFCTRIANGULATEDFACESET" | "IFCTRIANGULATEDIRREGULARNETWORK" => faces::triangulated(entity),
        "IFCPOLYGONALFACESET" => faces::polygonal(entity),
        "IFCFACETEDBREP" | "IFCFACETEDBREPWITHVOIDS" | "IFCADVANCEDBREP" | "IFCADVANCEDBREPWITHVOIDS" => {
            faces::brep(entity)
        }
        "IFCSHELLBASEDSURFACEMODEL" | "IFCFACEBASEDSURFACEMODEL" => faces::surface_model(entity),
        "IFCCLOSEDSHELL" | "IFCOPENSHELL" | "IFCCONNECTEDFACESET" => faces::shell(entity),
        "IFCFACE" | "IFCFACESURFACE" | "IFCADVANCEDFACE" => {
            let mut soup = Soup::default();
            faces::add(&mut soup, entity).map(|()| soup)
        }
        "IFCCURVEBOUNDEDPLANE" => faces::bounded_plane(entity),
        "IFCSURFACEOFLINEAREXTRUSION"
        | "IFCSURFACEOFREVOLUTION"
        | "IFCBSPLINESURFACEWITHKNOTS"
        | "IFCRATIONALBSPLINESURFACEWITHKNOTS" => faces::whole_surface(entity),
        "IFCCSGSOLID" => solid(&entity.follow(0)?),
        _ if booleans::is_boolean(entity) => booleans::result(entity, solid, None),
        _ => Err(entity.unsupported()),
    }
}
