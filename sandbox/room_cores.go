package sandbox

import (
	"slices"
	"time"
)

// Brief jobs and long ones each have a place for every core, so that endless
// loops cannot keep a small cell waiting. Long jobs take turns in theirs. A timed
// job has the machine alone, until it has run so long that it counts as any other.

func (p *pass) age(now time.Time) time.Duration {
	if p.since.IsZero() {
		return p.ran
	}
	return p.ran + now.Sub(p.since)
}

func (p *pass) timed(now time.Time) bool { return p.alone && p.age(now) < timedTurn }

func (p *pass) long(now time.Time) bool { return !p.timed(now) && p.age(now) >= briefTurn }

// mayPause says that a running job has had its turn.
func (p *pass) mayPause(now time.Time) bool {
	return p.long(now) && (p.ran < briefTurn || now.Sub(p.since) >= longTurn)
}

// onCores lists the running jobs that pass a test, the longest running first. Those on a GPU need no core to speak of.
func (r *room) onCores(test func(*pass) bool) []*pass {
	return slices.DeleteFunc(slices.Clone(r.running), func(p *pass) bool { return p.onGPU || !test(p) })
}

// coresFor says whether a job can run now, once those in its way have been paused.
func (r *room) coresFor(p *pass, now time.Time) (inTheWay []*pass, free bool) {
	if p.onGPU {
		return nil, true
	}
	if len(r.onCores(func(other *pass) bool { return other.timed(now) })) > 0 {
		return nil, false
	}
	rivals, places := r.onCores(func(other *pass) bool { return p.timed(now) || other.long(now) == p.long(now) }), r.cores
	if p.timed(now) {
		places = 1
	}
	return pausable(rivals, len(rivals)+1-places, now)
}

// pauseSurplus makes way when brief jobs have become long.
func (r *room) pauseSurplus(now time.Time) {
	long := r.onCores(func(p *pass) bool { return p.long(now) })
	surplus, _ := pausable(long, len(long)-r.cores, now)
	r.pauseAll(surplus, now)
}

// pausable chooses count of the jobs, if so many have had their turn.
func pausable(jobs []*pass, count int, now time.Time) (chosen []*pass, enough bool) {
	jobs = slices.DeleteFunc(jobs, func(p *pass) bool { return !p.mayPause(now) })
	if len(jobs) < count {
		return nil, false
	}
	return jobs[:max(count, 0)], true
}

func (r *room) pauseAll(jobs []*pass, now time.Time) {
	for _, p := range jobs {
		r.pause(p, now)
	}
}
