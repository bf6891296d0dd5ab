//! A session's events as the protocol's. Each is told only when it differs from the last of its kind.

use crate::check::{FindingRow, Findings};
use crate::game::{Origin, PAUSED_AFTER};
use crate::level::ActorMesh;
use crate::session::documents::IncidentRow;
use crate::session::{CurrentScene, Event, Reload};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct EventWriter {
    origin: Option<Origin>,
    findings: Option<Arc<Findings>>,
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

impl EventWriter {
    pub fn lines(&mut self, arrived: Event) -> Vec<Value> {
        let note = |message: String| vec![event("note", json!({"message": message}))];
        match arrived {
            Event::Scene(current) => self.scene(&current),
            Event::Waiting(why) => {
                *self = Self::default();
                vec![event("waiting", json!({"reason": why.to_string()}))]
            }
            Event::WalkNews(news) => note(news.words),
            Event::Model(document) => vec![event("model", value_of(&document))],
            Event::ChosenGameEnded => vec![event("ended", json!({}))],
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

    fn scene(&mut self, current: &CurrentScene) -> Vec<Value> {
        let Some(snapshot) = &current.game else { return Vec::new() };
        let (scene, details, mut events) = (&current.checked.scene, &snapshot.details, Vec::new());
        let (origin, game) = (&details.origin, current.which_game());
        if self.origin.replace(origin.clone()).as_ref() != Some(origin) {
            let source = json!({"kind": origin.kind, "pid": origin.pid, "emulator": origin.emulator});
            let fields = json!({"source": source, "game": game, "profile": details.profile, "pause_advice": origin.pause_advice});
            events.push(event("attached", fields));
        }
        if self.findings.replace(current.findings.clone()).is_none_or(|old| !Arc::ptr_eq(&old, &current.findings)) {
            let triangles = scene.mesh.triangles.len();
            let fields =
                json!({"game": game, "scene_id": scene.id, "scene_name": details.scene_name, "triangles": triangles});
            events.extend(self.if_new("scene", fields));
            let (Findings { accepted, walk, .. }, listed) = (&*current.findings, current.findings.with_causes());
            let rows: Vec<_> =
                listed.iter().map(|finding| FindingRow::new(scene, finding, None).with_any_route()).collect();
            let fields =
                json!({"findings": value_of(&rows), "walked": walk.result().is_some(), "in_baseline": accepted.len()});
            events.extend(self.if_new("findings", fields));
        }
        let row = |one: &ActorMesh| {
            let triangles = one.mesh.triangles.len();
            json!({"slot": one.slot, "id": one.actor.id, "name": one.actor.title(), "triangles": triangles})
        };
        events.extend(
            self.if_new("moving", json!({"meshes": Vec::from_iter(snapshot.actor_meshes.meshes.iter().map(row))})),
        );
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
}
