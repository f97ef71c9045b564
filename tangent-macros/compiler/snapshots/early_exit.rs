fn capped_product(x: &[f64], cap: Option<usize>) -> f64 {
    let mut product = 1.0;
    for i in 0..x.len() {
        if let Some(cap) = cap && i == cap {
            return product;
        }
        product *= x[i];
    }
    product.sqrt()
}
