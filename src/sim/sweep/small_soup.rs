//! Runs a small two-state soup on the plane, many times faster than a general engine.

use super::objects::WorldObjects;
use super::{Length, SweepRow};
use crate::cancel::CancelToken;
use crate::engine::{LeafHistory, LeafList, SimdLevel};
use crate::sim::census::{Ash, CensusSettings, Scope, Surveyor, Tracing};
use crate::sim::{Error, Result, Stable};
use crate::world::{Edges, Size, Spec};

/// A larger soup would soon fill a [`LeafHistory`].
const MAX_SOUP_SIZE: Size = Size::square(128);

/// A soup is run past its limit only while it has at most this many cells.
const MAX_LATE_POPULATION: u64 = 2048;

/// A soup is examined when its population repeats after one of these numbers of generations. Nearly every
/// period divides the first, and most others divide the second.
const LAGS: [u64; 2] = [24, 840];

/// The numbers of consecutive passes with a repeated population after which a soup is first examined, its
/// unsettled cells are traced, and its spaceships are traced as well.
const FIRST_STREAK: u32 = 3;
const TRACING_STREAK: u32 = 16;
const SPACESHIP_STREAK: u32 = 128;

/// A soup that has been run to its end.
pub(super) struct FinishedSoup {
    cells: LeafList,
    pub row: SweepRow,
    /// The objects, if the soup is stable.
    ash: Option<Ash>,
}

/// Runs the world of a blank `row`, reusing `history` if possible. Returns `None` if the world does not
/// suit this method, or outgrows it.
pub(super) fn run(
    history: &mut Option<LeafHistory>,
    level: SimdLevel,
    surveyor: &mut Surveyor,
    row: SweepRow,
    length: Length,
    cancel: &CancelToken,
) -> Result<Option<FinishedSoup>> {
    let spec = row.spec;
    let is_suitable = spec.edges == Edges::Plane
        && spec.rule.states() == 2
        && MAX_SOUP_SIZE.holds(spec.size)
        && CensusSettings::check_supported(spec).is_ok()
        && (length.seeks_repeat() || length.limit() <= LeafHistory::MAX_GENERATION);
    if !is_suitable {
        return Ok(None);
    }
    let rules = spec.step_rules()?;
    history.take_if(|it| it.rules() != rules);
    let history = history.get_or_insert_with(|| LeafHistory::new(rules, level));
    history.load(&row.soup.rows(spec.size.region()), spec.edges.origin_of(spec.size));

    let mut found = None;
    if length.seeks_repeat() {
        let Some(ash) = settle(history, spec, length.limit(), surveyor, cancel)? else {
            return Ok(None);
        };
        let matches = |generation| Ok::<_, Error>(matches(history, &ash, generation));
        let generation = ash.first_generation(0, matches, || Ok(cancel.check()?))?;
        found = (generation <= length.limit())
            .then(|| (Stable { generation, period: ash.period() }, ash));
    }
    let (stable, ash) = found.unzip();
    let generation = stable.map_or(length.limit(), |stable| stable.generation);
    while history.generation() < generation {
        if !history.advance() {
            return Ok(None);
        }
    }
    let cells = history.cells_at(generation);
    let spec = Spec { size: cells.bounds().map_or(Size::default(), |it| it.size), ..spec };
    let (population, changed) = (cells.population(), history.changed_at(generation));
    Ok(Some(FinishedSoup {
        cells,
        row: SweepRow { spec, generation, population, changed, stable, ..row },
        ash,
    }))
}

/// Advances until the cells are objects that never meet, the history is full, or the soup has grown large
/// after `limit`.
fn settle(
    history: &mut LeafHistory,
    spec: Spec,
    limit: u64,
    surveyor: &mut Surveyor,
    cancel: &CancelToken,
) -> Result<Option<Ash>> {
    let (mut streaks, check_cancelled) = ([0u32; LAGS.len()], || Ok::<_, Error>(cancel.check()?));
    while history.advance() {
        let now = history.generation();
        if now > limit && history.population_at(now) > Some(MAX_LATE_POPULATION) {
            break;
        }
        for (streak, lag) in streaks.iter_mut().zip(LAGS) {
            let earlier = now.checked_sub(lag).and_then(|it| history.population_at(it));
            *streak = if earlier == history.population_at(now) { *streak + 1 } else { 0 };
            if *streak != FIRST_STREAK && !(*streak >= TRACING_STREAK && streak.is_power_of_two()) {
                continue;
            }
            let cells = history.cells_at(now);
            for tracing in [Tracing::Off, Tracing::UntilFailure] {
                let settings = CensusSettings::for_ash(tracing).after_steps(now);
                let needed_streak = match surveyor
                    .survey(settings, cells.reader(spec), |_| check_cancelled())?
                    .into_ash()
                {
                    Some(ash) if ash.is_permanent(check_cancelled)? => return Ok(Some(ash)),
                    Some(_) => SPACESHIP_STREAK,
                    None => TRACING_STREAK,
                };
                if *streak < needed_streak {
                    break;
                }
            }
        }
    }
    Ok(None)
}

/// Whether a generation of the history equals the prediction of `ash`.
fn matches(history: &mut LeafHistory, ash: &Ash, generation: u64) -> bool {
    let population = ash.population_at(generation);
    history.population_at(generation).is_none_or(|it| it == population) && {
        let cells = history.cells_at(generation);
        cells.population() == population
            && ash.cells_at(generation).all(|it| cells.is_alive(it.position))
    }
}

impl FinishedSoup {
    pub(super) fn objects(
        &self,
        surveyor: &mut Surveyor,
        cancel: &CancelToken,
    ) -> Result<WorldObjects> {
        let SweepRow { spec, generation, .. } = self.row;
        if let Some(ash) = &self.ash {
            return Ok(WorldObjects::of_ash(ash, generation));
        }
        let (cells, settings) = (&self.cells, CensusSettings::of(Scope::World, 1));
        let census =
            surveyor.survey(settings, cells.reader(spec), |_| cancel.check())?.into_census();
        Ok(WorldObjects::of_census(&census, generation))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Urgency;
    use crate::engine::Cpu;
    use crate::testing::rule;
    use crate::world::{Density, Soup};

    #[test]
    fn an_exploding_soup_is_not_searched_far_past_its_limit() {
        let (level, size) = (SimdLevel::best(), Size::square(16));
        let spec = Spec { rule: rule("seeds"), size, edges: Edges::Plane, has_floor: false };
        let mut history = LeafHistory::new(spec.step_rules().unwrap(), level);
        let soup = Soup { seed: 1, density: Density::FOR_LIFE };
        history.load(&soup.rows(size.region()), spec.edges.origin_of(size));
        let surveyor = &mut Surveyor::new(Cpu::new(level, Some(1), Urgency::Batch));
        let ash = settle(&mut history, spec, 10, surveyor, &CancelToken::new()).unwrap();
        let population = history.population_at(history.generation()).unwrap();
        assert!(ash.is_none());
        assert!(
            (MAX_LATE_POPULATION..2 * MAX_LATE_POPULATION).contains(&population),
            "{population}"
        );
    }
}
