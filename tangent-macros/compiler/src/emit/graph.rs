//! A function's normal form as a Graphviz graph.
//!
//! A node is a statement, and a box is a loop or a side of a branch. Edges run from a variable's declaration to
//! the statements that read it, and dashed ones back from those that overwrite it. What varies is shaded.

use super::{Emitter, format};
use crate::ir::{Function, Kind, Stmt, Var};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

struct Graph<'a> {
    emitter: Emitter<'a>,
    nodes: String,
    count: usize,
    declared_by: BTreeMap<Var, usize>,
    /// The ends of each, and whether it overwrites.
    edges: BTreeSet<(usize, usize, bool)>,
}

pub fn graph(function: &Function) -> String {
    let mut emitter = Emitter::new(&function.vars, &BTreeSet::new(), false);
    // Temporaries are numbered as they are first emitted.
    emitter.block(&function.body);
    let mut graph = Graph {
        emitter,
        nodes: String::new(),
        count: 0,
        declared_by: BTreeMap::new(),
        edges: BTreeSet::new(),
    };
    for &var in &function.parameters {
        let name = graph.emitter.name(var).to_string();
        graph.node(&name, &[var], function.vars[var].varying, 1);
    }
    function.body.iter().for_each(|stmt| graph.statement(stmt, 1));
    let mut text = format!("digraph {{\n  node [shape=box, fontname=monospace];\n{}", graph.nodes);
    for (from, to, overwrites) in graph.edges {
        _ = writeln!(text, "  n{from} -> n{to}{};", if overwrites { " [style=dashed]" } else { "" });
    }
    text + "}\n"
}

impl Graph<'_> {
    fn node(&mut self, label: &str, declared: &[Var], varies: bool, depth: usize) -> usize {
        let (node, label) = (self.count, label.replace('\\', "\\\\").replace('"', "\\\""));
        let style = if varies { ", style=filled" } else { "" };
        _ = writeln!(self.nodes, "{}n{node} [label=\"{label}\"{style}];", "  ".repeat(depth));
        self.declared_by.extend(declared.iter().map(|&var| (var, node)));
        self.count += 1;
        node
    }

    /// The statement on one line, without what is in its blocks.
    fn heading(&mut self, stmt: &Stmt) -> String {
        let tokens = match &stmt.kind {
            Kind::Yield(var, value) | Kind::Break(_, Some((var, value))) => {
                let (name, value) = (self.emitter.name(*var), self.emitter.expr(&value.expr));
                quote::quote!(#name = #value;)
            }
            Kind::Break(..) => return "break".to_owned(),
            Kind::Continue(_) => return "continue".to_owned(),
            _ => {
                let mut bare = stmt.clone();
                bare.blocks_mut().into_iter().for_each(Vec::clear);
                self.emitter.block(&[bare])
            }
        };
        let text = format::statements(tokens).split_whitespace().collect::<Vec<_>>().join(" ");
        text.trim_end_matches(';').trim_end_matches(" {}").to_owned()
    }

    fn statement(&mut self, stmt: &Stmt, depth: usize) {
        let mut written = stmt.place().and_then(|place| place.root_var()).into_iter().collect::<Vec<_>>();
        let mut read: Vec<Var> = stmt.exprs().into_iter().flat_map(|expr| expr.mentions()).collect();
        match &stmt.kind {
            Kind::Moved(_) | Kind::Item(_) => return,
            Kind::Yield(var, _) | Kind::Break(_, Some((var, _))) => written.push(*var),
            Kind::Update(..) => read.extend(&written),
            Kind::Call(_) | Kind::Do(_) => {
                written.extend(stmt.writes().iter().filter(|&&var| self.emitter.vars.may_change(var)))
            }
            _ => {}
        }
        let declared: Vec<Var> = stmt.declares().into_iter().chain(stmt.bindings().concat()).collect();
        let varies = declared.iter().chain(&written).any(|&var| self.emitter.vars[var].varying);
        let heading = self.heading(stmt);
        let node = self.node(&heading, &declared, varies, depth);
        let declaration = |var: &Var| self.declared_by.get(var).copied();
        self.edges.extend(read.iter().filter_map(declaration).map(|from| (from, node, false)));
        self.edges.extend(written.iter().filter_map(declaration).map(|to| (node, to, true)));
        for (side, block) in stmt.blocks().into_iter().enumerate().filter(|(_, block)| !block.is_empty()) {
            let indent = "  ".repeat(depth);
            let title = match stmt.kind {
                Kind::If { .. } => ["then", "else"][side].to_owned(),
                Kind::Match { .. } => format!("arm {}", side + 1),
                Kind::Call(_) => "closure".to_owned(),
                _ => if stmt.repeats() { "loop" } else { "block" }.to_owned(),
            };
            _ = writeln!(
                self.nodes,
                "{indent}subgraph cluster_{node}_{side} {{\n{indent}  label=\"{title}\";"
            );
            block.iter().for_each(|inner| self.statement(inner, depth + 1));
            _ = writeln!(self.nodes, "{indent}}}");
        }
    }
}
