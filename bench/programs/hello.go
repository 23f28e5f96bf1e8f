//go:build ignore

// The least that a run can cost.
package main

import "fmt"

func main() { fmt.Println("hello") }
