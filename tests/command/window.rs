//! The real window, on a display of its own.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::{Folder, Running, wait_until};

const ADVICE: &str = "this test needs Xvfb and xdotool, which scripts/test.sh installs";

/// Xvfb, with its screen kept in a file.
struct Display {
    _server: Running,
    name: String,
    folder: Folder,
}

impl Display {
    fn new() -> Self {
        let folder = Folder::new();
        let mut server = Command::new("Xvfb");
        server
            .args([
                "-displayfd",
                "1",
                "-screen",
                "0",
                "1280x800x24",
                "-nolisten",
                "tcp",
                "-noreset",
                "-fbdir",
            ])
            .arg(folder.0.path());
        let mut server =
            Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect(ADVICE));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect(ADVICE).unwrap();
        Self { _server: server, name: format!(":{number}"), folder }
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &self.name)
            .output()
            .expect(ADVICE);
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    #[track_caller]
    fn await_title(&self, words: &str) {
        wait_until(&format!("the title has {words:?}"), || {
            self.xdotool("search --onlyvisible --name cellscope getwindowname").contains(words)
        });
    }

    fn pixels_coloured(&self, rgb: u32) -> usize {
        let screen = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels = screen[screen.len() - 4 * 1280 * 800..].as_chunks().0;
        pixels.iter().filter(|&&pixel| u32::from_le_bytes(pixel) & 0xff_ffff == rgb).count()
    }

    /// The example fits at 63 pixels a seat, of which grid lines take a row and a column.
    #[track_caller]
    fn await_occupied_seats(&self, seats: usize) {
        wait_until(&format!("{seats} seats are painted occupied"), || {
            self.pixels_coloured(0xffc857) / (62 * 62) == seats
        });
    }
}

#[test]
fn the_window_steps_the_example_and_survives_a_lost_device_and_odd_sizes() {
    let (display, folder) = (Display::new(), Folder::with("inputs/seats-example.txt"));
    let mut command = folder.command("seats-example.txt");
    let mut window = Running(
        command
            .env("DISPLAY", &display.name)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env("XDG_CONFIG_HOME", folder.0.path())
            .spawn()
            .unwrap(),
    );
    display.await_title("seats-example.txt, seats:4, generation 0");
    let on_window = |command: &str| display.xdotool(&format!("search --name cellscope {command}"));
    on_window("windowfocus --sync");

    // Over the world, the pointer would bring marks that hide some of it.
    display.xdotool("mousemove 150 20 key space");
    display.await_occupied_seats(71);
    display.xdotool("key space space");
    display.await_title("generation 3");
    display.await_occupied_seats(51);

    // "Run until stable" is in the bottom right corner.
    display.xdotool("mousemove 1210 776 sleep 0.3 click 1");
    display.await_title("generation 5");
    display.await_occupied_seats(37);

    for size in ["1 1", "20000 40", "1280 800"] {
        on_window(&format!("windowsize %1 {size} sleep 0.4"));
    }
    on_window("windowunmap --sync %1 windowmap --sync %1 windowfocus --sync %1");
    display.xdotool("key ctrl+r");
    display.await_occupied_seats(0);
    display.xdotool("key space space");
    display.await_occupied_seats(20);

    // The notice that says where the world came back from is the only thing in its place.
    let panel_pixels = display.pixels_coloured(0x161a22);
    display.xdotool("sleep 1 key ctrl+F5");
    wait_until("the notice shows", || display.pixels_coloured(0x161a22) > panel_pixels + 10_000);
    display.await_title("generation 2");
    display.xdotool("key Escape space");
    display.await_occupied_seats(51);
    assert!(window.0.try_wait().unwrap().is_none());
}
