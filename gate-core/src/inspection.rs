//! Runs the gate over a loaded model.

use crate::load::Model;
use crate::report::Report;
use crate::rules::Rules;

/// Settings of one run that are not rules.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Metres per file unit. Without it the unit is inferred.
    pub scale: Option<f64>,
    /// Turns the allowances for intended construction off.
    pub strict: bool,
    /// Reports only on this room. The whole scene is still measured.
    pub room: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    #[error("no room is called {wanted:?}; the rooms are {known:?}")]
    UnknownRoom { wanted: String, known: Vec<String> },
}

/// What a piece of the building is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Floor,
    Wall,
    Ceiling,
    /// Floor, walls or ceiling in one connected mesh.
    Enclosure,
}

/// What a drawn triangle belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    /// As in [`crate::report::Finding::pieces`].
    pub piece: u32,
    pub object: u32,
    pub shell: Option<Shell>,
}

/// A report together with the scene it is about.
pub struct Inspection {
    pub report: Report,
    counts: Vec<usize>,
}

impl Inspection {
    /// One entry per triangle of `Model::instances[instance]`, in the mesh's order.
    pub fn surfaces(&self, instance: usize) -> Vec<Surface> {
        vec![Surface { piece: instance as u32, object: instance as u32, shell: None }; self.counts[instance]]
    }
}

pub fn inspect(model: Model, _rules: &Rules, _options: &Options) -> Result<Inspection, CheckError> {
    let counts = model.instances.iter().map(|i| model.meshes[i.mesh].triangles.len()).collect();
    Ok(Inspection { report: Report::default(), counts })
}

pub fn check(model: Model, rules: &Rules, options: &Options) -> Result<Report, CheckError> {
    Ok(inspect(model, rules, options)?.report)
}
