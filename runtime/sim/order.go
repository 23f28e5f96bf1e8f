package sim

import (
	"cmp"
	"slices"
	"unsafe"
)

// A position says when each of the groups that a strand belongs to last took over, or met.
// For an iteration of a range, all are one time.
type position struct {
	unitBegan   time // the team, or the iteration
	barrier     time
	threadBegan time
	lanesMet    time
	strandBegan time
}

func positionAt(t time) position { return position{t, t, t, t, t} }

// follows reports whether what the same launch did at an earlier time is ordered before this position.
func (p *position) follows(t time) bool {
	return t >= p.strandBegan || t >= p.threadBegan && t < p.lanesMet || t >= p.unitBegan && t < p.barrier
}

// apart reports whether neither the launch's structure nor a fence orders an earlier access of v before the present.
func (d *Device) apart(v *view, s stamp) bool {
	t, l := s.time(), d.launch
	switch {
	case l == nil || t < l.began:
		return d.foreign && d.pendingElsewhere(t) != nil
	case t < l.unitBegan:
		return !v.isScratch()
	}
	return !l.follows(t)
}

// races is apart, unless a lock or the like has passed from that strand to this one.
func (d *Device) races(v *view, s stamp) bool {
	if !d.apart(v, s) {
		return false
	}
	l := d.launch
	if l == nil || s.time() < l.began || len(l.acquired) == 0 {
		return true
	}
	search := handoverSearch{wanted: s.time(), patience: 512}
	found := search.through(l.acquired, &l.position, nil)
	if !found && search.patience <= 0 {
		d.gap("Some accesses are ordered, if at all, by chains of atomic operations too long to follow. They were not checked for races.")
		return false
	}
	return !found
}

// A chain is the releases that a launch has made through one element. Each follows from the one before.
type chain struct{ releases []release }

// A release publishes all that is ordered before it.
type release struct {
	at time
	position
	acquired []acquisition
}

// An acquisition orders the first so many releases of a chain before what follows it.
type acquisition struct {
	at    time
	chain *chain
	count int
}

func (d *Device) acquire(address unsafe.Pointer) {
	l := d.launch
	c := l.chains[address]
	if c == nil {
		return
	}
	news := acquisition{d.now, c, len(c.releases)}
	if last := len(l.acquired) - 1; last < 0 || l.acquired[last] != news {
		l.acquired = append(l.acquired, news)
	}
}

func (d *Device) release(address unsafe.Pointer) {
	l := d.launch
	c := l.chains[address]
	if c == nil {
		c = &chain{}
		l.chains[address] = c
	}
	c.releases = append(c.releases, release{d.now, l.position, slices.Clip(l.acquired)})
	d.spend(releaseSteps)
	d.switchTo(l.strandID)
}

// A handoverSearch looks for a path of releases and acquisitions from the access at a time.
type handoverSearch struct {
	wanted   time
	patience int
	// searched is how much of each chain has been.
	searched map[*chain]int
}

func (s *handoverSearch) through(acquired []acquisition, from *position, within *chain) bool {
	var further []acquisition
	for _, a := range slices.Backward(acquired) {
		if s.patience--; a.at < s.wanted || s.patience <= 0 {
			break
		}
		if a.chain == within || !from.follows(a.at) {
			continue
		}
		for _, r := range s.since(a) {
			if r.unitBegan > s.wanted {
				break
			}
			if r.follows(s.wanted) {
				return true
			}
		}
		further = append(further, a)
	}
	return slices.ContainsFunc(further, s.beyond)
}

// since gives the acquired releases that came after the wanted access.
func (s *handoverSearch) since(a acquisition) []release {
	releases := a.chain.releases[:a.count]
	first, _ := slices.BinarySearchFunc(releases, s.wanted, func(r release, t time) int { return cmp.Compare(r.at, t) })
	return releases[first:]
}

// beyond searches what the strands that released had themselves acquired.
func (s *handoverSearch) beyond(a acquisition) bool {
	if s.searched == nil {
		s.searched = map[*chain]int{}
	}
	releases := s.since(a)
	releases = releases[len(releases)-min(len(releases), max(0, a.count-s.searched[a.chain])):]
	s.searched[a.chain] = max(s.searched[a.chain], a.count)
	for i := range releases {
		if s.patience--; s.patience <= 0 {
			return false
		}
		if s.through(releases[i].acquired, &releases[i].position, a.chain) {
			return true
		}
	}
	return false
}
