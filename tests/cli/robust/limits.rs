//! Each limit has a refusal that names it.

use std::fs::File;
use std::io::{Cursor, Seek, SeekFrom, Write};

use zip::write::SimpleFileOptions;

use super::prompt;
use crate::sandbox::Sandbox;

/// A file of this length that takes no room on disk.
fn sparse(sandbox: &Sandbox, name: &str, opening: &str, length: u64) -> File {
    let file = File::options().write(true).open(sandbox.write(name, opening)).unwrap();
    file.set_len(length).unwrap();
    file
}

/// A ZIP of one member that declares this size.
fn zip_declaring(name: &str, content: &str, size: u32) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
    zip.write_all(content.as_bytes()).unwrap();
    let mut bytes = zip.finish().unwrap().into_inner();
    let index = memchr::memmem::rfind(&bytes, b"PK\x01\x02").unwrap();
    for at in [22, index + 24] {
        bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
    }
    bytes
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, command: &[&str], limit: &str) {
    let error = sandbox.run(command).fails(1);
    assert!(error.contains(limit), "{error}");
}

#[test]
fn a_record_over_the_limit_is_skipped_and_the_rest_is_read() {
    let sandbox = Sandbox::new();
    let mut file = sparse(&sandbox, "s", &prompt("Fix the cart"), 129 << 20);
    file.seek(SeekFrom::End(0)).unwrap();
    write!(file, "\n{}", prompt("Add the tax")).unwrap();
    let run = sandbox.run(&["s"]);
    assert!(run.stderr.contains("line 2 is over the limit of 128 MiB"), "{}", run.stderr);
    assert!(run.ok().contains("Add the tax [3]"));
}

#[test]
fn a_brief_or_packet_over_the_limit_is_refused() {
    let sandbox = Sandbox::new();
    sparse(&sandbox, "big", r#"{"format": "passdown/1", "title": ""#, (16 << 20) + 1);
    for command in [&["resume", "big"][..], &["check", "big"], &["new", "--brief", "big"], &["big"]]
    {
        assert_refused(&sandbox, command, "16 MiB");
    }
}

#[test]
fn a_zip_bomb_is_refused_whatever_it_declares() {
    let sandbox = Sandbox::new();
    sandbox.write("packet.zip", zip_declaring("handoff.json", "{}", (64 << 20) + 1));
    assert_refused(&sandbox, &["resume", "packet.zip"], "64 MiB");
    sandbox.write("export.zip", zip_declaring("conversations.json", "[]", (2 << 30) + 1));
    assert_refused(&sandbox, &["export.zip"], "2 GiB");
    sandbox.write("false.zip", zip_declaring("conversations.json", &" ".repeat(1 << 20), 10));
    assert_refused(&sandbox, &["false.zip"], "damaged");
}

#[test]
fn a_zstd_bomb_is_refused() {
    // A frame header, and then blocks that each repeat one byte 128 Ki times: 6 GiB in all.
    let bomb = [&b"\x28\xb5\x2f\xfd\x00\x58"[..], &b"\x02\x00\x10x".repeat(50_000)].concat();
    let sandbox = Sandbox::new();
    sandbox.write("bomb.zst", bomb);
    assert_refused(&sandbox, &["bomb.zst"], "1,000 times its size");
}

#[test]
fn deep_nesting_is_refused_or_stepped_over() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let sandbox = Sandbox::new();
    sandbox.write("deep", &deep);
    sandbox.write("packet", format!(r#"{{"format": "passdown/1", "items": {deep}}}"#));
    sandbox.write("brief", format!(r#"{{"objective": {deep}}}"#));
    for command in [&["deep"][..], &["resume", "packet"], &["new", "--brief", "brief"]] {
        assert_refused(&sandbox, command, "128 levels");
    }
    sandbox.write("s", prompt("Fix the cart").replace("null", &format!(r#"null,"more":{deep}"#)));
    assert!(sandbox.run(&["s"]).ok().contains("Fix the cart"));
    assert!(sandbox.run(&["show", "s", "1"]).ok().contains("Fix the cart"));
}
