//! Forum posts, and the search for a pattern's rule table.

use super::*;

#[test]
fn a_post_gives_the_pattern_under_its_table() {
    let clean = read(format!("{FALLING}{TABLE}").as_bytes(), None).unwrap();
    assert_eq!((picture(&clean).as_str(), clean.rule.unwrap().states()), ("12", 3));
    for text in [
        format!("{TABLE}{FALLING}"),
        format!("{TABLE}x = 2, y = 1\nAB!"),
        format!(
            "See https://example.org/t?f=1\n{TABLE}\nHere is a p2 gun:\n@ann thanks\n{FALLING}Bye!"
        ),
        format!("A rule:\n[code]{}[/code]\nand\n[code]{}[/code]", TABLE.trim(), FALLING.trim()),
        format!("```\n{TABLE}```\nCode: Select all\n#N Two\n{FALLING}"),
        format!("{FALLING}The rule:\n{TABLE}\nHave fun, all of you!"),
        format!("{FALLING}{RLE}{TABLE}{RLE}"),
    ] {
        let post =
            Tables::default().read_text(&text, None).unwrap_or_else(|it| panic!("{text}: {it}"));
        assert_eq!((picture(&post), post.rule), (picture(&clean), clean.rule), "{text}");
    }
}

#[test]
fn the_comments_between_a_table_and_the_header_belong_to_the_pattern() {
    let post = read(format!("{TABLE}#N Two\n#CXRLE Gen=7\n{FALLING}").as_bytes(), None).unwrap();
    assert_eq!((post.credits.name.as_deref(), post.generation), (Some("Two"), 7));
}

#[test]
fn a_table_above_the_pattern_overrides_a_rule_of_its_name() {
    let text = format!("{TABLE}{FALLING}").replace("Fall", "Maze");
    assert_eq!(read(text.as_bytes(), None).unwrap().rule.unwrap().states(), 3);
}

#[test]
fn a_mistyped_last_transition_is_not_taken_for_prose() {
    for line in ["a,b,c,d,q,1", "one,two,three,four,five,1", "0 1 0 0 q 1", "01001q", "a;b;c;d;e;1"]
    {
        let message = picture_of(format!("{TABLE}{line}\n{FALLING}"));
        assert!(message.starts_with("line 12: "), "{line}: {message}");
    }
    assert!(picture_of(TABLE).contains("a rule table and not a pattern"));
}

#[test]
fn the_header_and_the_cells_may_share_a_line() {
    for text in [
        "x = 3, y = 3 bo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$\n3o!",
        "x = 3, y = 3, rule = Day & Night b o$2b o$3o! A glider, with x = 3",
        "x = 3, y = 3, rule = B3/S23:T9,9\t.A$2.A$3A!",
    ] {
        assert_eq!(picture_of(text), "010/001/111", "{text}");
    }
    assert!(picture_of("x = 3, y = 3, rule = B3/S23bo$2bo$3o!").contains("joined to the cells"));
}

#[test]
fn a_second_pattern_is_reported_with_its_line() {
    for (second, line) in
        [("\nAnother:\nx = 1, y = 1\no!", 3), (" x = 1, y = 1 o!", 1), ("\no$o!", 2)]
    {
        let document = read(format!("2o!{second}").as_bytes(), None).unwrap();
        let expected =
            format!("line {line}: a second pattern starts here; only the first is opened");
        assert_eq!((picture(&document).as_str(), document.warnings), ("11", vec![expected]));
    }
}

#[test]
fn a_table_is_found_in_a_parent_folder_or_a_rules_folder() {
    for (name, place) in [("Fall", "Patterns"), ("3n+1", "Rules"), ("B9", "Patterns/Deep/Rules")] {
        let root = tempfile::tempdir().unwrap();
        let write = |folder: &str, file: &str, text: &str| {
            let path = root.path().join(folder).join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, text).map(|()| path).unwrap()
        };
        let pattern = write("Patterns/Deep", "a.rle", &FALLING.replace("Fall", name));
        let mut tables = Tables::default();
        assert_eq!(tables.open(&pattern, None).unwrap_err().missing_table(), Some(name));

        let table = write(place, &format!("{name}.rule"), &TABLE.replace("Fall", name));
        assert_eq!(tables.open(&pattern, None).unwrap().rule.unwrap().to_string(), name);

        let text = FALLING.replace("Fall", name);
        assert_eq!(tables.read_text(&text, None).unwrap_err().missing_table(), Some(name));
        tables.add_folder(table.parent().unwrap().to_owned());
        assert_eq!(picture(&tables.read_text(&text, None).unwrap()), "12");

        write(place, "WireWorld.rule", TABLE);
        let wires = write("Patterns/Deep", "b.rle", &FALLING.replace("Fall", "WireWorld"));
        assert_eq!(Tables::default().open(&wires, None).unwrap().rule, Some(rule("wireworld")));
    }
}
