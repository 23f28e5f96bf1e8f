// Package omp gives OpenMP's variables their meaning for the threads space.
//
// A runner has no environment and cannot read the machine's topology, so its
// supervisor reads both, and hands it a count of threads and the CPUs of each.
package omp

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"stride/runtime/protocol"
)

// Variables names those that are obeyed.
func Variables() []string {
	return []string{"OMP_NUM_THREADS", "OMP_DYNAMIC", "OMP_PROC_BIND", "OMP_PLACES"}
}

// Settings are the variables, parsed. The zero Settings ask for nothing.
type Settings struct {
	machine Machine
	threads int
	dynamic bool
	bind    string
	places  [][]int
	// Ignored has a sentence for each variable that is malformed. OpenMP's runtimes go on without those too.
	Ignored []string
}

// Read parses the variables that getenv gives. It looks at the machine only if one needs that.
func Read(getenv func(string) string, machine Machine) Settings {
	s := Settings{machine: machine}
	parsers := []func(string) error{s.setThreads, s.setDynamic, s.setBind, s.setPlaces}
	for i, name := range Variables() {
		if text := strings.ToLower(strings.Join(strings.Fields(getenv(name)), "")); text != "" {
			if err := parsers[i](text); err != nil {
				s.Ignored = append(s.Ignored, fmt.Sprintf("%s=%q was ignored: %v.", name, getenv(name), err))
			}
		}
	}
	if s.places != nil {
		s.bind = cmp.Or(s.bind, "close")
	} else if s.bind != "" {
		s.places = machine.places("threads")
	}
	return s
}

// outermost is the part of a list that is for the first level of nesting, which is the only one here.
func outermost(list string) string {
	first, _, _ := strings.Cut(list, ",")
	return first
}

func (s *Settings) setThreads(text string) error {
	threads, err := strconv.Atoi(outermost(text))
	if err != nil || threads < 1 || threads > protocol.MaxThreads {
		return fmt.Errorf("want a number from 1 to %d", protocol.MaxThreads)
	}
	s.threads = threads
	return nil
}

func (s *Settings) setDynamic(text string) error {
	if s.dynamic = text == "true"; !s.dynamic && text != "false" {
		return errors.New("want true or false")
	}
	return nil
}

func (s *Settings) setBind(text string) error {
	policies := map[string]string{
		"false": "false", "true": "close", "close": "close", "spread": "spread", "primary": "primary", "master": "primary",
	}
	if s.bind = policies[outermost(text)]; s.bind == "" {
		return errors.New("want true, false, close, spread or primary")
	}
	return nil
}

func (s *Settings) setPlaces(text string) (err error) {
	s.places, err = parsePlaces(text, s.machine)
	return err
}

// Apply sets the threads of a job on a CPU space, unless the job has a count already, and binds them.
func (s Settings) Apply(job *protocol.Job) {
	conditions := &job.Conditions
	switch job.Space {
	case protocol.Serial:
		conditions.Affinity = s.affinity(1)
	case protocol.Threads, "":
		if conditions.Threads == 0 {
			conditions.Threads = cmp.Or(s.threads, s.machine.Cores)
			if s.dynamic {
				idle := int(float64(len(s.machine.CPUs)) - s.machine.Load() + 0.5)
				conditions.Threads = max(1, min(conditions.Threads, s.machine.Cores, idle))
			}
		}
		conditions.Affinity = s.affinity(conditions.Threads)
	}
}

func (s Settings) affinity(threads int) [][]int {
	if s.bind == "" || s.bind == "false" || len(s.places) == 0 {
		return nil
	}
	affinity := make([][]int, threads)
	for thread := range affinity {
		place := thread
		if s.bind == "primary" {
			place = 0
		} else if s.bind == "spread" || threads > len(s.places) {
			place = thread * len(s.places) / threads
		}
		affinity[thread] = s.places[place]
	}
	return affinity
}
