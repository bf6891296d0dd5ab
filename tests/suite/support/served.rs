//! A `plumb64 serve` of the test's own.

use super::{Lines, Owned, PATIENCE, Sandbox};
use plumb64::Mesh;
use serde_json::{Value, json};
use std::io::Write;
use std::process::Stdio;
use std::time::Instant;

pub struct Served {
    pub process: Owned,
    lines: Lines,
    /// Those that came while an answer was awaited.
    pub events: Vec<Value>,
    last_id: u32,
}

impl Served {
    pub fn start(sandbox: &Sandbox, options: &str) -> Self {
        let mut command = sandbox.command(format!("serve {options}").trim());
        let mut process = Owned(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        Self { lines: Lines::of(process.0.stdout.take().unwrap()), process, events: Vec::new(), last_id: 0 }
    }

    pub fn write(&mut self, line: impl AsRef<[u8]>) {
        self.process.0.stdin.as_mut().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    #[track_caller]
    pub fn answer(&mut self) -> Value {
        loop {
            let document: Value = serde_json::from_str(&self.lines.next()).unwrap();
            if document.get("event").is_none() {
                return document;
            }
            self.events.push(document);
        }
    }

    /// The first event of this kind that fits and has not been taken yet.
    #[track_caller]
    pub fn event(&mut self, name: &str, fits: impl Fn(&Value) -> bool) -> Value {
        let start = Instant::now();
        loop {
            assert!(start.elapsed() < PATIENCE, "no such `{name}` event came");
            if let Some(at) = self.events.iter().position(|event| event["event"] == name && fits(event)) {
                return self.events.remove(at);
            }
            self.events.push(serde_json::from_str(&self.lines.next()).unwrap());
        }
    }

    pub fn forget_events(&mut self) {
        self.events.clear();
    }

    /// The mesh may be null.
    #[track_caller]
    pub fn ask(&mut self, line: &str, mesh: &Value) -> Value {
        self.last_id += 1;
        self.write(json!({"id": self.last_id, "args": super::words(line), "mesh": mesh}).to_string());
        let answer = self.answer();
        assert_eq!(answer["id"], self.last_id);
        answer
    }

    #[track_caller]
    pub fn result(&mut self, line: &str, mesh: &Value) -> Value {
        let answer = self.ask(line, mesh);
        assert!(answer["status"] != 2, "{line}: {answer}");
        answer["result"].clone()
    }

    #[track_caller]
    pub fn refuses(&mut self, line: &str, mesh: &Value, cause: &str) {
        let answer = self.ask(line, mesh);
        assert!(answer["status"] == 2 && answer["error"].as_str().unwrap().contains(cause), "{line}: {answer}");
    }
}

/// A mesh's shape as an editor would send it, with no surfaces.
pub fn inline(mesh: &Mesh) -> Value {
    let triangles: Vec<u16> = mesh.triangles.iter().flat_map(|triangle| triangle.indices()).collect();
    json!({"vertices": mesh.vertices.concat(), "triangles": triangles})
}
