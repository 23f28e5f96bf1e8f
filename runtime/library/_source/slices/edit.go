package slices

func Clip[S ~[]E, E any](s S) S { return s[0:len(s):len(s)] }

func Clone[S ~[]E, E any](s S) (clone S) {
	if s != nil {
		clone = append(make(S, 0), s...)
	}
	return clone
}

func Grow[S ~[]E, E any](s S, n int) S {
	if n < 0 {
		panic("cannot be negative")
	}
	spare := cap(s) - len(s)
	if n <= spare {
		return s
	}
	grown := append(s[:cap(s)], make(S, n-spare)...)
	return grown[:len(s)]
}

func Concat[S ~[]E, E any](slices ...S) (all S) {
	total := 0
	for _, part := range slices {
		total += len(part)
	}
	all = Grow(all, total)
	for _, part := range slices {
		all = append(all, part...)
	}
	return all
}

func Repeat[S ~[]E, E any](x S, count int) S {
	if count < 0 {
		panic("cannot be negative")
	}
	if len(x) > 0 && count > (1<<63-1)/len(x) {
		panic("the result of (len(x) * count) overflows")
	}
	repeated := make(S, len(x)*count)
	for rest := repeated; len(rest) > 0; rest = rest[len(x):] {
		copy(rest, x)
	}
	return repeated
}

func Insert[S ~[]E, E any](s S, i int, v ...E) S { return splice(s, i, len(s)-len(s[i:]), v) }

func Replace[S ~[]E, E any](s S, i, j int, v ...E) S { return splice(s, i, i+len(s[i:j]), v) }

func Delete[S ~[]E, E any](s S, i, j int) S { return splice[S, E](s, i, i+len(s[i:j:len(s)]), nil) }

// splice puts v, which may be a part of s, in the place of s[i:j].
func splice[S ~[]E, E any](s S, i, j int, v []E) S {
	tail := s[j:]
	size := i + len(v) + len(tail)
	var result S
	if size > cap(s) {
		result = append(s[:i], make(S, size-i)...)
	} else {
		result, v = s[:size], Clone(v)
	}
	copy(result[i+len(v):], tail)
	copy(result[i:], v)
	if size < len(s) {
		clear(s[size:])
	}
	return result
}

func DeleteFunc[S ~[]E, E any](s S, del func(E) bool) S {
	kept := 0
	for _, element := range s {
		if !del(element) {
			s[kept] = element
			kept++
		}
	}
	clear(s[kept:])
	return s[:kept]
}

func Compact[S ~[]E, E comparable](s S) S { return CompactFunc(s, func(a, b E) bool { return a == b }) }

func CompactFunc[S ~[]E, E any](s S, eq func(E, E) bool) S {
	var previous E
	started := false
	return DeleteFunc(s, func(element E) bool {
		repeats := started && eq(element, previous)
		previous, started = element, true
		return repeats
	})
}
