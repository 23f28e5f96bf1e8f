// Package runtime embeds the source of the packages below it that a runner interprets.
package runtime

import "embed"

// Source holds the Go files of par, fad and exam.
//
//go:embed par/*.go fad/*.go exam/*.go
var Source embed.FS
