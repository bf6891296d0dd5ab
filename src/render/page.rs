//! A playtest's report: one HTML page that needs nothing else. This gathers what `page.html` shows.

use super::page_maps::{Figure, Marks};
use crate::Result;
use crate::playtest::{IncidentGroup, LoggedIncident, SceneSummary, Summary, UnmetLeaks, ranked, unmet};
use crate::text;
use minijinja::{Environment, UndefinedBehavior, Value, escape_formatter};
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Serialize)]
struct Page<'a> {
    incidents: usize,
    scenes: usize,
    frames: u64,
    missed: u64,
    notes: &'a [String],
    testers: Vec<&'a str>,
    kinds: BTreeSet<&'static str>,
    causes: Vec<Cause<'a>>,
    builds: Vec<Build<'a>>,
    logs: Vec<Log<'a>>,
    style: &'static str,
    script: &'static str,
}

#[derive(Serialize)]
struct Cause<'a> {
    name: &'static str,
    message: &'a str,
    remedy: &'a str,
    place: String,
    build: usize,
    mended_in: Option<usize>,
    testers: usize,
    incidents: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    tester: usize,
    kind: &'static str,
    frame: u32,
    time: Option<u64>,
    warp: String,
    note: Option<&'a str>,
    /// What `check` has on its triangles, where no cause is known.
    suspect: Option<&'a str>,
}

#[derive(Serialize)]
struct Build<'a> {
    title: String,
    name: &'a str,
    /// The same for all builds of one scene.
    scene: String,
    played: Option<[u64; 2]>,
    roms: &'a BTreeSet<String>,
    plays: Vec<Play>,
    /// `None` if it was not walked.
    leaks: Option<Vec<Leak<'a>>>,
    remark: &'static str,
    figures: Vec<Figure>,
}

#[derive(Serialize)]
struct Play {
    /// `None` for all of them together.
    tester: Option<usize>,
    frames: u64,
    missed: u64,
    visited: String,
}

#[derive(Serialize)]
struct Leak<'a> {
    message: &'a str,
    place: String,
    warp: String,
}

#[derive(Serialize)]
struct Log<'a> {
    name: &'a str,
    tester: Option<&'a str>,
    started: u64,
}

/// `walks` has an entry for each scene that was explored, in the order of the summary's.
pub fn html(summary: &Summary, walks: &[Option<UnmetLeaks>]) -> Result<String> {
    let groups = ranked(summary);
    let mut by_build: Vec<Vec<(usize, &IncidentGroup)>> = vec![Vec::new(); summary.scenes.len()];
    groups.iter().zip(1..).for_each(|(group, rank)| by_build[group.scene].push((rank, group)));
    let builds = by_build.into_iter().enumerate().map(|(number, groups)| {
        Build::of(number, &summary.scenes[number], groups, walks.get(number).and_then(Option::as_ref))
    });
    let incidents = || summary.scenes.iter().flat_map(|scene| &scene.incidents);
    let logs = summary.logs.iter();
    let page = Page {
        incidents: incidents().count(),
        scenes: BTreeSet::from_iter(summary.scenes.iter().map(|scene| (scene.game.id(), scene.scene_id))).len(),
        frames: summary.scenes.iter().map(|scene| scene.frames).sum(),
        missed: summary.missed,
        notes: &summary.notes,
        testers: summary.testers.iter().map(|tester| &tester.name[..]).collect(),
        kinds: incidents().map(|logged| logged.incident.kind.name()).collect(),
        causes: groups.iter().map(Cause::of).collect(),
        builds: builds.collect(),
        logs: logs.map(|log| Log { name: &log.name, tester: log.tester.as_deref(), started: log.started }).collect(),
        style: include_str!("page.css"),
        script: include_str!("page.js"),
    };
    let rendered = environment().render_named_str("page.html", include_str!("page.html"), page);
    rendered.map_err(|why| error!("the page could not be made: {why:#}"))
}

/// The template's name has it escape every value. Control codes are made harmless besides.
fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_trim_blocks(true);
    environment.set_formatter(|out, state, value| match value.as_str().filter(|_| !value.is_safe()) {
        Some(words) => escape_formatter(out, state, &Value::from(text::printable(words))),
        None => escape_formatter(out, state, value),
    });
    environment.add_filter("counted", |count: usize, noun: &str| text::count(count, noun));
    environment.add_filter("duration", |frames: u64| {
        let seconds = frames / 20;
        format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    });
    environment.add_filter("time_of_day", |time: u64| format!("{:02}:{:02} UTC", time / 3600 % 24, time / 60 % 60));
    environment
}

fn place(triangles: &[usize], at: [f32; 3]) -> String {
    let triangles = Some(triangles).filter(|all| !all.is_empty()).map(text::triangles);
    text::join([text::point(at.map(f32::round))].into_iter().chain(triangles), ", ")
}

impl<'a> Cause<'a> {
    fn of(group: &IncidentGroup<'a>) -> Self {
        let (first, found) = (&group.members[0].incident, group.diagnosis());
        let with_no_cause = if first.kind.is_a_fall() { "What made Link fall is not known." } else { "" };
        Self {
            name: found.map_or(first.kind.name(), |found| found.cause.name()),
            message: found.map_or(with_no_cause, |found| &found.message),
            remedy: found.map_or("", |found| &found.remedy),
            place: found.map_or(place(&first.triangles, first.position), |found| place(&found.triangles, found.pin)),
            build: group.scene,
            mended_in: group.mended_in,
            testers: group.testers().len(),
            incidents: group.members.iter().copied().map(Row::of).collect(),
        }
    }
}

impl<'a> Row<'a> {
    fn of(LoggedIncident { incident, tester, .. }: &'a LoggedIncident) -> Self {
        Self {
            tester: *tester,
            kind: incident.kind.name(),
            frame: incident.frame,
            time: incident.time,
            warp: incident.warp_command(),
            note: incident.note.as_deref(),
            suspect: incident.cause.as_deref().filter(|_| incident.diagnosis.is_none()),
        }
    }
}

impl<'a> Build<'a> {
    fn of(
        number: usize,
        scene: &'a SceneSummary,
        groups: Vec<(usize, &IncidentGroup)>,
        walk: Option<&'a UnmetLeaks>,
    ) -> Self {
        let marks = Marks { number, scene, groups, unmet_leaks: walk.map_or(&[], |walk| &walk.leaks) };
        let play = |tester: Option<usize>, frames: u64, missed: u64| Play {
            tester,
            frames,
            missed,
            visited: text::percent(scene.floor_visited(tester).share),
        };
        let of_all = play(None, scene.frames, scene.plays.values().map(|play| play.missed).sum());
        let of_each = scene.plays.iter().map(|(&tester, his)| play(Some(tester), his.frames, his.missed));
        let leaks = |walk: &'a UnmetLeaks| {
            let leaks = walk.leaks.iter().map(|leak| Leak {
                message: &leak.message,
                place: place(&leak.triangles, leak.position),
                warp: unmet::warp_command(leak),
            });
            leaks.collect()
        };
        Self {
            title: scene.title(),
            name: &scene.build,
            scene: format!("{}-{}", scene.game.id(), scene.scene_id),
            played: scene.played,
            roms: &scene.roms,
            plays: std::iter::once(of_all).chain(of_each).collect(),
            leaks: walk.map(leaks),
            remark: match walk {
                _ if scene.mesh.is_none() => "It was replaced by another build, and has no map.",
                None => "It was not walked for leaks.",
                Some(walk) if walk.is_cut_short => "The walk for leaks was cut short.",
                Some(_) if scene.lacks_rooms() => {
                    "No log tells its rooms, so leaks at a room's water were not looked for."
                }
                Some(_) => "",
            },
            figures: scene.mesh.as_ref().map(|mesh| marks.figures(mesh)).unwrap_or_default(),
        }
    }
}
