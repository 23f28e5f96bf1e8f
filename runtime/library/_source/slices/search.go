package slices

import "cmp"

func Index[S ~[]E, E comparable](s S, v E) int {
	for at, element := range s {
		if element == v {
			return at
		}
	}
	return -1
}

func IndexFunc[S ~[]E, E any](s S, f func(E) bool) int {
	for at, element := range s {
		if f(element) {
			return at
		}
	}
	return -1
}

func Contains[S ~[]E, E comparable](s S, v E) bool { return Index(s, v) != -1 }

func ContainsFunc[S ~[]E, E any](s S, f func(E) bool) bool { return IndexFunc(s, f) != -1 }

func Equal[S ~[]E, E comparable](s1, s2 S) bool {
	return EqualFunc(s1, s2, func(a, b E) bool { return a == b })
}

func EqualFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](s1 S1, s2 S2, eq func(E1, E2) bool) bool {
	same := len(s1) == len(s2)
	for i := 0; same && i < len(s1); i++ {
		same = eq(s1[i], s2[i])
	}
	return same
}

func Compare[S ~[]E, E cmp.Ordered](s1, s2 S) int { return CompareFunc(s1, s2, cmp.Compare[E]) }

func CompareFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](s1 S1, s2 S2, compare func(E1, E2) int) int {
	for i := range min(len(s1), len(s2)) {
		if order := compare(s1[i], s2[i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(s1), len(s2))
}

func BinarySearch[S ~[]E, E cmp.Ordered](x S, target E) (int, bool) {
	return BinarySearchFunc(x, target, cmp.Compare[E])
}

func BinarySearchFunc[S ~[]E, E, T any](x S, target T, cmp func(E, T) int) (int, bool) {
	first := 0
	for count := len(x); count > 0; {
		if half := count / 2; cmp(x[first+half], target) < 0 {
			first, count = first+half+1, count-half-1
		} else {
			count = half
		}
	}
	return first, first < len(x) && cmp(x[first], target) == 0
}

func Min[S ~[]E, E cmp.Ordered](x S) E { return fold("Min", x, func(a, b E) E { return min(a, b) }) }

func Max[S ~[]E, E cmp.Ordered](x S) E { return fold("Max", x, func(a, b E) E { return max(a, b) }) }

func MinFunc[S ~[]E, E any](x S, cmp func(a, b E) int) E {
	return fold("MinFunc", x, func(best, next E) E {
		if cmp(next, best) < 0 {
			return next
		}
		return best
	})
}

func MaxFunc[S ~[]E, E any](x S, cmp func(a, b E) int) E {
	return fold("MaxFunc", x, func(best, next E) E {
		if cmp(next, best) > 0 {
			return next
		}
		return best
	})
}

func fold[S ~[]E, E any](caller string, x S, pick func(best, next E) E) E {
	if len(x) == 0 {
		panic("slices." + caller + ": empty list")
	}
	best := x[0]
	for _, next := range x[1:] {
		best = pick(best, next)
	}
	return best
}
