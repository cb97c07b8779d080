//! What a text says, whatever a formatter has done to its layout.

use super::claim::Slot;
use super::data::Data;
use super::section::Comments;
use super::{frontmatter, label};
use crate::base::{Fields, hash, path, text};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// Markdown may show Markdown in a code fence, which formatters lay out too.
const MAX_NESTING: usize = 3;
/// The keys under which agents keep Markdown in TOML.
const BODY_KEYS: [&str; 2] = ["developer_instructions", "prompt"];
const HASH_DIGITS: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Language {
    Markdown,
    Data(Data),
    /// Program text in which white space means nothing.
    Code,
    Style,
    Markup,
}

impl Language {
    /// `None` where only the bytes can be compared.
    pub fn of(real: &str, slot: &Slot) -> Option<Self> {
        match slot {
            Slot::Whole => Self::named(path::name(real).rsplit_once('.')?.1),
            Slot::Section(id) | Slot::SectionInKey(_, id) => {
                matches!(Comments::around(id), Comments::Html).then_some(Self::Markdown)
            }
            _ => None,
        }
    }

    fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "md" | "mdc" | "markdown" => Self::Markdown,
            "json" | "jsonc" | "json5" => Self::Data(Data::Json),
            "yaml" | "yml" => Self::Data(Data::Yaml),
            "toml" => Self::Data(Data::Toml),
            "js" | "mjs" | "cjs" | "jsx" | "javascript" | "ts" | "mts" | "cts" | "tsx" | "typescript" | "graphql"
            | "gql" => Self::Code,
            "html" | "vue" => Self::Markup,
            "css" | "scss" | "less" => Self::Style,
            _ => return None,
        })
    }

    /// Whether two texts are sure to tell an agent the same. For program text that cannot be known.
    pub fn says_the_same(self, first: &[u8], second: &[u8]) -> bool {
        let exact = |bytes| self.reading(bytes, false);
        matches!(self, Self::Markdown | Self::Data(_)) && exact(first).is_some_and(|own| Some(own) == exact(second))
    }

    /// A hash that survives a formatter, which also changes the quotes, commas and brackets of program text.
    pub fn hash(self, bytes: &[u8]) -> Option<String> {
        self.reading(bytes, true).map(|reading| short_hash(&reading))
    }

    fn reading(self, bytes: &[u8], is_loose: bool) -> Option<String> {
        let text = text::decode_clean(bytes).ok()?;
        let mut reading = Reading { words: String::with_capacity(text.len()), is_loose, depth: 0 };
        reading.read(self, &label::strip(&text));
        Some(reading.words)
    }
}

pub fn short_hash(text: &str) -> String {
    hash::raw(text.as_bytes())[..HASH_DIGITS].to_owned()
}

/// A line without the marks that formatters swap.
pub fn gist(line: &str) -> String {
    line.chars().filter(|c| !c.is_whitespace() && !"*_-+\\|\"',".contains(*c)).collect()
}

struct Reading {
    words: String,
    is_loose: bool,
    depth: usize,
}

impl Reading {
    fn read(&mut self, language: Language, text: &str) {
        match language {
            Language::Markdown => self.markdown(text),
            Language::Code => self.tokens(&with_plain_numbers(text)),
            // Inside an attribute, these are the quotes that a formatter swaps.
            Language::Markup => {
                self.tokens(without_last_closing_tags(&text.replace("&quot;", " ").replace("&apos;", " ")))
            }
            Language::Style => self.read(Language::Code, &text.to_ascii_lowercase()),
            Language::Data(format) => match format.parse(text) {
                Ok(root) => self.data(root, text),
                Err(_) if self.is_loose => self.tokens(text),
                Err(_) => self.words.push_str(text),
            },
        }
    }

    fn tokens(&mut self, text: &str) {
        self.words.extend(tokens(text).flat_map(|token| [token, " "]));
    }

    /// The tokens stand for the comments. They are sorted, since the order of keys does not count.
    fn data(&mut self, mut root: Fields, text: &str) {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        tokens(text).for_each(|token| *counts.entry(token).or_default() += 1);
        let bodies = BODY_KEYS.iter().filter_map(|key| root.shift_remove(*key)).collect::<Vec<_>>();
        for body in &bodies {
            let body = body.as_str().map_or_else(|| body.to_string(), str::to_owned);
            tokens(&body)
                .for_each(|token| counts.get_mut(token).into_iter().for_each(|own| *own = own.saturating_sub(1)));
            self.nested(Language::Markdown, &body);
        }
        self.words.push_str(&String::from_utf8_lossy(&hash::canonical(&root.into())));
        self.words.extend(counts.into_iter().flat_map(|(token, count)| std::iter::repeat_n(token, count)));
    }

    fn nested(&mut self, language: Language, text: &str) {
        if self.depth == MAX_NESTING {
            return self.words.push_str(text);
        }
        self.depth += 1;
        self.read(language, text);
        self.depth -= 1;
    }

    fn markdown(&mut self, text: &str) {
        let mut body = text;
        if let Some(document) = frontmatter::parse(text).ok().filter(|document| document.has_frontmatter) {
            body = document.body;
            self.data(document.fields, &text[..text.len() - body.len()]);
        }
        let events = Parser::new_ext(body, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES);
        let definitions = events.reference_definitions().iter();
        let mut definitions: Vec<String> = definitions.map(|(name, link)| format!("{name}: {}", link.dest)).collect();
        definitions.sort();
        definitions.iter().for_each(|definition| self.mark(definition));
        let (mut open_items, mut code) = (0_usize, None::<(Option<Language>, String)>);
        for event in events {
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    let info = if let CodeBlockKind::Fenced(info) = &kind { &**info } else { "" };
                    self.mark("code");
                    info.split_whitespace().for_each(|word| self.mark(word));
                    code = Some((info.split_whitespace().next().and_then(Language::named), String::new()));
                }
                Event::End(TagEnd::CodeBlock) => code.take().into_iter().for_each(|block| self.code(block)),
                Event::Text(text) => match &mut code {
                    Some((_, block)) => block.push_str(&text),
                    None => self.prose(&text),
                },
                Event::Html(text) | Event::InlineHtml(text) => self.prose(&text),
                Event::Code(text) => ["`", &text, "`"].iter().for_each(|part| self.prose(part)),
                Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => self.prose("*"),
                Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => self.prose("**"),
                Event::SoftBreak => self.prose(" "),
                // Formatters add and drop the blank lines that make a list's items paragraphs.
                Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) if open_items > 0 => self.prose(" "),
                Event::Start(Tag::Paragraph | Tag::HtmlBlock) | Event::End(TagEnd::Paragraph | TagEnd::HtmlBlock) => {
                    self.mark("")
                }
                Event::Start(Tag::Item) => {
                    open_items += 1;
                    self.mark("item");
                }
                Event::End(TagEnd::Item) => open_items = open_items.saturating_sub(1),
                Event::Start(Tag::Heading { level, .. }) => self.mark(&level.to_string()),
                Event::Start(Tag::List(Some(first))) => self.mark(&first.to_string()),
                Event::Start(Tag::Link { dest_url, title, .. } | Tag::Image { dest_url, title, .. }) => {
                    ["[", &dest_url, " ", &title, "]"].iter().for_each(|part| self.prose(part))
                }
                Event::End(TagEnd::Link | TagEnd::Image) => self.prose("]"),
                Event::Start(Tag::FootnoteDefinition(name)) | Event::FootnoteReference(name) => self.mark(&name),
                Event::Start(Tag::BlockQuote(_)) => self.mark("quote"),
                Event::Start(_) => self.mark("start"),
                Event::End(_) => self.mark("end"),
                _ => self.mark("break"),
            }
        }
    }

    fn code(&mut self, (language, text): (Option<Language>, String)) {
        match language.filter(|_| self.is_loose) {
            Some(language) => self.nested(language, &text),
            None => self.words.extend(text.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"])),
        }
        self.mark("end");
    }

    fn mark(&mut self, name: &str) {
        self.words.truncate(self.words.trim_end_matches(' ').len());
        if !name.is_empty() || !self.words.ends_with('\0') {
            self.words.extend(["\0", name, "\0"]);
        }
    }

    fn prose(&mut self, text: &str) {
        // Formatters disagree on which of these are emphasis, and swap those that they take for it.
        let text: Cow<str> =
            if self.is_loose && text.contains('_') { text.replace('_', "*").into() } else { text.into() };
        let is_tidy = !text.starts_with(' ') && !text.contains("  ") && !text.contains('\n') && !text.contains('\t');
        if is_tidy {
            return self.words.push_str(&text);
        }
        for (at, word) in text.split([' ', '\t', '\n']).enumerate() {
            self.words.extend([if at == 0 || self.words.ends_with([' ', '\0']) { "" } else { " " }, word]);
        }
    }
}

/// A browser closes what is open at the end, and a formatter writes that out.
fn without_last_closing_tags(mut text: &str) -> &str {
    let is_name = |name: &str| name.trim_end().chars().all(|c| c.is_alphanumeric() || c == '-');
    while let Some((rest, _)) =
        text.trim_end().strip_suffix('>').and_then(|own| own.rsplit_once("</")).filter(|(_, name)| is_name(name))
    {
        text = rest;
    }
    text
}

/// With `.50` as `0.5`, and `1.0` as `1`. In a string, a comment or a sentence, `1.10` may be a version and stays.
fn with_plain_numbers(text: &str) -> String {
    const QUOTED: [(&str, &str); 6] = [("\"", "\""), ("'", "'"), ("`", "`"), ("//", "\n"), ("/*", "*/"), ("url(", ")")];
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(first) = rest.chars().next() {
        let length = match QUOTED.iter().find(|(open, _)| rest.starts_with(open)) {
            Some((open, close)) => {
                let mut ends = rest[open.len()..].match_indices(close).map(|(at, _)| open.len() + at);
                ends.find(|at| !rest[..*at].ends_with('\\')).map_or(rest.len(), |at| at + close.len())
            }
            None => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()).max(first.len_utf8()),
        };
        let word;
        (word, rest) = rest.split_at(length);
        let number = word.trim_end_matches(|c: char| c.is_ascii_lowercase());
        let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let is_value = || {
            let before = plain.trim_end();
            let last = before.rsplit(|c| !is_in_word(c)).next().unwrap_or_default();
            let follows_sign = before.ends_with(|c| "=:,([{+-*/?<%".contains(c)) || before.ends_with(" >");
            follows_sign || last == "return" || last.starts_with(|c: char| c.is_ascii_digit())
        };
        match number.split_once('.').filter(|(whole, part)| is_digits(whole) && is_digits(part) && !part.is_empty()) {
            Some((whole, part)) if is_value() => {
                let part = part.trim_end_matches('0');
                let (zero, dot) = (if whole.is_empty() { "0" } else { "" }, if part.is_empty() { "" } else { "." });
                plain.extend([zero, whole, dot, part, &word[number.len()..]]);
            }
            _ => plain.push_str(word),
        }
    }
    plain
}

/// The words and signs of program text, without those that formatters add, drop or swap.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || "\"'`;,()|\\".contains(c));
        // `<br>` becomes `<br />`.
        rest = rest.strip_prefix('/').filter(|after| after.starts_with('>')).unwrap_or(rest);
        let first = rest.chars().next()?;
        let length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()).max(first.len_utf8());
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(name: &str, first: &str, second: &str) -> (bool, bool) {
        let language = Language::of(name, &Slot::Whole).unwrap();
        let (first, second) = (first.as_bytes(), second.as_bytes());
        (language.says_the_same(first, second), language.hash(first) == language.hash(second))
    }

    #[test]
    fn layout_is_no_part_of_the_meaning() {
        for (name, first, second) in [
            (
                "a.md",
                "Title\n===\n* one\n* *two*\n\n|a|b|\n|-|-|\n",
                "# Title\n\n- one\n\n- _two_\n\n| a | b |\n| --- | --- |\n",
            ),
            ("a.md", "---\nname: 'a'\n---\nOne\ntwo.\n", "---\nname: \"a\"\n---\n\nOne two.\n"),
            ("a.md", "```sh  title\nls\n```\n", "```sh title\nls\n```\n"),
            ("a.json", "{\"a\": [\n1,\n2\n], \"b\": 1}", "{ \"b\": 1, \"a\": [1, 2] }\n"),
        ] {
            assert_eq!(compare(name, first, second), (true, true), "{first}");
        }
    }

    #[test]
    fn reformatted_code_is_no_edit_but_is_not_sure_to_be_the_same() {
        assert_eq!(compare("a.js", "f('a', x=>x)", "f(\n  \"a\",\n  (x) => x,\n);\n"), (false, true));
        assert_eq!(compare("a.js", "f(0.50, .5, 1.0)", "f(0.5, 0.5, 1)"), (false, true));
        assert_eq!(compare("a.css", "a{b:oklch(1.000 .20 0);c:.50em}", "a{b:oklch(1 0.2 0);c:0.5em}"), (false, true));
        assert_eq!(compare("a.html", "<div><b>a", "<div><b>a</b></div>\n"), (false, true));
        assert_eq!(compare("a.md", "```ts\nf('a')\n```\n", "```ts\nf(\"a\");\n```\n"), (false, true));
    }

    #[test]
    fn any_other_change_is_an_edit() {
        for (name, first, second) in [
            ("a.md", "Do push.\n", "Do not push.\n"),
            ("a.md", "Never push.\n", "**Never** push.\n"),
            ("a.md", "# A\n", "## A\n"),
            ("a.md", "- a\n- b\n", "- a\n  - b\n"),
            ("a.md", "[a](b.md)\n", "[a](c.md)\n"),
            ("a.md", "A.\n", "A.\n\n[a]: b.md\n"),
            ("a.md", "A.\n", "A.\n\n<!-- mine -->\n"),
            ("a.md", "```py\nif a:\n  b\n  c\n```\n", "```py\nif a:\n  b\nc\n```\n"),
            ("a.md", "---\na: 1\n---\n", "---\na: 1 # mine\n---\n"),
            ("a.json", "{\"a\": \"1\"}", "{\"a\": 1}"),
            ("a.json", "{}", "// mine\n{}"),
            ("a.js", "a < b", "a <= b"),
            ("a.js", "a = 10", "a = 1"),
            ("a.js", "a = 1.05", "a = 1.5"),
            ("a.js", "a = '1.10'", "a = '1.1'"),
            ("a.js", "// node: 3.10", "// node: 3.1"),
            ("a.jsx", "<p>Python 3.10</p>", "<p>Python 3.1</p>"),
            ("a.css", "a{b:url(1.10/c)}", "a{b:url(1.1/c)}"),
            ("a.md", "Use 3.10.", "Use 3.1."),
            ("a.md", "```yaml\npython: 3.10\n```", "```yaml\npython: 3.1\n```"),
            ("a.html", "<b>a</b>c", "<b>ac</b>"),
            ("a.html", "<p>3.10", "<p>3.1"),
        ] {
            assert_eq!(compare(name, first, second), (false, false), "{second}");
        }
    }
}
