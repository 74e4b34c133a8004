//! The numbered nodes of a macrocell file, and their conversion to a quadtree.

use crate::world::{LeafKind, NodeId, Overflow, Quadtree, Square};

/// A square of `1 << level` cells a side. Quadrants are in the order NW, NE, SW, SE.
#[derive(Clone, Copy, Debug)]
pub(super) enum FileNode {
    /// Level 1.
    States([u8; 4]),
    /// Level 3: one byte per row, with the leftmost cell in the least significant bit.
    Picture([u8; 8]),
    /// Nodes are numbered from 1, and 0 stands for an empty one.
    Branch { level: u32, quadrants: [u32; 4] },
}

impl FileNode {
    /// A root may be larger than the plane if its cells are near its centre.
    const MAX_LEVEL: u32 = 1024;

    fn level(self) -> u32 {
        match self {
            Self::States(_) => 1,
            Self::Picture(_) => 3,
            Self::Branch { level, .. } => level,
        }
    }
}

/// The nodes in the order of the file. The last is the root.
#[derive(Debug, Default)]
pub(super) struct NodeList(Vec<FileNode>);

impl NodeList {
    /// The memory that the nodes take now and as a quadtree.
    pub(super) fn bytes(&self) -> usize {
        3 * size_of_val(&self.0[..])
    }

    pub(super) fn add(&mut self, node: FileNode) -> Result<(), String> {
        if let FileNode::Branch { level, quadrants } = node {
            if !(2..=FileNode::MAX_LEVEL).contains(&level) {
                let max = FileNode::MAX_LEVEL;
                return Err(format!(
                    "a node's level must be from 1 to the limit of {max}, not {level}"
                ));
            }
            for number in quadrants.into_iter().filter(|&number| number > 0) {
                match self.0.get(number as usize - 1).map(|quadrant| quadrant.level()) {
                    None => return Err(format!("node {number} is used before it is defined")),
                    Some(own) if own + 1 == level => {}
                    Some(own) => {
                        return Err(format!(
                            "node {number} has level {own}, so it cannot be a quadrant of a node \
                             of level {level}"
                        ));
                    }
                }
            }
        }
        self.0.push(node);
        Ok(())
    }

    /// The number of nodes, other than the root, that no node refers to.
    pub(super) fn unreferenced_nodes(&self) -> usize {
        let mut is_used = vec![false; self.0.len() + 1];
        for node in &self.0 {
            if let FileNode::Branch { quadrants, .. } = node {
                quadrants.iter().for_each(|&number| is_used[number as usize] = true);
            }
        }
        is_used[1..].iter().rev().skip(1).filter(|&&is_used| !is_used).count()
    }

    fn state(&self, node: FileNode, x: usize, y: usize) -> u8 {
        match node {
            FileNode::States(states) => states[2 * y + x],
            FileNode::Picture(rows) => rows[y] >> x & 1,
            FileNode::Branch { level, quadrants } => {
                let half = 1 << (level - 1);
                let index = quadrants[2 * (y / half) + x / half].checked_sub(1);
                index.map_or(0, |index| self.state(self.0[index as usize], x % half, y % half))
            }
        }
    }

    pub(super) fn into_quadtree(self) -> Result<Quadtree, Overflow> {
        let has_states = |node: &FileNode| matches!(node, FileNode::States(it) if it.iter().any(|&state| state > 1));
        let kind = if self.0.iter().any(has_states) { LeafKind::States } else { LeafKind::Bits };
        let (mut tree, mut ids) = (Quadtree::new(kind), vec![NodeId::EMPTY]);
        for &node in &self.0 {
            ids.push(match node {
                // A node that is smaller than a leaf is read through its parent.
                _ if node.level() < kind.level() => NodeId::EMPTY,
                FileNode::Branch { level, quadrants } if level > kind.level() => {
                    tree.store.join(quadrants.map(|number| ids[number as usize]))
                }
                _ => tree.node_from(node.level(), &|x, y| self.state(node, x, y)),
            });
        }
        let root = match self.0.last() {
            None => return Ok(tree),
            Some(root) if root.level() >= 5 => {
                Square { id: ids[self.0.len()], level: root.level() }
            }
            Some(&root) => {
                let inside = 16 - (1 << (root.level() - 1))..16 + (1 << (root.level() - 1));
                let state = |x: usize, y: usize| match inside.contains(&x) && inside.contains(&y) {
                    true => self.state(root, x - inside.start, y - inside.start),
                    false => 0,
                };
                Square { id: tree.node_from(5, &state), level: 5 }
            }
        };
        tree.set_root(root).map(|()| tree)
    }
}
