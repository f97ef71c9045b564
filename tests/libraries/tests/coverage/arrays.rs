use crate::weigh;
use ndarray::*;

/// The elements in logical order.
#[tangent::grad(order = 2)]
fn weigh_all(a: &Array2<f64>) -> f64 {
    weigh(&a.iter().copied().collect::<Vec<f64>>())
}

#[tangent::grad(order = 2)]
fn smooth(from: ArrayView1<f64>, mut to: ArrayViewMut1<f64>) {
    to[0] *= from[1];
    to.slice_mut(s![1..]).assign(&(&from.slice(s![1..]) * &from.slice(s![..-1])));
}

crate::covered! {
    /// Making
    fn making(x: 6) {
        let a = Array::from_shape_vec((2, 3), x.to_vec()).unwrap() * array![[x[0], 1.0, x[1]], [x[2], x[3], 2.0]] + Array2::from_elem((2, 3), x[4])
            + Array2::from_shape_fn((2, 3), |(i, j)| x[i] * x[j]) + arr2(&[[x[5], x[4], x[3]], [x[2], 0.0, x[0]]]) * ArrayView::from_shape((2, 3), x).unwrap();
        let b = Array1::linspace(x[0], x[1], 3) * Array1::from_iter(x.iter().take(3).map(|x| x.sin())) + arr1(&x[..3]) * aview1(&x[3..])
            + x[1..4].iter().map(|x| x * x).collect::<Array1<f64>>() * Array1::from_vec(x[..3].to_vec());
        let joined = concatenate(Axis(0), &[a.view(), Array2::from_diag(&b).view()]).unwrap();
        weigh_all(&joined) + weigh_all(&stack![Axis(1), b, a.row(1)])
    }

    /// By element
    fn elements(x: 6) {
        let a = Array::from_shape_vec((2, 3), x.to_vec()).unwrap();
        let b = a.abs().sqrt().ln().sin() + a.cos().exp().recip() + a.pow2().powf(x[0]).powi(2) + a.tanh() * a.sinh() / a.cosh() + (&a * 0.3).tan()
            + a.abs().ln_1p().exp_m1().cbrt() + a.exp2().log10() * a.abs().log2() + a.clamp(-0.5, 0.9 * x[2]) + a.map(|a| a * x[1]).mapv(f64::sin).mapv_into(|a| a * a);
        weigh_all(&b) + a.indexed_iter().map(|((i, j), a)| a * a * (i + 2 * j) as f64).sum::<f64>()
    }

    /// Reducing
    fn reducing(x: 6) {
        let a = Array::from_shape_vec((2, 3), x.to_vec()).unwrap();
        let columns = a.sum_axis(Axis(0)) * a.mean_axis(Axis(0)).unwrap() + a.product_axis(Axis(0)) + a.fold_axis(Axis(0), x[0], |total, a| total * a + 1.0);
        let rows = a.var_axis(Axis(1), 1.0) * a.std_axis(Axis(1), 0.0) + a.map_axis(Axis(1), |row| row[0] * row.dot(&columns));
        let mut running = a.cumprod(Axis(1));
        running.accumulate_axis_inplace(Axis(0), |&before, entry| *entry += before * x[1]);
        weigh(&rows.to_vec()) + a.sum() * a.product() + a.mean().unwrap() * a.var(0.0) * a.std(1.0) + a.fold(0.0, |total: f64, a| total.sin() + a) + weigh_all(&running)
    }

    /// Views
    fn views(x: 12) {
        let a = Array::from_shape_vec((3, 4).f(), x.to_vec()).unwrap();
        let (left, right) = a.view().split_at(Axis(1), 2);
        let b = &left * &right.slice(s![..;-1, ..]) + a.t().slice_axis(Axis(0), Slice::from(1..3)).reversed_axes() + a.select(Axis(1), &[3, 3]) * a.row(1).slice_move(s![..2]);
        let c = a.triu(1) * a.tril(2) + &a.column(0).insert_axis(Axis(1)).broadcast((3, 4)).unwrap() * &a.index_axis(Axis(0), 2);
        weigh_all(&b) + weigh_all(&c) + a.diag().dot(&a.flatten().slice(s![2..5])) + weigh(a.as_standard_layout().as_slice().unwrap())
    }

    /// Loops
    fn loops(x: 12) {
        let (a, mut total) = (Array::from_shape_vec((3, 4), x.to_vec()).unwrap(), 0.0);
        for (row, column) in a.rows().into_iter().zip(a.columns()) {
            total += row[1] * column[2];
        }
        total += a.outer_iter().zip(a.axis_iter(Axis(1))).map(|(row, column)| row[0] * column.sum()).sum::<f64>();
        for lane in a.t().lanes(Axis(0)) {
            total = total.sin() + lane[3];
        }
        for window in a.windows((2, 2)) {
            total += window.product();
        }
        for part in a.exact_chunks((1, 2)).into_iter().chain(a.axis_chunks_iter(Axis(1), 3)).chain(a.axis_windows(Axis(0), 2)) {
            total += part.sum().sin();
        }
        total + a.t().iter().enumerate().map(|(i, a)| a * a * i as f64).sum::<f64>()
    }

    /// Mutable views
    fn mutable_views(x: 12) {
        let mut a = Array::from_shape_vec((3, 4).f(), x.to_vec()).unwrap();
        let v = Array1::from(x[..4].to_vec());
        a.row_mut(0).assign(&v);
        a.column_mut(1).mapv_inplace(f64::sin);
        let mut part = a.slice_mut(s![1.., ..;-2]);
        part *= x[0];
        part.index_axis_mut(Axis(0), 1)[0] += x[1] * x[2];
        for (i, mut column) in a.axis_iter_mut(Axis(1)).enumerate() {
            column[1] = column[2] * x[i];
        }
        for mut row in a.rows_mut() {
            row += &v;
            smooth(v.view(), row);
        }
        let (mut top, mut bottom) = a.multi_slice_mut((s![0_usize, ..], s![2_usize, ..]));
        top[1] *= bottom[2];
        bottom.scaled_add(x[3], &top);
        a.diag_mut().map_inplace(|entry| *entry = entry.exp());
        a.view_mut().reversed_axes().row_mut(3).fill(x[5] * x[6]);
        a.zip_mut_with(&v, |entry, v| *entry *= v);
        a.iter_mut().step_by(5).for_each(|entry| *entry *= x[7]);
        weigh_all(&a)
    }

    /// `Zip` and `azip!`
    fn zipped(x: 12) {
        let (a, b) = (Array::from_shape_vec((2, 3).f(), x[..6].to_vec()).unwrap(), Array::from_shape_vec((2, 3).f(), x[6..].to_vec()).unwrap());
        let (mut out, mut running, mut sums) = (Array2::zeros((2, 3)), x[0], Array1::<f64>::zeros(2));
        Zip::from(&mut out).and(&a).and_broadcast(b.row(0)).for_each(|out, &a, &b| *out = a * b.exp());
        Zip::from(&a).and(&b).for_each(|a, b| running = running.sin() * a + b);
        Zip::indexed(out.slice_mut(s![.., 1..])).and(a.slice(s![.., ..2])).for_each(|(i, j), out, &a| *out += a * a * (i + j) as f64);
        Zip::from(&mut sums).and(out.rows()).for_each(|sum, row| *sum = row.dot(&row));
        azip!((mut row in out.rows_mut(), &sum in &sums) row /= sum);
        let products = Zip::from(&a).and(&out).map_collect(|&a, &out| a * out);
        weigh_all(&products) + running + Zip::from(&a).and(&b).fold(0.0, |total: f64, a, b| total.cos() + a * b)
    }
}
