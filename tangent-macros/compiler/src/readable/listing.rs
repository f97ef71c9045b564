//! The user's statements as text, and which of them each generated line belongs to.

use super::zeros::is_bare_zero;
use crate::emit;
use crate::ir::{Block, Expr, Kind, Op, Stmt, Vars, each_block, each_statement, is_primal};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::visit::{self, Visit};

/// Starts the comments that only carry notes from one pass to another. No text of the user's starts so.
const NOTE: char = '\0';
const BACKWARD: &str = "\0backward";
const SEPARATOR: &str = "\0separator";
const MAX_COLUMNS: usize = 80;

/// A line and a column.
type Position = (usize, usize);

fn position(place: proc_macro2::LineColumn) -> Position {
    (place.line, place.column)
}

pub struct Statement {
    /// In its file.
    pub line: usize,
    /// How many statements it stands in.
    pub depth: usize,
    /// On one line, and only up to the first statement inside it.
    pub text: String,
    start: Position,
    end: Position,
}

/// Empty if the function came out of a macro.
#[derive(Default)]
pub struct Listing {
    /// In the order of their starts.
    pub statements: Vec<Statement>,
    file: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sweep {
    Forward,
    Backward,
}

/// A line of a formatted derivative.
pub struct Line {
    pub text: String,
    /// The number of the user's statement that it comes from, and its sweep.
    pub origin: Option<(usize, Sweep)>,
    /// It is a comment that quotes that statement.
    pub is_quote: bool,
}

#[derive(Default)]
struct Search {
    found: Vec<Statement>,
    /// The first lines of the statements around the current one.
    around: Vec<usize>,
    /// The first block that stands in a file. A closure's body is wrapped in one that does not.
    text: Option<(String, Span)>,
}

impl Search {
    fn enter(&mut self, node: &dyn ToTokens, inside: impl FnOnce(&mut Self)) {
        let tokens: Vec<_> = node.to_token_stream().into_iter().collect();
        let (Some(first), Some(last), Some((_, block))) = (tokens.first(), tokens.last(), &self.text) else {
            return inside(self);
        };
        let (start, end) = (position(first.span().start()), position(last.span().end()));
        let is_written = position(block.start()) < start && start < end && end < position(block.end());
        if !is_written || self.around.last() == Some(&start.0) {
            return inside(self);
        }
        self.found.push(Statement {
            line: start.0,
            depth: self.around.len(),
            text: String::new(),
            start,
            end,
        });
        self.around.push(start.0);
        inside(self);
        self.around.pop();
    }
}

impl Visit<'_> for Search {
    fn visit_block(&mut self, block: &syn::Block) {
        if self.text.is_none() {
            let span = block.brace_token.span.join();
            self.text = span.source_text().filter(|text| text.starts_with('{')).map(|text| (text, span));
        }
        visit::visit_block(self, block);
    }

    fn visit_stmt(&mut self, stmt: &syn::Stmt) {
        if !matches!(stmt, syn::Stmt::Item(_)) {
            self.enter(stmt, |search| visit::visit_stmt(search, stmt));
        }
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.enter(arm, |search| visit::visit_arm(search, arm));
    }
}

impl Listing {
    /// `lines_before` is added to the lines of the body's spans.
    pub fn of(body: &syn::Block, lines_before: usize) -> Listing {
        let mut search = Search::default();
        search.visit_block(body);
        let Search { found: mut statements, text: Some((text, block)), .. } = search else {
            return Listing::default();
        };
        statements.sort_by_key(|it| it.start);
        let (first, lines): (Position, Vec<&str>) = (position(block.start()), text.lines().collect());
        for at in 0..statements.len() {
            let Statement { start, end, .. } = statements[at];
            let end = statements.get(at + 1).map_or(end, |next| end.min(next.start));
            let pieces = (start.0..=end.0).filter_map(|line| {
                let indent = if line == first.0 { first.1 } else { 0 };
                let from = if line == start.0 { start.1.saturating_sub(indent) } else { 0 };
                let to = if line == end.0 { end.1.saturating_sub(indent) } else { usize::MAX };
                Some(lines.get(line - first.0)?.chars().take(to).skip(from).collect::<String>())
            });
            statements[at].text = on_one_line(pieces);
            statements[at].line += lines_before;
        }
        Listing { statements, file: block.file() }
    }

    /// The innermost statement around a span.
    pub fn find(&self, span: Span) -> Option<usize> {
        let start = position(span.start());
        let before = self.statements.partition_point(|it| it.start <= start);
        self.statements[..before].iter().rposition(|it| start < it.end).filter(|_| span.file() == self.file)
    }

    /// Puts a comment between the adjoints of two statements. The optimiser joins no sums across one.
    pub fn separate(&self, backward: &mut Block) {
        each_block(backward, &mut |block| {
            let mut current = None;
            for stmt in std::mem::take(block) {
                let origin = self.find(stmt.span).filter(|_| !matches!(stmt.kind, Kind::Comment(_)));
                if let Some(at) = origin.filter(|&at| current.replace(at).is_some_and(|before| before != at))
                    && !block.last().is_some_and(is_remark)
                {
                    block.push(Kind::Comment(format!("{SEPARATOR}{at}")).at(stmt.span));
                }
                block.push(stmt);
            }
        });
    }

    /// Puts a note wherever the code of another statement, or of another sweep, begins.
    pub fn annotate(&self, vars: &Vars, body: &mut Block) {
        // What has the span of the whole body belongs to its last statement.
        let last = self.statements.iter().rposition(|it| it.depth == 0);
        self.annotate_block(vars, body, Sweep::Forward, None, last);
    }

    fn annotate_block(
        &self,
        vars: &Vars,
        block: &mut Block,
        mut sweep: Sweep,
        mut current: Option<(usize, Sweep)>,
        otherwise: Option<usize>,
    ) {
        // Where the zeros and comments begin that wait for the next statement.
        let mut waiting = 0;
        for mut stmt in std::mem::take(block) {
            if matches!(&stmt.kind, Kind::Comment(text) if text == BACKWARD) {
                (sweep, waiting) = (Sweep::Backward, block.len());
                continue;
            } else if matches!(stmt.kind, Kind::Comment(_)) || is_bare_zero(vars, &stmt) {
                block.push(stmt);
                continue;
            }
            let is_support = is_support(vars, &stmt, sweep);
            let origin = self.find(stmt.span).or(otherwise.filter(|_| matches!(stmt.kind, Kind::Let(..))));
            let origin = origin.map(|at| (at, sweep)).filter(|_| !is_support);
            if let Some((at, _)) = origin.filter(|_| origin != current) {
                let text = format!("{NOTE}{}{at}", if sweep == Sweep::Forward { 'f' } else { 'b' });
                let zeros: Block =
                    block.extract_if(waiting.., |it| is_bare_zero(vars, it) || is_remark(it)).collect();
                block.extend([Kind::Comment(text).at(stmt.span)].into_iter().chain(zeros));
                current = origin;
            }
            stmt.blocks_mut()
                .into_iter()
                .for_each(|inner| self.annotate_block(vars, inner, sweep, current, None));
            let is_restored = is_support && matches!(stmt.kind, Kind::Let(..) | Kind::Pop(..));
            block.push(stmt);
            waiting = if is_restored { waiting } else { block.len() };
        }
    }

    /// Formats an annotated function. Each statement is quoted once in a block, where its code in `quoted` begins.
    pub fn lines(&self, function: TokenStream, quoted: Sweep) -> Vec<Line> {
        let mut lines = Vec::new();
        // For each open block: its indentation, the origin of its current lines, and what it has quoted.
        let mut blocks: Vec<(usize, (usize, Sweep), BTreeSet<usize>)> = Vec::new();
        for text in emit::format(function).lines() {
            let indent = text.len() - text.trim_start().len();
            while blocks.pop_if(|block| block.0 > indent).is_some() {}
            let note = text.trim_start().strip_prefix("// ").and_then(|it| it.strip_prefix(NOTE));
            let origin = note.and_then(|it| {
                let sweep = if it.starts_with('f') { Sweep::Forward } else { Sweep::Backward };
                Some((it.get(1..)?.parse().ok().filter(|at| *at < self.statements.len())?, sweep))
            });
            let Some(origin @ (at, sweep)): Option<(usize, Sweep)> = origin else {
                lines.push(Line {
                    text: text.to_owned(),
                    origin: blocks.last().map(|it| it.1),
                    is_quote: false,
                });
                continue;
            };
            let mut shown = blocks.pop_if(|block| block.0 == indent).map(|block| block.2).unwrap_or_default();
            let is_name = self.statements[at].text.chars().all(|it| it.is_alphanumeric() || it == '_');
            if sweep == quoted && !is_name && shown.insert(at) {
                let text = format!("{}// {}", &text[..indent], self.statements[at].text);
                lines.push(Line { text, origin: Some(origin), is_quote: true });
            }
            blocks.push((indent, origin, shown));
        }
        // The result belongs to the whole function.
        let tail = lines.iter_mut().nth_back(1).filter(|last| !last.text.ends_with([';', '}']));
        tail.into_iter().for_each(|last| last.origin = None);
        lines
    }
}

fn is_remark(stmt: &Stmt) -> bool {
    matches!(stmt.kind, Kind::Comment(_))
}

/// Whether a statement serves any that follow, so that its span says nothing of whose it is.
fn is_support(vars: &Vars, stmt: &Stmt, sweep: Sweep) -> bool {
    let only_values = || stmt.mentions().into_iter().chain(stmt.declares()).all(|var| is_primal(vars, var));
    match &stmt.kind {
        Kind::Pop(..) | Kind::Item(_) | Kind::Do(Expr::Op(Op::Scale, _)) => true,
        Kind::Let(_, Some(value))
            if let Some(op) = value.expr.as_op()
                && (op.is_new_stack() || matches!(op, Op::NewOnce | Op::NewWitness)) =>
        {
            true
        }
        Kind::Let(..) => sweep == Sweep::Backward && only_values(),
        _ => false,
    }
}

fn on_one_line(pieces: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    for piece in pieces {
        let piece = piece.trim();
        if piece.is_empty() || piece.starts_with("//") {
            continue;
        }
        let is_tight = text.is_empty() || text.ends_with(['(', '[']) || piece.starts_with(['.', ')', ']']);
        text.extend((!is_tight).then_some(' '));
        text.extend(piece.chars().map(|it| if it.is_control() { ' ' } else { it }));
    }
    if text.chars().count() > MAX_COLUMNS {
        text = text.chars().take(MAX_COLUMNS - 2).collect();
        text.truncate(text.rfind(' ').map_or(text.len(), |at| at + 1));
        text.push_str("..");
    }
    text
}

pub fn without_separators(backward: &mut Block) {
    super::remove(backward, |stmt| matches!(&stmt.kind, Kind::Comment(text) if text.starts_with(SEPARATOR)));
}

/// Notes where the backward sweep begins, and the adjoint of each fused loop, before the sweeps are joined.
pub fn mark_backward(forward: &Block, backward: &mut Block) {
    let mut loops = BTreeSet::new();
    each_statement(forward, &mut |stmt| loops.extend(stmt.label()));
    super::each_statement_mut(backward, &mut |stmt| {
        let span = stmt.span;
        if let Kind::For { label, body, .. } = &mut stmt.kind
            && loops.contains(label)
        {
            let is_fused = |it: &Stmt| it.label().is_some_and(|label| loops.contains(&label));
            let at = body.iter().rposition(is_fused).map_or(0, |at| at + 1);
            body.insert(at, Kind::Comment(BACKWARD.to_owned()).at(span));
        }
    });
    let at = backward
        .iter()
        .rposition(|it| it.label().is_some_and(|it| loops.contains(&it)))
        .map_or(0, |at| at + 1);
    backward.insert(at, Kind::Comment(BACKWARD.to_owned()).at(Span::call_site()));
}
