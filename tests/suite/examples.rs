//! Runs every `console` block of the manual, and compares what a terminal would show.
//!
//! Each block has a folder of its own with [`FILES`] and [`FOLDERS`] in it. A line such as
//! `<!-- stand-in: furnish, pause -->` just above a block starts a game for it, with those orders. In the output, `...`
//! alone stands for any lines, and within a line for any text. What cannot be run belongs in an `sh` or a `text` block.

use crate::manual::pages;
use crate::support::served::Served;
use crate::support::{Owned, PROGRAM, Sandbox, StandIn};
use std::fs::File;
use std::path::Path;

/// The manual's name for each file, and its place in `tests`.
const FILES: &[(&str, &str)] = &[
    ("courtyard.zscene", "golden/scenes/courtyard.zscene"),
    ("courtyard-broken.zscene", "golden/scenes/courtyard-broken.zscene"),
    ("build-condition.c", "cases/build-condition.c"),
    ("moves.csv", "cases/one-move.csv"),
    ("floor.gltf", "cases/floor.gltf"),
    ("pool.zscene", "cases/water-room.zscene"),
    ("pool-fixed.zscene", "cases/water-room-fixed.zscene"),
    ("room.c", "cases/moves/open-corner.c"),
];

/// The manual's name for each folder, and its place in `tests/cases`.
const FOLDERS: &[(&str, &str)] = &[("crypt", "crypt/far-leak"), ("mended-yard", "yard-good"), ("yard", "yard-faulty")];

const ANYTHING: &str = "...";

struct Example<'a> {
    /// The page and the line, for a failure.
    place: String,
    orders: Option<&'a str>,
    steps: Vec<Step<'a>>,
}

struct Step<'a> {
    arguments: &'a str,
    output: Vec<&'a str>,
}

fn examples_of<'a>(page: &Path, text: &'a str) -> Vec<Example<'a>> {
    let lines: Vec<&str> = text.lines().collect();
    let mut examples = Vec::new();
    for (start, _) in lines.iter().enumerate().filter(|(_, line)| line.trim() == "```console") {
        let place = format!("{}:{}", page.display(), start + 1);
        let orders = lines[start - 1].strip_prefix("<!-- stand-in: ").and_then(|rest| rest.strip_suffix(" -->"));
        let mut steps: Vec<Step> = Vec::new();
        for line in lines[start + 1..].iter().copied().take_while(|line| *line != "```") {
            if let Some(arguments) = line.strip_prefix("$ plumb64 ") {
                steps.push(Step { arguments, output: Vec::new() });
            } else {
                assert!(!line.starts_with('$'), "{place}: only plumb64 can be run, not `{line}`");
                steps.last_mut().unwrap_or_else(|| panic!("{place}: output with no command")).output.push(line);
            }
        }
        assert!(!steps.is_empty(), "{place}: no command");
        examples.push(Example { place, orders, steps });
    }
    examples
}

/// Splits at the spaces that are not between double quotes.
fn shell_words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, part) in line.split('"').enumerate() {
        if index % 2 == 1 {
            words.push(part);
        } else {
            words.extend(part.split_whitespace());
        }
    }
    words
}

fn line_fits(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once(ANYTHING) else { return pattern == line };
    let Some(line) = line.strip_prefix(start) else { return false };
    (0..=line.len()).any(|skipped| line.get(skipped..).is_some_and(|end| line_fits(rest, end)))
}

fn lines_fit(patterns: &[&str], lines: &[&str]) -> bool {
    match patterns {
        [] => lines.is_empty(),
        [ANYTHING, rest @ ..] => (0..=lines.len()).any(|skipped| lines_fit(rest, &lines[skipped..])),
        [first, rest @ ..] => !lines.is_empty() && line_fits(first, lines[0]) && lines_fit(rest, &lines[1..]),
    }
}

fn furnished_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    for (name, source) in FILES {
        sandbox.write(name, std::fs::read(tests.join(source)).unwrap());
    }
    for (name, case) in FOLDERS {
        sandbox.copy_case(case, name);
    }
    sandbox
}

fn start_game(sandbox: &Sandbox, orders: &str) -> StandIn {
    let mut game = sandbox.stand_in_with_spawns("");
    for order in orders.split(", ") {
        game.settle(order);
    }
    game
}

/// Standard output and standard error in one, in the order in which they were written.
fn screen_after(sandbox: &Sandbox, arguments: &str) -> String {
    let screen = File::create(sandbox.path(".screen")).unwrap();
    let mut command = sandbox.tool(PROGRAM);
    command.args(shell_words(arguments)).stdout(screen.try_clone().unwrap()).stderr(screen);
    Owned(command.spawn().unwrap()).exit_code();
    sandbox.text(".screen")
}

/// What the first command that differs from the manual has printed.
fn difference(example: &Example) -> Option<String> {
    let sandbox = furnished_sandbox();
    let _game = example.orders.map(|orders| start_game(&sandbox, orders));
    for step in &example.steps {
        let screen = screen_after(&sandbox, step.arguments);
        let lines: Vec<&str> = screen.lines().collect();
        if !lines_fit(&step.output, &lines) {
            return Some(format!("{}: `plumb64 {}` now prints:\n{screen}", example.place, step.arguments));
        }
    }
    None
}

#[test]
fn the_console_examples_print_what_the_manual_shows() {
    let pages = pages();
    let examples: Vec<Example> = pages.iter().flat_map(|(page, text)| examples_of(page, text)).collect();
    assert!(examples.len() >= 15, "only {} examples were found", examples.len());
    let differences: Vec<String> = examples.iter().filter_map(difference).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// After the greeting, each request has its answer on the next line.
#[test]
fn the_exchange_on_the_page_of_serve_is_a_real_one() {
    let block = include_str!("../../docs/serve.md").lines().skip_while(|line| *line != "```text").skip(1);
    let lines: Vec<&str> = block.take_while(|line| *line != "```").collect();
    let document = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap();
    let sandbox = Sandbox::new();
    let game = start_game(&sandbox, "pause");
    let mut served = Served::start(&sandbox, &game.source);
    assert_eq!((served.event("hello", |_| true), lines.len()), (document(lines[0]), 5));
    for pair in lines[1..].chunks(2) {
        served.write(pair[0]);
        assert_eq!(served.answer(), document(pair[1]));
    }
}

#[test]
fn only_three_dots_stand_for_other_output() {
    assert!(lines_fit(&["a", "...", "wrote (... bytes)"], &["a", "b", "c", "wrote (12 bytes)"]));
    assert!(!lines_fit(&["a"], &["a", "b"]));
    assert!(!lines_fit(&["a", "b"], &["a"]));
    assert!(!lines_fit(&["...", "b", "a"], &["a", "b"]));
    assert!(!lines_fit(&["wrote (... bytes)"], &["wrote (12 bytes) twice"]));
}
