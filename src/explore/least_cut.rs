//! The cheapest set of edges that parts one node of a graph from another, by Dinic's method.

const UNREACHED: u32 = u32::MAX;

pub(super) const SOURCE: usize = 0;
pub(super) const SINK: usize = 1;

/// Each edge is followed by its reverse, so `edge ^ 1` is the other of the two.
pub(super) struct Network {
    leaving: Vec<Vec<usize>>,
    leads_to: Vec<usize>,
    room: Vec<u32>,
}

impl Network {
    /// It has [`SOURCE`] and [`SINK`].
    pub fn new() -> Self {
        Self { leaving: vec![Vec::new(); 2], leads_to: Vec::new(), room: Vec::new() }
    }

    pub fn add_node(&mut self) -> usize {
        self.leaving.push(Vec::new());
        self.leaving.len() - 1
    }

    pub fn add_edge(&mut self, from: usize, to: usize, cost: u32) {
        for (from, to, room) in [(from, to, cost), (to, from, 0)] {
            self.leaving[from].push(self.leads_to.len());
            self.leads_to.push(to);
            self.room.push(room);
        }
    }

    /// For each node, whether it is on the sink's side. Of equal cuts this is the one nearest to the sink.
    pub fn cut(mut self) -> Vec<bool> {
        loop {
            let steps = self.steps_to_the_sink();
            if steps[SOURCE] == UNREACHED {
                return steps.into_iter().map(|steps| steps != UNREACHED).collect();
            }
            self.fill_shortest_paths(&steps);
        }
    }

    /// Along edges that have room.
    fn steps_to_the_sink(&self) -> Vec<u32> {
        let (mut steps, mut pending) = (vec![UNREACHED; self.leaving.len()], std::collections::VecDeque::from([SINK]));
        steps[SINK] = 0;
        while let Some(later) = pending.pop_front() {
            for &edge in self.leaving[later].iter().filter(|&&edge| self.room[edge ^ 1] > 0) {
                if steps[self.leads_to[edge]] == UNREACHED {
                    steps[self.leads_to[edge]] = steps[later] + 1;
                    pending.push_back(self.leads_to[edge]);
                }
            }
        }
        steps
    }

    fn fill_shortest_paths(&mut self, steps: &[u32]) {
        let (mut tried, mut path) = (vec![0; self.leaving.len()], Vec::<usize>::new());
        loop {
            let node = path.last().map_or(SOURCE, |&edge| self.leads_to[edge]);
            if node == SINK {
                let flow = path.iter().map(|&edge| self.room[edge]).min().unwrap_or_default();
                for edge in path.drain(..) {
                    self.room[edge] -= flow;
                    self.room[edge ^ 1] += flow;
                }
                continue;
            }
            match self.leaving[node].get(tried[node]) {
                Some(&edge) if self.room[edge] > 0 && steps[self.leads_to[edge]] == steps[node] - 1 => path.push(edge),
                Some(_) => tried[node] += 1,
                None => match path.pop() {
                    Some(dead_end) => tried[self.leads_to[dead_end ^ 1]] += 1,
                    None => return,
                },
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cut_is_the_cheapest_of_all_and_of_those_the_nearest_to_the_sink() {
        for seed in 0..200 {
            let (mut random, mut network) = (fastrand::Rng::with_seed(seed), Network::new());
            (0..5).for_each(|_| _ = network.add_node());
            let edges: Vec<_> = (0..14).map(|_| (random.usize(..7), random.usize(..7), random.u32(..5))).collect();
            edges.iter().for_each(|&(from, to, cost)| network.add_edge(from, to, cost));
            let sides = (0..32).map(|bits| [false, true].into_iter().chain((0..5).map(move |k| bits >> k & 1 == 1)));
            let best = sides.map(Vec::from_iter).min_by_key(|is_beyond| {
                let cut = edges.iter().filter(|&&(from, to, _)| !is_beyond[from] && is_beyond[to]);
                (cut.map(|edge| edge.2).sum::<u32>(), is_beyond.iter().filter(|&&is| is).count())
            });
            assert_eq!(Some(network.cut()), best, "{edges:?}");
        }
    }
}
