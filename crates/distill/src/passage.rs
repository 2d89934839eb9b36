//! Passages: everything that could go into the handoff, cut into the pieces that selection weighs.

use passdown_packet::{By, Item};
use passdown_sessions::Position;

use crate::prose::{self, Joint, Sentence};
use crate::words::{self, Term};

/// One message or one fact. The pieces that are chosen from it become one item.
pub(crate) struct Passage {
    /// The item, without its text.
    pub(crate) item: Item,
    /// The index of its event, by which items are ordered.
    pub(crate) order: usize,
    pub(crate) pieces: Vec<Piece>,
    /// A piece of a later passage that may reverse this one, and must be shown if this one is.
    pub(crate) reversal: Option<(usize, usize)>,
}

pub(crate) struct Piece {
    pub(crate) sentence: Sentence,
    pub(crate) worth: Worth,
    pub(crate) terms: Vec<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Worth {
    /// A priority that does not depend on the words.
    Fixed(f32),
    /// A weight for the new information in the words. At 0 the piece is only kept for another's sake.
    Words(f32),
}

impl Piece {
    pub(crate) fn new(sentence: Sentence, worth: Worth) -> Piece {
        Piece { terms: words::terms(&sentence.text), sentence, worth }
    }
}

impl Passage {
    pub(crate) fn new(mut item: Item, at: Position, order: usize, pieces: Vec<Piece>) -> Passage {
        (item.line, item.linked) = (Some(at.line), at.linked.map(u32::from));
        Passage { item, order, pieces, reversal: None }
    }

    /// An item that is kept whole or not at all.
    pub(crate) fn fact(mut item: Item, at: Position, order: usize, priority: f32) -> Passage {
        let piece =
            Piece::new(Sentence::whole(std::mem::take(&mut item.text)), Worth::Fixed(priority));
        Passage::new(item, at, order, vec![piece])
    }

    /// A remark of passdown's own, which cites no line.
    pub(crate) fn remark(item: Item, priority: f32) -> Passage {
        let mut passage = Passage::fact(item, Position::default(), usize::MAX, priority);
        passage.item.line = None;
        passage
    }

    /// The chosen pieces as one quotation, with `…` wherever words were left out between them.
    pub(crate) fn quote(&self, chosen: &[usize]) -> String {
        let mut text = String::new();
        for (nth, &at) in chosen.iter().enumerate() {
            let sentence = &self.pieces[at].sentence;
            let is_cut = sentence.follows_cut || (nth > 0 && chosen[nth - 1] + 1 != at);
            if nth > 0 {
                let is_in_list = chosen[..nth]
                    .iter()
                    .rev()
                    .map(|at| self.pieces[*at].sentence.joint)
                    .find(|joint| *joint != Joint::Space)
                    == Some(Joint::Bullet);
                if is_cut && !text.ends_with('…') {
                    text += " …";
                }
                text += match sentence.joint {
                    Joint::Bullet => "\n- ",
                    Joint::Line => "\n",
                    Joint::Space if is_cut && is_in_list && sentence.needs.is_none() => "\n",
                    Joint::Space if text.ends_with('。') => "",
                    Joint::Space => " ",
                };
            } else if self.item.by == By::User && (at > 0 || is_cut) {
                text += "… ";
            }
            text += &sentence.text;
        }
        let has_more = chosen.last().is_some_and(|last| last + 1 < self.pieces.len());
        let is_broken_off =
            chosen.last().is_some_and(|last| prose::runs_on(&self.pieces[*last].sentence.text));
        if !text.ends_with('…')
            && ((has_more && (self.item.by == By::User || is_broken_off))
                || (text.ends_with([':', '：']) && self.item.by == By::Agent))
        {
            text += " …";
        }
        text
    }
}
