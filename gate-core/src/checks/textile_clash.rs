use crate::scene::{Object, Scene};

pub const EXPLANATION: &str = "\
One textile passes through another: a pillow through a duvet, a curtain through a cushion. It is measured like an \
`intersection`. A cushion, duvet or mattress may press into what it lies on by a quarter of its thickness, and by \
50 mm at most.

To mend it, move one of them by the depth, or let a cloth simulation settle it.";

pub fn applies(scene: &Scene, a: &Object, b: &Object) -> bool {
    scene.is(a, "textile") && scene.is(b, "textile")
}
