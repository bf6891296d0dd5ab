use crate::support::*;

/// The script of the action's one step.
fn script() -> String {
    let action = include_str!("../../../action.yml");
    action.split_once("run: |").unwrap().1.to_owned()
}

#[test]
#[ignore = "needs Python, and PLUMB64_WHEELS set to a folder with the wheel"]
fn the_action_installs_the_wheel_in_a_fresh_environment_and_checks_a_project() {
    let (sandbox, wheels) = (Sandbox::new(), std::env::var("PLUMB64_WHEELS").expect("PLUMB64_WHEELS"));
    sandbox.copy_case("yard-good", "good project");
    sandbox.copy_case("yard-faulty", "faulty");
    let run_on = |path: &str| {
        let mut step = sandbox.tool("bash");
        step.args(["-eo", "pipefail", "-c", &script()]).env("PATH", "/usr/bin:/bin");
        step.env("RUNNER_TEMP", sandbox.path("runner")).env("GITHUB_ACTION_PATH", &wheels);
        ran(step.envs([("COMMAND", "explore"), ("CHECKED", path), ("STRICT", "false"), ("WHEELS", "")]))
    };
    let (good, faulty) = (run_on("good project"), run_on("faulty"));
    assert!(good.code == 0 && !good.out.contains("::error"), "{good:?}");
    assert!(faulty.code == 1 && faulty.out.contains("::error file=faulty/"), "{faulty:?}");
}
