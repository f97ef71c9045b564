//! The lines of the user's function, for the comments in the backward sweep.

use proc_macro2::Span;

#[derive(Clone, Default)]
pub struct Source {
    file: String,
    first_line: usize,
    lines: Vec<String>,
}

impl Source {
    /// Empty if the body came out of a macro.
    pub fn of(body: &syn::Block) -> Source {
        let span = body.brace_token.span.join();
        let text = span.source_text().filter(|text| text.starts_with('{')).unwrap_or_default();
        let mut lines: Vec<String> = text.lines().map(|line| line.trim().to_owned()).collect();
        if let [only] = &mut lines[..] {
            *only = only.trim_start_matches('{').trim_end_matches('}').trim().to_owned();
        }
        Source { file: span.file(), first_line: span.start().line, lines }
    }

    pub fn line(&self, span: Span) -> Option<&str> {
        let line = self.lines.get(span.start().line.checked_sub(self.first_line)?)?;
        (line.len() > 1 && span.file() == self.file).then_some(line)
    }
}
