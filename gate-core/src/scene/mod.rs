//! Understands a model as a room: its unit, its pieces and their contacts, its shell, and its objects.

mod built_in;
mod classes;
mod contacts;
mod finishes;
mod grouping;
mod guess;
mod habits;
mod label;
mod lexicon;
mod objects;
mod pieces;
mod rooms;
mod samples;
mod shell;
mod statements;
mod unit;

pub use classes::{ClassId, Classes};
pub use contacts::Contacts;
pub use contacts::rests_on;
pub use finishes::{Finishes, Layer};
pub use label::Label;
pub use lexicon::{Lexicon, Term};
pub use objects::Object;
pub use pieces::{Piece, Pieces, Shell};
pub use rooms::{BAND, FloorPlan, Grid, Space, storey_at};
pub use samples::Sample;
use statements::Statement;
pub use unit::UNITS;
use unit::WrongUnit;

use crate::geometry::{Aabb, Body, Split, Vec3, boxes, split};
use crate::inspection::{CheckError, Options};
use crate::load::{Detail, Instance, Model, Node, Setup, Tags, limits};
use crate::parallel;
use crate::rules::Rules;

/// Coordinates are stored as `f32`, so a gap of exactly the tolerance may read a hair over. This is half a printed digit.
const ROUNDING: f64 = 5e-6;

pub fn tolerance(millimetres: f64) -> f64 {
    millimetres / 1000.0 + ROUNDING
}

/// Everything is in metres.
pub struct Scene {
    pub nodes: Vec<Node>,
    pub labels: Vec<Label>,
    pub instances: Vec<Instance>,
    pub splits: Vec<Split>,
    pub classes: Classes,
    pub lexicon: Lexicon,
    pub finishes: Finishes,
    pub setup: Setup,
    pub metres_per_unit: f64,
    pub wrong_unit: Option<WrongUnit>,
    /// Of everything drawn, in the file's units.
    pub file_bounds: Aabb,
    /// In an order that depends on their place and not on the file's order.
    pub pieces: Pieces,
    pub contacts: Contacts,
    pub objects: Vec<Object>,
    pub object_of: Vec<usize>,
    /// False for a file that holds a model and no room.
    pub has_shell: bool,
    pub rooms: rooms::Rooms,
    pub notes: Vec<String>,
}

/// Takes out what the rules ignore and the flat pictures of shadow and light, and says so.
fn leave_out(pieces: &mut Vec<Piece>, nodes: &[Node], labels: &[Label], statements: &[Statement]) -> Option<String> {
    let is_left_out = |piece: &mut Piece| {
        let is_flat = || piece.plan().width.min(piece.height()) < 1e-3 * piece.plan().length;
        piece.node().is_some_and(|node| statements[node].is_ignored || labels[node].is_effect && is_flat())
    };
    let left_out = pieces.extract_if(.., is_left_out).filter_map(|piece| piece.node());
    let names: std::collections::BTreeSet<&str> =
        left_out.map(|node| nodes[node].name.as_deref().unwrap_or("a nameless node")).collect();
    let more = if names.len() > 10 { format!(" and {} more", names.len() - 10) } else { String::new() };
    let names = names.into_iter().take(10).collect::<Vec<_>>().join(", ");
    (!names.is_empty()).then(|| format!("Not checked, being a shadow, a glow or ignored by the rules: {names}{more}."))
}

/// What each piece's node allows it to be.
fn claims(pieces: &Pieces, labels: &[Label], statements: &[Statement], classes: &Classes) -> Vec<shell::Claim> {
    let mut node_bounds = vec![Aabb::new_invalid(); labels.len()];
    for (piece, node) in pieces.iter().filter_map(|piece| Some((piece, piece.node()?))) {
        node_bounds[node] = boxes::around([node_bounds[node], piece.bounds]);
    }
    let claim = |node: usize| match statements[node].class {
        Some(class) => shell::claim(&Label { classes: vec![class], ..Label::default() }, None, classes),
        None => shell::claim(&labels[node], Some(node_bounds[node].extents().max_element()), classes),
    };
    pieces.iter().map(|piece| piece.node().map_or(shell::Claim::Open, claim)).collect()
}

/// Puts the pieces in order, lowest first, and marks those of the shell.
fn arrange(
    mut list: Vec<Piece>,
    nodes: &[Node],
    labels: &[Label],
    statements: &[Statement],
    classes: &Classes,
    tolerance: f64,
) -> Result<Pieces, CheckError> {
    list.sort_by_cached_key(|piece| {
        let corners = [piece.bounds.mins, piece.bounds.maxs].map(|p| [p.y, p.x, p.z].map(|v| (v * 1e5).round() as i64));
        (corners, piece.node().and_then(|node| nodes[node].name.as_deref()))
    });
    let mut pieces = Pieces::new(list);
    if let Some((piece, crowd)) = contacts::overcrowding(&pieces, tolerance) {
        let node = pieces[piece].node().and_then(|node| nodes[node].name.clone());
        return Err(CheckError::TooCrowded { node: node.unwrap_or("a nameless node".into()), crowd });
    }
    let claims = claims(&pieces, labels, statements, classes);
    shell::mark(&mut pieces, &claims);
    Ok(pieces)
}

/// Splits furniture off the shells that no name vouches for. Returns whether there was any.
fn free_furnishings(pieces: &Pieces, splits: &mut [Split], instances: &[Instance], labels: &[Label]) -> bool {
    let mut divided = std::collections::BTreeSet::new();
    for (piece, source) in pieces.iter().filter_map(|piece| Some((piece, piece.source?))) {
        let mesh = instances[source.instance].mesh;
        if piece.shell == Some(Shell::Enclosure)
            && labels[source.node].shell_word.is_none()
            && !divided.contains(&(mesh, source.shape))
            && let Some(parts) = built_in::furnishings(piece)
        {
            splits[mesh].divide(source.shape, &parts);
            divided.insert((mesh, source.shape));
        }
    }
    !divided.is_empty()
}

impl Scene {
    pub fn new(model: Model, rules: &Rules, options: &Options) -> Result<Self, CheckError> {
        let (scale, keeps_uvs) = (options.scale, options.detail(rules) == Detail::EveryUv);
        let Model { mut nodes, meshes, instances, materials, image_shapes, setup } = model;
        for instance in &instances {
            let name = &mut nodes[instance.node].name;
            *name = name.take().or_else(|| meshes[instance.mesh].name.clone());
        }
        let classes = Classes::new(rules);
        let read_names = || {
            let lexicon = Lexicon::new(rules, &classes);
            (habits::labels(&nodes, &lexicon, &classes), lexicon)
        };
        let take_apart = |mut mesh| (finishes::Finish::take(&mut mesh, keeps_uvs), split(mesh));
        let ((labels, lexicon), taken_apart) = parallel::join(read_names, || parallel::map(meshes, take_apart));
        let (finishes, mut splits): (Vec<_>, Vec<_>) = taken_apart.into_iter().unzip();
        limits::PIECES.admit(instances.iter().map(|instance| splits[instance.mesh].shapes.len() as u64).sum())?;
        let (statements, mut notes) = statements::read(&nodes, rules, &lexicon, &classes);

        let (mut list, file_bounds) = pieces::place(&splits, &instances, 1.0);
        notes.extend(leave_out(&mut list, &nodes, &labels, &statements));
        let wrong_unit = match scale {
            Some(given) => unit::impossible_unit(&list, given),
            None => unit::wrong_unit(&list, &labels, &classes),
        };
        let metres_per_unit = scale.or(wrong_unit.as_ref().map(|unit| unit.metres_per_unit)).unwrap_or(1.0);
        let placed = |splits: &[Split]| {
            let mut list = pieces::place(splits, &instances, metres_per_unit).0;
            leave_out(&mut list, &nodes, &labels, &statements);
            list
        };
        let tolerance = tolerance(rules.tolerances.contact_mm);
        let arranged = |list| arrange(list, &nodes, &labels, &statements, &classes, tolerance);
        let mut pieces = arranged(if metres_per_unit == 1.0 { list } else { placed(&splits) })?;
        if free_furnishings(&pieces, &mut splits, &instances, &labels) {
            pieces = arranged(placed(&splits))?;
        }
        let has_shell = pieces.iter().any(|piece| piece.shell.is_some());
        for index in 0..pieces.len() {
            let class = pieces[index].node().and_then(|node| labels[node].class());
            if classes.is(class, "textile") && !pieces[index].is_closed() {
                pieces.set_skin(index);
            }
        }

        let mut contacts = Contacts::find(&pieces, tolerance);
        if let Some(height) = shell::implied_floor(&pieces, &contacts, tolerance) {
            let around = boxes::grown(&boxes::around(pieces.iter().map(|piece| piece.bounds)), 1.0);
            pieces.push(Piece { body: Body::plane(&around, height), source: None, shell: Some(Shell::Floor) });
            contacts.extend(&pieces, tolerance);
            notes.push(format!(
                "The scene has no floor, so one is implied at a height of {:.3} m.",
                (height * 1e3).round() / 1e3 + 0.0
            ));
        }

        let evidence = grouping::Evidence {
            pieces: &pieces,
            contacts: &contacts,
            nodes: &nodes,
            labels: &labels,
            statements: &statements,
            classes: &classes,
            tolerance,
            has_shell,
        };
        let objects = objects::objects(&evidence, grouping::group(&evidence));
        let mut object_of = vec![0; pieces.len()];
        objects
            .iter()
            .enumerate()
            .for_each(|(index, object)| object.pieces.iter().for_each(|&piece| object_of[piece] = index));
        let mut scene = Self {
            nodes,
            labels,
            instances,
            finishes: Finishes::new(finishes, &splits, materials, image_shapes),
            setup,
            splits,
            classes,
            lexicon,
            metres_per_unit,
            wrong_unit,
            file_bounds,
            pieces,
            contacts,
            objects,
            object_of,
            has_shell,
            rooms: rooms::Rooms::default(),
            notes,
        };
        guess::annotate(&mut scene);

        Ok(scene)
    }

    /// Finds the rooms while `work`, which does not need them, is done.
    pub fn find_rooms_during<T: Send>(&mut self, rules: &Rules, work: impl FnOnce(&Self) -> T + Send) -> T {
        let (done, (rooms, of_object)) = parallel::join(|| work(self), || rooms::find(self, rules));
        self.objects.iter_mut().zip(of_object).for_each(|(object, room)| object.room = room);
        self.rooms = rooms;
        done
    }

    /// A point as reports give it: in the file's units, to a micrometre or better, and never `-0.0`.
    pub fn in_file_units(&self, point: Vec3) -> [f64; 3] {
        let steps = if self.metres_per_unit > 1.0 { 1e10 } else { 1e7 };
        point.to_array().map(|metres| (metres / self.metres_per_unit * steps).round() / steps + 0.0)
    }

    pub fn owner(&self, piece: usize) -> &Object {
        &self.objects[self.object_of[piece]]
    }

    pub fn label(&self, piece: usize) -> Option<&Label> {
        self.pieces[piece].node().map(|node| &self.labels[node])
    }

    /// What the piece's node says, or the nearest of its ancestors that says anything.
    pub fn tag<T>(&self, piece: usize, read: impl Fn(&Tags) -> Option<T>) -> Option<T> {
        const MOST_ANCESTORS: usize = 64;
        let ancestry = std::iter::successors(self.pieces[piece].node(), |&node| self.nodes[node].parent);
        ancestry.take(MOST_ANCESTORS).find_map(|node| read(&self.nodes[node].tags))
    }

    pub fn node_name(&self, piece: usize) -> Option<&str> {
        self.nodes[self.pieces[piece].node()?].name.as_deref()
    }

    /// In order, each once.
    pub fn nodes_of(&self, pieces: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut nodes: Vec<usize> = pieces.filter_map(|piece| self.pieces[piece].node()).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    pub fn is(&self, object: &Object, class: &str) -> bool {
        self.classes.is(object.class, class)
    }

    /// Each of the object's pieces with each piece of another object that it touches.
    pub fn touching(&self, object: &Object) -> impl Iterator<Item = (usize, usize)> {
        let pairs = object.pieces.iter().flat_map(|&piece| self.contacts.of(piece).map(move |other| (piece, other)));
        pairs.filter(|&(piece, other)| self.object_of[piece] != self.object_of[other])
    }

    /// The height of the floor under a point, or beside it: a handle on a door may have no floor straight below.
    pub fn floor_under(&self, point: Vec3) -> Option<f64> {
        let origins = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|aside| point + aside * 0.2);
        origins.into_iter().find_map(|origin| Some(point.y - self.pieces.cast_at_floor(origin, 4.0)?.1))
    }
}
