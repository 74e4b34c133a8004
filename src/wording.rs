//! Descriptions of worlds, cells and objects that the window and the command line share.

use std::path::Path;

use crate::rule::{Rule, letter_of};
use crate::sim::census::{Census, Escaping, FoundObject, Species};
use crate::sim::sweep::SweepCensus;
use crate::sim::{CheckMode, CheckReport, PaneStability, Probe, Stability, Stable, Verdict};
use crate::words::grouped;
use crate::world::{Area, Edges, Offset, Spec};

/// The last component of a path, for use in messages.
pub(crate) fn short_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

/// The letter that labels the pane with this index.
pub(crate) fn pane_letter(index: usize) -> char {
    char::from(b'A' + index as u8)
}

/// A pane's letter and rule, as in a legend.
pub(crate) fn pane_title(index: usize, rule: Rule) -> String {
    format!("{}  {}", pane_letter(index), rule.title())
}

/// One part of the seating puzzle, and the rule that solves it.
pub(crate) struct PuzzlePart {
    pub rule: Rule,
    pub title: &'static str,
    pub neighbours: &'static str,
}

/// The two parts of Advent of Code 2020, day 11.
pub(crate) const PUZZLE_PARTS: [PuzzlePart; 2] = [
    PuzzlePart { rule: Rule::SEATS, title: "Part 1", neighbours: "adjacent seats" },
    PuzzlePart { rule: Rule::SEATS_VISIBLE, title: "Part 2", neighbours: "seats in sight" },
];

pub(crate) fn edges_title(edges: Edges) -> &'static str {
    match edges {
        Edges::Torus => "Torus",
        Edges::Bounded => "Bounded",
        Edges::Plane => "Plane",
        Edges::Strip(_) => "Strip",
        Edges::Tube(_) => "Tube",
        Edges::ShiftedTorus { .. } => "Shifted torus",
        Edges::Klein { .. } => "Klein bottle",
        Edges::CrossSurface => "Cross-surface",
        Edges::Sphere => "Sphere",
    }
}

/// A world's edges and size, as in `Torus, 64x64`.
pub(crate) fn describe_world(spec: Spec) -> String {
    let title = edges_title(spec.edges);
    match spec.edges {
        Edges::Plane => "Unbounded plane".to_owned(),
        Edges::Strip(along) | Edges::Tube(along) => {
            format!("{title}, {} cells wide", along.first([spec.size.width, spec.size.height])[1])
        }
        _ => format!("{title}, {}", spec.size),
    }
}

/// The noun that follows a population, such as `live cells`.
pub(crate) fn population_noun(rule: Rule, population: u64) -> &'static str {
    match (rule.is_seats(), population) {
        (true, 1) => "occupied seat",
        (true, _) => "occupied seats",
        (false, 1) => "live cell",
        (false, _) => "live cells",
    }
}

/// A state's name, followed by its number if several states share the name.
pub(crate) fn state_title(rule: Rule, state: u8) -> String {
    let name = rule.state_name(state);
    match state {
        _ if rule.is_seats() => format!("{name} seat"),
        2.. if rule.colours().is_none() => format!("{name}, state {state}"),
        _ => name.to_owned(),
    }
}

/// Describes the result of a search for stability. `format_number` formats the numbers in it.
pub(crate) fn describe_stability(
    PaneStability { verdict, population }: PaneStability,
    max_steps: u64,
    format_number: impl Fn(u64) -> String,
) -> String {
    let limit = format_number(max_steps);
    let Stability { stable: Stable { generation, period }, displacement, escaping } = match verdict
    {
        Verdict::Stable(stability) => stability,
        Verdict::Growing => {
            return format!("not stable within {limit} generations: the world keeps growing");
        }
        Verdict::NotFound => return format!("no repeat was seen within {limit} generations"),
    };
    let (from, repeat) = (format_number(generation), format_number(period));
    match (displacement, escaping) {
        _ if population == 0 && (period == 1 || escaping.is_some()) => {
            format!("the world dies out at generation {from}")
        }
        (None, Some(Escaping { count, name })) => {
            let verb = if count == 1 { "escapes" } else { "escape" };
            format!(
                "stable at generation {from}; {} {verb}",
                quantity(count, name.unwrap_or("spaceship"))
            )
        }
        (Some(Offset { x, y }), _) if [x, y] != [0, 0] => {
            format!("repeats from generation {from} with period {repeat}, moving by {x},{y}")
        }
        _ if period == 1 => format!("still from generation {from} (period 1)"),
        _ if period == u64::MAX => {
            format!("repeats from generation {from} with a period of 2^64 or more")
        }
        _ => format!("repeats from generation {from} with period {repeat}"),
    }
}

/// Explains what will happen to a world that starts with no live cells.
pub(crate) fn describe_empty_start(spec: Spec) -> &'static str {
    match (spec.rule.is_seats(), spec.fills_from_nothing(), spec.has_floor) {
        (true, ..) => "every seat starts empty, and the first generation fills them all",
        (_, true, _) => "no cells start alive, but this rule has births with no live neighbours",
        (_, _, true) => "only occupied seats count as live cells, and this layout has none",
        _ => "no cells start alive, and this rule has no births without live neighbours",
    }
}

/// Describes the fraction of the cells that a check compared, to two significant digits.
pub(crate) fn describe_coverage(report: CheckReport) -> String {
    let percent = 100.0 * report.share;
    match report.mode {
        CheckMode::Full => "every cell".to_owned(),
        CheckMode::Sample if percent == 0.0 => "an empty sample (no pass was run)".to_owned(),
        CheckMode::Sample => format!("a sample of {}% of the cells", two_digits(percent)),
    }
}

/// Describes a cell's state, its next state, and the part of the rule that causes the transition.
pub(crate) fn describe_cell(probe: &Probe) -> String {
    let (rule, count) = (probe.rule, probe.neighbours().0.count_ones());
    let state = rule.state_name(probe.state);
    let Some(next) = probe.next_state() else {
        return format!("a seat with a line of sight of over {} cells", Probe::MAX_SIGHT_DISTANCE);
    };
    if !probe.is_seat {
        return "floor, which never changes".to_owned();
    }
    if rule.block().is_none() {
        return match next == probe.state {
            true => format!("{}: unchanged", state_title(rule, next)),
            false => {
                format!("{}: becomes {}", state_title(rule, probe.state), state_title(rule, next))
            }
        };
    }
    if let Some(tolerance) = rule.tolerance() {
        let neighbours = quantity(count.into(), "occupied neighbour");
        return match (probe.state, next) {
            (0, 0) => format!("{state}, {neighbours}: stays empty until there are none"),
            (0, _) => format!("{state}, {neighbours}: becomes occupied"),
            (_, 0) => {
                format!("{state}, {neighbours}: becomes empty, as that is {tolerance} or more")
            }
            _ => {
                format!("{state}, {neighbours}: stays occupied, as that is fewer than {tolerance}")
            }
        };
    }
    let shape =
        letter_of(probe.neighbours()).filter(|_| rule.is_isotropic() && !rule.is_totalistic());
    let entry = format!("{count}{}", shape.map(String::from).unwrap_or_default());
    let reason = |half: char, is_present: bool| match (rule.is_isotropic(), is_present) {
        (true, true) => format!("by {half}{entry}"),
        (true, false) => format!("as the rule has no {half}{entry}"),
        (false, _) => "by the table's entry for this arrangement".to_owned(),
    };
    let neighbours = quantity(count.into(), "live neighbour");
    match (probe.state, next) {
        (0, 0) => format!("{state}, {neighbours}: stays dead, {}", reason('B', false)),
        (0, _) => format!("{state}, {neighbours}: is born, {}", reason('B', true)),
        (1, 1) => format!("{state}, {neighbours}: survives, {}", reason('S', true)),
        (1, 0) => format!("{state}, {neighbours}: dies, {}", reason('S', false)),
        (1, _) => format!("{state}, {neighbours}: starts dying, {}", reason('S', false)),
        (state, 0) => {
            format!(
                "dying, in the last state ({state}): becomes dead, regardless of its neighbours"
            )
        }
        (state, _) => {
            format!("dying, in state {state}: goes to state {next}, regardless of its neighbours")
        }
    }
}

/// An object's common name, or else its apgcode, truncated if it is long.
pub(crate) fn species_title(species: &Species) -> String {
    species.name.map_or_else(|| truncated(&species.apgcode), str::to_owned)
}

/// Truncates text to 30 characters, and appends an ellipsis if any were removed.
pub(crate) fn truncated(text: &str) -> String {
    const MAX_CHARS: usize = 30;
    let cut = text.char_indices().nth(MAX_CHARS).map(|(end, _)| end);
    cut.map_or_else(|| text.to_owned(), |end| format!("{}…", &text[..end]))
}

/// A spaceship's speed in lowest terms, such as `c/10 orthogonal` or `(2,1)c/6 oblique`.
pub(crate) fn describe_speed(species: &Species) -> Option<String> {
    let ([larger, smaller], period) = (species.displacement, species.period);
    let divides = |&by: &u32| [larger, smaller, period].iter().all(|it| it.is_multiple_of(by));
    let common = (1..=larger).rev().find(divides)?;
    let [larger, smaller, period] = [larger, smaller, period].map(|number| number / common);
    let cells = if larger == 1 { String::new() } else { larger.to_string() };
    let generations = if period == 1 { String::new() } else { format!("/{period}") };
    Some(match smaller {
        0 => format!("{cells}c{generations} orthogonal"),
        _ if smaller == larger => format!("{cells}c{generations} diagonal"),
        _ => format!("({larger},{smaller})c{generations} oblique"),
    })
}

/// An object's period and speed, such as `period 4, c/4 diagonal`.
pub(crate) fn describe_behaviour(species: &Species) -> String {
    match (describe_speed(species), species.period) {
        (Some(speed), period) => format!("period {period}, {speed}"),
        (None, 1) => "still life".to_owned(),
        (None, period) => format!("period {period}"),
    }
}

/// An object's population and bounding box.
pub(crate) fn describe_extent(find: &FoundObject) -> String {
    let Area { corner, size } = find.trajectory.area;
    format!("{} cells in {size} at {},{}", find.cells, corner.x, corner.y)
}

/// Summarises a census: the numbers of objects, of species and of unsettled cells.
pub(crate) fn describe_census(census: &Census) -> String {
    let found = format!(
        "{} of {}",
        quantity(census.objects(), "object"),
        quantity(census.entries.len() as u64, "kind")
    );
    let found = match census.cells_beyond_limits {
        0 => found,
        cells => format!(
            "{found}, {} in objects beyond the limits of size or period",
            quantity(cells, "cell")
        ),
    };
    match census.unsettled_cells {
        0 => format!("{found}, and nothing unsettled"),
        cells => format!(
            "{found}, and {} ({}%)",
            quantity(cells, "unsettled cell"),
            two_digits(100.0 * cells as f64 / census.cells() as f64)
        ),
    }
}

/// Summarises the objects of a sweep's worlds.
pub(crate) fn describe_sweep_census(census: &SweepCensus) -> String {
    let found = format!(
        "{} of {} in {}",
        quantity(census.objects(), "object"),
        quantity(census.entries().len() as u64, "kind"),
        quantity(census.worlds(), "world")
    );
    match census.unsettled_worlds() {
        0 => found,
        worlds => format!("{found}, {} of which also left unsettled cells", grouped(worlds)),
    }
}

/// The warning for a census that exhausted its budget for finding long periods.
pub(crate) const CENSUS_INCOMPLETE: &str = "there are too many unsettled cells to search them all, so objects with long periods may be missing";

/// A number followed by a noun with a regular plural, such as `3 objects`.
pub(crate) fn quantity(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Formats a percentage to two significant digits, or as a whole number from 100.
fn two_digits(percent: f64) -> String {
    format!("{percent:.*}", (1.0 - percent.log10().floor()).max(0.0) as usize)
}
