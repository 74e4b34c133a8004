//! Runs each pattern on an endless plane, and looks for the outcome in its description.

use std::collections::BTreeMap;

use super::*;
use crate::sim::NoObserver;
use crate::words::grouped;
use crate::{Engine, Simulation, Size, World, WorldOptions};

/// The live cells as `[x, y]`, sorted.
type Plane = Vec<[i32; 2]>;

fn generations(entry: &Entry) -> impl Iterator<Item = Plane> + use<> {
    let clip = entry.clip();
    let live = clip.size().region().cells().filter(|&cell| clip.state(cell) == 1);
    let mut first: Plane = live.map(|cell| [cell.x as i32, cell.y as i32]).collect();
    first.sort_unstable();
    std::iter::successors(Some(first), |plane| {
        // Each live cell votes for the nine places around it, its own included.
        let mut votes: Plane = (0..9)
            .flat_map(|way| plane.iter().map(move |[x, y]| [x + way % 3 - 1, y + way / 3 - 1]))
            .collect();
        votes.sort();
        let lives = |votes: &&[[i32; 2]]| {
            votes.len() == 3 || (votes.len() == 4 && plane.binary_search(&votes[0]).is_ok())
        };
        Some(votes.chunk_by(|a, b| a == b).filter(lives).map(|votes| votes[0]).collect())
    })
}

/// When the first shape comes back, and how far it has moved by then.
fn first_return(entry: &Entry) -> (usize, [i32; 2]) {
    let first = generations(entry).next().unwrap();
    let returns = generations(entry).enumerate().skip(1).take(100).find_map(|(period, plane)| {
        let shift = [0, 1].map(|axis| plane[0][axis] - first[0][axis]);
        let moved = first.iter().map(|[x, y]| [x + shift[0], y + shift[1]]);
        moved.eq(plane).then_some((period, shift))
    });
    returns.unwrap_or_else(|| panic!("{} never comes back", entry.name))
}

#[track_caller]
fn assert_states(entry: &Entry, fact: &str) {
    assert!(entry.description.contains(fact), "{}: {fact:?}", entry.name);
}

fn of_kind(kind: PatternKind) -> impl Iterator<Item = &'static Entry> {
    PATTERNS.iter().filter(move |entry| entry.kind == kind)
}

#[test]
fn still_lifes_stay_and_oscillators_have_their_period() {
    for entry in of_kind(PatternKind::StillLife) {
        assert_eq!(first_return(entry), (1, [0, 0]), "{}", entry.name);
    }
    for entry in of_kind(PatternKind::Oscillator) {
        let (period, shift) = first_return(entry);
        assert_eq!(shift, [0, 0], "{}", entry.name);
        assert_states(entry, &format!("period {period}."));
    }
}

#[test]
fn spaceships_have_their_speed() {
    for entry in of_kind(PatternKind::Spaceship) {
        let (period, [x, y]) = first_return(entry);
        let speed = match x.abs().max(y.abs()) as usize {
            cells if period % cells == 0 => format!(" c/{}", period / cells),
            cells => format!(" {cells}c/{period}"),
        };
        let direction = match (x, y) {
            (_, 0) => "sideways",
            (0, ..0) => "upwards",
            _ if x.abs() == y.abs() => "diagonally",
            _ => "some other way",
        };
        assert_states(entry, &format!("{speed} {direction}, with period {period}."));
    }
}

#[test]
fn guns_and_puffers_grow_by_the_same_in_every_period() {
    for entry in of_kind(PatternKind::Gun).chain(of_kind(PatternKind::Puffer)) {
        let length = if entry.kind == PatternKind::Gun { 500 } else { 2500 };
        let late = generations(entry).take(length).skip(length * 3 / 5);
        let populations: Vec<i64> = late.map(|plane| plane.len() as i64).collect();
        let growth = |period: usize| populations.windows(period + 1).map(move |w| w[period] - w[0]);
        let is_steady = |&period: &usize| growth(period).min() == growth(period).max();
        let period = (1..).find(is_steady).unwrap();
        assert!(growth(period).all(|cells| cells > 0), "{}", entry.name);
        assert_states(entry, &format!("period {period}."));
    }
}

#[test]
fn methuselahs_have_their_lifespan() {
    for entry in of_kind(PatternKind::Methuselah) {
        let stated: usize =
            entry.description.replace(|c: char| !c.is_ascii_digit(), "").parse().unwrap();
        // What is left are still lifes, blinkers and gliders. Four generations on there are as many
        // cells, and as many of them are about to move.
        let planes: Vec<Plane> = generations(entry).take(stated + 100).collect();
        let census: Vec<_> = planes
            .windows(5)
            .map(|w| {
                (w[0].len(), w[0].iter().filter(|cell| w[4].binary_search(cell).is_err()).count())
            })
            .collect();
        let lifespan = census.windows(5).rposition(|w| w[0] != w[4]).unwrap() + 1;
        assert_states(entry, &format!("after {} generations", grouped(lifespan as u64)));
        assert_states(entry, if planes[lifespan].is_empty() { "vanish" } else { "settle" });
    }
}

#[test]
fn a_search_looks_at_names_first_and_then_at_kinds_and_descriptions() {
    let names = |query| search(query).map(|entry| entry.name).collect::<Vec<_>>();
    assert_eq!(names(" ").len(), PATTERNS.len());
    assert_eq!(names("GLIDER")[..3], ["Glider", "Gosper glider gun", "Simkin glider gun"]);
    assert_eq!(names("oscillator period 15"), ["Pentadecathlon"]);
    assert!(names("unicorn").is_empty());
}

/// The cells that are not in state 0 after a named rule has run from its usual start, with their
/// positions relative to the first cell.
fn run_from_start(name: &str, generations: u64) -> BTreeMap<[i64; 2], u8> {
    const SIDE: u32 = 128;
    let options = WorldOptions::default().with_size(Size::square(SIDE));
    let start = World::from_document(&start_for(crate::testing::rule(name)).unwrap(), options);
    let mut world = Simulation::new(&start.unwrap(), Engine::Cpu).unwrap();
    world.advance_to(generations, &mut NoObserver).unwrap();
    let clip = world.clip(Size::square(SIDE).region().into()).unwrap();
    let cells = clip.size().region().cells().filter(|&cell| clip.state(cell) != 0);
    let relative = |along: u32| i64::from(along) - i64::from(SIDE / 2);
    cells.map(|cell| ([cell.x, cell.y].map(relative), clip.state(cell))).collect()
}

#[test]
fn wolfram_rules_draw_the_rows_of_their_boolean_formulas() {
    let rule_30: fn([bool; 3]) -> bool = |[left, centre, right]| left ^ (centre | right);
    let rule_110 = |[left, centre, right]: [bool; 3]| (centre | right) & !(left & centre & right);
    for (name, formula) in [("rule-30", rule_30), ("rule-110", rule_110)] {
        let mut expected = BTreeMap::from([([0, 0], 1)]);
        for (y, x) in (1..=50).flat_map(|y| (-y..=y).map(move |x| (y, x))) {
            if formula([x - 1, x, x + 1].map(|x| expected.contains_key(&[x, y - 1]))) {
                expected.insert([x, y], 1);
            }
        }
        assert_eq!(run_from_start(name, 50), expected, "{name}");
    }
}

#[test]
fn langton_s_ant_walks_as_its_definition_says() {
    // This is long enough for the highway to have started.
    const STEPS: u64 = 10_500;
    const DIRECTIONS: [[i64; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];
    let (mut cells, mut at, mut heading) = (BTreeMap::new(), [0, 0], 0);
    for _ in 0..STEPS {
        if cells.remove(&at).is_some() {
            heading = (heading + 3) % 4;
        } else {
            heading = (heading + 1) % 4;
            cells.insert(at, 1);
        }
        at = [0, 1].map(|axis| at[axis] + DIRECTIONS[heading][axis]);
    }
    let ant = if cells.contains_key(&at) { 6 } else { 2 } + heading as u8;
    cells.insert(at, ant);
    assert_eq!(run_from_start("langtons-ant", STEPS), cells);
    assert!(start_for(Rule::LIFE).is_none());
}
