//! Folders of patterns, and their credits.

use super::*;
use crate::app::model::browser::Folder;
use crate::wording::short_name;

fn name_of(shown: &ShownWorlds) -> Option<&str> {
    shown.origin.file.as_ref().map(|file| file.name.as_str())
}

#[test]
fn thousands_of_files_are_listed_searched_and_stepped_through() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("more")).unwrap();
    for number in 0..5000 {
        let author = if number % 1000 == 7 { "#O The <b>rare</b> author\n" } else { "" };
        let text =
            format!("#N Row {number}\n{author}#C A comment.\nx = 0, y = 0\n{}o!", number % 50 + 1);
        std::fs::write(folder.path().join(format!("more/{number:04}.rle")), text).unwrap();
    }
    std::fs::write(folder.path().join("more/1007-rare-but-broken.rle"), "x = 3, y = 3\n?!")
        .unwrap();
    std::fs::write(folder.path().join("picture.jpg"), "no pattern").unwrap();

    let mut window = TestWindow::unstarted(EngineKind::Gpu, 64);
    window.apply(Action::UseFile(FileTask::Open, folder.path().to_owned()));
    window.wait_for_text("5,001 files. Once one is open");
    assert!(
        window.harness.query_all_by_label_contains("Row ").count() < 50,
        "only cards in sight are made"
    );
    window.type_into("Search", "RARE");
    window.wait_for_worlds("the first is open", |shown| name_of(shown) == Some("0007.rle"));
    assert_eq!(window.state().browser.matches().len(), 6);
    window.wait_for_text("The <b>rare</b> author");

    for (key, name) in
        [(Key::PageDown, "1007.rle"), (Key::PageUp, "0007.rle"), (Key::PageUp, "4007.rle")]
    {
        window.press(key);
        window.wait_for_worlds(name, |shown| name_of(shown) == Some(name));
    }
    let saved = folder.path().join("saved.rle");
    window.apply(Action::UseFile(FileTask::Save, saved.clone()));
    window.wait_for_text("Saved saved.rle");
    assert!(
        std::fs::read_to_string(saved).unwrap().contains("#N Row 4007\n#O The <b>rare</b> author")
    );
}

#[test]
fn the_tree_has_folders_and_archives_and_limits_the_files() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("Patterns");
    for path in ["Life/guns/a.rle", "Life/b.rle", "c.rle"].map(|name| root.join(name)) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "3o!").unwrap();
    }
    let archive = root.join("two.zip");
    std::fs::write(&archive, zip_of(&[("d.rle", "o!"), ("e.rle", "2o!")])).unwrap();

    let mut window = TestWindow::unstarted(EngineKind::Cpu, 32);
    window.apply(Action::UseFile(FileTask::Open, root));
    window.wait_for_text("5 files. Once");
    let tree = |window: &TestWindow| {
        let folders = window.state().browser.visible_folders().into_iter();
        let row = |it: &Folder| format!("{} {} {}", it.depth, short_name(&it.path), it.matches);
        Vec::from_iter(folders.map(row))
    };
    assert_eq!(tree(&window), ["0 Patterns 5", "1 Life 2", "1 two.zip 2"]);
    window.click("Folder Life");
    window.wait_for_text("2 of 5 files");
    assert_eq!(tree(&window), ["0 Patterns 5", "1 Life 2", "2 guns 1", "1 two.zip 2"]);

    window.apply(Action::UseFile(FileTask::Open, archive));
    window.wait_for_text("2 files. Once");
    window.click("e.rle");
    window.wait_for_populations(&[2]);
}

#[test]
fn a_missing_table_is_located_once_and_its_folder_is_remembered() {
    let [patterns, elsewhere] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (pattern, table) = (patterns.path().join("a.rle"), elsewhere.path().join("Rare.rule"));
    std::fs::write(&pattern, "x = 2, y = 1, rule = Rare\nAB!").unwrap();
    let text =
        "@RULE Rare\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2";
    std::fs::write(&table, text).unwrap();
    let start = || {
        let options = WorldOptions { size: Some(Size::square(32)), ..Default::default() };
        let engine = EngineSetting::Fixed(EngineKind::Cpu);
        let launch = Launch { engine, generation: Some(0), ..launch_of(options) };
        TestWindow::launched(Engines::new(gpu()), launch, Some(patterns.path().join("settings")))
    };

    let mut window = start();
    for (chosen, expected) in [(&pattern, "has no Rare.rule"), (&table, "a.rle  ·  Rare")] {
        window.apply(Action::UseFile(FileTask::Open, pattern.clone()));
        window.wait_for_text("This pattern needs Rare.rule");
        window.apply(Action::SetDialog(None));
        window.apply(Action::UseFile(FileTask::LocateTable, chosen.clone()));
        window.wait_for_text(expected);
    }
    open(&mut start(), &pattern);
}

#[test]
fn the_clipboard_opens_as_a_pattern_with_its_rule() {
    let mut window = TestWindow::unstarted(EngineKind::Cpu, 32);
    window.harness.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::O);
    window.harness.run_steps(3);
    window.harness.event(egui::Event::Paste("x = 3, y = 1, rule = B36/S23\n3o!".to_owned()));
    window.wait_for_populations(&[3]);
    assert_eq!(
        (name_of(&window.shown()), window.pane().spec.rule),
        (Some("Clipboard"), rule("highlife"))
    );
}

#[test]
fn an_image_opens_with_a_notice_and_can_be_inverted() {
    let (mut window, folder) =
        (TestWindow::unstarted(EngineKind::Cpu, 32), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("a.pbm"), "P1\n3 2\n1 0 0\n0 0 0\n").unwrap();
    open(&mut window, &folder.path().join("a.pbm"));
    window.wait_for_populations(&[1]);
    let notice = window.state().notice.clone();
    window.click("Invert image");
    window.wait_for_populations(&[5]);
    assert!(notice.is_some() && window.state().notice.is_some() && window.state().notice != notice);
}

/// An archive of uncompressed files.
fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for &(name, text) in files {
        let (mut entry, config) = archive.new_file(name).start().unwrap();
        let mut out = config.wrap(&mut entry);
        std::io::Write::write_all(&mut out, text.as_bytes()).unwrap();
        let (_, descriptor) = out.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}
