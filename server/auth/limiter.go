package auth

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Limiter gives each key a burst of turns, which come back one by one. It is safe for concurrent use.
type Limiter struct {
	burst int
	every time.Duration

	mu      sync.Mutex
	buckets map[string]*rate.Limiter
	sweepAt int
}

// NewLimiter returns a Limiter in which a turn comes back after every.
func NewLimiter(burst int, every time.Duration) *Limiter {
	return &Limiter{burst: burst, every: every, buckets: map[string]*rate.Limiter{}}
}

// Allow takes one of a key's turns, if it has one.
func (l *Limiter) Allow(key string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.buckets) > l.sweepAt {
		maps.DeleteFunc(l.buckets, func(_ string, bucket *rate.Limiter) bool { return bucket.Tokens() >= float64(l.burst) })
		l.sweepAt = 2*len(l.buckets) + 1000
	}
	if l.buckets[key] == nil {
		l.buckets[key] = rate.NewLimiter(rate.Every(l.every), l.burst)
	}
	return l.buckets[key].Allow()
}

// Forgive gives a key all its turns back.
func (l *Limiter) Forgive(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.buckets, key)
}
