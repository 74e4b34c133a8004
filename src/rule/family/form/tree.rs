//! A rule as a reduced decision diagram, and the making of one.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Counted;

/// A node is the index in `nodes` of the first of its `states` entries. Every path asks every
/// input, and the entries of the last level are states.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tree {
    pub states: u32,
    /// The x and y of each cell in the order asked. The centre is one of them.
    pub inputs: Vec<[i32; 2]>,
    pub root: u32,
    pub nodes: Vec<u32>,
    /// The same rule in a form that suits bit-parallel engines, if it has one.
    pub counted: Option<Counted>,
}

impl Tree {
    pub const MAX_ENTRIES: usize = 1 << 22;

    /// The next state of a cell, given the state at each offset from it.
    #[inline]
    pub fn next_state(&self, mut state_at: impl FnMut([i32; 2]) -> u8) -> u8 {
        let step = |node: u32, &input| self.nodes[node as usize + usize::from(state_at(input))];
        self.inputs.iter().fold(self.root, step) as u8
    }

    /// The tree of a function that reads its inputs one by one. `read` takes a summary of the
    /// inputs so far, the next input and its state. The cost follows the number of summaries.
    pub(in crate::rule) fn unfold<S: Copy + Eq + Hash>(
        states: u32,
        inputs: &[[i32; 2]],
        start: S,
        read: impl Fn(S, [i32; 2], u8) -> S,
        outcome: impl Fn(S) -> u8,
    ) -> Self {
        // The summaries are numbered level by level, and then merged from the last level up.
        let mut summaries = vec![start];
        let mut levels = Vec::new();
        for &input in inputs {
            let (mut numbers, mut following) = (FxHashMap::default(), Vec::new());
            let mut entries = Vec::with_capacity(summaries.len() * states as usize);
            for &summary in &summaries {
                for state in 0..states {
                    let next = read(summary, input, state as u8);
                    entries.push(*numbers.entry(next).or_insert_with(|| {
                        following.push(next);
                        following.len() as u32 - 1
                    }));
                }
            }
            levels.push(entries);
            summaries = following;
        }
        let mut nodes = Nodes::new(inputs);
        let mut below: Vec<u32> = summaries.into_iter().map(|it| outcome(it).into()).collect();
        for (level, entries) in levels.iter().enumerate().rev() {
            let merge = |node: &[u32]| {
                nodes.add(level, node.iter().map(|&entry| below[entry as usize]).collect())
            };
            below = entries.chunks(states as usize).map(merge).collect();
        }
        nodes.into_tree(states, below[0])
    }
}

/// The nodes of a tree that is being made, with no two alike on a level.
pub struct Nodes {
    inputs: Vec<[i32; 2]>,
    entries: Vec<u32>,
    known: Vec<FxHashMap<Vec<u32>, u32>>,
}

impl Nodes {
    pub fn new(inputs: &[[i32; 2]]) -> Self {
        let known = vec![FxHashMap::default(); inputs.len()];
        Self { inputs: inputs.to_vec(), entries: Vec::new(), known }
    }

    /// The node with these entries. The root is on level 0.
    pub fn add(&mut self, level: usize, entries: Vec<u32>) -> u32 {
        *self.known[level].entry(entries).or_insert_with_key(|entries| {
            self.entries.extend(entries);
            (self.entries.len() - entries.len()) as u32
        })
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub fn into_tree(self, states: u32, root: u32) -> Tree {
        Tree { states, inputs: self.inputs, root, nodes: self.entries, counted: None }
    }
}
