// One ring for queries, keys and values, which pass through it in the order in
// which they are used: Q, K0, K1, V0, K2, V1 and so on. A job's last values
// come after the next job's queries and first keys.
#pragma once

#include "boxes.cuh"
#include "products.cuh"

// The host's `HopperArguments` has the same fields.
struct HopperPrefill {
    TensorMap queries, keys, values, out;
    Prefill prefill;
    unsigned* tickets; // Zero between launches.
};

// Gives the job that has a certain place in the queue.
using Order = QueryTile(const Prefill&, unsigned index);

constexpr int CONSUMER_WARPS = TOKENS / 16;
// As many tiles of the larger heads as fit beside the epilogue's boxes.
constexpr int SLOTS = 6;

template <int D>
struct Feed {
    Tile<D> tiles[SLOTS];
    Barrier full[SLOTS], empty[SLOTS];
    // Beside a tile of queries, whose they are. One with no steps ends the
    // work.
    QueryTile jobs[SLOTS];

    // Each side's place in the ring.
    struct Cursor {
        int slot = 0, lap = 0;

        __device__ Cursor next() {
            Cursor now = *this;
            if (++slot == SLOTS) slot = 0, lap++;
            return now;
        }
    };

    __device__ void set_up() {
        if (threadIdx.x == 0) {
            for (Barrier& barrier : full) barrier.set_up(1);
            for (Barrier& barrier : empty) barrier.set_up(32 * CONSUMER_WARPS);
            publish_barriers();
        }
        __syncthreads();
    }

    __device__ int claim(Cursor& cursor) {
        auto [slot, lap] = cursor.next();
        empty[slot].wait_for(lap - 1);
        return slot;
    }

    __device__ void fill(int slot, const TensorMap& map, Place at) {
        full[slot].arrive_expecting(sizeof(Tile<D>));
        for (auto& panel : tiles[slot].panels) {
            load_box(panel, map, at, full[slot]);
            at.left += PANEL;
        }
    }

    // ANCHOR: produce
    template <Order JOB_AT>
    __device__ void produce(const HopperPrefill& h) {
        const Prefill& p = h.prefill;
        unsigned count = p.schedule.down * p.schedule.across;
        Cursor cursor;
        auto send = [&](const TensorMap& map, QueryTile job, int step) {
            fill(claim(cursor), map, {job.kv_head, step * TOKENS, 0});
        };
        auto begin = [&](unsigned index) {
            QueryTile job = {};
            if (index < count) job = JOB_AT(p, index);
            int slot = claim(cursor);
            jobs[slot] = job;
            if (job.steps == 0) {
                full[slot].arrive_expecting(0);
            } else {
                fill(slot, h.queries, {job.sequence, job.first, job.head * D});
                send(h.keys, job, 0);
            }
            return job;
        };
        for (QueryTile job = begin(blockIdx.x), next; job.steps; job = next) {
            for (int step = 1; step < job.steps; step++)
                send(h.keys, job, step), send(h.values, job, step - 1);
            // One ticket is drawn for each job, and the last wraps to zero.
            next = begin(gridDim.x + atomicInc(h.tickets, count - 1));
            send(h.values, job, job.steps - 1);
        }
    }
    // ANCHOR_END: produce

    __device__ void peek(Cursor cursor) {
        full[cursor.slot].wait_for(cursor.lap);
    }

    __device__ int take(Cursor& cursor) {
        peek(cursor);
        return cursor.next().slot;
    }

    // Every lane arrives, so none need wait for the rest of its warp.
    __device__ void release(int slot) {
        empty[slot].arrive(1);
    }
};
