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
    let mut contested = Vec::new();
    for key in writer.attempted_keys()? {
        let attempts = writer.latest_attempts(&key)?;
        if attempts.iter().any(|attempt| attempt.commit != attempts[0].commit) {
            contested.push((key, attempts));
        }
    }
    if contested.is_empty() {
        return Ok(());
    }
    let commits = contested.iter().flat_map(|(_, attempts)| attempts).filter_map(|it| it.commit.as_deref());
    let ancestry = Ancestry::among(commits.collect(), &project.history());
    for (key, attempts) in &contested {
        for in_one_scope in peers_among(attempts).chunk_by(|(one, _), (other, _)| one.scope == other.scope) {
            let steps = ancestry.steps(in_one_scope);
            if !steps.is_empty() {
                writer.order(key, &steps)?;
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

/// Those of some commits that lead to the present one. The others order nothing.
struct Ancestry<'a>(HashMap<&'a str, Descent>);

struct Descent {
    /// Counted from the newest.
    place: usize,
    /// Their places. Along a line of commits they are one range.
    descendants: RangeSet<usize>,
}

impl<'a> Ancestry<'a> {
    /// `history` is as [`Project::history`] gives it.
    fn among(mut commits: HashSet<&'a str>, history: &str) -> Self {
        let (mut found, mut inherited) = (HashMap::new(), HashMap::<&str, RangeSet<usize>>::new());
        for mut hashes in history.lines().map(|line| line.split(' ')) {
            let hash = hashes.next().unwrap_or_default();
            let mut descendants = inherited.remove(hash).unwrap_or_default();
            if let Some(commit) = commits.take(hash) {
                let place = found.len();
                found.insert(commit, Descent { place, descendants: descendants.clone() });
                descendants.insert(place..place + 1);
            }
            hashes
                .for_each(|parent| inherited.entry(parent).or_default().extend(descendants.iter().cloned()));
        }
        Self(found)
    }

    /// Which of `peers` came before which, the oldest first.
    fn steps<'p>(&self, peers: &'p [Peers]) -> Vec<(&'p [AttemptId], &'p [AttemptId])> {
        let placed =
            peers.iter().filter_map(|(claim, ids)| Some((self.0.get(claim.commit)?, claim, ids.as_slice())));
        let mut peers = Vec::from_iter(placed);
        peers.sort_by_key(|(descent, ..)| descent.place);
        let links = fewest_links(&peers, |(descent, earlier, _), (Descent { place, .. }, later, _)| {
            earlier.gives_way_to(later) && descent.descendants.contains(place)
        });
        links.into_iter().map(|(earlier, later)| (earlier.2, later.2)).collect()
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
    fn commits_descend_through_merges_and_through_those_that_were_not_tried() {
        let history = "merge left right\nright between\nbetween fork\nleft fork\nfork root\nroot";
        let Ancestry(found) =
            Ancestry::among(["merge", "left", "right", "fork", "elsewhere"].into(), history);
        let descendants = |commit| Vec::from_iter(found[commit].descendants.iter().cloned().flatten());
        assert_eq!(["merge", "right", "left", "fork"].map(descendants), [&[][..], &[0], &[0], &[0, 1, 2]]);
        assert_eq!(found.len(), 4);
    }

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
