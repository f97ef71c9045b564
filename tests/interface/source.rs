//! `SOURCE` is for people to read.

use tangent::grad;

#[grad]
fn energy(mass: f64, speed: f64) -> f64 {
    let momentum = mass * speed;
    momentum.tanh() * speed
}

#[test]
fn derivatives_are_named_after_the_users_variables() {
    for name in ["d_mass", "d_speed", "d_momentum"] {
        assert!(energy::SOURCE.contains(name), "no `{name}` in:\n{}", energy::SOURCE);
    }
}

#[test]
fn comments_quote_the_source_lines_last_first() {
    let comment = |quoted: &str| {
        let quotes = |line: &&str| line.trim_start().starts_with("//") && line.contains(quoted);
        let found = energy::SOURCE.lines().enumerate().filter(|(_, line)| quotes(line)).last();
        found.unwrap_or_else(|| panic!("no comment quotes `{quoted}` in:\n{}", energy::SOURCE)).0
    };
    assert!(comment("momentum.tanh() * speed") < comment("mass * speed"), "{}", energy::SOURCE);
}

#[test]
fn straight_line_code_needs_no_stack() {
    assert!(!energy::SOURCE.contains(".push("), "{}", energy::SOURCE);
}

#[test]
fn the_stack_is_visible_where_a_loop_needs_it() {
    #[grad]
    fn iterate(mut x: f64, steps: usize) -> f64 {
        for _ in 0..steps {
            x = x.sin();
        }
        x
    }
    assert!(iterate::SOURCE.contains(".push(") && iterate::SOURCE.contains(".pop("), "{}", iterate::SOURCE);
}

#[test]
fn the_optimizer_shortens_it() {
    #[grad(optimize = false)]
    fn plain(mass: f64, speed: f64) -> f64 {
        let momentum = mass * speed;
        momentum.tanh() * speed
    }
    assert!(energy::SOURCE.lines().count() < plain::SOURCE.lines().count(), "{}", plain::SOURCE);
}
