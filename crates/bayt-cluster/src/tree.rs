//! Ward's tree.

use std::fmt::Write;

use serde::Serialize;

use crate::matrix::Matrix;

/// A binary tree over the texts, as in SciPy's `linkage`: with *n* texts, nodes 0 to *n* − 1 are the
/// texts, and node *n* + *i* is made by merge number *i*.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Tree {
    merges: Vec<Merge>,
}

/// The joining of two branches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Merge {
    /// The two nodes, in the order in which they are drawn.
    pub children: [usize; 2],
    /// Ward's distance between them.
    pub height: f64,
    /// How many texts they hold.
    pub size: usize,
}

impl Tree {
    pub(crate) fn link(distances: &Matrix) -> Self {
        let n = distances.n_rows();
        let mut upper = Vec::with_capacity(n * (n - 1) / 2);
        (0..n).for_each(|a| upper.extend(distances.row(a)[a + 1..].iter().map(|&d| f64::from(d))));
        let steps = kodama::linkage(&mut upper, n, kodama::Method::Ward);
        let merges = steps.steps().iter().map(|step| Merge {
            children: [step.cluster1, step.cluster2],
            height: step.dissimilarity,
            size: step.size,
        });
        Self { merges: merges.collect() }
    }

    /// The same tree, in which text `i` has become text `numbers[i]`.
    pub(crate) fn renumbered(mut self, numbers: &[usize]) -> Self {
        for child in self.merges.iter_mut().flat_map(|merge| &mut merge.children) {
            *child = numbers.get(*child).copied().unwrap_or(*child);
        }
        self
    }

    /// The merges, lowest first.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// How many texts there are.
    pub fn n_texts(&self) -> usize {
        self.merges.len() + 1
    }

    /// The node that holds every text.
    pub fn root(&self) -> usize {
        2 * self.merges.len()
    }

    /// The merge that made a node, unless it is a text.
    pub fn merge(&self, node: usize) -> Option<&Merge> {
        self.merges.get(node.checked_sub(self.n_texts())?)
    }

    /// The height of a node, which for a text is 0.
    pub fn height(&self, node: usize) -> f64 {
        self.merge(node).map_or(0.0, |merge| merge.height)
    }

    /// The texts under a node, in the order in which they are drawn.
    pub fn texts(&self, node: usize) -> Vec<usize> {
        self.descend(node, self.n_texts())
    }

    /// The nodes that are left when the tree is cut into so many, in the order in which they are
    /// drawn. There is at least one, and at most one for each text.
    pub fn branches(&self, count: usize) -> Vec<usize> {
        self.descend(self.root(), 2 * self.n_texts() - count.clamp(1, self.n_texts()))
    }

    /// For each text, which of so many [`branches`](Self::branches) holds it.
    pub fn cut(&self, count: usize) -> Vec<usize> {
        let mut clusters = vec![0; self.n_texts()];
        for (cluster, node) in self.branches(count).into_iter().enumerate() {
            self.texts(node).into_iter().for_each(|text| clusters[text] = cluster);
        }
        clusters
    }

    /// The first nodes below `limit` on the way down. A tree can be too deep for recursion.
    fn descend(&self, from: usize, limit: usize) -> Vec<usize> {
        let (mut open, mut found) = (vec![from], Vec::new());
        while let Some(node) = open.pop() {
            match self.merge(node).filter(|_| node >= limit) {
                Some(merge) => open.extend(merge.children.iter().rev()),
                None => found.push(node),
            }
        }
        found
    }

    /// The tree in Newick's notation, with every name quoted.
    pub(crate) fn newick<'a>(&self, name: impl Fn(usize) -> &'a str) -> String {
        enum Next {
            Node(usize),
            Branch(f64, char),
        }
        let (mut newick, mut open) = (String::new(), vec![Next::Node(self.root())]);
        while let Some(next) = open.pop() {
            _ = match next {
                Next::Branch(length, end) => write!(newick, ":{}{end}", length as f32),
                Next::Node(node) if let Some(merge) = self.merge(node) => {
                    for (child, end) in merge.children.into_iter().zip([',', ')']).rev() {
                        let length = merge.height - self.height(child);
                        open.extend([Next::Branch(length, end), Next::Node(child)]);
                    }
                    write!(newick, "(")
                }
                // The notation has no way to write a line break in a name.
                Next::Node(text) => {
                    let name = name(text).replace('\'', "''").replace(char::is_control, " ");
                    write!(newick, "'{name}'")
                }
            };
        }
        newick + ";\n"
    }
}
