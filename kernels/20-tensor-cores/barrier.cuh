// PTX's mbarrier: a barrier in shared memory at which arriving and waiting are
// separate acts. A phase ends when enough threads have arrived and all the
// bytes expected have landed, and then the next phase begins.
#pragma once

#include "../common/mma.cuh"

struct Barrier {
    unsigned long long state;

    // Nobody may use it until after a barrier of the block, or of the cluster.
    __device__ void set_up(int arrivals) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(
                         shared_address(this)),
                     "r"(arrivals)
                     : "memory");
    }

    __device__ void arrive(int arrivals) {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0], %1;" ::"r"(
                         shared_address(this)),
                     "r"(arrivals)
                     : "memory");
    }

    // Arrives at the copy of this barrier in one of the cluster's blocks.
    __device__ void arrive_in(int rank) {
        asm volatile(
            "{ .reg .b32 there;"
            "  mapa.shared::cluster.u32 there, %0, %1;"
            "  mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(
                shared_address(this)),
            "r"(rank)
            : "memory");
    }

    // ANCHOR: barrier
    __device__ void arrive_expecting(int bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                     // No outputs: `_` discards the result.
                     ::"r"(shared_address(this)),
                     "r"(bytes)
                     : "memory");
    }

    // Only the phase's lowest bit is compared, so it must be the current phase
    // or the one before. Phases count from 0, and phase -1 has already ended.
    __device__ void wait_for(int phase) {
        for (unsigned ended = 0; !ended;)
            asm volatile(
                "{ .reg .pred p;"
                "  mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
                "  selp.b32 %0, 1, 0, p; }"
                : "=r"(ended)
                : "r"(shared_address(this)), "r"(phase & 1)
                : "memory");
    }
    // ANCHOR_END: barrier
};

// Follows the last `set_up`, in the same thread.
__device__ inline void publish_barriers() {
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

// Orders nothing but the setting up of Barriers, which spares it a costly
// fence.
__device__ inline void sync_cluster() {
    asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::
                     : "memory");
}
