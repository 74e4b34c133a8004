//! Builds the pictures and statistics of one pane, and of the difference between two.

use std::sync::Arc;

use super::Presenter;
use crate::app::controller::pacing::{DuePictures, SimulationLoad};
use crate::app::controller::{
    Pictures, ShownDifference, ShownPane, ShownWorlds, ViewSettings, ViewTile, frame_live_cells,
};
use crate::sim::{self, Comparison, Simulation};
use crate::view::{BlockImage, BlockImageOptions, Camera};
use crate::world::{Area, BlockGrid, BlockGridKind, Blocks, BoundingBox, Offset, Quadtree, Size};

/// The longest side of the picture of the whole world, in blocks.
const OVERVIEW_SIDE: u64 = 256;

impl Presenter {
    /// Updates a pane's extent and the bounding box of its live cells.
    pub(super) fn locate_pane(
        &mut self,
        pane: &mut ShownPane,
        simulation: &mut Simulation,
    ) -> sim::Result<()> {
        let is_ours =
            |camera: &Camera| camera.edges().endless_axes() == pane.spec.edges.endless_axes();
        self.settings
            .camera
            .filter(is_ours)
            .into_iter()
            .for_each(|it| simulation.focus_on(it.middle()));
        if !pane.has_storage_of(simulation) {
            pane.is_sparse = simulation.is_sparse();
            self.previous_details
                .extend(pane.pictures.detail.take().map(|detail| (pane.id, detail)));
            (pane.spec, pane.corner, pane.pictures) =
                (simulation.spec(), simulation.origin(), Pictures::default());
        }
        pane.live_bounds =
            if self.settings.keeps_life_in_view { simulation.bounds()? } else { None };
        Ok(())
    }

    /// Predicts the jump that the window's camera makes when live cells leave the view, so that the
    /// picture covers its destination.
    pub(super) fn keep_life_in_view(&mut self, shown: &ShownWorlds) {
        if let Some((camera, cells)) = self.settings.camera.as_mut().zip(shown.live_bounds()) {
            *camera = frame_live_cells(
                *camera,
                cells,
                ViewSettings::JUMP_THRESHOLD,
                camera.pixels_per_cell(),
            )
            .unwrap_or(*camera);
        }
    }

    pub(super) fn build_pane(
        &mut self,
        index: usize,
        pane: &mut ShownPane,
        simulation: &mut Simulation,
        due: DuePictures,
    ) -> sim::Result<()> {
        let (display, cpu) = (self.settings.display, self.engines.cpu.clone());
        let wanted =
            self.wanted_grid(ViewTile::Pane(index), &pane.pictures, pane, pane.is_sparse, due);
        let previous_details = self.previous_details.remove(&pane.id);
        let Pictures { detail, overview } = &mut pane.pictures;
        let options = BlockImageOptions {
            colouring: display.colouring(),
            is_running: self.load != SimulationLoad::Idle,
            ..BlockImageOptions::default()
        };
        if let Some(grid) = wanted {
            let options = BlockImageOptions {
                earlier: [detail.as_deref().or(previous_details.as_deref()), overview.as_deref()],
                counts_neighbours: display.neighbour_count,
                tints_awake: display.tints_awake && self.load != SimulationLoad::Idle,
                ..options
            };
            *detail = Some(self.builder.build(simulation, grid, options)?.into());
        }
        if due.overview {
            let options = BlockImageOptions { earlier: [overview.as_deref(), None], ..options };
            let grid = overview_grid(&mut [simulation])?;
            *overview = Some(self.builder.build(simulation, grid, options)?.into());
            pane.population = simulation.population()?;
        }
        let query = self.settings.query;
        if due.detail || pane.objects.query != query {
            let cell = query.cursor.and_then(|position| pane.cell_at(position));
            pane.probe = cell.map(|cell| simulation.probe(cell)).transpose()?;
            pane.objects.update(query, due.detail, pane.id, simulation, &cpu)?;
            self.needs_publishing = true;
        }
        Ok(())
    }

    pub(super) fn build_difference(
        &mut self,
        shown: &mut ShownWorlds,
        comparison: &mut Comparison,
        due: DuePictures,
    ) -> sim::Result<()> {
        let old = shown.difference.take();
        let Some(panes @ [a, b]) =
            self.settings.difference.filter(|&[a, b]| comparison.pair(a, b).is_some())
        else {
            return Ok(());
        };
        let is_sparse = shown.panes[a].is_sparse || shown.panes[b].is_sparse;
        let is_in_place = |picture: &Arc<BlockImage>| match picture.grid.kind {
            BlockGridKind::Extent => !is_sparse && picture.grid.extent == shown.panes[a].extent(),
            _ => is_sparse,
        };
        let old =
            old.filter(|old| old.panes == panes && old.pictures.overview.iter().all(is_in_place));
        let is_new = old.is_none();
        let mut difference = old.unwrap_or(ShownDifference {
            panes,
            cells: 0,
            divergence: None,
            pictures: Pictures::default(),
        });
        let detail = self.wanted_grid(
            ViewTile::Difference,
            &difference.pictures,
            &shown.panes[a],
            is_sparse,
            due,
        );
        if let Some(grid) = detail {
            let pair = comparison.pair(a, b).expect("checked above");
            difference.pictures.detail = Some(self.builder.build_difference(pair, grid)?.into());
        }
        if due.overview || is_new {
            let mut pair = comparison.pair(a, b).expect("checked above");
            let grid = overview_grid(&mut pair)?;
            difference.pictures.overview = Some(self.builder.build_difference(pair, grid)?.into());
            difference.cells = comparison.differing_cells(a, b)?;
            difference.divergence = comparison.divergence(a, b);
        }
        shown.difference = Some(difference);
        Ok(())
    }

    /// The blocks for a view's next detail picture, or `None` if it needs no new one.
    fn wanted_grid(
        &mut self,
        tile: ViewTile,
        pictures: &Pictures,
        pane: &ShownPane,
        is_sparse: bool,
        due: DuePictures,
    ) -> Option<BlockGrid> {
        let is_visible = self.settings.enlarged.is_none_or(|enlarged| enlarged == tile);
        let camera = pane.adapt_camera(self.settings.camera.filter(|_| is_visible)?)?;
        let covers = |detail: &Arc<BlockImage>| {
            camera.is_covered_by(detail.grid)
                && !(detail.tints_awake && self.load == SimulationLoad::Idle)
        };
        let is_wanted = due.detail || !pictures.detail.as_ref().is_some_and(covers);
        self.needs_publishing |= is_wanted;
        is_wanted.then(|| camera.grid(is_sparse, true))
    }
}

/// The blocks of a picture of the whole of some worlds, which share an extent unless one is sparse.
fn overview_grid(worlds: &mut [&mut Simulation]) -> sim::Result<BlockGrid> {
    let level_for = |side: u64| side.div_ceil(OVERVIEW_SIDE).next_power_of_two().ilog2();
    let (extent, edges) = (worlds[0].extent(), worlds[0].spec().edges);
    if !worlds.iter().any(|world| world.is_sparse()) {
        let level = level_for(extent.size.width.max(extent.size.height).into());
        return Ok(BlockGrid::in_extent(extent, Blocks::whole(extent.size, level)));
    }
    let bounds = worlds.iter_mut().map(|world| world.bounds()).collect::<sim::Result<Vec<_>>>()?;
    let cells = bounds.into_iter().flatten().reduce(BoundingBox::union);
    let cells = cells.unwrap_or(Area::from(Size::square(1).region()).into());
    let breadth = edges.with_endless_sides(extent.size, Size::square(1));
    let level = level_for(cells.width().max(cells.height()).max(breadth.area()));
    // Corners that are rounded to many blocks seldom move, which keeps the minimap still.
    let step = 1 << (level + 4).min(62);
    let round = |at: Offset, up: i64| {
        let Offset { x, y } = at - Quadtree::ALIGNMENT;
        Offset { x: x & -step | up, y: y & -step | up } + Quadtree::ALIGNMENT
    };
    let cells = BoundingBox { min: round(cells.min, 0), max: round(cells.max, step - 1) };
    let finite = Blocks::whole(extent.size, level.min(Size::MAX_SIDE.ilog2()));
    Ok(BlockGrid {
        kind: BlockGridKind::WholeWindow,
        ..BlockGrid::window(cells, level, edges, extent, finite)
    })
}
