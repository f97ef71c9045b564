//! What the analyses know, as comments in the printed IR.

use super::{Emitter, format};
use crate::ir::{Flow, Kind, Place, Root, Rule, Stmt, Var};
use proc_macro2::TokenStream;

impl Emitter<'_> {
    /// The remark at the end of a statement's first line.
    pub(super) fn note(&mut self, stmt: &Stmt) -> Option<TokenStream> {
        let mut declared = stmt.declares();
        let mut remarks = Vec::new();
        match &stmt.kind {
            _ if let Some(value) = stmt.value() => match &value.rule {
                Rule::Passive => {}
                Rule::Primitive => remarks.push("primitive".to_owned()),
                Rule::Flows(flows) => remarks.push(format!("flows {}", self.flows(flows))),
            },
            Kind::Call(_) => remarks.push("call".to_owned()),
            Kind::Match { arms, .. } => declared.extend(arms.iter().flat_map(|arm| &arm.bindings)),
            _ => {}
        }
        let varying: Vec<Var> = declared.iter().copied().filter(|var| self.vars[*var].varying).collect();
        if !varying.is_empty() {
            let names: Vec<String> = varying.into_iter().map(|var| self.name(var).to_string()).collect();
            remarks.insert(0, format!("varying {}", names.join(", ")));
        }
        for var in declared {
            if let Some(target) = &self.vars[var].target {
                remarks.push(format!("{} refers to {}", self.name(var), self.place_text(target)));
            }
        }
        (!remarks.is_empty()).then(|| format::remark(&remarks.join("; ")))
    }

    pub(super) fn moves(&mut self, moves: &[(Place, Vec<Flow>)]) -> TokenStream {
        let moves: Vec<String> = moves
            .iter()
            .map(|(place, flows)| format!("{} {}", self.place_text(place), self.flows(flows)))
            .collect();
        format::comment(&format!("moved {}", moves.join("; ")))
    }

    fn flows(&mut self, flows: &[Flow]) -> String {
        let flows: Vec<String> = flows.iter().map(|flow| self.flow(flow)).collect();
        if flows.is_empty() { "from nothing".to_owned() } else { flows.join(", ") }
    }

    fn flow(&mut self, flow: &Flow) -> String {
        let whole = Place { root: Root::Item(syn::parse_quote!(it)), path: flow.into.clone() };
        let part = self.place_text(&whole).replacen("it", "", 1) + if flow.repeated { "[..]" } else { "" };
        format!("{part} from {}", self.place_text(&flow.source)).trim_start().to_owned()
    }

    fn place_text(&mut self, place: &Place) -> String {
        self.place(place).tokens.to_string().replace(" as ", "\0").replace(' ', "").replace('\0', " as ")
    }
}
