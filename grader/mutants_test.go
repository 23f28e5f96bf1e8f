package grader_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"stride/exercises"
	"stride/runtime/protocol"
)

// mutant is a solution with one small change.
type mutant struct{ change, source string }

// mutate changes each operator, number and name in a solution's functions, swaps arguments and drops statements.
func mutate(t *testing.T, solution []byte) (mutants []mutant) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", solution, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	text := func(from, to token.Pos) string { return string(solution[from-1 : to-1]) }
	replace := func(from, to token.Pos, others ...string) {
		for _, other := range slices.DeleteFunc(others, func(other string) bool { return other == text(from, to) }) {
			change := fmt.Sprintf("%v: %.40q to %.40q", fset.Position(from), text(from, to), other)
			mutants = append(mutants, mutant{change, text(1, from) + other + string(solution[to-1:])})
		}
	}
	for _, decl := range file.Decls {
		function, ok := decl.(*ast.FuncDecl)
		if !ok {
			continue
		}
		variables := variablesOf(function)
		for node := range ast.Preorder(function.Body) {
			switch n := node.(type) {
			case *ast.BinaryExpr:
				replace(n.OpPos, n.OpPos+token.Pos(len(n.Op.String())), "+", "-", "*", "/")
			case *ast.AssignStmt:
				if n.Tok != token.DEFINE {
					replace(n.TokPos, n.TokPos+token.Pos(len(n.Tok.String())), "=", "+=", "-=", "*=")
					replace(n.Pos(), n.End(), "")
				}
			case *ast.BasicLit:
				if n.Kind != token.STRING {
					replace(n.Pos(), n.End(), "0", "1", "2", n.Value+"+1e-7")
				}
			case *ast.Ident:
				if slices.Contains(variables, n.Name) {
					replace(n.Pos(), n.End(), append([]string{"(" + n.Name + "+1)", "(" + n.Name + "-1)", "0"}, variables...)...)
				}
			case *ast.ExprStmt:
				replace(n.Pos(), n.End(), "", text(n.Pos(), n.End())+";"+text(n.Pos(), n.End()))
			case *ast.CallExpr:
				call := text(n.Pos(), n.End())
				replace(n.Pos(), n.End(), "("+call+"-1)", "float64(float32("+call+"))")
				if len(n.Args) >= 2 {
					a, b := n.Args[0], n.Args[1]
					replace(a.Pos(), b.End(), text(b.Pos(), b.End())+", "+text(a.Pos(), a.End()))
				}
			}
		}
	}
	return mutants
}

func variablesOf(function *ast.FuncDecl) (names []string) {
	for node := range ast.Preorder(function) {
		switch n := node.(type) {
		case *ast.Field:
			for _, name := range n.Names {
				names = append(names, name.Name)
			}
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				if name, ok := target.(*ast.Ident); ok {
					names = append(names, name.Name)
				}
			}
		case *ast.RangeStmt:
			names = append(names, fmt.Sprint(n.Key))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// oracleMain runs the driver under Go itself, with the version of the answer that its argument numbers.
const oracleMain = `package main

import (
	"encoding/json"
	"os"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

var versions = map[string]func(){}

func main() {
	config := core.Config{Seed: 99, Workers: 4, MemoryLimit: 1 << 28}
	config.Report = func(report protocol.Report) { json.NewEncoder(os.Stdout).Encode(report.Record) }
	json.NewDecoder(os.Stdin).Decode(&config.Cases)
	core.Configure(config)
	versions[os.Args[1]]()
	Drive()
}
`

// buildOracle compiles all versions of an answer into one program, since compiling each would take minutes.
func buildOracle(t *testing.T, exercise *exercises.Exercise, versions []string) string {
	functions := strings.Join(exercise.Functions(), "|")
	asMain := func(source string) string {
		return strings.Replace(string(exercises.WithoutBuildLine([]byte(source))), "package driver", "package main", 1)
	}
	declaration := regexp.MustCompile(`(?m)^func (` + functions + `)\(`)
	files := []string{oracleMain, declaration.ReplaceAllString(asMain(string(exercise.Driver.Source)), "var $1 func(")}
	for i, source := range versions {
		var links string
		for _, name := range exercise.Functions() {
			links += fmt.Sprintf("%s = %[1]s%d; ", name, i)
		}
		renamed := declaration.ReplaceAllString(asMain(source), fmt.Sprintf("func ${1}%d(", i))
		files = append(files, fmt.Sprintf("%s\nfunc init() { versions[\"%d\"] = func() { %s } }\n", renamed, i, links))
	}

	// The program must seem to be below runtime, whose internal package it imports.
	dir, overlay := t.TempDir(), map[string]string{}
	folder, _ := filepath.Abs("../runtime/oracle")
	for i, text := range files {
		name := fmt.Sprint("file", i, ".go")
		overlay[filepath.Join(folder, name)] = filepath.Join(dir, name)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	listing, _ := json.Marshal(map[string]any{"Replace": overlay})
	if err := os.WriteFile(filepath.Join(dir, "overlay.json"), listing, 0o600); err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(dir, "oracle")
	if output, err := exec.Command("go", "build", "-overlay", filepath.Join(dir, "overlay.json"), "-o", program, "stride/runtime/oracle").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program
}

// oracleCases have shapes of their own, so that the oracle shares nothing with the grader but the driver.
func oracleCases(exercise *exercises.Exercise) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var cases []protocol.Case
	for _, group := range exercise.Groups {
		rank := len(group.Shapes[0])
		group.Shapes = nil
		for range 4 {
			shape := make([]int, rank)
			for d := range shape {
				shape[d] = 1 + random.IntN(1+random.IntN(40))
			}
			group.Shapes = append(group.Shapes, shape)
		}
		cases = append(cases, group.Cases()...)
	}
	text, _ := json.Marshal(cases)
	return text
}

// consult returns all the numbers that a version gave, or nothing if it failed.
func consult(t *testing.T, oracle string, version int, cases []byte) (numbers []float64) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, oracle, fmt.Sprint(version))
	command.Stdin = bytes.NewReader(cases)
	output, err := command.Output()
	if err != nil {
		return nil
	}
	for line := range bytes.Lines(output) {
		var record protocol.Record
		if err := json.Unmarshal(line, &record); err != nil {
			t.Fatal(err)
		}
		for word := range slices.Chunk(record.Words, 8) {
			bits := binary.LittleEndian.Uint64(word)
			numbers = append(numbers, map[bool]float64{true: float64(int64(bits)), false: math.Float64frombits(bits)}[record.Element == protocol.Integer])
		}
	}
	return numbers
}

func TestMutantsThatDifferUnderGoLoseMarks(t *testing.T) {
	for _, exercise := range builtin(t) {
		if !*thorough && exercise.Name != "yax" {
			continue
		}
		t.Run(exercise.Name, func(t *testing.T) {
			t.Parallel()
			mutants := mutate(t, exercise.Solution.Source)
			if !*thorough {
				rand.New(rand.NewPCG(3, 4)).Shuffle(len(mutants), func(i, j int) { mutants[i], mutants[j] = mutants[j], mutants[i] })
				mutants = mutants[:60]
			}
			exercise.Wrong = nil
			batch := newBatch(t, exercise, 1)
			versions, marks := []string{string(exercise.Solution.Source)}, []marked{{}}
			for _, m := range mutants {
				// One that Stride refuses has lost its marks, and most of those are not Go.
				if mark := grade(t, batch, protocol.File{Name: m.change, Source: []byte(m.source)}); mark.Verdict != protocol.Rejected {
					versions, marks = append(versions, m.source), append(marks, mark)
				}
			}

			oracle, cases := buildOracle(t, exercise, versions), oracleCases(exercise)
			want, differing, passing := consult(t, oracle, 0, cases), 0, 0
			for i := 1; i < len(versions); i++ {
				differs := !slices.EqualFunc(consult(t, oracle, i, cases), want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-11*(math.Abs(b)+0.01) })
				switch {
				case differs && marks[i].FullMarks():
					t.Errorf("it differs under Go, but has full marks: %s", marks[i].File)
				case differs:
					differing++
				case marks[i].FullMarks():
					passing++
				}
			}
			if len(want) == 0 || differing < 5 {
				t.Error("the oracle tells too little apart")
			}
			t.Logf("%d mutants, of which %d compile: %d differ under Go and lose marks, %d more lose marks, %d have full marks",
				len(mutants), len(versions)-1, differing, len(versions)-1-differing-passing, passing)
		})
	}
}
