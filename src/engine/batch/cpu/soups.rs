//! The soups of a batch, drawn a few dozen at a time.

use fearless_simd::Simd;

use crate::engine::batch::job::World;
use crate::engine::batch::kind::Kind;
use crate::world::Soup;

const GROUP: usize = Soup::GROUP;

pub struct Soups<'a> {
    kind: &'a Kind,
    worlds: &'a [World],
    /// The group of worlds that `words` belongs to.
    drawn: Option<usize>,
    words: Vec<[u32; GROUP]>,
}

/// One world's soup, and those that follow it in its group.
#[derive(Clone, Copy)]
pub struct Drawn<'a> {
    words: &'a [[u32; GROUP]],
    first: usize,
}

impl<'a> Drawn<'a> {
    /// Each word of the first soup, followed by the same word of the others.
    #[inline(always)]
    pub fn words(self) -> impl Iterator<Item = &'a [u32]> {
        self.words.iter().map(move |word| &word[self.first..])
    }
}

impl<'a> Soups<'a> {
    pub fn new(kind: &'a Kind, worlds: &'a [World]) -> Self {
        Self { kind, worlds, drawn: None, words: vec![[0; GROUP]; kind.words()] }
    }

    #[inline(always)]
    pub fn starting_at(&mut self, simd: impl Simd, world: usize) -> Drawn<'_> {
        let group = world / GROUP;
        if self.drawn.replace(group) != Some(group) {
            simd.vectorize(
                #[inline(always)]
                || self.draw(group * GROUP),
            );
        }
        Drawn { words: &self.words, first: world % GROUP }
    }

    #[inline(always)]
    fn draw(&mut self, first: usize) {
        let soup = |index| self.worlds.get(first + index).map_or(Soup::EMPTY, |it: &World| it.soup);
        let group = Soup::group(std::array::from_fn(soup));
        for (column, words) in self.words.chunks_exact_mut(self.kind.rows()).enumerate() {
            let own = self.kind.own_cells(column);
            for (y, word) in words.iter_mut().enumerate() {
                *word = group.words(column as u32, y as u32);
                for cells in word {
                    *cells &= own;
                }
            }
        }
    }
}
