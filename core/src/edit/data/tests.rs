use super::*;
use crate::base::testing::{config, hostile_text};
use proptest::prelude::*;
use serde_json::json;

const FILES: &[(Data, &str)] = &[
    (Data::Toml, "# top\na = 1\n\n[[list]]\nname = 'mine' # kept\n[list.sub]\nb = 2\n\n[other]\nc = 3\n"),
    (Data::Toml, "\u{feff}[[list]]\r\nname = 'mine'"),
    (Data::Toml, "list = []\n"),
    (Data::Yaml, "# top\nlist:\n- name: mine # kept\n  text: |\n    a\n\n    - b\n# end\nother: 1\n"),
    (Data::Yaml, "\u{feff}list:\r\n    - name: mine"),
    (Data::Yaml, "list: [] # none\n"),
];

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_element_comes_and_goes_without_a_trace((data, text) in proptest::sample::select(FILES), value in hostile_text()) {
        let key = ["list[name]", "ours"];
        let added = data.set(text, &key, &json!({ "name": "ours", "text": "first" })).unwrap();
        let changed = data.set(&added, &[key[0], key[1], "text"], &value.as_str().into()).unwrap();
        let root = data.parse(&changed).unwrap();
        prop_assert_eq!(lookup(&root, &key.map(str::to_owned)), Some(&json!({ "name": "ours", "text": value })));
        prop_assert!(!data.commented_elements(&changed, &key[..1], root["list"].as_array().unwrap()).contains("ours"));
        prop_assert_eq!(data.remove(&changed, &key).unwrap(), text);
    }
}

#[test]
fn an_element_with_a_comment_is_not_rewritten() {
    for (data, text) in [(Data::Toml, "[[list]]\nname = 'a' # why\nb = 1\n"), (Data::Yaml, "list:\n- name: a # why\n")]
    {
        assert!(data.set(text, &["list[name]", "a", "b"], &2.into()).is_err());
    }
}

#[test]
fn a_number_sign_in_a_value_is_no_comment() {
    let text = "list:\n- name: a\n  text: |\n    # Title\n- name: b#1\n  text: '# Title' # why\n- name: c\n  # why\n  text: x\n";
    let root = Data::Yaml.parse(text).unwrap();
    let commented = Data::Yaml.commented_elements(text, &["list[name]"], root["list"].as_array().unwrap());
    assert_eq!(Vec::from_iter(commented), ["b#1", "c"]);
}

#[test]
fn elements_are_replaced_removed_and_added_at_once() {
    let text = "list:\r\n- name: a\r\n- name: b # kept\r\n- name: c\r\nother: 1\r\n";
    let (c, d) = (json!({ "name": "c", "size": 1 }), json!({ "name": "d" }));
    let changes = [("a", None), ("d", Some(&d)), ("c", Some(&c)), ("gone", None)];
    let expected = "list:\r\n- name: b # kept\r\n- name: \"c\"\r\n  size: 1\r\n- name: \"d\"\r\nother: 1\r\n";
    assert_eq!(Data::Yaml.change_members(text, &["list[name]"], &changes).unwrap(), expected);
}
