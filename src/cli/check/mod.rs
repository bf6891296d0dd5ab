//! The findings of `check`, for people and for GitHub.

mod explored;
mod github;
mod groups;
mod report;
mod summary;

pub use github::annotations;
pub use report::report;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::{self, CheckDocument, FindingFilter, Findings, WalkOptions, WalkStatus};
    use crate::collision::{Finding, Move, Rule, Severity, Step, Walked};
    use crate::level::Scene;

    /// A floor with a bad plane, and a leak through that.
    fn leak_with_a_cause() -> CheckDocument {
        let mut scene = Scene { mesh: crate::demo::hills(2, 100), ..Scene::default() };
        let options = WalkOptions { from: vec![[0.0, 500.0, 0.0]], ..WalkOptions::default() };
        let mut result = check::walk(&scene, &Default::default(), options, &Default::default(), &|_| {})
            .unwrap()
            .result()
            .unwrap()
            .clone();
        scene.mesh.triangles[3].plane.dist += 100;
        let moves = vec![Step {
            kind: Move::Roll,
            from: [0.0; 3],
            yaw: 0,
            frames: 12,
            from_rest: true,
            is_plain_way: false,
            item: None,
            pitch: None,
        }];
        let walked = Walked { moves, consequences: 54, cause: Some((Rule::OffPlane, 3)), ..Walked::default() };
        let leak = Finding::at([0.0; 3], Rule::Leak, "He falls.", Default::default());
        (result.findings, result.out_of_reach) =
            (vec![Finding { severity: Severity::Error, walked, ..leak }], Vec::new());
        result.of_the_rules = scene.rule_findings();
        let findings = Findings::of_scene(&scene, WalkStatus::Finished(result.into()), &FindingFilter::default());
        CheckDocument::of_shown_scene(&scene, &findings)
    }

    #[test]
    fn a_leak_and_its_cause_are_one_item_for_people_and_two_in_the_json() {
        let document = leak_with_a_cause();
        let json = serde_json::to_value(&document).unwrap();
        let (cause, leak) = (&json["findings"][0], &json["findings"][1]);
        assert_eq!((&leak["cause"], &cause["leads_to"][0]), (&cause["id"], &leak["id"]));
        let step =
            serde_json::json!({"move": "roll", "from": [0.0, 0.0, 0.0], "yaw": 0, "frames": 12, "from_rest": true});
        assert!(leak["moves"][0] == step && leak["consequences"] == 54 && leak["needs_exact_aim"] == false, "{leak}");
        assert!(cause.get("moves").is_none());

        let text = report(&document, true);
        for words in
            ["cause: off-plane, triangle 3", "beyond it: 54", "moves: roll from rest at 0 0 0", "1 error, 0 warn"]
        {
            assert!(text.contains(words) && !text.contains("error: off-plane"), "{words} in {text}");
        }
        assert_eq!(annotations(&document, true).matches("::error ").count(), 1);
    }
}
