//! Which job may start next. It knows nothing of processes or the store.

use super::{Job, Turn};
use std::collections::{HashMap, HashSet, VecDeque};

/// How many `[P]` tasks run at once when the run is given no number. They mostly wait, so cores are no guide.
const DEFAULT_SIDE_BY_SIDE: usize = 8;

pub(super) struct Queue {
    jobs: Option<usize>,
    pending: VecDeque<(usize, Ticket)>,
    /// Started and not yet done, by slot.
    started: HashMap<usize, Ticket>,
    /// The started slots that are not waiting for anyone.
    working: HashSet<usize>,
}

struct Ticket {
    alone: bool,
    locks: Vec<String>,
    lane: Option<usize>,
}

impl Queue {
    pub(super) fn new(jobs: Option<usize>) -> Self {
        Self { jobs, pending: VecDeque::new(), started: HashMap::new(), working: HashSet::new() }
    }

    pub(super) fn push_back(&mut self, slot: usize, job: &Job) {
        self.pending.push_back((slot, self.ticket(job)));
    }

    pub(super) fn push_front(&mut self, slot: usize, job: &Job) {
        self.pending.push_front((slot, self.ticket(job)));
    }

    fn ticket(&self, job: &Job) -> Ticket {
        let alone = job.turn == Turn::Alone || (job.turn == Turn::InOrder && self.jobs.is_none());
        Ticket { alone, locks: job.locks.clone(), lane: job.lane }
    }

    /// Jobs start in order, except that one which waits for a lock or its lane lets later ones pass.
    pub(super) fn start_next(&mut self) -> Option<usize> {
        let working = || self.working.iter().filter_map(|slot| self.started.get(slot));
        if self.working.len() >= self.jobs.unwrap_or(DEFAULT_SIDE_BY_SIDE) || working().any(|it| it.alone) {
            return None;
        }
        let held: HashSet<&String> = self.started.values().flat_map(|ticket| &ticket.locks).collect();
        let mut taken_lanes: HashSet<usize> = working().filter_map(|ticket| ticket.lane).collect();
        let index = self.pending.iter().position(|(_, ticket)| {
            let leads_its_lane = ticket.lane.is_none_or(|lane| taken_lanes.insert(lane));
            leads_its_lane && !ticket.locks.iter().any(|lock| held.contains(lock))
        })?;
        if self.pending[index].1.alone && !self.working.is_empty() {
            return None;
        }
        let (slot, ticket) = self.pending.remove(index)?;
        self.started.insert(slot, ticket);
        self.working.insert(slot);
        Some(slot)
    }

    /// The job waits for a person. It keeps its locks, and holds up nothing else.
    pub(super) fn step_aside(&mut self, slot: usize) {
        self.working.remove(&slot);
    }

    pub(super) fn done(&mut self, slot: usize) {
        self.working.remove(&slot);
        self.started.remove(&slot);
    }
}
