//! Edits, against a model that visits one cell at a time.

use std::collections::{HashMap, HashSet};

use super::*;
use crate::rule::Direction;

/// Each cell's state, or `None` for floor.
type Model = HashMap<Cell, Option<u8>>;

fn model_of(clip: &Clip) -> Model {
    let entry = |cell| (cell, clip.is_seat(cell).then(|| clip.state(cell)));
    clip.size().region().cells().map(entry).collect()
}

fn edit_model(model: &mut Model, spec: Spec, edit: &Edit) {
    let cells_of = |area: Area| {
        area.size.region().cells().filter_map(move |at| {
            let place =
                Offset { x: area.corner.x + i64::from(at.x), y: area.corner.y + i64::from(at.y) };
            Some((at, spec.topology().resolve(place)?))
        })
    };
    match *edit {
        Edit::Draw(brush, ref places) => {
            for cell in places.iter().filter_map(|&place| spec.topology().resolve(place)) {
                let drawn = match brush {
                    Brush::State(state) => {
                        Some(if u32::from(state) < spec.rule.states() { state } else { 0 })
                    }
                    Brush::EmptySeat => Some(0),
                    Brush::Dead => model[&cell].map(|_| 0),
                    Brush::Floor => None,
                };
                model.insert(cell, drawn);
            }
        }
        Edit::Flip(place) => {
            let cell = spec.topology().resolve(place).unwrap();
            model.insert(cell, Some((model[&cell].unwrap_or(0) == 0).into()));
        }
        Edit::Clear(area) => {
            let cells = cells_of(area).map(|(_, cell)| cell.into()).collect();
            edit_model(model, spec, &Edit::Draw(Brush::Dead, cells));
        }
        Edit::Fill(area, soup) => {
            let random = soup.rows(spec.size.region());
            for (_, cell) in cells_of(area) {
                let filled = match spec.has_floor && spec.rule.is_seats() {
                    true => random.get(cell).then_some(0),
                    false => model[&cell].map(|_| random.get(cell).into()),
                };
                model.insert(cell, filled);
            }
        }
        Edit::Paste(ref clip, corner, mode) => {
            for (at, cell) in cells_of(Area { corner, size: clip.size() }) {
                let (old, written) = (model[&cell].unwrap_or(0), clip.state(at));
                let new = if u32::from(written) < spec.rule.states() { written } else { 0 };
                let is_layout = clip.layer(Layer::Seats).is_some();
                let state = match mode {
                    PasteMode::Or if written == 0 && !is_layout => old,
                    PasteMode::Or | PasteMode::Copy => new,
                    PasteMode::Xor if old == 0 || new == 0 => old.max(new),
                    PasteMode::And if old == new => old,
                    PasteMode::Xor | PasteMode::And => 0,
                };
                let was_seat = model[&cell].is_some();
                let is_seat = if is_layout { clip.is_seat(at) } else { was_seat || written > 0 };
                let is_seat = is_seat && (was_seat || mode != PasteMode::And);
                model.insert(cell, is_seat.then_some(state));
            }
        }
        Edit::ClearOutside(area) => {
            let kept: HashSet<Cell> = cells_of(area).map(|(_, cell)| cell).collect();
            let cells = spec.size.region().cells().filter(|cell| !kept.contains(cell));
            edit_model(model, spec, &Edit::Draw(Brush::Dead, cells.map(Offset::from).collect()));
        }
        Edit::Advance(area) => {
            let inside = cells_of(area).map(|(at, cell)| (Offset::from(at), model[&cell]));
            let inside: HashMap<Offset, Option<u8>> = inside.collect();
            let sees_life = |from: Offset, direction: &Direction| {
                let step = Offset { x: direction.x(), y: direction.y() };
                let reach = if spec.looks_across_floor() { 999 } else { 1 };
                let line = (1..=reach).map_while(|steps| inside.get(&(from + step * steps)));
                line.flatten().next() == Some(&1)
            };
            for (at, cell) in cells_of(area) {
                let directions = spec.rule.neighbourhood().directions().iter().copied();
                let live = directions.filter(|direction| sees_life(at.into(), direction)).collect();
                model.insert(
                    cell,
                    model[&cell].map(|state| spec.rule.table().successor(state, live)),
                );
            }
        }

        Edit::Turn(..) | Edit::Move(..) => unreachable!("these have tests of their own"),
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn edits_do_what_they_say_across_the_edges(
        start in any_small_world(),
        edits in prop::collection::vec(any_edit(SMALL), 1..4),
    ) {
        let mut simulation = Simulation::with_backend(&Backend::Cpu(cpu()), &start).unwrap();
        simulation.advance_to(3, &mut NoObserver).unwrap();
        let mut model = model_of(&whole(&mut simulation));
        for edit in edits {
            edit_model(&mut model, simulation.spec(), &edit);
            simulation.edit(&edit).unwrap();
            prop_assert!(model_of(&whole(&mut simulation)) == model, "{:?}", edit);
        }
    }

    #[test]
    fn a_selection_shrinks_to_its_cells_on_its_own_lap(
        edges in any_edges(),
        corner in [-700..900i64, -700..900],
        sides in [1..700u32, 1..600],
    ) {
        let (size, density) = (Some(Size::new(700, 600)), Density::new(0.0001));
        let start = World::soup_with(WorldOptions { size, density, edges: Some(edges), ..Default::default() });
        let mut world = Simulation::with_backend(&Backend::Cpu(cpu()), &start).unwrap();
        let area = Area { corner: Offset { x: corner[0], y: corner[1] }, size: Size::new(sides[0], sides[1]) };
        prop_assert_eq!(world.live_bounds_within(area).unwrap(), bounds_by_reading(&mut world, area));
        prop_assert_eq!(world.live_bounds().unwrap(), bounds_by_reading(&mut world, start.spec.size.region().into()));
    }
}
