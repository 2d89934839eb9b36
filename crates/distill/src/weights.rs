//! Every number that decides what is kept. `docs/quality.md` says how they were chosen.
//!
//! A piece's priority is its worth per character. Ordinary recent prose comes to about 1.

/// Never dropped: the objective, the open request, the last check and what it says is wrong.
pub(crate) const ESSENTIAL: f32 = f32::INFINITY;

// Facts from tool calls have a fixed priority, some of them times their recency.

/// A call that never returned, an unanswered question, or a caveat of our own.
pub(crate) const BLOCKER: f32 = 12.0;
pub(crate) const FAILED_CHECK: f32 = 3.0;
pub(crate) const EARLIER_CHECK: f32 = 1.2;
pub(crate) const EFFECT: f32 = 3.5;
pub(crate) const FILE: f32 = 3.0;
pub(crate) const OPEN_TODO: f32 = 4.0;
pub(crate) const DONE_TODO: f32 = 0.6;
pub(crate) const LAST_COMMAND: f32 = 0.8;
/// How quickly each further entry of such a list matters less.
pub(crate) const LIST_DECAY: f32 = 0.45;

// Words are worth their new information, times the weight of who said them and where.

/// The rest of the objective and of the open request.
pub(crate) const REQUEST: f32 = 5.0;
/// The user's rules, corrections, answers and refusals.
pub(crate) const RULE: f32 = 5.0;
/// Anything else that the user said.
pub(crate) const USER: f32 = 2.3;
/// A later message of the user's that is longer than this is mostly pasted, and worth less.
pub(crate) const TYPED_LENGTH: f32 = 800.0;
/// The factor for a question of the user's, which the agent has answered since.
pub(crate) const QUESTION: f32 = 0.5;
/// The agent's last message.
pub(crate) const LAST_WORD: f32 = 1.5;
/// An approved plan, or a summary that stands in for lost turns.
pub(crate) const PLAN: f32 = 1.2;
/// A message with which the agent ended a turn.
pub(crate) const ANSWER: f32 = 1.35;
/// What the agent said on the way to such an answer, which sums it up.
pub(crate) const ON_THE_WAY: f32 = 0.8;
/// In a turn of this many messages, each of those is worth half.
pub(crate) const CHATTY_TURN: f32 = 30.0;
/// Anything else that the agent said.
pub(crate) const AGENT: f32 = 1.1;
/// A proposal that the user then agreed to.
pub(crate) const ACCEPTED: f32 = 1.5;
/// The factor for the agent's messages just before and after the objective or the open request.
pub(crate) const EXPLANATION: f32 = 1.2;
/// A subagent's report, and the agent's announcements of what it is about to do.
pub(crate) const ASIDE: f32 = 0.4;
/// The factor for a sentence with a word such as "because" or "instead".
pub(crate) const CUE: f32 = 1.2;
/// The same for a word such as "root cause" or "rejected".
pub(crate) const VERDICT: f32 = 2.2;
/// The factor for a term that names something: an identifier, a path or a number.
pub(crate) const NAME: f32 = 1.8;
/// The factor for a term that is in the objective or the last exchange.
pub(crate) const FOCUS: f32 = 1.3;
/// The factor for a term each time that it has been said already.
pub(crate) const COVERED: f32 = 0.7;
/// The factor for a sentence for each kept one that it stands beside.
pub(crate) const COHESION: f32 = 1.2;
/// Each piece counts as this many terms more, since plain words can say much.
pub(crate) const STATEMENT: f32 = 4.5;
/// Each piece counts as this many characters longer, so that whole thoughts beat fragments.
pub(crate) const FRAGMENT: f32 = 15.0;
/// The first piece of an agent's message counts as this much longer again, so that few are quoted.
pub(crate) const NEW_QUOTE: f32 = 30.0;
/// At the default budget, a piece below this priority is left out even if there is room.
pub(crate) const FLOOR: f32 = 0.2;
/// How quickly each further piece of one message matters less.
pub(crate) const DEPTH_DECAY: f32 = 0.2;

/// The age, in the user's turns, at which the agent's words are worth half.
pub(crate) const HALF_AGE: f32 = 4.0;
/// The user's words age as the agent's to this power.
pub(crate) const USER_AGEING: f32 = 0.8;
/// A long turn ages what came before it: this many of the agent's messages count as one turn.
pub(crate) const MESSAGES_PER_TURN: f32 = 6.0;
