package sim_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"stride/runtime/protocol"
)

// A remark is something said about a line.
type remark struct {
	line       int
	kind, text string
}

func remarksOf(o outcome) (remarks []remark) {
	rest := o.Diagnostics
	if s := o.Simulation; s != nil {
		for _, finding := range slices.Concat(s.Findings, s.Advice) {
			remarks = append(remarks, remark{finding.Line, string(finding.Kind), finding.Whole().Message})
		}
		rest = rest[len(s.Findings):]
	}
	for _, diagnostic := range rest {
		kind := map[protocol.Verdict]string{protocol.Panicked: "panic", protocol.Rejected: "refused"}[o.Verdict]
		remarks = append(remarks, remark{diagnostic.Line, kind, diagnostic.Message})
	}
	return remarks
}

// variants takes apart a file that is written like a diff.
func variants(text string) (mistaken, cured string, wanted []remark) {
	for line := range strings.Lines(text) {
		code := strings.TrimLeft(line[:1], "+-") + line[1:]
		if line[0] != '-' {
			cured += code
		}
		if line[0] == '+' {
			continue
		}
		mistaken += code
		if _, want, ok := strings.Cut(strings.TrimSpace(line), "// want "); ok {
			kind, text, _ := strings.Cut(want, ": ")
			wanted = append(wanted, remark{strings.Count(mistaken, "\n"), kind, text})
		}
	}
	return mistaken, cured, wanted
}

func archive(name string) []txtar.File {
	return must(txtar.ParseFile("testdata/" + name + ".txtar")).Files
}

func TestMistakesAreFoundAndTheirCuresPass(t *testing.T) {
	for _, file := range slices.Concat(archive("reported"), archive("classic"), archive("rules")) {
		t.Run(file.Name, func(t *testing.T) {
			mistaken, cured, wanted := variants(string(file.Data))
			o := run(mainOf(mistaken))
			got := remarksOf(o)
			for _, want := range wanted {
				if !slices.ContainsFunc(got, func(r remark) bool {
					return r.line == want.line && r.kind == want.kind && strings.Contains(r.text, want.text)
				}) {
					t.Errorf("want %v among %v", want, got)
				}
			}
			if len(got) != len(wanted) || (o.Verdict == protocol.OK) != (len(o.Diagnostics) == 0) {
				t.Errorf("%s, with %v; want %d remarks", o.Verdict, got, len(wanted))
			}
			if o.Simulation != nil && !reflect.DeepEqual(o.Simulation, run(mainOf(mistaken)).Simulation) {
				t.Error("a second run has another report")
			}
			if wanted != nil {
				if left := remarksOf(sound(t, mainOf(cured))); left != nil {
					t.Errorf("the cured program still has %v", left)
				}
			}
		})
	}
}

func TestCorrectProgramsInManyStylesHaveNoFinding(t *testing.T) {
	for _, file := range archive("styles") {
		t.Run(file.Name, func(t *testing.T) { sound(t, mainOf(string(file.Data))) })
	}
}

func TestTheManualListsEveryKindAndMistake(t *testing.T) {
	manual := string(must(os.ReadFile("../../docs/simulator.md"))) + string(must(os.ReadFile("../../docs/mistakes.md")))
	for _, kind := range protocol.FindingKinds() {
		if !strings.Contains(manual, fmt.Sprintf("`%s`", kind)) {
			t.Errorf("the kind %s is missing", kind)
		}
	}
	for _, file := range slices.Concat(archive("reported"), archive("classic")) {
		if title := strings.TrimLeft(file.Name, "0123456789 "); !strings.Contains(strings.ToLower(manual), strings.ToLower(title)) {
			t.Errorf("the mistake %q is missing", title)
		}
	}
}
