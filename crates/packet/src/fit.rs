//! The one way in which a packet shrinks, whatever the limit.

use crate::estimate::tokens_in;
use crate::{Handoff, Item, Packet, Tokens, clip};

/// The lengths to which essential items are cut, in turn, when nothing else is left to drop.
const ESSENTIAL_LENGTHS: [usize; 5] = [600, 300, 160, 100, 60];

impl Handoff {
    /// Drops the least important items until the Markdown is within the budget.
    ///
    /// Typed text is never cut, and the essentials are shortened but never dropped. If that is
    /// not enough, the packet stays over budget and says so in a warning.
    pub fn fit(mut self, budget: Tokens) -> Handoff {
        let limit = budget.characters();
        let packet = &mut self.packet;
        if drop_to_fit(packet, &|packet| packet.markdown_length() <= limit) {
            return self;
        }
        let needed = tokens_in(packet.markdown_length());
        let mut typed = packet.clone();
        typed.items.retain(Item::is_typed);
        let warning = if !typed.items.is_empty() && typed.markdown_length() > limit {
            format!(
                "the typed text alone passes the budget of {budget} tokens; it is kept whole, \
                 with the essentials ({needed} tokens in all)"
            )
        } else {
            let fits = shorten_to_fit(packet, &|packet| packet.markdown_length() <= limit);
            let result = if fits { "they were shortened" } else { "the handoff is over budget" };
            format!(
                "a budget of {budget} tokens is too small for the essentials, so {result}; \
                 use a budget of {needed} or more"
            )
        };
        packet.warnings.push(warning);
        self
    }
}

/// Keeps the longest run of best-ranked items that fits. Returns false if rank 0 alone does not.
pub(crate) fn drop_to_fit(packet: &mut Packet, fits: &dyn Fn(&Packet) -> bool) -> bool {
    if fits(packet) {
        return true;
    }
    let mut droppable: Vec<(u32, usize)> =
        packet.items.iter().map(|item| item.rank).zip(0..).filter(|(rank, _)| *rank > 0).collect();
    droppable.sort_unstable();
    let keeping = |count: usize| {
        let mut smaller = packet.clone();
        let first_dropped = droppable.get(count);
        let mut index = 0..;
        smaller.items.retain(|item| {
            let key = (item.rank, index.next().unwrap_or_default());
            first_dropped.is_none_or(|first| key < *first)
        });
        smaller.omitted = smaller.omitted.saturating_add(droppable.len() - count);
        smaller
    };
    let counts: Vec<usize> = (0..droppable.len()).collect();
    let fitting = counts.partition_point(|count| fits(&keeping(*count)));
    *packet = keeping(fitting.saturating_sub(1));
    fitting > 0
}

/// Cuts what is left, typed text aside, shorter and shorter. Returns whether it came to fit.
pub(crate) fn shorten_to_fit(packet: &mut Packet, fits: &dyn Fn(&Packet) -> bool) -> bool {
    ESSENTIAL_LENGTHS.into_iter().any(|length| {
        for item in packet.items.iter_mut().filter(|item| !item.is_typed()) {
            item.text = clip(&item.text, length).into_owned();
            item.context = item.context.as_ref().map(|text| clip(text, length).into_owned());
        }
        fits(packet)
    })
}
