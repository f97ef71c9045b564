use random_programs::Depth;
use std::ops::Range;

fn assert_agreement(seeds: Range<u64>, depth: Depth) {
    let reports = random_programs::check(seeds, depth, 1, |_| ());
    assert!(reports.is_empty(), "{}", reports.join("\n"));
}

#[test]
fn first_derivatives_agree_with_the_oracle() {
    assert_agreement(0..120, Depth::Lean);
}

#[test]
fn all_entry_points_to_second_order_agree_with_the_oracle() {
    assert_agreement(200..205, Depth::Thorough);
}
