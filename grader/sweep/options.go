package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"stride/grader/results"
	"stride/runtime/protocol"
)

// Directive begins a line of a program that gives its sweep's options, as the command line would.
const Directive = "//stride:sweep"

// Option is a flag of stride sweep, and a word of a Directive.
type Option struct {
	Name, Usage string
	set         func(*Plan, string) error
}

// Setting is an Option with its value.
type Setting struct{ Name, Value string }

// Options lists them all. In a Usage, the name of the value is in back quotes.
func Options() []Option {
	return []Option{
		{"size", "a parameter and its values, `NAME=VALUES`: rows=1000,2000, or rows=2^4..2^20:4 to multiply by 4; may be repeated", (*Plan).setSize},
		{"set", "a parameter that stays fixed, `NAME=VALUE`; may be repeated", (*Plan).setParam},
		{"layouts", "`LAYOUTS` for the Views that name none: right, left or both, with a comma", words(layoutAxis, []string{"right", "left"})},
		{"spaces", "`SPACES` to run on, with commas between (default threads)", words(spaceAxis, protocol.Spaces())},
		{"threads", "`COUNTS` for the threads space: 1,2,4 or 1..16", (*Plan).setThreads},
		{"repeats", "`COUNT` of runs at each point, or the least and the most (default 5..20)", (*Plan).setRepeats},
		{"steady", "stop repeating a point once its mean is known to this `PERCENT` (default 3)", (*Plan).setSteady},
		{"budget", "`TIME` after which no point is repeated (default 1m)", (*Plan).setBudget},
		{"balloon", "run with and without this `SIZE` of GPU memory taken, and compare", (*Plan).setBalloon},
		{"compare", "compare the two values of an `AXIS`: layout, space, threads or a size's name", func(p *Plan, text string) error {
			p.compared = cmp.Or(map[string]string{"layouts": layoutAxis, "spaces": spaceAxis}[text], text)
			return nil
		}},
		{"beside", "draw a `RECORDING` too: a result file, or a built-in one by name; may be repeated", func(p *Plan, text string) error {
			p.Beside = append(p.Beside, text)
			return nil
		}},
	}
}

// Check says what is wrong with a value.
func (o Option) Check(value string) error {
	return o.set(&Plan{Job: protocol.Job{Params: protocol.Params{}}}, value)
}

// Asked reports whether a source has a Directive.
func Asked(source []byte) bool { return len(directives(source)) > 0 }

// directives gives what follows each Directive, by the number of its line.
func directives(source []byte) map[int][]string {
	found, number := map[int][]string{}, 0
	for line := range strings.Lines(string(results.UTF8(source))) {
		number++
		if words := strings.Fields(line); len(words) > 0 && words[0] == Directive {
			found[number] = words[1:]
		}
	}
	return found
}

// DirectiveError is a mistake in a Directive.
type DirectiveError struct{ protocol.Diagnostic }

func (e DirectiveError) Error() string { return e.String() }

// NewPlan follows the directives in a job's source, and then the settings, which override them.
func NewPlan(job protocol.Job, settings []Setting) (Plan, error) {
	p := Plan{Job: job, minRepeats: 5, maxRepeats: 20, steady: 0.03, budget: time.Minute}
	p.Job.Tools, p.Job.Params = nil, protocol.Params{}
	maps.Copy(p.Job.Params, job.Params)
	p.setAxis(spaceAxis, []string{string(cmp.Or(job.Space, protocol.Threads))})

	lines := directives(job.File.Source)
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		if err := p.follow(lines[line]); err != nil {
			place := protocol.Position{File: job.File.Name, Line: line, Column: 1}
			return p, DirectiveError{protocol.Diagnostic{Position: place, Message: err.Error()}}
		}
	}
	for _, setting := range settings {
		if err := p.set(setting); err != nil {
			return p, err
		}
	}
	p.Ceilings = slices.ContainsFunc(p.axes, func(a axis) bool { return isSize(a.name) })
	return p, p.validate()
}

func (p *Plan) follow(words []string) error {
	for len(words) > 0 {
		flag, isFlag := strings.CutPrefix(words[0], "--")
		name, value, joined := strings.Cut(flag, "=")
		switch words = words[1:]; {
		case !isFlag:
			return fmt.Errorf("want an option such as --layouts right,left, with no space in its value, but found %q", flag)
		case !joined && len(words) > 0:
			value, words = words[0], words[1:]
		}
		if err := p.set(Setting{name, value}); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) set(setting Setting) error {
	var names []string
	for _, option := range Options() {
		if names = append(names, "--"+option.Name); option.Name != setting.Name {
			continue
		}
		if err := option.set(p, setting.Value); err != nil {
			return fmt.Errorf("--%s %s: %w", setting.Name, setting.Value, err)
		}
		return nil
	}
	return fmt.Errorf("a sweep has no option --%s; it has %s", setting.Name, strings.Join(names, ", "))
}

func words[T ~string](name string, choices []T) func(*Plan, string) error {
	return func(p *Plan, text string) error {
		var values []string
		for word := range strings.SplitSeq(strings.ToLower(text), ",") {
			word = strings.TrimPrefix(strings.TrimSpace(word), "layout")
			if !slices.Contains(choices, T(word)) {
				return fmt.Errorf("want some of %v, with commas between", choices)
			}
			if !slices.Contains(values, word) {
				values = append(values, word)
			}
		}
		p.setAxis(name, values)
		return nil
	}
}

func (p *Plan) setSize(text string) error {
	name, list, found := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); !found || name == "" || strings.ContainsAny(name, "/:") || !isSize(name) {
		return errors.New("want a parameter's name and its values, such as rows=2^4..2^20")
	}
	values, err := parseSizes(list, maxExact)
	p.setAxis(name, values)
	delete(p.Job.Params, name)
	return err
}

func (p *Plan) setParam(text string) error {
	one := protocol.Params{}
	err := one.Set(text)
	for name, value := range one {
		if size, ok := parseSize(value); ok && strings.Contains(value, "^") {
			value = strconv.FormatInt(size, 10)
		}
		if p.Job.Params[name] = value; isSize(name) {
			p.setAxis(name, nil)
		}
	}
	return err
}

func (p *Plan) setThreads(text string) error {
	values, err := parseSizes(text, protocol.MaxThreads)
	p.setAxis(threadsAxis, values)
	return err
}

func (p *Plan) setRepeats(text string) error {
	const most = 1000
	from, to, _ := strings.Cut(text, "..")
	p.minRepeats, _ = strconv.Atoi(from)
	p.maxRepeats, _ = strconv.Atoi(cmp.Or(to, from))
	if p.minRepeats < 1 || p.maxRepeats < p.minRepeats || p.maxRepeats > most {
		return fmt.Errorf("want a count from 1 to %d, or a range such as 5..20", most)
	}
	return nil
}

func (p *Plan) setSteady(text string) (err error) {
	p.steady, err = results.ParsePercent(text)
	return err
}

func (p *Plan) setBudget(text string) error {
	if p.budget, _ = time.ParseDuration(text); p.budget <= 0 {
		return errors.New("want a positive time with its unit, such as 10s")
	}
	return nil
}

func (p *Plan) setBalloon(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes == 0 || bytes > math.MaxInt64/2 || strings.Contains(text, ",") {
		return errors.New("want a positive size, such as 512KiB or 60GiB")
	}
	p.balloon = int64(bytes)
	return nil
}
