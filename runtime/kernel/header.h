// What emitted routines need. It is compiled with -fwrapv and -ffp-contract=off.
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;
typedef unsigned __int128 u128;
typedef float f32;
typedef double f64;
typedef _Bool bool;
typedef char *ptr;

typedef struct Frame {
	volatile u64 stop;
	void (*print)(struct Frame *, i64 site);
	u64 operands[];
} Frame;

#define PARAMETERS u64 *arguments, Frame *frame, i64 worker, i64 begin, i64 end
#define ARGUMENTS arguments, frame, worker, begin, end
#define INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define UNROLL_VECTORS _Pragma("GCC unroll 4") // the lanes of a sum, so that they stay in registers
#define POLL(site) if (RARELY(frame->stop)) return site
#define OPERAND(i, value) frame->operands[i] = (u64)(value)
#define LOCAL(name, size) char name[size] __attribute__((aligned(8)))
#define ATOMIC_LOAD(T, at) ({ T seen; __atomic_load((T *)at, &seen, __ATOMIC_ACQUIRE); seen; })
#define ATOMIC_ADD(T, at, x) __atomic_fetch_add((T *)at, x, __ATOMIC_ACQ_REL)
#define COMPARE_AND_SWAP(T, at, from, to) __atomic_compare_exchange((T *)at, &(T){from}, &(T){to}, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)
#define INF __builtin_inf()
#define NAN f64_from(0x7ff8000000000001UL)

// STRETCH sets how many iterations run before the next poll, and whether any remain then, when later + 1 are left.
#define STRETCH(trips, more, later) trips = (later) + 1; if (RARELY((later) >= 16384)) trips = 16384, more = 1
INLINE u64 least(u64 a, u64 b) { return a < b ? a : b; }

// leaves says whether an index that moves in equal steps may leave [0, length) during a stretch.
// Small steps cannot wrap around in that time, so the two ends tell.
INLINE bool leaves(i64 first, i64 second, i64 last, u64 length) {
	return (u64)(second - first) + (1UL << 32) > 1UL << 33 || (u64)first >= length || (u64)last >= length;
}

INLINE u64 f64_bits(f64 x) { return (union { f64 x; u64 bits; }){x}.bits; }
INLINE f64 f64_from(u64 bits) { return (union { u64 bits; f64 x; }){bits}.x; }
INLINE u32 f32_bits(f32 x) { return (union { f32 x; u32 bits; }){x}.bits; }
INLINE f32 f32_from(u32 bits) { return (union { u32 bits; f32 x; }){bits}.x; }

INLINE i32 to_i32(f64 x) { return __builtin_fabs(x) < 0x1p31 ? (i32)x : -2147483647 - 1; }
INLINE i64 to_i64(f64 x) { return __builtin_fabs(x) < 0x1p63 ? (i64)x : 1UL << 63; }
INLINE u64 to_u64(f64 x) { return x < 0x1p63 ? to_i64(x) : to_i64(x - 0x1p63) | 1UL << 63; }

// Go's min and max pass a NaN on, and put -0 below 0.
INLINE f64 float_min(f64 x, f64 y) { return x < y ? x : y < x ? y : f64_from(f64_bits(x) | f64_bits(y)); }
INLINE f64 float_max(f64 x, f64 y) { return x > y ? x : y > x ? y : x == y ? f64_from(f64_bits(x) & f64_bits(y)) : x + y; }

INLINE f64 fraction(f64 x) { int e; return __builtin_frexp(x, &e); }
INLINE i64 exponent(f64 x) { int e; __builtin_frexp(x, &e); return e; }

// gcc's vectoriser fuses the halves of a complex product whatever -ffp-contract says, unless it cannot see them.
#ifdef __x86_64__
INLINE f64 product(f64 x, f64 y) { f64 z = x * y; __asm__("" : "+x"(z)); return z; }
#else
INLINE f64 product(f64 x, f64 y) { volatile f64 z = x * y; return z; }
#endif

// quotient is Smith's complex division, with the infinities and zeros of C99's annex G.
typedef struct { f64 re, im; } Complex;
INLINE f64 unit_if_infinite(f64 x) { return __builtin_copysign(__builtin_isinf(x) ? 1 : 0, x); }
static inline Complex quotient(f64 a, f64 b, f64 c, f64 d) {
	bool wide = __builtin_fabs(c) >= __builtin_fabs(d);
	f64 ratio = wide ? d / c : c / d, scale = wide ? c + product(ratio, d) : d + product(ratio, c);
	f64 ar = product(a, ratio), br = product(b, ratio);
	Complex z = {(wide ? a + br : ar + b) / scale, (wide ? b - ar : br - a) / scale};
	if (z.re == z.re || z.im == z.im) return z;
	if (c == 0 && d == 0 && (a == a || b == b)) return (Complex){__builtin_copysign(INF, c) * a, __builtin_copysign(INF, c) * b};
	f64 size;
	if ((__builtin_isinf(a) || __builtin_isinf(b)) && __builtin_isfinite(c) && __builtin_isfinite(d)) {
		size = INF, a = unit_if_infinite(a), b = unit_if_infinite(b);
	} else if ((__builtin_isinf(c) || __builtin_isinf(d)) && __builtin_isfinite(a) && __builtin_isfinite(b)) {
		size = 0, c = unit_if_infinite(c), d = unit_if_infinite(d);
	} else {
		return z;
	}
	return (Complex){size * (a * c + b * d), size * (b * c - a * d)};
}

// These avoid the helpers of the compiler's own library, which is not linked.
INLINE i64 bit_length(u64 x) { return x ? 64 - __builtin_clzll(x) : 0; }
#ifdef __POPCNT__
#define ones __builtin_popcountll
#else
INLINE i64 ones(u64 x) { i64 n = 0; for (; x; x >>= 1) n += x & 1; return n; }
#endif
INLINE u64 swap_bits(u64 x, u64 low, int by) { return (x & low) << by | (x >> by & low); }
INLINE u64 reverse(u64 x) {
	return __builtin_bswap64(swap_bits(swap_bits(swap_bits(x, ~0UL / 3, 1), ~0UL / 5, 2), ~0UL / 17, 4));
}
typedef struct { u64 quotient, remainder; } Division;
static inline Division long_division(u64 high, u64 low, u64 by, int width) {
	u64 quotient = 0;
	u128 rest = high;
	while (width--) {
		rest = rest << 1 | (low >> width & 1);
		quotient = quotient << 1 | (rest >= by);
		if (rest >= by) rest -= by;
	}
	return (Division){quotient, rest};
}
