//! Ports for a fix's parts, in a file whose runs are joined by ports.

use super::new_parts::PartWriter;
use super::relocation::{PLACEMENT, pose_of};
use super::writer::{Ref, escaped, list};
use crate::geometry::{Pose, Vec3};
use crate::model::ElementId;
use crate::model::network::Joint;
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
            let mut ports = Vec::new();
            for id in joint.elements {
                let old = self.old_port([id, joint.other(id)]);
                if !self.written.contains_key(&id) {
                    ports.extend(old.map(Ref));
                    continue;
                }
                let own = nested.entry(id).or_default();
                own.push(self.port(id, layout.joint_point(joint, id), old, own.len())?);
                ports.extend(own.last());
            }
            let part = joint.elements[usize::from(!self.written.contains_key(&joint.elements[0]))];
            if let [first, second] = ports[..] {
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

    /// The origin's port at the end that a part faces at `point`. It gives the direction of flow there.
    fn port_facing(&mut self, id: ElementId, point: Vec3) -> Result<Option<u32>, String> {
        let building = &self.layout.building;
        let Some(spine) = building.element(building.origin(id)).spine else { return Ok(None) };
        let end = spine.ends[usize::from((point - self.layout.solid(id).obb.center).dot(spine.axis()) > 0.0)];
        let end = building.file(id).world_from_file().inverse_transform_point(end);
        let mut ports = Vec::new();
        for (&port, _) in self.relations.port_owner.iter().filter(|(_, owner)| **owner == building.facts(id).entity) {
            let place = pose_of(self.placements, self.patches.step.get(port).at(PLACEMENT).reference())?;
            ports.push((place.translation.distance(end), port));
        }
        Ok(ports.into_iter().min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(_, port)| port))
    }

    fn port(&mut self, id: ElementId, point: Vec3, old: Option<u32>, index: usize) -> Result<Ref, String> {
        let step = self.patches.step;
        let owner = self.written[&id];
        let place = Pose::from_translation(owner.frame.inverse_transform_point(point));
        let placement = self.patches.writer.placement(Some(owner.placement), &place);
        let like = if old.is_some() { old } else { self.port_facing(id, point)? };
        let flow = like.and_then(|port| step.attribute_texts(port).get(FLOW..).map(|rest| escaped(&rest.join(","))));
        let flow = flow.unwrap_or(if step.is_ifc2x3() { "$" } else { "$,$,$" }.into());
        Ok(self.rooted(id, "IFCDISTRIBUTIONPORT", &index.to_string(), &format!("$,$,$,{placement},$,{flow}")))
    }
}
