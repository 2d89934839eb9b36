//! What each sentence of a message of the user's is worth, and which others it needs.

use crate::cues::{self, Folded};
use crate::passage::{Piece, Worth};
use crate::prose::Joint;
use crate::{checks, paste, prose, weights, words};

/// How much of the objective and of the open request is essential.
const ESSENTIAL_LENGTH: usize = 200;

/// A sentence weighs `rule` if it reads as one, and otherwise `plain`.
pub(super) fn pieces(text: &str, plain: f32, rule: f32) -> Vec<Piece> {
    let parts = paste::split(text);
    let is_long = parts.len() > 1;
    // The opening says what a message is about, and a paste hangs on the words before it.
    let (mut opening, mut spoken) = (None, None);
    // An item under "Out of scope:" means the opposite without those words.
    let (mut lead, mut in_item) = (None, false);
    let mut pieces = Vec::new();
    for (at, paste::Part { mut sentence, is_pasted }) in parts.into_iter().enumerate() {
        let text = &sentence.text;
        let folded = Folded::new(text);
        let weight = match cues::is_rule(text) {
            _ if is_pasted && checks::is_error(text) => plain * weights::ASIDE,
            _ if is_pasted => plain * weights::ASIDE * weights::ASIDE,
            _ if is_long && prose::list_number(text).is_some() && words::terms(text).is_empty() => {
                0.0
            }
            _ if is_long && text.ends_with([':', '：']) && words::breadth(text) < 40 => 0.0,
            false if cues::is_question(text) && !folded.has(&cues::POLITE_REQUEST) => {
                plain * weights::QUESTION
            }
            true if prose::sentences(text)
                .any(|part| cues::is_rule(part) && !cues::only_asks(part)) =>
            {
                match folded.has(&cues::STANDING) {
                    true => rule,
                    false => (rule * plain).sqrt(),
                }
            }
            _ => plain,
        };
        let leans = is_pasted || folded.opens_with(&cues::DEPENDENT);
        let stands_alone =
            folded.has(&cues::STANDING) && words::substance(&words::terms(text)) >= 3.0;
        if sentence.joint == Joint::Line && !is_pasted {
            in_item = paste::is_list_item(text);
        }
        let is_lead = !is_pasted && !in_item && text.ends_with([':', '：']);
        let is_led = in_item || lead.is_some_and(|lead| lead + 1 == at);
        sentence.needs = match lead {
            _ if leans => spoken,
            Some(lead) if is_led && !is_lead => Some(lead),
            _ => opening.filter(|_| !stands_alone && !is_lead),
        };
        lead = if is_lead { Some(at) } else { lead.filter(|_| is_led || is_pasted) };
        if !is_pasted {
            (opening, spoken) = (opening.or(Some(at).filter(|_| weight > 0.0)), Some(at));
        }
        pieces.push(Piece::new(sentence, Worth::Words(weight)));
    }
    pieces
}

/// Gives a fixed priority to the opening of a request, and to its end, which under a paste is the point.
pub(super) fn lead_with(pieces: &mut [Piece], priority: f32) {
    let mut length = 0;
    let fits = |piece: &&Piece| {
        let before = length;
        length += piece.sentence.text.chars().count();
        before < ESSENTIAL_LENGTH / 8 || length <= ESSENTIAL_LENGTH
    };
    let opening = pieces.iter().take_while(fits).count();
    let has_paste = pieces.iter().any(|piece| piece.sentence.follows_cut);
    let last = pieces.len().saturating_sub(1);
    for (at, piece) in pieces.iter_mut().enumerate() {
        if at < opening || (has_paste && at == last && piece.sentence.text.len() < ESSENTIAL_LENGTH)
        {
            (piece.worth, piece.sentence.needs) = (Worth::Fixed(priority), None);
        }
    }
}
