// Package runtime embeds the source of the packages below it that a runner interprets.
package runtime

import "embed"

// Source holds the Go files of par.
//
//go:embed par/*.go
var Source embed.FS
