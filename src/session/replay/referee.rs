//! Watching one try: whether Link gets out, what stops him, and when he must be caught.

use super::steered::Moment;
use crate::check::CheckedScene;
use crate::collision::queries::{Moving, Point, Touch};
use crate::collision::surface::{EXIT, Special};
use crate::collision::{Finding, Rule};
use crate::explore::{PLANE_REACH, VOID_BELOW, apart};
use crate::level::ActorType;
use crate::playtest::{Detector, FALL, Incident, IncidentKind};
use crate::{Error, text};
use glam::Vec3;

/// He gets out by the finding if he does so this near to a part of it.
const AT_THE_FINDING: f32 = 200.0;
/// What holds him up this near to where he should have fallen is what has stopped him.
const AT_THE_SPOT: f32 = 80.0;
/// He is caught if so many frames would take him into a void or an exit: more, once frames have gone by unseen.
const FRAMES_AHEAD: f32 = 1.5;
const FRAMES_AHEAD_IF_LATE: f32 = 5.0;

/// Why a try ends.
#[derive(Debug)]
pub enum TryEnd {
    GotOut(Box<Incident>),
    /// With what has stopped him.
    Stopped(String),
    /// He could not be made to do it, so nothing is known.
    NotPlayed(String),
    /// No other can be tried either.
    Failed(Error),
}

impl From<Error> for TryEnd {
    fn from(failure: Error) -> Self {
        Self::Failed(failure)
    }
}

pub struct Referee<'a> {
    checked: &'a CheckedScene,
    finding: &'a Finding,
    detector: Detector,
    /// The first fall or clip of this try.
    incident: Option<Incident>,
    last: (u32, Point),
    /// Where he last stood or swam, and where he last had a floor below him.
    footing: Point,
    above_a_floor: Point,
    /// The game goes by the last floor that was below him, even once there is none.
    was_above_a_void: bool,
    has_been_at_the_spot: bool,
    /// An actor's collision that he has run into, or that has held him up at the spot.
    in_his_way: Option<String>,
    last_wall: Option<(usize, Point)>,
}

fn place(p: Point) -> String {
    text::point(p.map(f32::round))
}

impl<'a> Referee<'a> {
    pub fn new(checked: &'a CheckedScene, finding: &'a Finding, start: &Moment) -> Self {
        let at = start.link.position;
        let mut detector = Detector::default();
        detector.judge(checked, start.frame, start.link, None);
        Self {
            checked,
            finding,
            detector,
            incident: None,
            last: (start.frame, at),
            footing: at,
            above_a_floor: at,
            was_above_a_void: false,
            has_been_at_the_spot: false,
            in_his_way: None,
            last_wall: None,
        }
    }

    /// Ends the try if he is out, or is about to leave the scene.
    pub fn watch(&mut self, now: &Moment, is_in_step: bool) -> Result<(), TryEnd> {
        let (last_frame, before) = std::mem::replace(&mut self.last, (now.frame, now.link.position));
        let step =
            (Vec3::from(now.link.position) - Vec3::from(before)) / now.frame.wrapping_sub(last_frame).max(1) as f32;
        let ahead = Vec3::from(now.link.position) + step * if is_in_step { FRAMES_AHEAD } else { FRAMES_AHEAD_IF_LATE };
        self.keep_track(now);
        let incident =
            self.detector.judge(self.checked, now.frame, now.link, None).filter(|incident| incident.kind.is_a_fall());
        if let Some(clip) = incident.as_ref().filter(|incident| incident.kind == IncidentKind::WallClip)
            && self.finding.rule == Rule::Clip
            && self.is_at_the_finding(clip.position)
        {
            return Err(self.got_out(clip.clone()));
        }
        self.incident = self.incident.take().or(incident);
        self.catch_before_he_leaves(now, ahead.into())?;
        let has_fallen = now.link.position[1] < self.footing[1] - FALL || ahead.y < VOID_BELOW;
        if now.link.has_floor || !has_fallen {
            return Ok(());
        }
        let incident =
            self.incident.take().or_else(|| self.detector.incident(self.checked, IncidentKind::NoFloor, None));
        Err(
            match incident
                .filter(|_| self.is_at_the_finding(self.above_a_floor) || self.is_at_the_finding(self.footing))
            {
                Some(incident) => self.got_out(incident),
                None => {
                    TryEnd::Stopped(format!("he did not get out there, but fell out at {}", place(self.above_a_floor)))
                }
            },
        )
    }

    fn keep_track(&mut self, Moment { link, moving, .. }: &Moment) {
        if link.on_ground || link.is_swimming() || link.is_carried() {
            self.footing = link.position;
        }
        if let Some(floor) = link.floor {
            self.above_a_floor = link.position;
            self.was_above_a_void = self.special(floor, moving) == Some(Special::Void);
        }
        let is_at_the_spot = apart(link.position, self.finding.position) < AT_THE_SPOT;
        self.has_been_at_the_spot |= is_at_the_spot;
        let actor = |touch: Option<Touch>| {
            let platform =
                moving.platforms.iter().find(|platform| Some(platform.slot) == touch.and_then(Touch::slot))?;
            Some(ActorType::new(platform.actor_id, None, None, self.checked.scene.engine().game()).title())
        };
        if let Some(name) = actor(link.wall) {
            self.in_his_way = Some(format!("the collision of {name} stopped him at {}", place(link.position)));
        } else if let Some(name) = actor(link.floor).filter(|_| link.on_ground && is_at_the_spot) {
            self.in_his_way = Some(format!("the collision of {name} held him up at {}", place(link.position)));
        }
        self.last_wall = link.wall.and_then(Touch::scene).map(|wall| (wall, link.position)).or(self.last_wall);
    }

    fn special(&self, floor: Touch, moving: &Moving) -> Option<Special> {
        let (surface, engine) = (self.checked.world.surface(floor, moving), self.checked.scene.engine());
        let is_a_marker = !engine.facts().takes_exit(self.checked.scene.id, EXIT.get(surface));
        Special::of(surface, engine.game()).filter(|&special| special != Special::Exit || !is_a_marker)
    }

    fn catch_before_he_leaves(&self, now: &Moment, ahead @ [x, y, z]: Point) -> Result<(), TryEnd> {
        let floor = self.checked.world.floor([x, now.link.position[1].max(y) + 50.0, z], &now.moving);
        let special = floor.and_then(|floor| self.special(floor.touch, &now.moving));
        let is_near = floor.is_some_and(|floor| y - floor.y < PLANE_REACH || now.link.is_swimming());
        let is_above_a_void = if floor.is_some() { special == Some(Special::Void) } else { self.was_above_a_void };
        let has_fallen_far = self.footing[1] - y > self.checked.scene.engine().facts().void_fall(self.checked.scene.id);
        let what = match special {
            Some(Special::Exit) if is_near => "an exit",
            _ if is_above_a_void && ((is_near && !now.link.is_swimming()) || has_fallen_far) => "a void plane",
            _ if y < VOID_BELOW && now.link.has_floor => "the void below -4000",
            _ => return Ok(()),
        };
        Err(TryEnd::Stopped(format!("{what} would have taken him at {}", place(ahead))))
    }

    fn is_at_the_finding(&self, p: Point) -> bool {
        let Finding { route, walked, .. } = self.finding;
        let escapes = walked.escapes.iter().map(|escape| escape.at.into());
        let mut parts = self.finding.extent().iter().chain(route.iter().rev().take(2)).copied().chain(escapes);
        parts.any(|part| apart(part, p) < AT_THE_FINDING)
    }

    fn got_out(&self, incident: Incident) -> TryEnd {
        TryEnd::GotOut(Box::new(Incident { diagnosis: incident.diagnose(self.checked), ..incident }))
    }

    pub fn has_touched_a_wall(&self) -> bool {
        self.last_wall.is_some() || self.in_his_way.is_some()
    }

    /// What has kept him in, now that his moves are over or `is_stuck`.
    pub fn what_stopped_him(&self, is_stuck: bool) -> TryEnd {
        let at = self.last.1;
        let wall = self
            .last_wall
            .filter(|&(_, touched)| apart(touched, at).min(apart(touched, self.finding.position)) < AT_THE_SPOT);
        TryEnd::Stopped(match (&self.in_his_way, wall) {
            (Some(actor), _) => actor.clone(),
            (None, Some((wall, touched))) => format!("a wall, triangle {wall}, stopped him at {}", place(touched)),
            _ if is_stuck => format!("something that is no wall, such as an actor, stopped him at {}", place(at)),
            _ if self.has_been_at_the_spot => format!("the floor held him, and he came to {}", place(at)),
            _ => format!("his moves took him to {}, and not out", place(at)),
        })
    }
}
