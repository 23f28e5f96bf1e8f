package sandbox

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"runtime"
	"sync"

	"stride/runtime/protocol"
)

// libraries answers the Compile requests of all a Sandbox's runners.
type libraries struct {
	compiler *compiler // nil if there is none
	cache    cache
	slots    chan struct{} // holds a token for each compiler that is running

	mu     sync.Mutex
	builds map[string]*build
}

// build is a compilation under way, which identical requests share.
type build struct {
	waiters int
	abandon context.CancelFunc
	done    chan struct{}
	library protocol.Library
}

func newLibraries(compiler *compiler, cache cache) *libraries {
	return &libraries{
		compiler: compiler,
		cache:    cache,
		slots:    make(chan struct{}, max(2, runtime.GOMAXPROCS(0))),
		builds:   map[string]*build{},
	}
}

// get returns the library for a C file, from the cache if it can.
func (l *libraries) get(ctx context.Context, source string) protocol.Library {
	if l.compiler == nil {
		return protocol.Library{NoCompiler: true}
	}
	sum := sha256.Sum256([]byte(l.compiler.identity() + "\x00" + source))
	key := hex.EncodeToString(sum[:])

	b := l.join(key, source)
	select {
	case <-b.done:
	case <-ctx.Done():
	}
	if l.leave(key, b) {
		// Waiting for the compiler to die leaves no scratch files when the process exits next.
		b.abandon()
		<-b.done
	}
	if ctx.Err() != nil {
		return protocol.Library{Failure: ctx.Err().Error()}
	}
	return b.library
}

func (l *libraries) join(key, source string) *build {
	l.mu.Lock()
	defer l.mu.Unlock()
	b := l.builds[key]
	if b == nil {
		ctx, abandon := context.WithCancel(context.Background())
		b = &build{abandon: abandon, done: make(chan struct{})}
		l.builds[key] = b
		go func() {
			defer close(b.done)
			b.library = l.loadOrCompile(ctx, key, source)
		}()
	}
	b.waiters++
	return b
}

// leave says whether the caller was the last to want b.
func (l *libraries) leave(key string, b *build) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if b.waiters--; b.waiters > 0 {
		return false
	}
	delete(l.builds, key)
	return true
}

func (l *libraries) loadOrCompile(ctx context.Context, key, source string) protocol.Library {
	if object, ok := l.cache.load(key); ok {
		return protocol.Library{Object: object}
	}
	select {
	case l.slots <- struct{}{}:
		defer func() { <-l.slots }()
	case <-ctx.Done():
		return protocol.Library{Failure: ctx.Err().Error()}
	}
	object, err := l.compiler.compile(ctx, source)
	if err != nil {
		return protocol.Library{Failure: err.Error()}
	}
	_ = l.cache.store(key, object) // a full or read-only cache only costs time
	return protocol.Library{Object: object}
}
