//! A playtest's report: one HTML page that needs nothing else.

use super::ink::{self, Ink};
use super::markup::{colour, points};
use super::svg::{self, SIZE};
use crate::collision::{Class, Engine, lint};
use crate::playtest::{Incident, SceneSummary, Summary};
use crate::text::{self, markup};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

fn duration(frames: u64) -> String {
    let seconds = frames / 20;
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

pub fn html(summary: &Summary) -> String {
    let frames = summary.scenes.iter().map(|scene| scene.frames).sum();
    let incidents = text::count(summary.scenes.iter().map(|scene| scene.incidents.len()).sum(), "incident");
    let notes: String = summary.notes.iter().map(|note| format!("<p class=\"dim\">{}</p>", markup(note))).collect();
    let sections: String = summary.scenes.iter().enumerate().map(|(number, scene)| section(number, scene)).collect();
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\
         <meta name=\"viewport\" content=\"width=device-width\"><link rel=\"icon\" href=\"data:,\"><title>Playtest report</title>\n\
         <style>\n{STYLE}</style></head>\n<body><h1>Playtest report</h1>\n\
         <p>{incidents} in {}, over {} of play. {frames} frames were seen and {} missed.</p>{notes}\n{sections}\
         <script>\n{SCRIPT}</script></body></html>\n",
        text::count(summary.scenes.len(), "scene"),
        duration(frames),
        summary.missed,
    )
}

fn section(number: usize, scene: &SceneSummary) -> String {
    let of = |i: usize| match scene.mesh.triangles[i].plane.class() {
        _ if scene.was_visited(i) => Ink { name: "visited", ..ink::FLOOR },
        Class::Floor => ink::UNVISITED,
        _ => ink::WALL,
    };
    let is_faulty = |i: usize| lint::is_error(&scene.mesh, i, Engine::default());
    let inks: Vec<Ink> =
        (0..scene.mesh.triangles.len()).map(|i| if is_faulty(i) { ink::ERROR.shaded(0.6) } else { of(i) }).collect();
    let (mut map, view) = svg::elements(&scene.mesh, &inks, &[], &Default::default(), None);
    let line = |class: &str, path: &[[f32; 3]]| {
        format!("<polyline class=\"{class}\" points=\"{}\"/>\n", points(path.iter().map(|&p| view.project(SIZE, p))))
    };
    map.extend(scene.paths.iter().filter(|path| path.len() > 1).map(|path| line("walked", path)));
    let mut list = String::new();
    for (place, pin) in scene.places().iter().zip(1..) {
        let (_, first) = place[0];
        let [x, y, _] = view.project(SIZE, first.position);
        let id = format!("place-{number}-{pin}");
        let [x, y] = [x.clamp(14.0, SIZE[0] - 14.0), y.clamp(14.0, SIZE[1] - 14.0)];
        let lead_ups: String = place.iter().take(20).map(|(_, incident)| line("lead-up", &incident.path)).collect();
        map += &format!(
            "<g class=\"spot\" data-place=\"{id}\">{lead_ups}<g transform=\"translate({x:.1} {y:.1})\">\
             <g class=\"pin\" tabindex=\"0\" role=\"button\"><circle r=\"13\"/><text y=\"5\">{pin}</text></g></g></g>\n"
        );
        let rows: String = place.iter().map(|(log, incident)| row(log, incident)).collect();
        let n = text::count(place.len(), "incident");
        let at = text::point(first.position.map(f32::round));
        list += &format!("<article data-place=\"{id}\"><h3>Pin {pin}: {n} near {at}</h3><ul>{rows}</ul></article>\n");
    }
    let key = |ink: Ink, name: &str| format!("<span><i style=\"background:{}\"></i>{name}</span>", colour(ink.rgb));
    let legend = [
        key(ink::FLOOR, "visited"),
        key(ink::UNVISITED, "never visited"),
        key(ink::ERROR.shaded(0.6), "bad plane"),
        key(ink::TRAIL, "path"),
        key(ink::ERROR, "incidents"),
    ]
    .concat();
    let ((visited, floors), [width, height]) = (scene.coverage(), SIZE);
    format!(
        "<section><h2>{}</h2><p class=\"dim\">{} of play; {visited} of {floors} floor triangles visited. Scroll to zoom, drag to pan, \
         double-click to fit.</p>\n<div class=\"split\"><div><svg viewBox=\"0 0 {width} {height}\">\n{map}</svg><p class=\"legend\">{legend}</p></div>\n\
         <div class=\"places\">{}</div></div></section>\n",
        markup(&scene.title()),
        duration(scene.frames),
        if list.is_empty() { "<p>No incidents here.</p>" } else { &list },
    )
}

fn row(log: &str, incident: &Incident) -> String {
    let triangles = if incident.triangles.is_empty() { String::new() } else { text::triangles(&incident.triangles) };
    let part = |class: &str, words: &Option<String>| {
        words.as_ref().map_or(String::new(), |words| format!("<p class=\"{class}\">{}</p>", markup(words)))
    };
    format!(
        "<li><b>{}</b> {triangles} <span class=\"dim\">frame {}, {}</span>{}{}<code>{}</code></li>",
        incident.kind.name(),
        incident.frame,
        markup(log),
        part("note", &incident.note),
        part("cause", &incident.cause),
        incident.warp_command(),
    )
}
