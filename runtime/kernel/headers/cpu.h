// What a routine needs on the CPU, as C. It is compiled with -fwrapv and -ffp-contract=off.
typedef _Bool bool;

typedef struct Frame {
	volatile u64 stop;
	void (*print)(struct Frame *, i64 site);
	ptr top, floor;
	i64 depth, unwound, callers[7], parameters[5];
	u64 operands[];
} Frame;

#define PARAMETERS u64 *arguments, Frame *frame, i64 worker, i64 begin, i64 end
#define ARGUMENTS arguments, frame, worker, begin, end
#define INLINE static inline __attribute__((always_inline))
#define UNROLL_VECTORS _Pragma("GCC unroll 4") // the lanes of a sum, so that they stay in registers
#define POLL(site) if (RARELY(frame->stop)) return site
#define OPERAND(i, value) frame->operands[i] = (u64)(value)
#define LOCAL(name, size) char name[size] __attribute__((aligned(8)))
#define ATOMIC_LOAD(T, at) ({ T seen; __atomic_load((T *)at, &seen, __ATOMIC_ACQUIRE); seen; })
#define ATOMIC_ADD(T, at, x) __atomic_fetch_add((T *)at, x, __ATOMIC_ACQ_REL)
#define COMPARE_AND_SWAP(T, at, from, to) __atomic_compare_exchange((T *)at, &(T){from}, &(T){to}, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)
#define OPAQUE(counter) __asm__("" : "+r"(counter)) // or gcc steps a pointer for each array, where one index would do
#define SELDOM RARELY // each part of a range's test, so that gcc lays the unchecked copy in line
#define INF __builtin_inf()
#define SHARED_HELPER static inline
#define MATH(name) __builtin_##name
#define PRINT(site, count) frame->print(frame, site)
#define ZERO __builtin_memset
#define COPY(Word, to, from, size) __builtin_memmove(to, from, size)
#define MOVE __builtin_memmove
#define GLOBAL(address) (ptr)(address)
#define WORKER(concurrency) worker
#define divide(x, y) ((x) / (y))
#define swap_bytes __builtin_bswap64

// STRETCH sets how many iterations run before the next poll, and whether any remain then, when later + 1 are left.
#define STRETCH(trips, more, later) trips = (later) + 1; if (RARELY((later) >= 16384)) trips = 16384, more = 1

INLINE u64 f64_bits(f64 x) { return (union { f64 x; u64 bits; }){x}.bits; }
INLINE f64 f64_from(u64 bits) { return (union { u64 bits; f64 x; }){bits}.x; }
INLINE u32 f32_bits(f32 x) { return (union { f32 x; u32 bits; }){x}.bits; }
INLINE f32 f32_from(u32 bits) { return (union { u32 bits; f32 x; }){bits}.x; }

// gcc's vectoriser fuses the halves of a complex product whatever -ffp-contract says, unless it cannot see them.
#ifdef __x86_64__
INLINE f64 product(f64 x, f64 y) { f64 z = x * y; __asm__("" : "+x"(z)); return z; }
#else
INLINE f64 product(f64 x, f64 y) { volatile f64 z = x * y; return z; }
#endif

// These avoid the helpers of the compiler's own library, which is not linked.
INLINE i64 bit_length(u64 x) { return x ? 64 - __builtin_clzll(x) : 0; }
#ifdef __POPCNT__
#define ones __builtin_popcountll
#else
INLINE i64 ones(u64 x) { i64 n = 0; for (; x; x >>= 1) n += x & 1; return n; }
#endif

static inline i64 string_order(ptr x, i64 x_length, ptr y, i64 y_length) {
	const i64 shorter = x_length < y_length ? x_length : y_length;
	const i64 order = shorter == 0 || x == y ? 0 : __builtin_memcmp(x, y, shorter);
	return order ? order : x_length - y_length;
}

// rune_at decodes UTF-8 as Go does. The count of bytes is in the high half.
static inline i64 rune_at(u8 *text, i64 left) {
	if (*text < 0x80) return 1L << 32 | *text;
	const i64 invalid = 1L << 32 | 0xfffd, size = *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
	i64 rune = *text & 0x7f >> size;
	if (*text < 0xc0 || *text > 0xf7 || left < size) return invalid;
	for (i64 i = 1; i < size; i++) {
		if (text[i] >> 6 != 2) return invalid;
		rune = rune << 6 | (text[i] & 0x3f);
	}
	const i64 shortest = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
	return rune < shortest || rune > 0x10ffff || rune >> 11 == 0xd800 >> 11 ? invalid : size << 32 | rune;
}
