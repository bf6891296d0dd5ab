use crate::causes::{two_testers, yard, yard_logs};
use crate::support::play::Play;
use crate::support::*;

#[test]
#[ignore = "needs Chromium, and Playwright in the Python that PLUMB64_PYTHON names"]
fn the_report_works_on_a_phone_and_a_desktop_by_touch_and_by_keyboard() {
    let sandbox = yard_logs();
    two_testers(&sandbox);
    crate::playtest::two_logs(&sandbox);
    // One tester has more marks at one place than get a pin, and the other's come after those.
    for (name, marks) in [("many", 204), ("few", 7)] {
        let mut play = Play::with_no_log(yard());
        play.recorder.start_log(&sandbox.path(name), Some(name.into())).unwrap();
        play.run(3);
        (0..marks).for_each(|_| play.mark(&"a long note with no space in it".replace(' ', "_").repeat(3)));
    }
    crate::reports::log_of_mended_yard(&sandbox, "mended.plog");
    let logs = "yard-falls.plog a.plog b.plog c.plog ann.plog bo.plog many few mended.plog";
    let mut python = sandbox.tool(std::env::var_os("PLUMB64_PYTHON").unwrap_or("python3".into()));
    let driven =
        ran(python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/report.py")).arg(PROGRAM).args(words(logs)));
    assert!(driven.code == 0 && driven.err.contains("\nOK"), "{}\n{}", driven.out, driven.err);
}
