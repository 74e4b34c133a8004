//! Compiles a list of transitions to a decision tree, within a step budget.
//!
//! After some inputs have been read, what is left of a transition is a *remainder*: the sets that
//! the other inputs must be in, and the new state. A node represents the list of remainders that
//! can still match, in priority order. Equal lists share a node.
//!
//! The number of lists can grow exponentially with the number of transitions. A table that is too
//! complex for one tree is therefore divided into *passes*, in priority order. Each pass reads all
//! the inputs again, and either decides the new state or leads to the root of the next pass.

use rustc_hash::FxHashMap;

use super::error::{MAX_STEPS, TableErrorKind};
use super::layout::Symmetry;
use super::transitions::{MAX_NEIGHBOURS, SetId, Transitions};
use crate::rule::family::{Tree, TreeBuilder};

/// The cost of a lookup in a large hash table, in steps.
const LOOK_UP_STEPS: usize = 12;

/// The cost per element of sorting and hashing a list, in steps.
const SORTING_STEPS: usize = 4;

/// The numbers of passes that are tried. Each pass adds to the cost of every generation.
const PASS_COUNTS: [usize; 5] = [1, 4, 8, 16, 32];
/// The share of [`MAX_STEPS`] that one pass may take is at most one in this many.
const MIN_BUDGET_DIVISOR: usize = 5;

/// A new state, or [`NO_MATCH`].
type Outcome = u16;
const NO_MATCH: Outcome = 256;

/// An index into [`Compiler::remainders`].
type RemainderId = u32;

#[derive(PartialEq, Eq, Hash)]
struct RemainderKey {
    sets: [SetId; MAX_NEIGHBOURS],
    length: u8,
    next: Outcome,
}

/// The next input leads to `rest` if it is in `set`.
#[derive(Clone, Copy)]
struct Branch {
    set: SetId,
    rest: RemainderId,
}

struct Remainder {
    /// Under `permute` the next input may match any of the sets, and otherwise only the first.
    branches: Vec<Branch>,
    next: Outcome,
    always_matches: bool,
    /// The number of the last list that included this remainder, used to drop duplicates.
    last_list: usize,
}

struct Compiler<'a> {
    table: &'a Transitions,
    /// The members of each set.
    members: Vec<Vec<u8>>,
    remainders: Vec<Remainder>,
    remainder_ids: FxHashMap<RemainderKey, RemainderId>,
    node_of_list: FxHashMap<Vec<RemainderId>, u32>,
    nodes: TreeBuilder,
    /// The level on which the current pass starts.
    first_level: usize,
    /// The entry that ends the current pass for each [`Outcome`].
    exits: Vec<u32>,
    lists: usize,
    steps: usize,
    step_limit: usize,
}

pub(crate) fn tree(table: &Transitions) -> Result<Tree, TableErrorKind> {
    let states = || (0..table.states).map(|state| state as u8);
    let members = table.sets.iter().map(|set| states().filter(|&it| set.has(it)).collect());
    let mut compiler = Compiler {
        table,
        members: members.collect(),
        remainders: Vec::new(),
        remainder_ids: FxHashMap::default(),
        node_of_list: FxHashMap::default(),
        nodes: TreeBuilder::new(table.layout.inputs),
        first_level: 0,
        exits: Vec::new(),
        lists: 0,
        step_limit: MAX_STEPS / MIN_BUDGET_DIVISOR,
        steps: table.sets.len() * table.states as usize,
    };
    let lists = compiler.lists_by_own_state()?;
    let anything =
        SetId::try_from(compiler.members.len()).map_err(|_| TableErrorKind::TooManySets)?;
    compiler.members.push(states().collect());
    let mut attempt = Err(TableErrorKind::TooManySteps);
    for passes in PASS_COUNTS {
        attempt = attempt.or_else(|_| compiler.tree(&lists, anything, passes));
    }
    attempt
}

impl Compiler<'_> {
    fn charge(&mut self, steps: usize) -> Result<(), TableErrorKind> {
        self.steps += steps;
        if self.steps > self.step_limit { Err(TableErrorKind::TooManySteps) } else { Ok(()) }
    }

    /// Builds a tree in which each of `passes` passes tests an equal part of each list. `anything`
    /// is the set of all states.
    fn tree(
        &mut self,
        lists: &[Vec<RemainderId>],
        anything: SetId,
        passes: usize,
    ) -> Result<Tree, TableErrorKind> {
        let Transitions { states, layout, .. } = *self.table;
        let (wildcards, depth) = (vec![anything; layout.neighbour_count()], layout.inputs.len());
        self.nodes = TreeBuilder::new(&layout.inputs.repeat(passes));
        self.exits = (0..=NO_MATCH.into()).collect();
        let mut is_result = vec![false; states as usize];
        self.table.list.iter().for_each(|it| is_result[usize::from(it.next)] = true);
        // A node refers to its children, so the last pass is built first.
        for pass in (0..passes).rev() {
            self.step_limit =
                MAX_STEPS.min(self.steps + MAX_STEPS / passes.max(MIN_BUDGET_DIVISOR));
            self.first_level = pass * depth;
            self.node_of_list.clear();
            let mut parts = Vec::new();
            for (own, list) in (0..).zip(lists) {
                // After the last pass, a cell that no transition matches stays as it is.
                let unmatched = if pass + 1 == passes { own } else { NO_MATCH };
                let part = &list[list.len() * pass / passes..list.len() * (pass + 1) / passes];
                parts.push([part, &[self.remainder(&wildcards, unmatched)?]].concat());
            }
            self.exits[usize::from(NO_MATCH)] = self.node(0, parts)?;
            // A state that an earlier pass has decided is carried through this pass unchanged.
            for state in (0..states as usize).filter(|&state| pass > 0 && is_result[state]) {
                for level in (self.first_level..self.first_level + depth).rev() {
                    self.exits[state] =
                        self.nodes.add(level, vec![self.exits[state]; states as usize]);
                }
            }
        }
        let nodes = std::mem::replace(&mut self.nodes, TreeBuilder::new(&[]));
        Ok(nodes.into_tree(states, self.exits[usize::from(NO_MATCH)]))
    }

    fn lists_by_own_state(&mut self) -> Result<Vec<Vec<RemainderId>>, TableErrorKind> {
        let table = self.table;
        let count = table.layout.neighbour_count();
        let mut lists = vec![Vec::new(); table.states as usize];
        for transition in &table.list {
            let mut sets = transition.neighbours;
            let mut images = Vec::new();
            match &table.symmetry {
                Symmetry::Permute => {
                    sets[..count].sort_unstable();
                    images.push(self.remainder(&sets[..count], transition.next.into())?);
                }
                Symmetry::Orders(orders) => {
                    for order in orders {
                        for (set, &from) in sets.iter_mut().zip(order) {
                            *set = transition.neighbours[from];
                        }
                        images.push(self.remainder(&sets[..count], transition.next.into())?);
                    }
                }
            }
            self.charge(images.len() * self.members[usize::from(transition.own)].len())?;
            for &own in &self.members[usize::from(transition.own)] {
                lists[usize::from(own)].extend(&images);
            }
        }
        Ok(lists)
    }

    fn remainder(&mut self, sets: &[SetId], next: Outcome) -> Result<RemainderId, TableErrorKind> {
        self.charge(LOOK_UP_STEPS)?;
        let mut key = RemainderKey { sets: [0; MAX_NEIGHBOURS], length: sets.len() as u8, next };
        key.sets[..sets.len()].copy_from_slice(sets);
        if let Some(&id) = self.remainder_ids.get(&key) {
            return Ok(id);
        }
        self.charge(6 * LOOK_UP_STEPS)?;
        let takers = if self.table.symmetry == Symmetry::Permute { sets.len() } else { 1 };
        let mut branches = Vec::with_capacity(takers);
        for (at, &set) in sets.iter().enumerate().take(takers) {
            if at == 0 || sets[at - 1] != set {
                let mut others = key.sets;
                others.copy_within(at + 1.., at);
                branches
                    .push(Branch { set, rest: self.remainder(&others[..sets.len() - 1], next)? });
            }
        }
        let is_full =
            |&set: &SetId| self.members[usize::from(set)].len() as u32 == self.table.states;
        let always_matches = sets.iter().all(is_full);
        let id = self.remainders.len() as RemainderId;
        self.remainders.push(Remainder { branches, next, always_matches, last_list: 0 });
        self.remainder_ids.insert(key, id);
        Ok(id)
    }

    /// Builds the node on `level` whose child for each state represents `lists[state]`.
    fn node(&mut self, level: usize, lists: Vec<Vec<RemainderId>>) -> Result<u32, TableErrorKind> {
        let mut entries: Vec<u32> = Vec::with_capacity(lists.len());
        for (state, list) in lists.iter().enumerate() {
            let entry = if level == self.table.layout.neighbour_count() {
                self.exits[usize::from(self.remainders[list[0] as usize].next)]
            } else if state > 0 && *list == lists[state - 1] {
                entries[state - 1]
            } else {
                let list = self.simplified(list);
                self.node_for(level + 1, list)?
            };
            entries.push(entry);
        }
        let node = self.nodes.add(self.first_level + level, entries);
        if self.nodes.entry_count() > Tree::MAX_ENTRIES {
            return Err(TableErrorKind::TreeTooLarge);
        }
        Ok(node)
    }

    fn node_for(&mut self, level: usize, list: Vec<RemainderId>) -> Result<u32, TableErrorKind> {
        self.charge(LOOK_UP_STEPS + SORTING_STEPS * list.len())?;
        if let Some(&node) = self.node_of_list.get(&list) {
            return Ok(node);
        }
        let mut lists = vec![Vec::new(); self.table.states as usize];
        self.charge(4 * lists.len() + 3 * LOOK_UP_STEPS)?;
        for &id in &list {
            let mut steps = 0;
            for branch in &self.remainders[id as usize].branches {
                let members = &self.members[usize::from(branch.set)];
                members.iter().for_each(|&state| lists[usize::from(state)].push(branch.rest));
                steps += members.len();
            }
            self.charge(steps)?;
        }
        let node = self.node(level, lists)?;
        self.node_of_list.insert(list, node);
        Ok(node)
    }

    /// Normalises a list to an equivalent one, so that more lists share a node.
    fn simplified(&mut self, list: &[RemainderId]) -> Vec<RemainderId> {
        self.lists += 1;
        let mut kept = Vec::with_capacity(list.len());
        let mut last = list[list.len() - 1];
        for &id in list {
            let remainder = &mut self.remainders[id as usize];
            if remainder.always_matches {
                last = id;
                break;
            }
            if std::mem::replace(&mut remainder.last_list, self.lists) != self.lists {
                kept.push(id);
            }
        }
        // The order of consecutive remainders that give the same state does not matter.
        let next_of = |id: RemainderId| self.remainders[id as usize].next;
        while kept.pop_if(|id| next_of(*id) == next_of(last)).is_some() {}
        kept.chunk_by_mut(|&a, &b| next_of(a) == next_of(b)).for_each(<[_]>::sort_unstable);
        kept.push(last);
        kept
    }
}
