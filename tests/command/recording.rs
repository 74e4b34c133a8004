//! Recordings, decoded again by ffmpeg.

use std::process::Command;

use serde_json::Value;

use crate::{Folder, Outcome};

const EXAMPLE: &str = "--size 100 --density 0.2 --seed 42 --rule dsro:2,3,3,3";

type Rgb = [u8; 3];

struct Video {
    stream: Value,
    width: usize,
    frames: Vec<Vec<Rgb>>,
}

/// Where a world's cells are in a frame.
#[derive(Clone, Copy)]
struct View {
    left: usize,
    top: usize,
    pixels_per_cell: usize,
}

impl Video {
    fn open(folder: &Folder, name: &str) -> Self {
        let run = |program, arguments: &str| {
            let mut command = Command::new(program);
            command.args(["-v", "error", "-i"]).arg(folder.path(name)).args(arguments.split(' '));
            let output =
                command.output().expect("this test needs ffmpeg, which scripts/test.sh installs");
            assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
            output.stdout
        };
        let probed: Value =
            serde_json::from_slice(&run("ffprobe", "-show_streams -of json")).unwrap();
        let stream = probed["streams"][0].clone();
        let [width, height] = ["width", "height"].map(|key| stream[key].as_u64().unwrap() as usize);
        let pixels = run("ffmpeg", "-fps_mode passthrough -f rawvideo -pix_fmt rgb24 -");
        let frames = pixels.as_chunks().0.chunks(width * height).map(<[Rgb]>::to_vec).collect();
        Self { stream, width, frames }
    }

    /// A frame as text, with the mark of the colour that is nearest to each cell's.
    fn picture(&self, frame: usize, view: View, side: usize, marks: &[(char, Rgb)]) -> String {
        let middle = |start: usize, cell: usize| {
            start + cell * view.pixels_per_cell + view.pixels_per_cell / 2
        };
        let mark = |x: usize, y: usize| {
            let pixel: Rgb =
                self.frames[frame][middle(view.top, y) * self.width + middle(view.left, x)];
            let distance = |colour: Rgb| {
                (0..3).map(|at| u32::from(pixel[at].abs_diff(colour[at]))).sum::<u32>()
            };
            let &(mark, colour) = marks.iter().min_by_key(|(_, colour)| distance(*colour)).unwrap();
            if distance(colour) < 90 { mark } else { '?' }
        };
        (0..side).flat_map(|y| (0..side).map(move |x| mark(x, y)).chain(['\n'])).collect()
    }
}

const PAPER: [(char, Rgb); 2] = [('.', [255; 3]), ('O', [0; 3])];

#[track_caller]
fn record(folder: &Folder, arguments: &str, title: &str) -> Outcome {
    let mut command = folder.command(&format!("record {arguments}"));
    let outcome = Outcome::from(command.args(["--title", title]).output().unwrap());
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    outcome
}

fn world_as_text(folder: &Folder, arguments: &str, file: &str) -> String {
    folder.run(&format!("{arguments} --output {file}"));
    folder.picture(file)
}

fn file_names(folder: &Folder) -> Vec<String> {
    let entries = std::fs::read_dir(&folder.0).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn the_life_example_is_black_cells_on_white_in_h264() {
    let folder = Folder::new();
    let arguments =
        format!("{EXAMPLE} --frames 60 --fps 10 --palette paper --output game_of_life.mp4");
    record(&folder, &arguments, "Game of Life");
    let video = Video::open(&folder, "game_of_life.mp4");
    assert_eq!(video.frames.len(), 60);
    for (key, value) in [("codec_name", "h264"), ("pix_fmt", "yuv420p"), ("avg_frame_rate", "10/1")]
    {
        assert_eq!(video.stream[key], value);
    }
    let view = View { left: 24, top: 96, pixels_per_cell: 8 };
    for frame in [0, 1, 30, 59] {
        let expected = world_as_text(&folder, &format!("{EXAMPLE} --steps {frame}"), "w.cells");
        assert_eq!(video.picture(frame, view, 100, &PAPER), expected, "frame {frame}");
    }
}

#[test]
fn the_seats_example_shows_both_rules_until_the_later_has_settled() {
    let folder = Folder::with("inputs/seats-example.txt");
    record(
        &folder,
        "seats-example.txt --compare seats-visible --until-stable --every 1 --output seats.gif",
        "",
    );
    let video = Video::open(&folder, "seats.gif");
    assert_eq!((video.frames.len(), &video.stream["r_frame_rate"]), (6 + 1 + 1, &"10/1".into()));
    let night = [('.', [0x0b, 0x0f, 0x17]), ('L', [0x3a, 0x52, 0x7a]), ('#', [0xff, 0xc8, 0x57])];
    for (rule, left) in [("seats", 24), ("seats-visible", 524)] {
        for frame in 0..8 {
            let arguments = format!("seats-example.txt --rule {rule} --steps {frame}");
            let shown =
                video.picture(frame, View { left, top: 52, pixels_per_cell: 48 }, 10, &night);
            assert_eq!(shown, world_as_text(&folder, &arguments, "w.txt"), "{rule}, frame {frame}");
        }
    }
}

#[test]
fn frames_are_as_close_as_they_can_be_without_strobing() {
    let folder = Folder::with("inputs/seats-hall.txt");
    for (world, every) in [
        ("seats-hall.txt", 2),
        ("--size 64 --rule B12345678/S", 2),
        ("--size 64 --rule /012345678/3", 3),
        ("--size 64 --rule B0123478/S01234678 --density 0.8", 1),
        ("--size 64", 1),
        ("xp15_4r4z4r4", 1),
        ("xp2_7e --history", 1),
        ("seats-hall.txt --every 3 --reduce-flashing", 4),
    ] {
        let outcome =
            record(&folder, &format!("{world} --frames 21 --resolution 128x128 -o a.gif"), "");
        let generations = format!("generations 0 to {},", 20 * every);
        assert!(outcome.stdout.contains(&generations), "{world}: {}", outcome.stdout);
        assert!(!outcome.stderr.contains("warning"), "{world}: {}", outcome.stderr);
    }
    let obeyed =
        record(&folder, "seats-hall.txt --every 1 --frames 9 --resolution 64x64 -o a.gif", "");
    assert!(obeyed.stdout.contains("generations 0 to 8") && obeyed.stderr.contains("strobes"));
}

#[test]
fn a_picture_has_the_history_that_the_last_frame_of_a_video_has() {
    let folder = Folder::new();
    let last_frame = |file: &str| {
        let options = "--size 32 --frames 70 --resolution 32x32 --history";
        record(&folder, &format!("{options} --output {file}"), "");
        Video::open(&folder, file).frames.pop().unwrap()
    };
    let picture = last_frame("a.png");
    assert!(std::collections::BTreeSet::from_iter(&picture).len() > 20);
    assert_eq!(picture, last_frame("a.apng"));
}

#[test]
fn every_kind_of_file_shows_the_region_at_the_generations_asked_for() {
    let folder = Folder::new();
    let expected = |steps: u64| {
        let whole = world_as_text(&folder, &format!("{EXAMPLE} --steps {steps}"), "w.cells");
        // The region runs over the right edge of the torus.
        whole
            .lines()
            .skip(7)
            .take(20)
            .map(|row| format!("{}{}\n", &row[90..], &row[..10]))
            .collect::<String>()
    };
    let [first, last] = [0, 14].map(expected);
    for (file, engine) in
        [("a.gif", "gpu"), ("a.apng", "cpu"), ("a.mp4", "reference"), ("a.png", "auto")]
    {
        let options = "--region 90,7,20,20 --resolution 121x121 --frames 3 --every 7 --fps 25 --palette paper";
        record(&folder, &format!("{EXAMPLE} {options} --engine {engine} --output {file}"), "");
        let video = Video::open(&folder, file);
        let shown =
            |frame| video.picture(frame, View { left: 0, top: 0, pixels_per_cell: 6 }, 20, &PAPER);
        assert_eq!(video.width, if file == "a.mp4" { 122 } else { 121 });
        assert_eq!(shown(video.frames.len() - 1), last, "{file}");
        assert_eq!(video.frames.len(), if file == "a.png" { 1 } else { 3 });
        assert!(
            file == "a.png" || (shown(0) == first && video.stream["r_frame_rate"] == "25/1"),
            "{file}"
        );
    }
}

#[test]
fn run_saves_a_picture_of_nothing_but_the_world() {
    let folder = Folder::new();
    folder.run("--size 600 --steps 5 --output w.png");
    let video = Video::open(&folder, "w.png");
    let night = [('.', [0x0b, 0x0f, 0x17]), ('O', [0xa4, 0xf5, 0xe0])];
    let shown = video.picture(0, View { left: 0, top: 0, pixels_per_cell: 1 }, video.width, &night);
    assert_eq!(shown, world_as_text(&folder, "--size 600 --steps 5", "w.cells"));
}

#[test]
fn a_title_is_only_ever_drawn() {
    let folder = Folder::new();
    let titles = [".", "-i x; $(touch y) %{pts} ':\\ \n\u{4e16}"];
    let [plain, titled] = titles.map(|title| {
        let outcome =
            record(&folder, "--size 9 --frames 1 --resolution 400x300 --output ./-a:b.mp4", title);
        assert_eq!(outcome.stderr.contains("\u{4e16}"), title != ".", "{}", outcome.stderr);
        let video = Video::open(&folder, "-a:b.mp4");
        video.frames[0][..400 * 28].iter().filter(|pixel| pixel[0] > 100).count()
    });
    assert!(titled > plain + 100, "{plain} and {titled} pixels of ink");
    assert_eq!(file_names(&folder), ["-a:b.mp4"]);
}

#[test]
fn a_recording_that_never_settles_ends_at_max_steps() {
    let folder = Folder::new();
    let outcome = folder.cellscope(
        "record xq4_153 --edges torus --until-stable --max-steps 10 --every 4 --output g.apng",
    );
    assert!(outcome.status == Some(3) && outcome.stderr.contains("no repeat was seen"));
    assert!(outcome.stdout.contains("generations 0 to 10"), "{}", outcome.stdout);
    assert_eq!(Video::open(&folder, "g.apng").frames.len(), 4);
}

/// These would never end if they started.
const FOR_EVER: &str = "record --size 64 --frames 1000000000";

#[test]
fn what_cannot_be_recorded_is_refused_before_simulating() {
    let folder = Folder::new();
    for (arguments, status, words) in [
        ("--output a.avi", 2, ".mp4, .gif, .apng or .png"),
        ("--output a.gif --fps 60", 2, "1 to 50 frames a second"),
        ("--output a.gif --resolution 9000x9", 2, "from 32 to 8192"),
        ("--output a.gif --region 0,0,65,5", 2, "the 64x64 world"),
        ("--output a.gif --region 1,2,3", 2, "left, top, width and height"),
        ("--output a.gif --palette sepia", 2, "paper"),
        ("--output a.gif --every 99999999999", 2, "cannot exceed generation"),
        ("--output nowhere/a.gif", 1, "cannot write nowhere/a.gif"),
    ] {
        folder.cellscope(&format!("{FOR_EVER} {arguments}")).assert_refused(status, &[words]);
    }
    let without = |variable, value, arguments: &str| {
        Outcome::from(folder.command(arguments).env(variable, value).output().unwrap())
    };
    without("PATH", "", &format!("{FOR_EVER} --output a.mp4"))
        .assert_refused(1, &["ffmpeg", ".gif"]);
    for arguments in
        [&format!("{FOR_EVER} --output a.gif"), "run --steps 1000000000000 --output a.png"]
    {
        without("WGPU_BACKEND", "noop", arguments)
            .assert_refused(1, &["install", "mesa-vulkan-drivers"]);
    }
    assert!(file_names(&folder).is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_or_a_failing_ffmpeg_leaves_the_old_file_and_nothing_else() {
    use std::os::unix::fs::PermissionsExt;

    let (folder, scratch, tools) = (Folder::new(), Folder::new(), Folder::new());
    folder.write("a.mp4", "old");
    let mut command = folder.command(&format!("{FOR_EVER} --output a.mp4"));
    command.env("TMPDIR", scratch.0.path());
    let mut run = crate::Running(command.stderr(std::process::Stdio::null()).spawn().unwrap());
    crate::wait_until("ffmpeg has begun", || run.has_written_in(&scratch));
    Command::new("sh").args(["-c", "kill -INT $0", &run.0.id().to_string()]).status().unwrap();
    assert_eq!(run.0.wait().unwrap().code(), Some(130));

    tools.write("ffmpeg", "#!/bin/sh\necho libx264\necho 'out of tape' >&2\nexit 1\n");
    std::fs::set_permissions(tools.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    let failed =
        command.env("PATH", tools.0.path()).stderr(std::process::Stdio::piped()).output().unwrap();
    Outcome::from(failed).assert_refused(1, &["cannot write a.mp4", "ffmpeg failed (out of tape)"]);
    assert_eq!((folder.read("a.mp4").as_str(), file_names(&folder).len()), ("old", 1));
    assert!(file_names(&scratch).is_empty());
}

#[test]
fn a_recording_on_the_plane_is_that_of_a_world_whose_edges_are_never_reached() {
    let folder = Folder::with("inputs/glider.cells");
    let [plane, torus] = ["plane", "torus"].map(|edges| {
        let options = format!("--edges {edges} --frames 4 --every 400 --palette paper");
        record(&folder, &format!("glider.cells {options} --output {edges}.apng"), "");
        Video::open(&folder, &format!("{edges}.apng")).frames
    });
    assert!(plane == torus && plane[0] != plane[3]);
}
