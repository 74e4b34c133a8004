//! Actions and measurement jobs of the gallery, the Sweep view and the atlas.

use super::Explorer;
use crate::app::controller::{Change, Command, WorldSetup};
use crate::app::job::{Job, JobUpdate};
use crate::app::measurements::{Measurement, Measurer};
use crate::app::model::action::{Action, RulesAction};
use crate::app::model::atlas;
use crate::app::model::command_line::CommandLine;
use crate::app::model::curves::{CurveWorlds, Curves, SweepRequest, SweepSettings};
use crate::app::model::preview::Preview;
use crate::app::model::soup_search::{SearchedRule, SoupSearchSettings};
use crate::app::model::state::{Dialog, State};
use crate::sim::sweep::SweepRow;
use crate::sim::{self, WorldOptions};
use crate::world::Edges;

impl Explorer {
    pub(super) fn apply_to_rules(&mut self, action: RulesAction) -> sim::Result<()> {
        match action {
            RulesAction::ShowGallery(collection) => {
                self.apply(Action::SetDialog(Some(Dialog::Gallery)));
                self.pause_behind_dialog();
                let (rule, State { gallery, soup, .. }) = (self.state.rule(), &mut self.state);
                gallery.open(collection, rule, soup.density, &self.cpu)?;
                let rules: Vec<_> =
                    gallery.unmeasured().map(|entry| (entry.rule, entry.density)).collect();
                self.measure(move |measurer| measurer.rule_profiles(&rules));
            }
            RulesAction::FilterGallery(filter) => self.state.gallery.filter = filter,
            RulesAction::ShowCurves(settings) => self.show_curves(settings),
            RulesAction::CopySweepCommand => {
                let line = CommandLine::from_arguments(&match self.state.dialog {
                    Some(Dialog::SoupSearch) => self.state.soup_search.arguments(),
                    _ => self.state.curves.request.arguments(),
                });
                self.apply(Action::CopyText(line.text));
            }
            RulesAction::ShowSoupSearch(settings) => self.show_soup_search(settings),
            RulesAction::OpenWorld { pane, row } => self.open_world(pane, &row, sweep_edges),
            RulesAction::OpenObject(entry) => {
                let row = entry.first_world;
                self.open_world(self.state.soup_search.pane_of(row.rule()), &row, |_| {
                    row.spec.edges
                });
                self.awaited_object = Some(entry.first_object);
            }
            RulesAction::ShowAtlas(colouring) => {
                if !matches!(self.state.dialog, Some(Dialog::Atlas)) {
                    self.apply(Action::SetDialog(Some(Dialog::Atlas)));
                    self.mailbox.send(Command::Pause);
                    let done = self.state.atlas.finished_trials;
                    self.measure(move |measurer| measurer.atlas(done));
                }
                self.state.atlas.colouring = colouring;
            }
            RulesAction::Preview(rule) => {
                let preview =
                    Preview::new(rule, atlas::PREVIEW_SIZE, atlas::trial().dense, &self.cpu)?;
                self.state.atlas.preview = Some(preview);
            }
        }
        Ok(())
    }

    fn show_curves(&mut self, settings: SweepSettings) {
        let mut worlds: Vec<CurveWorlds> = Vec::new();
        for (pane, shown) in self.state.panes().iter().enumerate() {
            let (rule, edges) = (shown.spec.rule, sweep_edges(shown.spec.edges));
            if worlds.iter().all(|other| (other.rule, other.edges) != (rule, edges)) {
                worlds.push(CurveWorlds { pane, rule, edges });
            }
        }
        let (question, curves) = (SweepRequest { settings, worlds }, &mut self.state.curves);
        let is_under_way = matches!(self.state.dialog, Some(Dialog::Sweep));
        if curves.request.runs_same_worlds_as(&question)
            && (is_under_way || curves.progress() >= 1.0)
        {
            curves.request = question;
            self.state.dialog = Some(Dialog::Sweep);
            return;
        }
        self.apply(Action::SetDialog(Some(Dialog::Sweep)));
        self.mailbox.send(Command::Pause);
        self.state.curves = Curves::new(question.clone());
        self.measure(move |measurer| measurer.curves(&question));
    }

    fn show_soup_search(&mut self, settings: SoupSearchSettings) {
        let mut rules: Vec<SearchedRule> = Vec::new();
        for (pane, shown) in self.state.panes().iter().enumerate() {
            let rule = shown.spec.rule;
            if rules.iter().all(|it| it.rule != rule)
                && settings.sweep(rule, 0, 1).check_census().is_ok()
            {
                rules.push(SearchedRule { pane, rule, done: 0 });
            }
        }
        self.apply(Action::SetDialog(Some(Dialog::SoupSearch)));
        self.mailbox.send(Command::Pause);
        self.state.soup_search.configure(settings, rules);
        let rules = self.state.soup_search.rules.clone();
        self.measure(move |measurer| measurer.soups(settings, rules));
    }

    /// `edges` maps each pane's present edges to its new ones.
    fn open_world(&mut self, pane: usize, row: &SweepRow, edges: impl Fn(Edges) -> Edges) {
        let panes = self.state.panes().iter().map(|pane| WorldOptions {
            rule: Some(pane.spec.rule),
            size: Some(row.soup_size),
            edges: Some(edges(pane.spec.edges)),
            density: Some(row.soup.density),
            seed: Some(row.soup.seed),
        });
        self.apply(Action::Change(Change::Load(WorldSetup { file: None, panes: panes.collect() })));
        self.apply(Action::GoToGeneration(row.generation));
        self.apply(Action::Focus(pane));
    }

    /// Starts a measurement job. Each sweep uses its fastest engine, regardless of the engine
    /// setting.
    fn measure(&mut self, work: impl FnOnce(&Measurer) -> sim::Result<()> + Send + 'static) {
        let Ok(engines) = self.engines.clone() else { return };
        self.measuring = Some(Job::spawn(self.wake.clone(), |cancel, send| {
            work(&Measurer { engines, cancel, send })
        }));
    }

    pub(super) fn poll_measurements(&mut self) {
        while let Some(update) = self.measuring.as_ref().and_then(Job::poll) {
            let State { gallery, curves, soup_search, atlas, .. } = &mut self.state;
            match update {
                JobUpdate::Progress(Measurement::Curve(curve, rows)) => {
                    curves.rows[curve].extend(rows)
                }
                JobUpdate::Progress(Measurement::Soups(rule, finished)) => {
                    soup_search.add(rule, &finished)
                }
                JobUpdate::Progress(Measurement::Atlas(outcomes)) => atlas.add(outcomes),
                JobUpdate::Progress(Measurement::RuleProfile(rule, character)) => {
                    gallery.set_profile(rule, character)
                }
                JobUpdate::Finished(Ok(())) => {}
                JobUpdate::Finished(Err(error)) => self.fail_dialog(error),
                JobUpdate::Panicked(panic) => self.fail_dialog(panic),
            }
        }
    }

    /// Advances the previews in the open dialog.
    pub(super) fn animate_previews(&mut self, context: &egui::Context) -> sim::Result<()> {
        let State { gallery, atlas, scene_previews, preferences, dialog, .. } = &mut self.state;
        if matches!(dialog, Some(Dialog::Atlas)) {
            atlas.update_texture(context);
        }
        let mut previews = gallery
            .entries
            .iter_mut()
            .map(|entry| &mut entry.preview)
            .chain(&mut atlas.preview)
            .chain(scene_previews);
        previews.try_for_each(|preview| preview.animate(context, preferences))
    }
}

/// Sweeps need worlds of a fixed size, so unbounded edges become a torus.
fn sweep_edges(edges: Edges) -> Edges {
    if edges.is_endless() { Edges::Torus } else { edges }
}
