//! Runs the batches of small worlds for the Sweep view, the atlas and the gallery.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::engines::Engines;
use super::model::atlas;
use super::model::curves::SweepRequest;
use super::model::gallery::{self, RuleProfile};
use super::model::soup_search::{SearchedRule, SoupSearchSettings};
use crate::cancel::CancelToken;
use crate::engine::Backend;
use crate::rule::{NAMED_RULES, Rule};
use crate::sim::census::{Census, CensusSettings, ObjectKind, Scope};
use crate::sim::class::{Class, Outcomes, Trial};
use crate::sim::sweep::{Counting, FinishedWorlds, LifeLikeIndex, List, Sweep, SweepRow};
use crate::sim::{self, NoObserver, Simulation, World, WorldOptions};
use crate::world::{Cell, Density, Size, Soup};

/// Results are sent in batches at this interval, to limit wake-ups of the window.
const BATCH_INTERVAL: Duration = Duration::from_millis(60);

/// A partial result from a [`Measurer`].
pub(crate) enum Measurement {
    /// More rows for the curve with this index.
    Curve(usize, Vec<SweepRow>),
    /// More soups for the searched rule with this index.
    Soups(usize, FinishedWorlds),
    /// The outcomes of one pair of soups for each of the next rules of the atlas.
    Atlas(Vec<Outcomes>),
    RuleProfile(Rule, RuleProfile),
}

/// Runs measurements within a job, and sends the results as the job's progress.
pub(crate) struct Measurer<'a> {
    pub engines: Engines,
    pub cancel: &'a CancelToken,
    pub send: &'a dyn Fn(Measurement),
}

impl Measurer<'_> {
    /// Runs `sweep` and passes its rows to `send` in batches, each a multiple of `group` rows long.
    fn stream(
        &self,
        sweep: &Sweep,
        group: usize,
        mut send: impl FnMut(Vec<SweepRow>),
    ) -> sim::Result<()> {
        let (mut rows, mut last_sent) = (Vec::new(), Instant::now());
        sweep.run_on(&self.engines.fastest(sweep.workload(Counting::Off)), self.cancel, |row| {
            rows.push(row);
            if rows.len().is_multiple_of(group) && last_sent.elapsed() > BATCH_INTERVAL {
                send(std::mem::take(&mut rows));
                last_sent = Instant::now();
            }
            Ok(())
        })?;
        send(rows);
        Ok(())
    }

    /// Measures the Sweep view's curves in rounds of increasing size, so that a rough version of
    /// every curve appears early.
    pub(crate) fn curves(&self, request: &SweepRequest) -> sim::Result<()> {
        let mut done = 0;
        while done < request.settings.seeds {
            let count = (3 * done).max(2).min(request.settings.seeds - done);
            for curve in 0..request.worlds.len() {
                let sweep =
                    request.sweep(curve, List::seeds(SweepRequest::FIRST_SEED + done, count));
                self.stream(&sweep, 1, |rows| (self.send)(Measurement::Curve(curve, rows)))?;
            }
            done += count;
        }
        Ok(())
    }

    /// Counts the objects of the remaining soups. The rules take turns, in rounds of increasing size.
    pub(crate) fn soups(
        &self,
        settings: SoupSearchSettings,
        mut rules: Vec<SearchedRule>,
    ) -> sim::Result<()> {
        let backend =
            Backend::Cpu(self.engines.cpu.clone()).adaptive(self.engines.cpu.clone(), None);
        while let Some((index, SearchedRule { rule, done, .. })) = rules
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| it.done < settings.soups)
            .min_by_key(|(_, it)| it.done)
        {
            let count = (*done).clamp(16, 8192);
            settings.sweep(*rule, *done, count).run_from(
                0,
                Counting::On,
                &backend,
                self.cancel,
                |finished| {
                    (self.send)(Measurement::Soups(index, finished));
                    Ok(())
                },
            )?;
            *done += count;
        }
        Ok(())
    }

    /// Measures the atlas, skipping the first `done` pairs of soups. For each seed it visits the
    /// rules in row-major order.
    pub(crate) fn atlas(&self, mut done: u32) -> sim::Result<()> {
        /// The number of rules in one sweep. Building a longer list would delay cancellation.
        const BAND: u32 = 16 * atlas::SIDE;
        let named: Vec<(Rule, Density)> = NAMED_RULES
            .iter()
            .filter_map(|it| Some((it.rule(), Density::new(it.density)?)))
            .collect();
        while done < atlas::SEEDS * LifeLikeIndex::RULES {
            let (seed, first) = (done / LifeLikeIndex::RULES, done % LifeLikeIndex::RULES);
            let band = first..(first + BAND).min(LifeLikeIndex::RULES);
            done += band.len() as u32;
            let positions = band.map(|at| Cell { x: at % atlas::SIDE, y: at / atlas::SIDE });
            let rules: Vec<Rule> =
                positions.map(|position| atlas::rule_at(position).rule()).collect();
            // Small worlds misclassify some rules, so the named ones get the gallery's trial too.
            let mut known = Vec::new();
            for &(rule, dense) in named.iter().filter(|it| seed == 0 && rules.contains(&it.0)) {
                known.extend(self.classify(rule, dense)?.map(|class| (rule, class)));
            }
            let sweep =
                atlas::trial().sweep(rules.iter().copied().collect(), List::one(seed.into()));
            let mut rules = rules.iter();
            self.stream(&sweep, 2, |rows| {
                let outcomes = rows.chunks(2).zip(&mut rules).map(|(rows, rule)| {
                    Outcomes::of(rows)
                        .with_known_class(known.iter().find(|it| it.0 == *rule).map(|it| it.1))
                });
                (self.send)(Measurement::Atlas(outcomes.collect()))
            })?;
        }
        Ok(())
    }

    fn classify(&self, rule: Rule, dense: Density) -> sim::Result<Option<Class>> {
        let mut rows = Vec::new();
        self.stream(&Trial::thorough(rule, dense), 1, |more| rows.extend(more))?;
        Ok(Outcomes::of(&rows).class())
    }

    /// Classifies each rule at the given density, and lists the spaceships that it produces.
    pub(crate) fn rule_profiles(&self, rules: &[(Rule, Density)]) -> sim::Result<()> {
        for &(rule, dense) in rules {
            let Some(class) = self.classify(rule, dense)? else { continue };
            let spaceships =
                self.censuses(rule, dense)?.into_iter().flat_map(|census| census.entries);
            let mut spaceships: Vec<_> =
                spaceships.filter(|it| it.species.kind() == ObjectKind::Spaceship).collect();
            spaceships.sort_by_key(|entry| std::cmp::Reverse(entry.count));
            let mut seen = HashSet::new();
            let species = spaceships.into_iter().map(|entry| entry.species);
            let spaceships = species.filter(|it| seen.insert(it.apgcode.clone())).collect();
            (self.send)(Measurement::RuleProfile(rule, RuleProfile { class, spaceships }));
        }
        Ok(())
    }

    /// Takes a census of one soup at several generations, because spaceships soon collide with
    /// other objects.
    fn censuses(&self, rule: Rule, density: Density) -> sim::Result<Vec<Census>> {
        let size = Some(Size::new(gallery::CENSUS_SIDE, gallery::CENSUS_SIDE));
        let options = WorldOptions {
            rule: Some(rule),
            size,
            density: Some(density),
            seed: Some(Soup::DEFAULT_SEED),
            edges: None,
        };
        let mut world = Simulation::with_backend(
            &Backend::Cpu(self.engines.cpu.clone()),
            &World::soup_with(options),
        )?;
        if CensusSettings::check_supported(world.spec()).is_err() {
            return Ok(Vec::new());
        }
        let count = |generation| {
            world.advance_to(generation, &mut NoObserver)?;
            CensusSettings::of(Scope::World, 0).quick().take(
                world.reader(&mut NoObserver),
                &self.engines.cpu,
                |_| Ok(self.cancel.check()?),
            )
        };
        gallery::CENSUS_GENERATIONS.into_iter().map(count).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::OnceCell;

    use super::*;
    use crate::testing::{gpu, rule};

    #[test]
    fn the_atlas_classifies_a_named_rule_as_a_large_world_does() {
        // A sparse soup of 34 Life seldom explodes in a world as small as the atlas's.
        let Cell { x, y } = atlas::position_of_rule(LifeLikeIndex::of(rule("34-life")).unwrap());
        let (cancel, first) = (CancelToken::default(), OnceCell::new());
        let send = |measurement| {
            let Measurement::Atlas(outcomes) = measurement else { unreachable!() };
            first.get_or_init(|| outcomes[0].class());
            cancel.cancel();
        };
        let measurer = Measurer { engines: Engines::new(gpu()), cancel: &cancel, send: &send };
        assert!(measurer.atlas(y * atlas::SIDE + x).is_err());
        assert_eq!(first.get(), Some(&Some(Class::Explodes)));
    }
}
