package par

import (
	"math/bits"
	"unsafe"

	"stride/runtime/internal/core"
)

// MapKey is what an [UnorderedMap] can have as keys: an integer, or a few ints such as a cell's coordinates.
type MapKey interface {
	Integer | ~[2]int | ~[3]int | ~[4]int
}

// UnorderedMap is a hash table that kernels can fill and search. It never grows by itself: an insert may fail,
// and then host code calls Rehash and tries again. For a set, let V be struct{}. Copying the handle shares the entries.
//
// An entry has an index below the capacity, which it keeps until it is erased or the map is rehashed.
// To visit all, launch a kernel over the capacity and ask ValidAt.
type UnorderedMap[K MapKey, V any] struct {
	states View1[int32]
	keys   View1[K]
	values View1[V]
	// These are 0 or 1.
	failed, erasing View0[int32]
}

// The states of a place. Inserts only move it towards placeValid, so all who insert one key meet at one place.
const (
	placeEmpty int32 = iota
	placeErased
	placeFilling
	placeValid
)

// NewUnorderedMap has room for at least so many entries. Its capacity is a sixth more, rounded up to a multiple of 128.
func NewUnorderedMap[K MapKey, V any](label string, entries int) UnorderedMap[K, V] {
	const multiple, most = 128, 1 << 48
	if entries < 0 || entries > most {
		core.Fail("map %q: cannot make room for %d entries", label, entries)
	}
	capacity := max(1, (entries*7/6+multiple-1)/multiple) * multiple
	return UnorderedMap[K, V]{
		NewView1[int32](label+" states", capacity), NewView1[K](label, capacity), NewView1[V](label+" values", capacity),
		NewView0[int32](label + " failed"), NewView0[int32](label + " erasing"),
	}
}

// InsertResult says how an Insert went.
type InsertResult struct {
	index           int
	added, existing bool
}

// Success reports whether this insert added the key.
func (r InsertResult) Success() bool { return r.added }

// Existing reports whether the key was there already.
func (r InsertResult) Existing() bool { return r.existing }

// Failed reports whether no room was found, which may happen shortly before the map is full.
func (r InsertResult) Failed() bool { return !r.added && !r.existing }

// Index is the entry's index, or -1 if the insert failed.
func (r InsertResult) Index() int { return r.index }

func hashKey[K MapKey](key K) (hash uint64) {
	first := unsafe.Pointer(&key)
	switch sizeOf[K]() {
	case 1:
		return scramble(uint64(*(*uint8)(first)))
	case 2:
		return scramble(uint64(*(*uint16)(first)))
	case 4:
		return scramble(uint64(*(*uint32)(first)))
	}
	eachDimension(sizeOf[K]()/8, func(word int) { hash = scramble(hash + *advance((*uint64)(first), word)) })
	return hash
}

// probe visits the places where a key may be, ever further apart, until told to stop. Their number
// is bounded, so that a full map is not searched from end to end for every key.
func (m UnorderedMap[K, V]) probe(key K, stop func(index int) bool) {
	const mostPlaces = 256
	capacity := m.Capacity()
	if capacity == 0 {
		core.Fail("the map was declared but never made with NewUnorderedMap")
	}
	home, _ := bits.Mul64(hashKey(key), uint64(capacity))
	for index, step := int(home), 1; step <= min(mostPlaces, capacity) && !stop(index); step++ {
		if index += step; index >= capacity {
			index -= capacity
		}
	}
}

// settled is a place's state, once whoever is filling it has done so.
func (m UnorderedMap[K, V]) settled(index int) int32 {
	for {
		if state := AtomicLoad(m.states.Element(index)); state != placeFilling {
			return state
		}
	}
}

// Insert adds a key with its value. A key that is there already keeps the value that it has.
func (m UnorderedMap[K, V]) Insert(key K, value V) InsertResult {
	at, found := m.Find(key) // first, since it may lie beyond an erased place
	if m.erasing.At() != 0 {
		core.Fail("map of %v: cannot insert between BeginErase and EndErase", m.keys.memory)
	}
	if found {
		return InsertResult{index: at, existing: true}
	}
	result := InsertResult{index: -1}
	m.probe(key, func(index int) bool {
		if state := m.settled(index); state != placeValid && compareAndSwap(m.states.Element(index), state, placeFilling) {
			m.keys.Set(index, key)
			m.values.Set(index, value)
			AtomicStore(m.states.Element(index), placeValid)
			result = InsertResult{index: index, added: true}
		}
		// Where lanes run in step, those that lost must not start to wait before the winner has filled the place.
		if rejoin(); result.Failed() && m.settled(index) == placeValid && m.keys.At(index) == key {
			result = InsertResult{index: index, existing: true}
		}
		return !result.Failed()
	})
	if result.Failed() {
		AtomicMax(m.failed, 1)
	}
	return result
}

// Find gives the index of a key's entry, or -1 and false.
func (m UnorderedMap[K, V]) Find(key K) (index int, found bool) {
	index = -1
	m.probe(key, func(place int) bool {
		state := m.settled(place)
		if state == placeValid && m.keys.At(place) == key {
			index = place
		}
		return index >= 0 || state == placeEmpty
	})
	return index, index >= 0
}

// Exists reports whether a key is in the map.
func (m UnorderedMap[K, V]) Exists(key K) bool {
	_, found := m.Find(key)
	return found
}

// ValidAt reports whether there is an entry at an index.
func (m UnorderedMap[K, V]) ValidAt(index int) bool {
	return uint(index) < uint(m.Capacity()) && m.settled(index) == placeValid
}

func (m UnorderedMap[K, V]) checked(index int) int {
	if !m.ValidAt(index) {
		core.Fail("map of %v: there is no entry at index %d (the capacity is %d); ask ValidAt or Find first", m.keys.memory, index, m.Capacity())
	}
	return index
}

// KeyAt is the key of an entry. It panics if there is none at the index.
func (m UnorderedMap[K, V]) KeyAt(index int) K { return m.keys.At(m.checked(index)) }

// ValueAt is the value of an entry. It panics if there is none at the index.
func (m UnorderedMap[K, V]) ValueAt(index int) V { return m.Element(index).At() }

// Element is the value of an entry as a View, to be set or given to an atomic operation.
func (m UnorderedMap[K, V]) Element(index int) View0[V] { return m.values.Element(m.checked(index)) }

// Erase removes a key, and reports whether this call did so. It panics unless it is between BeginErase and EndErase.
func (m UnorderedMap[K, V]) Erase(key K) bool {
	index, found := m.Find(key)
	if m.erasing.At() == 0 {
		core.Fail("map of %v: Erase is allowed only between BeginErase and EndErase", m.keys.memory)
	}
	return found && compareAndSwap(m.states.Element(index), placeValid, placeErased)
}

// Capacity is the number of indices.
func (m UnorderedMap[K, V]) Capacity() int { return m.states.Extent(0) }

// Size counts the entries. It is for host code.
func (m UnorderedMap[K, V]) Size() int {
	states := m.states
	return Reduce("par.UnorderedMap.Size", m.Capacity(), func(index int, update *int) {
		if states.At(index) == placeValid {
			*update++
		}
	})
}

// FailedInsert reports whether an insert has failed since the map was made, cleared or rehashed. It is for host code.
func (m UnorderedMap[K, V]) FailedInsert() bool { return m.failed.MirrorViewAndCopy().At() != 0 }

// BeginErase lets kernels erase, and stops them from inserting. It is for host code.
func (m UnorderedMap[K, V]) BeginErase() { Fill(m.erasing, 1) }

// EndErase lets kernels insert again. It is for host code.
func (m UnorderedMap[K, V]) EndErase() { Fill(m.erasing, 0) }

// Clear removes every entry, and keeps the capacity. It is for host code.
func (m UnorderedMap[K, V]) Clear() {
	Fill(m.states, placeEmpty)
	Fill(m.failed, 0)
	m.EndErase()
}

// Rehash gives this handle new memory, with the entries that it has and room for so many in all.
// Other handles keep the old memory. It is for host code.
func (m *UnorderedMap[K, V]) Rehash(entries int) {
	old := *m
	for entries = max(entries, old.Size()); ; entries = 2 * m.Capacity() {
		fresh := NewUnorderedMap[K, V](old.keys.Label(), entries)
		For("par.UnorderedMap.Rehash", old.Capacity(), func(index int) {
			if old.ValidAt(index) {
				fresh.Insert(old.keys.At(index), old.values.At(index))
			}
		})
		if *m = fresh; !fresh.FailedInsert() {
			return
		}
	}
}
