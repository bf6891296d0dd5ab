//! A playtest's report: one HTML page that needs nothing else.

use super::ink::{self, Ink};
use super::markup::colour;
use super::page_maps::{Marks, filter_keys};
use super::walk::STRIPES;
use crate::playtest::{IncidentGroup, LoggedIncident, Summary, UnmetLeaks, ranked};
use crate::text::{self, markup};
use std::collections::BTreeSet;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

fn duration(frames: u64) -> String {
    let seconds = frames / 20;
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// The script puts it in the reader's own time zone, with the date.
fn time_of_day(time: u64) -> String {
    format!("<time data-seconds=\"{time}\">{:02}:{:02} UTC</time>", time / 3600 % 24, time / 60 % 60)
}

/// `walks` has an entry for each scene that was explored, in the order of the summary's.
pub fn html(summary: &Summary, walks: &[Option<UnmetLeaks>]) -> String {
    let frames = summary.scenes.iter().map(|scene| scene.frames).sum();
    let incidents = text::count(summary.scenes.iter().map(|scene| scene.incidents.len()).sum(), "incident");
    let scenes: BTreeSet<_> = summary.scenes.iter().map(|scene| (scene.game.id(), scene.scene_id)).collect();
    let notes: String = summary.notes.iter().map(|note| format!("<p class=\"dim\">{}</p>", markup(note))).collect();
    let groups = ranked(summary);
    let causes: String = groups.iter().zip(1..).map(|(group, rank)| cause(summary, group, rank)).collect();
    let leaks: String = walks.iter().enumerate().map(|(scene, walk)| unmet(summary, scene, walk.as_ref())).collect();
    let leaks = if leaks.is_empty() { leaks } else { format!("<h2>Leaks that nobody has met yet</h2>\n{leaks}") };
    let mut by_scene: Vec<Vec<(usize, &IncidentGroup)>> = vec![Vec::new(); summary.scenes.len()];
    groups.iter().zip(1..).for_each(|(group, rank)| by_scene[group.scene].push((rank, group)));
    let section = |(number, groups)| section(summary, number, groups, walks.get(number).and_then(Option::as_ref));
    let sections: String = by_scene.into_iter().enumerate().map(section).collect();
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\
         <meta name=\"viewport\" content=\"width=device-width\"><link rel=\"icon\" href=\"data:,\"><title>Playtest report</title>\n\
         <style>\n{STYLE}</style></head>\n<body><header><h1>Playtest report</h1>\n\
         <p>{incidents} in {}, over {} of play by {}. {frames} frames were seen and {} missed.</p>{notes}\n{}</header>\n\
         <main><div class=\"list\"><h2>Causes</h2>\n<p id=\"nothing\"{}>No incidents.</p><div id=\"causes\">\n{causes}</div>\n{leaks}{}</div>\n\
         <div class=\"maps\"><svg class=\"patterns\">{STRIPES}</svg>{}\n{sections}</div></main>\n<script>\n{SCRIPT}</script></body></html>\n",
        text::count(scenes.len(), "scene"),
        duration(frames),
        text::count(summary.testers.len(), "tester"),
        summary.missed,
        filters(summary),
        if groups.is_empty() { "" } else { " hidden" },
        logs(summary),
        legend(),
    )
}

fn filters(summary: &Summary) -> String {
    let menu = |key: &str, title: &str, options: Vec<(String, String)>| {
        let option =
            |(value, words): &(String, String)| format!("<option value=\"{value}\">{}</option>", markup(words));
        let options: String = options.iter().map(option).collect();
        format!("<label>{title} <select id=\"{key}\"><option value=\"\">all</option>{options}</select></label>\n")
    };
    let numbered = |names: Vec<String>| names.into_iter().enumerate().map(|(k, name)| (k.to_string(), name)).collect();
    let incidents = summary.scenes.iter().flat_map(|scene| &scene.incidents);
    let kinds: BTreeSet<&str> = incidents.map(|logged| logged.incident.kind.name()).collect();
    let menus = [
        menu("tester", "Tester", numbered(summary.testers.iter().map(|tester| tester.name.clone()).collect())),
        menu("kind", "Kind", kinds.into_iter().map(|kind| (kind.into(), kind.into())).collect()),
        menu("build", "Build", numbered(summary.scenes.iter().map(|scene| scene.title()).collect())),
    ];
    format!("<p class=\"filters\">{}</p>", menus.concat())
}

fn legend() -> String {
    let key = |ink: Ink, name: &str| format!("<span><i style=\"background:{}\"></i>{name}</span> ", colour(ink.rgb));
    let keys = [
        key(ink::FLOOR, "visited"),
        "<span><i class=\"striped\"></i>never visited</span> ".into(),
        key(ink::ERROR.shaded(0.6), "bad plane"),
        key(ink::TRAIL, "path"),
        key(ink::ERROR, "incident"),
    ];
    format!(
        "<p class=\"legend\">{}<span><i class=\"leak\"></i>leak not met</span><br>\
         <span class=\"dim\">Scroll to zoom, drag to pan, double-click to fit.</span></p>",
        keys.concat()
    )
}

fn logs(summary: &Summary) -> String {
    let mut rows = String::new();
    for log in &summary.logs {
        let tester = log.tester.as_ref().map_or(String::new(), |name| format!(" by {}", markup(name)));
        rows += &format!("<p class=\"dim\">{}{tester}, started {}</p>\n", markup(&log.name), time_of_day(log.started));
    }
    format!("<h2>Logs</h2>\n{rows}")
}

fn place(summary: &Summary, scene: usize, triangles: &[usize], at: [f32; 3]) -> String {
    let triangles = if triangles.is_empty() { String::new() } else { format!(", {}", text::triangles(triangles)) };
    let (at, title) = (text::point(at.map(f32::round)), markup(&summary.scenes[scene].title()));
    format!("<p class=\"dim\">At {at}{triangles}. {title}</p>")
}

fn cause(summary: &Summary, group: &IncidentGroup, rank: usize) -> String {
    let first = &group.members[0].incident;
    let (name, words, place) = match group.diagnosis() {
        Some(found) => (
            found.cause.name(),
            format!("<p>{} <b>{}</b></p>", markup(&found.message), markup(&found.remedy)),
            place(summary, group.scene, &found.triangles, found.pin),
        ),
        None => (first.kind.name(), String::new(), place(summary, group.scene, &first.triangles, first.position)),
    };
    let rows: String = group.members.iter().map(|logged| row(summary, group.scene, logged)).collect();
    format!(
        "<article data-place=\"cause-{rank}\" tabindex=\"0\"><h3>{rank}. {name} <span class=\"count\">{}, {}</span></h3>\
         {words}{place}<ul>{rows}</ul></article>\n",
        text::count(group.testers().len(), "tester"),
        text::count(group.members.len(), "incident"),
    )
}

fn row(summary: &Summary, scene: usize, logged: &LoggedIncident) -> String {
    let incident = &logged.incident;
    let part = |class: &str, words: Option<&String>| {
        words.map_or(String::new(), |words| format!("<p class=\"{class}\">{}</p>", markup(words)))
    };
    format!(
        "<li {}><b>{}</b> {} <span class=\"dim\">frame {} {}</span> <code>{}</code>{}{}</li>",
        filter_keys(scene, logged),
        incident.kind.name(),
        markup(&summary.testers[logged.tester].name),
        incident.frame,
        incident.time.map(time_of_day).unwrap_or_default(),
        incident.warp_command(),
        part("note", incident.note.as_ref()),
        part("cause", incident.cause.as_ref().filter(|_| incident.diagnosis.is_none())),
    )
}

fn unmet(summary: &Summary, scene: usize, walk: Option<&UnmetLeaks>) -> String {
    let mut articles = String::new();
    for (index, leak) in walk.iter().flat_map(|walk| &walk.leaks).enumerate() {
        articles += &format!(
            "<article class=\"unmet\" data-place=\"leak-{scene}-{index}\" data-build=\"{scene}\" tabindex=\"0\"><p>{}</p>{}</article>\n",
            markup(&leak.message),
            place(summary, scene, &leak.triangles, leak.position),
        );
    }
    articles
}

fn section(
    summary: &Summary,
    number: usize,
    groups: Vec<(usize, &IncidentGroup)>,
    walk: Option<&UnmetLeaks>,
) -> String {
    let scene = &summary.scenes[number];
    let marks = Marks { number, scene, groups, unmet_leaks: walk.map_or(&[], |walk| &walk.leaks) };
    let remark = match walk {
        _ if scene.mesh.is_none() => " It was replaced by another build, and has no map.",
        None => " It was not walked for leaks.",
        Some(walk) if walk.is_cut_short => " The walk for leaks was cut short.",
        Some(_) if scene.lacks_rooms() => " No log tells its rooms, so leaks at a room's water were not looked for.",
        Some(_) => "",
    };
    let roms: String = scene.roms.iter().map(|rom| format!(" ROM: {}.", markup(rom))).collect();
    let visited = text::percent(scene.floor_visited().share);
    format!(
        "<section data-build=\"{number}\"><h2>{}</h2><p class=\"dim\">{} of play; {visited} of the floor \
         visited.{roms}{remark}</p>\n{}</section>\n",
        markup(&scene.title()),
        duration(scene.frames),
        scene.mesh.as_ref().map(|mesh| marks.figures(mesh)).unwrap_or_default(),
    )
}
