//! What the gate finds in rooms that are built here, with their faults known by construction.

mod allowances;
mod causes;
mod contact;
mod crowds;
mod furniture;
mod in_use;
mod layout;
mod measures;
mod meshes;
mod objects;
mod overlap;
mod properties;
mod room;
mod settings;
mod shell;
mod views;
