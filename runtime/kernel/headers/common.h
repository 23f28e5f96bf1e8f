// What a routine needs on any target.
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define NOT_A_NUMBER f64_from(0x7ff8000000000001UL)

INLINE u64 least(u64 a, u64 b) { return a < b ? a : b; }

// leaves says whether an index that moves in equal steps may leave [0, length) during a stretch.
// Small steps cannot wrap around in that time, so the two ends tell.
INLINE bool leaves(i64 first, i64 second, i64 last, u64 length) {
	return SELDOM((u64)second - first + (1UL << 32) > 1UL << 33) || SELDOM((u64)first >= length) || SELDOM((u64)last >= length);
}

INLINE i32 to_i32(f64 x) { return MATH(fabs)(x) < 0x1p31 ? (i32)x : -2147483647 - 1; }
INLINE i64 to_i64(f64 x) { return MATH(fabs)(x) < 0x1p63 ? (i64)x : 1UL << 63; }
INLINE u64 to_u64(f64 x) { return x < 0x1p63 ? to_i64(x) : to_i64(x - 0x1p63) | 1UL << 63; }

// Go's min and max pass a NaN on, and put -0 below 0.
INLINE f64 float_min(f64 x, f64 y) { return x < y ? x : y < x ? y : f64_from(f64_bits(x) | f64_bits(y)); }
INLINE f64 float_max(f64 x, f64 y) { return x > y ? x : y > x ? y : x == y ? f64_from(f64_bits(x) & f64_bits(y)) : x + y; }

INLINE f64 fraction(f64 x) { int e; return MATH(frexp)(x, &e); }
INLINE i64 exponent(f64 x) { int e; MATH(frexp)(x, &e); return e; }

// whole_quotient is Smith's complex division, with the infinities and zeros of C99's annex G.
typedef struct { f64 re, im; } Complex;
INLINE f64 unit_if_infinite(f64 x) { return MATH(copysign)(MATH(fabs)(x) == INF ? 1.0 : 0.0, x); }
INLINE Complex whole_quotient(f64 a, f64 b, f64 c, f64 d) {
	bool wide = MATH(fabs)(c) >= MATH(fabs)(d);
	f64 ratio = wide ? divide(d, c) : divide(c, d), scale = wide ? c + product(ratio, d) : d + product(ratio, c);
	f64 ar = product(a, ratio), br = product(b, ratio);
	Complex z = {divide(wide ? a + br : ar + b, scale), divide(wide ? b - ar : br - a, scale)};
	if (z.re == z.re || z.im == z.im) return z;
	if (c == 0 && d == 0 && (a == a || b == b)) {
		z.re = MATH(copysign)(INF, c) * a, z.im = MATH(copysign)(INF, c) * b;
		return z;
	}
	f64 size;
	if ((MATH(fabs)(a) == INF || MATH(fabs)(b) == INF) && MATH(fabs)(c) < INF && MATH(fabs)(d) < INF) {
		size = INF, a = unit_if_infinite(a), b = unit_if_infinite(b);
	} else if ((MATH(fabs)(c) == INF || MATH(fabs)(d) == INF) && MATH(fabs)(a) < INF && MATH(fabs)(b) < INF) {
		size = 0, c = unit_if_infinite(c), d = unit_if_infinite(d);
	} else {
		return z;
	}
	z.re = size * (a * c + b * d), z.im = size * (b * c - a * d);
	return z;
}
SHARED_HELPER f64 quotient(f64 a, f64 b, f64 c, f64 d, bool imaginary) {
	Complex z = whole_quotient(a, b, c, d);
	return imaginary ? z.im : z.re;
}

INLINE u64 swap_bits(u64 x, u64 low, int by) { return (x & low) << by | (x >> by & low); }
INLINE u64 reverse(u64 x) {
	return swap_bytes(swap_bits(swap_bits(swap_bits(x, ~0UL / 3, 1), ~0UL / 5, 2), ~0UL / 17, 4));
}
SHARED_HELPER u64 long_division(u64 high, u64 low, u64 by, int width) {
	u64 quotient = 0;
	u128 rest = high;
	while (width--) {
		rest = rest << 1 | (low >> width & 1);
		quotient = quotient << 1 | (rest >= by);
		if (rest >= by) rest -= by;
	}
	return quotient;
}
