//! Which of a check's attempts are its latest, and which have had their place taken.
//!
//! The answer depends on the attempts and links alone, and not on the order in which they arrived.

use crate::{ChainPlace, OriginId, Precedence};
use std::collections::HashMap;

/// An attempt, as far as it decides which are the latest.
pub struct Contender {
    pub place: ChainPlace,
    pub round: Option<String>,
    pub environment: Option<String>,
    /// Of its worktree. Those that share a store each keep their own latest attempt.
    pub folder: String,
    pub is_retried: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recency {
    Latest,
    /// It was retried, or another origin's attempt in its round and environment came after it.
    Replaced,
    /// Its own worktree tried again in its round and environment. That is final, so it need not contend again.
    Repeated,
}

/// One for each of `contenders`.
pub fn recencies(contenders: &[Contender], precedence: &Precedence) -> Vec<Recency> {
    let mut last_of_worktree = HashMap::new();
    for (index, it) in contenders.iter().enumerate() {
        let worktree = (&it.place.origin, &it.folder, &it.round, &it.environment);
        let last = last_of_worktree.entry(worktree).or_insert(index);
        if contenders[*last].place.sequence < it.place.sequence {
            *last = index;
        }
    }
    let mut scopes: HashMap<_, Vec<usize>> = HashMap::new();
    for ((_, _, round, environment), index) in last_of_worktree {
        scopes.entry((round, environment)).or_default().push(index);
    }
    let mut recencies = vec![Recency::Repeated; contenders.len()];
    for rivals in scopes.into_values() {
        let places: Vec<_> = rivals.iter().map(|&index| &contenders[index].place).collect();
        for (index, is_overtaken) in rivals.into_iter().zip(overtaken(&places, precedence)) {
            let is_replaced = is_overtaken || contenders[index].is_retried;
            recencies[index] = if is_replaced { Recency::Replaced } else { Recency::Latest };
        }
    }
    recencies
}

/// For each of `places`, whether one of another origin came after it.
fn overtaken(places: &[&ChainPlace], precedence: &Precedence) -> Vec<bool> {
    let mut counts: HashMap<&OriginId, usize> = HashMap::new();
    places.iter().for_each(|place| *counts.entry(&place.origin).or_default() += 1);
    // Most origins have one place, and then whatever came after it is of another. One search serves all those.
    let mut searches = HashMap::new();
    let is_overtaken = |&place: &&ChainPlace| {
        let left_out =
            counts.get_key_value(&place.origin).filter(|(_, count)| **count > 1).map(|(it, _)| *it);
        let others = places.iter().copied().filter(|other| Some(&other.origin) != left_out);
        searches.entry(left_out).or_insert_with(|| precedence.behind_the_heads(others)).holds(place)
    };
    places.iter().map(is_overtaken).collect()
}

#[cfg(test)]
mod tests {
    use super::Recency::*;
    use super::*;

    fn tried(origin: &str, sequence: u64, folder: &str) -> Contender {
        let place = ChainPlace { origin: origin.to_owned().into(), sequence };
        Contender { place, round: None, environment: None, folder: folder.to_owned(), is_retried: false }
    }

    fn linked(contenders: &[Contender], links: &[(usize, usize)]) -> Vec<Recency> {
        let mut precedence = Precedence::default();
        for &(earlier, later) in links {
            precedence.add(contenders[earlier].place.clone(), contenders[later].place.clone());
        }
        recencies(contenders, &precedence)
    }

    #[test]
    fn each_worktree_and_round_keeps_its_own_latest() {
        let in_round = Contender { round: Some("1.0".to_owned()), ..tried("a", 1, "main") };
        let all = [in_round, tried("a", 4, "main"), tried("a", 2, "main"), tried("a", 3, "side")];
        assert_eq!(linked(&all, &[]), [Latest, Latest, Repeated, Latest]);
    }

    #[test]
    fn a_retry_takes_the_place_wherever_it_ran() {
        let retried = Contender { is_retried: true, ..tried("a", 1, "main") };
        assert_eq!(linked(&[retried, tried("a", 2, "side")], &[]), [Replaced, Latest]);
    }

    #[test]
    fn an_attempt_that_was_replaced_still_replaces_those_before_it() {
        let all = [tried("a", 1, "main"), tried("b", 1, "ci"), tried("a", 2, "side")];
        assert_eq!(linked(&all, &[(0, 1), (1, 2)]), [Replaced, Replaced, Latest]);
        assert_eq!(linked(&all, &[(1, 2)]), [Latest, Replaced, Latest]);
    }

    #[test]
    fn links_that_contradict_each_other_replace_nothing() {
        let all = [tried("a", 1, "main"), tried("b", 1, "ci")];
        assert_eq!(linked(&all, &[(0, 1), (1, 0)]), [Latest, Latest]);
    }
}
