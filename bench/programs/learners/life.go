//go:build ignore

// The game of life, through helpers that check their arguments.
package main

import "fmt"

type board struct {
	size  int
	cells []bool
}

func (b *board) index(row, column int) int {
	if row < 0 || row >= b.size || column < 0 || column >= b.size {
		panic(fmt.Sprint("no cell at ", row, ", ", column))
	}
	return row*b.size + column
}

func (b *board) neighbours(row, column int) (int, error) {
	if b.size < 3 {
		return 0, fmt.Errorf("a board of %d is too small", b.size)
	}
	count := 0
	for _, down := range []int{-1, 0, 1} {
		for _, across := range []int{-1, 0, 1} {
			if (down != 0 || across != 0) && b.cells[b.index((row+down+b.size)%b.size, (column+across+b.size)%b.size)] {
				count++
			}
		}
	}
	return count, nil
}

func (b *board) step() *board {
	next := &board{b.size, make([]bool, len(b.cells))}
	for row := 0; row < b.size; row++ {
		for column := 0; column < b.size; column++ {
			n, err := b.neighbours(row, column)
			if err != nil {
				panic(err)
			}
			next.cells[next.index(row, column)] = n == 3 || n == 2 && b.cells[b.index(row, column)]
		}
	}
	return next
}

func main() {
	b := &board{200, make([]bool, 200*200)}
	for i := range b.cells {
		b.cells[i] = i*i%7 == 1
	}
	for range 100 {
		b = b.step()
	}
	alive := 0
	for _, cell := range b.cells {
		if cell {
			alive++
		}
	}
	fmt.Println(alive)
}
