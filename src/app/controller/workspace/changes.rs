//! The effect of each kind of [`Change`] on the worlds.

use std::sync::Arc;

use super::Workspace;
use crate::app::controller::restore_point::RestorePoint;
use crate::app::controller::setup::{recommended_density, start_from};
use crate::app::controller::{
    Change, FileSource, LoadedFile, SelectionMove, SoupSharing, Stroke, WorldSetup,
};
use crate::format;
use crate::rule::Rule;
use crate::sim::{self, Brush, Edit, HISTORY_BYTES, Intervention, Pane, WorldOptions};
use crate::world::{Area, Cell, Density, Edges, Size, Spec};

impl Workspace {
    pub(super) fn apply_change(&mut self, change: Change) -> sim::Result<()> {
        let (comparison, file) = (&mut self.comparison, self.origin.file.clone());
        let mut panes: Vec<WorldOptions> = comparison.panes().iter().map(options_of).collect();
        let spec_of = |pane| {
            sim::Result::Ok(comparison.panes()[comparison.index_of(pane)?].simulation.spec())
        };
        // The plane has no size, so a change that needs one goes back to the default edges.
        if file.is_some() && matches!(change, Change::Size(_) | Change::Soup { .. }) {
            panes
                .iter_mut()
                .for_each(|options| _ = options.edges.take_if(|it| *it == Edges::Plane));
        }
        let has_preset_start = file.as_ref().is_some_and(|it| it.source == FileSource::Preset)
            && comparison.edits_from(0) == 0;
        let file = match change {
            Change::Preset { rule, .. }
                if panes.len() == 1
                    && let start = LoadedFile::start_for(rule)
                    && (has_preset_start || (file.is_none() && start.is_some())) =>
            {
                let density = recommended_density(rule).filter(|_| start.is_none());
                panes = vec![WorldOptions { rule: Some(rule), density, ..WorldOptions::default() }];
                start
            }
            Change::Load(setup) => return self.load(setup),
            Change::Reset => return comparison.restore(&comparison.restarted()),
            Change::Blank => Some(LoadedFile::blank()),
            Change::Size(size) => {
                panes.iter_mut().for_each(|options| options.size = Some(size));
                match (file, comparison.edits_from(0), comparison.panes_mut()) {
                    // A drawing cannot be reloaded from a file, so its current cells are copied.
                    (Some(LoadedFile { name, .. }), 1.., [only]) => {
                        let snapshot = format::stash(
                            &mut only.simulation.reader(&mut sim::NoObserver),
                            HISTORY_BYTES / 16,
                        )?;
                        Some(LoadedFile {
                            name,
                            source: FileSource::Drawing(self.origin.drawing),
                            document: Arc::new(snapshot.try_into()?),
                        })
                    }
                    (file, ..) => file,
                }
            }
            Change::Soup { pane, soup, sharing: SoupSharing::OnePane } if file.is_none() => {
                let pane = comparison.index_of(pane)?;
                let options = WorldOptions {
                    seed: Some(soup.seed),
                    density: Some(soup.density),
                    ..panes[pane]
                };
                return comparison.restore(&comparison.restarted_with(
                    pane,
                    start_from(None, options)?,
                    pane,
                )?);
            }
            Change::Soup { pane, soup, .. } => {
                let kind =
                    |options: WorldOptions| (options.density, options.rule.map(Rule::is_seats));
                let same = kind(panes[comparison.index_of(pane)?]);
                for options in &mut panes {
                    let density =
                        if kind(*options) == same { Some(soup.density) } else { options.density };
                    (options.seed, options.density) = (Some(soup.seed), density);
                }
                None
            }
            Change::Preset { pane, rule }
                if file.is_none() && needs_new_soup(spec_of(pane)?, rule) =>
            {
                let pane = comparison.index_of(pane)?;
                let options = WorldOptions {
                    density: recommended_density(rule),
                    ..options_for_rule(panes[pane], rule, None)
                };
                let start = start_from(None, options)?;
                return comparison.restore(&comparison.restarted_with(pane, start, pane)?);
            }
            Change::Rule { pane, rule } | Change::Preset { pane, rule } => {
                let change = Intervention::RuleAndEdges(rule, spec_of(pane)?.edges);
                return comparison.change([comparison.index_of(pane)?], change);
            }
            Change::Edges { pane, edges } => {
                let change = Intervention::RuleAndEdges(spec_of(pane)?.rule, edges);
                return comparison.change([comparison.index_of(pane)?], change);
            }
            Change::Edit(edit) => return self.edit(0..panes.len(), edit),
            Change::Move(SelectionMove { area, by, .. }) => {
                return self.edit(0..panes.len(), Edit::Move(area, by));
            }
            Change::Stroke(stroke) => {
                let edit = self.edit_of(stroke)?;
                return self.edit(0..panes.len(), edit);
            }
            Change::AddPane { like, rule, density } => {
                let like = comparison.index_of(like)?;
                let start =
                    start_from(file.as_ref(), options_for_rule(panes[like], rule, density))?;
                return comparison.restore(&comparison.restarted_with(panes.len(), start, like)?);
            }
            Change::Rules(rules) => {
                (1..panes.len()).rev().for_each(|pane| comparison.remove(pane));
                return rules.into_iter().enumerate().try_for_each(|(index, rule)| {
                    let start = start_from(file.as_ref(), options_for_rule(panes[0], rule, None))?;
                    comparison.restore(&comparison.restarted_with(index, start, 0)?)
                });
            }
            Change::Duplicate { pane, flipped } => {
                comparison.duplicate(comparison.index_of(pane)?)?;
                return flipped.map_or(Ok(()), |position| {
                    self.edit(panes.len()..panes.len() + 1, Edit::Flip(position))
                });
            }
            Change::Remove { pane } => {
                comparison.remove(comparison.index_of(pane)?);
                return Ok(());
            }
        };
        self.load(WorldSetup { file, panes })
    }

    /// Replaces the worlds. The new panes reuse the old ids, so that queued commands apply to them.
    fn load(&mut self, setup: WorldSetup) -> sim::Result<()> {
        let RestorePoint { origin, scenario } = RestorePoint::new(setup)?;
        self.restore(&RestorePoint { origin, scenario: self.comparison.succeeded_by(scenario) })
    }

    /// Converts a stroke segment to an edit. The first segment decides whether the stroke erases.
    fn edit_of(&mut self, Stroke { pane, brush, places, is_first }: Stroke) -> sim::Result<Edit> {
        if is_first {
            self.is_erasing = match (brush, places.first()) {
                (Brush::State(state), Some(&corner)) => {
                    let cell =
                        self.simulation_of(pane)?.clip(Area { corner, size: Size::square(1) })?;
                    cell.state(Cell { x: 0, y: 0 }) == state
                }
                _ => false,
            };
        }
        Ok(Edit::Draw(if self.is_erasing { Brush::Dead } else { brush }, places))
    }

    fn edit(&mut self, panes: std::ops::Range<usize>, edit: Edit) -> sim::Result<()> {
        let edit = edit.fitted_to(self.comparison.panes()[0].simulation.spec().largest_size())?;
        self.comparison.change(panes, Intervention::Edit(edit))
    }
}

/// The options that restart a pane with its current rule and edges.
fn options_of(pane: &Pane) -> WorldOptions {
    let (spec, soup) = (pane.simulation.spec(), pane.start().as_soup());
    WorldOptions {
        rule: Some(spec.rule),
        size: Some(if spec.is_on_plane() { pane.start().spec.size } else { spec.size }),
        edges: Some(spec.edges),
        density: soup.map(|soup| soup.density),
        seed: soup.map(|soup| soup.seed),
    }
}

/// Whether `preset` needs a different kind of soup from that of a world with `spec`.
fn needs_new_soup(spec: Spec, preset: Rule) -> bool {
    spec.has_floor != preset.is_seats()
        || recommended_density(preset).or(recommended_density(spec.rule)).is_some()
}

/// The options for running `rule` next to the pane `other`. The density and edges are copied only
/// if both rules are seat rules or neither is.
fn options_for_rule(other: WorldOptions, rule: Rule, density: Option<Density>) -> WorldOptions {
    let is_same_kind = other.rule.map(Rule::is_seats) == Some(rule.is_seats());
    WorldOptions {
        rule: Some(rule),
        edges: other.edges.filter(|_| is_same_kind),
        density: density.or(other.density.filter(|_| is_same_kind)),
        ..other
    }
}
