use crate::*;

#[test]
fn a_suite_is_valid_and_catches_every_planted_bug() {
    let desk = Desk::new();
    for puzzle in desk.run("list --json").json().as_array().unwrap() {
        let name = puzzle["name"].as_str().unwrap();
        desk.run(&format!("suite {name} --out {name}")).exits(0);
        let inputs = desk.names(name).into_iter().filter(|file| file.ends_with(".in"));
        let inputs: Vec<String> = inputs.map(|file| format!("{name}/{file}")).collect();
        let answers: String =
            inputs.iter().map(|file| desk.read(&file.replace(".in", ".out"))).collect();
        assert!(inputs.len() <= 25, "{inputs:?}");
        let inputs = inputs.join(" ");
        desk.run(&format!("validate {name} {inputs}")).exits(0);
        assert!(desk.run(&format!("solve {name} {inputs}")).out == answers);
        for bug in puzzle["planted"].as_array().unwrap() {
            assert!(
                desk.run(&format!("solve {name} {inputs} --engine {bug}")).out != answers,
                "{bug}"
            );
        }
    }
}

#[test]
fn a_suite_can_be_written_again_but_replaces_nothing() {
    let (desk, suite) = (Desk::new(), "suite ricochet --out p --layout kattis");
    desk.run(suite).exits(0);
    desk.run(suite).exits(0);
    assert_eq!(desk.read("p/data/sample/02-sample.ans"), "7\n");
    std::fs::remove_dir_all(desk.path("p/data/secret")).unwrap();
    desk.write("p/data/sample/02-sample.ans", "mine")
        .run(suite)
        .exits(2)
        .says("02-sample.ans already exists");
    assert_eq!(
        (desk.read("p/data/sample/02-sample.ans"), desk.names("p/data")),
        ("mine".into(), vec!["sample".into()])
    );
}

#[test]
fn oj_runs_a_suite() {
    if have(&["oj"]) {
        let desk = Desk::new();
        desk.run("suite ricochet --out test").exits(0);
        // Without a recent entry in its cache, `oj` asks the network for updates.
        let entry = serde_json::json!({"time": u32::MAX, "version": "0.0.0"});
        let cache =
            serde_json::json!({"online-judge-tools": entry, "online-judge-api-client": entry});
        desk.write("cache/online-judge-tools/pypi.json", cache.to_string());
        let oj = |command: &str| {
            desk.shell(&format!("XDG_CACHE_HOME=$PWD/cache oj test -c '{command}'"))
        };
        oj("gridfuzz solve ricochet").exits(0).says("test success");
        oj("gridfuzz solve ricochet --engine glued-key").exits(1).says("test failed");
    }
}
