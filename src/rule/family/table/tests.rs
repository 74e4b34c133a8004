//! Reading rule tables, refusing broken ones, and their trees.

use fastrand::Rng;

use crate::rule::family::testing::{Patch, assert_forms_match_definition, counted_of};
use crate::rule::{NamedRule, Neighbourhood, Rule};
use crate::testing::rule as parsed;

const HEAD: &str = "@RULE Test\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n";

/// Each cell takes the state of the one to its north.
const FALLING: &str = "num_states=2\nnum_neighbors=4\nnum_nodes=9\n\
                       1 0 0\n2 0 0\n3 1 1\n4 2 2\n1 1 1\n2 4 4\n3 5 5\n4 6 6\n5 3 7\n";

fn table(text: &str) -> Rule {
    Rule::from_table_text(text, "Fallback").unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn head(states: u32, neighbourhood: &str, symmetry: &str) -> String {
    format!("@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n")
}

/// Declares `a0` to `a8`, each of which stands for every state.
fn wildcards(states: u32) -> String {
    let all: Vec<String> = (0..states).map(|state| state.to_string()).collect();
    (0..9).map(|index| format!("var a{index}={{{}}}\n", all.join(","))).collect()
}

fn next(rule: Rule, block: [u8; 9]) -> u8 {
    rule.next_state(&mut Patch::block(block))
}

#[test]
fn built_in_tables_follow_their_definitions() {
    let (wires, cyclic) = (parsed("wireworld"), parsed("Cyclic"));
    let mut random = Rng::with_seed(1);
    for _ in 0..3000 {
        let block = [0; 9].map(|_| random.u8(..4));
        let heads = block.iter().filter(|&&state| state == 1).count();
        let expected = [0, 2, 3, if (1..=2).contains(&heads) { 1 } else { 3 }];
        assert_eq!(next(wires, block), expected[usize::from(block[4])]);

        let block = [0; 9].map(|_| random.u8(..14));
        let following = (block[4] + 1) % 14;
        let moves_on = [1, 3, 5, 7].iter().any(|&at| block[at] == following);
        assert_eq!(next(cyclic, block), if moves_on { following } else { block[4] });
    }
    assert_forms_match_definition(wires, 3000);
    assert_forms_match_definition(cyclic, 3000);
    let [test] = &counted_of(wires).unwrap().tests[..] else { panic!("WireWorld is one test") };
    assert_eq!((&test.states[..], test.rule.to_string().as_str()), (&[1][..], "B12/S12"));
}

#[test]
fn the_first_match_wins_and_a_repeated_variable_has_one_value() {
    let rule = table(&format!(
        "{HEAD}010000\nvar a={{1,2}}\nvar b={{a}}\n0,a,a,0,0,a\n0,a,b,0,0,0\n0 a 0 0 0 2"
    ));
    assert_eq!(next(rule, [0, 0, 0, 0, 0, 2, 0, 2, 0]), 2);
    assert_eq!(next(rule, [0, 1, 0, 0, 0, 2, 0, 0, 0]), 0);
    assert_eq!(next(rule, [0, 0, 0, 1, 0, 0, 0, 0, 0]), 0);
    assert_eq!(next(rule, [0, 0, 0, 2, 0, 0, 0, 0, 0]), 2);
    assert_eq!(next(rule, [0, 0, 0, 2, 1, 0, 0, 0, 0]), 1);
}

#[test]
fn each_symmetry_has_its_number_of_images() {
    for (neighbourhood, line, images) in [
        (
            "vonNeumann",
            "0,1,2,0,0,1",
            &[
                ("none", 1),
                ("rotate4", 4),
                ("rotate4reflect", 8),
                ("reflect_horizontal", 2),
                ("permute", 12),
            ][..],
        ),
        (
            "Moore",
            "0,1,2,0,0,0,0,0,0,1",
            &[
                ("rotate4", 4),
                ("rotate8", 8),
                ("rotate4reflect", 8),
                ("rotate8reflect", 16),
                ("reflect_horizontal", 2),
                ("permute", 56),
            ],
        ),
        (
            "hexagonal",
            "0,1,2,0,0,0,0,1",
            &[
                ("rotate2", 2),
                ("rotate3", 3),
                ("rotate6", 6),
                ("rotate6reflect", 12),
                ("permute", 30),
            ],
        ),
        ("oneDimensional", "0,1,2,1", &[("none", 1), ("reflect", 2), ("permute", 2)]),
    ] {
        for &(symmetry, expected) in images {
            let rule = table(&(head(3, neighbourhood, symmetry) + line));
            let places = || (0..9).filter(|&at| at != 4);
            let pairs = places().flat_map(|one| places().map(move |two| [one, two]));
            let block = |[one, two]: [usize; 2]| {
                std::array::from_fn(|at| if at == one { 1 } else { 2 * u8::from(at == two) })
            };
            assert_eq!(pairs.filter(|&pair| next(rule, block(pair)) == 1).count(), expected);
        }
    }
}

#[test]
fn trees_of_random_tables_match_the_definition() {
    let mut random = Rng::with_seed(2);
    let mut counted = 0;
    for (neighbourhood, neighbours, symmetries) in [
        ("vonNeumann", 4, "none rotate4 rotate4reflect reflect_horizontal permute"),
        (
            "Moore",
            8,
            "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute",
        ),
        ("hexagonal", 6, "none rotate2 rotate3 rotate6 rotate6reflect permute"),
        ("oneDimensional", 2, "none reflect permute"),
    ] {
        for (symmetry, round) in symmetries.split(' ').flat_map(|it| (0..6).map(move |n| (it, n))) {
            // Every other table sees only state 1 among its neighbours, so it may have tests.
            let (states, seen) = (2 + round / 2, if round % 2 == 0 { "0 1 p q" } else { "1" });
            let mut text = head(states, neighbourhood, symmetry) + &wildcards(states);
            text += &format!("var q={{1,0}}\nvar p={{{},1}}\n", states - 1);
            for _ in 0..8 {
                let mut words = vec![random.u32(..states).to_string()];
                for place in 0..neighbours {
                    let word = random.choice(seen.split(' ').collect::<Vec<_>>()).unwrap();
                    words.push(if random.bool() { word.to_owned() } else { format!("a{place}") });
                }
                let bound = words.iter().find(|&word| word == "p").cloned();
                let next = bound.unwrap_or_else(|| random.u32(..states).to_string());
                text += &format!("{},{next}\n", words.join(","));
            }
            let rule = table(&text);
            counted += usize::from(states > 2 && counted_of(rule).is_some());
            assert_forms_match_definition(rule, 1000);
        }
    }
    assert!(counted > 10, "{counted}");
}

#[test]
fn a_tree_asks_north_first_and_the_centre_last() {
    let rule = table(FALLING);
    assert_eq!(
        [next(rule, [0, 1, 0, 0, 0, 0, 0, 0, 0]), next(rule, [1, 0, 1, 1, 1, 1, 1, 1, 1])],
        [1, 0]
    );
    assert_eq!(rule.neighbourhood(), Neighbourhood::VonNeumann);
    assert_forms_match_definition(rule, 200);
}

#[test]
fn the_kept_text_reads_back_as_the_same_rule() {
    let windows = format!("\u{feff}{}", HEAD.replace('\n', "\r\n"));
    for (text, name) in [
        (HEAD, "Test"),
        (&windows, "Test"),
        (&HEAD[11..], "Fallback"),
        (&HEAD[18..], "Fallback"),
        (FALLING, "Fallback"),
    ] {
        let rule = table(text);
        assert_eq!(rule.to_string(), name);
        assert_eq!(Rule::from_table_text(rule.table_text().unwrap(), "Other"), Ok(rule));
    }
    assert_eq!(Rule::from_table_text(FALLING, "../my rule:2").unwrap().to_string(), "_my_rule_2");
    let namesake = table(&HEAD.replace("Test", "WireWorld"));
    assert!(namesake != parsed("WireWorld") && NamedRule::of(namesake).is_none());
}

#[test]
fn states_have_names_and_colours() {
    let rule = table(
        &(head(4, "Moore", "none")
            + "@NAMES\n1 live wire\n9 unused\n@COLORS\nSome prose.\n\
        0 1 2 3 ground\n0 0 0 200 100 50\n3 9 9 9 # last\n7 1 1 1\n@ICONS\ncircles"),
    );
    assert_eq!([1, 2].map(|state| rule.state_name(state)), ["live wire", "state 2"]);
    assert_eq!(rule.colours().unwrap(), [[1, 2, 3], [0, 0, 0], [100, 50, 25], [9, 9, 9]]);
    let defaults = table(&head(256, "Moore", "none")).colours().unwrap();
    assert_eq!(defaults.iter().collect::<std::collections::BTreeSet<_>>().len(), 256);
}

#[test]
fn mistakes_are_named_with_their_line() {
    let after_head = |lines: &str| format!("{HEAD}{lines}");
    let tree = |from, to| format!("@TREE\n{}", FALLING.replace(from, to));
    for (text, expected) in [
        ("@RULE Test\n@COLORS\n".to_owned(), "line 1: the rule has no @TABLE or @TREE"),
        ("@RULE Test\n\n@TABLE\n".to_owned(), "line 3: n_states is missing"),
        (HEAD.replace(":3", ":257"), "line 3: n_states must be from 2 to 256"),
        (HEAD.replace("vonNeumann", "Margolus"), "line 4: neighborhood must be vonNeumann"),
        (HEAD.replace("rotate4", "rotate8"), "line 5: symmetries must be one of none, rotate4,"),
        (HEAD.replace("symmetries:rotate4", "000001"), "line 5: symmetries is missing"),
        (after_head("symmetries:none"), "line 6: symmetries is set again"),
        (after_head("var a={}"), "line 6: a variable declaration"),
        (after_head("var a={0,b}"), "line 6: \"b\" is neither"),
        (after_head("# note\n\n0,0,0,0,3,1"), "line 8: there is no state 3"),
        (after_head("00001"), "line 6: the line needs 6 entries but has 5"),
        (after_head("0,0,0,0,0,1,1"), "line 6: the line needs 6 entries but has 7"),
        (after_head("var a={0,1}\n0,0,0,0,1,a"), "line 7: the new state \"a\""),
        (after_head("@COLORS\n1 0 300 0"), "line 7: a colour must be"),
        (tree("neighbors=4", "neighbors=6"), "line 3: num_neighbors must be 4 or 8"),
        (tree("nodes=9", "nodes=8"), "line 1: num_nodes is 8 but the tree has 9"),
        (tree("nodes=9", "nodes=4000000000"), "line 5: the rule's decision tree has more than"),
        (tree("1 0 0", "1 0 x"), "line 5: \"x\" is not a whole number"),
        (tree("1 0 0", "1 0 2"), "line 5: there is no state 2"),
        (tree("2 0 0", "6 0 0"), "line 6: a node's level must be from 1 to 5"),
        (tree("3 1 1", "3 1 0"), "line 7: node 0 is not"),
        (tree("5 3 7", "1 0 1"), "line 1: the last node is the root"),
    ] {
        let message = Rule::from_table_text(&text, "Test").unwrap_err().to_string();
        assert!(message.starts_with(expected), "{text}: {message}");
    }
    assert!(Rule::from_table_text(FALLING, "").unwrap_err().to_string().contains("no name"));
}

#[test]
fn tables_that_expand_too_far_are_refused() {
    let refusal = |text: String| Rule::from_table_text(&text, "Test").unwrap_err().to_string();
    let start = |symmetry| head(256, "Moore", symmetry) + &wildcards(256);
    let message = refusal(start("none") + "0,a0,a0,a1,a1,a2,a2,0,0,1");
    assert!(message.starts_with("line 14: the table expands to more than"), "{message}");
    let message = refusal(start("rotate8") + "0,a0,a1,a2,a3,a0,a1,a4,a5,a0");
    assert!(message.contains("more than the limit"), "{message}");
    assert!(refusal("#".repeat(super::error::MAX_BYTES + 1)).contains("limit of 8 MiB"));
}

#[test]
fn a_table_that_is_too_complex_for_one_tree_takes_several_passes() {
    let post = include_str!("../../../../tests/data/posts/many-states.rle");
    let rule = table(&post[post.find("@RULE").unwrap()..]);
    assert!(matches!(rule.form(), crate::rule::CompiledRule::Tree(tree) if tree.inputs.len() > 9));
    assert_forms_match_definition(rule, 5000);
}
