// C = alpha A B + beta C, for matrices of any shape.
#pragma once

#include "../common/split_k.cuh"
#include "loaders.cuh"
#include "tiles.cuh"

// The host's `Arguments` has the same fields.
struct Sgemm {
    const float *a, *b;
    float* c;
    Parts parts;
    Schedule schedule;
    int m, n, k;
    float alpha, beta;
};

// Adds `beta` times what is there, and stores the first `count` of four floats.
// With a `beta` of zero nothing is read, since it may be NaN.
template <class V>
__device__ void update(float* to, int count, float4 four, float beta) {
    if constexpr (sizeof(V) == sizeof(float4)) {
        if (beta != 0) {
            float4 old = *(float4*)to;
            four.x += beta * old.x, four.y += beta * old.y;
            four.z += beta * old.z, four.w += beta * old.w;
        }
        __stwb((float4*)to, four);
    } else {
        float each[] = {four.x, four.y, four.z, four.w};
        for (int i = 0; i < 4; i++)
            if (i < count) to[i] = beta != 0 ? each[i] + beta * to[i] : each[i];
    }
}

// ANCHOR: epilogue
// A whole tile goes to C, and a part to memory of its own.
template <class T, class V>
__device__ void epilogue(const Sgemm& p, Job job, Place place,
                         typename T::Accumulator& acc) {
    int top = job.tile.row * T::ROWS, left = job.tile.col * T::COLS;
    bool is_whole = job.part < 0;
    float* corner =
        is_whole ? p.c + size_t(top) * p.n + left : p.parts.corner(job.part);
    size_t pitch = is_whole ? p.n : T::COLS;
    float beta = is_whole ? p.beta : 0;
    int rows = p.m - top, cols = p.n - left;
    for_each_four<T>(place, acc, p.alpha, [&](int row, int col, float4 four) {
        if (row < rows && col < cols)
            update<V>(corner + row * pitch + col, cols - col, four, beta);
    });
}
// ANCHOR_END: epilogue

// The second launch of a product that was split along K.
__device__ inline void add_parts_of(const Sgemm& p) {
    auto store = [&](int row, int col, float4 sum) {
        float* to = p.c + size_t(row) * p.n + col;
        if (size_t(to) % 16 == 0 && p.n - col >= 4)
            update<float4>(to, 4, sum, p.beta);
        else
            update<float>(to, p.n - col, sum, p.beta);
    };
    add_parts(p.schedule, p.parts, p.m, p.n, store);
}

// Hides how a number was made, so that the compiler keeps it as it is.
__device__ inline unsigned opaque(unsigned x) {
    asm("" : "+r"(x));
    return x;
}

// ANCHOR: prologue
// V is float4 if the rows of B and C are aligned for that, and otherwise float.
template <class T, int STAGES, class V, class LoaderOfA,
          class LoaderOfB = RowLoader<T::THREADS, T::COLS, V>>
__device__ void sgemm(const Sgemm& p) {
    struct alignas(16) Stage {
        typename LoaderOfA::Slab a;
        typename LoaderOfB::Slab b;
    };
    __shared__ Stage stages[STAGES];
    Job job = p.schedule.job(blockIdx.x);
    int from = job.from * DEPTH, steps = job.to - job.from;
    LoaderOfA a({p.a, p.m, p.k, job.tile.row * T::ROWS, from}, stages[0].a);
    LoaderOfB b({p.b, p.n, p.k, job.tile.col * T::COLS, from}, stages[0].b);
    // Either order is right. The large aligned tile is faster with B first.
    constexpr bool B_FIRST = T::ELEMENTS == 64 && sizeof(V) == sizeof(float4);
    auto fill = [&](int depth, auto copy) {
        if (B_FIRST) b.fill(depth, copy);
        a.fill(depth, copy);
        if (!B_FIRST) b.fill(depth, copy);
        end_group();
    };

    // If a slab is short, it is the first. The loop then needs no test of k.
    int depth = min(p.k - from - max(steps - 1, 0) * DEPTH, DEPTH);
    fill(depth, [&](unsigned to, auto* from, int k, bool inside) {
        if (k >= depth) clear(to, from);
        copy_async(to, from, k < depth && inside);
    });
    auto fetch = [&](int stage, bool wanted) {
        fill(DEPTH, [&](unsigned to, auto* from, int, bool inside) {
            copy_async(to + stage * sizeof(Stage), from, wanted && inside);
        });
    };
    for (int i = 1; i < STAGES - 1; i++) fetch(i, i < steps);
    // ANCHOR_END: prologue

    // ANCHOR: main_loop
    int now = STAGES - 1, spare;
    auto advance = [&] {
        wait_for_all_but<STAGES - 2>();
        __syncthreads();
        spare = now;
        now = (now + 1u) % STAGES;
    };
    Place place = in_a_warp_tile<T>();
    // This loader leaves no register to spare for working out the place anew.
    if (LoaderOfA::TRANSPOSES) {
        place.row = opaque(4 * place.row) / 4;
        place.col = opaque(4 * place.col) / 4;
    }
    typename T::Accumulator acc = {};
    advance();
    auto next = fragments<T>(stages[now], 0, place);
#pragma unroll 1
    for (; steps > 0; steps--) {
        fetch(spare, steps >= STAGES);
#pragma unroll
        for (int i = 0; i < DEPTH; i++) {
            auto these = next;
            if (i == DEPTH - 1) advance();
            next = fragments<T>(stages[now], (i + 1) % DEPTH, place);
            multiply<T, Order::snake>(acc, these);
        }
    }
    epilogue<T, V>(p, job, place, acc);
}
// ANCHOR_END: main_loop

// The name spells out the tile, for the host.
#define SGEMM(NAME, T, STAGES, BLOCKS, V, ...)                       \
    extern "C" __global__ void __launch_bounds__(T::THREADS, BLOCKS) \
        NAME(const __grid_constant__ Sgemm p) {                      \
        sgemm<T, STAGES, V, __VA_ARGS__>(p);                         \
    }

template <class T>
using AsGiven = TransposingLoader<T::THREADS, T::ROWS>;
