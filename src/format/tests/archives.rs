//! Zip archives.

use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::*;

pub(super) fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipArchiveWriter::new(Vec::new());
    for &(name, text) in files {
        let file = zip.new_file(name).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut out =
            config.wrap(flate2::write::DeflateEncoder::new(&mut entry, Default::default()));
        out.write_all(text.as_bytes()).unwrap();
        let (encoder, descriptor) = out.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    zip.finish().unwrap()
}

#[test]
fn an_archive_gives_its_only_pattern_under_its_table() {
    for name in ["seed.rle", "demo/seed"] {
        let zip = zipped(&[
            ("README.txt", "Hello"),
            ("__MACOSX/._seed.rle", "\0"),
            ("init.lua", "--"),
            ("shot.png", ""),
            ("Other.rule", "\0"),
            (name, FALLING),
            ("rules/Fall.rule", TABLE),
        ]);
        let document = read(&zip[..], None).unwrap();
        assert_eq!((picture(&document).as_str(), document.rule.unwrap().states()), ("12", 3));
    }
}

#[test]
fn several_patterns_are_listed_and_opened_by_path() {
    let folder = tempfile::tempdir().unwrap();
    let (path, wider) = (folder.path().join("all.zip"), TABLE.replace(":3", ":4"));
    let files = [
        ("b/two.rle", FALLING),
        ("Fall.rule", TABLE),
        ("b/Fall.rule", &wider),
        ("a.cells", ".O\n"),
        ("notes.txt", "Hello"),
    ];
    std::fs::write(&path, zipped(&files)).unwrap();
    let open = |path: &Path| Tables::default().open(path, None);
    assert!(open(&path).unwrap_err().to_string().ends_with(": a.cells, b/two.rle"));
    assert!(is_zip_path(&path) && has_readable_extension(&path));

    let listed = patterns_in_zip(&path).unwrap();
    assert_eq!(listed[0], ZippedPattern { path: path.join("a.cells"), bytes: 3 });
    let [cells, two] = [0, 1].map(|index| open(&listed[index].path).unwrap());
    assert_eq!((picture(&cells).as_str(), cells.is_board), ("01", false));
    assert_eq!(two.rule.unwrap().states(), 4, "the nearest table is used");
    assert!(open(&path.join("c.rle")).unwrap_err().to_string().contains("no file of that name"));
}

#[test]
fn a_bad_archive_is_refused_with_the_cause() {
    let whole = zipped(&[("a.rle", RLE)]);
    let mut altered = whole.clone();
    let directory = altered.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    altered[directory + 16] ^= 1;
    for (zip, expected) in [
        (whole[..whole.len() - 9].to_vec(), "truncated or damaged"),
        (altered, "a.rle: this zip archive is damaged"),
        (zipped(&[]), "has no pattern"),
        (zipped(&[("[Content_Types].xml", ""), ("a.png", "")]), "save a spreadsheet as CSV"),
        (zipped(&[("a.rle", "PK\u{3}\u{4}")]), "a zip archive within a zip archive"),
        (zipped(&[("a\u{1b}.rle", "x = 1, y = 1\n?")]), "a?.rle: line 2, column 1"),
        (zipped(&[("a.rle", FALLING), ("Fall.rule", "@TABLE\n?")]), "Fall.rule: line 2"),
        (zipped(&[("a.rle", &format!("o!{}", " ".repeat(33 << 20)))]), "limit of 32 MiB"),
    ] {
        let message = picture_of(zip);
        assert!(message.contains(expected), "{expected}: {message}");
    }
}
