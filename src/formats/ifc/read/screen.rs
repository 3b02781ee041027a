//! Keeping shapes that are past the limits away from the mesher, so that refusing them costs little.

use crate::formats::ifc::step::StepFile;
use crate::geometry::modelling::{MAX_TRIANGLES, TOO_MANY_TRIANGLES};
use rustc_hash::FxHashMap;

/// The deepest that shapes may be mapped into shapes. Real files have two or three levels.
const MAX_MAPPING: u32 = 32;
/// No solid has fewer triangles than a tetrahedron.
const FEWEST_TRIANGLES: u64 = 4;

/// The shape representations that are past a limit, with the cause for each.
pub fn withheld(step: &StepFile) -> FxHashMap<u32, String> {
    let mut counter = Counter { step, known: FxHashMap::default() };
    let cause = |id| match counter.representation(id, 0) {
        Some(size) if size.triangles <= MAX_TRIANGLES as u64 => None,
        Some(_) => Some((id, TOO_MANY_TRIANGLES.into())),
        None => Some((id, format!("maps shapes in a cycle, or deeper than the limit of {MAX_MAPPING}"))),
    };
    step.of_type("IFCSHAPEREPRESENTATION").filter_map(cause).collect()
}

#[derive(Clone, Copy, Default)]
struct Size {
    /// The fewest that meshing can give.
    triangles: u64,
    /// How many levels of mapped items it holds.
    levels: u32,
}

struct Counter<'a> {
    step: &'a StepFile,
    known: FxHashMap<u32, Size>,
}

impl Counter<'_> {
    /// The size of a representation within `depth` mapped items. `None` if it nests too deep.
    fn representation(&mut self, id: u32, depth: u32) -> Option<Size> {
        if let Some(known) = self.known.get(&id) {
            return Some(*known).filter(|known| depth + known.levels <= MAX_MAPPING);
        }
        let step = self.step;
        let mut size = Size::default();
        for item in step.attribute(id, 3).references() {
            let triangles = if step.type_of(item) == "IFCMAPPEDITEM" {
                let source = step.follow(&step.attribute(item, 0)).at(1).reference().unwrap_or_default();
                let inner = (depth < MAX_MAPPING).then(|| self.representation(source, depth + 1))??;
                size.levels = size.levels.max(inner.levels + 1);
                inner.triangles
            } else {
                faces(step, item)
            };
            size.triangles = size.triangles.saturating_add(triangles);
        }
        self.known.insert(id, size);
        Some(size)
    }
}

/// How many faces an item lists. Each gives at least one triangle.
fn faces(step: &StepFile, item: u32) -> u64 {
    match step.type_of(item) {
        "IFCTRIANGULATEDFACESET" | "IFCTRIANGULATEDIRREGULARNETWORK" => step.list_length(item, 3),
        "IFCPOLYGONALFACESET" => step.list_length(item, 2),
        "IFCFACETEDBREP"
        | "IFCFACETEDBREPWITHVOIDS"
        | "IFCADVANCEDBREP"
        | "IFCADVANCEDBREPWITHVOIDS"
        | "IFCSHELLBASEDSURFACEMODEL"
        | "IFCFACEBASEDSURFACEMODEL" => step.get(item).at(0).references().map(|shell| step.list_length(shell, 0)).sum(),
        _ => FEWEST_TRIANGLES,
    }
}
