// Attention on the tensor cores, for heads of 64 and of 128. A page must hold a
// whole number of tiles, and every array must be aligned to 16 bytes.
#pragma measured least_arch 80
#pragma measured flags "-use_fast_math"
#include "decode.cuh"
#include "tile.cuh"

static_assert(CHUNK == WARPS * TILE, "a chunk is a tile for each warp");

template <int D, bool IS_PAGED>
struct OnTensorCores {
    Row<D> queries;
    Tile<D> keys, values;
    size_t row; // Where those start.
    // It is looked up a step early, so that no load waits for the table.
    int next_page;

    __device__ void start(const Decode& d, Segment s) {
        int first = s.from + warp() * TILE;
        int page = page_of(d, s, first, IS_PAGED);
        next_page = page_of(d, s, first + s.step, IS_PAGED);
        row = D * slot_of(d, s, first, page, IS_PAGED);
        keys = load_tile<D>(d.keys + row, s.to - first);
        queries = load_row<D>(d.queries + size_t(s.first_head) * D, lane() / 4,
                              s.heads);
        values = load_tile<D>(d.values + row, s.to - first);
    }

    __device__ RunningTiles<D> run(const Decode& d, Segment s) {
        RunningTiles<D> r;
        for (int token = s.from + warp() * TILE; token < s.to;
             token += s.step) {
            int next = token + s.step;
            row = IS_PAGED ? D * slot_of(d, s, next, next_page, true)
                           : row + D * s.step;
            next_page = page_of(d, s, next + s.step, IS_PAGED);
            Weights weights = weigh(r, queries, keys, s.to - token, d.scale);
            keys = load_tile<D>(d.keys + row, s.to - next);
            add_values(r, values, weights);
            values = load_tile<D>(d.values + row, s.to - next);
        }
        return r;
    }
};

#define DECODE(NAME, D, IS_PAGED, SHARING, BLOCKS)                   \
    extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)    \
        NAME(const __grid_constant__ Decode d) {                     \
        decode<OnTensorCores<D, IS_PAGED>, SHARING, 16 / BLOCKS>(d); \
    }

DECODE(decode_128, 128, false, Share, 1)
DECODE(decode_64, 64, false, Share, 2)
DECODE(decode_paged_128, 128, true, Share, 1)
DECODE(decode_paged_64, 64, true, Share, 2)
DECODE(decode_split_128, 128, false, Split, 1)
DECODE(decode_split_64, 64, false, Split, 2)
