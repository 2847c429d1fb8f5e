//! Ordering imported attempts by their commits.
//!
//! Each CI job starts with an empty store, so only git knows that today's attempt came after yesterday's.

use crate::{Project, Result};
use countersign_model::{AttemptId, AttemptSummary, CommitClaim};
use countersign_store::Writer;
use rangemap::RangeSet;
use std::collections::{BTreeMap, HashMap, HashSet};

/// Attempts that their commit orders alike.
type Peers<'a> = (CommitClaim<'a>, Vec<AttemptId>);

pub(super) fn order_by_commits(project: &Project, writer: &mut Writer) -> Result<()> {
    let mut ancestry = Ancestry { project, head: project.commit(), descendants: HashMap::new() };
    for key in writer.attempted_keys()? {
        let attempts = writer.latest_attempts(&key)?;
        for in_one_scope in peers_among(&attempts).chunk_by(|(one, _), (other, _)| one.scope == other.scope) {
            let steps = ancestry.steps(in_one_scope);
            if !steps.is_empty() {
                writer.order(&key, &steps)?;
            }
        }
    }
    Ok(())
}

/// Those of one scope stand together.
fn peers_among(attempts: &[AttemptSummary]) -> Vec<Peers<'_>> {
    let mut peers: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for attempt in attempts {
        if let Some(claim) = CommitClaim::of(attempt) {
            peers.entry(claim).or_default().push(attempt.attempt.clone());
        }
    }
    Vec::from_iter(peers)
}

/// Asks git once for each commit.
struct Ancestry<'a> {
    project: &'a Project,
    head: Option<String>,
    descendants: HashMap<String, HashSet<String>>,
}

impl Ancestry<'_> {
    /// Which of `peers` came before which, the oldest first.
    fn steps<'a>(&mut self, peers: &'a [Peers]) -> Vec<(&'a [AttemptId], &'a [AttemptId])> {
        if peers.iter().all(|(claim, _)| claim.commit == peers[0].0.commit) {
            return Vec::new();
        }
        for (CommitClaim { commit, .. }, _) in peers {
            self.descendants
                .entry((*commit).to_owned())
                .or_insert_with(|| self.project.commits_since(commit));
        }
        let descendants = |claim: &CommitClaim| &self.descendants[claim.commit];
        // A commit that does not lead to the present one orders nothing.
        let leads_here =
            |it: &CommitClaim| self.head.as_deref() == Some(it.commit) || !descendants(it).is_empty();
        let mut peers: Vec<_> = peers.iter().filter(|(claim, _)| leads_here(claim)).collect();
        peers.sort_by_cached_key(|(claim, _)| descendants(claim).len());
        let links = fewest_links(&peers, |(earlier, _), (later, _)| {
            earlier.gives_way_to(later) && descendants(earlier).contains(later.commit)
        });
        links.into_iter().map(|(earlier, later)| (earlier.1.as_slice(), later.1.as_slice())).collect()
    }
}

/// The pairs that `precedes` accepts, the oldest first, less those that follow from others.
fn fewest_links<T>(newest_first: &[T], mut precedes: impl FnMut(&T, &T) -> bool) -> Vec<(&T, &T)> {
    let mut links = Vec::new();
    // For each item so far, those that its links lead to. Along a line of commits they are one range.
    let mut futures: Vec<RangeSet<usize>> = Vec::new();
    for earlier in newest_first {
        let (mut future, mut untried) = (RangeSet::<usize>::new(), futures.len());
        while let Some(index) = untried.checked_sub(1) {
            if !future.contains(&index) && precedes(earlier, &newest_first[index]) {
                links.push((earlier, &newest_first[index]));
                future.insert(index..index + 1);
                future.extend(futures[index].iter().cloned());
            }
            untried = future.get(&index).map_or(index, |reached| reached.start);
        }
        futures.push(future);
    }
    links.reverse();
    links
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_commits_needs_one_link_for_each() {
        assert_eq!(
            fewest_links(&[4, 3, 2, 1], |earlier, later| earlier < later),
            [(&1, &2), (&2, &3), (&3, &4)]
        );
    }

    #[test]
    fn a_line_of_commits_needs_one_comparison_for_each() {
        let (line, mut comparisons) = (Vec::from_iter((0..1000).rev()), 0);
        fewest_links(&line, |earlier, later| {
            comparisons += 1;
            earlier < later
        });
        assert_eq!(comparisons, 999);
    }

    #[test]
    fn a_link_leads_past_an_item_that_may_not_be_linked() {
        let divides = |earlier: &u32, later: &u32| later.is_multiple_of(*earlier);
        assert_eq!(fewest_links(&[8, 4, 3, 2], divides), [(&2, &4), (&4, &8)]);
    }
}
