//! Each screen of the dashboard at both sizes, and its keys, with no terminal or worker.

use crate::support::*;
use crossterm::event::{
    Event as TerminalEvent, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use plumb64::game::{FrameStatus, GameSnapshot, Profiles};
use plumb64::patch::{Edit, Entry};
use plumb64::session::documents::WroteDocument;
use plumb64::session::{Command, EditCommand, Event, Outcome, WarpTarget};
use plumb64::tui::{Effect, Message, Palette, Settings, State, update, view};
use plumb64::{Error, Kind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use std::sync::Arc;

pub struct Screen {
    state: State,
    area: Rect,
    pub commands: Vec<Command>,
}

pub fn snapshot(ram: &[u8]) -> GameSnapshot {
    let mut snapshot = GameSnapshot::read(&game_of(ram), &Profiles::default()).unwrap();
    let checked = Arc::make_mut(&mut snapshot.checked);
    (checked.title, checked.fingerprint) = (format!("Courtyard ({:#04X})", checked.scene.id.unwrap()), "print".into());
    GameSnapshot { frame_status: FrameStatus { frames: 5, entered: true, still: Default::default() }, ..snapshot }
}

impl Screen {
    pub fn new(settings: Settings, (columns, rows): (u16, u16)) -> Self {
        Self { state: State::new(settings, columns, rows), area: Rect::new(0, 0, columns, rows), commands: Vec::new() }
    }

    pub fn of_image(ram: &[u8], size: (u16, u16)) -> Self {
        Self::new(Settings { palette: Palette::None, keep_edits: true, ..Settings::default() }, size)
            .tell(scene_event(snapshot(ram)))
    }

    fn take(mut self, message: Message) -> Self {
        if let Some(Effect::Send(command)) = update(&mut self.state, message) {
            self.commands.push(command);
        }
        self
    }

    pub fn tell(self, event: Event) -> Self {
        self.take(Message::Session(event))
    }

    fn input(self, event: TerminalEvent) -> Self {
        self.take(Message::Input(event))
    }

    /// Where to, and in which scene, if a warp is the only command that was given.
    pub fn warp(&self) -> Option<([f32; 3], u16)> {
        let [Command::Warp { to: WarpTarget::Point(point), scene_id }] = self.commands[..] else { return None };
        Some((point, scene_id?))
    }

    pub fn press(self, keys: &str) -> Self {
        keys.chars().fold(self, |screen, key| {
            let code = match key {
                '\n' => KeyCode::Enter,
                '\t' => KeyCode::Tab,
                '\x1b' => KeyCode::Esc,
                other => KeyCode::Char(other),
            };
            screen.input(TerminalEvent::Key(KeyEvent::from(code)))
        })
    }

    pub fn mouse(self, kind: MouseEventKind, column: u16, row: u16) -> Self {
        self.input(TerminalEvent::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    }

    fn buffer(&self) -> Buffer {
        let mut buffer = Buffer::empty(self.area);
        view(&self.state, &mut buffer);
        buffer
    }

    pub fn text(&self) -> String {
        let rows = self
            .buffer()
            .content
            .chunks(self.area.width.into())
            .map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>())
            .collect::<Vec<_>>();
        rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n")
    }
}

fn broken(size: (u16, u16)) -> Screen {
    Screen::of_image(&ram("oot-courtyard-broken"), size)
}

fn incident() -> Event {
    let incident = serde_json::json!({"kind": "fell-through", "game": "oot", "scene_id": 85, "frame": 812, "position": [130, -9, -130], "triangles": [18],
        "cause": "zero-normal: The normal is zero.", "note": null, "before": [-100, 1, -300], "path": [[-400, 0, -300], [-100, 0, -300], [130, 0, -130]]});
    Event::Incident(serde_json::from_value(incident).unwrap())
}

#[test]
fn every_screen_at_both_sizes() {
    for size in [(80, 24), (160, 48)] {
        let edit = Entry {
            label: "flip triangle 4".into(),
            time: 0,
            triangles: vec![4],
            before: String::new(),
            after: String::new(),
        };
        let waiting = |kind, why| Screen::new(Settings::default(), size).tell(Event::Waiting(Error::new(kind, why)));
        let process = plumb64::os::ProcessInfo {
            pid: 4242,
            name: "forked\x1b[2Jemu".into(),
            memory: 600 << 20,
            ..Default::default()
        };
        let log = WroteDocument { path: "playtest.plog".into(), bytes: 0, notes: Vec::new() };
        let recording = Event::Done(Ok(Outcome::RecordingStarted(log)));
        let screens = [
            ("map", broken(size)),
            ("platform", Screen::of_image(&ram("mm-courtyard"), size).press("cg")),
            ("orbit", broken(size).press("2nnnn")),
            ("triangles", broken(size).press("/error\ns")),
            ("findings", broken(size).press("4j")),
            (
                "history",
                broken(size).tell(Event::History { applied: vec![edit], redoable: Some("fix".into()) }).press("5"),
            ),
            ("incidents", broken(size).tell(recording).tell(Event::Note(String::new())).tell(incident()).press("6")),
            ("incident-path", broken(size).tell(incident()).press("6\n")),
            ("chain", broken(size).press("7")),
            ("flip", broken(size).press("x")),
            ("nudge", broken(size).press("v\tlll")),
            ("surface", broken(size).press("Slkl")),
            ("prompt", broken(size).press("e0 1")),
            ("help", broken(size).press("?")),
            ("waiting", waiting(Kind::NoEmulator, "no emulator is running")),
            ("no-scene", waiting(Kind::NoScene, "no scene is being played")),
            ("lost", waiting(Kind::Lost, "the emulator has closed")),
            ("picker", waiting(Kind::NoEmulator, "").tell(Event::Done(Ok(Outcome::Processes(vec![process]))))),
        ];
        for (name, screen) in screens {
            insta::assert_snapshot!(format!("{name}-{}x{}", size.0, size.1), screen.text());
        }
    }
}

#[test]
fn an_edit_is_requested_only_once_it_has_been_shown() {
    let edits = |keys: &str| {
        let in_words = |command| match command {
            Command::Edit(EditCommand::Previewed { edit, .. }, _) => edit.to_string(),
            Command::Edit(EditCommand::Undo { all: false }, _) => "Undo".into(),
            Command::Edit(EditCommand::Redo, _) => "Redo".into(),
            other => format!("{other:?}"),
        };
        broken((80, 24)).press(keys).commands.into_iter().map(in_words).collect::<Vec<_>>()
    };
    assert_eq!(edits("f"), ["fix"]);
    for unconfirmed in ["3F", "nf", "x", "x\x1b\n", "e0 0 0\n\n", "e1 2\n\n"] {
        assert_eq!(edits(unconfirmed), [""; 0], "{unconfirmed:?}");
    }
    assert_eq!(edits("3F\nnf\nx\nuU"), ["fix", "fix triangle 18", "flip triangle 18", "Undo", "Redo"]);
    assert_eq!(edits("nvlk\nSl\n"), ["move vertex 10 to 1 0 -401", "set ignore-camera=1 on triangle 18"]);
    let Command::Edit(EditCommand::Previewed { edit: Edit::Normal { direction, .. }, .. }, _) =
        broken((80, 24)).press(&format!("nt{}\n", "l".repeat(30))).commands[0]
    else {
        panic!()
    };
    assert_eq!(direction.map(|v| (v * 1000.0).round()), [500.0, 866.0, 0.0]);
    assert_eq!(broken((80, 24)).tell(incident()).press("6w").warp(), Some(([-100.0, 1.0, -300.0], 85)));
}

#[test]
fn read_only_and_moving_collision_say_why_they_refuse() {
    let read_only = Screen::new(Settings { read_only: true, ..Settings::default() }, (80, 24));
    let read_only = read_only.tell(scene_event(snapshot(&ram("oot-courtyard-broken")))).press("fx\nunw");
    assert!(read_only.commands.is_empty() && read_only.text().contains("read-only"));
    assert!(
        Screen::of_image(&ram("mm-courtyard"), (80, 24))
            .press("t")
            .text()
            .contains("The game recomputes a moving mesh's planes")
    );
}

#[test]
fn filters_find_classes_behaviours_findings_and_indices() {
    for (filter, rows) in [("wall", 44), ("exit", 2), ("error", 4), ("0x12", 1), ("error floor", 1), ("nothing", 0)] {
        let text = broken((80, 24)).press(&format!("/{filter}\n")).text();
        assert!(text.contains(&format!("/{filter}: {rows},")), "{text}");
    }
}

#[test]
fn a_click_selects_the_triangle_under_it_and_a_drag_does_not() {
    let screen = broken((160, 48));
    let at = screen.text().lines().enumerate().skip(12).find_map(|(row, line)| {
        Some((line.chars().take(70).collect::<Vec<_>>().windows(3).position(|w| w == ['X'; 3])? + 1, row))
    });
    let (column, row) = at.map(|(column, row)| (column as u16, row as u16)).unwrap();
    let pressed = screen.mouse(MouseEventKind::Down(MouseButton::Left), column, row);
    assert!(pressed.mouse(MouseEventKind::Up(MouseButton::Left), column, row).text().contains(" Triangle 18 "));
    let dragged = broken((160, 48)).mouse(MouseEventKind::Down(MouseButton::Left), 30, 15).mouse(
        MouseEventKind::Drag(MouseButton::Left),
        column,
        row,
    );
    let text = dragged.mouse(MouseEventKind::Up(MouseButton::Left), column, row).text();
    assert!(text.contains("Esc follows") && !text.contains(" Triangle 18 "));
}

#[test]
fn a_held_screen_keeps_its_scene_until_it_is_released() {
    let held = broken((80, 24)).press(" ").tell(scene_event(snapshot(&ram("oot-courtyard"))));
    assert!(held.text().contains("4 errors") && held.press(" ").text().contains("0 found"));
}

#[test]
fn each_palette_uses_only_its_own_colours() {
    use ratatui::style::Color;
    for (palette, deepest) in [(Palette::None, 0), (Palette::Sixteen, 1), (Palette::Indexed, 2), (Palette::True, 3)] {
        let screen = Screen::new(Settings { palette, ..Settings::default() }, (160, 48))
            .tell(scene_event(snapshot(&ram("oot-courtyard-broken"))));
        let depth = |colour| match colour {
            Color::Reset => 0,
            Color::Indexed(_) => 2,
            Color::Rgb(..) => 3,
            _ => 1,
        };
        assert_eq!(
            screen.buffer().content.iter().flat_map(|cell| [depth(cell.fg), depth(cell.bg)]).max(),
            Some(deepest)
        );
    }
}

#[test]
fn no_keys_sizes_or_scene_changes_make_it_panic() {
    let mut random = fastrand::Rng::with_seed(4);
    let sights = ["oot-courtyard-broken", "oot-jumble", "mm-courtyard", "oot-courtyard-grown", "oot-courtyard-blank"]
        .map(|name| snapshot(&ram(name)));
    let (keys, mut screen) =
        ("\t\n\n\x1b\x1b1234567n/sfFxuwc+-zhjkletvSKRmgb ?0 E".chars().collect::<Vec<_>>(), broken((80, 24)));
    for _ in 0..6000 {
        let (column, row) = (random.u16(..170), random.u16(..50));
        let kinds = [
            MouseEventKind::Down(MouseButton::Left),
            MouseEventKind::Up(MouseButton::Left),
            MouseEventKind::Drag(MouseButton::Left),
            MouseEventKind::ScrollUp,
        ];
        screen = match random.u8(..60) {
            0 => Screen { area: Rect::new(0, 0, column + 1, row), ..screen }
                .input(TerminalEvent::Resize(column + 1, row)),
            1 => screen.tell(scene_event(random.choice(&sights).unwrap().clone())),
            2 => screen.tell(incident()),
            3 => screen.tell(Event::Done(Err(Error::new(Kind::Other, "a long message ".repeat(random.usize(..99)))))),
            4..12 => screen.mouse(random.choice(kinds).unwrap(), column, row),
            _ => screen.press(&random.choice(&keys).unwrap().to_string()),
        };
        assert_eq!(screen.buffer().area, screen.area);
    }
}

#[test]
fn a_prompt_is_edited_at_its_cursor_and_keeps_it_in_view() {
    let key = |code, modifiers| TerminalEvent::Key(KeyEvent::new(code, modifiers));
    let at_start = broken((80, 24)).press("E").input(key(KeyCode::Home, KeyModifiers::NONE));
    let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
    let in_folder = at_start.press("out").input(key(KeyCode::Char('\\'), alt_gr));
    let commands = in_folder.press("\n").commands;
    assert!(matches!(&commands[..], [Command::Export { path, .. }] if path == "out\\collision.patch"), "{commands:?}");
    let cleared = broken((80, 24)).press("E").input(key(KeyCode::Char('u'), KeyModifiers::CONTROL));
    let long = cleared.press(&format!("{}/end.c", "x".repeat(100)));
    assert!(long.text().contains("xx/end.c") && !long.text().contains("collision.patch"));
}

#[test]
fn pasted_text_is_one_line_of_a_prompt_or_picker_and_elsewhere_does_nothing() {
    let paste = |text: &str| TerminalEvent::Paste(text.into());
    for opened in ["", "3", "nx"] {
        let screen = broken((80, 24)).press(opened).input(paste("\nfx\nu"));
        assert!(screen.commands.is_empty() && screen.text().contains("Pasted text was ignored"), "{opened}");
    }
    let filtered = broken((80, 24)).press("/").input(paste("error\r\nfloor\n"));
    assert!(filtered.text().contains("/error floor: 1,"), "{}", filtered.text());

    let process = |pid| plumb64::os::ProcessInfo { pid, name: "emulator".into(), ..Default::default() };
    let picker = broken((80, 24))
        .tell(Event::Done(Ok(Outcome::Processes(vec![process(7), process(4242)]))))
        .input(paste("4242\n"));
    assert!(picker.commands.is_empty());
    assert!(matches!(picker.press("\n").commands[..], [Command::Attach(4242)]));
}
