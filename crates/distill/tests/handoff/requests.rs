use passdown_packet::{Kind, Mode, Status};
use passdown_sessions::{Stop, What};

use crate::{agent, edit, handoff, handoff_with, items, run, section, stop, user};

#[test]
fn an_answered_request_is_not_open() {
    let handoff = handoff(&[
        user("Port the parser to Rust"),
        edit("a.rs"),
        agent("The parser is ported. Shall I commit it?"),
    ]);
    assert_eq!(items(&handoff, Kind::Request)[0].status, Some(Status::Done));
    assert_eq!(section(&handoff, "Next action"), "");
    assert_eq!(
        section(&handoff, "Blocker"),
        "- The agent asked, and has no answer: Shall I commit it? [3]"
    );
}

#[test]
fn a_short_reply_comes_with_its_offer_in_any_script() {
    for (offer, reply, context) in [
        (
            "Two ways:\n1. Cache the totals\n2. Index the orders table\n\nWhich one?",
            "option 2",
            "2. Index the orders table",
        ),
        (
            "原因はキャッシュです。キャッシュ層を削除しましょうか？",
            "お願いします",
            "キャッシュ層を削除しましょうか？",
        ),
        ("需要我把缓存层删除并重新运行测试吗？", "可以", "需要我把缓存层删除并重新运行测试吗？"),
        (
            "캐시 계층을 삭제하고 테스트를 다시 실행할까요?",
            "네",
            "캐시 계층을 삭제하고 테스트를 다시 실행할까요?",
        ),
    ] {
        let handoff = handoff(&[user("Speed up the orders page"), agent(offer), user(reply)]);
        let open = items(&handoff, Kind::Request)[1];
        assert_eq!((open.text.as_str(), open.context.as_deref()), (reply, Some(context)));
    }
}

#[test]
fn a_pasted_log_is_cut_to_its_error_and_the_words_around_it() {
    let log = "12:00:01 GET /cart 200\n".repeat(40);
    let message = format!(
        "The checkout crashes:\n{log}TypeError: total is undefined\n{log}Never log card numbers."
    );
    assert_eq!(
        section(&handoff(&[user(&message), agent("I see it.")]), "Objective"),
        "- The checkout crashes: …\n  TypeError: total is undefined …\n  Never log card numbers. [1]"
    );
}

#[test]
fn a_withdrawn_request_is_marked_and_a_rule_never_is() {
    let withdrawn = |text: &str| {
        let handoff = handoff(&[
            user("Port the parser to Rust"),
            agent("Ported."),
            user(text),
            agent("Starting."),
            user("Never mind, fix the lexer"),
        ]);
        handoff
            .packet()
            .items
            .iter()
            .any(|item| item.line == Some(3) && item.status == Some(Status::Superseded))
    };
    assert!(withdrawn("Add a benchmark suite"));
    assert!(!withdrawn("Always write tests first"));
}

#[test]
fn a_reversed_rule_never_appears_without_its_reversal() {
    let mut whats = vec![
        user("Build the shop"),
        agent("Built."),
        user("Always round prices to the nearest cent"),
        agent("Yes."),
        user("Actually round prices down"),
        agent("Yes."),
    ];
    whats.extend((0..30).flat_map(|n| [user(&format!("Never touch module{n}")), agent("Noted.")]));
    for budget in (200..700).step_by(25) {
        let handoff = handoff_with(&whats, budget, None);
        for text in [
            handoff.to_markdown(),
            handoff.fit(passdown_packet::Tokens::new(budget - 40).unwrap()).to_markdown(),
        ] {
            assert!(!text.contains("nearest cent") || text.contains("prices down"), "{text}");
        }
    }
}

#[test]
fn a_fix_that_the_user_refutes_is_a_dead_end() {
    let handoff = handoff(&[
        user("Fix the flaky reconnect"),
        edit("a.rs"),
        agent("The timeout was too tight, and is now 60 s."),
        user("Still broken"),
        agent("Tracing the socket close order."),
    ]);
    assert_eq!(items(&handoff, Kind::DeadEnd)[0].line, Some(3));
}

#[test]
fn only_an_approved_plan_is_a_decision() {
    let plan = What::Proposal {
        text: "# Split the parser\nMove lexing into its own crate.".to_owned(),
        approved: false,
    };
    let waiting = handoff(&[user("Plan the refactoring"), plan.clone()]);
    assert!(
        section(&waiting, "Next action").starts_with("- Proposed, not approved: Split the parser")
    );
    assert!(section(&waiting, "Resume").contains("5. The plan is not approved"));
    let approved =
        handoff(&[user("Plan the refactoring"), plan, user("Implement the plan."), edit("a.rs")]);
    assert!(
        section(&approved, "Decisions").contains("Approved the agent's plan: Split the parser")
    );
}

#[test]
fn the_request_to_hand_off_is_not_the_work() {
    let work = [user("Port the parser to Rust"), edit("a.rs"), stop(Stop::Interrupted)];
    for ending in [
        vec![user("/handoff\ncodex")],
        vec![user("hand this off to Codex"), run("passdown to codex --brief -", 0, "")],
    ] {
        let handoff = handoff(&[&work[..], &ending].concat());
        assert_eq!(handoff.to_markdown(), crate::handoff(&work).to_markdown());
    }
    let picking_up =
        handoff(&[&work[..], &[user("/handoff-resume"), run("passdown --other", 0, "")]].concat());
    assert!(picking_up.to_markdown().contains("/handoff-resume"));
}

#[test]
fn modes_serve_their_readers() {
    let whats = [
        user("Fix the rounding in the cart"),
        What::Said {
            text: "I suspect the float conversion in subtotal causes the drift.".to_owned(),
            interim: true,
        },
        edit("cart.py"),
        run("pytest", 0, "3 passed"),
        edit("test_cart.py"),
        agent("Totals now use integer cents throughout."),
    ];
    let review = handoff_with(&whats, 2500, Some(Mode::Review)).to_markdown();
    assert!(
        review.contains("integer cents")
            && review.contains("nothing has verified them")
            && !review.contains("I suspect")
    );
    let design = handoff_with(&whats, 2500, Some(Mode::Design)).to_markdown();
    assert!(
        design.contains("I suspect") && !design.contains("cart.py") && !design.contains("pytest")
    );

    let talk =
        [user("Which queue suits billing?"), agent("A table with row locks suits your volume.")];
    assert_eq!(handoff(&talk).packet().mode, Mode::Design);
    assert_eq!(handoff(&[talk[0].clone(), run("ls", 0, "")]).packet().mode, Mode::Handoff);
}

#[test]
fn a_budget_too_small_for_the_essentials_says_so() {
    let handoff = handoff_with(&[user("Port the parser to Rust")], 20, None);
    assert!(handoff.warnings()[0].contains("too small for the essentials"));
    assert!(handoff.to_markdown().contains("Port the parser"));
}

#[test]
fn words_typed_after_a_refusal_come_with_the_refused_call() {
    let refusal = What::Refusal { call: "git commit -m x".to_owned(), feedback: None };
    let handoff = handoff(&[
        user("Port the parser"),
        refusal,
        stop(Stop::Interrupted),
        user("sign it"),
        agent("Signed."),
    ]);
    assert!(
        section(&handoff, "Decisions").ends_with("win)\n- Refused “git commit -m x”: sign it [4]")
    );
}

#[test]
fn a_message_sent_to_the_wrong_chat_is_left_out() {
    let handoff = handoff(&[
        user("Port the parser"),
        agent("Ported."),
        user("Never rename the branch"),
        agent("Fine."),
        user("sorry, wrong chat"),
        agent("Ignored."),
    ]);
    assert!(!handoff.to_markdown().contains("rename"));
}

#[test]
fn the_last_answer_comes_with_its_request() {
    let whats = [
        user("Port the parser to Rust"),
        agent("Ported."),
        user("Which crate lexes the comments?"),
        agent("Comments go through the logos crate."),
    ];
    assert_eq!(
        section(&handoff(&whats), "Transcript"),
        "- Last request: Which crate lexes the comments? [3]\n\
         - Agent: Comments go through the logos crate. [4]"
    );
}

#[test]
fn a_question_with_a_rule_word_is_no_instruction() {
    for question in ["Why does it fail without the cache?", "but should we only retry once?"] {
        let whats = [user("Port the parser"), agent("Ported."), user(question), agent("No.")];
        assert_eq!(items(&handoff(&whats), Kind::Instruction).len(), 0, "{question}");
    }
}

#[test]
fn a_closing_question_keeps_its_options() {
    let ask = "The port is complete.\n1. Merge locally\n2. Open a pull request\n\nWhich option?";
    assert_eq!(
        section(&handoff(&[user("Port the parser"), agent(ask)]), "Blocker"),
        "- The agent asked, and has no answer: 1. Merge locally\n  2. Open a pull request\n  Which option? [2]"
    );
}

#[test]
fn a_request_that_was_sent_twice_is_quoted_once() {
    let request = || user("Port the parser to Rust, and never touch the grammar");
    let handoff = handoff(&[request(), stop(Stop::Interrupted), request(), agent("Ported.")]);
    assert_eq!(section(&handoff, "Decisions"), "");
}

#[test]
fn a_pasted_agent_screen_is_not_the_users_words() {
    let screen = "⏺ I rewrote the page.\n  - Never reload the canvas on resize\n".repeat(5);
    let message = format!("The hook fires twice:\n{screen}Make it fire once.");
    assert_eq!(
        section(&handoff(&[user(&message), agent("I see it.")]), "Objective"),
        "- The hook fires twice: …\n  Make it fire once. [1]"
    );
}

#[test]
fn a_wrapped_sentence_is_kept_whole() {
    let filler = "The importer reads each ledger from the archive in turn.\n".to_owned();
    let message = format!(
        "Port the importer.\n{}  Never rename the keys that the provider emits, because the old consumer\n  \
         still reads them.",
        (0..5).map(|n| filler.replace("turn", &format!("turn {n}"))).collect::<String>()
    );
    let objective = section(&handoff(&[user(&message), agent("Ported.")]), "Objective");
    assert!(objective.ends_with("the old consumer\n  still reads them. [1]"), "{objective}");
}

#[test]
fn a_listed_item_never_loses_the_words_that_lead_into_it() {
    let steps: String = (0..12).map(|n| format!("- Port module{n} with its fixtures\n")).collect();
    let message =
        format!("Port the parser.\n## Steps\n{steps}## Out of scope\n- Rename the `Token` API");
    let mut was_shown = false;
    for budget in (150..400).step_by(10) {
        let text = handoff_with(&[user(&message), agent("Ported.")], budget, None).to_markdown();
        assert_eq!(text.contains("Rename the"), text.contains("Out of scope:"), "{text}");
        was_shown |= text.contains("Rename the");
    }
    assert!(was_shown);
}
