#[test]
fn the_first_programs_agree_with_the_oracle() {
    let reports = random_programs::check(0..60, 1, |_| ());
    assert!(reports.is_empty(), "{}", reports.join("\n"));
}
