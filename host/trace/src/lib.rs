//! What happened in a suite of flows or in an agent's session, for a person or a CI server to read afterwards.
//!
//! Invariant: this crate does no I/O, and whatever a page or a flow says is written as text.

mod flow;
pub mod html;
pub mod junit;
mod step;

pub use self::flow::{Flow, FlowStatus, duration, tally};
pub use self::step::{Picture, Step, StepStatus};
