package sandbox

import (
	"cmp"
	"slices"
	"time"
)

// A tenant is a runner's process, as its room counts it. The room's lock guards it.
//
// Nobody knows what a program will need, only its limit. So it is promised a
// little more than it uses, and more again as it grows, for as long as all that
// have begun could still reach their limits one after another: the banker's
// algorithm. Idle runners do not count in that, since they can be put away.
type tenant struct {
	end func() // kills the process
	// held is what a job has been promised, or else what the last one left behind.
	held, limit int64
	pass        *pass // of its job, if it has one
	admitted    bool
	// left is when its last job ended. It is zero before the first has.
	left, joined time.Time
	putAway      bool
}

func (r *room) join(end func()) *tenant {
	t := &tenant{end: end, held: freshRunner, joined: time.Now()}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tenants = append(r.tenants, t)
	return t
}

func (r *room) leave(t *tenant) { r.update(func() { r.tenants = without(r.tenants, t) }) }

// largestJob leaves others a part of the memory, however much one job may ask for.
func (r *room) largestJob() int64 { return r.memory / 4 * 3 }

// promiseFor is what a job that uses so much should hold, so as not to outgrow it between two readings.
func (t *tenant) promiseFor(used int64) int64 { return min(t.limit, used+max(headroom, used/4)) }

// active tenants cannot be put away. One stays so for a moment after its job, for the next cell of the same run.
func (t *tenant) active(now time.Time) bool {
	return t.admitted && (t.pass != nil || now.Sub(t.left) < lingerTime)
}

func (r *room) held() (sum int64) {
	for _, t := range r.tenants {
		sum += t.held
	}
	return sum
}

// canPromise says whether a tenant may hold so much.
func (r *room) canPromise(asker *tenant, wanted int64, now time.Time) bool {
	if asker.active(now) && wanted <= asker.held {
		return true
	}
	type loan struct {
		*tenant
		amount int64
	}
	loans, free := []loan{{asker, max(asker.held, wanted)}}, r.memory-max(asker.held, wanted)
	for _, t := range r.tenants {
		if t != asker && t.active(now) {
			loans, free = append(loans, loan{t, t.held}), free-t.held
		}
	}
	// Jobs overshoot their promises a little. The one nearest its limit goes on regardless, or all might wait for ever.
	nearer := func(other loan) bool { return other.limit-other.held < asker.limit-asker.held }
	if len(loans) == 1 || asker.active(now) && !slices.ContainsFunc(loans, nearer) && !r.anotherRuns(asker) {
		return true
	}
	slices.SortFunc(loans, func(a, b loan) int { return cmp.Compare(a.limit-a.amount, b.limit-b.amount) })
	for _, l := range loans {
		if l.limit-l.amount > free {
			return false
		}
		free += l.amount
	}
	return true
}

// anotherRuns says whether another job has its turn, and will give memory back in the end.
func (r *room) anotherRuns(t *tenant) bool {
	return slices.ContainsFunc(r.running, func(p *pass) bool { return p.tenant != t })
}

// putAwayIdle ends idle runners until what is held fits. Those go first that have kept most from others for longest.
func (r *room) putAwayIdle(now time.Time) {
	over := r.held() - r.memory
	if over <= 0 {
		return
	}
	idle := slices.DeleteFunc(slices.Clone(r.tenants), func(t *tenant) bool {
		expected := t.left.IsZero() && (t.pass != nil || now.Sub(t.joined) < firstJobTime)
		return t.active(now) || expected
	})
	waste := func(t *tenant) float64 { return float64(t.held) * now.Sub(cmp.Or(t.left, t.joined)).Seconds() }
	slices.SortFunc(idle, func(a, b *tenant) int { return cmp.Compare(waste(b), waste(a)) })
	for _, t := range idle {
		if over <= 0 {
			return
		}
		over, t.putAway = over-t.held, true
		r.tenants, r.waiting = without(r.tenants, t), without(r.waiting, t.pass)
		t.end()
	}
}
