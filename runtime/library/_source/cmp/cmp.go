package cmp

type Ordered interface {
	~string | ~float32 | ~float64 | ~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

func Less[T Ordered](x, y T) bool { return x < y || x != x && y == y }

func Compare[T Ordered](x, y T) int {
	switch {
	case x < y:
		return -1
	case x > y:
		return 1
	case x == y:
		return 0
	// What is left has a NaN, which comes before every number.
	case y == y:
		return -1
	case x == x:
		return 1
	}
	return 0
}

func Or[T comparable](vals ...T) (first T) {
	for i := range vals {
		if vals[i] != first {
			return vals[i]
		}
	}
	return first
}
