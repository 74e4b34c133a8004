//! A command that is repeated after a failure loses none of its earlier work.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::{Folder, Running, limited, wait_until};

#[test]
fn an_existing_checkpoint_is_refused_with_the_command_that_resumes() {
    let folder = Folder::new();
    let run = "run --size 64 --rule highlife --checkpoint c.world --check=sample --json";
    folder.cellscope(&format!("{run} --steps 10"));
    let refused = folder.cellscope(&format!("{run} --steps 30"));
    assert_eq!(
        (refused.status, &folder.run("c.world --steps 0")["generation"]),
        (Some(2), &10.into())
    );
    let (_, resuming) = refused.stderr.split_once("  cellscope ").unwrap();
    assert_eq!(
        resuming,
        "run c.world --to-generation 30 --check=sample --checkpoint c.world --json\n"
    );
    let [resumed, again] = [resuming, &format!("{run} --steps 30 --overwrite")]
        .map(|arguments| folder.cellscope(arguments).json());
    assert_eq!(resumed["fingerprint"], again["fingerprint"]);
}

fn names_in(folder: &Folder) -> Vec<String> {
    let entries = std::fs::read_dir(&folder.0).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_killed_sweep_keeps_its_rows_and_refuses_a_different_one() {
    let (folder, lists) = (Folder::new(), "sweep --size 64 --steps 300 --engine cpu");
    let mut command = folder.command(&format!("{lists} --seed 1..9999999999 -o rows.csv"));
    let running = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let rows = || std::fs::read_to_string(folder.path("rows.csv.partial")).unwrap_or_default();
    wait_until("rows are written", || rows().lines().count() > 5);
    drop(running);
    let first = folder.cellscope(&format!("{lists} --seed 1..3 -o -")).stdout;
    assert!(rows().starts_with(&first));

    let other = format!("{lists} --seed 1..3 -o rows.csv");
    folder.cellscope(&other).assert_refused(2, &["rows.csv.partial", "--overwrite"]);
    folder.cellscope(&format!("{other} --overwrite"));
    assert_eq!((folder.read("rows.csv"), names_in(&folder)), (first, vec!["rows.csv".to_owned()]));
}

#[test]
fn a_resumed_sweep_that_is_interrupted_early_keeps_the_earlier_census() {
    let folder = Folder::new();
    let sweep =
        "sweep --size 32 --steps 20 --seed 1..9999999999 --engine cpu --threads 1 -o rows.csv";
    // Without a census, these rows take far less time than counting their objects does.
    let first = Running(folder.command(sweep).stdout(Stdio::null()).spawn().unwrap());
    let length = || folder.path("rows.csv.partial").metadata().map_or(0, |it| it.len());
    wait_until("rows are written", || length() > 1 << 20);
    drop(first);

    folder.write("census.csv", "earlier");
    let mut command = folder.command(&format!("{sweep} --census census.csv"));
    let mut resumed =
        Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut messages = BufReader::new(resumed.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(messages.any(|line| line.starts_with("resuming after")));
    // The pause lets it count some worlds, without which it would have no census to write.
    std::thread::sleep(std::time::Duration::from_millis(500));
    let id = resumed.0.id().to_string();
    assert!(std::process::Command::new("kill").args(["-INT", &id]).status().unwrap().success());
    assert_eq!(resumed.0.wait().unwrap().code(), Some(130));
    assert_eq!(folder.read("census.csv"), "earlier");
}

#[test]
fn a_sweep_goes_on_after_a_full_disk() {
    let rules = "--rule life --rule R1,C0,S2-3,B3 --size 8,9";
    for lists in ["--until-stable", "--steps 9 --edges plane", "--until-stable --top 150"] {
        let (folder, sweep) = (Folder::new(), format!("sweep {rules} --seed 1..100 {lists}"));
        let whole = folder.cellscope(&format!("{sweep} -o whole.csv --json")).json();
        let stopped = limited(&folder, "-f 4", &format!("{sweep} -o rows.csv --json"));
        assert!(stopped.status == Some(1) && stopped.stderr.contains("rows.csv.partial"));
        assert_eq!(stopped.json()["rows"], whole["rows"], "the report is complete");

        let resumed = folder.cellscope(&format!("{sweep} -o rows.csv --json"));
        assert!(resumed.stderr.contains("resuming after"), "{}", resumed.stderr);
        assert_eq!(resumed.json()["rows"], whole["rows"]);
        assert_eq!(
            (folder.read("rows.csv"), names_in(&folder).len()),
            (folder.read("whole.csv"), 2)
        );
    }
}

#[test]
fn the_winners_of_a_sweep_are_printed_if_they_cannot_be_saved() {
    let sweep = "sweep --size 8 --seed 1..300 --steps 1 --top 200 -o rows.csv";
    let outcome = limited(&Folder::new(), "-f 1", sweep);
    let rows = outcome.stdout.lines().filter(|line| line.starts_with("B3/S23"));
    assert_eq!((outcome.status, rows.count()), (Some(1), 200));
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_printed_costs_no_file() {
    let folder = Folder::new();
    for (arguments, files) in [
        ("sweep --size 8 --seed 1..2000 --json -o a.csv --chart a.svg", &["a.csv", "a.svg"][..]),
        ("census --size 64 --csv b.csv -o b.rle", &["b.csv", "b.rle"]),
        ("run --size 8 --compare seeds --stats c.csv", &["c.csv"]),
    ] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let mut command = folder.command(&format!("{arguments} --steps 1"));
        crate::Outcome::from(command.stdout(full).output().unwrap())
            .assert_refused(1, &["the result"]);
        assert!(files.iter().all(|file| folder.path(file).exists()), "{arguments}");
    }
    assert_eq!(folder.read("a.csv").lines().count(), 2001);
}

#[test]
fn a_world_that_cannot_be_saved_does_not_cost_the_census() {
    let folder = Folder::new();
    let outcome =
        limited(&folder, "-f 16", "census --size 256 --steps 99 -o w.cells --csv ash.csv");
    assert!(outcome.status == Some(1) && outcome.stdout.contains("block"));
    assert!(folder.read("ash.csv").contains("xs4_33"));
}

#[test]
fn a_run_ends_with_the_reader_of_its_statistics_unless_it_has_another_output() {
    let folder = Folder::new();
    for options in ["--size 64 --no-skip", "--size 64 --output end.rle"] {
        let mut command = folder.command(&format!("run {options} --steps 1000000000000 --stats -"));
        let mut run =
            Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let first = BufReader::new(run.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert_eq!((&*first, run.0.wait().unwrap().code()), ("generation,population", Some(0)));
    }
    assert!(folder.read("end.rle").contains("Gen=1000000000000"));
}

#[test]
fn rows_that_follow_from_a_period_are_those_of_a_full_run() {
    let folder = Folder::new();
    let rows = |options: &str| {
        folder.run(&format!("xp15_4r4z4r4 --size 32 --engine cpu --stats s.csv {options}"));
        let rows = folder.read("s.csv");
        std::fs::remove_file(folder.path("s.csv")).unwrap();
        rows
    };
    for every in [1, 7] {
        let options = format!("--steps 200003 --stats-every {every}");
        assert!(rows(&options) == rows(&format!("{options} --no-skip")), "every {every}");
    }
    // Each generation of this run could not be computed.
    let far = rows("--steps 3000000000000 --stats-every 30000000");
    assert_eq!(far.lines().filter(|row| row.ends_with(",12")).count(), 100_001);
}
