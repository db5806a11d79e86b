// A thread's share in copying a matrix to shared memory, slab after slab.
// Whatever lies past the edge of C is left out, repeated or zero: it reaches
// only accumulators that are never stored.
#pragma once

#include "async.cuh"

constexpr int DEPTH = 16;

// Where a block's slabs are. The matrix is `length` by `depth`, either way up.
struct Slabs {
    const float* matrix;
    int length, depth;
    int edge, from; // The first slab's corner.
};

// Puts zeros where a copy would have gone.
template <class V>
__device__ void clear(unsigned to, const V*) {
    *(V*)__cvta_shared_to_generic(to) = {};
}

// For a matrix with a row for each k. V is float4 where those are aligned.
template <int THREADS, int WIDTH, class V>
struct RowLoader {
    static constexpr bool TRANSPOSES = false;
    using Slab = float[DEPTH][WIDTH];
    static constexpr int IN_A_ROW = THREADS / DEPTH, EACH = sizeof(V) / 4;
    int k = threadIdx.x / IN_A_ROW, col = threadIdx.x % IN_A_ROW * EACH;
    const float* next;
    unsigned to;
    int pitch, cols;

    __device__ RowLoader(Slabs in, Slab& slab)
        : next(in.matrix + size_t(in.from + k) * in.length + in.edge + col),
          to(shared_address(&slab[k][col])),
          pitch(in.length),
          cols(in.length - in.edge - col) {}

    // Calls copy(to, from, k, is_inside) for each piece of the next slab, and
    // moves on by `depth`.
    template <class Copy>
    __device__ void fill(int depth, Copy copy) {
#pragma unroll
        for (int i = 0; i < WIDTH; i += EACH * IN_A_ROW)
            copy(to + 4 * i, (const V*)&next[i], k, i < cols);
        next += size_t(depth) * pitch;
    }
};

// For a packed copy, whose rows are filled out to a multiple of ROW_MULTIPLE
// floats. Every tile is whole, so the compiler drops the tests of the edge.
constexpr int ROW_MULTIPLE = 128;
template <int THREADS, int WIDTH>
struct PaddedLoader : RowLoader<THREADS, WIDTH, float4> {
    static_assert(ROW_MULTIPLE % WIDTH == 0, "rows hold whole tiles");

    __device__ PaddedLoader(Slabs in, float (&slab)[DEPTH][WIDTH])
        : RowLoader<THREADS, WIDTH, float4>(
              {in.matrix, (in.length + ROW_MULTIPLE - 1) & -ROW_MULTIPLE,
               in.depth, in.edge, in.from},
              slab) {
        this->cols = WIDTH;
    }
};

// For A as the caller has it. A warp takes a sector from each of four rows, and
// the padding spreads their 32 floats over all the banks.
template <int THREADS, int WIDTH>
struct TransposingLoader {
    static constexpr bool TRANSPOSES = true;
    static constexpr int PITCH = WIDTH + 4;
    using Slab = float[DEPTH][PITCH];
    static constexpr int RUN = 8, BAND = THREADS / RUN, BANDS = WIDTH / BAND;
    int row = threadIdx.x / RUN, k = threadIdx.x % RUN;
    const float* next[BANDS];
    unsigned to;

    __device__ TransposingLoader(Slabs in, Slab& slab)
        : to(shared_address(&slab[k][row])) {
        for (int i = 0; i < BANDS; i++) {
            size_t inside = min(in.edge + row + i * BAND, in.length - 1);
            next[i] = in.matrix + inside * in.depth + in.from + k;
        }
    }

    template <class Copy>
    __device__ void fill(int depth, Copy copy) {
#pragma unroll
        for (int i = 0; i < BANDS; i++) {
            for (int j = 0; j < DEPTH; j += RUN)
                copy(to + 4 * (j * PITCH + i * BAND), next[i] + j, k + j, true);
            next[i] += depth;
        }
    }
};
