//! The recorder on Link's own movement: each frame of a trace is written into a whole engine's memory, where that
//! engine keeps its fields, and read back as any game is.

use crate::support::*;
use plumb64::formats::image;
use plumb64::formats::records::{encode, floats, words};
use plumb64::game::{AttachedGame, FrameStatus, GameSnapshot, Profiles};
use plumb64::playtest::Recorder;
use serde_json::Value;
use std::collections::HashMap;

/// The incidents of each trace that has any, and their causes.
const ANSWERS: [(&str, &str, &str); 13] = [
    ("mm-deku-fault-down-normal-run", "fell-through [17]", "flipped-face"),
    ("mm-goron-fault-low-plane", "fell-through [36]", "bad-triangle"),
    ("mm-human-fault-down-normal-run", "fell-through [17]", "flipped-face"),
    ("mm-human-fault-low-plane", "fell-through [36]", "bad-triangle"),
    ("mm-zora-fault-wall-plane", "wall-clip [72]", "bad-triangle"),
    ("oot-adult-fault-down-normal-run", "fell-through [17]", "flipped-face"),
    ("oot-adult-fault-down-normal-walk", "fell-through [17]", "flipped-face"),
    ("oot-adult-fault-flipped-wall", "wall-clip [262]", "flipped-face"),
    ("oot-adult-fault-gap-drop", "no-floor []", "slit"),
    ("oot-adult-fault-gap-fall", "no-floor [29]", "slit"),
    ("oot-adult-fault-low-plane", "fell-through [36]", "bad-triangle"),
    ("oot-adult-fault-wall-plane", "wall-clip [72]", "bad-triangle"),
    ("oot-adult-fault-zero-normal", "fell-through [18]", "bad-triangle"),
];

struct Engine {
    game: AttachedGame,
    first: GameSnapshot,
    state_flags: usize,
}

impl Engine {
    /// The engine's image, with another scene's collision in it.
    fn new(sandbox: &Sandbox, image: &str, scene: &str) -> Self {
        let file =
            |name: &str| format!("@{}/{name}.zscene", if name.starts_with("court") { "scenes" } else { "engine" });
        let sound = scene.replace("-broken", "").replace("-flipped", "");
        sandbox.ok(&format!("load {} --file @engine/{image}.ram.gz --output a.gz", file(&sound)));
        let mut dump = "a.gz";
        if scene.ends_with("-flipped") {
            sandbox.ok("flip 262,263 --file a.gz --output b.gz");
            dump = "b.gz";
        }
        let game = game_of(&image::gunzip(&sandbox.read(dump)).unwrap());
        if scene.ends_with("-broken") {
            // `load` refuses a zero normal.
            let broken = plumb64::read_mesh(golden("scenes/courtyard-broken.zscene"), &Default::default()).unwrap();
            game.ram
                .write([(game.collision().unwrap().triangle_address(18), &encode(&broken.triangles[18..19])[..])])
                .unwrap();
        }
        let index: Value = serde_json::from_slice(&std::fs::read(golden("engine/index.json")).unwrap()).unwrap();
        let state_flags = index[image]["player_layout"]["stateFlags1"].as_str().unwrap();
        let first = GameSnapshot::read(&game, &Profiles::default()).unwrap();
        Self { game, first, state_flags: usize::from_str_radix(&state_flags[2..], 16).unwrap() }
    }

    fn show(&self, row: &HashMap<&str, &str>, entered: bool) -> GameSnapshot {
        let scene = &self.first.details.collision;
        let (pools, player) = self.game.actors(scene).unwrap();
        let number = |column: &str| row[column].parse::<f32>().unwrap();
        let hex = |column: &str| u32::from_str_radix(&row[column][2..], 16).unwrap();
        let pointer = |column: &str| match row[column] {
            "-1" => 0,
            "-2" => pools.triangles_at.0,
            index => scene.triangle_address(index.parse().unwrap()).0,
        };
        let bg_id = |column: &str| if row[column] == "-2" { 0 } else { 50 };
        let position = floats(&["x", "y", "z"].map(number));
        let shift = player.unwrap().shift;
        let fields = [
            (0x08, position.clone()),
            (0x24, position),
            (0x5C + shift, floats(&["vx", "vy", "vz", "speed"].map(number))),
            (0x74 + shift, words(&["wall", "floor"].map(pointer))),
            (0x7C + shift, vec![bg_id("wall"), bg_id("floor"), 0, 0]),
            (0x80 + shift, floats(&[number("floorHeight")])),
            (0x88 + shift, words(&[hex("bgCheckFlags") << 16])),
            (0x100 + shift, floats(&["prev_x", "prev_y", "prev_z"].map(number))),
            (self.state_flags, words(&["stateFlags1", "stateFlags2"].map(hex))),
        ];
        self.game.ram.write(fields.iter().map(|(at, bytes)| (player.unwrap().at + *at, &bytes[..]))).unwrap();
        let frame_status = FrameStatus { frames: row["frames"].parse().unwrap(), entered, still: Default::default() };
        let player = self.game.actors(scene).unwrap().1;
        assert_eq!(player.unwrap().state, ["stateFlags1", "stateFlags2"].map(hex));
        GameSnapshot { frame_status, pools: pools.into(), player, ..self.first.clone() }
    }
}

/// The recorder sees one frame in `every`, from `first` on.
fn every_trace_gives_its_answer(image: &str, looks: &[(usize, usize)]) {
    let (sandbox, mut engines, mut wrong) = (Sandbox::new(), HashMap::new(), Vec::new());
    let (traces, count) = if image.contains("-mm-") { (trace::of_majoras_mask(), 20) } else { (trace::all(), 41) };
    assert_eq!(traces.len(), count);
    for (trace, &(first, every)) in traces.iter().flat_map(|trace| looks.iter().map(move |look| (trace, look))) {
        let mut recorder = Recorder::default();
        let (mut incidents, mut causes, mut last_frame) = (Vec::new(), Vec::new(), u32::MAX);
        for row in trace.rows().into_iter().skip(first).step_by(every) {
            let scene = match (row["scene"], trace.name.ends_with("flipped-wall")) {
                ("99", _) => "courtyard".to_owned(),
                (_, true) => format!("{}-flipped", trace.scene),
                _ => trace.scene.clone(),
            };
            let engine = engines.entry(scene.clone()).or_insert_with(|| Engine::new(&sandbox, image, &scene));
            let frame = row["frames"].parse().unwrap();
            let snapshot = engine.show(&row, frame < std::mem::replace(&mut last_frame, frame));
            let incident = recorder.observe(&snapshot, &engine.game);
            causes.extend(incident.iter().map(|incident| incident.diagnosis.as_ref().unwrap().cause.name()));
            incidents.extend(incident.map(|incident| format!("{} {:?}", incident.kind.name(), incident.triangles)));
        }
        let (_, answer, cause) = ANSWERS.into_iter().find(|(name, ..)| *name == trace.name).unwrap_or_default();
        if causes.join(", ") != cause || (every == 1 && incidents.join(", ") != answer) {
            wrong.push(format!("{}, from {first} by {every}: {incidents:?} {causes:?}", trace.name));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn every_trace_gives_its_answer_in_ocarina_of_time() {
    every_trace_gives_its_answer("engine-oot-standing", &[(0, 1)]);
}

#[test]
fn every_trace_gives_its_answer_in_hackeroot() {
    every_trace_gives_its_answer("engine-hackeroot-standing", &[(0, 1)]);
}

#[test]
fn every_trace_gives_its_answer_in_majoras_mask() {
    every_trace_gives_its_answer("engine-mm-standing", &[(0, 1)]);
}

/// The dashboard sees every second frame, or every third when it is late.
#[test]
fn every_trace_gives_its_cause_at_the_dashboards_pace() {
    for image in ["engine-oot-standing", "engine-mm-standing"] {
        every_trace_gives_its_answer(image, &[(0, 2), (1, 2), (0, 3), (1, 3), (2, 3)]);
    }
}
