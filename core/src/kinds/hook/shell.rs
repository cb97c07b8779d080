//! Just enough of a shell's grammar to tell which programs a script starts.

use std::iter::Peekable;
use std::mem::take;
use std::str::Chars;

const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub struct Command {
    /// Without quotes, and with a lone `$` for each substitution.
    pub words: Vec<String>,
    /// A pipe or a here-string gives it its input.
    pub is_fed: bool,
}

pub fn commands(text: &str) -> Vec<Command> {
    let mut found = Vec::new();
    read(&mut text.chars().peekable(), &mut found, 0);
    found
}

/// Reads to the end, or to the bracket that closes a substitution.
fn read(chars: &mut Peekable<Chars>, found: &mut Vec<Command>, depth: usize) {
    let (mut command, mut word, mut is_quoted) = (Command::default(), String::new(), false);
    let (mut open, mut line_start, mut last_line) = (0_usize, found.len(), None);
    // Between `[[` and `]]`, these signs belong to the test.
    let mut is_test = false;
    loop {
        let next = chars.next();
        match next.unwrap_or('\n') {
            '\\' => word.extend(chars.find(|c| *c != '\r').filter(|c| *c != '\n')),
            '"' => is_quoted = !is_quoted,
            '$' => {
                word.push('$');
                let mut inner = Vec::new();
                if chars.next_if_eq(&'(').is_some() && depth < MAX_DEPTH {
                    let is_sum = chars.peek() == Some(&'(');
                    read(chars, if is_sum { &mut inner } else { found }, depth + 1);
                } else if chars.next_if_eq(&'{').is_some() {
                    chars.find(|c| *c == '}');
                }
            }
            c if is_quoted && next.is_some() => word.push(c),
            '\'' => word.extend(chars.take_while(|c| *c != '\'')),
            '#' if word.is_empty() => while chars.next_if(|c| *c != '\n').is_some() {},
            '&' if word.ends_with(['>', '<']) => word.push('&'),
            c if is_test && word != "]]" && "|&()".contains(c) => word.push(c),
            c if c.is_whitespace() || ";|&()`".contains(c) => {
                is_test = word == "[[" || (is_test && word != "]]");
                command.is_fed |= word.starts_with("<<<");
                let after = if command.words.last().is_some_and(|own| own == "<<") { Some(&word[..]) } else { None };
                if let Some(mark) = after.or(word.strip_prefix("<<")).filter(|own| own.ends_with(char::is_alphabetic)) {
                    last_line = (!mark.contains('<')).then(|| mark.trim_start_matches('-').to_owned());
                }
                command.words.extend(Some(take(&mut word)).filter(|own| !own.is_empty()));
                let goes_on = c == '\n' && command.words.is_empty() && command.is_fed;
                if next.is_some() && (goes_on || (c != '\n' && c.is_whitespace())) {
                    continue;
                }
                let is_fed = c == '|' && chars.next_if_eq(&'|').is_none();
                found.push(std::mem::replace(&mut command, Command { is_fed, ..Command::default() }));
                match c {
                    '(' => open += 1,
                    ')' if open > 0 => open -= 1,
                    ')' if depth > 0 => return,
                    // These were the patterns of a `case`.
                    ')' => found.truncate(line_start),
                    '\n' if next.is_none() => return,
                    '\n' | ';' => line_start = found.len(),
                    _ => {}
                }
                if let Some(mark) = last_line.take_if(|_| c == '\n') {
                    while chars.peek().is_some() && chars.take_while(|c| *c != '\n').collect::<String>().trim() != mark
                    {
                    }
                }
            }
            c => word.push(c),
        }
    }
}
