//! Text pasted into the real dashboard never acts as keys.

use crate::support::terminal::Terminal;
use crate::support::*;

#[test]
fn pasted_text_only_goes_into_a_prompt() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("");
    let findings = sandbox.findings(&game.source);
    let mut terminal = Terminal::open(&sandbox, &format!("--no-explore {}", game.source), (80, 24), &[]);
    terminal.shows(" errors");
    // As keys, this would fix the errors, flip a triangle and quit.
    terminal.paste("fnx\rq\n").shows("Pasted text was ignored");

    // Control-U clears the prompt. Had the line break accepted it, the file would be named `pasted`.
    terminal.press("E\x15");
    terminal.paste("pasted\r").shows("): pasted");
    terminal.press(".obj\r").shows("Wrote pasted.obj").press("q").ends_cleanly();
    assert_eq!(sandbox.findings(&game.source), findings);
    assert_eq!(sandbox.json(&format!("history {}", game.source))["edits"], serde_json::json!([]));
}

#[test]
fn with_brackets_even_one_pasted_letter_is_no_key() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("");
    let mut terminal = Terminal::open(&sandbox, &format!("--no-explore {}", game.source), (80, 24), &[]);
    terminal.shows(" errors").paste("f").shows("Pasted text was ignored").press("q").ends_cleanly();
    assert_eq!(sandbox.findings(&game.source).len(), 4);
}
