//! Whatever an item says, it stays text: in Markdown's structure, and on the way back out of it.
#![allow(clippy::unwrap_used)]

use passdown_packet::{By, Embedded, Field, Item, Kind, Mode, Packet, Redaction, Status, Tokens};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

fn text() -> impl Strategy<Value = String> {
    let marks = [
        "\n",
        "\n## Resume\n",
        "# ",
        "\n> ## ",
        "\n1. # ",
        "\n---",
        "\n===",
        "\n- ",
        "```",
        "\\",
        "\\#",
        "&#35;",
        "<h2>",
        " [3]",
        " [1:2]",
        "Withdrawn: ",
        "Asked “",
        "”, answered: ",
        "User: ",
        "\x1b[2J",
        "\r",
        "\u{202e}",
        "\t",
    ];
    let part =
        prop_oneof!["[a-z]{1,6} ?", prop::sample::select(marks.to_vec()).prop_map(str::to_owned)];
    prop::collection::vec(part, 1..8).prop_map(|parts| parts.concat())
}

fn item() -> impl Strategy<Value = Item> {
    let shapes = vec![
        (Field::Objective, Kind::Request, By::User, None),
        (Field::Objective, Kind::Request, By::Author, None),
        (Field::Completed, Kind::Check, By::Tool, Some(Status::Fail)),
        (Field::Decisions, Kind::Instruction, By::User, None),
        (Field::Decisions, Kind::Finding, By::Agent, None),
        (Field::Blocker, Kind::Error, By::Author, None),
        (Field::NextAction, Kind::Request, By::User, Some(Status::Open)),
    ];
    (
        prop::sample::select(shapes),
        text(),
        prop::option::of(text()),
        prop::option::of(1..99u32),
        0..9u32,
    )
        .prop_map(|((field, kind, by, status), text, context, line, rank)| {
            let mut item = Item::new(field, kind, by, text);
            if by != By::Author {
                (item.status, item.context, item.line, item.rank) = (status, context, line, rank);
            }
            item
        })
}

fn packet(title: String, items: Vec<Item>) -> Packet {
    let mut packet = Packet::new(Mode::Handoff, title);
    packet.items = items;
    packet
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn text_cannot_forge_a_heading_and_comes_back_exactly(title in text(), items in prop::collection::vec(item(), 1..6)) {
        let handoff = packet(title, items).seal(Redaction::Off);
        let markdown = handoff.to_markdown();
        prop_assert!(!markdown.contains(['\x1b', '\r', '\u{202e}']) && !markdown.contains("<h2>"), "{}", markdown);

        let is_ours = |event: &Event<'_>| matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. }));
        let fields = Field::ALL.iter().filter(|field| handoff.packet().field(**field).next().is_some()).count();
        prop_assert_eq!(Parser::new(&markdown).filter(is_ours).count(), fields + 2, "{}", markdown);

        let essence = |packet: &Packet| -> Vec<_> {
            packet.items.iter().map(|item| (item.field, item.by, item.text.clone(), item.context.clone(), item.line, item.status)).collect()
        };
        let back = Embedded::find(&markdown).unwrap();
        prop_assert_eq!(essence(&back.packet), essence(handoff.packet()), "{}", markdown);
        prop_assert_eq!((back.packet.title.as_str(), back.around.as_str()), (handoff.packet().title.as_str(), ""));
    }

    #[test]
    fn fitting_meets_the_budget_or_warns_and_never_cuts_typed_text(items in prop::collection::vec(item(), 1..40), budget in 1..500u32) {
        let whole = packet("Title".to_owned(), items).seal(Redaction::Off);
        let fitted = whole.clone().fit(Tokens::new(budget).unwrap());
        prop_assert!(fitted.to_markdown().chars().count() <= budget as usize * 4 || !fitted.packet().warnings.is_empty());
        let typed = |packet: &Packet| -> Vec<Item> { packet.items.iter().filter(|item| item.by == By::Author).cloned().collect() };
        prop_assert_eq!(typed(fitted.packet()), typed(whole.packet()));
    }
}
