//! What `run` and `info` report and write.

use serde_json::json;

use crate::{Folder, Outcome};

#[test]
fn soups_and_fingerprints_never_change() {
    let folder = Folder::new();
    for engine in ["gpu", "cpu", "reference"] {
        folder.run(&format!(
            "--size 40x2 --density 50% --seed 7 --steps 0 --engine {engine} --output soup.cells"
        ));
        assert_eq!(
            folder.picture("soup.cells"),
            ".O.OOO...O.O.........OO....O..OOO.....OO\n..O.O..O..OO....OO...O..OOO.O.OO.OO.OOOO\n"
        );
        for (world, fingerprint) in [
            ("--size 300x200", "18183dbba7aa9f9e7815bd121ccbee1e"),
            (
                "--size 95x33 --rule seats --seed 18446744073709551615",
                "f436f3d897ccfab020b1d380358d9efa",
            ),
        ] {
            assert_eq!(
                folder.run(&format!("{world} --steps 30 --engine {engine}"))["fingerprint"],
                fingerprint
            );
        }
    }
}

#[test]
fn the_report_has_its_keys_and_defaults() {
    let report = Folder::new().run("--rule dsro:2,3,3,3 --steps 0 --engine gpu");
    let expected = json!({"rule": "B3/S23", "width": 4096, "height": 4096, "edges": "torus", "engine": "gpu", "generation": 0, "stable": null});
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(report.get(key), Some(value), "{key}");
    }
    assert!(report["adapter"].is_string() && report["seconds"].is_f64());
    assert!((report["population"].as_f64().unwrap() / 4096.0 / 4096.0 - 0.2).abs() < 0.001);
}

#[test]
fn the_text_report_gives_the_verdict_in_words() {
    let outcome = Folder::with("inputs/seats-example.txt")
        .cellscope("run seats-example.txt --until-stable --check");
    let hint = "hint: this result is part 1 of the puzzle; --rule seats-visible gives part 2, and --compare \
                seats-visible gives both\n";
    assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), hint));
    for words in
        ["still from generation 5", "37 occupied seats", "the reference agrees on every cell"]
    {
        assert!(outcome.stdout.contains(words), "{}", outcome.stdout);
    }
}

#[test]
fn a_search_that_runs_out_says_so_and_exits_with_3() {
    let outcome = Folder::new().cellscope("run --size 128 --until-stable --max-steps 40 --json");
    assert_eq!(outcome.status, Some(3));
    assert_eq!(
        (&outcome.json()["stable"], &outcome.json()["generation"]),
        (&json!(null), &json!(40))
    );
    assert!(outcome.stderr.contains("no repeat was seen"));
}

#[test]
fn statistics_end_on_the_stable_generation() {
    let folder = Folder::with("inputs/seats-example.txt");
    folder.run("seats-example.txt --until-stable --stats all.csv");
    assert_eq!(
        folder.read("all.csv"),
        "generation,population\n0,0\n1,71\n2,20\n3,51\n4,30\n5,37\n"
    );
    folder.run("seats-example.txt --steps 9 --stats some.csv --stats-every 4");
    assert_eq!(folder.read("some.csv"), "generation,population\n0,0\n4,30\n8,37\n9,37\n");
}

#[test]
fn a_resumed_run_adds_to_its_statistics() {
    let folder = Folder::with("inputs/seats-example.txt");
    folder.run("seats-example.txt --steps 2 --stats s.csv --output two.world");
    folder.run("two.world --to-generation 4 --stats s.csv");
    assert_eq!(folder.read("s.csv"), "generation,population\n0,0\n1,71\n2,20\n3,51\n4,30\n");
}

#[test]
fn generations_are_absolute() {
    let folder = Folder::with("inputs/pulsar.cells");
    folder.run("pulsar.cells --size 128 --steps 100 --output later.rle");
    assert_eq!(folder.run("later.rle --steps 5")["generation"], 105);
    assert_eq!(
        folder.run("later.rle --until-stable")["stable"],
        json!({"generation": 100, "period": 3})
    );
    folder.cellscope("run later.rle --to-generation 99").assert_refused(2, &["before", "100"]);
}

#[test]
fn options_override_the_file_and_the_rule_leaves_the_rest_alone() {
    let folder = Folder::with("tests/data/cases/glider-10x8.rle");
    let world = |options: &str| {
        let report = folder.run(&format!("glider-10x8.rle --steps 0 --engine reference {options}"));
        json!([report["rule"], report["width"], report["height"], report["edges"]])
    };
    assert_eq!(world("--rule seats"), json!(["seats:4", 10, 8, "torus"]));
    assert_eq!(world("--size 20x9 --edges bounded"), json!(["B3/S23", 20, 9, "bounded"]));
}

#[test]
fn standard_input_takes_text_and_snapshots() {
    let folder = Folder::with("inputs/seats-example.txt");
    folder.run("seats-example.txt --steps 2 --output two.world");
    for file in ["seats-example.txt", "two.world"] {
        let mut command =
            assert_cmd::Command::from_std(folder.command("run - --until-stable --json"));
        let outcome =
            Outcome::from(command.pipe_stdin(folder.path(file)).unwrap().output().unwrap());
        assert_eq!(outcome.json()["stable"], json!({"generation": 5, "period": 1}));
    }
}

#[test]
fn a_sampled_check_reports_its_share() {
    for (rule, engine) in ["life", "seats-visible --density 0.01 --edges torus"]
        .into_iter()
        .flat_map(|rule| [(rule, "gpu"), (rule, "cpu")])
    {
        let check = &Folder::new()
            .run(&format!("--size 1000 --rule {rule} --engine {engine} --steps 13 --check=sample"))
            ["check"];
        assert_eq!(check["mode"], "sample");
        assert!((0.02..0.12).contains(&check["share"].as_f64().unwrap()), "{check}");
    }
}

#[test]
fn snapshots_of_every_released_format_open_whole() {
    for (file, expected) in [
        (
            "v1-life.world",
            json!(["B36/S23", 131, 40, "torus", 25, "1996911d7a4331a176bf8e994e754c43"]),
        ),
        (
            "v1-seats.world",
            json!(["seats-visible:5", 33, 7, "bounded", 4, "79d393f1c1ddcf146e71b79e59470d92"]),
        ),
        (
            "v2-generations.world",
            json!(["345/2/6", 131, 20, "torus", 5, "a54f1ecf8e7e5c170c894dbbe7453122"]),
        ),
        (
            "v3-credits.world",
            json!(["B3/S23", 20, 9, "torus", 1, "d602e73c0f10cd9d84ea0e304c975f56"]),
        ),
        (
            "v3-plane.world",
            json!(["B3/S23", 3, 3, "plane", 1000, "b4a63e7f6f6fb2842baca8bfe235db7f"]),
        ),
        (
            "v4-table.world",
            json!(["Turning", 22, 16, "klein:y+1", 7, "927013cf3d7373fee85991d9163669c6"]),
        ),
        (
            "v4-tube.world",
            json!(["R2,C3,S5-9,B7-8", 27, 12, "tube:x", 9, "5f1adf10514da4fab59f33eaa2c5b9cf"]),
        ),
        (
            "v5-quadtree.world",
            json!([
                "B3/S23",
                549755813611u64,
                549755813782u64,
                "plane",
                1u64 << 40,
                "182ab8680bf128f7acf44be3cadccc88"
            ]),
        ),
    ] {
        let report =
            Folder::with(&format!("tests/data/snapshots/{file}")).run(&format!("{file} --steps 0"));
        let keys = ["rule", "width", "height", "edges", "generation", "fingerprint"];
        assert_eq!(json!(keys.map(|key| &report[key])), expected);
    }
}

#[test]
fn with_no_adapter_auto_still_works_and_gpu_gives_advice() {
    let folder = Folder::with("inputs/seats-example.txt");
    let without_adapter = |arguments| {
        Outcome::from(folder.command(arguments).env("WGPU_BACKEND", "noop").output().unwrap())
    };
    let report = without_adapter("run seats-example.txt --until-stable --json").json();
    assert_eq!(
        json!([report["engine"], report["adapter"], report["population"]]),
        json!(["cpu", null, 37])
    );
    without_adapter("run --steps 1 --engine gpu")
        .assert_refused(1, &["no graphics adapter", "install"]);
    assert!(without_adapter("info").stdout.contains("no graphics adapter"));
}

#[test]
fn a_search_on_the_cpu_and_on_the_gpu_agree_about_a_large_layout() {
    let [gpu, cpu] = ["gpu", "cpu"].map(|engine| {
        Folder::new().run(&format!("--size 600x500 --rule seats --until-stable --engine {engine}"))
    });
    assert_eq!((&gpu["stable"], &gpu["fingerprint"]), (&cpu["stable"], &cpu["fingerprint"]));
    assert_eq!(gpu["stable"]["period"], 2);
}

#[test]
fn info_lists_adapters_and_what_they_hold() {
    let outcome = Folder::new().cellscope("info");
    assert_eq!(outcome.status, Some(0));
    for words in ["adapter", "texels per side", "largest world", "SIMD level"] {
        assert!(outcome.stdout.contains(words), "{}", outcome.stdout);
    }
}

#[test]
fn each_pane_of_a_comparison_equals_its_own_run() {
    let folder = Folder::new();
    let world = "--size 90x40 --seed 5 --steps 30";
    let rules = ["life", "highlife", "seats", "seats-visible", "345/2/4", "B2-a/S12"];
    let panes = folder.run(&format!("{world} --compare {}", rules[1..].join(" --compare ")));
    for (pane, rule) in panes.as_array().unwrap().iter().zip(rules) {
        let alone = folder.run(&format!("{world} --rule {rule} --no-skip"));
        for key in ["rule", "edges", "generation", "population", "fingerprint"] {
            assert_eq!(pane[key], alone[key], "{rule}");
        }
    }
    assert_eq!(
        json!([panes[0]["differing_cells"], panes[2]["parted"], panes[4]["parted"]]),
        json!([0, 0, 1])
    );
}

#[test]
fn a_comparison_is_a_table_with_a_verdict_for_each_pane() {
    let folder = Folder::with("inputs/seats-example.txt");
    let outcome = folder
        .cellscope("run seats-example.txt --compare seats-visible --compare life --until-stable");
    let rows: Vec<Vec<&str>> =
        outcome.stdout.lines().skip(3).map(|row| row.split_whitespace().collect()).collect();
    assert_eq!(rows[0][..7], ["A", "seats:4", "bounded", "5", "37", "-", "-"]);
    assert_eq!(rows[1][..5], ["B", "seats-visible:5", "bounded", "6", "26"]);
    assert_eq!((rows[1][6], &rows[2][1..7]), ("2", &["B3/S23", "torus", "0", "0", "37", "1"][..]));
    assert!(outcome.stdout.contains("still from generation 6"));
    assert!(outcome.stderr.contains("under B3/S23, only occupied seats count as live cells"));
    folder
        .cellscope("run --steps 1 --compare seeds --output a.rle")
        .assert_refused(2, &["--compare"]);
    folder
        .cellscope(&format!("run --steps 1 {}", "--compare life ".repeat(9)))
        .assert_refused(2, &["at most 8"]);
}

#[test]
fn the_plane_is_the_same_on_every_engine_and_under_each_check() {
    let folder = Folder::with("inputs/r-pentomino.rle");
    let run =
        |options: &str| folder.run(&format!("r-pentomino.rle --edges plane --steps 250 {options}"));
    let expected = run("--engine reference");
    for options in ["--engine gpu --check", "--engine cpu --check=sample"] {
        let found = run(options);
        for key in ["edges", "width", "height", "population", "fingerprint"] {
            assert_eq!(found[key], expected[key], "{options}: {key}");
        }
    }
}

#[test]
fn a_run_on_the_plane_resumes_compares_and_finds_a_displacement() {
    let folder = Folder::with("inputs/gosper-gun.rle");
    let whole = folder.run("gosper-gun.rle --edges plane --steps 3000 --compare highlife");
    folder.run("gosper-gun.rle --edges plane --steps 1234 --checkpoint half.world");
    assert_eq!(
        folder.run("half.world --to-generation 3000")["fingerprint"],
        whole[0]["fingerprint"]
    );
    let large = folder.run("gosper-gun.rle --size 2000 --steps 3000 --compare highlife");
    for key in ["population", "differing_cells", "parted"] {
        assert_eq!(whole[1][key], large[1][key], "{key}");
    }
    let ship = folder.run("xq4_6frc --edges plane --until-stable");
    assert_eq!(ship["stable"], json!({"generation": 0, "period": 4, "displacement": [2, 0]}));
}

#[test]
fn a_search_and_a_growing_plane_seldom_leave_the_device_idle() {
    let folder = Folder::with("inputs/acorn.rle");
    for job in ["--size 256 --until-stable", "acorn.rle --steps 5206"] {
        let device = &folder.run(&format!("{job} --engine gpu"))["device"];
        assert!(device["waits"].as_u64().unwrap() <= 60, "{job}: {device}");
    }
    assert!(folder.run("acorn.rle --steps 1 --engine cpu")["device"].is_null());
}

#[test]
fn a_seat_layout_brings_a_hint_of_the_puzzle_s_other_part() {
    let folder = Folder::with("inputs/seats-example.txt");
    let hint = |options| {
        folder.cellscope(&format!("run seats-example.txt --until-stable {options}")).stderr
    };
    assert!(hint("").contains("--rule seats-visible gives part 2"));
    assert!(hint("--rule seats-visible").contains("--rule seats gives part 1"));
    assert!(
        ["--json", "--rule seats:3", "--compare seats-visible"]
            .iter()
            .all(|it| !hint(it).contains("hint"))
    );
}

#[test]
fn a_periodic_world_reaches_any_generation_with_its_statistics_and_comparison() {
    let folder = Folder::with("inputs/glider.cells");
    let far = "--size 32 --engine cpu --steps 1000000000000";
    let rows = "--stats rows.csv --stats-every 400000000001";
    let panes = folder.run(&format!("glider.cells {far} --compare highlife {rows}"));
    let first = folder.run("glider.cells --size 32 --steps 0");
    assert_eq!(
        [&panes[1]["fingerprint"], &panes[1]["parted"]],
        [&first["fingerprint"], &json!(null)]
    );
    let rows = folder.read("rows.csv");
    let expected = ["0,5,5", "400000000001,5,5", "800000000002,5,5", "1000000000000,5,5"];
    assert_eq!(Vec::from_iter(rows.lines().skip(1)), expected);
}
