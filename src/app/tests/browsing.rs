//! Folders of patterns, and their credits.

use super::*;

fn name_of(shown: &Shown) -> Option<&str> {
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
    std::fs::write(folder.path().join("picture.png"), "no pattern").unwrap();

    let mut window = Window::new(64);
    window.apply(Action::UseFile(FileTask::Open, folder.path().to_owned()));
    window.until_it_says("5,001 files. Once one is open");
    assert!(
        window.0.query_all_by_label_contains("Row ").count() < 50,
        "only cards in sight are made"
    );
    window.type_into("Search", "RARE");
    window.until("the first is open", |shown| name_of(shown) == Some("0007.rle"));
    assert_eq!(window.state().browser.found().len(), 6);
    window.until_it_says("The <b>rare</b> author");

    for (key, name) in
        [(Key::PageDown, "1007.rle"), (Key::PageUp, "0007.rle"), (Key::PageUp, "4007.rle")]
    {
        window.press(key);
        window.until(name, |shown| name_of(shown) == Some(name));
    }
    let saved = folder.path().join("saved.rle");
    window.apply(Action::UseFile(FileTask::Save, saved.clone()));
    window.until_it_says("Saved saved.rle");
    assert!(
        std::fs::read_to_string(saved).unwrap().contains("#N Row 4007\n#O The <b>rare</b> author")
    );
}
