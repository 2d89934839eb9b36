//! The binary, run as users run it: in a scratch home, with an empty environment.

mod agents;
mod builder;
mod distill;
mod manual;
mod readers;
mod robust;
mod sandbox;
