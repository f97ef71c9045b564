// The objectives of objectives.rs on ADOL-C's adouble, with its fused `+=` wherever a sum allows it.

#include <adolc/adolc.h>

#include <cmath>
#include <map>
#include <string>
#include <vector>

namespace {

using T = adouble;
using Vars = std::vector<T>;

// Reads what `flatten` in adolc.rs wrote.
struct Data {
    std::vector<double> numbers;
    size_t next = 0;

    double real() { return numbers.at(next++); }
    size_t count() { return size_t(real()); }
    std::vector<double> array() {
        std::vector<double> values(count());
        for (double& value : values) value = real();
        return values;
    }
};

T log_sum_exp(const T* v, size_t n) {
    T top = v[0], sum = 0.0;
    for (size_t i = 1; i < n; i++) top = fmax(top, v[i]);
    for (size_t i = 0; i < n; i++) sum += exp(v[i] - top);
    return top + log(sum);
}

T dot(const T* weights, const double* row, size_t n) {
    T sum = 0.0;
    for (size_t i = 0; i < n; i++) sum += weights[i] * row[i];
    return sum;
}

void rodrigues(const T* w, T* rotation) {
    T angle2 = w[0] * w[0] + w[1] * w[1] + w[2] * w[2], a = 1.0, b = 0.5, c;
    if (angle2 > 1e-12) {
        T angle = sqrt(angle2);
        c = cos(angle), a = sin(angle) / angle, b = (1.0 - c) / angle2;
    } else {
        c = 1.0 - 0.5 * angle2;
    }
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        rotation[3 * i + i] = b * w[i] * w[i] + c;
        rotation[3 * i + j] = b * w[i] * w[j] - a * w[k];
        rotation[3 * i + k] = b * w[i] * w[k] + a * w[j];
    }
}

T bundle(const Vars& x, Data data) {
    size_t cameras = data.count();
    auto camera_of = data.array(), point_of = data.array(), pixels = data.array();
    Vars rotations(9 * cameras), offset(3), local(3);
    for (size_t c = 0; c < cameras; c++) rodrigues(&x[11 * c], &rotations[9 * c]);
    T total = 0.0;
    for (size_t i = 0; i < camera_of.size(); i++) {
        size_t c = camera_of[i], p = point_of[i];
        const T *camera = &x[11 * c], *point = &x[11 * cameras + 3 * p], *r = &rotations[9 * c];
        for (int j = 0; j < 3; j++) offset[j] = point[j] - camera[3 + j];
        for (int j = 0; j < 3; j++)
            local[j] = r[3 * j] * offset[0] + r[3 * j + 1] * offset[1] + r[3 * j + 2] * offset[2];
        T u = local[0] / local[2], v = local[1] / local[2], r2 = u * u + v * v;
        T zoom = camera[6] * (1.0 + r2 * (camera[9] + r2 * camera[10]));
        T du = zoom * u + camera[7] - pixels[2 * i], dv = zoom * v + camera[8] - pixels[2 * i + 1];
        total += du * du;
        total += dv * dv;
    }
    return total;
}

T det(const Vars& x, Data data) {
    size_t n = data.count();
    T total = 0.0;
    for (size_t start = 0; start < x.size(); start += n * n) {
        Vars a(x.begin() + start, x.begin() + start + n * n);
        // Swapping offsets keeps the copies off the trace.
        std::vector<size_t> row(n);
        for (size_t i = 0; i < n; i++) row[i] = i * n;
        for (size_t k = 0; k < n; k++) {
            size_t best = k;
            for (size_t i = k + 1; i < n; i++)
                if (fabs(a[row[i] + k]) > fabs(a[row[best] + k])) best = i;
            std::swap(row[k], row[best]);
            total += log(fabs(a[row[k] + k]));
            for (size_t i = k + 1; i < n; i++) {
                T factor = a[row[i] + k] / a[row[k] + k];
                for (size_t j = k + 1; j < n; j++) a[row[i] + j] -= factor * a[row[k] + j];
            }
        }
    }
    return total;
}

T gmm(const Vars& x, Data data) {
    size_t d = data.count(), k = data.count(), size = d * (d + 1) / 2;
    double gamma = data.real(), m = data.real();
    auto points = data.array();
    const T *means = &x[k], *factors = &x[k + k * d];
    Vars diagonals(k * d), log_dets(k), centred(d), scores(k);
    T total = 0.0;
    for (size_t c = 0; c < k; c++) {
        const T* q = factors + c * size;
        T squares = 0.0;
        log_dets[c] = 0.0;
        for (size_t j = 0; j < d; j++) {
            diagonals[c * d + j] = exp(q[j]);
            log_dets[c] += q[j];
            squares += diagonals[c * d + j] * diagonals[c * d + j];
        }
        for (size_t j = d; j < size; j++) squares += q[j] * q[j];
        total += 0.5 * gamma * gamma * squares - m * log_dets[c];
    }
    for (size_t at = 0; at < points.size(); at += d) {
        for (size_t c = 0; c < k; c++) {
            for (size_t j = 0; j < d; j++) centred[j] = points[at + j] - means[c * d + j];
            const T* lower = factors + c * size + d;
            T norm = 0.0;
            for (size_t r = 0; r < d; r++) {
                T y = diagonals[c * d + r] * centred[r];
                for (size_t j = 0; j < r; j++) y += *lower++ * centred[j];
                norm += y * y;
            }
            scores[c] = x[c] + log_dets[c] - 0.5 * norm;
        }
        total -= log_sum_exp(scores.data(), k);
    }
    return total + double(points.size() / d) * (log_sum_exp(x.data(), k) + 0.5 * d * std::log(2 * M_PI));
}

T heat(const Vars& x, Data data) {
    size_t steps = data.count();
    auto target = data.array();
    size_t n = target.size();
    Vars u(x.begin(), x.begin() + n), next(u);
    for (size_t step = 0; step < steps; step++) {
        for (size_t i = 1; i + 1 < n; i++)
            next[i] = u[i] + x[n + i] * (1.0 + u[i] * u[i]) * (u[i - 1] - 2.0 * u[i] + u[i + 1]);
        u.swap(next);
    }
    T misfit = 0.0;
    for (size_t i = 0; i < n; i++) {
        T error = u[i] - target[i];
        misfit += error * error;
    }
    return 0.5 * misfit;
}

T lennard_jones(const Vars& x, Data data) {
    double epsilon = data.real(), sigma = data.real();
    T energy = 0.0;
    for (size_t i = 0; i < x.size(); i += 3)
        for (size_t j = i + 3; j < x.size(); j += 3) {
            T dx = x[i] - x[j], dy = x[i + 1] - x[j + 1], dz = x[i + 2] - x[j + 2];
            T s2 = sigma * sigma / (dx * dx + dy * dy + dz * dz), s6 = s2 * s2 * s2;
            energy += s6 * s6 - s6;
        }
    return 4.0 * epsilon * energy;
}

T llsq(const Vars& x, Data data) {
    auto t = data.array(), y = data.array();
    T total = 0.0;
    for (size_t i = 0; i < t.size(); i++) {
        T residual = -y[i];
        double power = 1.0;
        for (const T& coefficient : x) residual += coefficient * power, power *= t[i];
        total += residual * residual;
    }
    return 0.5 * total;
}

T logistic(const Vars& x, Data data) {
    size_t d = data.count();
    double ridge = data.real();
    auto rows = data.array(), labels = data.array();
    T loss = 0.0, penalty = 0.0;
    for (size_t i = 0; i < labels.size(); i++)
        loss += log(1.0 + exp(-labels[i] * (dot(x.data(), &rows[i * d], d) + x[d])));
    for (size_t j = 0; j < d; j++) penalty += x[j] * x[j];
    return loss / double(labels.size()) + 0.5 * ridge * penalty;
}

T lse(const Vars& x, Data) { return log_sum_exp(x.data(), x.size()); }

T lstm(const Vars& x, Data data) {
    size_t layers = data.count(), w = data.count();
    auto sequence = data.array();
    size_t steps = sequence.size() / w - 1;
    const T* ends = &x[8 * w * layers];
    Vars hidden(layers * w, 0.0), cell(layers * w, 0.0), input(w), logits(w);
    T loss = 0.0;
    for (size_t t = 0; t < steps; t++) {
        for (size_t j = 0; j < w; j++) input[j] = sequence[t * w + j] * ends[j];
        const T* signal = input.data();
        for (size_t l = 0; l < layers; signal = &hidden[w * l++])
            for (size_t j = 0; j < w; j++) {
                const T* p = &x[8 * w * l + j];
                T &h = hidden[l * w + j], &c = cell[l * w + j];
                T forget = 1.0 / (1.0 + exp(-(signal[j] * p[0] + p[4 * w])));
                T admit = 1.0 / (1.0 + exp(-(h * p[w] + p[5 * w])));
                T emit = 1.0 / (1.0 + exp(-(signal[j] * p[2 * w] + p[6 * w])));
                c = c * forget + admit * tanh(h * p[3 * w] + p[7 * w]);
                h = emit * tanh(c);
            }
        for (size_t j = 0; j < w; j++) logits[j] = signal[j] * ends[w + j] + ends[2 * w + j];
        T normaliser = log_sum_exp(logits.data(), w);
        for (size_t j = 0; j < w; j++) loss += sequence[(t + 1) * w + j] * (normaliser - logits[j]);
    }
    return loss / double(steps * w);
}

T mlp(const Vars& x, Data data) {
    size_t n = data.count(), h = data.count();
    auto samples = data.array(), targets = data.array();
    T loss = 0.0;
    for (size_t s = 0; s < targets.size(); s++) {
        T error = x[h * n + 2 * h] - targets[s];
        for (size_t i = 0; i < h; i++)
            error += x[h * n + h + i] * tanh(dot(&x[i * n], &samples[s * n], n) + x[h * n + i]);
        loss += error * error;
    }
    return loss / double(targets.size());
}

T pendulum(const Vars& x, Data data) {
    double dt = data.real();
    T angle = x[0], rate = x[1], loss = 0.0;
    for (double observed : data.array()) {
        T a1 = x[4] - x[3] * rate - x[2] * sin(angle), v2 = rate + 0.5 * dt * a1;
        T a2 = x[4] - x[3] * v2 - x[2] * sin(angle + 0.5 * dt * rate), v3 = rate + 0.5 * dt * a2;
        T a3 = x[4] - x[3] * v3 - x[2] * sin(angle + 0.5 * dt * v2), v4 = rate + dt * a3;
        T a4 = x[4] - x[3] * v4 - x[2] * sin(angle + dt * v3);
        angle += dt / 6.0 * (rate + 2.0 * (v2 + v3) + v4);
        rate += dt / 6.0 * (a1 + 2.0 * (a2 + a3) + a4);
        T error = angle - observed;
        loss += error * error;
    }
    return loss * dt;
}

T rosenbrock(const Vars& x, Data) {
    T total = 0.0;
    for (size_t i = 0; i + 1 < x.size(); i++) {
        T valley = x[i + 1] - x[i] * x[i], offset = 1.0 - x[i];
        total += 100.0 * (valley * valley) + offset * offset;
    }
    return total;
}

const std::map<std::string, T (*)(const Vars&, Data)> OBJECTIVES = {
    {"bundle", bundle}, {"det", det},           {"gmm", gmm},
    {"heat", heat},     {"llsq", llsq},         {"lennard_jones", lennard_jones},
    {"lse", lse},       {"logistic", logistic}, {"lstm", lstm},
    {"mlp", mlp},       {"pendulum", pendulum}, {"rosenbrock", rosenbrock},
};

const short TAG = 1;

void trace(const char* name, const Data& data, const double* x, size_t n) {
    {
        Vars inputs(n);
        for (size_t i = 0; i < n; i++) inputs[i] <<= x[i];
        T result = OBJECTIVES.at(name)(inputs, data);
        double value;
        result >>= value;
    }
    trace_off();
}

}  // namespace

// Returns whether the trace stays in memory. A first trace finds the sizes of the buffers, so that the
// second is charged no memory that it does not use.
extern "C" bool trace_objective(const char* name, const double* numbers, size_t size,
                                const double* x, size_t n) {
    const unsigned AMPLE = 1 << 27, SLACK = 1 << 10;
    Data data{{numbers, numbers + size}};
    size_t stats[STAT_SIZE];
    trace_on(TAG, 1, AMPLE, AMPLE, AMPLE, AMPLE);
    trace(name, data, x, n);
    tapestats(TAG, stats);
    removeTape(TAG, ADOLC_REMOVE_COMPLETELY);
    trace_on(TAG, 1, stats[NUM_OPERATIONS] + SLACK, stats[NUM_LOCATIONS] + SLACK,
             stats[NUM_VALUES] + SLACK, stats[TAY_STACK_SIZE] + stats[NUM_MAX_LIVES] + SLACK);
    trace(name, data, x, n);
    tapestats(TAG, stats);
    return !stats[OP_FILE_ACCESS] && !stats[LOC_FILE_ACCESS] && !stats[VAL_FILE_ACCESS] &&
           stats[TAY_STACK_SIZE] < stats[TAY_BUFFER_SIZE];
}

extern "C" int replay_gradient(const double* x, double* result, size_t n) {
    return gradient(TAG, n, x, result);
}
