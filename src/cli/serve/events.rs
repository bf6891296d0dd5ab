//! A session's events as the protocol's. Each is told only when it differs from the last of its kind.

use crate::collision::{Finding, finding};
use crate::game::{CheckedScene, GameSnapshot, Origin, PAUSED_AFTER};
use crate::session::documents::IncidentRow;
use crate::session::{Event, Reload, WalkStatus};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Teller {
    origin: Option<Origin>,
    checked: Option<Arc<CheckedScene>>,
    walk: WalkStatus,
    last: HashMap<&'static str, Value>,
}

/// By way of text, so that a position keeps its few digits.
pub fn value_of(document: &impl Serialize) -> Value {
    serde_json::to_string(document).and_then(|json| serde_json::from_str(&json)).unwrap_or_default()
}

fn event(name: &str, fields: Value) -> Value {
    let mut event = json!({"event": name});
    for (key, value) in fields.as_object().into_iter().flatten() {
        event[key] = value.clone();
    }
    event
}

impl Teller {
    pub fn tell(&mut self, arrived: Event) -> Vec<Value> {
        let note = |message: String| vec![event("note", json!({"message": message}))];
        match arrived {
            Event::Snapshot(snapshot) => self.snapshot(&snapshot),
            Event::Waiting(why) => {
                *self = Self { walk: std::mem::take(&mut self.walk), ..Self::default() };
                vec![event("waiting", json!({"reason": why.to_string()}))]
            }
            Event::Walk { status, news } => {
                self.walk = status;
                self.findings().into_iter().chain(news.into_iter().flat_map(|news| note(news.words))).collect()
            }
            Event::Incident(incident) => vec![event("incident", value_of(&IncidentRow::of(&incident)))],
            Event::History { applied, .. } => {
                let edits: Vec<String> = applied.into_iter().map(|entry| entry.label).collect();
                Vec::from_iter(self.if_new("history", json!({"edits": edits})))
            }
            Event::Watched { result: Ok(edit), .. } | Event::Reloaded(Reload::EditsWentBackIn(edit)) => {
                vec![event("loaded", json!({"result": value_of(&edit)}))]
            }
            Event::Watched { result: Err(failure), .. } | Event::Reloaded(Reload::Failed(failure)) => {
                vec![event("loaded", json!({"error": failure.to_string()}))]
            }
            Event::Overlay(Ok(overlay)) => vec![event("overlay", value_of(&overlay))],
            Event::Overlay(Err(failure)) => vec![event("overlay", json!({"error": failure.to_string()}))],
            Event::OverlayTakenOver => vec![event("overlay", json!({"mode": null}))],
            Event::RecordingStopped(failure) => note(format!("the recording has stopped: {failure}")),
            Event::Note(words) => note(words),
            _ => Vec::new(),
        }
    }

    fn if_new(&mut self, name: &'static str, fields: Value) -> Option<Value> {
        (self.last.insert(name, fields.clone()).as_ref() != Some(&fields)).then(|| event(name, fields))
    }

    fn snapshot(&mut self, snapshot: &GameSnapshot) -> Vec<Value> {
        let (checked, mut events) = (&snapshot.checked, Vec::new());
        let (origin, engine) = (&checked.origin, checked.scene.engine());
        if self.origin.replace(origin.clone()).as_ref() != Some(origin) {
            let source = json!({"kind": origin.kind, "pid": origin.pid, "emulator": origin.emulator});
            events
                .push(event("attached", json!({"source": source, "game": engine.game(), "profile": checked.profile})));
        }
        if self.checked.replace(checked.clone()).is_none_or(|old| !Arc::ptr_eq(&old, checked)) {
            let (id, triangles) = (checked.scene.chain.scene_id, checked.scene.mesh.triangles.len());
            let scene = json!({"game": engine.game(), "scene_id": id, "scene_name": checked.scene_name, "triangles": triangles});
            events.extend(self.if_new("scene", scene));
            events.extend(self.findings());
        }
        if let Some(player) = snapshot.player {
            let fields = json!({
                "position": value_of(&player.position),
                "yaw": player.facing,
                "floor": player.floor.map(|floor| floor.scene().map_or(json!("dynamic"), Value::from)),
                "on_ground": player.on_ground,
                "body": player.body,
                "paused": snapshot.frame_status.still > PAUSED_AFTER,
            });
            events.extend(self.if_new("player", fields));
        }
        events
    }

    fn findings(&mut self) -> Option<Value> {
        let checked = self.checked.as_ref()?;
        let walk = match &self.walk {
            WalkStatus::Finished(walk) if walk.is_of(checked) => Some(&walk.exploration),
            _ => None,
        };
        let mut findings: Vec<Finding> = checked.findings.clone();
        findings.extend(walk.into_iter().flat_map(|walk| walk.findings.clone()));
        finding::sort(&mut findings);
        let row = |finding: &Finding| {
            json!({
                "rule": finding.rule.name(),
                "severity": finding.severity.name(),
                "triangles": finding.triangles,
                "position": value_of(&finding.position),
                "message": finding.message,
                "route": value_of(&finding.route),
            })
        };
        let fields = json!({"findings": findings.iter().map(row).collect::<Vec<_>>(), "walked": walk.is_some()});
        self.if_new("findings", fields)
    }
}
