//! Taking in the session's events, and working out what depends on them.

use super::editing::{Draft, EditedMesh};
use super::picker::Picker;
use super::ruler::Ruler;
use super::state::{Inks, InputMode, State};
use super::tab::Tab;
use crate::check::{FindingNews, WalkStatus, find_again};
use crate::collision::{Rule, Severity};
use crate::patch::Edit;
use crate::render::ink::{self};
use crate::session::CurrentScene;
use crate::session::documents::EditDocument;
use crate::session::{Event, Outcome, Reload};
use crate::text;
use std::sync::Arc;

const TRAIL: usize = 48;

impl State {
    pub(super) fn see_event(&mut self, event: Event) {
        match &event {
            Event::Done(Ok(Outcome::Edit(edit))) if !edit.dry_run => {}
            Event::Done(Err(_) | Ok(Outcome::Replay(_) | Outcome::Edit(_))) => self.long_command.badge = None,
            _ => {}
        }
        match event {
            Event::Scene(_) | Event::Waiting(_) if self.is_frozen => self.held_back = Some(event),
            Event::WalkNews(_) if self.is_frozen => self.held_back_news = Some(event),
            Event::Scene(current) => self.see(*current),
            Event::WalkNews(news) => self.status.walk_news = Some(news).filter(|news| !news.is_all_quiet),
            Event::Waiting(why) => {
                self.shown = None;
                self.waiting = Some(why);
                self.drop_draft();
            }
            Event::Note(words) => self.say(words),
            Event::Done(Ok(outcome)) => self.see_outcome(outcome),
            Event::Done(Err(failure)) | Event::Watched { result: Err(failure), .. } => {
                self.say_failure(failure.to_string())
            }
            Event::Watched { path, result: Ok(edit) } => {
                let name = path.file_name().unwrap_or_default().display();
                self.say(edit_in_words(&format!("Loaded {name}"), &edit));
            }
            Event::Reloaded(reload) => self.see_reload(reload),
            Event::History { applied, redoable } => {
                self.history = applied;
                self.redoable = redoable;
                self.refresh_table(Tab::History);
            }
            Event::Actors(actors) => {
                self.camera.layers.see_actors(actors);
                if let Some(shown) = self.shown.as_ref().filter(|_| !self.is_frozen) {
                    self.camera.layers.pins = self.camera.layers.pins_for(shown);
                }
            }
            Event::Heap(heap) => self.heap = heap,
            Event::Overlay(Ok(overlay)) => {
                if let Some(words) = self.overlay.see(overlay) {
                    self.say(words);
                }
            }
            Event::Overlay(Err(why)) => self.say_failure(format!("The overlay cannot be drawn: {why}")),
            Event::OverlayTakenOver => {
                self.overlay.mode = None;
                self.say("Another plumb64 has taken the overlay over, or turned it off.");
            }
            Event::Incident(incident) => {
                self.status.incident = Some(incident.summary());
                self.incidents.push(*incident);
                self.refresh_table(Tab::Incidents);
            }
            Event::RecordingStopped(why) => {
                self.recording = false;
                self.say_failure(format!("The recording has stopped: {why}"));
            }
            Event::Scenes(scenes) => {
                let open = self
                    .shown
                    .as_ref()
                    .and_then(|shown| scenes.iter().position(|scene| scene.title == shown.checked.title));
                self.mode = InputMode::Picker(Picker::of_scenes(&scenes, open));
            }
            Event::UnsavedScenes(count) => self.unsaved_scenes = count,
            Event::Positions(positions, _) if positions.is_empty() => {
                self.say("This scene has no saved positions; P saves where Link is.")
            }
            Event::Positions(positions, scene_id) => {
                self.mode = InputMode::Picker(Picker::of_positions(&positions, scene_id))
            }
            Event::ChosenGameEnded => {
                self.say("The game that was chosen has ended. Nothing goes into another unasked; p chooses one.")
            }
            Event::Progress(progress) => self.see_progress(progress),
            // Only an editor sends one.
            Event::Model(_) => {}
        }
    }

    fn see_outcome(&mut self, outcome: Outcome) {
        let with_notes = |first: String, notes: Vec<String>| text::join(std::iter::once(first).chain(notes), "; ");
        match outcome {
            Outcome::Edit(edit) if edit.dry_run => self.see_mends(*edit),
            Outcome::Replay(document) => self.see_replay(document),
            Outcome::Edit(edit) => self.say(edit_in_words(&edit.label, &edit)),
            Outcome::Warp(warp) => {
                self.say(with_notes(format!("Warped to {}", text::point(warp.position)), warp.notes))
            }
            Outcome::Actors(actors) => self.choose_an_actor(actors),
            Outcome::MovedActor(moved) => self.say(with_notes(format!("Moved {}", moved.summary()), moved.notes)),
            Outcome::Overlay(overlay) => self.say(with_notes("The overlay is off".into(), overlay.notes)),
            Outcome::Wrote(wrote) => self.say(with_notes(format!("Wrote {}", wrote.path), wrote.notes)),
            Outcome::RecordingStarted(log) => {
                self.recording = true;
                self.say(format!("Recording to {}; m adds a mark.", log.path));
            }
            Outcome::Recorded(log) => {
                self.recording = false;
                self.say(format!("Recorded {} frames; `plumb64 report` makes a page of the log.", log.frames));
            }
            Outcome::Accepted(document) => self.see_accepted(document),
            Outcome::Marked(_) => self.say("Marked."),
            Outcome::KeepsEdits { keep_edits: true } => self.say("Edits go back in when their scene loads again."),
            Outcome::KeepsEdits { keep_edits: false } => self.say("Edits stay out when their scene loads again."),
            Outcome::Processes(processes) => self.mode = InputMode::Picker(Picker::of_processes(&processes)),
            _ => {}
        }
    }

    fn see_reload(&mut self, reload: Reload) {
        match reload {
            Reload::EditsWentBackIn(edit) => {
                self.say(edit_in_words("The scene loaded again, and its edits went back in", &edit))
            }
            Reload::AnotherMesh => self.say("The scene loaded again with another mesh, so its edits stayed out."),
            Reload::EditsLeftOut => {
                self.say("The scene loaded again without its edits; U redoes them, K keeps them from now on.")
            }
            Reload::AnotherProcess => self
                .say("This is not the process that was chosen, so edits and the watched file stay out; p chooses it."),
            Reload::Failed(why) => self.say_failure(format!("The scene's edits could not go back in: {why}")),
        }
    }

    fn see(&mut self, shown: CurrentScene) {
        let position = shown.player().map(|player| player.position);
        let old = self.shown.replace(shown.clone());
        self.waiting = None;
        self.follow_moving_selection();
        if self.draft().is_some_and(|draft| draft.slot.is_some()) {
            self.refresh_draft();
        }
        match old.filter(|old| old.checked.is_same_scene(&shown.checked)) {
            Some(old) if Arc::ptr_eq(&old.findings, &shown.findings) => {}
            Some(old) => {
                if !Arc::ptr_eq(&old.checked, &shown.checked) {
                    self.follow_selection(old.mesh(), shown.mesh());
                }
                self.finding =
                    self.finding.and_then(|k| find_again(old.findings.listed.get(k)?, &shown.findings.listed));
                if !old.findings.walk.is_same_as(&shown.findings.walk) {
                    self.see_walk(&shown.findings.walk);
                }
                self.refresh_scene();
            }
            None => {
                self.select(None);
                self.drop_draft();
                (self.focus, self.chosen_triangle, self.chosen_finding) = (None, None, None);
                self.ruler = Ruler::default();
                self.enter_scene();
                self.refresh_scene();
            }
        }
        if let Some(p) = position.filter(|p| self.trail.last() != Some(p)) {
            let jumped = self.trail.last().is_some_and(|&last| glam::Vec3::from(last).distance(p.into()) > 300.0);
            let kept = if jumped { 0 } else { TRAIL };
            self.trail.drain(..self.trail.len().saturating_sub(kept));
            self.trail.push(p);
        }
        self.follow();
        self.ruler.judge(&shown);
    }

    fn see_walk(&mut self, status: &WalkStatus) {
        if matches!(status, WalkStatus::Failed(_)) && self.settings.is_on_files && self.status.words.is_empty() {
            self.say("No spawn is above a floor, so holes were not looked for. Select a floor, and w walks from it.");
        }
        // A whole walk finishes after the quick one that had the news, and has none unless it disagrees.
        if status.result().is_none() {
            self.status.walk_news = None;
        }
    }

    /// Works out all that depends on the scene.
    pub(super) fn refresh_scene(&mut self) {
        let Some(shown) = self.shown.clone() else { return };
        let findings = shown.findings.with_causes();
        let mut each = self.colouring.inks(shown.mesh(), shown.which_game(), &findings);
        self.camera.mesh_cache.update(shown.mesh());
        self.camera.layers.ink(&mut each, shown.mesh(), &self.camera.mesh_cache.outlines, shown.walk());
        self.inks = Inks { legend: ink::legend(&each), each };
        self.camera.layers.pins = self.camera.layers.pins_for(&shown);
        self.camera.backdrops = Default::default();
        let mut of_rules = shown.findings.of_rules().into_iter().chain(&shown.findings.causes);
        let has_errors = of_rules.any(|finding| finding.severity == Severity::Error);
        let is_stale = findings.iter().any(|finding| finding.rule == Rule::StaleLookup);
        self.remedy = has_errors
            .then(|| Draft::new(EditedMesh::scene(&shown), Edit::FixErrors, 0, 0))
            .filter(|draft| is_stale || !draft.changed.is_empty());
        // A mend is proved only for the mesh that it was worked out for.
        if self.draft().is_some_and(|draft| !draft.mends.is_empty() && draft.fingerprint != shown.checked.fingerprint) {
            self.drop_draft();
        }
        self.refresh_draft();
        let triangle = self.chosen_triangle.and_then(|anchor| anchor.find(shown.mesh()));
        let finding = self.chosen_finding.as_ref().and_then(|wanted| find_again(wanted, self.findings()));
        for (tab, row) in [(Tab::Triangles, triangle), (Tab::Findings, finding)] {
            let rows = self.rows_of(tab);
            self.tables[tab].keep_cursor_on(row, rows);
        }
    }
}

fn edit_in_words(what: &str, edit: &EditDocument) -> String {
    let mut sentences = vec![format!("{what}: {}", edit.report.summary(false))];
    if let Some(news) = edit.findings.as_ref().and_then(FindingNews::summary) {
        // It comes first, as a narrow status line cuts off the end.
        sentences = vec![format!("{what}, which {news}"), edit.report.summary(false)];
    }
    sentences.extend(edit.notes.clone());
    sentences.extend(edit.skipped.first().map(|first| format!("triangle {}: {}", first.triangle, first.reason)));
    sentences.join(". ")
}
