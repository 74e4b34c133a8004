//! Boards in other marks, with headings, and as lists of coordinates.

use super::*;

#[test]
fn every_form_of_a_board_gives_its_cells() {
    for text in [
        MARKS,
        PANDAS,
        POINTS,
        "-X-\n--x\nXXX",
        "_#_\n__#\n###",
        ".@.\n..@\n@@@",
        ".1.\n..1\n111",
        "0X0\n00X\nXXX",
        "- # -\n- - #\n# # #",
        "\u{2b1c}\u{fe0f}\u{2b1b}\u{2b1c}\n\u{2b1c}\u{2b1c}\u{2b1b}\n\u{2b1b}\u{2b1b}\u{2b1b}",
        ",x,\n,,x\nx,x,x",
        "sep=;\n;\"X\";\n;;X\nX;X;X",
        "\tx\t\n\t\tx\nx\tx\tx\n",
        "3\n3\n.*.\n..*\n***",
        "3x3\n010\n001\n111",
        "3\n0 1 0\n0 0 1\n1 1 1",
        "3,3,\n0,1,0\n0,0,1\n1,1,1",
        "0,255,0\n0,0,255\n255,255,255",
        "0,1,2\n0,1,0\n0,0,1\n1,1,1",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",0,0,1\n\"3\",1,1,1",
        "\t0\t1\t2\n0\t0\t1\t0\n1\t0\t0\t1\n2\t1\t1\t1",
        "Y;X\n0;1\n1;2\n2;0\n2;1\n2;2\n;\n",
        ",x,y\n0,1.0,-7\n1,2.0,-6\n2,0.0,-5\n3,1.0,-5\n4,2.0,-5",
        "\tx\ty\n0\t1\t0\n1\t2\t1\n2\t0\t2\n3\t1\t2\n4\t2\t2",
    ] {
        assert_eq!(picture_of(text), "010/001/111", "{text}");
    }
}

#[test]
fn a_row_that_resembles_a_size_stays_a_row() {
    for (text, expected) in [
        ("11\n11", "11/11"),
        ("2\n11\n10", "11/10"),
        ("1,1\n0,1", "11/01"),
        ("101\n010", "101/010"),
        ("2 3\n101\n010", "101/010"),
        ("3 2\n101\n010", "101/010"),
        ("\t\t\nx\t\tx\n\t\t\n", "000/101/000"),
    ] {
        assert_eq!(picture_of(text), expected, "{text}");
    }
}

#[test]
fn a_doubtful_board_is_refused_with_the_cause() {
    for (text, expected) in [
        ("4 3\n010\n001\n111", "line 1: this line is neither a valid row nor the size"),
        ("-X-\n--X\nXOX", "line 3, column 2: unexpected 'O'; this board already uses 'X'"),
        ("-X-\n--X\n.X-", "line 3, column 1: unexpected '.'"),
        ("-X-\n--X\nXX", "line 3: this row has 2 cells"),
        (",0,1,2\n0,0,1,0\n0,0,0,1", "line 3: the header on line 1 has an index column"),
        (",0,1,2\n", "no cells"),
        ("x,y,alive\n1,2,0", "line 1: a list of live cells has only the columns x and y"),
        ("x,y\n1,2.5", "line 2: y must be a whole number"),
        ("x;y\n1,000;2", "line 2: x must be a whole number"),
        ("x,y\n1,2,3", "line 2: this row has 3 fields"),
    ] {
        assert!(picture_of(text).contains(expected), "{text:?}: {}", picture_of(text));
    }
}

#[test]
fn column_numbers_that_are_also_states_are_ambiguous() {
    let under_star_wars = |text: &str| read(text.as_bytes(), Some(rule("star-wars")));
    let message = under_star_wars("0,1,2,3\n3,0,0,1").unwrap_err().to_string();
    assert!(message.starts_with("line 1: this row is ambiguous"), "{message}");
    assert_eq!(picture(&under_star_wars("0.0,1,2,3\n3,0,0,1").unwrap()), "0123/3001");
    assert_eq!(picture(&under_star_wars(",0,1,2\n0,0,1,2").unwrap()), "012");
}
