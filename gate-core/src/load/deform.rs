//! Morph targets and skins, in the pose that the file is saved in.

use gltf::json::mesh::Semantic;
use parry3d::glamx::{DAffine3, DVec3};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::error::{Result, invalid, lookup};
use super::hierarchy::affine;
use super::primitive::Vertices;

pub fn morph(positions: &mut [[f32; 3]], vertices: &Vertices, weights: &[f32]) -> Result<()> {
    for (target, &weight) in vertices.primitive.targets.iter().flatten().zip(weights) {
        let Some(accessor) = target.positions.filter(|_| weight != 0.0) else { continue };
        let displacements = vertices.displacements(accessor.value())?;
        for (coordinate, displacement) in positions.as_flattened_mut().iter_mut().zip(displacements.as_flattened()) {
            *coordinate += weight * displacement;
        }
    }
    Ok(())
}

pub struct Skin {
    /// Where the first joint is. Posed vertices are relative to it, which keeps them precise as `f32`.
    pub origin: DVec3,
    joints: Vec<DAffine3>,
}

impl Skin {
    pub fn new(buffers: &Buffers, index: usize, to_world: &[DAffine3]) -> Result<Self> {
        let skin = lookup(&buffers.document.skins, index, "skin")?;
        let joints = skin.joints.iter().map(|joint| lookup(to_world, joint.value(), "node").copied());
        let mut joints = joints.collect::<Result<Vec<_>>>()?;
        let origin = joints.first().ok_or_else(|| invalid!("skin {index} has no joints"))?.translation;
        joints.iter_mut().for_each(|joint| joint.translation -= origin);
        if let Some(accessor) = skin.inverse_bind_matrices {
            let accessor = Accessor::new(buffers, accessor.value())?;
            if accessor.count < joints.len() {
                return Err(invalid!("skin {index} has fewer bind matrices than joints"));
            }
            let wanted: Vec<u32> = (0..joints.len() as u32).collect();
            for (joint, inverse_bind) in joints.iter_mut().zip(accessor.floats::<16>(Some(&wanted))?) {
                *joint *= affine(&inverse_bind.map(f64::from));
            }
        }
        Ok(Self { origin, joints })
    }

    pub fn pose(&self, positions: &mut [[f32; 3]], vertices: &Vertices) -> Result<()> {
        let mut sums = vec![(DVec3::ZERO, 0.0); positions.len()];
        for set in 0.. {
            let joints = vertices.attribute::<4>(Semantic::Joints(set))?;
            let Some((joints, weights)) = joints.zip(vertices.attribute::<4>(Semantic::Weights(set))?) else { break };
            for (vertex, (sum, total)) in sums.iter_mut().enumerate() {
                let point = DVec3::from(positions[vertex].map(f64::from));
                for (&joint, &weight) in joints[vertex].iter().zip(&weights[vertex]).filter(|(_, w)| **w != 0.0) {
                    *sum += lookup(&self.joints, joint as usize, "joint")?.transform_point3(point) * f64::from(weight);
                    *total += f64::from(weight);
                }
            }
        }
        for (position, (sum, total)) in positions.iter_mut().zip(sums) {
            // Viewers give a vertex without weights to the first joint.
            let unweighted = || self.joints[0].transform_point3(DVec3::from(position.map(f64::from)));
            let posed = if total == 0.0 { unweighted() } else { sum / total };
            *position = posed.to_array().map(|coordinate| coordinate as f32);
        }
        Ok(())
    }
}
