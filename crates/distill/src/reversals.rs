//! A reversed instruction never appears without its reversal.
//!
//! Telling that one message reverses another takes understanding, so nothing is marked here. Each
//! of the user's messages is only tied to the later words that might reverse it, and selection
//! keeps the two together.

use passdown_packet::{By, Field, Kind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cues::{self, Folded};
use crate::passage::{Passage, Piece};
use crate::words::{self, Term};

/// The later messages, and the pieces of each, that are compared with a message.
const NEARBY: usize = 12;
/// A term that the user uses more often than this is the session's subject, not one rule's.
const RARE: usize = 5;

pub(crate) fn link(passages: &mut [Passage]) {
    let is_spoken =
        |passage: &Passage| passage.item.by == By::User && passage.item.field != Field::Objective;
    let spoken: Vec<usize> = (0..passages.len()).filter(|at| is_spoken(&passages[*at])).collect();
    let mut uses = FxHashMap::<Term, usize>::default();
    for term in spoken.iter().flat_map(|at| &passages[*at].pieces).flat_map(|piece| &piece.terms) {
        *uses.entry(*term).or_default() += 1;
    }
    let corrects = |passage: &Passage| {
        let opening = Folded::new(&passage.pieces[0].sentence.text);
        passage.item.kind == Kind::Refusal
            || opening.opens_with(&cues::DISSENT)
            || opening.has(&cues::UNDO)
    };
    let corrections: Vec<bool> = spoken.iter().map(|at| corrects(&passages[*at])).collect();

    for (nth, &at) in spoken.iter().enumerate() {
        let terms = passages[at].pieces.iter().flat_map(|piece| &piece.terms);
        let own: FxHashSet<&Term> = terms.filter(|term| uses[*term] <= RARE).collect();
        let shared = |piece: &Piece| {
            let shared: Vec<Term> =
                piece.terms.iter().filter(|term| own.contains(term)).copied().collect();
            words::substance(&shared)
        };
        let mut later = spoken.iter().zip(&corrections).skip(nth + 1).take(NEARBY).enumerate();
        passages[at].reversal = later.find_map(|(distance, (&later, &corrects))| {
            let is_ruling = corrects || passages[later].item.kind == Kind::Instruction;
            let enough = if is_ruling && distance < 2 {
                1.0
            } else if is_ruling || distance < 2 {
                2.0
            } else if passages[at].item.kind == Kind::Instruction {
                3.0
            } else {
                f32::INFINITY
            };
            let piece = passages[later]
                .pieces
                .iter()
                .take(NEARBY)
                .position(|piece| shared(piece) >= enough);
            // A rule is most often amended in the very next message, and in everyday words.
            let amends = || {
                passages[at].item.kind == Kind::Instruction
                    && passages[later].pieces[0]
                        .terms
                        .iter()
                        .any(|term| passages[at].pieces[0].terms.contains(term))
            };
            piece
                .or((distance == 0 && (corrects || amends())).then_some(0))
                .map(|piece| (later, piece))
        });
    }
}
