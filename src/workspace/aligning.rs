//! Putting models in one frame by what their files say.

use crate::formats::project::Project;
use crate::geometry::{Aabb, Solid, Vec3};
use crate::model::{Basis, File, Georeference, MapConversion};
use crate::review::{Identity, SAME_PLACE};

/// This many remembered elements are enough to tell two frames apart.
const FRAME_SAMPLES: usize = 40;
/// A WorldCoordinateSystem further out than this is at map coordinates.
const FAR: f64 = 10_000.0;

/// How one file reaches the common coordinates.
#[derive(Clone)]
struct Route {
    conversion: MapConversion,
    basis: Basis,
    /// The middle of its elements, in its own coordinates.
    middle: Vec3,
}

impl Route {
    fn on_map(&self) -> Vec3 {
        self.conversion.on_map(self.middle)
    }

    fn is_mapped(&self) -> bool {
        matches!(self.basis, Basis::MapConversion | Basis::MapProperties)
    }
}

/// Gives each file its place in the project's frame, and the project its frame. Returns what the user should know.
pub(super) fn align(project: &mut Project, files: &mut [(File, Vec<Solid>)]) -> Option<String> {
    let own: Vec<Route> =
        files.iter().map(|(file, solids)| own_route(&file.model.georeference, middle(file, solids))).collect();
    let routes: Vec<Route> =
        (0..own.len()).map(|index| borrowed_route(index, &own, files).unwrap_or(own[index].clone())).collect();
    if routes.iter().all(|route| route.basis == Basis::OwnCoordinates) {
        return None;
    }
    let frame = frame(project, files, &routes);
    for ((file, _), route) in files.iter_mut().zip(&routes) {
        file.placing.by_files = route.conversion.relative_to(&frame, route.middle);
        file.placing.basis = route.basis.clone();
    }
    project.frame = Some(frame);
    let mut systems = routes.iter().map(|route| &route.conversion.system).filter(|system| !system.is_empty());
    let first = systems.next()?;
    let differ = systems.any(|system| !system.eq_ignore_ascii_case(first));
    differ.then(|| "the models name different map systems, and are aligned as if those were one".into())
}

/// The median on each axis, so that a stray element does not count.
fn middle(file: &File, solids: &[Solid]) -> Vec3 {
    let provisions = file.model.provisions.iter().filter_map(|provision| provision.vertices.first());
    let places: Vec<Vec3> =
        solids.iter().map(|solid| solid.obb.center).chain(provisions.map(|&corner| corner.into())).collect();
    Vec3::from_array([0, 1, 2].map(|axis| {
        let mut along: Vec<f64> = places.iter().map(|place| place[axis]).collect();
        if along.is_empty() { 0.0 } else { *along.select_nth_unstable_by(places.len() / 2, f64::total_cmp).1 }
    }))
}

fn own_route(georeference: &Georeference, middle: Vec3) -> Route {
    let map = georeference.map.as_ref();
    let mapped = if georeference.is_in_properties { Basis::MapProperties } else { Basis::MapConversion };
    // Some exporters write the same map coordinates in both places, where they must count once.
    let is_far = |conversion: &MapConversion| Vec3::from_array(conversion.origin).length() > FAR;
    let (conversion, basis) = match (map, &georeference.world_system) {
        (Some(map), Some(system)) if !(is_far(map) && is_far(system)) => (map.after(system), mapped),
        (Some(map), _) => (map.clone(), mapped),
        (None, Some(system)) => (system.clone(), Basis::WorldSystem),
        (None, None) => (MapConversion::IDENTITY, Basis::OwnCoordinates),
    };
    Route { conversion, basis, middle }
}

/// Among files that are on the map, one that is not either stands at map coordinates, or shares the coordinates of
/// one of them. It is taken to do whichever brings it nearest.
fn borrowed_route(index: usize, routes: &[Route], files: &[(File, Vec<Solid>)]) -> Option<Route> {
    let own = &routes[index];
    let mapped = || routes.iter().zip(files).filter(|(route, _)| route.is_mapped());
    if own.is_mapped() || mapped().next().is_none() {
        return None;
    }
    let basis = if own.basis == Basis::WorldSystem { Basis::WorldSystem } else { Basis::OnTheMap };
    let beside = mapped().filter_map(|(_, (file, _))| {
        let conversion = file.model.georeference.map.as_ref()?.after(&own.conversion);
        Some(Route { conversion, basis: Basis::Beside(file.name()), middle: own.middle })
    });
    let gap =
        |route: &Route| mapped().map(|(other, _)| other.on_map().distance(route.on_map())).fold(f64::MAX, f64::min);
    let as_it_is = Route { basis, ..own.clone() };
    beside.chain([as_it_is]).min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

/// A project keeps its frame when the first model gets a new local origin, so that all it remembers stays in
/// place. But if that model was only put right on the map, its own frame is the one in which things stay.
fn frame(project: &Project, files: &[(File, Vec<Solid>)], routes: &[Route]) -> MapConversion {
    let first = &routes[0].conversion;
    // A project that saved no frame was in the coordinates of one of its files.
    let others: Vec<&MapConversion> = match &project.frame {
        Some(saved) => vec![saved],
        None => routes.iter().map(|route| &route.conversion).collect(),
    };
    if others.iter().all(|other| *other == first) {
        return first.clone();
    }
    let remembered = project.remembered();
    let sample =
        remembered.iter().step_by(remembered.len() / FRAME_SAMPLES + 1).filter_map(|known| known.identity.bounds);
    let boxes: Vec<Aabb> = sample.map(|bounds| Identity::unflatten(&bounds)).collect();
    let in_place = |frame: &&MapConversion| {
        let is_filled = |bounds: &&Aabb| {
            files.iter().zip(routes).any(|((file, solids), route)| {
                let by_files = route.conversion.relative_to(frame, route.middle);
                // Its author may have made the placement that was made by hand.
                let poses = [file.placing.by_hand.unwrap_or_default().applied_to(&by_files), by_files];
                poses.iter().any(|pose| {
                    let mut near = solids
                        .iter()
                        .filter(|solid| bounds.grown(SAME_PLACE).contains(pose.transform_point(solid.obb.center)));
                    near.any(|solid| solid.placed(pose).tight_bounds().difference(bounds) <= SAME_PLACE)
                })
            })
        };
        boxes.iter().filter(is_filled).count()
    };
    // The last of equals is taken.
    others.into_iter().chain([first]).max_by_key(in_place).unwrap_or(first).clone()
}
