//! What has happened while no log was being written, kept within fixed limits for the next one.

use super::incident::Incident;
use super::log::{FrameRow, LoggedLevel};
use crate::collision::{Game, Mesh};
use std::collections::VecDeque;
use std::sync::Arc;

/// An hour of the dashboard's looks at a moving player.
const MOST_FRAMES: usize = 36_000;
const MOST_INCIDENTS: usize = 1000;
/// Each may have a mesh of its own.
const MOST_VISITS: usize = 64;

#[derive(Clone, PartialEq)]
pub struct EnteredScene {
    pub game: Game,
    pub scene_id: u16,
    pub name: Option<String>,
    pub rom: Option<String>,
    pub mesh: Arc<Mesh>,
    pub level: LoggedLevel,
}

/// A stay on one mesh.
pub struct Visit {
    pub entry: EnteredScene,
    /// Each with the number of frames that were missed before it.
    pub frames: VecDeque<(u32, FrameRow)>,
    pub incidents: VecDeque<Incident>,
}

#[derive(Default)]
pub struct Backlog {
    pub visits: VecDeque<Visit>,
    frames: usize,
    incidents: usize,
}

impl Backlog {
    pub fn enter(&mut self, mut entry: EnteredScene) {
        if self.visits.back().is_some_and(|last| last.entry == entry) {
            return;
        }
        if let Some(earlier) = self.visits.iter().find(|visit| visit.entry.mesh == entry.mesh) {
            entry.mesh = earlier.entry.mesh.clone();
        }
        if self.visits.len() == MOST_VISITS {
            let uneventful = self.visits.iter().position(|visit| visit.incidents.is_empty());
            if let Some(dropped) = self.visits.remove(uneventful.unwrap_or(0)) {
                self.frames -= dropped.frames.len();
                self.incidents -= dropped.incidents.len();
            }
        }
        self.visits.push_back(Visit { entry, frames: VecDeque::new(), incidents: VecDeque::new() });
    }

    pub fn add_frame(&mut self, missed: u32, row: FrameRow) {
        let Some(visit) = self.visits.back_mut() else { return };
        visit.frames.push_back((missed, row));
        if self.frames < MOST_FRAMES {
            self.frames += 1;
        } else {
            drop_oldest(self.visits.iter_mut().map(|visit| &mut visit.frames));
        }
    }

    pub fn add_incident(&mut self, incident: Incident) {
        let Some(visit) = self.visits.back_mut() else { return };
        visit.incidents.push_back(incident);
        if self.incidents < MOST_INCIDENTS {
            self.incidents += 1;
        } else {
            drop_oldest(self.visits.iter_mut().map(|visit| &mut visit.incidents));
        }
    }
}

fn drop_oldest<'a, T: 'a>(mut queues: impl Iterator<Item = &'a mut VecDeque<T>>) {
    if let Some(queue) = queues.find(|queue| !queue.is_empty()) {
        queue.pop_front();
        if queue.len() < queue.capacity() / 4 {
            queue.shrink_to_fit();
        }
    }
}
