//! Makes a failing program smaller while it fails in the same way.

use crate::batch::Outcome;
use crate::program::{Part, Program};

/// How many replacements one build tries.
const AT_ONCE: usize = 12;

pub fn shrink(
    mut program: Program,
    mut outcome: Outcome,
    mut run: impl FnMut(&[Program]) -> Vec<Outcome>,
) -> (Program, Outcome) {
    // The parts whose replacement made the failure go away, by their text.
    let mut needed: Vec<String> = Vec::new();
    loop {
        let text = |part: &Part| program.text[part.range.clone()].to_owned();
        let parts = program.parts();
        let mut open: Vec<Part> =
            parts.iter().filter(|part| !needed.contains(&text(part))).cloned().collect();
        // The outermost first: what is inside them may go with them.
        let all = open.clone();
        open.retain(|part| {
            !all.iter().any(|outer| outer.range.start < part.range.start && part.range.end < outer.range.end)
        });
        open.sort_by_key(|part| std::cmp::Reverse(part.range.len()));
        open.truncate(AT_ONCE);
        if open.is_empty() {
            return (program, outcome);
        }
        let singly: Vec<Program> =
            open.iter().map(|part| program.without(std::slice::from_ref(part))).collect();
        let (mut spare, mut best) = (Vec::new(), None);
        for ((part, candidate), result) in open.into_iter().zip(singly.clone()).zip(run(&singly)) {
            if result.is_like(&outcome) {
                best.get_or_insert((candidate, result));
                spare.push(part);
            } else {
                needed.push(text(&part));
            }
        }
        // Parts that can go singly can mostly go together.
        let together: Vec<Program> = [spare.len(), spare.len() / 2]
            .iter()
            .filter(|&&count| count > 1)
            .map(|&count| program.without(&spare[..count]))
            .collect();
        let joint =
            together.clone().into_iter().zip(run(&together)).find(|(_, result)| result.is_like(&outcome));
        if let Some(smaller) = joint.or(best) {
            (program, outcome) = smaller;
        }
    }
}

#[test]
fn keeps_only_what_the_failure_needs() {
    use crate::program::Form;
    let fails = || Outcome::Disagrees(String::new());
    let judge = |program: &Program| match program.text(Form::Optimised) {
        text if text.contains("bad") && text.contains("let a") => fails(),
        _ => Outcome::Agrees(Default::default()),
    };
    let program = Program {
        precision: Default::default(),
        text: "«¦let a = «0¦1 + «0¦2»»;»«¦b();»«¦if c { «¦d();»«¦bad(«0¦e»);» }»".to_owned(),
    };
    let (shrunk, _) = shrink(program, fails(), |all| all.iter().map(judge).collect());
    assert_eq!(shrunk.text(Form::Optimised), "let a = 0;if c { bad(0); }");
}
