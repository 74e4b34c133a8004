//! Endless worlds that only HashLife can run.

use serde_json::Value;

use crate::{Folder, in_project};

#[test]
fn every_sparse_case_holds_under_default_options() {
    let cases = std::fs::read(in_project("tests/data/sparse/cases.json")).unwrap();
    let cases: Vec<Value> = serde_json::from_slice(&cases).unwrap();
    assert_eq!(cases.len(), 3);
    for case in cases {
        let [file, arguments] = ["file", "args"].map(|key| case[key].as_str().unwrap());
        let folder = Folder::with(&format!("tests/data/sparse/{file}"));
        let report = folder.run(&format!("{file} {arguments} -o out.mc --checkpoint out.world"));
        assert_eq!(report["population"], case["expect"]["population"], "{file}");
        assert_eq!(report["engine"], "hashlife");
        for saved in ["out.mc", "out.world"] {
            let reopened = folder.run(&format!("{saved} --steps 0"));
            for key in ["generation", "width", "height", "fingerprint"] {
                assert_eq!(reopened[key], report[key], "{file} as {saved}: {key}");
            }
        }
    }
}

#[test]
fn what_would_have_to_expand_a_vast_pattern_refuses_it() {
    let folder = Folder::with("inputs/gosper-gun.rle");
    folder.run("gosper-gun.rle --steps 1000000000000 -o vast.mc");
    for (arguments, words) in [
        ("run vast.mc --steps 0 --edges torus", "larger than any finite world"),
        ("run vast.mc --steps 0 --engine cpu", "any engine but hashlife"),
        ("run vast.mc --steps 0 --rule bosco", "any engine but hashlife"),
        ("run vast.mc --steps 0 -o vast.rle", ".mc or .world can hold it"),
        ("run vast.mc --steps 1 --check", "a full check"),
        ("census vast.mc", "too large for a census"),
    ] {
        let outcome = folder.cellscope(arguments);
        assert!(outcome.status == Some(1) && outcome.stderr.contains(words), "{}", outcome.stderr);
    }
    assert!(!folder.path("vast.rle").exists());
}

#[test]
fn hashlife_is_refused_for_a_finite_world_and_for_a_long_range() {
    for world in ["--size 8", "--size 8 --edges plane --rule bosco"] {
        let outcome = Folder::new().cellscope(&format!("run {world} --steps 1 --engine hashlife"));
        outcome.assert_refused(2, &["unbounded"]);
    }
}

#[test]
fn statistics_comparisons_and_pictures_equal_those_of_a_dense_engine() {
    let folder = Folder::with("inputs/r-pentomino.rle");
    let outputs = |engine: &str| {
        let world = format!("r-pentomino.rle --engine {engine}");
        let panes = folder.run(&format!("{world} --compare B38/S23 --steps 300 --stats s.csv"));
        folder.run(&format!("{world} --steps 300 -o p.png"));
        let recorded = folder.cellscope(&format!("record {world} --frames 3 --every 90 -o r.apng"));
        assert_eq!(recorded.status, Some(0), "{}", recorded.stderr);
        let census = folder.cellscope(&format!("census {world} --steps 1200 --json")).json();
        let files =
            ["s.csv", "p.png", "r.apng"].map(|name| std::fs::read(folder.path(name)).unwrap());
        std::fs::remove_file(folder.path("s.csv")).unwrap();
        let keys = ["parted", "differing_cells", "fingerprint"].map(|key| panes[1][key].clone());
        (keys, census["origin"].clone(), census["objects"].clone(), files)
    };
    let (dense, sparse) = (outputs("cpu"), outputs("hashlife"));
    assert_eq!((&sparse.0, &sparse.1, &sparse.2), (&dense.0, &dense.1, &dense.2));
    assert!(sparse.3[..2] == dense.3[..2] && !sparse.3[2].is_empty());
}
