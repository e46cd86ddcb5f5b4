//! The things in a scene, with the names and keys that reports know them by.

use std::collections::BTreeMap;

use super::grouping::{Evidence, Standing, Unit};
use super::{ClassId, Label, Shell};
use crate::geometry::{Aabb, Rect};
use crate::rules::Mount;

pub struct Object {
    pub name: String,
    pub key: String,
    /// What its key shares with objects that only their position tells apart.
    pub twins: Option<String>,
    pub pieces: Vec<usize>,
    pub shell: Option<Shell>,
    pub class: Option<ClassId>,
    /// Its name or a declaration leaves no doubt that all of it is one of its class.
    pub is_class_certain: bool,
    /// What it resembles, if it has no class.
    pub guess: Option<ClassId>,
    /// Only geometry says where it begins and ends.
    pub is_inferred: bool,
    pub mount: Option<Mount>,
    pub room: Option<String>,
    pub bounds: Aabb,
    pub plan: Rect,
    pub area: f64,
}

impl Object {
    pub fn height(&self) -> f64 {
        self.bounds.extents().y
    }

    pub fn longest_side(&self) -> f64 {
        self.plan.length.max(self.height())
    }

    pub fn thickness(&self) -> f64 {
        self.plan.width.min(self.height())
    }

    pub fn is_mounted(&self) -> bool {
        matches!(self.mount, Some(Mount::Wall | Mount::Ceiling))
    }

    pub fn stands(&self) -> bool {
        matches!(self.mount, Some(Mount::Floor | Mount::Surface))
    }

    /// For one that has no name of its own.
    fn description(&self) -> String {
        let sides = [self.plan.length, self.plan.width, self.height()];
        let ([length, width, height], unit) = if self.longest_side() < 0.1 {
            (sides.map(|side| side * 1000.0), "mm")
        } else {
            (sides.map(|side| side * 100.0), "cm")
        };
        format!("the {length:.0} × {width:.0} × {height:.0} {unit} object")
    }

    fn dimensions(&self) -> String {
        let [length, width, height] = [self.plan.length, self.plan.width, self.height()].map(|side| side * 1000.0);
        format!("{length:.0} × {width:.0} × {height:.0} mm")
    }
}

impl Shell {
    pub fn word(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Wall => "wall",
            Self::Ceiling => "ceiling",
            Self::Enclosure => "shell",
        }
    }
}

/// The objects that one node speaks for.
#[derive(Clone, Default)]
struct InNode {
    objects: usize,
    largest_area: f64,
}

fn object(evidence: &Evidence, unit: Unit, in_node: &[InNode]) -> Object {
    let Evidence { pieces, nodes, labels, statements, classes, .. } = evidence;
    let shell = pieces[unit.pieces[0]].shell;
    let said = unit.node.map(|node| statements[node].clone()).unwrap_or_default();
    let label = unit.node.map(|node| &labels[node]);
    let class = shell.map_or(said.class.or(unit.class), |shell| classes.find(shell.word()));
    let bounds = pieces.bounds(&unit.pieces);
    let area = pieces.area(&unit.pieces);
    // The cup in a node called `desk` is no desk.
    let is_most_of_node = unit.node.is_some_and(|node| area >= 0.5 * in_node[node].largest_area);
    let is_plainly_named = |label: &Label| !label.is_unsure || label.is_of_assembly && unit.title.is_some();
    // Whatever `chair_gizmo` is, by itself it is not a chair that should stand.
    let is_stray_part =
        unit.standing == Standing::Named && label.is_some_and(|label| label.is_unsure && label.is_of_assembly);

    let mut object = Object {
        name: String::new(),
        key: String::new(),
        twins: None,
        shell,
        class,
        is_class_certain: said.class.is_some()
            || unit.standing >= Standing::Whole && label.is_some_and(is_plainly_named) && is_most_of_node,
        guess: None,
        is_inferred: unit.standing < Standing::Whole && class.is_none(),
        mount: said.mount.or(class.filter(|_| !is_stray_part).and_then(|class| classes.mount(class))),
        room: said.room.map(|room| room.to_string()),
        bounds,
        plan: pieces.plan(&unit.pieces),
        area,
        pieces: unit.pieces,
    };
    // Under `wall_north`, the mesh `wall_north_body` is that wall.
    let speaker = |node: usize| {
        let is_whole = |&parent: &usize| shell.is_some() && labels[parent].title == labels[node].title;
        nodes[node].parent.filter(is_whole).unwrap_or(node)
    };
    let written =
        unit.title.clone().or_else(|| nodes[speaker(unit.node?)].name.clone()).filter(|name| !name.trim().is_empty());
    let shares_node = unit.title.is_none() && unit.node.is_some_and(|node| in_node[node].objects > 1);
    object.name = match (shell, written) {
        (Some(_), _) if unit.node.is_none() => "the implied floor".into(),
        (Some(shell), Some(name))
            if label
                .and_then(|label| label.shell_word)
                .is_some_and(|word| shell == Shell::Enclosure || Some(word) == class) =>
        {
            name
        }
        (Some(Shell::Enclosure), _) => "the room's shell".into(),
        (Some(shell), _) => format!("the {}", shell.word()),
        (None, Some(name)) if !shares_node || object.class.is_some() => name,
        (None, Some(name)) if label.is_some_and(|label| !label.is_generic() || label.is_place) => {
            format!("{} in {name}", object.description())
        }
        (None, _) => object.description(),
    };
    // An id begins as the node's name, and says something more only once the node has been renamed.
    let id =
        unit.node.and_then(|node| nodes[node].tags.id.as_ref().filter(|&id| Some(id) != nodes[node].name.as_ref()));
    let is_named = unit.title.is_some() || label.is_some_and(|label| !label.is_generic());
    object.key = match (id, unit.node.and_then(|node| nodes[node].name.as_ref())) {
        (Some(id), _) => id.clone(),
        (None, _) if is_named => object.name.clone(),
        // `Cube.004` lasts as long as the scene, but exporters number `Object_12` by its place in the file.
        (None, Some(name)) if !shares_node && !name.ends_with(|c: char| c.is_ascii_digit()) => name.clone(),
        (None, Some(name)) if !shares_node && label.is_some_and(|label| !label.copy.is_empty()) => name.clone(),
        _ => object.dimensions(),
    };
    object
}

/// Makes repeated keys unique: by the parent's name where that helps, else by shape and then rank by position.
fn tell_twins_apart(objects: &mut [Object], parents: &[Option<&str>]) {
    let repeated = |objects: &[Object]| {
        let mut by_key: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        objects.iter().enumerate().for_each(|(index, object)| by_key.entry(&object.key).or_default().push(index));
        by_key.into_values().filter(|twins| twins.len() > 1).collect::<Vec<_>>()
    };
    for index in repeated(objects).into_iter().flatten() {
        let object = &mut objects[index];
        let shape = Some(object.dimensions()).filter(|shape| !object.key.contains(shape));
        object.key =
            [parents[index], Some(&object.key), shape.as_deref()].into_iter().flatten().collect::<Vec<_>>().join("/");
    }
    for mut twins in repeated(objects) {
        // Plan first and coarsely, so that a twin keeps its rank when its gap changes.
        let place = |&index: &usize| {
            let centre = objects[index].bounds.center();
            [centre.x, centre.z, centre.y].map(|metres| (metres * 20.0 + 0.27).floor() as i64)
        };
        twins.sort_by_key(place);
        for (rank, index) in twins.into_iter().enumerate() {
            let object = &mut objects[index];
            object.twins = Some(object.key.clone());
            object.key = format!("{}#{}", object.key, rank + 1);
        }
    }
}

pub fn objects(evidence: &Evidence, units: Vec<Unit>) -> Vec<Object> {
    let mut in_node = vec![InNode::default(); evidence.nodes.len()];
    for (node, unit) in units.iter().filter_map(|unit| Some((unit.node?, unit))) {
        in_node[node].objects += 1;
        in_node[node].largest_area = in_node[node].largest_area.max(evidence.pieces.area(&unit.pieces));
    }
    let parent = |unit: &Unit| {
        let parent = evidence.nodes[unit.node?]
            .parent
            .filter(|&parent| !evidence.labels[parent].is_generic() || evidence.labels[parent].is_place)?;
        evidence.nodes[parent].name.as_deref()
    };
    let parents: Vec<Option<&str>> = units.iter().map(parent).collect();
    let mut objects = crate::parallel::map(units, |unit| object(evidence, unit, &in_node));
    tell_twins_apart(&mut objects, &parents);
    objects
}
