// Package notebook keeps the runners behind open pages.
//
// A Notebook is one user's runner for one page, with a record of which cells
// have run in it. A Pool bounds the number of notebooks and closes idle ones,
// and the sandbox puts idle runners away when memory is short.
// Losing a notebook loses only what its cells defined: the next run starts a
// fresh runner and brings it up to date from the cells above.
package notebook

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"stride/grader/measure"
	"stride/sandbox"
)

// Key names a notebook.
type Key struct {
	User int64
	Page string
}

// Config bounds a Pool.
type Config struct {
	Limits sandbox.Limits
	// Capacity is the most notebooks that are open at once.
	Capacity int
	// Idle is how long an unused notebook stays open.
	Idle time.Duration
}

// ErrBusy says that there is no room for another run just now.
var ErrBusy = errors.New("too many runs are in progress")

// These keep one user from taking the whole pool, or every core.
const (
	maxClaims      = 16 // that may wait for one notebook
	maxOpenEach    = 5
	maxRunningEach = 2
)

// Pool holds the open notebooks. It is safe for concurrent use.
type Pool struct {
	box    sandbox.Host
	config Config
	tasks  sync.WaitGroup // claims, and notebooks that are closing

	mu     sync.Mutex
	open   map[Key]*entry
	closed bool
}

type entry struct {
	*notebook
	// running has a token for each run of the same user, whose notebooks share it.
	running  chan struct{}
	claims   int
	lastUsed time.Time
	idle     time.Duration
	expiry   *time.Timer
}

// NewPool returns an empty Pool, which the caller must Close.
func NewPool(box sandbox.Host, config Config) *Pool {
	return &Pool{box: box, config: config, open: map[Key]*entry{}}
}

// Claim opens a notebook if need be, and keeps it open until the Claim is released.
func (p *Pool) Claim(key Key) (*Claim, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	held := p.open[key]
	if held == nil && !p.closed && p.makeRoom(key.User) {
		held = &entry{notebook: newNotebook(p.box, p.config.Limits), running: make(chan struct{}, maxRunningEach), idle: p.config.Idle}
		if key == editorKey(key.User) {
			held.idle = min(held.idle, editorIdle)
		}
		for other, theirs := range p.open {
			if other.User == key.User {
				held.running = theirs.running
			}
		}
		held.expiry = time.AfterFunc(held.idle, func() { p.expire(key) })
		p.open[key] = held
	}
	if held == nil || held.claims == maxClaims {
		return nil, ErrBusy
	}
	held.claims++
	p.tasks.Add(1)
	ctx, cancel := context.WithCancel(held.untilStop())
	return &Claim{
		notebook: held.notebook, owner: strconv.FormatInt(key.User, 10), running: held.running, lab: measure.Lab{Box: p.box, Limits: p.config.Limits},
		ctx: ctx, cancel: cancel, release: func() { p.release(held) },
	}, nil
}

func (p *Pool) release(held *entry) {
	p.mu.Lock()
	defer p.mu.Unlock()
	held.claims--
	held.lastUsed = time.Now()
	if !p.closed {
		held.expiry.Reset(held.idle)
	}
	p.tasks.Done()
}

// makeRoom closes the notebook that has been idle longest: one of the user's own if they have their share, or anybody's if the pool is full.
func (p *Pool) makeRoom(user int64) bool {
	own := 0
	for key := range p.open {
		if key.User == user {
			own++
		}
	}
	if own < maxOpenEach && len(p.open) < p.config.Capacity {
		return true
	}
	var oldest *entry
	var oldestKey Key
	for key, held := range p.open {
		if held.claims == 0 && (own < maxOpenEach || key.User == user) && (oldest == nil || held.lastUsed.Before(oldest.lastUsed)) {
			oldest, oldestKey = held, key
		}
	}
	if oldest != nil {
		p.remove(oldestKey)
	}
	return oldest != nil
}

func (p *Pool) expire(key Key) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if held := p.open[key]; held != nil && held.claims == 0 && time.Since(held.lastUsed) >= held.idle {
		p.remove(key)
	}
}

func (p *Pool) remove(key Key) {
	held := p.open[key]
	delete(p.open, key)
	held.expiry.Stop()
	p.tasks.Go(held.close)
}

func (p *Pool) find(key Key) *notebook {
	p.mu.Lock()
	defer p.mu.Unlock()
	if held := p.open[key]; held != nil {
		return held.notebook
	}
	return nil
}

// Stop interrupts a notebook's run, and those that wait for it. What its cells defined is kept.
func (p *Pool) Stop(key Key) {
	if n := p.find(key); n != nil {
		n.stop()
	}
}

// Restart stops a notebook and drops all that its cells defined.
func (p *Pool) Restart(key Key) {
	if n := p.find(key); n != nil {
		n.restart()
	}
}

// Standings gives the standing of each cell that has run in a notebook's present runner, by ID.
func (p *Pool) Standings(key Key) map[string]Standing {
	if n := p.find(key); n != nil {
		return n.standings()
	}
	return map[string]Standing{}
}

// Len counts the open notebooks.
func (p *Pool) Len() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.open)
}

// Close ends every runner, and waits until every Claim has been released.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	for key := range p.open {
		p.remove(key)
	}
	p.mu.Unlock()
	p.tasks.Wait()
}
