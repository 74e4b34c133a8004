//! `cellscope sweep`.

use serde_json::{Value, json};

use crate::Folder;

const HEADING: &str =
    "rule,width,height,edges,density,seed,generation,population,changed,stable_generation,period";

impl Folder {
    /// What a `sweep` that must succeed prints.
    #[track_caller]
    fn sweep(&self, arguments: &str) -> String {
        let outcome = self.cellscope(&format!("sweep {arguments}"));
        assert_eq!(outcome.status, Some(0), "sweep {arguments}: {}", outcome.stderr);
        outcome.stdout
    }

    #[track_caller]
    fn swept_rows(&self, arguments: &str) -> Vec<Value> {
        let report: Value =
            serde_json::from_str(&self.sweep(&format!("{arguments} --json"))).unwrap();
        report["rows"].as_array().unwrap().clone()
    }
}

#[test]
fn each_row_is_what_run_gives() {
    let folder = Folder::new();
    let rules = "--rule life --rule /2/3 --rule tlife --rule seats --rule seats-visible";
    for length in ["--steps 17", "--until-stable --max-steps 60"] {
        let rows = folder.swept_rows(&format!("{rules} --size 9x7 --seed -1..1 {length}"));
        assert_eq!(rows.len(), 15);
        for row in rows {
            let (rule, seed) = (row["rule"].as_str().unwrap(), &row["seed"]);
            let single = format!("run --rule {rule} --size 9x7 --seed {seed} {length} --json");
            let single = folder.cellscope(&single).json();
            for key in ["rule", "width", "height", "edges", "generation", "population"] {
                assert_eq!(row[key], single[key], "{key} of {row}");
            }
            assert_eq!(row["stable_generation"], single["stable"]["generation"], "{row}");
            assert_eq!(row["period"], single["stable"]["period"], "{row}");
        }
    }
}

#[test]
fn every_engine_writes_the_same_file_in_the_order_of_the_lists() {
    let folder = Folder::new();
    let lists = "--rule highlife --rule life --size 8,5x3 --density 0.4..0.5:0.1 --seed 9,1..2";
    let printed = folder.sweep(&format!("{lists} --until-stable --engine reference --output -"));
    let lines: Vec<_> = printed.lines().collect();
    assert_eq!((lines[0], lines.len()), (HEADING, 25));
    for (line, start) in [
        (1, "B36/S23,8,8,torus,0.4,9,"),
        (2, "B36/S23,8,8,torus,0.4,1,"),
        (4, "B36/S23,8,8,torus,0.5,9,"),
        (7, "B36/S23,5,3,torus,0.4,9,"),
        (24, "B3/S23,5,3,torus,0.5,2,"),
    ] {
        assert!(lines[line].starts_with(start), "{}", lines[line]);
    }
    for engine in ["cpu --threads 1", "cpu --threads 3", "gpu"] {
        let report = folder.sweep(&format!("{lists} --until-stable --engine {engine} -o rows.csv"));
        assert!(report.starts_with("worlds       24\n"), "{report}");
        assert_eq!(folder.read("rows.csv"), printed, "{engine}");
    }
}

#[test]
fn sets_of_rules_are_spelt_out() {
    let folder = Folder::new();
    folder.write("rules.txt", "\u{feff}# Two rules.\r\nhighlife\r\n\r\ndsro:2,3,3,3\r\n");
    let rules = |set| {
        let rows = folder.swept_rows(&format!("--rules {set} --size 4 --steps 1"));
        rows.iter().map(|row| row["rule"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(rules("@rules.txt"), ["B36/S23", "B3/S23"]);
    folder.write("classic.txt", "# Two rules.\rhighlife\rW30\r");
    assert_eq!(rules("@classic.txt"), ["B36/S23", "W30"]);
    let near = rules("near:life");
    assert!(near.len() == 18 && near.contains(&"B36/S23".to_owned()), "{near:?}");
    assert!(rules("named").contains(&"seats-visible:5".to_owned()));

    let all = folder.cellscope("sweep --rules life-like --size 4 --steps 1 --top 1 --json").json();
    assert_eq!((&all["worlds"], &all["engine"]), (&json!(262_144), &json!("cpu")));
    assert!(all["adapter"].is_null() && all["seconds"].is_f64());
    assert_eq!(all["rows"][0]["population"], 16);
}

#[test]
fn top_keeps_the_highest_rows_and_the_earliest_of_equals() {
    let (folder, lists) = (Folder::new(), "--size 8 --density 0.4 --seed 1..300 --until-stable");
    let all = folder.swept_rows(lists);
    for (by, key) in
        [("", "generation"), ("--by period", "period"), ("--by population", "population")]
    {
        let mut sorted = all.clone();
        sorted.sort_by_key(|row| std::cmp::Reverse(row[key].as_u64()));
        assert_eq!(folder.swept_rows(&format!("{lists} --top 7 {by}")), sorted[..7], "{key}");
    }
    assert_eq!(folder.sweep(&format!("{lists} --top 7 --output -")).lines().count(), 8);
}

#[test]
fn with_no_output_the_seeds_are_averaged() {
    let (folder, lists) = (Folder::new(), "--size 10 --density 0.3,0.4 --seed 1..5 --steps 3");
    let (rows, text) = (folder.swept_rows(lists), folder.sweep(lists));
    for (rows, line) in rows.chunks(5).zip(text.lines().skip(1)) {
        let shares = rows.iter().map(|row| row["population"].as_f64().unwrap() / 100.0);
        let mean = shares.clone().sum::<f64>() / 5.0;
        let deviation = (shares.map(|share| (share - mean).powi(2)).sum::<f64>() / 4.0).sqrt();
        assert!(line.contains(&format!(" 5  {mean:.6} ± {deviation:.6}")), "{line}");
    }
}

#[test]
fn charts_show_whatever_varies() {
    let folder = Folder::new();
    for (lists, words, is_map) in [
        ("--size 8", "final density", false),
        ("--size 8 --seed 1..2000", "seed", false),
        ("--size 8 --rule life --rule maze --density 0..1:0.25 --seed 1..3", "Maze", false),
        ("--size 4..8 --density 0..1:0.25", "starting density", true),
        ("--size 8 --rules near:life --plot activity", "cells changing", false),
        ("--size 4 --rules life-like --top 1", "survival", true),
    ] {
        folder.sweep(&format!("{lists} --steps 2 --chart chart.svg"));
        let chart = folder.read("chart.svg");
        assert!(chart.contains(words) && chart.trim_end().ends_with("</svg>"), "{lists}");
        assert_eq!(chart.contains("<image"), is_map, "{lists}");
    }
    folder.sweep("--size 4,5 --density 0.3,0.5 --until-stable --chart chart.png");
    assert!(std::fs::read(folder.path("chart.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn mistakes_are_refused_before_any_work() {
    let folder = Folder::new();
    folder.write("bad.txt", "life\nB9/S\n");
    folder.write("empty.txt", "\n");
    folder.write("good.txt", "life\n");
    for (arguments, status, words) in [
        ("--seed 5..1", 2, &["--seed", "empty"][..]),
        ("--density 0.9..0.1:0.1", 2, &["--density", "empty"]),
        ("--density 0.1..0.9", 2, &["needs a step"]),
        ("--density 0.1..0.9:0", 2, &["greater than 0"]),
        ("--density 0.1,7", 2, &["at '7'", "from 0 to 1"]),
        ("--size 8,,9", 2, &["--size", "at ''"]),
        ("--size 4x2..8x2", 2, &["square worlds"]),
        ("--seed 0..18446744073709551615", 2, &["too many worlds"]),
        ("--rules life-like --seed 1..100000000000000", 2, &["too many worlds"]),
        ("--rules life", 2, &["life-like", "--rule "]),
        ("--rules @bad.txt", 1, &["bad.txt", "line 2"]),
        ("--rules @empty.txt", 1, &["empty.txt", "no rule"]),
        ("--rules @missing.txt", 1, &["missing.txt"]),
        ("--rules @good.txt --output good.txt", 2, &["good.txt", "two purposes"]),
        ("--rule 23/03/3 --edges plane", 2, &["--edges plane", "B0"]),
        ("--top 3 --by period", 2, &["--until-stable"]),
        ("--chart chart.gif", 2, &[".svg"]),
        ("--output no/rows.csv", 1, &["cannot write", "rows.csv"]),
        ("--size 8,16000000", 1, &["16000000x16000000", "memory"]),
    ] {
        folder.cellscope(&format!("sweep --steps 1 {arguments}")).assert_refused(status, words);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_sweep_keeps_its_finished_rows() {
    let (folder, lists) = (Folder::new(), "--size 64 --steps 300 --engine cpu --threads 2");
    let mut command = folder.command(&format!("sweep {lists} --seed 1..9999999999 -o rows.csv"));
    let quiet = std::process::Stdio::null;
    let mut running = crate::Running(command.stdout(quiet()).stderr(quiet()).spawn().unwrap());
    crate::wait_until("rows are written", || {
        std::fs::read_to_string(folder.path("rows.csv.partial"))
            .is_ok_and(|it| it.lines().count() > 1)
    });
    let id = running.0.id().to_string();
    assert!(std::process::Command::new("kill").args(["-INT", &id]).status().unwrap().success());
    assert_eq!(running.0.wait().unwrap().code(), Some(130));

    let kept = folder.read("rows.csv");
    let rows = kept.lines().count() - 1;
    assert_eq!(kept, folder.sweep(&format!("{lists} --seed 1..{rows} --output -")));
}

#[test]
fn a_reader_that_stops_listening_ends_the_sweep() {
    use std::io::{BufRead, BufReader};
    let folder = Folder::new();
    let mut command = folder.command("sweep --size 8 --steps 1 --seed 1..9999999999 --output -");
    let mut child = command
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!((first.as_str(), child.wait().unwrap().code()), (HEADING, Some(0)));
}
