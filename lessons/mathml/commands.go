package mathml

import (
	"html"
	"slices"
	"strings"
)

// The tables are names and what they stand for, in pairs.
const (
	letters = `alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ nu ν xi ξ pi π
		rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω ell ℓ partial ∂`
	uprights = `Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω infty ∞ nabla ∇ top ⊤ emptyset ∅
		dots … ldots … cdots ⋯ vdots ⋮ ddots ⋱ % % $ $ # # _ _`
	operators = `cdot ⋅ times × div ÷ pm ± mp ∓ oplus ⊕ otimes ⊗ circ ∘ le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ ll ≪ gg ≫ lt < gt > approx ≈
		sim ∼ simeq ≃ equiv ≡ propto ∝ in ∈ notin ∉ subset ⊂ subseteq ⊆ cup ∪ cap ∩ to → rightarrow → leftarrow ← gets ← mapsto ↦
		Rightarrow ⇒ implies ⟹ iff ⟺ forall ∀ exists ∃ land ∧ lor ∨ neg ¬ mid ∣ bmod mod sum ∑ prod ∏ int ∫ bigoplus ⨁
		lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ langle ⟨ rangle ⟩ lvert | rvert | lVert ‖ rVert ‖ | ‖ { { } } & &`
	accents = `hat ^ bar ¯ overline ¯ vec → dot ˙ ddot ¨ tilde ~`
	spaces  = `, 0.1667 : 0.2222 ; 0.2778 ! 0 quad 1 qquad 2`
	styles  = `mathrm roman mathbf bold mathsf sans mathtt mono`
	doubles = `R ℝ N ℕ Z ℤ C ℂ Q ℚ E 𝔼`
	// Environments have their brackets, with a dot for none.
	environments = `matrix .. pmatrix () bmatrix [] vmatrix || cases {. aligned ..`

	functions = `sin cos tan sinh cosh tanh arctan exp log ln det dim gcd min max lim`
)

func lookUp(table, name string) (string, bool) {
	for pair := range slices.Chunk(strings.Fields(table), 2) {
		if pair[0] == name {
			return pair[1], true
		}
	}
	return "", false
}

func isFunction(token string) bool {
	name, isCommand := strings.CutPrefix(token, `\`)
	return isCommand && (name == "operatorname" || slices.Contains(strings.Fields(functions), name))
}

func takesLimits(token string) bool {
	return slices.Contains([]string{`\sum`, `\prod`, `\bigoplus`, `\min`, `\max`, `\lim`, `\underbrace`}, token)
}

func (p *parser) command(name string) string {
	switch name {
	case "frac", "tfrac", "dfrac":
		return tag("mfrac", "", p.atom(false), p.atom(false))
	case "binom":
		return fenced("(", tag("mfrac", `linethickness="0"`, p.atom(false), p.atom(false)), ")")
	case "sqrt":
		if !p.accept("[") {
			return tag("msqrt", "", p.atom(false))
		}
		index := p.atom(true)
		p.expect("]")
		return tag("mroot", "", p.atom(false), index)
	case "text":
		return tag("mtext", "", html.EscapeString(strings.ReplaceAll(p.text(), " ", "\u00a0")))
	case "operatorname":
		return tag("mi", `mathvariant="normal"`, html.EscapeString(p.text()))
	case "mathbb":
		letter, known := lookUp(doubles, p.text())
		if !known {
			p.fail(`\mathbb takes one of R, N, Z, C, Q and E`)
		}
		return tag("mi", "", letter)
	case "underbrace":
		return tag("munder", "", p.atom(false), tag("mo", "", "⏟"))
	case "left":
		opening, body := p.bracket(), p.row()
		p.expect(`\right`)
		return fenced(opening, body, p.bracket())
	case "begin":
		return p.environment()
	case "min", "max", "lim":
		return tag("mo", `movablelimits="true" lspace="0" rspace="0"`, name)
	case " ":
		return space("0.3333")
	}
	return p.symbol(name)
}

func (p *parser) symbol(name string) string {
	if letter, ok := lookUp(letters, name); ok {
		return p.identifier(letter)
	} else if letter, ok := lookUp(uprights, name); ok {
		return tag("mi", `mathvariant="normal"`, letter)
	} else if symbol, ok := lookUp(operators, name); ok {
		return operator(symbol)
	} else if accent, ok := lookUp(accents, name); ok {
		return tag("mover", `accent="true"`, p.atom(false), tag("mo", `stretchy="false"`, accent))
	} else if width, ok := lookUp(spaces, name); ok {
		return space(width)
	} else if style, ok := lookUp(styles, name); ok {
		defer func(outer string) { p.style = outer }(p.style)
		p.style = style
		return p.atom(false)
	} else if isFunction(`\` + name) {
		return tag("mi", "", name)
	}
	p.fail(`\%s is not a command that Stride knows`, name)
	return ""
}

func (p *parser) bracket() string {
	token := p.next()
	if name, isCommand := strings.CutPrefix(token, `\`); isCommand {
		token, _ = lookUp(operators, name)
	}
	if token == "" || !strings.Contains(".()[]{}|‖⌊⌋⌈⌉⟨⟩", token) {
		p.fail(`\left and \right each need a bracket, or a dot for none`)
	}
	return token
}

func fenced(opening, body, closing string) string {
	bracket := func(symbol string) string {
		if symbol == "." {
			return ""
		}
		return tag("mo", `stretchy="true"`, symbol)
	}
	return tag("mrow", "", bracket(opening), body, bracket(closing))
}

func (p *parser) environment() string {
	name := p.text()
	brackets, known := lookUp(environments, name)
	if !known {
		p.fail("the environment %s is not one of matrix, pmatrix, bmatrix, vmatrix, cases and aligned", name)
		return ""
	}
	var rows []string
	for more := true; more; more = p.accept(`\\`) && p.peek() != `\end` {
		cells := []string{tag("mtd", "", p.row())}
		for p.accept("&") {
			// An empty first element gives a leading relation its usual spacing.
			cells = append(cells, tag("mtd", "", strings.Replace(p.row(), "<mrow>", "<mrow><mi></mi>", 1)))
		}
		rows = append(rows, tag("mtr", "", cells...))
	}
	if p.expect(`\end`); p.err == nil && p.text() != name {
		p.fail(`\begin{%s} ends with another name`, name)
	}
	return fenced(brackets[:1], tag("mtable", `class="`+name+`"`, rows...), brackets[1:])
}
