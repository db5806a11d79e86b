// A block's tile of keys, and its stable sort by one digit into shared memory.
#pragma once
#include "digits.cuh"

constexpr int THREADS = 512;
constexpr int WARPS = THREADS / WARP;
static_assert(THREADS % WARP == 0 && THREADS >= RADIX, "a thread a digit");

// The items that a thread holds, in each size of tile.
constexpr int SMALL = 8;
constexpr int MEDIUM = 16;
constexpr int LARGE = 32;
// As many pairs as fit in the 99 KiB that some cards give a block.
constexpr int LARGE_PAIRS = 20;

struct Keys {
    unsigned *keys, *values;
};

struct Key {
    unsigned key;

    __device__ void load(Keys from, unsigned i) {
        key = from.keys[i];
    }

    __device__ void store(Keys to, unsigned i) const {
        to.keys[i] = key;
    }
};

struct alignas(8) Pair {
    unsigned key, value;

    __device__ void load(Keys from, unsigned i) {
        key = from.keys[i], value = from.values[i];
    }

    __device__ void store(Keys to, unsigned i) const {
        to.keys[i] = key, to.values[i] = value;
    }
};

// A launch's shared memory is this, and then the tile's items.
struct Counters {
    // First each warp's count of each digit, then where its next one goes.
    unsigned of_warp[WARPS][RADIX];
    // From an item's place in the tile to its place in the output.
    unsigned shift[RADIX];
    unsigned warp_totals[RADIX / WARP];
};

constexpr int COUNTER_BYTES = 4 * (WARPS * RADIX + RADIX + RADIX / WARP);
static_assert(sizeof(Counters) == COUNTER_BYTES, "the host adds the items");

__device__ inline Counters& counters() {
    extern __shared__ uint2 shared_memory[];
    return *(Counters*)shared_memory;
}

// Given thread d's count of digit d, gives it the count of all lower digits.
// The whole block calls it, with a barrier between two calls.
__device__ inline unsigned scan_digits(unsigned count) {
    unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, sum = count;
    for (int distance = 1; distance < WARP; distance *= 2) {
        unsigned earlier = __shfl_up_sync(ALL_LANES, sum, distance);
        if (lane >= distance) sum += earlier;
    }
    if (threadIdx.x < RADIX && lane == WARP - 1)
        counters().warp_totals[warp] = sum;
    __syncthreads();
    for (int earlier = 0; earlier < RADIX / WARP - 1; earlier++)
        if (earlier < warp) sum += counters().warp_totals[earlier];
    return sum - count;
}

template <class Item, int ITEMS>
struct Tile {
    static constexpr unsigned SIZE = THREADS * ITEMS;
    Item items[ITEMS];

    __device__ static Item* sorted() {
        return (Item*)(&counters() + 1);
    }

    // A warp has one stretch of the tile, and takes 32 neighbours at a time.
    __device__ static unsigned place_of(int i) {
        return (threadIdx.x / WARP * ITEMS + i) * WARP + threadIdx.x % WARP;
    }

    // What lies past `size` gets the greatest key, so it stays at the end.
    __device__ void load(Keys in, unsigned first, unsigned size, Flip flip) {
        unsigned mine = first + place_of(0);
        in.keys += mine, in.values += mine;
        if (size == SIZE && flip.does_nothing()) {
#pragma unroll
            for (int i = 0; i < ITEMS; i++) items[i].load(in, i * WARP);
            return;
        }
#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            items[i] = {};
            if (place_of(i) < size) items[i].load(in, i * WARP);
        }
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            items[i].key = place_of(i) < size ? flip(items[i].key) : ~0u;
    }

    // ANCHOR: count
    // Gives thread d the tile's count of digit d.
    __device__ unsigned count(int pass) const {
        unsigned* mine = counters().of_warp[threadIdx.x / WARP];
        for (int d = 0; d < RADIX; d += WARP) mine[d + threadIdx.x % WARP] = 0;
        __syncwarp();
#pragma unroll
        for (Item item : items) atomicAdd(&mine[digit_of(item.key, pass)], 1);
        __syncthreads();
        unsigned count = 0;
        if (threadIdx.x < RADIX)
            for (auto& of_warp : counters().of_warp)
                count += of_warp[threadIdx.x];
        return count;
    }
    // ANCHOR_END: count

    // ANCHOR: rank
    // Fills `sorted`, where thread d's digit begins at `start`. Equal digits
    // go by warp, then by item, then by lane, which is the order they had.
    __device__ void rank(int pass, unsigned start) const {
        if (threadIdx.x < RADIX) {
            for (auto& of_warp : counters().of_warp) {
                unsigned count = of_warp[threadIdx.x];
                of_warp[threadIdx.x] = start;
                start += count;
            }
        }
        __syncthreads();
        unsigned* next = counters().of_warp[threadIdx.x / WARP];
        unsigned up_to_me = ALL_LANES >> (31 - threadIdx.x % WARP);
#pragma unroll
        for (Item item : items) {
            unsigned digit = digit_again(item.key, pass);
            unsigned matches = matches_of(digit);
            unsigned end = next[digit] + __popc(matches & up_to_me);
            __syncwarp();
            // The last of the matches moves the counter past them all.
            if ((matches & ~up_to_me) == 0) next[digit] = end;
            sorted()[end - 1] = item;
            __syncwarp();
        }
    }
    // ANCHOR_END: rank

    // ANCHOR: scatter
    // Neighbouring threads mostly have one digit, and so write neighbours.
    template <bool IS_PLAIN>
    __device__ static void scatter(Keys out, int pass, unsigned size,
                                   Flip flip) {
#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            unsigned place = i * THREADS + threadIdx.x;
            Item item = sorted()[place];
            unsigned to = place + counters().shift[digit_of(item.key, pass)];
            if (!IS_PLAIN) item.key = flip(item.key);
            if (IS_PLAIN || place < size) item.store(out, to);
        }
    }
    // ANCHOR_END: scatter

    __device__ static void store(Keys out, int pass, unsigned size, Flip flip) {
        if (size == SIZE && flip.does_nothing())
            scatter<true>(out, pass, size, flip);
        else
            scatter<false>(out, pass, size, flip);
    }
};
