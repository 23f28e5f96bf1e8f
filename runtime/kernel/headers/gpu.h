// What a kernel needs on a GPU, as CUDA or HIP C++. Nothing polls: a kernel that hangs ends with its process.
#define INLINE static __device__ __forceinline__
// NVRTC 13.0's optimiser may never end on a struct that a loop carries, so such a helper is not inlined, and returns one number.
#define SHARED_HELPER static __device__ __noinline__
#define MATH(name) name
#define SELDOM(condition) (condition)
#define INF f64_from(0x7ff0000000000000UL)
#define POLL(site)
#define OPERAND(i, value) operands[i] = (u64)(value)
#define PRINT(site, count) record(launch, site, iteration, operands, count)
#define LOCAL(name, size) alignas(8) char name[size]
#define ZERO memset
// NVRTC 13.0's optimiser never ends on some chains of memcpy.
#define COPY(Word, to, from, size) for (u64 k = 0; k < size / sizeof(Word); k++) ((Word *)to)[k] = ((Word *)from)[k]
#define PARAMETERS const Launch &launch, const u64 *arguments, volatile u64 *operands, u64 &iteration, i64 begin, i64 end
#define ARGUMENTS parameters.launch, arguments, operands, iteration, parameters.launch.begin, parameters.launch.end
// Where a block's shape is fixed, the remainders change nothing, and show the compiler how few turns a nested loop has.
#define LANES (FIXED_LANES ? FIXED_LANES : blockDim.x)
#define THREADS (FIXED_THREADS ? FIXED_THREADS : blockDim.y)
#define LANE (FIXED_LANES ? threadIdx.x % LANES : threadIdx.x)
#define THREAD (FIXED_THREADS & FIXED_THREADS - 1 || !FIXED_THREADS ? threadIdx.y : threadIdx.y % THREADS)
#define LANE_IN_BLOCK (THREAD * LANES + LANE)

INLINE u64 f64_bits(f64 x) { return __double_as_longlong(x); }
INLINE f64 f64_from(u64 bits) { return __longlong_as_double(bits); }
INLINE u32 f32_bits(f32 x) { return __float_as_uint(x); }
INLINE f32 f32_from(u32 bits) { return __uint_as_float(bits); }
INLINE f64 product(f64 x, f64 y) { return x * y; }
// NVRTC 13.0 takes a constant 0.0 / 0.0 to equal itself, unless it is written so.
INLINE f64 divide(f64 x, f64 y) { return __ddiv_rn(x, y); }
INLINE f32 divide(f32 x, f32 y) { return __fdiv_rn(x, y); }
INLINE i64 bit_length(u64 x) { return 64 - __clzll(x); }
INLINE i64 ones(u64 x) { return __popcll(x); }
INLINE u64 swap_bytes(u64 x) { return (u64)__byte_perm(x, 0, 0x0123) << 32 | __byte_perm(x >> 32, 0, 0x0123); }
INLINE void MOVE(ptr to, ptr from, i64 size) {
	for (i64 k = 0; k < size; k++) { i64 at = to < from ? k : size - 1 - k; to[at] = from[at]; }
}

typedef unsigned long long word64;
#ifdef __HIP__
#if defined(__GFX8__) || defined(__GFX9__)
#define WARP_LANES 64
#else
#define WARP_LANES 32
#endif
#define IN_PLACE
#define AMPLE_REGISTERS
#define GLOBAL(address) ((ptr)(__attribute__((address_space(1))) char *)(address))
#define WORKER(concurrency) ((blockIdx.x * blockDim.x * blockDim.y + LANE_IN_BLOCK) % (u32)(concurrency))
INLINE u64 narrow(u32 position) { return position; }
// A wavefront runs in step, so its lanes need only see each other's writes.
INLINE void sync_lanes(i64) { __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront"); __builtin_amdgcn_wave_barrier(); }
INLINE u32 shuffle_word(u32 x, int from, int width) { return __shfl(x, from & (width - 1), width); }
template <class W> INLINE W load_word(W *at) { return __hip_atomic_load(at, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT); }
template <class W> INLINE W swap_word(W *at, W from, W to) {
	__hip_atomic_compare_exchange_strong(at, &from, to, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT);
	return from;
}
#else
#define WARP_LANES 32
#define IN_PLACE __grid_constant__
// Half of the threads that could run, each with many loads under way, do better than all with few.
#define AMPLE_REGISTERS __launch_bounds__(FIXED_THREADS, FIXED_THREADS < 64 ? 16 : FIXED_THREADS < 1024 ? 1024 / FIXED_THREADS : 1)
#define GLOBAL(address) ((ptr)__cvta_global_to_generic(address))
#define WORKER(concurrency) (hardware_slot() % (u32)(concurrency))
INLINE u32 hardware_slot() {
	u32 multiprocessor, warps, warp;
	asm volatile("mov.u32 %0, %%smid; mov.u32 %1, %%nwarpid; mov.u32 %2, %%warpid;" : "=r"(multiprocessor), "=r"(warps), "=r"(warp));
	return (multiprocessor * warps + warp) * 32 + LANE_IN_BLOCK % 32;
}
// narrow hides where a position came from, or the compiler would work it out in 64 bits after all.
INLINE u64 narrow(u32 position) { asm("" : "+r"(position)); return position; }
INLINE u32 run_of(int width) { return ~0U >> (32 - width) << (LANE_IN_BLOCK & 31 & -width); }
INLINE void sync_lanes(int width) { if (width == 32) __syncwarp(); else if (width > 1) __syncwarp(run_of(width)); }
INLINE u32 shuffle_word(u32 x, int from, int width) { return __shfl_sync(run_of(width), x, from, width); }
INLINE u32 load_word(u32 *at) { u32 x; asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(x) : "l"(at) : "memory"); return x; }
INLINE word64 load_word(word64 *at) { word64 x; asm volatile("ld.acquire.gpu.b64 %0, [%1];" : "=l"(x) : "l"(at) : "memory"); return x; }
INLINE u32 swap_word(u32 *at, u32 from, u32 to) {
	asm volatile("atom.acq_rel.gpu.cas.b32 %0, [%1], %0, %2;" : "+r"(from) : "l"(at), "r"(to) : "memory");
	return from;
}
INLINE word64 swap_word(word64 *at, word64 from, word64 to) {
	asm volatile("atom.acq_rel.gpu.cas.b64 %0, [%1], %0, %2;" : "+l"(from) : "l"(at), "l"(to) : "memory");
	return from;
}
#endif

INLINE u64 narrow(u64 position) { return position; }

template <class To, class From> INLINE To same_bits(From x) { To y = 0; memcpy(&y, &x, sizeof x < sizeof y ? sizeof x : sizeof y); return y; }

template <class T> INLINE T shuffle(T x, int from, int width) {
	u64 bits = same_bits<u64>(x), got = shuffle_word(bits, from, width);
	if (sizeof x > 4) got |= (u64)shuffle_word(bits >> 32, from, width) << 32;
	return same_bits<T>(got);
}
INLINE void shuffle_bytes(ptr to, ptr source, int size, int from, int width) {
	for (int k = 0; k < size; k++) to[k] = shuffle(source[k], from, width);
}

// A number narrower than 32 bits is changed through the word that holds it.
#define ATOMIC_LOAD(T, at) atomic_load<T>(at)
#define ATOMIC_ADD(T, at, x) atomic_add<T>(at, x)
#define COMPARE_AND_SWAP(T, at, from, to) compare_and_swap<T>(at, from, to)
template <class T> INLINE T atomic_load(ptr at) {
	if (sizeof(T) == 8) return same_bits<T>(load_word((word64 *)at));
	return same_bits<T>(load_word((u32 *)(at - (u64)at % 4)) >> (u64)at % 4 * 8);
}
template <class T> INLINE bool compare_and_swap(ptr at, T from, T to) {
	if (sizeof(T) == 8) return swap_word((word64 *)at, same_bits<word64>(from), same_bits<word64>(to)) == same_bits<word64>(from);
	if (sizeof(T) == 4) return swap_word((u32 *)at, same_bits<u32>(from), same_bits<u32>(to)) == same_bits<u32>(from);
	u32 *word = (u32 *)(at - (u64)at % 4), shift = (u64)at % 4 * 8, others = ~((sizeof(T) == 1 ? 0xffU : 0xffffU) << shift);
	for (u32 seen = load_word(word); (seen & ~others) == same_bits<u32>(from) << shift;) {
		u32 found = swap_word(word, seen, seen & others | same_bits<u32>(to) << shift);
		if (found == seen) return true;
		seen = found;
	}
	return false;
}
template <class T> INLINE T atomic_add(ptr at, T x) {
	if (sizeof(T) == 8) return (T)0.5 ? (T)atomicAdd((f64 *)at, (f64)x) : (T)atomicAdd((word64 *)at, (word64)x);
	if (sizeof(T) == 4) return (T)0.5 ? (T)atomicAdd((f32 *)at, (f32)x) : (T)atomicAdd((u32 *)at, (u32)x);
	for (;;) if (T old = atomic_load<T>(at); compare_and_swap<T>(at, old, old + x)) return old;
}

// These are DeviceState, DeviceReport and DeviceLaunch in Go.
struct State { word64 earliest, printed, failures; };
struct Failure { u64 order, site, operands[62]; };
struct Report { volatile u64 failed, posted; Failure failures[FAILURES]; u64 mailbox[1]; };
struct Launch { State *state; Report *report; u64 *printed; ptr workspace, scratch; u64 scratch_each, serial, concurrency; i64 begin, end; };

// order sorts failures and printed text by launch, and then by iteration.
#define NOT_SAID (~0UL)
INLINE u64 order(const Launch &launch, u64 iteration) {
	if (iteration == NOT_SAID) {
		iteration = ((u64)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
		iteration = iteration * 1024 + threadIdx.z * blockDim.y * blockDim.x + LANE_IN_BLOCK;
	}
	return launch.serial << 48 | (iteration >> 48 ? (1UL << 48) - 1 : iteration);
}

// fail reports a site, unless an earlier iteration has failed. It has no lock, since a fence anywhere in a kernel slows its atomics.
INLINE void fail(const Launch &launch, i64 site, u64 iteration, const volatile u64 *operands, int count) {
	u64 key = order(launch, iteration), place;
	if (atomicMax(&launch.state->earliest, (word64)~key) >= ~key || (place = atomicAdd(&launch.state->failures, (word64)1)) >= FAILURES) return;
	Failure &failure = launch.report->failures[place];
	for (int k = 0; k < count; k++) failure.operands[k] = operands[k];
	failure.order = key, failure.site = site, launch.report->failed = 1;
}

// post lets the host take the mailbox before the kernel has ended. After a failure it must wait.
INLINE void post(const Launch &launch) {
	if (*(volatile word64 *)&launch.state->earliest != 0) return;
	__threadfence_system();
	launch.report->posted = 1;
}

// record leaves a print for the host: its order, its site, and a count of operands that follow.
INLINE void record(const Launch &launch, i64 site, u64 iteration, const volatile u64 *operands, int count) {
	u64 at = atomicAdd(&launch.state->printed, (word64)count + 2);
	if (at + count + 2 > PRINTED_WORDS) return;
	launch.printed[at] = order(launch, iteration), launch.printed[at + 1] = site << 8 | count;
	for (int k = 0; k < count; k++) launch.printed[at + 2 + k] = operands[k];
}

// A workspace begins with the count of the blocks that have finished, which the last one sets back to 0.
INLINE bool last_to_finish(const Launch &launch) {
	bool last = false;
	if (LANE_IN_BLOCK == 0) {
		__threadfence();
		if ((last = atomicInc((u32 *)launch.workspace, gridDim.x - 1) == gridDim.x - 1)) __threadfence();
	}
	return __syncthreads_or(last);
}

extern __shared__ u64 near_scratch[];
