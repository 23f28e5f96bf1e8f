package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"

	"stride/runtime/omp"
	"stride/sandbox"
)

// description is what does not change of a worker's machine. The rest is looked at when it is wanted, even during a job.
type description struct {
	Name        string
	CPUs        []int
	Cores       int
	Environment map[string]string
	Compiler    string
	Flags       []string
}

func (d description) machine(l *link) sandbox.Machine {
	return sandbox.Machine{
		Machine: omp.Machine{Files: remoteFiles{l}, CPUs: d.CPUs, Cores: d.Cores}, Name: d.Name,
		Getenv:   func(name string) string { return d.Environment[name] },
		Compiler: func() (string, []string) { return d.Compiler, d.Flags },
	}
}

// lookSuffix follows a worker's address, in the subject of a look.
const lookSuffix = ".look"

// look asks for a file, or for the names that match a pattern.
type look struct {
	Name    string
	Pattern bool
}

// sight answers a look. It is empty if there is nothing to be seen.
type sight struct {
	Text  []byte
	Names []string
}

// remoteFiles are those that describe a worker's processors. They can be read whole and listed, but not opened.
type remoteFiles struct{ link *link }

func (remoteFiles) Open(string) (fs.File, error) { return nil, errors.ErrUnsupported }

func (r remoteFiles) ReadFile(name string) ([]byte, error) {
	seen, err := r.ask(look{Name: name})
	if err == nil && seen.Text == nil {
		err = fs.ErrNotExist
	}
	return seen.Text, err
}

func (r remoteFiles) Glob(pattern string) ([]string, error) {
	seen, err := r.ask(look{Name: pattern, Pattern: true})
	return seen.Names, err
}

func (r remoteFiles) ask(l look) (seen sight, err error) {
	ctx, cancel := context.WithTimeout(r.link.life, silentBeats*beatEvery)
	defer cancel()
	reply, err := r.link.endpoint.conn.RequestWithContext(ctx, r.link.peer+lookSuffix, encode(l))
	if err == nil {
		err = json.Unmarshal(reply.Data, &seen)
	}
	return seen, err
}

// show lets a server see nothing but what describes the processors.
func show(files fs.FS, message *nats.Msg) {
	const mostBytes = 256 << 10 // which leaves out only the repeats in proc/cpuinfo, and the interrupts in proc/stat
	var l look
	var seen sight
	_ = json.Unmarshal(message.Data, &l) // an empty name is refused
	describes := slices.Contains([]string{"proc/cpuinfo", "proc/loadavg", "proc/stat", "proc/self/stat"}, l.Name) ||
		strings.HasPrefix(l.Name, "sys/devices/system/cpu/") && path.Clean(l.Name) == l.Name
	if describes && l.Pattern {
		seen.Names, _ = fs.Glob(files, l.Name) // a malformed pattern matches nothing
	} else if describes {
		text, _ := fs.ReadFile(files, l.Name) // many machines lack some
		seen.Text = text[:min(len(text), mostBytes)]
	}
	_ = message.Respond(encode(seen)) // losing the broker ends the link anyway
}
