//! Bad input gets one clear line and the right status.

use crate::Folder;

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::with("inputs/glider.cells");
    for (arguments, words) in [
        ("run", "--until-stable"),
        ("run --steps 1 --until-stable", "cannot be used with"),
        ("run --steps 1 --max-steps 5", "cannot be used with"),
        ("run --steps -1", "--steps"),
        ("run --steps 18446744073709551615", "cannot exceed"),
        ("run --steps 1 --rule B9/S23", "count 9"),
        ("run --steps 1 --rule lief", "unknown rule"),
        ("run --steps 1 --size 0x5", "from 1 to 16777216"),
        ("run --steps 1 --size big", "1920x1080"),
        ("run --steps 1 --density 20", "20%"),
        ("run --steps 1 --density -0.1", "from 0 to 1"),
        ("run --steps 1 --edges moebius", "torus, bounded, klein"),
        ("run --steps 1 --edges sphere --size 8x9", "square"),
        ("run --steps 1 --rule life:T8,8 --size 9", ":T8,8"),
        ("run --steps 1 --rule life:T8,8 --edges bounded", "bounded"),
        ("run --steps 1 --rule /0/3:T0,8", "B0"),
        ("run --steps 1 --rules-dir absent", "no such folder"),
        ("bench --edges plane", "fixed size"),
        ("run --steps 1 --edges plane --rule 23/03/3", "B0"),
        ("run --steps 1 --edges plane --compare seats", "seats and floor"),
        ("run glider.cells --steps 1 --seed 3", "--seed"),
        ("run glider.cells --steps 1 --density 0.5", "--density"),
        ("run --steps 1 --output out.jpg", ".world, .rle"),
        ("run --steps 1 --output - --format jpg", "npy"),
        ("run --steps 1 --format rle", "--output"),
        ("run --steps 1 --output - --stats -", "cannot both"),
        ("run --steps 1 --checkpoint out.rle", ".world"),
        ("run --steps 1 --stats s.csv --stats-every 0", "--stats-every"),
        ("run glider.cells --steps 1 --stats ./glider.cells", "overwrite"),
        ("run --stpes 1", "--steps"),
        ("glider.cells --steps 1", "cellscope run"),
        ("bench --wgsl blob", "the shapes are"),
        ("bench --simd mmx", "portable"),
        ("bench --chart chart.jpg", ".svg"),
    ] {
        folder.cellscope(arguments).assert_refused(2, &[words]);
    }
}

#[test]
fn failures_exit_with_1_before_any_work() {
    let folder = Folder::with("inputs/seats-example.txt");
    folder.write("noise.rle", [1, 0, 2, 255]);
    folder.write("empty.txt", "\n");
    for (arguments, words) in [
        ("missing.rle", &["missing.rle"][..]),
        (".", &["."]),
        ("noise.rle", &["noise.rle", "not a text file"]),
        ("empty.txt", &["empty.txt", "is empty"]),
        ("seats-example.txt --edges plane", &["seats and floor"]),
        ("seats-example.txt --size 9", &["at least 10x10"]),
        ("seats-example.txt --output out.rle", &["cannot hold", ".txt or .world"]),
        ("seats-example.txt --rule life --output out.cells", &["floor"]),
        ("--output nowhere/out.rle", &["cannot write nowhere/out.rle"]),
        ("--checkpoint nowhere/c.world", &["cannot write nowhere/c.world"]),
        ("--stats nowhere/s.csv", &["cannot write nowhere/s.csv"]),
        ("--adapter abacus", &["no adapter is called \"abacus\""]),
        ("--size 16000000 --engine gpu", &["needs", "TiB", "the largest that fits"]),
        ("--size 16000000", &["needs", "TiB", "the largest that fits"]),
        ("--size 16000000 --engine reference", &["needs", "TiB", "the largest that fits"]),
    ] {
        // A run that started would never end.
        folder
            .cellscope(&format!("run {arguments} --steps 1000000000000"))
            .assert_refused(1, words);
    }
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 3, "nothing is left behind");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_window_points_to_run() {
    Folder::new().cellscope("").assert_refused(1, &["no display", "cellscope run"]);
}
