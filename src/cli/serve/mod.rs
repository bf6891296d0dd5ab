//! `serve`: a session on standard input and output, one JSON document a line. `docs/serve.md` is the protocol.

mod events;
mod lines;
mod model;
mod request;
mod server;

pub use server::serve;
