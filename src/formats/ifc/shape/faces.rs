//! Shapes that are given by their faces: meshes, B-reps and surface models.

use super::curves::{End, curve, stretch};
use super::entity::{Entity, Made};
use super::surfaces;
use crate::formats::ifc::value::{members, numbers_in};
use crate::geometry::modelling::fill::add_face;
use crate::geometry::modelling::patch::patch;
use crate::geometry::{Soup, Vec3};

/// Turns the indices of a mesh, which count from 1 and may pass through a table, into those of its points.
struct Indices {
    table: Vec<u32>,
    points: usize,
}

impl Indices {
    fn resolve(&self, owner: &Entity, attribute: usize) -> Made<Vec<u32>> {
        self.resolve_all(owner, owner.numbers(attribute)?)
    }

    fn resolve_all(&self, owner: &Entity, indices: Vec<u32>) -> Made<Vec<u32>> {
        let resolve = |index: u32| {
            let index = if self.table.is_empty() { index } else { *self.table.get(index.checked_sub(1)? as usize)? };
            index.checked_sub(1).filter(|&index| (index as usize) < self.points)
        };
        indices
            .into_iter()
            .map(resolve)
            .collect::<Option<_>>()
            .ok_or_else(|| owner.fault("has an index beyond its points"))
    }
}

pub fn triangulated(set: &Entity) -> Made<Soup> {
    let vertices = set.point_list()?;
    // Finding an attribute means passing over the long lists before it, so that is done once.
    let texts: Vec<&[u8]> = members(set.source.step.body(set.id)).collect();
    let text = |attribute: usize| texts.get(attribute).copied().unwrap_or_default();
    let listed = |attribute: usize| numbers_in(text(attribute)).ok_or_else(|| set.lacks_numbers(attribute));
    // The first edition of IFC4 had the normals' indices in place of the table, as a list of lists.
    let table = if text(4).starts_with(b"((") { Vec::new() } else { listed(4)? };
    let corners = Indices { table, points: vertices.len() }.resolve_all(set, listed(3)?)?;
    let (triangles, []) = corners.as_chunks::<3>() else { return Err(set.fault("has a face that is no triangle")) };
    // A network flags its holes and the triangles outside it with negative numbers.
    let flags: Vec<f64> = numbers_in(text(5)).ok_or_else(|| set.lacks_numbers(5))?;
    let present = triangles.iter().enumerate().filter(|(index, _)| flags.get(*index).is_none_or(|&flag| flag >= 0.0));
    Ok(Soup { vertices, triangles: present.map(|(_, triangle)| *triangle).collect() })
}

pub fn polygonal(set: &Entity) -> Made<Soup> {
    let mut soup = Soup { vertices: set.point_list()?, triangles: Vec::new() };
    let indices = Indices { table: set.numbers(3)?, points: soup.vertices.len() };
    for face in set.follow_all(2) {
        let face = face?;
        let mut rings = vec![indices.resolve(&face, 0)?];
        if face.kind == "IFCINDEXEDPOLYGONALFACEWITHVOIDS" {
            for hole in face.at(1).items() {
                let listed = hole.items().iter().map(|index| index.number().unwrap_or_default() as u32).collect();
                rings.push(indices.resolve_all(&face, listed)?);
            }
        }
        face.blame(add_face(&mut soup, &rings))?;
    }
    Ok(soup)
}

/// A void faces inward, which makes it a cavity of the shell around it.
pub fn brep(solid: &Entity) -> Made<Soup> {
    let mut soup = shell(&solid.follow(0)?)?.outward();
    for void in solid.follow_all(1) {
        soup.append(&shell(&void?)?.outward().inside_out());
    }
    Ok(soup)
}

pub fn surface_model(model: &Entity) -> Made<Soup> {
    Ok(Soup::of_all(&model.follow_all(0).map(|part| shell(&part?)).collect::<Made<Vec<_>>>()?))
}

/// A face that cannot be made leaves a hole, and a fault.
pub fn shell(shell: &Entity) -> Made<Soup> {
    let mut soup = Soup::default();
    for face in shell.follow_all(0) {
        shell.source.survive(add(&mut soup, &face?));
    }
    Ok(soup)
}

pub fn add(soup: &mut Soup, face: &Entity) -> Made<()> {
    let mut loops = Vec::new();
    for bound in face.follow_all(0) {
        let bound = bound?;
        let mut points = loop_points(&bound.follow(0)?)?;
        if !bound.flag(1) {
            points.reverse();
        }
        loops.extend((points.len() > 1).then_some(points));
    }
    let surface = face.at(1).reference().map(|id| face.open(id)).transpose()?;
    let Some(surface) = surface.filter(|surface| !surface.kind.ends_with("PLANE")) else {
        return add_flat(soup, face, loops);
    };
    let faces_as_surface = face.flag(2);
    if !faces_as_surface {
        loops.iter_mut().for_each(|points| points.reverse());
    }
    let part = face.blame(patch(&surfaces::curved(&surface, &loops.concat())?, &loops, face.chord))?;
    soup.append(&if faces_as_surface { part } else { part.inside_out() });
    Ok(())
}

fn add_flat(soup: &mut Soup, face: &Entity, loops: Vec<Vec<Vec3>>) -> Made<()> {
    let mut rings = Vec::new();
    for points in loops {
        rings.push((soup.vertices.len() as u32..).take(points.len()).collect());
        soup.vertices.extend(points);
    }
    face.blame(add_face(soup, &rings))
}

pub fn bounded_plane(surface: &Entity) -> Made<Soup> {
    let boundaries = surface.follow_all(1).chain(surface.follow_all(2));
    let loops =
        boundaries.map(|boundary| surface.blame(curve(&boundary?)?.points(surface.chord))).collect::<Made<_>>()?;
    let mut soup = Soup::default();
    add_flat(&mut soup, surface, loops)?;
    Ok(soup.mapped(&surface.follow(0)?.axes(0)))
}

pub fn whole_surface(surface: &Entity) -> Made<Soup> {
    surface.blame(patch(&surfaces::curved(surface, &[])?, &[], surface.chord))
}

/// The corners of a loop, without the first again at the end.
fn loop_points(ring: &Entity) -> Made<Vec<Vec3>> {
    match ring.kind {
        "IFCPOLYLOOP" => ring.points(0),
        "IFCVERTEXLOOP" => Ok(Vec::new()),
        "IFCEDGELOOP" => {
            let mut points = Vec::new();
            for oriented in ring.follow_all(0) {
                let oriented = oriented?;
                // An edge is divided in its own direction, so that both its faces get the same points.
                let mut along = edge_points(&oriented.follow(2)?)?;
                if !oriented.flag(3) {
                    along.reverse();
                }
                along.pop();
                points.extend(along);
            }
            Ok(points)
        }
        _ => Err(ring.unsupported()),
    }
}

fn edge_points(edge: &Entity) -> Made<Vec<Vec3>> {
    let ends = [edge.follow(0)?.point(0)?, edge.follow(1)?.point(0)?];
    if edge.kind != "IFCEDGECURVE" {
        return Ok(ends.to_vec());
    }
    let geometry = edge.follow(2)?;
    if geometry.kind == "IFCLINE" || (geometry.kind == "IFCPOLYLINE" && geometry.at(0).items().len() == 2) {
        return Ok(ends.to_vec());
    }
    let mut points = edge.blame(stretch(&geometry, ends.map(End::Point), edge.flag(3))?.points(edge.chord))?;
    let last = points.len() - 1;
    [points[0], points[last]] = ends;
    Ok(points)
}
