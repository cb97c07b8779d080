//! The text that a person wrote in an instructions file, apart from what tools manage there.

use super::blocks::{self, Block};
use super::import::imported_by;
use super::pointer;
use crate::agents::Syntax;
use crate::base::text::{self, SyntaxError};
use crate::edit::section::Sections;
use crate::kinds::sheet::Sheet;

/// Starts the id of a section that says where a folder's instructions are.
pub const POINTER_PREFIX: &str = "pointer:";

pub struct Written {
    /// The person's text.
    pub text: String,
    /// The bytes of all that stands outside our sections.
    pub size: usize,
    /// The project paths that lines of the file import.
    pub imports: Vec<String>,
    /// Those of them that it names only with a fragment.
    pub imports_with_fragment: Vec<String>,
    pub blocks: Vec<Block>,
    /// The other instruction files to which the text, which is short, sends its reader.
    pub pointers: Vec<String>,
    /// The ids of its marked sections.
    pub sections: Vec<String>,
}

/// Reads the file at `own_path`. Imports of `siblings`, the other instruction files, are not part of the text.
pub fn read(saved: &str, own_path: &str, siblings: &[String]) -> Result<Written, SyntaxError> {
    // Cleaned afterwards, since our sections may end their lines differently from the text around them.
    let sections = Sections::parse(saved)?;
    let outside = text::clean(&sections.outside()).into_owned();
    let import_of = |word: &str| imported_by(word, own_path).filter(|to| siblings.contains(to));
    let (managed, blocks) = blocks::find(&outside);
    let (mut lines, mut imports, mut with_fragment, mut in_fence) = (Vec::new(), Vec::new(), Vec::new(), false);
    for (line, is_managed) in outside.lines().zip(managed) {
        in_fence ^= line.trim_start().starts_with("```");
        for word in line.split_whitespace().filter(|_| !in_fence) {
            let list = if word.contains('#') { &mut with_fragment } else { &mut imports };
            list.extend(import_of(word.trim_end_matches(['.', ',', ';', ':', ')'])));
        }
        if !is_managed && (in_fence || import_of(line.trim()).is_none()) {
            lines.push(line);
        }
    }
    with_fragment.retain(|to| !imports.contains(to));
    imports.extend(with_fragment.clone());
    let text = text::trim_block(&lines.join("\n")).to_owned();
    let (pointers, is_only_pointer) = pointer::find(&text, own_path, siblings);
    let text = if is_only_pointer { String::new() } else { text };
    let sections = sections.ids().map(str::to_owned).collect();
    Ok(Written {
        text,
        size: outside.trim().len(),
        imports,
        imports_with_fragment: with_fragment,
        blocks,
        pointers,
        sections,
    })
}

pub fn holds_only_sections(saved: &str) -> bool {
    Sections::parse(saved).is_ok_and(|sections| text::clean(&sections.outside()).trim().is_empty())
}

/// The file with `new_text` in place of the person's text. Sections and other tools' blocks stay.
pub fn replace_text(saved: &str, old_text: &str, new_text: &str) -> Result<String, SyntaxError> {
    let clean = text::clean(saved);
    let only_place = clean.split_once(old_text).filter(|(_, after)| !old_text.is_empty() && !after.contains(old_text));
    if let Some((before, after)) = only_place {
        let after = if new_text.is_empty() { after.trim_start_matches('\n') } else { after };
        return Ok(text::saved_like(saved, &[before, new_text, after].concat()));
    }
    // The text lies in pieces, between imports and blocks. Only the lines that differ are replaced.
    let sections = Sections::parse(&clean)?;
    let outside = sections.outside();
    let (old, new): (Vec<&str>, Vec<&str>) = (old_text.lines().collect(), new_text.lines().collect());
    let same_start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let same_end =
        old[same_start..].iter().rev().zip(new[same_start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let mut inserted = Some(&new[same_start..new.len() - same_end]);
    let (mut lines, mut seen) = (Vec::new(), 0);
    for (line, is_managed) in outside.lines().zip(blocks::find(&outside).0) {
        let is_text = !is_managed && old.get(seen).is_some_and(|own| own.trim_end() == line.trim_end());
        if is_text && seen >= same_start {
            lines.extend(inserted.take().unwrap_or_default());
        }
        lines.extend((!is_text || seen < same_start || seen >= old.len() - same_end).then_some(line));
        seen += usize::from(is_text);
    }
    lines.extend(inserted.unwrap_or_default());
    let text = text::trim_block(&lines.join("\n")).to_owned();
    let mut rebuilt = Sections::parse(&if text.is_empty() { text } else { text + "\n" })?;
    sections.ids().for_each(|id| rebuilt.set(id, sections.get(id).unwrap_or_default()));
    Ok(text::saved_like(saved, &rebuilt.render()))
}

/// The text of instructions that were copied as a rule file.
pub fn body_of_rule(copy: &str) -> Result<String, SyntaxError> {
    Ok(text::trim_block(&Sheet::parse(copy, Syntax::Markdown)?.body).to_owned())
}
