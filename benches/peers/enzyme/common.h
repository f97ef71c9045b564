// Shared by the ports. Each `objective` takes `x`, then the fields of the Rust `Data` in order;
// a slice or a Vec is a pointer and a length.
#pragma once

using usize = __SIZE_TYPE__;
#define In const double* __restrict
#define Out double* __restrict
#define Indices const usize* __restrict

// The same LLVM intrinsics and libm calls that the Rust methods become.
#define abs __builtin_fabs
#define cos __builtin_cos
#define exp __builtin_exp
#define ln __builtin_log
#define ln_1p __builtin_log1p
#define max __builtin_fmax
#define powi __builtin_powi
#define sin __builtin_sin
#define sqrt __builtin_sqrt
#define tanh __builtin_tanh

static double* with_capacity(usize n) { return (double*)__builtin_malloc(n * sizeof(double)); }

static double* zeros(usize n) { return (double*)__builtin_calloc(n, sizeof(double)); }

static double* to_vec(In v, usize n) {
    return (double*)__builtin_memcpy(with_capacity(n), v, n * sizeof(double));
}

static void drop(double* v) { __builtin_free(v); }

template <typename T> static void swap(T& a, T& b) {
    T old = a;
    a = b;
    b = old;
}
