//! The check must itself fail when a run damages a person's text.

use super::keeps_bytes;

/// `sound` is what a sound run makes of `written`. Each fault replaces one text in that by another.
fn assert_caught(path: &str, written: &str, sound: &str, faults: &[(&str, &str)]) {
    assert!(keeps_bytes(path, written, sound));
    let planted = faults.iter().map(|(from, to)| sound.replacen(from, to, 1));
    let everywhere = [String::new(), sound.replace('\n', "\r\n"), format!("\u{feff}{sound}")];
    for damaged in planted.chain(everywhere) {
        assert!(!keeps_bytes(path, written, &damaged), "{damaged:?} passed");
    }
}

#[test]
fn a_sentence_is_not_kept_by_its_letters_in_a_section() {
    let section = "<!-- cross-pollinate:begin a -->\nNever push to main.\n<!-- cross-pollinate:end a -->";
    let written = "@docs/a.md\n\nNever push.\n";
    let faults = [("Never push.\n", ""), ("@docs/a.md\n", ""), ("md\n\nN", "md\nN"), ("push.", "push it.")];
    assert_caught("AGENTS.md", written, &format!("@CLAUDE.md\n{written}\n{section}\n"), &faults);
}

#[test]
fn json_keeps_comments_values_and_spacing() {
    let written = "{\n  \"list\": [1],\n  \"size\": 2 // ours\n}\n";
    let sound = "{\n  \"list\": [1, 3],\n  \"size\": 2, // ours\n  \"new\": \"// ours\"\n}\n";
    let faults = [(" // ours", ""), ("2", "20"), ("1, ", ""), ("  \"size", "    \"size")];
    assert_caught("opencode.json", written, sound, &faults);
}

#[test]
fn toml_keeps_comments_quotes_and_tables() {
    let sound = "model = 'x' # why\nsize = 2\nnew = 1\n\n[mcp.a]\nb = \"# why\"\n";
    let faults = [(" # why", ""), ("'x'", "\"x\""), ("size", "[mcp.b]\nsize")];
    assert_caught(".codex/config.toml", "model = 'x' # why\nsize = 2\n", sound, &faults);
}

#[test]
fn any_other_file_is_compared_whole() {
    assert_caught(".claude/rules/a.md", "Be brief.\n", "Be brief.\n", &[("Be", "@AGENTS.md\nBe")]);
}
