use crate::optimize::testing::check;
use crate::optimize::{loops, tidy_backward};

#[track_caller]
fn reshapes(before: &str, after: &str) {
    let pass = |vars: &mut _, backward: &mut _| {
        loops(vars, &mut Vec::new(), backward, None);
        tidy_backward(vars, backward);
    };
    check(pass, before, after);
}

#[test]
fn a_dot_product_becomes_one_loop_for_each_adjoint() {
    reshapes(
        "for i in (0..n).rev() {
             if !d_xs.is_empty() { d_xs[i] += times(d_y, ys[i]); }
             if !d_ys.is_empty() { d_ys[i] += d_y * xs[i]; }
         }",
        "if !d_xs.is_empty() {
             let ys_run = &ys[0..n]; let d_xs_run = &mut d_xs[0..n];
             for i in 0..n { d_xs_run[i] += rt::times_steady(d_y, ys_run[i]); }
         }
         if !d_ys.is_empty() {
             let xs_run = &xs[0..n]; let d_ys_run = &mut d_ys[0..n];
             for i in 0..n { d_ys_run[i] += d_y * xs_run[i]; }
         }",
    );
}

#[test]
fn a_stencil_writes_each_element_once_and_is_cleared_last() {
    reshapes(
        "for i in (1..n).rev() { let d_t1 = take(d_ys[i]); d_xs[i - 1] += d_t1; d_xs[i] -= d_t1; }",
        "if 1 < n {
             let count = n - 1;
             let mut d_xs_here = -0.0; let mut d_xs_next = -0.0;
             let d_ys_run = &mut d_ys[1..1 + count]; let d_xs_run = &mut d_xs[0..count];
             for k in 0..count {
                 let d_t1 = d_ys_run[k];
                 d_xs_here += d_t1; d_xs_next -= d_t1;
                 d_xs_run[k] += d_xs_here; d_xs_here = d_xs_next; d_xs_next = -0.0;
             }
             d_xs[count] += d_xs_here;
             let d_ys_run_2 = &mut d_ys[1..1 + count];
             for k in 0..count { rt::take(&mut d_ys_run_2[k]); }
         }",
    );
}

#[test]
fn records_are_read_from_a_slice_and_summed_in_lanes() {
    reshapes(
        "for i in (0..n).rev() { let t1 = stack.pop(); d_xs[j] += d_y * t1 * ys[i]; }",
        "if 0 < n {
             let records = stack.last(n); let ys_run = &ys[0..n];
             let term = |i_2: usize| d_y * records[i_2] * ys_run[i_2];
             d_xs[j] += rt::sum_in_lanes(n, term);
             stack.discard(n);
         }",
    );
}

#[test]
fn a_recurrence_still_runs_downward() {
    reshapes(
        "for i in (0..n).rev() { let t1 = stack.pop(); d_xs[i] += d_y * t1; d_y = d_y * x; }",
        "let records = stack.last(n); let d_xs_run = &mut d_xs[0..n];
         for i in (0..n).rev() { d_xs_run[i] += d_y * records[i]; d_y = d_y * x; }
         stack.discard(n);",
    );
}

#[test]
fn elements_that_feed_each_other_are_left_in_order() {
    reshapes(
        "for i in (0..n).rev() { let d_t1 = take(d_xs[i + 1]); d_xs[i] += d_t1; }",
        "for i in (0..n).rev() { let d_t1 = rt::take(&mut d_xs[i + 1]); d_xs[i] += d_t1; }",
    );
}

#[test]
fn an_element_that_some_iterations_skip_is_not_cut() {
    reshapes(
        "for i in (0..n).rev() { if i < j { d_xs[i] += d_y; } }",
        "for i in 0..n { if i < j { d_xs[i] += d_y; } }",
    );
}

#[test]
fn a_stack_is_reserved() {
    check(
        |vars, forward| loops(vars, forward, &mut Vec::new(), None),
        "for i in 1..n { stack.push(x); }",
        "stack.reserve_for(1..n); for i in 1..n { stack.push(x); }",
    );
}
