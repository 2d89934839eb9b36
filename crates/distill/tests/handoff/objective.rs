use passdown_sessions::{Stop, What};

use crate::{agent, edit, handoff, run, section, stop, user};

#[test]
fn continue_is_neither_the_objective_nor_the_open_request() {
    let handoff = handoff(&[
        user("continue"),
        agent("With what?"),
        user("Port the parser to Rust"),
        edit("a.rs"),
        stop(Stop::UsageLimit),
        user("please continue"),
    ]);
    assert_eq!(section(&handoff, "Objective"), "- Port the parser to Rust [3]");
    assert_eq!(section(&handoff, "Next action"), "- Open request: Port the parser to Rust [3]");
}

#[test]
fn the_objective_follows_a_session_that_has_moved_on() {
    let shipped = run("git commit -am x", 0, "[main 1234567] x");
    let handoff = handoff(&[
        user("Port the parser to Rust"),
        edit("a.rs"),
        shipped,
        agent("Done."),
        user("Design a billing dashboard page"),
        edit("b.ts"),
    ]);
    assert_eq!(
        section(&handoff, "Objective"),
        "- Design a billing dashboard page [5]\n- The session began with: Port the parser to Rust [1]"
    );
}

#[test]
fn with_no_originals_a_summary_stands_in_and_says_so() {
    let summary = "This session is being continued from a previous conversation.\n1. Primary Request and Intent:\nMigrate billing to Stripe.\n2. Key concepts: webhooks";
    let handoff = handoff(&[What::Summary(summary.to_owned()), user("go on")]);
    assert_eq!(
        section(&handoff, "Objective"),
        "- From a model's summary: Migrate billing to Stripe. [1]"
    );
}

#[test]
fn talk_gives_way_to_the_work_that_it_led_to() {
    let objective = |questions: usize| {
        let mut whats =
            vec![user("Help me understand how the session warning works"), agent("So.")];
        whats.extend((0..questions).flat_map(|n| [user(&format!("And case {n}?")), agent("So.")]));
        whats.extend([user("Remove the starting checkpoint from the session hook"), edit("a.go")]);
        section(&handoff(&whats), "Objective")
    };
    assert!(objective(1).starts_with("- Help me understand"));
    assert!(objective(6).starts_with("- Remove the starting checkpoint"));
}

#[test]
fn a_follow_up_on_the_same_files_never_displaces_its_task() {
    let mut whats = vec![user("Build a session details view"), edit("view.ts"), agent("Built.")];
    for n in 0..12 {
        let tweak = format!("Show column {n} with relative dates in a smaller grey font");
        whats.extend([user(&tweak), edit("view.ts"), edit("view.ts"), agent("Done.")]);
    }
    assert_eq!(section(&handoff(&whats), "Objective"), "- Build a session details view [1]");
}

#[test]
fn a_plan_that_opens_a_session_is_its_objective_and_title() {
    let text = "# Plan: Split the parser\n## Context\nLexing slows every build.".to_owned();
    let refusal = What::Refusal { call: "the agent's plan".to_owned(), feedback: None };
    let plan = What::Proposal { text, approved: true };
    let handoff = handoff(&[refusal, stop(Stop::Interrupted), plan, edit("a.rs")]);
    assert_eq!(handoff.packet().title, "Split the parser");
    assert!(section(&handoff, "Objective").contains("approved plan: Split the parser"));
    assert_eq!(section(&handoff, "Decisions"), "");
}

#[test]
fn an_opening_question_gives_way_to_the_first_real_task() {
    let handoff = handoff(&[
        user("should we close the tracing issue"),
        agent("Not yet."),
        user("finish the docs and trace followups"),
        edit("a.md"),
    ]);
    assert!(section(&handoff, "Objective").starts_with("- finish the docs"));
}
