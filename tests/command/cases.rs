//! Small inputs whose results come from an independent simulator and from Golly.

use serde_json::Value;

use crate::{Folder, in_project, live_cells};

fn assert_every_case_holds(engine: &str) {
    let cases = std::fs::read(in_project("tests/data/cases/cases.json")).unwrap();
    let cases: Vec<Value> = serde_json::from_slice(&cases).unwrap();
    assert!(cases.len() >= 30);
    for case in cases {
        let (file, expected) = (case["file"].as_str().unwrap(), &case["expect"]);
        let folder = Folder::with(&format!("tests/data/cases/{file}"));
        let arguments = format!("{file} {} --engine {engine}", case["args"].as_str().unwrap());
        if let Some(words) = expected["error"].as_array() {
            let words: Vec<&str> = words.iter().filter_map(Value::as_str).chain([file]).collect();
            folder.cellscope(&format!("run {arguments}")).assert_refused(1, &words);
            continue;
        }
        let output = if expected["cells"].is_null() { "" } else { "--output out.cells" };
        let report = folder.run(&format!("{arguments} {output}"));
        assert_eq!(report["engine"], engine);
        assert_eq!(report["population"], expected["population"], "{arguments}");
        assert_eq!(report["stable"], expected["stable"], "{arguments}");
        if let Some(cells) = expected["cells"].as_str() {
            assert_eq!(live_cells(&folder.picture("out.cells")).join(" "), cells, "{arguments}");
        }
    }
}

#[test]
fn every_case_holds_on_the_gpu() {
    assert_every_case_holds("gpu");
}

#[test]
fn every_case_holds_on_the_cpu() {
    assert_every_case_holds("cpu");
}

#[test]
fn every_case_holds_on_the_reference() {
    assert_every_case_holds("reference");
}

#[test]
fn every_form_of_file_gives_golly_s_result() {
    let cases = std::fs::read(in_project("tests/data/files/cases.json")).unwrap();
    let cases: Vec<Value> = serde_json::from_slice(&cases).unwrap();
    assert!(cases.len() >= 12);
    for case in cases {
        let (file, expected) = (case["file"].as_str().unwrap(), &case["expect"]);
        let folder = Folder::with(&format!("tests/data/files/{file}"));
        let arguments = case["args"].as_str().unwrap();
        let outcome =
            folder.cellscope(&format!("run {file} {arguments} --engine cpu -o out.rle --json"));
        assert_eq!(outcome.json()["population"], expected["population"], "{file} {arguments}");
        assert!(outcome.stderr.contains(expected["warning"].as_str().unwrap_or("")), "{file}");
        let saved = folder.read("out.rle");
        if let Some(cells) = expected["box"].as_str() {
            let body = saved.lines().skip_while(|line| !line.starts_with('x')).skip(1);
            assert_eq!(body.collect::<String>(), cells, "{file}");
        }
        for wanted in expected["output_has"].as_array().into_iter().flatten() {
            assert!(saved.lines().any(|line| wanted == line), "{wanted} in {saved}");
        }
    }
}

#[test]
fn every_form_that_people_post_gives_its_result() {
    let cases = std::fs::read(in_project("tests/data/posts/cases.json")).unwrap();
    let cases: Vec<Value> = serde_json::from_slice(&cases).unwrap();
    assert!(cases.len() >= 13);
    for case in cases {
        let (file, expected) = (case["file"].as_str().unwrap(), &case["expect"]);
        let folder = Folder::with(&format!("tests/data/posts/{file}"));
        std::fs::copy(in_project("tests/data/posts/5n+2.rule"), folder.path("5n+2.rule")).unwrap();
        let arguments = case["args"].as_str().unwrap();
        let outcome = folder.cellscope(&format!("run {file} {arguments} --engine cpu --json"));
        assert_eq!(outcome.json()["population"], expected["population"], "{file} {arguments}");
        assert!(outcome.stderr.contains(expected["warning"].as_str().unwrap_or("")), "{file}");
    }
}

#[test]
fn an_image_is_a_torus_of_its_own_size_and_can_be_inverted() {
    let folder = Folder::with("inputs/acorn.rle");
    folder.write("board.pbm", "P1 3 2\n0 1 0\n1 0 0\n");
    for (option, population, notice) in [("", 2, "dark pixels"), ("--invert", 4, "light pixels")] {
        let outcome =
            folder.cellscope(&format!("run board.pbm {option} --steps 0 --engine cpu --json"));
        let report = outcome.json();
        assert!(report["width"] == 3 && report["height"] == 2 && report["edges"] == "torus");
        assert_eq!(report["population"], population);
        assert!(
            outcome.stderr.contains(&format!("{notice} are read as live")),
            "{}",
            outcome.stderr
        );
    }
    folder.cellscope("run acorn.rle --invert --steps 0").assert_refused(2, &["only to an image"]);
}

#[test]
fn the_inputs_do_what_they_say() {
    let run = |file: &str, arguments: &str| {
        Folder::with(&format!("inputs/{file}")).run(&format!("{file} {arguments}"))
    };
    for rule in ["seats", "seats-visible"] {
        assert_eq!(
            run("seats-hall.txt", &format!("--rule {rule} --until-stable --check"))["stable"]["period"],
            1
        );
    }
    assert_eq!(run("seats-example.txt", "--until-stable")["population"], 37);
    assert_eq!(run("pulsar.cells", "--until-stable")["stable"]["period"], 3);
    assert_eq!(run("glider.cells", "--size 128 --until-stable")["stable"]["period"], 4 * 128);
    assert_eq!(run("gosper-gun.rle", "--steps 300")["population"], 36 + 10 * 5);
    assert_eq!(run("r-pentomino.rle", "--steps 1103")["population"], 116);
    assert_eq!(run("rule-30.rle", "--steps 12 --engine cpu")["population"], 99);
    assert_eq!(run("langtons-ant.rle", "--steps 3 --engine cpu")["population"], 4);
    assert_eq!(run("acorn.rle", "--steps 5206")["population"], 633);
}
