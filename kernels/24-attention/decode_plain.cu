// Attention for any card, head size, page size and alignment, in which a warp
// takes a token at a time.
#include "decode.cuh"

[[maybe_unused]] constexpr int MAX_HEAD_SIZE = 4 * WARP;

struct RunningHeads {
    Running heads[HEADS];
};

__device__ inline void store(Partial (*by_warp)[WARPS], const RunningHeads& r,
                             int heads) {
    for (int h = 0; h < HEADS; h++)
        if (h < heads) store(by_warp[h][warp()], r.heads[h]);
}

// Past `size`, a vector is zero.
__device__ inline float4 load_singly(const bf16* row, int size) {
    auto at = [&](int i) { return i < size ? float(row[i]) : 0.f; };
    int first = 4 * lane();
    return {at(first), at(first + 1), at(first + 2), at(first + 3)};
}

struct OnFloatUnits {
    float4 queries[HEADS];

    __device__ void start(const Decode& d, Segment s) {
        for (int h = 0; h < HEADS; h++) {
            size_t row = size_t(s.first_head + h) * d.head_size;
            int size = h < s.heads ? d.head_size : 0;
            queries[h] = load_singly(d.queries + row, size);
        }
    }

    __device__ RunningHeads run(const Decode& d, Segment s) {
        RunningHeads r;
        for (int token = s.from + warp(); token < s.to; token += WARPS) {
            int page = page_of(d, s, token, d.table);
            size_t row = d.head_size * slot_of(d, s, token, page, d.table);
            float4 key = load_singly(d.keys + row, d.head_size);
            float4 value = load_singly(d.values + row, d.head_size);
            for (int h = 0; h < HEADS; h++) {
                if (h >= s.heads) continue;
                float score = d.scale * dot(queries[h], key);
                r.heads[h] = merge(r.heads[h], {score, 1, value});
            }
        }
        return r;
    }
};

extern "C" __global__ void __launch_bounds__(THREADS, 2)
    decode_plain(const __grid_constant__ Decode d) {
    decode<OnFloatUnits, Share, 4>(d);
}
