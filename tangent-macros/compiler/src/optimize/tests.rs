use super::testing::{Builder, check};
use super::*;

#[test]
fn a_short_gradient_reads_as_a_person_would_write_it() {
    check(
        backward,
        "let mut d_x = 0.0; let mut d_y = 0.0; let mut d_t1 = 0.0; let mut d_t2 = 0.0;
         d_t2 += seed; restore();
         d_t1 += d_t2 * y; d_y += d_t2 * t1; d_x += d_t1 * (1.0 - t1 * t1);
         give(d_x, d_y);",
        "// restore 0
         let d_y = seed * t1; let d_x = seed * y * (1.0 - t1 * t1); give(d_x, d_y);",
    );
}

#[test]
fn what_never_reaches_the_result_vanishes() {
    check(
        backward,
        r#"let mut d_a = 0.0; let mut d_v = nothing();
           for i in (0..n).rev() { restore(); line("a = x.sqrt()"); d_x += d_a / a; }
           line("v = xs.to_vec()"); accumulate(d_xs, d_v);"#,
        "",
    );
}

#[test]
fn a_running_sum_keeps_one_adjoint() {
    check(
        backward,
        "for i in (0..n).rev() {
             let mut d_t1 = 0.0; let d_t2 = d_sum; d_sum = 0.0; d_sum += d_t2; d_t1 += d_t2;
             d_xs[i] += d_t1 * x; d_xs[i] += d_t1 * x;
         }",
        "for i in (0..n).rev() { d_xs[i] += 2.0 * d_sum * x; }",
    );
}

#[test]
fn a_read_stays_above_a_write_and_outside_a_loop() {
    let unchanged = "let d_t1 = d_a * x; d_a = d_b * y; d_c += d_t1; let d_t2 = d_b * x;
                     for i in 0..n { d_b += d_t2; }";
    check(backward, unchanged, unchanged);
}

#[test]
fn a_zero_is_forgotten_in_a_loop_or_closure_that_writes_it() {
    check(
        backward,
        "let mut d_a = 0.0; let mut d_b = 0.0;
         for i in 0..n { d_x += d_a; d_a += x; }
         let f = || { d_y += d_b; d_b += y; }; call(f);",
        "let mut d_a = 0.0; for i in 0..n { d_x += d_a; d_a += x; }
         let mut d_b = 0.0; let f = || { d_y += d_b; d_b += y; }; call(f);",
    );
}

#[test]
fn one_branch_does_not_see_the_other() {
    check(
        backward,
        "let mut d_a = 0.0; if x < y { d_a += x; } else { d_x += d_a; d_a += y; } d_y += d_a;",
        "let mut d_a = 0.0; if x < y { d_a = x; } else { d_a = y; } d_y += d_a;",
    );
}

#[test]
fn a_dead_take_still_clears() {
    check(backward, "let d_t1 = take(d_xs[i]);", "rt::take(&mut d_xs[i]);");
}

#[test]
fn arithmetic_is_simplified() {
    for (before, after) in [
        ("d_x += d_y * -1.0;", "d_x -= d_y;"),
        ("d_x += -d_y * -x;", "d_x += d_y * x;"),
        ("d_x += d_y / 4.0 + d_y / 3.0;", "d_x += d_y * 0.25 + d_y / 3.0;"),
        ("d_x += d_y * x.powi(3 - 1);", "d_x += d_y * (x * x);"),
        ("d_x += d_y * (1.0 - 1.0);", "d_x += d_y * (1.0 - 1.0);"),
        ("d_x += times(opposite(d_y), x);", "d_x += rt::times(d_y, -x);"),
    ] {
        check(backward, before, after);
    }
}

#[test]
fn repeated_work_gets_a_name_until_its_input_changes() {
    check(
        backward,
        "d_a += d_y / x; d_b += d_y / x * a; d_y += b; d_c += d_y / x;",
        "let ratio = d_y / x; d_a += ratio; d_b += ratio * a; d_y += b; d_c += d_y / x;",
    );
}

#[test]
fn only_safe_invariants_are_hoisted() {
    check(
        hoist_invariants::hoist,
        "for i in 0..n { for j in 0..n {
             let t1 = n as f64; let t2 = t1 * x; let t3 = i as f64; let t4 = sum; let ti = n + 1; let t5 = xs[n];
             sum += t2;
         } }",
        "let t1 = n as f64; let t2 = t1 * x;
         for i in 0..n { let t3 = i as f64; for j in 0..n { let t4 = sum; let ti = n + 1; let t5 = xs[n]; sum += t2; } }",
    );
}

#[test]
fn the_forward_sweep_reads_like_the_source_again() {
    let mut builder = Builder::default();
    let mut forward = builder.parse(
        "let ti = i + 1; let t1 = xs[ti]; let t2 = x.tanh(); let t3 = t2 * t1; let t4 = x * x; let y = t3 + x;
         let t5 = xs[i]; xs[i] = y; xs[j] = t5;
         let t6 = xs[n]; print(y); let z = t6;",
    );
    let backward = builder.parse("d_x += t2;");
    tidy(&mut builder.vars, &mut forward, &backward);
    builder.expect(
        &forward,
        "let t2 = x.tanh(); let y = t2 * xs[i + 1] + x;
         let t5 = xs[i]; xs[i] = y; xs[j] = t5;
         let t6 = xs[n]; print(y); let z = t6;",
    );
}

#[test]
fn an_index_stays_apart_from_the_vec_that_it_measures() {
    let text = "let ti = v.len() - 1; v[ti] = x;";
    check(|vars, forward| tidy(vars, forward, &Block::new()), text, text);
}

#[test]
fn a_take_goes_only_into_the_next_statement_and_not_beside_its_own_root() {
    check(
        tidy_backward,
        "let d_t1 = take(d_xs[i]); d_ys[i] += d_t1; let d_t2 = take(d_xs[i]); d_xs[j] += d_t2;",
        "d_ys[i] += rt::take(&mut d_xs[i]); let d_t2 = rt::take(&mut d_xs[i]); d_xs[j] += d_t2;",
    );
}

#[test]
fn a_product_of_integer_literals_is_folded() {
    check(backward, "d_xs[2 * 3] += x;", "d_xs[6] += x;");
}

#[test]
fn accumulating_a_known_zero_vanishes() {
    check(backward, "let d_a = 0.0; accumulate(d_x, d_a);", "");
}

#[test]
fn a_declaration_binds_nothing_after_its_block() {
    let mut builder = Builder::default();
    let block = builder.parse("if x < x { let a = x; let b = a; give(b); } give(a);");
    let (vars, free) = (&builder.vars, facts::free_variables(&builder.vars, &block));
    let names: Vec<&str> = vars.all().filter(|&var| free[var]).map(|var| vars[var].name.as_str()).collect();
    assert_eq!(names, ["x", "a"]);
}
