// A persistent block of attention on Hopper: a producer, and two warpgroups
// that each have 64 of a tile's queries.
#pragma once

#include "../20-tensor-cores/epilogue.cuh"
#include "feed.cuh"
#include "online.cuh"

constexpr int THREADS = 32 * CONSUMER_WARPS + 128;
constexpr int PRODUCER_REGISTERS = 24, CONSUMER_REGISTERS = 240;
constexpr int SHARED_BYTES = 225 * 1024;
// A weight may reach 2^8 before the accumulator is rescaled.
constexpr int USUAL_SLACK = 8;

__device__ inline QueryTile longest_first(const Prefill& p, unsigned index) {
    return query_tile<TOKENS, TOKENS>(p, index);
}

template <int D, bool OVERLAPS, int SLACK, Order JOB_AT = longest_first>
struct Attention {
    using Ring = Feed<D>;
    struct alignas(1024) Box {
        uint4 chunks[BOX_ROWS][PANEL / 8];
    };
    Box boxes[CONSUMER_WARPS][D / PANEL];
    Ring feed;

    // ANCHOR: take_queries
    // The queries stay in registers, which frees their slot at once.
    __device__ QueryTile take_queries(typename Ring::Cursor& cursor, int top,
                                      unsigned (&queries)[D / 16][4]) {
        int slot = feed.take(cursor);
        QueryTile job = feed.jobs[slot];
        if (job.steps == 0) return job;
        int row = top + this_lane() % 16, half = this_lane() / 16;
#pragma unroll
        for (int d = 0; d < D / 16; d++) {
            auto chunks = (uint4*)feed.tiles[slot].panels[d / 4][row];
            load_matrices(queries[d], &chunks[(d % 4 * 2 + half) ^ row % 8]);
        }
        // Arriving does not wait for those loads, and without this fence the
        // TMA could refill the slot before the last of them.
        publish_to_tma();
        feed.release(slot);
        feed.peek(cursor); // The job's first keys.
        return job;
    }
    // ANCHOR_END: take_queries

    __device__ void store(const HopperPrefill& h, QueryTile job, int top,
                          const Accumulator<D>& acc,
                          const Online<SLACK>& online) {
        unsigned squares[D / 16][4];
        as_operand(squares, acc.fragments, online.share(0), online.share(1));
        auto& mine = boxes[top / BOX_ROWS];
        int row = this_lane() % 16, half = this_lane() / 16;
        if (this_lane() == 0) wait_for_stores<0>();
        __syncwarp();
#pragma unroll
        for (int d = 0; d < D / 16; d++) {
            auto chunks = mine[d / 4].chunks[row];
            store_matrices(&chunks[(d % 4 * 2 + half) ^ row % 8], squares[d]);
        }
        publish_to_tma();
        __syncwarp();
        if (this_lane() > 0) return;
        for (int i = 0; i < D / PANEL; i++)
            store_box(
                &mine[i], h.out,
                {job.sequence, job.first + top, job.head * D + i * PANEL});
    }

    __device__ void consume(const HopperPrefill& h) {
        const Prefill& p = h.prefill;
        int top = 16 * this_warp();
        typename Ring::Cursor cursor;
        Descriptor first_tile = describe(feed.tiles);
        auto tile = [&](int slot) {
            return first_tile + slot * sizeof(Tile<D>) / 16;
        };
        // ANCHOR: begin
        unsigned queries[D / 16][4], weights[TOKENS / 16][4];
        Accumulator<TOKENS> scores;
        Accumulator<D> acc;
        Online<SLACK> online;

        QueryTile job = take_queries(cursor, top, queries);
        int keys = cursor.next().slot;
        start_scores<D>(scores, queries, tile(keys));
        wait_for(scores);
        feed.release(keys);
        mask(scores.fragments, p, job.first + top, 0);
        online.weigh(scores.fragments, p.scale);
        as_operand(weights, scores.fragments);
        feed.peek(cursor);
        // ANCHOR_END: begin

        // ANCHOR: add_values
        int step = 0; // Of `weights`.
        auto add_values = [&] {
            if (step > 0) online.correct(acc.fragments);
            int values = feed.take(cursor);
            start_values(acc, weights, tile(values), step > 0);
            return values;
        };
        // ANCHOR_END: add_values

        // ANCHOR: loop
        while (true) {
            bool is_last = step + 1 == job.steps;
            QueryTile next = is_last ? take_queries(cursor, top, queries) : job;
            if (next.steps == 0) break;
            int keys = cursor.next().slot; // `peek` has seen it filled.
            start_scores<D>(scores, queries, tile(keys));
            int values = add_values();

            OVERLAPS ? wait_for_all_but_last_group() : wait_for(acc);
            pin(scores);
            Online<SLACK> finished = online;
            if (is_last) online = {};
            step = is_last ? 0 : step + 1;
            mask(scores.fragments, p, next.first + top, step * TOKENS);
            online.weigh(scores.fragments, p.scale);
            pin(scores);
            feed.peek(cursor); // A loop, above which ptxas moves no wait.

            wait_for(acc);
            feed.release(values), feed.release(keys);
            if (is_last) store(h, job, top, acc, finished);
            as_operand(weights, scores.fragments);
            job = next;
        }
        // ANCHOR_END: loop
        add_values();
        wait_for(acc);
        store(h, job, top, acc, online);
        if (this_lane() == 0) wait_for_stores<0>();
    }

    // ANCHOR: run
    __device__ void run(const HopperPrefill& h) {
        static_assert(sizeof(*this) <= SHARED_BYTES, "as launched");
        bool is_producer = threadIdx.x == 32 * CONSUMER_WARPS;
        if (is_producer)
            prefetch(h.queries), prefetch(h.keys), prefetch(h.values),
                prefetch(h.out);
        feed.set_up();
        if (this_warp() >= CONSUMER_WARPS) {
            shrink_registers_to<PRODUCER_REGISTERS>();
            if (is_producer) feed.template produce<JOB_AT>(h);
        } else {
            grow_registers_to<CONSUMER_REGISTERS>();
            consume(h);
        }
    }
    // ANCHOR_END: run
};

#define ATTENTION(NAME, ...)                                 \
    extern "C" __global__ void __launch_bounds__(THREADS, 1) \
        NAME(const __grid_constant__ HopperPrefill h) {      \
        shared_memory_as<Attention<__VA_ARGS__>>().run(h);   \
    }
