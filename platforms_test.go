package main

import (
	"flag"
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var platforms = flag.String("platforms", "", "type-check Stride for each of these, such as \"linux/arm64 windows/amd64\"")

// This finds what stops a build for another system, in Stride or a dependency, without the cost of compiling.
func TestOtherPlatformsTypeCheck(t *testing.T) {
	if *platforms == "" {
		t.Skip("`make platforms` runs this")
	}
	for platform := range strings.FieldsSeq(*platforms) {
		system, architecture, _ := strings.Cut(platform, "/")
		env := append(os.Environ(), "GOOS="+system, "GOARCH="+architecture, "CGO_ENABLED=0")
		loaded, err := packages.Load(&packages.Config{Mode: packages.LoadTypes | packages.NeedDeps | packages.NeedSyntax, Env: env}, ".")
		if err != nil {
			t.Fatal(err)
		}
		for p := range packages.Postorder(loaded) {
			for _, mistake := range p.Errors {
				t.Errorf("%s: %v", platform, mistake)
			}
		}
	}
}
