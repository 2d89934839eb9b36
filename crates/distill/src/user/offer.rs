//! What a short reply such as "yes" or "option 2" is a reply to.

use passdown_packet::clip;

use crate::cues::{self, Folded};
use crate::prose::{self, Sentence};
use crate::{turns, words};

/// The part of the agent's message that a short reply answers.
pub(super) fn offered(message: &str, reply: &str, length: usize) -> Option<String> {
    let sentences = prose::split(message);
    let named = reply
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| word.len() == 1 && *word != "a" && *word != "I");
    let itemised: Vec<&str> = reply.lines().filter_map(prose::list_number).collect();
    let numbers: Vec<&str> = if itemised.is_empty() {
        named.filter(|_| turns::is_reply(reply)).take(6).collect()
    } else {
        itemised.clone()
    };
    let option = |number: &&str| {
        let is_named = |sentence: &&Sentence| {
            prose::list_number(&sentence.text) == Some(*number)
                || sentence
                    .text
                    .to_lowercase()
                    .starts_with(&format!("option {}", number.to_lowercase()))
        };
        sentences.iter().rfind(is_named)
    };
    let mut options: Vec<&Sentence> = numbers.iter().take(6).filter_map(option).collect();
    // A numbered message answers a numbered list only if that list asked something.
    if options.len() > 3
        || !itemised.is_empty()
            && !sentences.iter().any(|sentence| cues::is_question(&sentence.text))
    {
        options.clear();
    }
    if !options.is_empty() {
        let each = length * 3 / 2 / options.len().max(2);
        return Some(
            options
                .iter()
                .map(|option| clip(&option.text, each).replace('\n', " "))
                .collect::<Vec<_>>()
                .join(" … "),
        );
    }

    let is_offer = |sentence: &Sentence| {
        cues::is_question(&sentence.text) || Folded::new(&sentence.text).has(&cues::OFFER)
    };
    let at = sentences.iter().rposition(is_offer).filter(|at| at + 8 >= sentences.len());
    // A plan is named by its title. Any other message closes with its point.
    let is_plan = message.starts_with("# ");
    let opening = Folded::new(&reply[..reply.floor_char_boundary(40)]);
    // In "ok, now push it", the "ok" only clears the throat.
    let is_bare = is_plan || words::substance(&words::terms(reply)) < 2.0;
    let takes_sides = (opening.opens_with(&cues::ASSENT) && is_bare)
        || opening.opens_with(&cues::YES)
        || opening.opens_with(&cues::DISSENT)
        || opening.has(&cues::UNDO)
        || cues::is_nudge(reply);
    let closing =
        sentences.len().checked_sub(1).filter(|_| takes_sides && !cues::is_question(reply));
    let at = if is_plan { closing.map(|_| 0) } else { at.or(closing) }?;
    let offer = &sentences[at];
    // "Shall I go ahead?" and "I can also:" need their neighbours.
    let text = if is_plan {
        offer.text.trim_end_matches(':').to_owned()
    } else if offer.text.ends_with([':', '：']) {
        sentences[at..]
            .iter()
            .take(4)
            .map(|sentence| sentence.text.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    } else if words::substance(&words::terms(&offer.text)) < 3.0 && at > 0 {
        let room = length.saturating_sub(offer.text.chars().count()).max(60);
        format!("{} {}", clip(&sentences[at - 1].text, room), offer.text)
    } else {
        offer.text.clone()
    };
    Some(clip(&text.replace('\n', " "), length + 20).into_owned())
}
