//! Ports for a fix's parts, in a file whose runs are joined by ports.

use super::new_parts::PartWriter;
use super::relocation::{PLACEMENT, pose_of};
use super::writer::{Ref, escaped, list};
use crate::formats::ifc::value::Value;
use crate::geometry::{Pose, Quat, Vec3};
use crate::model::network::Joint;
use crate::model::{ElementId, Part, Port};
use std::collections::BTreeMap;

/// The first attribute of a port after its shape.
const FLOW: usize = 7;

impl PartWriter<'_, '_> {
    /// Joins the parts to each other, and to the ports that their origins were joined to.
    pub fn connect(&mut self) -> Result<(), String> {
        let layout = self.layout;
        let joints: BTreeMap<_, &Joint> = self.written.keys().flat_map(|&id| layout.intact_joints(id)).collect();
        let mut nested = BTreeMap::<ElementId, Vec<Ref>>::new();
        for joint in joints.into_values() {
            // Each with its direction of flow.
            let mut ports: Vec<(Ref, Value)> = Vec::new();
            for id in joint.elements {
                let old = self.old_port([id, joint.other(id)]);
                if !self.written.contains_key(&id) {
                    ports.extend(old.map(|port| (Ref(port), self.patches.step.attribute(port, FLOW))));
                    continue;
                }
                let own = nested.entry(id).or_default();
                let port = self.port(id, joint, old, own.len())?;
                own.push(port.0);
                ports.push(port);
            }
            let part = joint.elements[usize::from(!self.written.contains_key(&joint.elements[0]))];
            // The source is the one that relates.
            ports.sort_by_key(|(_, flow)| (flow.text() != "SOURCE", flow.text() == "SINK"));
            if let [(first, _), (second, _)] = ports[..] {
                self.rooted(
                    part,
                    "IFCRELCONNECTSPORTS",
                    &nested[&part].len().to_string(),
                    &format!("$,$,{first},{second},$"),
                );
            }
        }
        for (id, ports) in nested {
            let product = self.written[&id].product;
            if !self.patches.step.is_ifc2x3() {
                self.rooted(id, "IFCRELNESTS", "", &format!("$,$,{product},{}", list(ports)));
                continue;
            }
            for (index, port) in ports.into_iter().enumerate() {
                self.rooted(id, "IFCRELCONNECTSPORTTOELEMENT", &index.to_string(), &format!("$,$,{port},{product}"));
            }
        }
        Ok(())
    }

    /// The port by which the first of two elements, or their origins, is joined to the second in the file.
    fn old_port(&self, both: [ElementId; 2]) -> Option<u32> {
        let [a, b] = self.layout.building.both(both);
        if a.file != b.file {
            return None;
        }
        let owners = both.map(|id| Some(self.layout.building.facts(id).entity));
        let mut either_way = self.relations.connections.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
        either_way
            .find(|ports| ports.map(|port| self.relations.port_owner.get(&port).copied()) == owners)
            .map(|ports| ports[0])
    }

    /// The origin's port that faces as one of a part's two does. It gives the direction of flow there.
    fn port_facing(&mut self, id: ElementId, end: usize) -> Result<Option<u32>, String> {
        let layout = self.layout;
        let building = &layout.building;
        let Some(spine) = building.element(building.origin(id)).spine else { return Ok(None) };
        // One part may stand square to its origin, but together they run along it.
        let siblings = self.written.keys().filter(|&&other| building.origin(other) == building.origin(id));
        let way: Vec3 = siblings
            .filter_map(|&other| layout.part(other))
            .map(|part| part.ports[1].center - part.ports[0].center)
            .sum();
        let end = spine.ends[if way.dot(spine.axis()) > 0.0 { end } else { 1 - end }];
        let end = building.file(id).world_from_file().inverse_transform_point(end);
        let mut ports = Vec::new();
        for (&port, _) in self.relations.port_owner.iter().filter(|(_, owner)| **owner == building.facts(id).entity) {
            let place = pose_of(self.placements, self.patches.step.get(port).at(PLACEMENT).reference())?;
            ports.push((place.translation.distance(end), port));
        }
        Ok(ports.into_iter().min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(_, port)| port))
    }

    /// Returns the port and its direction of flow. `old` is the one whose place it takes.
    fn port(&mut self, id: ElementId, joint: &Joint, old: Option<u32>, index: usize) -> Result<(Ref, Value), String> {
        let step = self.patches.step;
        let owner = self.written[&id];
        let point = self.layout.joint_point(joint, id);
        let part = self.layout.part(id).ok_or("a new part has no shape")?;
        let end = usize::from(part.ports[1].center.distance(point) < part.ports[0].center.distance(point));
        let like = if old.is_some() { old } else { self.port_facing(id, end)? };
        let flow = like.map(|port| step.attribute(port, FLOW)).unwrap_or_default();
        let turn = match old {
            Some(old) if joint.on_side => {
                let pose = pose_of(self.placements, step.attribute(old, PLACEMENT).reference())?;
                self.layout.building.file(id).world_from_file().rotation * pose.rotation
            }
            _ => along_flow(&part, end, flow.text()),
        };
        let place = owner.frame.inv_mul(&Pose::from_parts(point, turn));
        let placement = self.patches.writer.placement(Some(owner.placement), &place);
        let rest = like.and_then(|port| step.attribute_texts(port).get(FLOW..).map(|rest| escaped(&rest.join(","))));
        let rest = rest.unwrap_or(if step.is_ifc2x3() { "$" } else { "$,$,$" }.into());
        Ok((self.rooted(id, "IFCDISTRIBUTIONPORT", &index.to_string(), &format!("$,$,$,{placement},$,{rest}")), flow))
    }
}

/// The turn of a port at one end of a part. Its Z points into the part at a sink, and otherwise out of it.
fn along_flow(part: &Part, end: usize, flow: &str) -> Quat {
    let port = part.ports[end];
    let is_forward = (end == 0) == (flow == "SINK");
    let direction = if is_forward { port.direction } else { -port.direction };
    Quat::from_mat3(&Port { direction, ..port }.axes()).normalize()
}
