//! From a finding to the smallest change to the mesh that ends it, proved by a walk. No I/O.

mod change;
mod mender;
mod repairs;
mod rims;
mod search;
mod site;
mod survey;

pub use change::{MeshChange, NewTriangle};
pub use mender::{Mend, Mended, Mender, NotMended};
pub use repairs::RepairKind;
