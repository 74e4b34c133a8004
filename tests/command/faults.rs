//! Nothing is lost to Ctrl+C, a kill or a full disk.

use std::process::{Command, Stdio};

use crate::{Folder, Outcome, Running, wait_until};

const WORLD: &str = "--size 2048 --density 0.5";
const FOR_EVER: &str = "--steps 1000000000 --checkpoint c.world --checkpoint-every 0";

fn assert_resumes_like_an_unbroken_run(folder: &Folder, file: &str) {
    let end = folder.run(&format!("{file} --steps 0"))["generation"].as_u64().unwrap() + 17;
    let (resumed, unbroken) = (
        folder.run(&format!("{file} --to-generation {end}")),
        folder.run(&format!("{WORLD} --steps {end}")),
    );
    assert_eq!(
        (&resumed["generation"], &resumed["fingerprint"]),
        (&unbroken["generation"], &unbroken["fingerprint"])
    );
}

/// Runs cellscope under a limit of the shell's `ulimit`.
fn limited(folder: &Folder, limit: &str, arguments: &str) -> Outcome {
    let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" \"$@\"");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_cellscope")]).args(arguments.split_whitespace());
    shell.current_dir(&folder.0).output().unwrap().into()
}

#[test]
fn ctrl_c_saves_the_output_and_the_checkpoint() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("run {WORLD} {FOR_EVER} --output out.rle"));
    let mut run = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    wait_until("there is a checkpoint", || folder.path("c.world").exists());
    Command::new("sh").args(["-c", "kill -INT $0", &run.0.id().to_string()]).status().unwrap();
    assert_eq!(run.0.wait().unwrap().code(), Some(130));
    assert_eq!(
        folder.run("out.rle --steps 0")["fingerprint"],
        folder.run("c.world --steps 0")["fingerprint"]
    );
    assert_resumes_like_an_unbroken_run(&folder, "c.world");
}

#[cfg(target_os = "linux")]
#[test]
fn a_kill_in_the_middle_of_a_save_leaves_the_checkpoint_before() {
    let folder = Folder::new();
    let run = Running(folder.command(&format!("run {WORLD} {FOR_EVER}")).spawn().unwrap());
    wait_until("there is a checkpoint", || folder.path("c.world").exists());
    let signal = |name| {
        Command::new("sh")
            .args(["-c", "kill -$0 $1", name, &run.0.id().to_string()])
            .status()
            .unwrap()
    };
    wait_until("the run is frozen with a save under way", || {
        signal("STOP");
        let open_files = std::fs::read_dir(format!("/proc/{}/fd", run.0.id())).unwrap();
        let is_saving = open_files
            .filter_map(|file| file.ok()?.path().read_link().ok())
            .any(|path| path.parent() == Some(folder.0.path()));
        signal(if is_saving { "KILL" } else { "CONT" });
        is_saving
    });
    drop(run);
    assert_resumes_like_an_unbroken_run(&folder, "c.world");
}

#[test]
fn a_full_disk_leaves_the_old_file_whole() {
    let folder = Folder::new();
    for file in ["w.world", "w.rle"] {
        folder.run(&format!("--size 8 --steps 0 --engine reference --output {file}"));
        let before = std::fs::read(folder.path(file)).unwrap();
        let outcome = limited(
            &folder,
            "-f 16",
            &format!("run {WORLD} --steps 0 --engine reference --json --output {file}"),
        );
        assert!(
            outcome.status == Some(1) && outcome.stderr.contains("cannot write"),
            "{}",
            outcome.stderr
        );
        assert_eq!(outcome.json()["generation"], 0, "the result is still reported");
        assert_eq!(std::fs::read(folder.path(file)).unwrap(), before);
    }
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn an_allocation_that_fails_is_caught() {
    let folder = Folder::new();
    let is_software = folder.run("--size 8 --steps 0 --engine gpu")["software_adapter"] == true;
    // A card's memory is not the process's, so only a software adapter can be starved this way.
    for engine in ["reference", "cpu"].into_iter().chain(is_software.then_some("gpu")) {
        limited(&folder, "-v 4000000", &format!("run --size 131072 --steps 0 --engine {engine}"))
            .assert_refused(1, &["memory"]);
    }
}
