//! Readers against the ways people save files, and writers against the readers.

mod archives;
mod boards;
mod credits;
mod forms;
mod images;
mod limits;
mod mutations;
mod posts;
mod reading;
mod snapshots;
mod writing;

use std::io::Write;

use super::*;
use crate::engine::Backend;
use crate::sim::{NoObserver, Simulation, World, WorldOptions};
use crate::testing::rule;
use crate::world::{Cell, Clip, Fingerprint, Layer, Offset};

const LAYOUT: &str = "L.LL\n#L.L\n.LL#\n";
const RLE: &str = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n";
const CELLS: &str = "!Name: two rows\n.O.\n\nOOO\n";
const LIFE_105: &str =
    "#Life 1.05\n#D A glider in two blocks\n#N\n#P -1 1\n***\n#P 0 -1\n*\n\n.*\n";
const LIFE_106: &str = "#Life 1.06\n1 1\n0 -1\n-1 1\n1 0\n0 1\n";
const MACROCELL: &str = "[M2] (a glider)\n#R B3/S23\n$$$$$$*$.*$\n.......*$\n**$\n4 0 1 2 3\n";
const APGCODE: &str = "xq4_456\n";
const STAR_WARS: &str = "x = 4, y = 2, rule = 345/2/4\n.ABC$2CA!\n";
const MCELL: &str = "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D A glider\n#L .A$2.\n#L A$3A\n";
const DBLIFE: &str = "! A glider\n2k3h@!\n.O\n2.O\n3O\n";
const NUMBERS: &str = "0,1,0\n0,0,1\n1,1,1\n";
const MARKS: &str = "3 3\n-X-\n--X\nXXX\n";
const PANDAS: &str = ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n";
const POINTS: &str = "x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n";
/// Each cell takes the state of the cell to its north.
const TABLE: &str = "@RULE Fall\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n\
                     var a={0,1,2}\nvar b=a\nvar c=a\nvar d=a\nvar e=a\na,b,c,d,e,b\n";
const FALLING: &str = "x = 2, y = 1, rule = Fall\nAB!\n";
const SAMPLES: [&str; 14] = [
    MARKS, PANDAS, POINTS, MCELL, DBLIFE, NUMBERS, LAYOUT, RLE, CELLS, LIFE_105, LIFE_106,
    MACROCELL, APGCODE, STAR_WARS,
];

fn world_of(bytes: &[u8], options: WorldOptions) -> Result<Simulation, String> {
    let document = read(bytes, options.rule).map_err(|error| error.to_string())?;
    World::from_document(&document, options)
        .and_then(|start| Simulation::with_backend(&Backend::Reference, &start))
        .map_err(|error| error.to_string())
}

fn fingerprint(simulation: &mut Simulation) -> Fingerprint {
    Fingerprint::of(&mut simulation.reader(&mut NoObserver)).unwrap()
}

fn meaning(text: impl AsRef<[u8]>) -> Result<Fingerprint, String> {
    world_of(text.as_ref(), WorldOptions::default()).map(|mut world| fingerprint(&mut world))
}

/// The states of a pattern's box, with `/` between rows.
fn picture(document: &Document) -> String {
    let Body::Pattern(pattern) = &document.body else { panic!("{document:?}") };
    let size = pattern.outline.size;
    let rows = |layer| Some((layer, pattern.source.rows(layer, size.region(), Offset::default())?));
    let clip = Clip::new(size, Layer::ALL.into_iter().filter_map(rows));
    let row = |y| String::from_iter((0..size.width).map(|x| clip.state(Cell { x, y }).to_string()));
    Vec::from_iter((0..size.height).map(row)).join("/")
}

/// The [`picture`] of a file, or the message with which it is refused.
fn picture_of(bytes: impl AsRef<[u8]>) -> String {
    read(bytes.as_ref(), None).map_or_else(|error| error.to_string(), |it| picture(&it))
}

fn written(format: Format, simulation: &mut Simulation) -> Vec<u8> {
    let mut bytes = Vec::new();
    format.write(&mut simulation.reader(&mut NoObserver), &mut bytes).unwrap();
    bytes
}

fn gzipped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn with_rule(text: &str) -> WorldOptions {
    WorldOptions { rule: Some(rule(text)), ..Default::default() }
}
