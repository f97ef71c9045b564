//! Expands the grammar at random. It tracks what is in scope and what is borrowed, so every program compiles.

mod grammar;
mod scope;

use crate::oracle::precision::Precision;
use crate::program::Program;
use crate::random::Random;
use scope::{Entry, Scope};
use std::collections::BTreeMap;

/// A function to generate. `y0` is never shadowed, so that shrinking can put it anywhere.
struct Outline {
    signature: &'static str,
    /// The variables besides `x`, `y0` and `k`.
    variables: &'static [(&'static str, char)],
    /// One of these is the body: a production for each statement, and the one for the result.
    plans: &'static [&'static str],
    /// What surrounds the result.
    wrapper: (&'static str, &'static str),
}

const MAIN: Outline = Outline {
    signature: "pub fn f(x: &[f64], y0: f64, s: &[f64], #[constant] c: &[f64], k: usize) -> f64",
    variables: &[("c", 'v'), ("s", 's'), ("", 'q'), ("", 'h')],
    plans: &[
        "llcswcX", "lcwX", "lwcX", "lwsX", "lcX", "lLKLX", "lLX", "WX", "WX", "WWX", "G", "G", "DE", "DE",
        "DE", "DDG", "DWE", "lDcE", "PX", "DS", "WS", "WPS", "CX", "CX", "WCX", "OX", "OOX", "ROX", "OcOX",
        "ORWX", "RWX", "WRX",
    ],
    wrapper: ("", ""),
};

/// Each is generated if the main function calls it.
const CALLEES: [(&str, Outline); 5] = [
    (
        "writing(",
        Outline {
            signature: "fn writing(y0: f64, x: &[f64], out: &mut [f64], k: usize) -> f64",
            variables: &[("out", 'V'), ("", 'q')],
            plans: &["llcX", "lcX", "lLKX"],
            wrapper: ("", ""),
        },
    ),
    (
        "fallible(",
        Outline {
            signature: "fn fallible(y0: f64, x: &[f64], k: usize) -> Option<f64>",
            variables: &[("", 'y')],
            plans: &["QcX", "cQX", "QQX"],
            wrapper: ("Some(", ")"),
        },
    ),
    (
        "helper(",
        Outline {
            signature: "fn helper(y0: f64, x: &[f64], s: &[f64], k: usize) -> f64",
            variables: &[("s", 's')],
            plans: &["X", "YX", "WX", "G"],
            wrapper: ("", ""),
        },
    ),
    (
        "summing(",
        Outline {
            signature: "#[inline(never)]\nfn summing(y0: f64, x: &[f64], s: &[f64], k: usize) -> f64",
            variables: &[("s", 's'), ("", 'q')],
            plans: &["WX", "RWX", "RRX", "WRWX", "RDE", "RWG"],
            wrapper: ("", ""),
        },
    ),
    (
        "generic(",
        Outline {
            signature: "fn generic<T: Float>(y0: T, x: &[T], k: usize) -> T",
            variables: &[],
            plans: &["BUT", "BUUT"],
            wrapper: ("", ""),
        },
    ),
];

/// Smooth spellings and functions with templates. A program has those that it calls.
const WRITTEN_CALLEES: &str = include_str!("callees.rs.in");

struct Generator {
    random: Random,
    scope: Scope,
    /// For names and sites.
    count: usize,
}

pub fn program(seed: u64) -> Program {
    let mut generator = Generator { random: Random(seed), scope: Scope::default(), count: 0 };
    let main = generator.function(&MAIN);
    let called = CALLEES.iter().filter(|(call, _)| main.contains(call));
    let text = called.map(|(_, callee)| generator.function(callee)).collect::<String>() + &main;
    let text =
        WRITTEN_CALLEES.split_inclusive("\n\n").filter(|it| is_called(it, &text)).collect::<String>() + &text;
    let text = if generator.below(3) == 0 { text } else { text.replace("#[grad]", "#[tuned]") };
    Program { text, precision: if generator.below(4) == 0 { Precision::Single } else { Precision::Double } }
}

fn is_called(callee: &str, text: &str) -> bool {
    callee
        .split("fn ")
        .nth(1)
        .and_then(|it| it.split_inclusive('(').next())
        .is_some_and(|it| text.contains(it))
}

fn is_statement(symbol: char) -> bool {
    "scwlBCDKLOPQRUWY".contains(symbol)
}

/// How deep `inner` may nest inside a production of `outer`.
fn depth_of(inner: char, outer: char, depth: usize) -> usize {
    match (is_statement(outer), is_statement(inner)) {
        (true, true) if outer == 's' => depth,
        (true, true) => depth.saturating_sub(2),
        (true, false) if depth == 0 => 1,
        (true, false) => 2,
        (false, true) => 0,
        (false, false) => depth.saturating_sub(1),
    }
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.random.below(bound)
    }

    fn function(&mut self, outline: &Outline) -> String {
        self.scope = Scope::default();
        for (name, kind) in [("x", 'v'), ("y0", 'f'), ("k", 'i')].iter().chain(outline.variables) {
            self.scope.push(Entry::Variable((*name).to_owned(), *kind));
        }
        let plan = outline.plans[self.below(outline.plans.len())];
        let (statements, result) = plan.split_at(plan.len() - 1);
        // Otherwise most productions would find nothing to write to.
        let start = match plan.as_bytes()[0] {
            b'B' | b'G' | b'X' | b'Y' => "",
            b'C' | b'O' | b'Q' | b'R' | b'W' => "«¦let mut @F: f64 = $X;»^",
            b'D' => "«¦let mut @F: f64 = $E;»^ «¦let mut @V = [x[0], y0, x[2], 1.0];»^",
            _ => "«¦let mut @F: f64 = $X;»^ «¦let mut @A = $a;»^",
        };
        let mut lines: Vec<String> = self.expand(start, 'f', 1).into_iter().collect();
        lines.extend(statements.chars().map(|symbol| self.symbol(symbol, 4)));
        let (last, sum) = if result == "S" {
            ('E', Some(self.symbol('S', 2)))
        } else {
            (result.as_bytes()[0].into(), None)
        };
        lines.push(outline.wrapper.0.to_owned() + &self.symbol(last, if last == 'G' { 3 } else { 1 }));
        // Most of what could have been written reaches the result.
        for (name, kind) in self.scope.mutable() {
            let term = match kind {
                _ if self.below(4) == 0 => continue,
                'F' if self.below(2) == 0 => name,
                'F' => format!("{name}.sin()"),
                'V' if result == "T" => format!("{name}[k] * {name}[1]"),
                'S' => format!("dot(&{name}, s)"),
                'B' => format!("{name}[&0] * {name}.get(&k).copied().unwrap_or(0.5)"),
                'T' => format!("{name}[0] * {name}[{name}.len() - 1]"),
                // A function without calls has a plain sweep too.
                'V' if plan.starts_with('D') => format!("{name}[k] * {name}[1]"),
                'V' | 'A' => format!("dot(&{name}, x)"),
                'G' => format!("{name}.iter().sum::<f64>().sin()"),
                'M' => format!("dot(&{name}[k], &{name}[1])"),
                'P' => format!("{name}.u * {name}.w"),
                'D' => format!("{name}.at.abs() * dot(&{name}.trail, x)"),
                'O' => format!("{name}.unwrap_or(0.5)"),
                'E' => format!(
                    "(if let Shape::Circle(r) | Shape::Block {{ height: r, .. }} = {name} {{ r }} else {{ 0.5 }})"
                ),
                _ => continue,
            };
            lines.push(format!("«¦+ {term}»"));
        }
        lines.extend(sum.map(|sum| format!("+ {sum}")));
        format!("#[grad]\n{} {{\n{}{}\n}}\n", outline.signature, lines.join("\n"), outline.wrapper.1)
    }

    /// One production of `symbol`. Those that need a variable which is not there are passed over.
    fn symbol(&mut self, symbol: char, depth: usize) -> String {
        self.try_symbol(symbol, depth).expect("some production needs no variable")
    }

    fn try_symbol(&mut self, symbol: char, depth: usize) -> Option<String> {
        let (leaves, others, simpler) = grammar::productions(symbol);
        for _ in 0..200 {
            let is_leaf = others.is_empty() || depth == 0 || self.below(depth + 2) == 0;
            let table: Vec<&str> = if is_leaf { leaves } else { others }.trim().lines().collect();
            let (production, outer) = (table[self.below(table.len())], self.scope.len());
            let Some(text) = self.expand(production, symbol, depth) else {
                self.scope.truncate(outer);
                continue;
            };
            self.scope.end_production(outer, is_statement(symbol));
            let is_worth_shrinking = is_statement(symbol) && symbol != 's'
                || is_leaf && symbol == 's'
                || !simpler.is_empty() && text.len() > simpler.len() + 4;
            return Some(if is_worth_shrinking { format!("«{simpler}¦{text}»") } else { text });
        }
        None
    }

    fn expand(&mut self, production: &str, symbol: char, depth: usize) -> Option<String> {
        let (mut text, mut brackets, mut pending) = (String::new(), Vec::new(), Vec::new());
        let mut names: BTreeMap<String, String> = BTreeMap::new();
        let mut characters = production.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '$' => {
                    let inner = characters.next()?;
                    text += &self.try_symbol(inner, depth_of(inner, symbol, depth))?;
                }
                '#' if characters.peek() == Some(&'[') => text.push('#'),
                '@' if characters.next_if_eq(&'@').is_some() => text.push('@'),
                '#' | '@' => {
                    let kind = characters.next()?;
                    let mark = format!("{character}{kind}{:?}", characters.next_if(char::is_ascii_digit));
                    if !names.contains_key(&mark) {
                        let name = if character == '#' {
                            self.pick(kind, &pending)?
                        } else {
                            self.name(kind, &names)
                        };
                        pending.extend((character == '@').then(|| (name.clone(), kind)));
                        names.insert(mark.clone(), name);
                    }
                    text += &names[&mark];
                    if let Some(borrow) = characters.next_if(|&next| next == '?' || next == '!') {
                        self.scope
                            .push(Entry::Borrowed { name: names[&mark].clone(), mutably: borrow == '!' });
                    }
                }
                '^' => {
                    pending.drain(..).for_each(|(name, kind)| self.scope.push(Entry::Variable(name, kind)))
                }
                '~' => self.scope.push(Entry::Frozen),
                '\\' => self.scope.push(Entry::Enclosed),
                '¬' => self.scope.push(Entry::Quiet),
                '§' if self.scope.is_quiet() => return None,
                '§' => text += &self.number().to_string(),
                _ => {
                    match character {
                        '(' | '{' => brackets.push(self.scope.len()),
                        ')' | '}' => self.scope.close_bracket(brackets.pop()?),
                        _ => {}
                    }
                    text.push(character);
                }
            }
        }
        Some(text)
    }

    fn number(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    fn pick(&mut self, kind: char, pending: &[(String, char)]) -> Option<String> {
        let mut names = self.scope.usable(kind);
        names.retain(|name| name.is_empty() || pending.iter().all(|(other, _)| other != name));
        // The innermost are the likeliest.
        let count = Some(names.len()).filter(|&count| count > 0)?;
        Some(names.swap_remove(self.below(count).min(self.below(count))))
    }

    /// A new name, or now and then that of a float, to shadow it.
    fn name(&mut self, kind: char, taken: &BTreeMap<String, String>) -> String {
        match kind {
            'u' => String::new(),
            'l' | 'k' => format!("'{kind}{}", self.number()),
            _ => {
                let shadowed =
                    self.pick('f', &[]).filter(|name| name != "y0" && !taken.values().any(|it| it == name));
                let shadows = self.below(5) == 0 && kind == 'f' && taken.is_empty();
                shadowed
                    .filter(|_| shadows)
                    .unwrap_or_else(|| format!("{}{}", kind.to_ascii_lowercase(), self.number() + 100))
            }
        }
    }
}

#[test]
fn programs_are_of_modest_size_and_differ() {
    let texts: std::collections::BTreeSet<String> = (0..500).map(|seed| program(seed).text).collect();
    assert_eq!(texts.len(), 500);
    assert!(texts.iter().all(|text| text.len() < 30_000));
}
