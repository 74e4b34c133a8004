//! Golly as an oracle: it opens our RLE, runs it, and must end with our cells in our places.

use std::process::Command;

use crate::{Folder, live_cells};

#[test]
fn life_like_rules_equal_bgolly() {
    let mut random = fastrand::Rng::with_seed(2020);
    for round in 0..12 {
        let (suffix, neighbours) = [("", 8), ("V", 4), ("H", 6)][round % 3];
        let mut counts = |from: u32| {
            (from..=neighbours)
                .filter(|_| random.bool())
                .map(|count| count.to_string())
                .collect::<String>()
        };
        let rule = if round == 0 {
            "B3/S23".to_owned()
        } else {
            format!("B{}/S{}{suffix}", counts(1), counts(0))
        };
        let edges = ["torus", "bounded"][round / 3 % 2];
        let (width, height, steps) = (random.i32(3..200), random.i32(3..70), random.usize(12..24));

        let folder = Folder::new();
        let world = format!(
            "--rule {rule} --size {width}x{height} --edges {edges} --density 0.4 --seed {round}"
        );
        folder.run(&format!("{world} --steps 0 --engine reference --output start.rle"));
        folder.run(&format!("{world} --steps {steps} --engine gpu --output end.cells"));

        let (left, top) = (-(width / 2), -(height / 2));
        let copy =
            format!("copy {left} {top} {} {}\nshowcut\n", left + width - 1, top + height - 1);
        folder.write("script", "step 1\n".repeat(steps) + &copy);
        let golly = Command::new("bgolly")
            .args(["--exec", "script", "start.rle"])
            .current_dir(&folder.0)
            .output();
        let golly = golly.expect("this test needs Golly's bgolly, which scripts/test.sh installs");
        let cell = |line: &str| {
            let (x, y) = line.split_once(' ')?;
            Some(format!("{},{}", x.parse::<u32>().ok()?, y.parse::<u32>().ok()?))
        };
        let expected: Vec<String> =
            String::from_utf8_lossy(&golly.stdout).lines().filter_map(cell).collect();
        assert_eq!(live_cells(&folder.read("end.cells")), expected, "{world} --steps {steps}");
    }
}
