//! Chooses pieces greedily, by worth per character, until the handoff is full.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use passdown_packet::{By, Field, Item};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::passage::{Passage, Piece, Worth};
use crate::weights;
use crate::words::{Class, Term};

/// The characters that a bullet and its line reference add.
const BULLET: usize = 10;
/// Ordinary prose has about one term in this many characters.
const CHARACTERS_PER_TERM: f32 = 12.0;
/// A piece with less than this share of unseen terms only repeats what is there already.
const LEAST_NEWS: f32 = 0.25;
/// The most pieces in a row that are added only to join their neighbours.
const SMALL_HOLE: usize = 2;

/// A passage's index, and a piece's index within it.
type Id = (usize, usize);

/// The pieces in the order in which they deserve room. Each pick comes with what it cannot stand without.
pub(crate) struct Ranking<'a> {
    passages: &'a [Passage],
    picks: Vec<Vec<Id>>,
    essentials: usize,
}

struct Selector<'a> {
    passages: &'a [Passage],
    chosen: Vec<Vec<bool>>,
    /// How many pieces of each passage are chosen.
    counts: Vec<u16>,
    /// How often each term has been said.
    said: FxHashMap<Term, i32>,
    focus: FxHashSet<Term>,
}

impl<'a> Ranking<'a> {
    /// Ranks enough pieces to fill `room` characters.
    pub(crate) fn new(passages: &'a [Passage], room: usize) -> Ranking<'a> {
        let in_focus = |passage: &&Passage| {
            matches!(
                passage.item.field,
                Field::Objective | Field::NextAction | Field::Blocker | Field::Transcript
            )
        };
        let mut selector = Selector {
            passages,
            chosen: passages.iter().map(|passage| vec![false; passage.pieces.len()]).collect(),
            counts: vec![0; passages.len()],
            said: FxHashMap::default(),
            focus: passages
                .iter()
                .filter(in_focus)
                .flat_map(|passage| &passage.pieces)
                .flat_map(|piece| piece.terms.iter().copied())
                .collect(),
        };
        // Priorities are never negative, so their bits sort as they do.
        let entry =
            |selector: &Selector<'_>, id: Id| (selector.priority(id).to_bits(), Reverse(id));
        let ids =
            |passage: usize| (0..passages[passage].pieces.len()).map(move |piece| (passage, piece));
        let mut queue: BinaryHeap<_> =
            (0..passages.len()).flat_map(ids).map(|id| entry(&selector, id)).collect();

        let (mut ranking, mut used) = (Ranking { passages, picks: Vec::new(), essentials: 0 }, 0);
        let floor = weights::FLOOR / (room as f32 / 10_000.0).max(1.0);
        while let Some((bits, Reverse(id))) =
            queue.pop().filter(|(bits, _)| f32::from_bits(*bits) > floor)
        {
            let is_essential = f32::from_bits(bits) == weights::ESSENTIAL;
            if used > room && !is_essential {
                break;
            }
            // A priority falls as other pieces say the same, so it is checked when it comes up.
            let now = entry(&selector, id);
            if now.0 < bits {
                queue.push(now);
                continue;
            }
            let (pick, cost) = selector.take(id);
            for (passage, _) in &pick {
                queue.extend(
                    ids(*passage).map(|id| entry(&selector, id)).filter(|(bits, _)| *bits > 0),
                );
            }
            used += cost;
            ranking.essentials += usize::from(is_essential);
            ranking.picks.push(pick);
        }
        // With room to spare, a whole quotation reads better than one with small holes.
        for id in (0..passages.len()).rev().flat_map(ids) {
            if used <= room && selector.is_in_small_hole(id) {
                let (pick, cost) = selector.take(id);
                used += cost;
                ranking.picks.push(pick);
            }
        }
        ranking
    }

    /// The items of the longest run of picks that `fits` accepts, and at least the essentials.
    pub(crate) fn items(&self, fits: impl Fn(Vec<Item>) -> bool) -> Vec<Item> {
        let counts: Vec<usize> = (self.essentials + 1..=self.picks.len()).collect();
        let count =
            self.essentials + counts.partition_point(|count| fits(self.assemble(0..*count)));
        // The pick that overflowed may be long, and a few shorter ones may still have room.
        let mut kept: Vec<usize> = (0..count).collect();
        let mut blocked: Vec<usize> =
            self.picks.get(count).into_iter().flatten().map(|id| id.0).collect();
        for next in (count + 1..self.picks.len()).take(4) {
            let leans_on_blocked = |id: &Id| {
                blocked.contains(&id.0)
                    || self.passages[id.0].reversal.is_some_and(|later| blocked.contains(&later.0))
            };
            if !self.picks[next].iter().any(leans_on_blocked)
                && fits(self.assemble(kept.iter().copied().chain([next])))
            {
                kept.push(next);
            } else {
                blocked.extend(self.picks[next].iter().map(|id| id.0));
            }
        }
        self.assemble(kept.into_iter())
    }

    fn assemble(&self, picks: impl Iterator<Item = usize>) -> Vec<Item> {
        let mut chosen: FxHashMap<usize, (usize, Vec<usize>)> = FxHashMap::default();
        for pick in picks {
            for (passage, piece) in &self.picks[pick] {
                chosen.entry(*passage).or_insert((pick, Vec::new())).1.push(*piece);
            }
        }
        let mut chosen: Vec<_> = chosen.into_iter().collect();
        chosen.sort_unstable_by_key(|(passage, _)| (self.passages[*passage].order, *passage));
        let item = |(passage, (pick, mut pieces)): (usize, (usize, Vec<usize>))| {
            pieces.sort_unstable();
            let passage = &self.passages[passage];
            let mut item = passage.item.clone();
            item.text = passage.quote(&pieces);
            // Rank 0 would make an earlier hop's typed text this packet's own, which is never cut.
            let least = usize::from(item.by == By::Author);
            item.rank = u32::try_from((pick + 1).saturating_sub(self.essentials).max(least))
                .unwrap_or(u32::MAX);
            item
        };
        chosen.into_iter().map(item).collect()
    }
}

impl Selector<'_> {
    fn piece(&self, (passage, piece): Id) -> &Piece {
        &self.passages[passage].pieces[piece]
    }

    /// A piece and the unchosen ones that it needs.
    fn with_needs(&self, (passage, piece): Id) -> impl Iterator<Item = Id> {
        let chain = std::iter::successors(Some(piece), move |piece| {
            self.piece((passage, *piece)).sentence.needs
        });
        chain
            .take_while(move |piece| !self.chosen[passage][*piece])
            .take(6)
            .map(move |piece| (passage, piece))
    }

    fn cost(&self, id: Id) -> usize {
        let context = self.passages[id.0]
            .item
            .context
            .as_ref()
            .map_or(0, |context| context.chars().count() + 20);
        let opening = if self.counts[id.0] == 0 { BULLET + context } else { 0 };
        opening
            + self
                .with_needs(id)
                .map(|id| self.piece(id).sentence.text.chars().count() + 2)
                .sum::<usize>()
    }

    fn priority(&self, id: Id) -> f32 {
        let piece = self.piece(id);
        let weight = match piece.worth {
            _ if self.chosen[id.0][id.1] => return 0.0,
            Worth::Fixed(priority) => return priority,
            Worth::Words(weight) => weight,
        };
        let is_user = self.passages[id.0].item.by == By::User;
        let unseen = piece.terms.iter().filter(|term| !self.said.contains_key(term)).count();
        // The user may reverse a rule in the very words of the rule, so theirs are never repeats.
        if weight == 0.0 || (!is_user && (unseen as f32) < LEAST_NEWS * piece.terms.len() as f32) {
            return 0.0;
        }
        let information: f32 = self
            .with_needs(id)
            .flat_map(|id| &self.piece(id).terms)
            .map(|term| self.information(term, is_user))
            .sum();
        let is_kept = |piece: usize| self.chosen[id.0].get(piece) == Some(&true);
        let neighbours = i32::from(id.1 > 0 && is_kept(id.1 - 1)) + i32::from(is_kept(id.1 + 1));
        let depth = (1.0 + weights::DEPTH_DECAY * f32::from(self.counts[id.0]))
            / weights::COHESION.powi(neighbours);
        // What may reverse it comes too, and is worth something of its own.
        let reversals = std::iter::successors(self.passages[id.0].reversal, |later| {
            self.passages[later.0].reversal
        });
        let baggage: usize = reversals
            .take(4)
            .take_while(|later| !self.chosen[later.0][later.1])
            .map(|later| self.cost(later))
            .sum();
        let scatter = if self.counts[id.0] == 0 && !is_user { weights::NEW_QUOTE } else { 0.0 };
        weight * (information + weights::STATEMENT) * CHARACTERS_PER_TERM
            / ((self.cost(id) + baggage / 3) as f32 + weights::FRAGMENT + scatter)
            / depth
    }

    fn is_in_small_hole(&self, id @ (passage, piece): Id) -> bool {
        let chosen = &self.chosen[passage];
        let Some(length) = chosen[piece..].iter().take(SMALL_HOLE + 1).position(|it| *it) else {
            return false;
        };
        let is_quotable = |piece: &Piece| piece.worth != Worth::Words(0.0);
        length > 0
            && piece > 0
            && chosen[piece - 1]
            && !self.piece(id).sentence.follows_cut
            && self.passages[passage].pieces[piece..piece + length].iter().all(is_quotable)
    }

    fn information(&self, term: &Term, is_user: bool) -> f32 {
        let class = match term.class {
            Class::Word => 1.0,
            Class::Name => weights::NAME,
            Class::Pair => 0.5,
        };
        let repeats = self.said.get(term).copied().unwrap_or(0).min(if is_user { 1 } else { 4 });
        class
            * weights::COVERED.powi(repeats)
            * if self.focus.contains(term) { weights::FOCUS } else { 1.0 }
    }

    /// Chooses a piece, what it needs and what may reverse it. Returns them with their length.
    fn take(&mut self, id: Id) -> (Vec<Id>, usize) {
        let (mut pick, mut cost, mut next) = (Vec::new(), 0, Some(id));
        while let Some(id) = next.filter(|id| !self.chosen[id.0][id.1]) {
            cost += self.cost(id);
            for (passage, piece) in self.with_needs(id).collect::<Vec<_>>() {
                self.chosen[passage][piece] = true;
                self.counts[passage] += 1;
                for term in &self.passages[passage].pieces[piece].terms {
                    *self.said.entry(*term).or_default() += 1;
                }
                pick.push((passage, piece));
            }
            next = self.passages[id.0].reversal;
        }
        (pick, cost)
    }
}
