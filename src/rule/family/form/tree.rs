//! A rule as a reduced decision diagram, and its construction.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Counted;

/// A decision diagram. A node is identified by the index in `nodes` of the first of its `states`
/// entries. Every path reads every input, and the entries of the last level are next states.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tree {
    pub states: u32,
    /// The x and y offset of each input cell, in the order read. The centre is one of them, and a cell
    /// may be read more than once.
    pub inputs: Vec<[i32; 2]>,
    pub root: u32,
    pub nodes: Vec<u32>,
    /// The same rule in a form that suits bit-parallel engines, if it has one.
    pub counted: Option<Counted>,
}

impl Tree {
    pub(crate) const MAX_ENTRIES: usize = 1 << 22;

    /// The next state of a cell, given the state at each offset from it.
    #[inline]
    pub(crate) fn next_state(&self, mut state_at: impl FnMut([i32; 2]) -> u8) -> u8 {
        let step = |node: u32, &input| self.nodes[node as usize + usize::from(state_at(input))];
        self.inputs.iter().fold(self.root, step) as u8
    }

    /// Builds the tree of a function given as a state machine. `read` maps a summary of the inputs
    /// so far, the next input and its state to a new summary, and `outcome` maps the final summary
    /// to the next state. The cost is proportional to the number of distinct summaries.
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
        let mut nodes = TreeBuilder::new(inputs);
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

/// Builds a [`Tree`], deduplicating the nodes of each level.
pub(crate) struct TreeBuilder {
    inputs: Vec<[i32; 2]>,
    entries: Vec<u32>,
    known: Vec<FxHashMap<Vec<u32>, u32>>,
}

impl TreeBuilder {
    pub(crate) fn new(inputs: &[[i32; 2]]) -> Self {
        let known = vec![FxHashMap::default(); inputs.len()];
        Self { inputs: inputs.to_vec(), entries: Vec::new(), known }
    }

    /// Returns the node with these entries, adding it if it is new. The root is on level 0.
    pub(crate) fn add(&mut self, level: usize, entries: Vec<u32>) -> u32 {
        *self.known[level].entry(entries).or_insert_with_key(|entries| {
            self.entries.extend(entries);
            (self.entries.len() - entries.len()) as u32
        })
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn into_tree(self, states: u32, root: u32) -> Tree {
        Tree { states, inputs: self.inputs, root, nodes: self.entries, counted: None }
    }
}
