package main

import (
	"fmt"
	"math"
)

func main() { fmt.Println("hello", math.Sqrt(2)) }
