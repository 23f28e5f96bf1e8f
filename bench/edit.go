package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"stride/runtime/protocol"
	"stride/sandbox"
)

func editToResult(l *lab) ([]contest, error) {
	const label = "yᵀAx at 4096 × 1024, cold"
	edits := 0
	stride := wallTime(label, func() error {
		edits++
		_, err := l.runStride(fmt.Sprint("edit", edits), "run", program("edit.go"))
		return err
	})
	return []contest{{stride, rebuiltTwin(l, label)}}, nil
}

func rebuiltTwin(l *lab, label string) side {
	return wallTime(label, func() error {
		binary := filepath.Join(l.scratch, "edit")
		if err := l.buildTwin("edit", binary); err != nil {
			return err
		}
		_, err := l.runTwin(binary)
		return err
	})
}

// editOnWarmWorker does as a server does: it has a runner ready, and gives it a source whose main kernel it has never seen.
func editOnWarmWorker(l *lab) ([]contest, error) {
	const label = "yᵀAx at 4096 × 1024, on a warm worker"
	// thinking is the learner's time between runs, in which the next runner starts.
	const thinking = 2 * time.Second
	source, err := os.ReadFile(program("edit.go"))
	if err != nil {
		return nil, err
	}
	if l.box, err = sandbox.New(sandbox.Config{LongLived: true, OwnCode: true, CacheDir: filepath.Join(l.scratch, "caches", "worker")}); err != nil {
		return nil, err
	}
	limits := sandbox.DefaultLimits()
	l.box.Prepare(limits, l.space)

	scale, last := 1, ""
	run := wallTime(label, func() error {
		scale += 2
		edited := bytes.Replace(source, []byte("scale = 1"), fmt.Append(nil, "scale = ", scale), 1)
		job := protocol.Job{Kind: protocol.Program, Space: l.space, File: protocol.File{Name: "edit.go", Source: edited}}
		var output strings.Builder
		result := l.box.Run(context.Background(), limits, job, func(report protocol.Report) {
			if report.Output != nil {
				output.Write(report.Output.Data)
			}
		})
		if result.Verdict != protocol.OK || output.String() == last {
			return fmt.Errorf("want a new result, but got %s: %v\n%s", result.Verdict, result.Diagnostics, &output)
		}
		last = output.String()
		return nil
	})
	stride := func() ([]figure, error) {
		time.Sleep(thinking)
		return run()
	}
	_, err = run() // what the learner had before the first edit
	return []contest{{stride, rebuiltTwin(l, label)}}, err
}
