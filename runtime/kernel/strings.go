package kernel

import (
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/layout"
)

// Host code may read strings, though it cannot make new ones.

func (b *builder) compareStrings(operator token.Token, x, y operand) *value {
	text := fmt.Sprintf("string_order($0, $1, $2, $3) %v 0", operator)
	switch operator {
	case token.EQL:
		text = "$1 == $3 && " + text
	case token.NEQ:
		text = "$1 != $3 || " + text
	}
	return b.compute(boolean, text, x[0], x[1], y[0], y[1])
}

// cursorType is a layout.Cursor.
func cursorType() *types.Struct {
	return types.NewStruct([]*types.Var{
		types.NewField(0, nil, "Text", types.Typ[types.String], false), types.NewField(0, nil, "At", types.Typ[types.Int], false),
	}, nil)
}

func (b *builder) beginRange(instr *ssa.Range) operand {
	if b.checkRange(instr); b.region == nil {
		b.here.refuse(noStrings)
	}
	text, cursor := b.operand(instr.X), b.newVariable(cursorType(), "").address
	b.store(cursor, cursorType(), operand{text[0], text[1], integer(0)})
	return operand{cursor}
}

func (b *builder) checkRange(instr *ssa.Range) {
	if !layout.Is(instr.X.Type(), types.IsString) {
		b.here.refuse(noMaps)
	}
}

// next gives the tuple (ok, index, rune).
func (b *builder) next(instr *ssa.Next) operand {
	b.checkRange(instr.Iter.(*ssa.Range))
	cursor := b.scalar(instr.Iter)
	parts := b.load(cursor, cursorType())
	at := parts[2]
	decoded := b.compute(i64, "$2 < $1 ? rune_at((u8 *)$0 + $2, $1 - $2) : 0", parts...)
	b.store(offset(cursor, 2*layout.Word), types.Typ[types.Int], operand{b.compute(i64, "$0 + ($1 >> 32)", at, decoded)})
	return operand{b.compare(token.LSS, at, parts[1]), at, b.cast(i32, decoded)}
}
